/* Worlds and cameras that would hold a worker for hours, or fill its memory. */
#include <pthread.h>
#include <unistd.h>

#include "engine/client.h"
#include "engine/simulations.h"
#include "physics/query.h"
#include "sample/workspace.h"
#include "universe/branch.h"
#include "world/inspection.h"

static cc_scene *trillion_balls_and(const char *node)
{
    char text[4096], *end = stpcpy(text, "parts:\n  p0: {sphere: {radius: 1}}\n");
    for (int i = 0; i < 40; i++)
        end += sprintf(end, "  p%d: {children: [{use: p%d}, {use: p%d}]}\n", i + 1, i, i);
    return scene_of("%snodes: [{use: p40}, %s]", text, node);
}

/* The first body falls through a corner of their box, and the second lies on them. */
TEST(bodies_move_beside_a_trillion_balls)
{
    cc_simulation *simulation = simulate(
        trillion_balls_and("{name: beside, sphere: {radius: 0.05}, translate: [0.9, 0.9, 0], body: {}},"
                           "{name: upon, sphere: {radius: 0.5}, translate: [0, 0, 1.5], body: {}}"));
    run(simulation, CC_STEP_SECONDS);
    assert_near(body_named(simulation, "beside").velocity.z, -g * CC_STEP_SECONDS, 1e-3);
    assert_near(body_named(simulation, "upon").velocity.z, 0, 1e-2);
    cc_simulation_free(simulation);
}

TEST(a_query_that_just_misses_a_trillion_balls_keeps_its_deadline)
{
    cc_scene *scene = trillion_balls_and("");
    const cc_query queries[] = {
        {CC_QUERY_INSIDE, .point = V(0.9, 0.9, 0.9)},
        {CC_QUERY_RAY, .point = V(0.9, -4, 0.9), .direction = V(0, 1, 0)},
        {CC_QUERY_SWEEP, .point = V(0.9, 0.9, 0.9), .motion = V(0, 0, 0.1), .radius = 0.01}};
    for (size_t i = 0; i < COUNT(queries); i++) {
        cc_asker asker = {.effort = cc_effort_of(0.01)};
        cc_error error;
        assert_false(cc_query_ask(&asker, &queries[i], scene, NULL, &(cc_reply){0}, &error));
        assert_true(asker.effort.is_spent);
        cc_asker_free(&asker);
    }
    cc_scene_free(scene);
}

TEST(a_trillion_balls_in_one_place_show_as_a_ball)
{
    client *c = open_client(trillion_balls_and(""), UNIFORM, 8, 8);
    /* Past a corner of their box, where none of them is. */
    look_from(c, V(0.95, -40, 0.95), V(0.95, 0, 0.95), 0.01);
    assert_int_equal(c->triangles, 0);
    look_from(c, V(0, -4, 0), V(0, 0, 0), 40);
    assert_true(c->is_placed[0]);
    assert_int_equal(c->placements[0].form, CC_FORM_BALL);
    assert_near(cc_length(c->placements[0].world_from_mesh.origin), 0, 0.01);
    close_client(c);
}

/* Two million balls lie nearer to the ray than any pixel could show, and none is on it. */
TEST(a_distant_crowd_does_not_hide_what_is_behind_it)
{
    char text[4096], *end = stpcpy(text, "parts:\n  p0: {sphere: {radius: 0.1}}\n");
    for (int i = 0; i < 21; i++) {
        int step = 1 << (i / 3);
        end += sprintf(end, "  p%d: {children: [{use: p%d}, {use: p%d, translate: [%d, %d, %d]}]}\n", i + 1,
                       i, i, step * (i % 3 == 0), step * (i % 3 == 1), step * (i % 3 == 2));
    }
    cc_scene *scene =
        scene_of("%snodes: [{use: p21}, {sphere: {radius: 100}, translate: [0, 1000, 0]}]", text);
    cc_tracer *tracer = cc_tracer_create();
    cc_tracer_ration(tracer);
    const cc_lens lens = cc_lens_of(&(cc_camera){V(0.5, -2e4, 0.5), V(0.5, 0, 0.5), V(0, 0, 1), 60}, 1, 1);
    const cc_block *block = cc_trace_block(tracer, scene, &lens, &(cc_grid){0.5, 0.5, 1, 1, 1});
    assert_near(cc_block_depth(block, block->nearness[0]), 20900, 1);
    assert_int_equal(cc_tracer_cut_short_count(tracer), 0);
    cc_tracer_free(tracer);
    cc_scene_free(scene);
}

/* From its own camera, from its middle, and from so far that it is a speck. An odd side puts a ray on that.
 */
static void assert_within_ration(cc_tracer *tracer, const cc_scene *scene)
{
    const cc_scene_facts *facts = cc_scene_facts_of(scene);
    cc_vec middle = cc_box_centre(&facts->bounds), half = cc_box_half(&facts->bounds);
    const cc_camera cameras[] = {facts->camera,
                                 {middle, cc_add(middle, V(1, 0.7, 0)), V(0, 0, 1), 90},
                                 {cc_add_scaled(middle, half, 100), middle, V(0, 0, 1), 20}};
    for (size_t i = 0; i < COUNT(cameras); i++) {
        for (int side = 1; side < 16; side = 2 * side + 1) {
            const cc_lens lens = cc_lens_of(&cameras[i], side, side);
            const cc_block *block = cc_trace_block(tracer, scene, &lens, &(cc_grid){0.5, 0.5, 1, side, side});
            assert_true(block->ration_used < 0.5);
        }
    }
}

TEST(real_models_leave_most_of_the_ration_unused)
{
#define DATA SOURCE_DIR "/../shared/data/"
    static const char *const paths[] = {DATA "spd/shells.nff", DATA "molecules/3j6r.pdb.gz",
                                        DATA "openmc/beavrs", DATA "openmc/triso"};
    if (access(DATA, R_OK) != 0)
        skip();
    cc_tracer *tracer = cc_tracer_create();
    cc_tracer_ration(tracer);
    for (size_t i = 0; i < COUNT(paths); i++) {
        cc_error error;
        cc_world *world = cc_world_load(paths[i], NULL, &error);
        assert_non_null(world);
        cc_scene *scene = cc_scene_build(world, &error);
        cc_world_free(world);
        assert_within_ration(tracer, scene);
        /* Rays cross the most tiles when one material alone is shown. */
        for (size_t j = 0; scene->scrutiny.showing_count && j + 1 < scene->facts.material_count; j++) {
            const char *name = scene->facts.materials[j].name;
            cc_scene *bare = cc_scene_inspected(
                scene, &(cc_inspection){.hidden = &name, .hidden_count = name != NULL, .is_only = true});
            assert_within_ration(tracer, bare);
            cc_scene_free(bare);
        }
        cc_scene_free(scene);
    }
    cc_tracer_free(tracer);
}

/* A ray drifts towards a row of balls, and reaches them after about so many. */
static bool meets_row_after(cc_tracer *tracer, const cc_scene *scene, double count)
{
    const cc_camera camera = {V(-45000, 0.4, 0), V(count - 45000, 0.1, 0), V(0, 0, 1), 1};
    const cc_lens lens = cc_lens_of(&camera, 1, 1);
    const cc_block *block = cc_trace_block(tracer, scene, &lens, &(cc_grid){0.5, 0.5, 1, 1, 1});
    assert_non_null(block);
    return block->hit[0] != CC_NONE;
}

TEST(a_ration_of_tiles_holds_across_nested_lattices)
{
    cc_scene *scene = scene_of("parts:\n"
                               "  ball: {sphere: {radius: 0.1}}\n"
                               "  row: {lattice: {pitch: [1, 1, 1], count: [301, 3, 1], tiles: ball}}\n"
                               "nodes: [{lattice: {pitch: [301, 3, 1], count: [301, 1, 1], tiles: row}}]");
    cc_tracer *tracer = cc_tracer_create();
    assert_true(meets_row_after(tracer, scene, 80000));
    cc_tracer_ration(tracer);
    assert_true(meets_row_after(tracer, scene, 5000));
    assert_int_equal(cc_tracer_cut_short_count(tracer), 0);
    assert_false(meets_row_after(tracer, scene, 80000));
    assert_true(cc_tracer_cut_short_count(tracer) > 0);
    cc_tracer_free(tracer);
    cc_scene_free(scene);
}

TEST(a_tall_thin_screen_casts_rays_in_proportion_to_its_pixels)
{
    enum { HEIGHT = 16384 };
    cc_view_settings settings = UNIFORM;
    settings.mesh = CC_MESH_VIEW;
    client *c = open_client(scene_of("nodes: [{sphere: {radius: 1}}]"), settings, 1, HEIGHT);
    move_to(c, (cc_camera){V(0, -4, 0), V(0, 0, 0), V(0, 0, 1), 40});
    /* The least tile is 17 rays wide. A margin of 6% of the height would make that 1,966. */
    assert_in_range(c->rays, HEIGHT, 20 * HEIGHT);
    close_client(c);
}

/* Each operand is `shape`, with a turn and a place of its own. */
static cc_scene *jumble(const char *start, const char *shape, int count)
{
    char text[16384], *end = text;
    uint64_t seed = 1;
    for (int i = 0; i < count; i++) {
        cc_vec turn = random_vec(&seed, 0, 180), place = random_vec(&seed, -0.5, 0.5);
        end += sprintf(end, "{%s, rotate: [%g, %g, 0], translate: [%g, %g, %g]},", shape, turn.x, turn.y,
                       place.x, place.y, place.z);
    }
    return scene_of("nodes: [{%s %s]}]", start, text);
}

static cc_scene *drilled_ball(void)
{
    return jumble("difference: [{sphere: {radius: 1}},", "cylinder: {radius: 0.1, height: 9}", 12);
}

static const cc_camera at_ball = {{{0, -4, 0}}, {{0, 0, 0}}, {{0, 0, 1}}, 40};

TEST(a_solid_too_costly_to_mesh_is_tried_once_and_left_to_the_view_mesh)
{
    client *c = open_client(drilled_ball(), UNIFORM, 100, 100);
    c->workspace->most_meshing_seconds = 1e-9;
    uint64_t misses[2];
    for (int i = 0; i < 2; i++) {
        look_from(c, at_ball.eye, at_ball.look, at_ball.fov_degrees);
        misses[i] = cc_mesh_cache_measure(c->cache).misses;
    }
    assert_true(misses[0] > 0 && misses[1] == misses[0]);
    assert_true(c->triangles > 0);
    for (uint32_t id = 0; id < c->id_limit; id++)
        assert_true(!c->is_placed[id] || c->meshes[c->placements[id].mesh]->is_perspective);
    close_client(c);
}

static void *watch(void *viewer)
{
    look_from(viewer, at_ball.eye, at_ball.look, at_ball.fov_degrees);
    return NULL;
}

/* Returns how many meshes were made. */
static uint64_t watch_together(int count, uint64_t *triangles)
{
    client *clients[3];
    pthread_t threads[3];
    cc_mesh_cache *cache = cc_mesh_cache_create(64 << 20);
    for (int i = 0; i < count; i++) {
        clients[i] = open_client(drilled_ball(), UNIFORM, 100, 100);
        cc_viewer_free(clients[i]->viewer);
        clients[i]->viewer = cc_viewer_create(clients[i]->scene, cache);
        change_settings(clients[i], UNIFORM);
    }
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, watch, clients[i]), 0);
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        triangles[i] = (uint64_t)clients[i]->triangles;
        close_client(clients[i]);
    }
    uint64_t misses = cc_mesh_cache_measure(cache).misses;
    cc_mesh_cache_free(cache);
    return misses;
}

TEST(viewers_that_want_an_intricate_solid_at_once_mesh_it_once)
{
    uint64_t alone, together[3], made = watch_together(1, &alone);
    assert_int_equal(watch_together(3, together), made);
    for (int i = 0; i < 3; i++)
        assert_int_equal(together[i], alone);
}

static size_t count_branches(const cc_branch *branch)
{
    return branch ? 1 + count_branches(branch->sides[0]) + count_branches(branch->sides[1]) : 0;
}

TEST(a_decision_tree_stops_growing_when_it_has_no_room)
{
    cc_scene *scene = jumble("cells: [", "ellipsoid: {radii: [1, 0.3, 0.1]}", 100);
    cc_universe universe = *cc_scene_leaf(scene, 0).shape->model->whole;
    size_t terms = 0, counts[2];
    for (uint32_t i = 0; i < universe.cell_count; i++)
        terms += universe.cells[i].terms->value + 1;
    for (int has_room = 0; has_room < 2; has_room++) {
        assert_true(cc_tree_plant(&universe, has_room ? CC_TREE_ROOM_BYTES : 0));
        uint64_t seed = 1;
        for (int i = 0; i < 4000; i++) {
            cc_vec point = random_vec(&seed, -1, 1);
            for (const cc_branch *at = universe.tree; at->cell == CC_UNDECIDED;)
                at = cc_branch_side(&universe, at, cc_wall_value(at->wall, point) <= 0);
        }
        counts[has_room] = count_branches(universe.tree);
        cc_error error;
        cc_fail_shortfall(&error);
        assert_contains(error.message, has_room ? "out of memory" : "decision tree is 256 MiB");
        cc_tree_fell(&universe);
    }
    size_t most = 4096 * terms / sizeof(cc_branch);
    assert_in_range(counts[0], 100, most);
    assert_in_range(counts[1], 2 * counts[0], SIZE_MAX);
    cc_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_move_beside_a_trillion_balls),
        cmocka_unit_test(a_query_that_just_misses_a_trillion_balls_keeps_its_deadline),
        cmocka_unit_test(a_trillion_balls_in_one_place_show_as_a_ball),
        cmocka_unit_test(a_distant_crowd_does_not_hide_what_is_behind_it),
        cmocka_unit_test(real_models_leave_most_of_the_ration_unused),
        cmocka_unit_test(a_ration_of_tiles_holds_across_nested_lattices),
        cmocka_unit_test(a_tall_thin_screen_casts_rays_in_proportion_to_its_pixels),
        cmocka_unit_test(a_solid_too_costly_to_mesh_is_tried_once_and_left_to_the_view_mesh),
        cmocka_unit_test(viewers_that_want_an_intricate_solid_at_once_mesh_it_once),
        cmocka_unit_test(a_decision_tree_stops_growing_when_it_has_no_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
