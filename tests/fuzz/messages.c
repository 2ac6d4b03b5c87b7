/* The targets whose input is a conversation: each piece is one message. */
#include <string.h>

#include "client/lib/session.h"
#include "fuzz/targets.h"
#include "proto/encode.h"
#include "trace/pick.h"

static cc_wire_decoder *shared_decoder(void)
{
    static cc_wire_decoder *decoder;
    if (!decoder)
        decoder = cc_wire_decoder_create();
    fuzz_require(decoder);
    return decoder;
}

static cc_vec vec_of(const double at[3])
{
    return cc_vec_of(at[0], at[1], at[2]);
}

/* Whatever the decoder lets through must be safe for the engine. */
static void act_on(const cc_wire_message *message)
{
    static cc_scene *scene;
    static cc_tracer *tracer;
    cc_error error;
    if (!scene) {
        cc_world *world = fuzz_yard();
        scene = cc_scene_build(world, &error);
        tracer = cc_tracer_create();
        cc_world_free(world);
        fuzz_require(scene && tracer);
    }
    if (message->type == CC_WIRE_CAMERA) {
        const cc_wire_pose *pose = &message->camera.pose;
        const cc_camera camera = {vec_of(pose->eye), vec_of(pose->look), vec_of(pose->up), pose->fov_degrees};
        if (cc_camera_check(&camera, &error))
            fuzz_look(scene, &camera);
    } else if (message->type == CC_WIRE_PICK) {
        cc_scene_pick(tracer, scene, vec_of(message->pick.origin), vec_of(message->pick.direction),
                      &(cc_pick){0});
    } else if (message->type == CC_WIRE_CLOCK && message->clock.has_seconds) {
        cc_scene_free(cc_scene_at(scene, message->clock.seconds));
    }
}

bool fuzz_from_client(cc_text input)
{
    static cc_wire_buffer again;
    cc_wire_decoder *decoder = shared_decoder();
    for (cc_text piece; fuzz_next_piece(&input, &piece);) {
        cc_wire_message message;
        cc_wire_error error = {0};
        if (!cc_wire_decode_from_client(decoder, piece.start, piece.end - piece.start, &message, &error)) {
            fuzz_require(*error.message);
            return false;
        }
        if (message.type == CC_WIRE_UNKNOWN)
            continue;
        act_on(&message);
        cc_wire_type type = message.type;
        fuzz_require(cc_wire_encode(&message, &again));
        fuzz_require(cc_wire_decode_from_client(decoder, again.bytes, again.size, &message, &error));
        fuzz_require(message.type == type);
    }
    return true;
}

/* Reads all that a renderer would, by the indices that it would trust. */
static void draw(cc_client_session *session)
{
    size_t count, material_count = session->held.material_count;
    const cc_client_placement *placements = cc_client_held_placements(&session->held, &count);
    const cc_client_map *maps = cc_client_frames_pose(&session->held.frames, session->held.world_seconds);
    fuzz_require(maps);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const cc_client_mesh *mesh = placements[i].mesh;
        fuzz_require(placements[i].material < material_count);
        sum += maps[placements[i].frame].origin[0];
        if (i && mesh == placements[i - 1].mesh)
            continue;
        for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
            uint32_t vertex = mesh->corners[corner];
            fuzz_require(vertex < mesh->vertex_count);
            fuzz_require(!mesh->materials || mesh->materials[vertex] < material_count);
            sum += mesh->vertices[vertex].normal[2];
        }
    }
    volatile double kept = sum; /* so that the reads are not optimised away */
    (void)kept;
}

/* Few mutations would survive DEFLATE, so a piece that starts with B is the bare batch of the next update. */
static cc_text update_around(cc_text batch, uint64_t number)
{
    static cc_wire_buffer stored, out;
    uint16_t size = batch.end - batch.start;
    cc_wire_buffer_clear(&stored);
    cc_wire_buffer_append(&stored, (uint8_t[]){1, size, size >> 8, ~size, ~size >> 8}, 5);
    cc_wire_buffer_append(&stored, batch.start, size);
    const cc_wire_message message = {CC_WIRE_UPDATE,
                                     .update = {number, 1, .batch = stored.bytes, .batch_bytes = stored.size,
                                                .clock = {.has_seconds = true, .seconds = (double)number}}};
    fuzz_require(cc_wire_encode(&message, &out));
    return (cc_text){(char *)out.bytes, (char *)out.bytes + out.size};
}

/* So that there is something for the server to answer. */
static void ask(cc_client_session *session)
{
    const cc_wire_pose pose = {{0, -5, 0}, {0, 0, 0}, {0, 0, 1}, 45};
    double eye[3];
    cc_client_session_set_camera(session, &pose, (uint32_t[]){64, 64}, (double[]){0.5, 0.5});
    cc_client_session_pick(session, pose.eye, pose.up);
    if (session->walking.footing == CC_CLIENT_FLYING)
        cc_client_walking_set(&session->walking, pose.eye);
    cc_client_session_walk(session, pose.up, false, eye);
    cc_client_session_get_clock(session);
    for (cc_wire_message message; cc_client_session_next(session, &message);)
        continue;
}

bool fuzz_from_server(cc_text input)
{
    const cc_wire_settings settings = cc_wire_profile_settings(CC_WIRE_DESKTOP);
    cc_client_session session;
    cc_client_session_init(&session, &settings, &(cc_client_callbacks){0}, NULL);
    bool ok = true, may_retry;
    for (cc_text piece; ok && fuzz_next_piece(&input, &piece);) {
        ask(&session);
        if (piece.start < piece.end && *piece.start == 'B')
            piece = update_around((cc_text){piece.start + 1, piece.end}, session.applied_update + 1);
        cc_wire_error error = {0};
        ok = cc_client_session_receive(&session, shared_decoder(), piece.start, piece.end - piece.start,
                                       &error, &may_retry);
        fuzz_require(ok || *error.message);
        draw(&session);
    }
    cc_client_session_free(&session);
    return ok;
}
