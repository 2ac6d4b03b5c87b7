/* Small models of each format, whose poses and shapes are known in closed form. */
#include "models.h"

#define assert_at(map, x, y, z) assert_at_most(cc_distance((map).origin, cc_vec_of(x, y, z)), 1e-4)

static void assert_color(const cc_world *world, const cc_node *node, int red, int green, int blue)
{
    assert_true(node->material < world->material_count);
    assert_memory_equal(world->materials[node->material].color, ((uint8_t[]){red, green, blue}), 3);
}

TEST(bvh_turns_in_the_order_of_each_joints_channels)
{
    cc_world *world = load_model(FIXTURES "orders.bvh");
    assert_string_equal(world->name, "orders");
    assert_true(cc_is_same(world->up, cc_vec_of(0, 1, 0)));
    assert_at(frame_at(world, "#0", 0, "zx/End"), 0, 1, 0);
    assert_at(frame_at(world, "#0", 0.5, "zx/End"), 0, 0, 1);
    assert_at(frame_at(world, "#0", 0.5, "xz/End"), -1, 0, 0);
    assert_at(frame_at(world, "#0", 0.75, "hips"), 2.5, 3, 3.5);
    assert_int_equal(world->clips[0].track_count, 3); /* the rest stay at rest */
    const cc_node *limb = world->nodes.items[0].children.items[0].children.items;
    assert_int_equal(limb->shape, CC_KEY_CAPSULE);
    assert_null(limb->name);
    assert_near(limb->size[1], 1, 0);
    cc_world_free(world);
}

TEST(directx_is_mirrored_and_timed_in_seconds)
{
    cc_world *world = load_model(FIXTURES "arm.x");
    assert_at(frame_at(world, "reach", 1, "arm"), 1, 2, -4);
    assert_near(world->clips[0].duration, 2, 0);
    assert_int_equal(world->clips[0].track_count, 1);
    const cc_node *flag = world->nodes.items[0].children.items;
    assert_int_equal(flag->shape, CC_KEY_TRIANGLES);
    assert_true(cc_is_same(flag->triangles->points[2], cc_vec_of(0, 1, -2)));
    assert_color(world, flag, 0, 255, 0);
    cc_world_free(world);
}

TEST(no_break_spaces_in_directx_are_spaces)
{
    cc_bytes plain = read_file(FIXTURES "arm.x"), pasted = {0};
    const char *body = strchr(plain.items, '\n');
    for (const char *at = plain.items; *at; at++)
        cc_bytes_add_text(&pasted, *at == ' ' && at > body ? "\xc2\xa0" : (char[]){*at, 0});
    cc_error error;
    cc_world *world = cc_world_parse("arm.x", pasted.items, pasted.count, NULL, &error);
    assert_non_null(world);
    assert_at(frame_at(world, "reach", 1, "arm"), 1, 2, -4);
    assert_color(world, world->nodes.items[0].children.items, 0, 255, 0);
    cc_world_free(world);
    free(plain.items);
    free(pasted.items);
}

static void check_hands(cc_world *world)
{
    assert_non_null(world);
    assert_int_equal(world->nodes.count, 3);
    assert_at(frame_at(world, "step", 1.9, "left/hand"), 0, 1, 0);
    assert_at(frame_at(world, "step", 2, "left/hand"), 0, 5, 0);
    assert_at(frame_at(world, "step", 2, "right/hand"), 10, 0, 0);
    /* Hermite's weights a quarter of the way: 5/32 of the end, and 9/64 of the first tangent times the span.
     */
    assert_at(frame_at(world, "cubic", 0.5, "right/hand"), 10, 8 * 5.0 / 32, 4 * 2 * 9.0 / 64);
    assert_at(frame_at(world, "#2", 2.0 / 3, "tip"), sqrt(0.75), 0.5, 0);
    assert_at(frame_at(world, "#2", 1, "nodes[4]"), 0, 0, 0);
    assert_int_equal(world->part_count, 1);
    assert_color(world, &world->parts[0].node, 255, 128, 0);
    cc_world_free(world);
}

TEST(gltf_keeps_its_interpolation_and_tells_namesakes_apart)
{
    check_hands(load_model(FIXTURES "hands.gltf"));
    cc_bytes glb = glb_of(FIXTURES "hands.gltf");
    cc_error error;
    check_hands(cc_world_parse("HANDS.GLB", glb.items, glb.count, NULL, &error));
    free(glb.items);
}

/* Each bone's flesh is a prism of radius 1 that runs from 0 to 4 along its y axis. */
static void check_flesh(const cc_node *shape)
{
    bool is_capsule = shape->shape == CC_KEY_CAPSULE;
    assert_true(is_capsule || shape->shape == CC_KEY_ELLIPSOID);
    cc_affine map = cc_node_parent_from_local(shape);
    assert_at_most(cc_distance(map.origin, cc_vec_of(0, 2, 0)), 0.6);
    assert_near(fabs(map.axis[2].y), 1, 0.05);
    assert_near(shape->size[0], 1, 0.2);
    assert_near(is_capsule ? shape->size[0] + shape->size[1] / 2 : shape->size[2], 2.4, 0.6);
}

TEST(a_skin_becomes_shapes_in_its_textures_colors)
{
    cc_world *world = load_model(FIXTURES "limb.gltf");
    const cc_node *upper = world->nodes.items, *lower = &upper->children.items[upper->children.count - 1];
    assert_string_equal(lower->name, "lower");
    check_flesh(upper->children.items);
    check_flesh(lower->children.items);
    assert_color(world, upper->children.items, 255, 0, 0);
    assert_color(world, lower->children.items, 0, 0, 255);
    cc_world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bvh_turns_in_the_order_of_each_joints_channels),
        cmocka_unit_test(directx_is_mirrored_and_timed_in_seconds),
        cmocka_unit_test(no_break_spaces_in_directx_are_spaces),
        cmocka_unit_test(gltf_keeps_its_interpolation_and_tells_namesakes_apart),
        cmocka_unit_test(a_skin_becomes_shapes_in_its_textures_colors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
