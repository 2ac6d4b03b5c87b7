/* What a moving camera costs once its client holds what it sees. */
#include <pthread.h>

#include "engine/client.h"
#include "trace/frustum.h"

static size_t allocations, locks;

/* The linker sends the engine's calls here. NOLINTBEGIN(bugprone-reserved-identifier) */
#define COUNTED(counter, type, name, parameters, arguments)  \
    type __real_##name parameters;                           \
    type __wrap_##name parameters;                           \
    type __wrap_##name parameters                            \
    {                                                        \
        __atomic_fetch_add(&(counter), 1, __ATOMIC_RELAXED); \
        return __real_##name arguments;                      \
    }
COUNTED(allocations, void *, malloc, (size_t size), (size))
COUNTED(allocations, void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(allocations, void *, realloc, (void *old, size_t size), (old, size))
COUNTED(allocations, void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
COUNTED(locks, int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
/* NOLINTEND(bugprone-reserved-identifier) */

#define SPINNER                                                                                             \
    "clips: {a: {frames: {n: {rotate: {times: [0, 1, 2], values: [[0, 0, 0], [0, 0, 90], [0, 0, 0]]}}}}}\n" \
    "nodes: [{name: n, play: a, children: [{box: {size: [1, 1, 1]}, translate: [0.5, 0, 2]}]}]"

/* 400 balls on a floor, so that most blocks see too many to be spared. */
static cc_scene *field(const char *floor)
{
    char row[1000] = "", rows[1000] = "";
    for (int i = 0, row_end = 0, rows_end = 0; i < 20; i++) {
        row_end += sprintf(row + row_end, "{use: ball, translate: [%g, 0, 0]},", 0.2 * i - 1.9);
        rows_end += sprintf(rows + rows_end, "{use: row, translate: [0, %g, 0]},", 0.2 * i - 1.9);
    }
    return scene_of("parts: {ball: {sphere: {radius: 0.08}}, row: {children: [%s]}}\nnodes: [%s %s]", row,
                    rows, floor);
}

static cc_camera orbiting(double radians)
{
    return (cc_camera){V(4 * cos(radians), 4 * sin(radians), 6), V(0, 0, 0), V(0, 0, 1), 50};
}

/* Each camera must be answered, by a pass or without one. Returns how many got a pass. */
static int orbit(client *c, int cameras)
{
    int passes = 0;
    for (int i = 0; i < cameras; i++) {
        uint64_t rays = c->rays;
        move_to(c, orbiting(0.02 * c->view.id));
        assert_int_equal(c->answered_id, c->view.id);
        passes += c->rays > rays;
    }
    return passes;
}

static void expect_no_allocation_or_lock(cc_scene *scene)
{
    client *c = open_client(scene, UNIFORM, 320, 240);
    cc_viewer_set_clock(c->viewer, 0, 0, false);
    size_t allocations_before = allocations, locks_before = locks;
    orbit(c, 100);
    assert_true(allocations > allocations_before && locks > locks_before);
    int steady_passes = 0;
    for (int i = 0; i < 100; i++) {
        uint64_t received = c->numbers_received + c->keys_received;
        allocations_before = allocations, locks_before = locks;
        if (orbit(c, 1) && c->numbers_received + c->keys_received == received) {
            assert_int_equal(allocations, allocations_before);
            assert_int_equal(locks, locks_before);
            steady_passes++;
        }
    }
    assert_true(steady_passes >= 5);
    close_client(c);
}

TEST(a_pass_that_finds_nothing_new_allocates_nothing_and_takes_no_lock)
{
    expect_no_allocation_or_lock(field(""));
    expect_no_allocation_or_lock(field("{plane: {}}"));
    expect_no_allocation_or_lock(scene_of(SPINNER));
    const cc_layer layers[] = {{field(""), 0}, {scene_of(SPINNER), 1000}};
    expect_no_allocation_or_lock(cc_scene_join(layers, COUNT(layers)));
    cc_scene_free(layers[0].scene);
    cc_scene_free(layers[1].scene);
}

TEST(no_ray_is_cast_where_all_is_held_until_it_is_too_coarse)
{
    client *c = open_client(scene_of("nodes: [{sphere: {radius: 1}}]"), UNIFORM, 320, 240);
    look_from(c, V(0, -5, 0), V(0, 0, 0), 40);
    uint64_t rays = c->rays;
    look_from(c, V(6, 0, 0), V(0, 0, 0), 40);
    assert_int_equal(c->rays, rays);
    look_from(c, V(1.5, 0, 0), V(1, 0.45, 0), 20);
    assert_true(c->rays > rays);
    verdict found = judge_view(c, 1);
    assert_true(found.shown > 1000);
    assert_int_equal(found.wrong, 0);
    close_client(c);
}

static cc_scene *ball_with(const char *others)
{
    return scene_of(
        "materials: {skin: {color: \"#ff0000\"}}\nnodes: [{sphere: {radius: 1}, material: skin}, %s]",
        others);
}

/* A change must show within half a second of orbiting, and be right at rest. */
static void expect_change_shown(client *c, bool is_orbiting)
{
    if (is_orbiting)
        orbit(c, 10);
    else
        finish(c);
    verdict found = judge_view(c, is_orbiting ? 3 : 1);
    assert_true(found.shown > 100);
    assert_int_equal(found.wrong, 0);
}

TEST(spared_rays_hide_no_edit_and_no_inspection)
{
    static const char *const edits[] = {
        "{sphere: {radius: 0.5}, translate: [0, 0, 1.5]}", "{sphere: {radius: 0.5}, translate: [2, 0, 0]}",
        "{box: {size: [1, 1, 1]}, translate: [2, 0, 0]}", "", "{sphere: {radius: 0.6}}"};
    static const char *const skin[] = {"skin"};
    for (int is_orbiting = 0; is_orbiting < 2; is_orbiting++) {
        client *c = open_client(ball_with(""), UNIFORM, 320, 240);
        orbit(c, 20);
        expect_change_shown(c, is_orbiting);
        for (size_t i = 0; i < COUNT(edits); i++) {
            change_scene(c, ball_with(edits[i]));
            expect_change_shown(c, is_orbiting);
        }
        const cc_inspection inspections[] = {{.hidden = skin, .hidden_count = 1},
                                             {.hidden_count = 0},
                                             {.cut = {CC_CUTAWAY_PLANE, {0, 0, 1, 0.2}}},
                                             {.hidden_count = 0}};
        for (size_t i = 0; i < COUNT(inspections); i++) {
            inspect(c, inspections[i]);
            expect_change_shown(c, is_orbiting);
        }
        close_client(c);
    }
}

TEST(spared_rays_do_not_hide_a_mover_that_comes_out_of_a_held_shape)
{
    client *c = open_client(
        scene_of("clips: {a: {frames: {n: {translate: {times: [0, 2, 3, 9], "
                 "values: [[0, 0, 0], [0, 0, 0], [2, 0, 0], [2, 0, 0]]}}}}}\n"
                 "nodes: [{sphere: {radius: 1}}, {name: n, play: a, children: [{sphere: {radius: 0.5}}]}]"),
        UNIFORM, 320, 240);
    cc_viewer_set_clock(c->viewer, 0, 0, false);
    orbit(c, 30);
    int shown_before = judge_view(c, 3).shown;
    orbit(c, 40);
    verdict found = judge_view(c, 3);
    assert_true(found.shown > shown_before * 1.1);
    assert_int_equal(found.wrong, 0);
    close_client(c);
}

static bool note_leaf(void *map, const cc_found_leaf *found)
{
    return cc_map_put(map, found->number, 1);
}

TEST(a_frustum_holds_every_leaf_that_its_rays_hit_and_few_others)
{
    cc_scene *scene = demo_scene();
    cc_tracer *tracer = cc_tracer_create();
    cc_map leaves = {0};
    uint64_t seed = 1, hits = 0, listed = 0;
    enum { BLOCKS = 2000 };
    for (int i = 0; i < BLOCKS; i++) {
        const cc_camera camera = {random_vec(&seed, -12, 12), random_vec(&seed, -4, 4), V(0, 0, 1), 60};
        cc_lens lens = cc_lens_of(&camera, 800, 600);
        const cc_grid grid = {random_between(&seed, -50, 800), random_between(&seed, -50, 600), 2,
                              1 + (int)random_below(&seed, 64), 1 + (int)random_below(&seed, 64)};
        cc_map_clear(&leaves);
        assert_true(cc_frustum_survey(scene, &lens, &grid, note_leaf, &leaves));
        listed += leaves.count;
        const cc_block *block = cc_trace_block(tracer, scene, &lens, &grid);
        for (uint32_t j = 0; j < block->contacts.count; j++) {
            if (cc_trace_coverage(tracer, j, &(double){0})) {
                assert_int_equal(cc_map_get(&leaves, block->contacts.items[j].leaf), 1);
                hits++;
            }
        }
    }
    assert_true(hits > BLOCKS / 2 && listed < BLOCKS * cc_scene_leaf_count(scene) / 10);
    cc_map_free(&leaves);
    cc_tracer_free(tracer);
    cc_scene_free(scene);
}

TEST(passes_that_find_little_grow_rarer_but_a_jump_gets_one_at_once)
{
    client *c = open_client(field("{sphere: {radius: 0.5}, translate: [30, 0, 6]}"), UNIFORM, 320, 240);
    orbit(c, 30);
    /* Three seconds, at five passes a second. */
    assert_in_range(orbit(c, 60), 14, 20);
    while (!orbit(c, 1))
        continue;
    move_to(c, (cc_camera){V(25, 0, 6), V(30, 0, 6), V(0, 0, 1), 50});
    verdict found = judge_view(c, 1);
    assert_true(found.shown > 1000);
    assert_int_equal(found.wrong, 0);
    close_client(c);
}

static double rays_of_a_pass(client *c)
{
    orbit(c, 40);
    uint64_t rays = c->rays;
    int passes = orbit(c, 20);
    assert_true(passes > 0);
    return (double)(c->rays - rays) / passes;
}

TEST(a_viewer_kept_waiting_casts_fewer_rays_and_then_recovers)
{
    client *c = open_client(field(""), UNIFORM, 320, 240);
    double usual = rays_of_a_pass(c);
    c->waited_seconds = 0.2;
    c->load = 1;
    assert_at_most(rays_of_a_pass(c), usual / 4);
    c->waited_seconds = c->load = 0;
    assert_near(rays_of_a_pass(c), usual, usual / 5);
    close_client(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_that_finds_nothing_new_allocates_nothing_and_takes_no_lock),
        cmocka_unit_test(no_ray_is_cast_where_all_is_held_until_it_is_too_coarse),
        cmocka_unit_test(spared_rays_hide_no_edit_and_no_inspection),
        cmocka_unit_test(spared_rays_do_not_hide_a_mover_that_comes_out_of_a_held_shape),
        cmocka_unit_test(a_frustum_holds_every_leaf_that_its_rays_hit_and_few_others),
        cmocka_unit_test(passes_that_find_little_grow_rarer_but_a_jump_gets_one_at_once),
        cmocka_unit_test(a_viewer_kept_waiting_casts_fewer_rays_and_then_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
