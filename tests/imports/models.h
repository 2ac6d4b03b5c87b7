/* Loading models, and finding where their frames are. */
#ifndef TESTS_IMPORTS_MODELS_H
#define TESTS_IMPORTS_MODELS_H

#include "formats/worlds.h"
#include "world/frames.h"

#define FIXTURES SOURCE_DIR "/tests/imports/"
#define SKELETONS SOURCE_DIR "/../shared/data/skeletons/"

static inline cc_world *load_model(const char *path)
{
    cc_error error = {0};
    cc_world *world = cc_world_load(path, NULL, &error);
    if (!world)
        print_error("%s: %s\n", path, error.message);
    assert_non_null(world);
    return world;
}

/* A .gltf file that holds its own buffers, as a .glb file. */
static inline cc_bytes glb_of(const char *path)
{
    cc_bytes json = read_file(path), glb = {0};
    uint32_t padded = (json.count + 3) / 4 * 4, header[] = {0x46546c67, 2, 20 + padded, padded, 0x4e4f534a};
    cc_bytes_add(&glb, header, sizeof header);
    cc_bytes_add(&glb, json.items, json.count);
    cc_bytes_add(&glb, "   ", padded - json.count);
    free(json.items);
    return glb;
}

/* A NULL clip is the only one, if there is one. */
static inline cc_affine frame_at(cc_world *world, const char *clip, double seconds, const char *label)
{
    cc_error error;
    assert_true(cc_world_play(world, clip, false, &error));
    cc_frames *frames = cc_frames_create(world, &error);
    assert_non_null(frames);
    cc_frames_pose(frames, seconds);
    uint32_t frame = cc_frames_find(frames, label);
    if (frame == CC_NONE)
        fail_msg("no frame is called %s", label);
    cc_affine map = *cc_frames_world_from_local(frames, frame);
    cc_frames_free(frames);
    return map;
}

#endif
