/* The targets whose input is a file. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "formats/bytes.h"
#include "fuzz/scratch.h"
#include "fuzz/targets.h"

/* Builds a world that loaded, and looks at it. Takes it over. */
static bool try_out(cc_world *world, cc_error *error)
{
    cc_scene *scene = world ? cc_scene_build(world, error) : NULL;
    cc_world_free(world);
    if (!scene) {
        fuzz_require(*error->message);
        return false;
    }
    const cc_scene_facts *facts = cc_scene_facts_of(scene);
    fuzz_require(cc_camera_check(&facts->camera, error));
    bool ok = cc_scene_pose(scene, 0.75) && fuzz_look(scene, &facts->camera);
    cc_scene_free(scene);
    return ok;
}

static bool try_bytes(const char *name, cc_text input)
{
    cc_error error = {0};
    return try_out(cc_world_parse(name, input.start, input.end - input.start, NULL, &error), &error);
}

static bool try_file(const char *name, cc_text input, cc_molecule_options molecule)
{
    cc_error error = {0};
    return try_out(fuzz_load_in_scratch(name, input, &molecule, &error), &error);
}

static bool has(cc_text input, const char *word)
{
    return memmem(input.start, input.end - input.start, word, strlen(word)) != NULL;
}

bool fuzz_world(cc_text input)
{
    const char *name = input.start < input.end && *input.start == '{' ? "input.json" : "input.yaml";
    return has(input, "include") ? try_file(name, input, (cc_molecule_options){0}) : try_bytes(name, input);
}

/* No mutation would survive zlib's checksum, so an input that lacks the magic is the bare MessagePack. */
bool fuzz_packed(cc_text input)
{
    size_t size = input.end - input.start;
    if (size > UINT16_MAX || (size >= 4 && !memcmp(input.start, "\211CCW", 4)))
        return try_bytes("input.ccw", input);
    uint32_t sum = adler32(1, (const Bytef *)input.start, size);
    cc_bytes file = {0};
    cc_bytes_add_text(&file, "\211CCW\1\x78\1\1"); /* version 1, and then zlib with one stored block */
    cc_bytes_add(&file, (uint8_t[]){size, size >> 8, ~size, ~size >> 8}, 4);
    cc_bytes_add(&file, input.start, size);
    cc_bytes_add(&file, (uint8_t[]){sum >> 24, sum >> 16, sum >> 8, sum}, 4);
    bool ok = try_bytes("input.ccw", (cc_text){file.items, file.items + file.count});
    free(file.items);
    return ok;
}

bool fuzz_nff(cc_text input)
{
    return try_bytes("input.nff", input);
}

/* The parity of the size picks the style, so that bonds are found too. */
static bool try_molecule(const char *name, cc_text input)
{
    const cc_molecule_options sticks = {.is_given = true, .has_sticks = true, .is_colored_by_chain = true};
    return (input.end - input.start) % 2 ? try_bytes(name, input) : try_file(name, input, sticks);
}

bool fuzz_pdb(cc_text input)
{
    return try_molecule("input.pdb", input);
}

bool fuzz_mmcif(cc_text input)
{
    return try_molecule("input.cif", input);
}

bool fuzz_openmc(cc_text input)
{
    return try_bytes("model.xml", input);
}

bool fuzz_openscad(cc_text input)
{
    return try_bytes("input.csg", input);
}
