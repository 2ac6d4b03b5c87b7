#include "engine/client.h"
#include "world/frames.h"

static cc_world *world_of(const char *text)
{
    cc_error error = {0};
    cc_world *world = cc_world_parse("test.yaml", text, strlen(text), NULL, &error);
    if (!world)
        print_error("%u:%u: %s\n", error.line, error.column, error.message);
    assert_non_null(world);
    return world;
}

static void expect_frame_at(cc_frames *frames, const char *label, cc_vec origin)
{
    uint32_t frame = cc_frames_find(frames, label);
    assert_true(frame != CC_NONE);
    assert_near(cc_distance(cc_frames_world_from_local(frames, frame)->origin, origin), 0, 1e-9);
}

/* Where `tip` is at a time, with `play` on a frame `arm` that carries it one unit along x. */
static void expect_tip(const char *tracks, const char *play, double seconds, cc_vec origin)
{
    char text[1024];
    snprintf(text, sizeof text,
             "clips: {a: {frames: {arm: {%s}}}, b: {frames: {arm: {translate: {times: [0], values: [[0, 0, "
             "8]]}}}}}\n"
             "nodes: [{name: arm, %s, children: [{name: tip, translate: [1, 0, 0]}]}]",
             tracks, play);
    cc_world *world = world_of(text);
    cc_error error;
    cc_frames *frames = cc_frames_create(world, &error);
    cc_frames_pose(frames, seconds);
    expect_frame_at(frames, "tip", origin);
    cc_frames_free(frames);
    cc_world_free(world);
}

TEST(keys_are_interpolated_as_asked)
{
    expect_tip("translate: {times: [0, 2], values: [[0, 0, 0], [0, 4, 0]]}", "play: a", 0.5, V(1, 1, 0));
    expect_tip(
        "translate: {times: [0, 1, 2], values: [[0, 0, 0], [0, 4, 0], [0, 9, 0]], interpolation: step}",
        "play: a", 1.9, V(1, 4, 0));
    /* With flat ends the cubic is 3t^2 - 2t^3; with slopes 0 and 3 it is t^3. */
    expect_tip("translate: {times: [0, 2], values: [[0, 0, 0], [0, 32, 0]], interpolation: cubic}", "play: a",
               0.5, V(1, 5, 0));
    expect_tip("translate: {times: [0, 1], values: [[0, 0, 0], [0, 1, 0]], interpolation: cubic, tangents: "
               "[[[0, 0, 0], [0, 0, 0]], [[0, 3, 0], [0, 0, 0]]]}",
               "play: a", 0.5, V(1, 0.125, 0));
    expect_tip("scale: {times: [0, 1], values: [1, 3]}", "play: a", 0.25, V(1.5, 0, 0));
    /* Slerp turns at a steady rate, and the shorter way round. */
    expect_tip("rotate: {times: [0, 1], values: [[0, 0, 0], [0, 0, 120]]}", "play: a", 0.25,
               V(sqrt(0.75), 0.5, 0));
    expect_tip("rotate: {times: [0, 1], values: [[0, 0, 0], [0, 0, 240]]}", "play: a", 0.25,
               V(sqrt(0.75), -0.5, 0));
}

TEST(a_clip_loops_shifts_fades_and_gives_way_to_an_override)
{
    const char *rise = "translate: {times: [0, 2], values: [[0, 0, 0], [0, 4, 0]]}";
    expect_tip(rise, "play: a", 2, V(1, 4, 0));
    expect_tip(rise, "play: a", 2e6 + 0.5, V(1, 1, 0));
    expect_tip(rise, "play: {clip: a, loop: false}", 7, V(1, 4, 0));
    expect_tip(rise, "play: {clip: a, speed: -2, offset: 1.5, start: 1}", 2, V(1, 3, 0));
    expect_tip(rise, "play: {clip: a, start: 1, fade: 2, from: b}", 1.5, V(1, 0.25, 6));
    expect_tip(rise, "play: a, pose: {arm: {rotate: [0, 0, 90]}}", 1, V(0, 3, 0));
    expect_tip(rise, "play: a, pose: {arm: {translate: [5, 0, 0]}}", 1, V(6, 0, 0));
}

TEST(a_frame_carries_its_descendants_and_not_its_siblings)
{
    cc_world *world = world_of("parts: {hand: {children: [{name: finger, translate: [1, 0, 0]}]}}\n"
                               "nodes: [{name: left, use: hand}, {name: right, use: hand, translate: [0, 5, "
                               "0], pose: {finger: {translate: [2, 0, 0]}}}]");
    cc_error error;
    cc_frames *frames = cc_frames_create(world, &error);
    assert_int_equal(cc_frames_find(frames, "finger"), CC_NONE);
    expect_frame_at(frames, "left/finger", V(1, 0, 0));
    for (int i = 1; i <= 100000; i++) {
        cc_affine turn = cc_affine_from_steps(V(1, 1, 1), V(0, 0, 0.0009 * i), V(0, 0, 0));
        cc_frames_set_local(frames, cc_frames_find(frames, "left"), &turn);
    }
    expect_frame_at(frames, "left/finger", V(0, 1, 0));
    expect_frame_at(frames, "right/finger", V(2, 5, 0));
    cc_frames_free(frames);
    cc_world_free(world);
}

TEST(a_target_may_be_a_path_that_starts_above_the_posing_node)
{
    cc_world *world = world_of(
        "nodes: [{name: table, children: [{name: cup, pose: {table/cup: {translate: [5, 0, 0]}}}]}]");
    cc_error error;
    cc_frames *frames = cc_frames_create(world, &error);
    expect_frame_at(frames, "cup", V(5, 0, 0));
    expect_frame_at(frames, "table/cup", V(5, 0, 0));
    cc_frames_free(frames);
    cc_world_free(world);
}

TEST(a_deep_chain_and_a_wide_fan_overflow_no_stack)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs("{\"clips\": {\"a\": {\"frames\": {\"link\": {\"translate\": {\"times\": [0, 1], \"values\": [[1, "
          "0, 0], [3, 0, 0]]}}}}}, \"nodes\": [",
          out);
    for (int i = 0; i < 100000; i++)
        fprintf(out, "{\"name\": \"spoke%d\", \"translate\": [0, %d, 0]},", i, i);
    for (int i = 0; i < 9999; i++)
        fputs("{\"name\": \"link\", \"children\": [", out);
    fputs("{\"name\": \"end\", \"sphere\": {\"radius\": 1}}", out);
    for (int i = 0; i <= 9999; i++)
        fputs("]}", out);
    fclose(out);
    cc_error error;
    cc_world *world = cc_world_parse("test.json", text, size, NULL, &error);
    assert_true(world && cc_world_play(world, NULL, false, &error));
    cc_frames *frames = cc_frames_create(world, &error);
    cc_frames_pose(frames, 0.5);
    expect_frame_at(frames, "end", V(2 * 9999, 0, 0));
    expect_frame_at(frames, "spoke99999", V(0, 99999, 0));
    cc_scene *scene = cc_scene_build(world, &error);
    assert_true(scene && cc_scene_pose(scene, 0.5));
    assert_near(cc_scene_leaf(scene, 0).world_from_shape.origin.x, 2 * 9999, 1e-9);
    cc_scene_free(scene);
    cc_frames_free(frames);
    cc_world_free(world);
    free(text);
}

TEST(an_unknown_clip_is_refused_with_the_names_of_the_others)
{
    cc_world *world =
        world_of("clips: {walk: {frames: {a: {scale: {times: [0], values: [2]}}}}}\nnodes: [{name: a}]");
    cc_error error;
    assert_false(cc_world_play(world, "run", false, &error));
    assert_contains(error.message, "\"run\"; the world has \"walk\"");
    cc_world_free(world);
}

/* Steps the viewer only when it asks, as a server would. */
static void let_time_pass(client *c, double seconds)
{
    double end = c->seconds + seconds, world_end = step(c).world_seconds + seconds;
    for (double wake; (wake = step(c).wake_seconds) < end;)
        c->seconds = cc_max(c->seconds, wake);
    c->seconds = end;
    c->world_seconds = world_end;
}

TEST(what_a_client_draws_in_motion_matches_the_scene_at_that_time)
{
    client *c = open_client(demo_scene(), UNIFORM, 320, 240);
    look_from(c, V(3, -11, 1.5), V(3, -5.7, 1), 45);
    for (int i = 0; i < 12; i++) {
        let_time_pass(c, 0.37);
        /* A round trip later, nothing more has arrived. */
        c->world_seconds += 0.1;
        verdict found = judge_view(c, 2);
        assert_at_most(found.wrong, 0.001 * found.shown);
    }
    close_client(c);
}

static cc_scene *pendulum(void)
{
    return scene_of("clips: {a: {frames: {arm: {rotate: {times: [0, 1, 2], values: [[0, 60, 0], [0, -60, 0], "
                    "[0, 60, 0]], interpolation: cubic}},"
                    "bob: {scale: {times: [0, 1, 2], values: [1, 0, 1]}}}}}\n"
                    "nodes: [{name: arm, play: a, children: [{capsule: {radius: 0.2, height: 2}}, {name: "
                    "bob, translate: [0, 0, -1.5], box: {size: [1, 1, 1]}}]}]");
}

TEST(motion_costs_keys_and_no_meshes_and_a_pause_costs_nothing)
{
    client *c = open_client(pendulum(), UNIFORM, 320, 240);
    look_from(c, V(0, -6, 0), V(0, 0, 0), 45);
    let_time_pass(c, 2);
    uint64_t meshes = c->meshes_received, keys = c->keys_received;
    let_time_pass(c, 6);
    assert_int_equal(c->meshes_received, meshes);
    assert_true(c->keys_received > keys);

    cc_viewer_set_clock(c->viewer, 0.313, c->seconds, true);
    let_time_pass(c, 1);
    assert_true(step(c).wake_seconds == INFINITY);
    assert_true(c->world_seconds == 0.313);
    assert_int_equal(judge_view(c, 1).wrong, 0);
    close_client(c);
}

TEST(a_rig_out_of_sight_is_released_and_comes_back)
{
    client *c = open_client(pendulum(), UNIFORM, 160, 120);
    look_from(c, V(0, -6, 0), V(0, 0, 0), 45);
    look_from(c, V(0, -6, 0), V(0, -9, 0), 45);
    let_time_pass(c, 6);
    uint64_t keys = c->keys_received;
    let_time_pass(c, 2);
    assert_true(c->triangles == 0 && !c->frames[1].is_held && c->keys_received == keys);
    look_from(c, V(0, -6, 0), V(0, 0, 0), 45);
    assert_int_equal(judge_view(c, 2).wrong, 0);
    close_client(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_interpolated_as_asked),
        cmocka_unit_test(a_clip_loops_shifts_fades_and_gives_way_to_an_override),
        cmocka_unit_test(a_frame_carries_its_descendants_and_not_its_siblings),
        cmocka_unit_test(a_target_may_be_a_path_that_starts_above_the_posing_node),
        cmocka_unit_test(a_deep_chain_and_a_wide_fan_overflow_no_stack),
        cmocka_unit_test(an_unknown_clip_is_refused_with_the_names_of_the_others),
        cmocka_unit_test(what_a_client_draws_in_motion_matches_the_scene_at_that_time),
        cmocka_unit_test(motion_costs_keys_and_no_meshes_and_a_pause_costs_nothing),
        cmocka_unit_test(a_rig_out_of_sight_is_released_and_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
