#include "engine/client.h"
#include "world/figure.h"

static uint64_t leaves_used;

static cc_layer layer_of(cc_scene *scene)
{
    cc_layer layer = {scene, leaves_used};
    leaves_used += cc_scene_leaf_count(scene);
    return layer;
}

/* Frees the second layer's scene. */
static cc_scene *joined(cc_layer lasting, cc_layer passing)
{
    cc_scene *scene = cc_scene_join((const cc_layer[]){lasting, passing}, 2);
    cc_scene_free(passing.scene);
    return scene;
}

static void expect_exact_view(client *c)
{
    finish(c);
    verdict found = judge_view(c, 2);
    assert_true(found.shown > 0);
    assert_int_equal(found.wrong, 0);
}

TEST(only_the_leaves_that_changed_are_sent)
{
    const char *format = "nodes: [{sphere: {radius: 1}, translate: [%d, 0, 1]}, {box: {size: [1, 1, 1]}, "
                         "translate: [-3, 0, 1]}, {sphere: {radius: 1}, translate: [0, -30, 0]}]";
    cc_layer ground = layer_of(scene_of("nodes: [{plane: {}}]"));
    client *c = open_client(joined(ground, layer_of(scene_of(format, 0))), UNIFORM, 200, 150);
    look_from(c, V(0, -10, 3), V(0, 0, 1), 45);
    uint64_t received = c->numbers_received, triangles = c->triangles;
    change_scene(c, joined(ground, layer_of(scene_of(format, 0))));
    expect_exact_view(c);
    assert_int_equal(c->numbers_received, received);

    /* Two changes before a pass: only the last counts, and it costs one placement. */
    change_scene(c, joined(ground, layer_of(scene_of(format, -1))));
    step(c);
    change_scene(c, joined(ground, layer_of(scene_of(format, 1))));
    expect_exact_view(c);
    assert_at_most((double)(c->numbers_received - received), 12);
    assert_int_equal(c->triangles, triangles);

    change_scene(c, joined(ground, layer_of(scene_of("nodes: []"))));
    expect_exact_view(c);
    close_client(c);
    cc_scene_free(ground.scene);
}

TEST(an_edit_is_found_by_a_glance_at_where_it_is)
{
    const char *format = "nodes: [{sphere: {radius: 0.2}, translate: [%d, 0, 1]}, {box: {size: [1, 1, 1]}, "
                         "translate: [-3, 0, 1]}]";
    cc_layer ground = layer_of(scene_of("nodes: [{plane: {}}]"));
    client *c = open_client(joined(ground, layer_of(scene_of(format, 2))), UNIFORM, 640, 480);
    look_from(c, V(0, -10, 3), V(0, 0, 1), 45);
    change_scene(c, joined(ground, layer_of(scene_of(format, 3))));
    c->seconds += 1;
    c->rays = 0;
    while (!step(c).has_update)
        continue;
    assert_at_most((double)c->rays, 640 * 480 / 8.0);
    assert_int_equal(judge_view(c, 2).wrong, 0);
    close_client(c);
    cc_scene_free(ground.scene);
}

TEST(any_run_of_snapshots_ends_with_the_right_picture)
{
    uint64_t seed = 9;
    cc_layer layers[4];
    for (size_t i = 0; i < COUNT(layers); i++)
        layers[i] = layer_of(scene_of("nodes: [{sphere: {radius: 1}}]"));
    client *c = open_client(cc_scene_join(layers, COUNT(layers)), UNIFORM, 120, 90);
    for (int round = 0; round < 200; round++) {
        cc_layer *changed = &layers[1 + random_below(&seed, COUNT(layers) - 1)];
        cc_scene_free(changed->scene);
        *changed = layer_of(
            scene_of("clips: {a: {frames: {n: {rotate: {times: [0, 1], values: [[0, 0, 0], [0, 90, 0]]}}}}}\n"
                     "nodes: [{name: n, %s translate: [%d, 0, 0], children: [{box: {size: [1, 1, 1]}, "
                     "translate: [0, 0, 2]}]}]",
                     random_below(&seed, 2) ? "play: a," : "", (int)random_below(&seed, 5) - 2));
        change_scene(c, cc_scene_join(layers, COUNT(layers)));
        if (round % 10 == 0)
            change_settings(c, UNIFORM);
        if (round == 0 || random_below(&seed, 2))
            move_to(c, (cc_camera){V(random_between(&seed, -3, 3), -8, 1), V(0, 0, 1), V(0, 0, 1), 45});
        step(c);
        if (round % 7 == 0) {
            cc_viewer_set_clock(c->viewer, random_between(&seed, 0, 3), c->seconds, true);
            expect_exact_view(c);
            cc_viewer_set_clock(c->viewer, 0, c->seconds, false);
        }
    }
    close_client(c);
    for (size_t i = 0; i < COUNT(layers); i++)
        cc_scene_free(layers[i].scene);
}

TEST(a_figure_stands_under_its_camera_and_moves_by_keys_alone)
{
    const char *text = "parts: {p: {children: [{sphere: {radius: 0.3}, translate: [0, -1, 0]}]}}\nnodes: []";
    cc_error error;
    cc_world *world = cc_world_parse("test.yaml", text, strlen(text), NULL, &error);
    assert_non_null(world);
    world->avatars = &(cc_avatars){0, CC_NONE, 2, V(0, -1, 0)};
    cc_scene *figure = cc_figure_build(world, &error);
    cc_world_free(world);
    cc_stride stride = {
        {V(0, 0, 2), V(5, 0, 0), V(0, 0, 1), 45}, {V(2, 0, 2), V(9, 0, 2), V(0, 0, 1), 45}, 0, 10, true, 0};
    cc_layer ground = layer_of(scene_of("nodes: [{plane: {}, translate: [0, 0, -1]}]")),
             visitor = layer_of(cc_figure_steer(figure, &stride));

    /* Halfway, the ball is one unit ahead of the feet at (1, 0, 0). */
    cc_scene *halfway = cc_scene_at(visitor.scene, 5);
    assert_near(cc_distance(cc_scene_leaf(halfway, 0).world_from_shape.origin, V(2, 0, 0)), 0, 1e-12);
    cc_scene_free(halfway);
    cc_scene *behind = cc_figure_retime(visitor.scene, -4);
    halfway = cc_scene_at(behind, 1);
    assert_near(cc_distance(cc_scene_leaf(halfway, 0).world_from_shape.origin, V(2, 0, 0)), 0, 1e-12);
    cc_scene_free(halfway);
    cc_scene_free(behind);

    client *c = open_client(joined(ground, visitor), UNIFORM, 200, 150);
    look_from(c, V(0, -6, 1), V(0, 0, 0), 45);
    uint64_t received = c->numbers_received;
    stride.from = stride.to = (cc_camera){V(0, 0, 2), V(-9, 0, 2), V(0, 0, 1), 45};
    visitor.scene = cc_figure_steer(figure, &stride);
    change_scene(c, joined(ground, visitor));
    assert_true(step(c).has_update);
    assert_int_equal(judge_view(c, 2).wrong, 0);
    assert_int_equal(c->numbers_received, received);
    close_client(c);
    cc_scene_free(ground.scene);
    cc_scene_free(figure);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_leaves_that_changed_are_sent),
        cmocka_unit_test(an_edit_is_found_by_a_glance_at_where_it_is),
        cmocka_unit_test(any_run_of_snapshots_ends_with_the_right_picture),
        cmocka_unit_test(a_figure_stands_under_its_camera_and_moves_by_keys_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
