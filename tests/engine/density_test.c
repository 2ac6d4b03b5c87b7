#include "engine/client.h"
#include "sample/sleep.h"
#include "sample/swelling.h"
#include "sample/viewer_parts.h"

/* A block of balls on a grid, centred on the origin, `count` of them along each axis and `step` apart. */
static cc_scene *ball_block(const int count[3], double step, double radius)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "parts:\n  p0: {sphere: {radius: %g}}\n", radius);
    for (int axis = 0; axis < 3; axis++) {
        fprintf(out, "  p%d:\n    children:\n", axis + 1);
        for (int i = 0; i < count[axis]; i++) {
            double along = (i - (count[axis] - 1) / 2.0) * step;
            fprintf(out, "    - {use: p%d, translate: [%g, %g, %g]}\n", axis, along * (axis == 0),
                    along * (axis == 1), along * (axis == 2));
        }
    }
    fclose(out);
    cc_scene *scene = scene_of("%snodes: [{use: p3}]", text);
    free(text);
    return scene;
}

/* 300 balls of radius 16 pixels fill the screen. Within 0.7 pixels each takes 180 triangles; with 80 it
 * strays by 1.05 pixels, and with 20 by 3.3. */
static client *open_wall(uint64_t triangles)
{
    cc_view_settings settings = UNIFORM;
    settings.triangles = triangles;
    return open_client(ball_block((const int[3]){20, 1, 15}, 1, 0.5), settings, 640, 480);
}

static cc_camera facing_wall(double distance)
{
    return (cc_camera){V(0, -distance, 0), V(0, 0, 0), V(0, 0, 1), 2 * atan(7.5 / 100) * 180 / M_PI};
}

TEST(a_tight_budget_makes_all_coarser_and_the_edge_first)
{
    client *c = open_wall(24000);
    move_to(c, facing_wall(100));
    finish(c);
    double triangles[2] = {0, 0}, balls[2] = {0, 0};
    for (uint32_t id = 0; id < c->id_limit; id++) {
        if (!c->is_placed[id])
            continue;
        const cc_compact_mesh *mesh = c->meshes[c->placements[id].mesh];
        assert_false(mesh->is_perspective);
        assert_true(mesh->triangle_count >= 20 && mesh->triangle_count <= 80);
        bool is_outer = cc_length(c->placements[id].world_from_mesh.origin) > 7;
        triangles[is_outer] += mesh->triangle_count;
        balls[is_outer]++;
    }
    assert_near(balls[0] + balls[1], 300, 0);
    assert_true(triangles[0] / balls[0] > 1.3 * triangles[1] / balls[1]);

    change_settings(c, UNIFORM);
    finish(c);
    assert_int_equal(c->triangles, 300 * 180);
    close_client(c);
}

TEST(levels_do_not_flicker_under_a_trembling_camera)
{
    /* Ample, and then so that the pressure falls on either side of each level's limit. */
    const uint64_t budgets[] = {4000000, 72000, 50000, 32000, 24000, 16000, 9000, 5000};
    for (size_t i = 0; i < COUNT(budgets); i++) {
        client *c = open_wall(budgets[i]);
        uint64_t seed = i + 1, settled = 0;
        for (int frame = 0; frame < 40; frame++) {
            if (frame == 16)
                settled = c->numbers_received;
            move_to(c, facing_wall(frame < 8 ? 98.5 + 3 * (frame % 2) : random_between(&seed, 98.5, 101.5)));
        }
        assert_true(settled > 0);
        assert_int_equal(c->numbers_received, settled);
        close_client(c);
    }
}

static double bare_share(const client *c)
{
    cc_lens lens = cc_lens_of(&c->view.camera, c->view.width, c->view.height);
    canvas held = draw_held(c, &lens), exact = draw_exact(c, &lens, CC_BLOCK_SIDE);
    double shown = 0, bare = 0;
    for (int pixel = 0; pixel < held.width * held.height; pixel++) {
        shown += exact.depth[pixel] < INFINITY;
        bare += exact.depth[pixel] < INFINITY && held.depth[pixel] == INFINITY;
    }
    close_canvas(&held);
    close_canvas(&exact);
    return bare / shown;
}

static cc_camera orbiting(int frame)
{
    return (cc_camera){V(4 * cos(0.3 + 0.005 * frame), 4 * sin(0.3 + 0.005 * frame), 0.5), V(0, 0, 0),
                       V(0, 0, 1), 20};
}

TEST(shapes_finer_than_the_rays_are_not_see_through_in_motion)
{
    /* Balls of radius 0.9 and 2.9 pixels overlap into a slab that fills the view. */
    static const struct {
        int side;
        uint64_t triangles;
    } cases[] = {{400, 400000}, {400, 10000}, {120, 10000}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        cc_view_settings settings = UNIFORM;
        settings.triangles = cases[i].triangles;
        int side = cases[i].side;
        client *c = open_client(ball_block((const int[3]){2, side, side}, 3.0 / side, 2.25 / side), settings,
                                240, 200);
        for (int frame = 0; frame < 16; frame++) {
            move_to(c, orbiting(frame));
            if (frame % 5 == 0)
                assert_at_most(bare_share(c), 0.01);
        }
        close_client(c);
    }
}

static double largest_ball(const client *c)
{
    double radius = 0;
    for (uint32_t id = 0; id < c->id_limit; id++)
        if (c->is_placed[id] && c->placements[id].form == CC_FORM_BALL)
            radius = cc_max(radius, c->placements[id].world_from_mesh.axis[0].x);
    return radius;
}

TEST(grains_are_held_in_motion_and_go_at_rest)
{
    /* A pixel is about 0.007 wide at the slab, and a million balls of a third of that make it. */
    const double radius = 0.0022;
    client *c = open_client(ball_block((const int[3]){1, 1000, 1000}, 0.003, radius), UNIFORM, 200, 200);
    uint64_t received[13];
    for (int frame = 0; frame < 13; frame++) {
        move_to(c, orbiting(frame));
        received[frame] = c->numbers_received;
    }
    assert_true(largest_ball(c) > 0.015);
    assert_at_most((double)(received[12] - received[11]), 0.1 * (double)(received[1] - received[0]));
    assert_at_most(bare_share(c), 0.01);
    finish(c);
    /* An octahedron that holds a ball is root 3 times its size. */
    assert_at_most(largest_ball(c), 1.1 * sqrt(3) * radius);
    close_client(c);
}

/* From afar and behind, a thousand balls are specks. From the front, a sheet that they almost touch hides
 * them. */
static client *open_specks_behind_sheet(void)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < 1024; i++)
        fprintf(out, "{sphere: {radius: 0.5}, translate: [%d, 0.6, %d]},", i % 32 - 16, i / 32 - 16);
    fclose(out);
    client *c = open_client(scene_of("nodes: [%s {box: {size: [40, 0.02, 40]}}]", text), UNIFORM, 200, 200);
    free(text);
    look_from(c, V(0, 200, 0), V(0, 0, 0), 40);
    assert_true(largest_ball(c) > 0.65);
    return c;
}

TEST(an_enlarged_ball_that_is_hidden_does_not_poke_through_on_approach)
{
    client *c = open_specks_behind_sheet();
    look_from(c, V(0, -4, 0), V(0, 0, 0), 40);
    assert_int_equal(judge_view(c, 1).wrong, 0);
    close_client(c);
}

TEST(an_enlarged_ball_that_is_hidden_does_not_poke_through_a_finer_allowance)
{
    client *c = open_specks_behind_sheet();
    cc_view_settings coarse = UNIFORM;
    coarse.pixels = 16;
    change_settings(c, coarse);
    look_from(c, V(0, -15, 0), V(0, 0, 0), 40);
    assert_true(largest_ball(c) > 0.65);
    change_settings(c, UNIFORM);
    finish(c);
    assert_at_most(largest_ball(c), 0.59);
    close_client(c);
}

TEST(an_enlarged_ball_that_is_hidden_goes_when_the_pressure_falls_at_rest)
{
    client *c = open_specks_behind_sheet();
    cc_patches *patches = &c->viewer->patches;
    cc_journal *journal = &c->workspace->journal;
    assert_true(cc_viewer_wake(c->viewer));
    /* As after resting passes from the front, where a pixel is about 0.05 wide, that saw no ball. */
    patches->sight.lens.eye = V(0, -15, 0);
    patches->first_pass_of_view = ++patches->pass_number;
    patches->is_swept = false;
    cc_journal_clear(journal);
    int64_t before = c->viewer->held.total.triangles;
    patches->pressure = 64;
    cc_swelling_sweep(patches, journal);
    assert_int_equal(c->viewer->held.total.triangles, before);
    patches->pressure = 0;
    cc_swelling_sweep(patches, journal);
    assert_true(c->viewer->held.total.triangles < before / 2);
    close_client(c);
}

TEST(a_new_colour_does_not_enlarge_a_ball_again)
{
    client *c = open_specks_behind_sheet();
    double before = largest_ball(c);
    inspect(c, (cc_inspection){.is_by_cell = true});
    finish(c);
    assert_near(largest_ball(c), before, 1e-6);
    close_client(c);
}

TEST(grains_go_with_the_shapes_that_an_edit_removes)
{
    client *c = open_client(ball_block((const int[3]){1, 1000, 1000}, 0.003, 0.0022), UNIFORM, 200, 200);
    for (int frame = 0; frame < 8; frame++)
        move_to(c, orbiting(frame));
    assert_true(largest_ball(c) > 0.015);
    change_scene(c, scene_of("nodes: [{box: {size: [1, 1, 1]}}]"));
    for (int frame = 8; frame < 10; frame++)
        move_to(c, orbiting(frame));
    assert_int_equal(c->triangles, 12);
    close_client(c);
}

TEST(grains_go_with_a_new_cut)
{
    /* The cut takes the slab to its very face, which grains stand out from. */
    client *c = open_client(ball_block((const int[3]){1, 1000, 1000}, 0.003, 0.0022), UNIFORM, 200, 200);
    for (int frame = 0; frame < 8; frame++)
        move_to(c, orbiting(frame));
    assert_true(largest_ball(c) > 0.015);
    inspect(c, (cc_inspection){.cut = {CC_CUTAWAY_BOX, {-0.003, -2, -2, 0.003, 2, 2}}});
    move_to(c, orbiting(8));
    assert_at_most(largest_ball(c), 1.1 * sqrt(3) * 0.0022);
    close_client(c);
}

TEST(what_shows_most_for_its_bytes_is_sent_first)
{
    /* The ring covers five times the pixels of the ball, but needs a mesh of its own. */
    cc_view_settings settings = UNIFORM;
    settings.mesh = CC_MESH_PATCHES;
    client *c =
        open_client(scene_of("nodes: [{sphere: {radius: 0.4}, translate: [2, 0, 0]}, {difference: [{sphere: "
                             "{radius: 1}}, {cylinder: {radius: 0.4, height: 3}, rotate: [90, 0, 0]}]}]"),
                    settings, 320, 240);
    c->view.camera = (cc_camera){V(0, -8, 0), V(0, 0, 0), V(0, 0, 1), 40};
    cc_viewer_set_view(c->viewer, &c->view, 0);
    cc_step_result result = {0};
    for (int steps = 0; result.delta.placement_count == 0; steps++) {
        assert_true(steps < 1000);
        assert_true(cc_viewer_step(c->viewer, c->workspace, &(cc_step_input){.room_bytes = 1}, &result));
    }
    assert_int_equal(result.delta.placement_count, 1);
    assert_near(result.delta.placements[0].world_from_mesh.origin.x, 2, 1e-9);
    close_client(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tight_budget_makes_all_coarser_and_the_edge_first),
        cmocka_unit_test(levels_do_not_flicker_under_a_trembling_camera),
        cmocka_unit_test(shapes_finer_than_the_rays_are_not_see_through_in_motion),
        cmocka_unit_test(grains_are_held_in_motion_and_go_at_rest),
        cmocka_unit_test(an_enlarged_ball_that_is_hidden_does_not_poke_through_on_approach),
        cmocka_unit_test(an_enlarged_ball_that_is_hidden_does_not_poke_through_a_finer_allowance),
        cmocka_unit_test(an_enlarged_ball_that_is_hidden_goes_when_the_pressure_falls_at_rest),
        cmocka_unit_test(a_new_colour_does_not_enlarge_a_ball_again),
        cmocka_unit_test(grains_go_with_the_shapes_that_an_edit_removes),
        cmocka_unit_test(grains_go_with_a_new_cut),
        cmocka_unit_test(what_shows_most_for_its_bytes_is_sent_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
