/* Frames, keys and the clock, against closed forms. */
#include "client/lib/map.h"
#include "client/lib/session.h"
#include "client/load/snapshot.h"
#include "proto/encode.h"
#include "support/check.h"

#define IDENTITY              \
    {                         \
        {1, 0, 0}, {0, 1, 0}, \
        {                     \
            0, 0, 1           \
        }                     \
    }

static cc_wire_error error;
static const cc_wire_decoded_mesh triangle = {
    .vertex_count = 3,
    .triangle_count = 1,
    .positions = (const float[9]){0},
    .normals = (const float[9]){0},
    .corners = (const uint32_t[]){0, 1, 2},
};

/* In one second, frame 2 makes a quarter turn about z. Its child, 5, slides along x and shrinks to nothing.
 */
static cc_client_held holding_arm(void)
{
    const cc_wire_frame frames[] = {{2, 0, IDENTITY, {0, 0, 7}}, {5, 2, IDENTITY, {1, 0, 0}}};
    const cc_wire_curve curves[] = {
        {2, CC_WIRE_ROTATION, 1, (cc_wire_key[]){{0, {0, 0, 0, 1}}, {50, {0, 0, -M_SQRT1_2, -M_SQRT1_2}}}, 2},
        {5, CC_WIRE_TRANSLATION, 1, (cc_wire_key[]){{0, {0}}, {50, {2, 0, 0}}}, 2},
        {5, CC_WIRE_SCALE, 1, (cc_wire_key[]){{0, {4, 1, 1}}, {50, {0, 1, 1}}}, 2},
    };
    const cc_wire_placement placement = {.axis = IDENTITY, .origin = {1, 0, 0}, .frame = 5};
    const cc_wire_decoded_batch batch = {.meshes = &triangle,
                                         .mesh_count = 1,
                                         .placements = &placement,
                                         .placement_count = 1,
                                         .motion = {frames, curves, .frame_count = 2, .curve_count = 3}};
    cc_client_held held = {.material_count = 1, .triangle_budget = 9, .memory_budget_bytes = 1000};
    assert_true(cc_client_held_apply(&held, &batch, &error));
    return held;
}

static void expect_vector(const double actual[3], double x, double y, double z)
{
    assert_near(actual[0], x, 1e-12);
    assert_near(actual[1], y, 1e-12);
    assert_near(actual[2], z, 1e-12);
}

TEST(a_frame_is_its_parent_times_base_translation_rotation_and_scale)
{
    cc_client_held held = holding_arm();
    const cc_client_map *maps = cc_client_frames_pose(&held.frames, 0.5);
    expect_vector(maps[5].origin, M_SQRT2, M_SQRT2, 7);
    expect_vector(maps[5].axis[0], M_SQRT2, M_SQRT2, 0);
    expect_vector(maps[5].axis[1], -M_SQRT1_2, M_SQRT1_2, 0);
    expect_vector(maps[5].axis[2], 0, 0, 1);
    assert_true(!cc_client_map_is_flat(&maps[5]) && cc_client_map_is_flat(&maps[3]));
    expect_vector(cc_client_frames_pose(&held.frames, -3)[5].origin, 1, 0, 7);
    maps = cc_client_frames_pose(&held.frames, 9);
    expect_vector(maps[5].origin, 0, 3, 7);
    assert_true(cc_client_map_is_flat(&maps[5]));
    cc_client_held_free(&held);
}

/* Frame 5 is then at (0, 1 + x, 7) from one second on. */
static void slide_to(cc_client_held *held, int64_t tick, double x)
{
    const cc_wire_curve curve = {5, CC_WIRE_TRANSLATION, 1, &(cc_wire_key){tick, {x}}, 1};
    assert_true(cc_client_held_apply(
        held, &(cc_wire_decoded_batch){.motion = {.curves = &curve, .curve_count = 1}}, &error));
}

TEST(new_keys_replace_later_ones_and_old_ones_are_discarded)
{
    cc_client_held held = holding_arm();
    slide_to(&held, 150, 50);
    slide_to(&held, 100, 4);
    expect_vector(cc_client_frames_pose(&held.frames, 1.5)[5].origin, 0, 4, 7);
    expect_vector(cc_client_frames_pose(&held.frames, 3)[5].origin, 0, 5, 7);
    held.world_seconds = 3.5;
    slide_to(&held, 200, 8);
    expect_vector(cc_client_frames_pose(&held.frames, 2.5)[5].origin, 0, 6, 7);
    expect_vector(cc_client_frames_pose(&held.frames, 1)[5].origin, 0, 5, 7);
    cc_client_held_free(&held);
}

static void expect_refusal(cc_wire_decoded_batch batch, const char *cause)
{
    cc_client_held held = holding_arm();
    assert_false(cc_client_held_apply(&held, &batch, &error));
    assert_contains(error.message, cause);
    assert_non_null(cc_client_frames_pose(&held.frames, 0));
    cc_client_held_free(&held);
}

static cc_wire_decoded_batch releasing(const uint32_t *ids, size_t count, bool drops_placement)
{
    static const uint32_t placement = 0;
    return (cc_wire_decoded_batch){.dropped = &placement,
                                   .dropped_count = drops_placement,
                                   .motion = {.released = ids, .released_count = count}};
}

TEST(ids_must_fit_the_frames_that_are_held)
{
    const cc_wire_frame again = {.id = 2}, orphan = {.id = 9, .parent = 3};
    const cc_wire_curve stray = {3, CC_WIRE_SCALE, 1, &(cc_wire_key){0}, 1};
    expect_refusal((cc_wire_decoded_batch){.motion = {.frames = &again, .frame_count = 1}}, "in use");
    expect_refusal((cc_wire_decoded_batch){.motion = {.frames = &orphan, .frame_count = 1}}, "parent 3");
    expect_refusal((cc_wire_decoded_batch){.motion = {.curves = &stray, .curve_count = 1}}, "frame 3");
    expect_refusal(
        (cc_wire_decoded_batch){.placements = &(cc_wire_placement){.frame = 6}, .placement_count = 1},
        "frame 6");
    expect_refusal(releasing((uint32_t[]){5}, 1, false), "still in use");
    expect_refusal(releasing((uint32_t[]){2}, 1, true), "still in use");
    expect_refusal(releasing((uint32_t[]){5, 5}, 2, true), "not held");

    cc_client_held held = holding_arm();
    const cc_wire_decoded_batch all = releasing((uint32_t[]){2, 5}, 2, true);
    assert_false(cc_client_map_is_flat(&cc_client_frames_pose(&held.frames, 0)[2]));
    assert_true(cc_client_held_apply(&held, &all, &error));
    assert_true(cc_client_map_is_flat(&cc_client_frames_pose(&held.frames, 0)[2]));
    cc_client_held_free(&held);
}

static cc_snapshot snapshot_at(double seconds)
{
    cc_client_held held = holding_arm();
    const cc_wire_welcome welcome = {.materials = &(cc_wire_material){.gloss = 1}, .material_count = 1};
    cc_client_state seen = {.welcome = &welcome};
    seen.placements = cc_client_held_placements(&held, &seen.placement_count);
    cc_snapshot snapshot;
    assert_true(cc_snapshot_take(&snapshot, &seen));
    cc_snapshot_pose(&snapshot, cc_client_frames_pose(&held.frames, seconds), seconds);
    cc_client_held_free(&held);
    return snapshot;
}

TEST(a_snapshot_has_the_pose_and_the_time_of_its_moment)
{
    cc_snapshot snapshot = snapshot_at(0.5), flattened = snapshot_at(1);
    expect_vector(snapshot.placements[0].origin, 2 * M_SQRT2, 2 * M_SQRT2, 7);
    assert_int_equal(flattened.placement_count, 0);
    char ply[1024] = "";
    FILE *file = fmemopen(ply, sizeof ply, "w");
    assert_true(cc_snapshot_write_ply(&snapshot, file));
    fclose(file);
    assert_contains(ply, "1.0\ncomment world_time 0.500000\nelement vertex 3\n");
    cc_snapshot_free(&snapshot);
    cc_snapshot_free(&flattened);
}

static void hear(cc_client_clock *clock, double world_seconds, double now)
{
    cc_client_clock_follow(clock, &(cc_wire_clock){.has_seconds = true, .seconds = world_seconds}, now);
}

TEST(the_clock_adds_half_the_round_trip_and_does_not_jerk)
{
    cc_client_clock clock = {0};
    cc_client_clock_note_round_trip(&clock, 0.2, 99);
    assert_false(cc_client_clock_read(&clock, 99).has_seconds);
    hear(&clock, 10, 100);
    assert_near(cc_client_clock_read(&clock, 101).seconds, 11.1, 1e-9);
    hear(&clock, 11.1, 101); /* so the first was 0.1 s late */
    assert_near(cc_client_clock_read(&clock, 101).seconds, 11.1, 1e-9);
    assert_near(cc_client_clock_read(&clock, 104).seconds, 14.2, 1e-9);
    hear(&clock, 12, 104); /* two seconds late */
    assert_near(cc_client_clock_read(&clock, 105).seconds, 15.2, 0.02);
    hear(&clock, 500, 105);
    assert_near(cc_client_clock_read(&clock, 105).seconds, 500.1, 1e-9);
    cc_client_clock_follow(&clock, &(cc_wire_clock){true, true, 3}, 106);
    assert_near(cc_client_clock_read(&clock, 200).seconds, 3, 0);
}

static void receive(cc_client_session *session, const cc_wire_message *message)
{
    cc_wire_buffer bytes = {0};
    cc_wire_decoder *decoder = cc_wire_decoder_create();
    bool may_retry;
    assert_true(cc_wire_encode(message, &bytes));
    assert_true(cc_client_session_receive(session, decoder, bytes.bytes, bytes.size, &error, &may_retry));
    cc_wire_decoder_free(decoder);
    cc_wire_buffer_free(&bytes);
}

TEST(a_new_clock_goes_before_its_camera_and_outranks_older_updates)
{
    const cc_wire_pose pose = {{1, 0, 0}, {0}, {0, 0, 1}, 45};
    const cc_wire_settings settings = cc_wire_profile_settings(CC_WIRE_DESKTOP);
    cc_client_session session;
    cc_client_session_init(&session, &settings, &(cc_client_callbacks){0}, NULL);
    cc_client_session_set_camera(&session, &pose, (uint32_t[]){9, 9}, (double[]){0, 0});
    assert_false(cc_client_session_set_clock(&session, &(cc_wire_clock){true, true, -1}));
    assert_true(cc_client_session_set_clock(&session, &(cc_wire_clock){true, true, 4}));
    cc_client_session_set_camera(&session, &pose, (uint32_t[]){9, 9}, (double[]){0, 0});
    const cc_wire_type order[] = {CC_WIRE_HELLO, CC_WIRE_SETTINGS, CC_WIRE_CLOCK, CC_WIRE_CAMERA};
    for (size_t i = 0; i < 4; i++) {
        cc_wire_message message;
        assert_true(cc_client_session_next(&session, &message) && message.type == order[i]);
    }
    receive(&session, &(cc_wire_message){CC_WIRE_WELCOME,
                                         .welcome = {.name = {"", 0}, .camera = pose, .has_duration = true}});
    receive(&session, &(cc_wire_message){CC_WIRE_UPDATE, .update = {1, 1, .clock = {true, false, 70}}});
    assert_near(cc_client_session_get_clock(&session).seconds, 4, 0);
    receive(&session, &(cc_wire_message){CC_WIRE_UPDATE, .update = {2, 2, .clock = {true, true, 5}}});
    assert_near(cc_client_session_get_clock(&session).seconds, 5, 0);
    cc_client_session_free(&session);
}

TEST(a_later_welcome_replaces_the_first_in_place_and_time_needs_no_duration)
{
    cc_client_session session;
    const cc_wire_settings settings = cc_wire_profile_settings(CC_WIRE_DESKTOP);
    const cc_wire_material paints[] = {{.name = {"a", 1}}, {.name = {"b", 1}, .color = {9}}};
    cc_wire_message message = {CC_WIRE_WELCOME, .welcome = {.name = {"old", 3},
                                                            .camera = {{1, 0, 0}, {0}, {0, 0, 1}, 40},
                                                            .materials = paints,
                                                            .material_count = 1}};
    cc_client_session_init(&session, &settings, &(cc_client_callbacks){0}, NULL);
    receive(&session, &message);
    cc_client_session_set_camera(&session, &message.welcome.camera, (uint32_t[]){9, 9}, (double[]){0, 0});
    const cc_wire_welcome *kept = session.welcome;
    receive(&session, &(cc_wire_message){CC_WIRE_UPDATE, .update = {1, 1, .clock = {true, true, 5}}});
    message.welcome.name = cc_wire_text_of("new");
    message.welcome.material_count = 2;
    receive(&session, &message);
    assert_memory_equal(kept->name.bytes, "new", 3);
    assert_int_equal(kept->materials[1].color[0], 9);
    assert_int_equal(session.held.material_count, 2);
    assert_near(cc_client_session_get_clock(&session).seconds, 5, 0);
    cc_client_session_free(&session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_its_parent_times_base_translation_rotation_and_scale),
        cmocka_unit_test(new_keys_replace_later_ones_and_old_ones_are_discarded),
        cmocka_unit_test(ids_must_fit_the_frames_that_are_held),
        cmocka_unit_test(a_snapshot_has_the_pose_and_the_time_of_its_moment),
        cmocka_unit_test(the_clock_adds_half_the_round_trip_and_does_not_jerk),
        cmocka_unit_test(a_new_clock_goes_before_its_camera_and_outranks_older_updates),
        cmocka_unit_test(a_later_welcome_replaces_the_first_in_place_and_time_needs_no_duration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
