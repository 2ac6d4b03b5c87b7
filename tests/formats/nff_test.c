#include "worlds.h"

#include "formats/polygon.h"

static const char scene[] = "b 0 0.2 1 # sky\r\n"
                            "v\nfrom 1 2 3\nat 0 0 0\nup 0 1 0\nangle 40\nhither 1\nresolution 512 512\n"
                            "l 1 1 1\nl 2 2 2 1 1 1\n"
                            "f 1 0 0 0.5 0.25 3 0 1\n"
                            "s 1 2 3 -5.1e-1\n"
                            "p 3  0 0 0  1 0 0  1 1 0\n"
                            "f 0 1 0 1 0 0 0 0\n"
                            "c\n1 1 1 2\n3 4 7 0\n"
                            "f 1 0 0 .5 .25 3 0 1\n"
                            "c 0 0 0 1 0 0 -2 1\n"
                            "p 3  0 0 0  1 1 0  0 1 0\n"
                            "pp 3  0 0 0 0 0 1  1 0 0 0 0 1  0 1 0 0 1 1";

TEST(view_and_materials_are_carried_over)
{
    cc_world *world = parse_world("a.NFF", scene);
    assert_true(world->has_camera && world->has_background && world->camera.fov_degrees == 40);
    assert_vec(world->camera.eye, 1, 2, 3);
    assert_vec(world->up, 0, 1, 0);
    assert_memory_equal(world->background, "\x00\x33\xff", 3);
    assert_int_equal(world->material_count, 2);
    assert_memory_equal(world->materials[0].color, "\xff\x00\x00", 3);
    assert_string_not_equal(world->materials[0].name, world->materials[1].name);
    cc_world_free(world);
}

TEST(shapes_become_nodes)
{
    cc_world *world = parse_world("a.nff", scene);
    assert_int_equal(world->nodes.count, 5);
    const cc_node *sphere = world->nodes.items, *cone = sphere + 1, *tube = sphere + 2;
    assert_true(sphere->shape == CC_KEY_SPHERE && sphere->size[0] == 0.51 && sphere->line == 12);
    assert_vec(sphere->translate, 1, 2, 3);
    assert_true(cone->shape == CC_KEY_CONE && cone->shell && cone->material == 1);
    assert_vec(cc_vec_of(cone->size[0], cone->size[1], cone->size[2]), 2, 0, 7);
    const cc_affine *pose = &cone->pose->matrix;
    assert_near(cc_distance(cc_affine_point(pose, cc_vec_of(0, 0, 3.5)), cc_vec_of(3, 4, 7)), 0, 1e-14);
    assert_near(cc_affine_determinant(pose), 1, 1e-14);
    assert_near(cc_affine_stretch(pose, 3), 1, 1e-14);
    assert_true(tube->shape == CC_KEY_CYLINDER && tube->size[1] == 2 && tube->material == 0);
    const cc_triangles *flat = sphere[3].triangles, *smooth = sphere[4].triangles;
    assert_true(flat->triangle_count == 2 && flat->point_count == 4 && !flat->normals);
    assert_vec(smooth->normals[smooth->corners[2]], 0, 1, 1);
    cc_world_free(world);
}

static void note_line(void *context, const cc_error *warning)
{
    assert_contains(warning->message, "skipped");
    *(uint32_t *)context |= 1U << warning->line;
}

TEST(degenerate_shapes_are_skipped_with_warnings)
{
    const char *text =
        "s 0 0 0 0\nc 0 0 0 0 0 0 1 0\ns 0 0 0 1\nc 1 1 1 1 1 1 1 2\np 3 0 0 0 1 1 1 2 2 2\np 0\n";
    uint32_t lines = 0;
    cc_error error;
    cc_world *world = expect_world(
        cc_world_parse("a.nff", text, strlen(text), &(cc_listener){note_line, &lines}, &error), &error);
    assert_int_equal(world->nodes.count, 1);
    assert_int_equal(lines, 1 << 1 | 1 << 2 | 1 << 4 | 1 << 5 | 1 << 6);
    cc_world_free(world);
}

TEST(bad_files_are_refused_with_place_and_cause)
{
    static const mistake mistakes[] = {
        {"# nothing", 1, 1, "the file is empty"},
        {"s 0 0 0 1\r\n  q 1", 2, 3, "expected an NFF keyword"},
        {"s 0 0 0 1\rs 0 0 0,5 1", 2, 7, "got \"0,5\""},
        {"s 0 0 nan 1", 1, 7, "got \"nan\""},
        {"s 0 0 0 1e999", 1, 9, "got \"1e999\""},
        {"\ns 0 0", 2, 1, "the file ends before a number of the sphere"},
        {"p 2.5", 1, 3, "count of vertices"},
        {"p 4000000000 0 0 0", 1, 1, "the file ends"},
    };
    check_mistakes("a.nff", mistakes, sizeof mistakes / sizeof *mistakes);
}

TEST(a_file_cut_at_any_length_gives_fewer_shapes_or_a_place)
{
    for (size_t size = 1; size < sizeof scene - 1; size++) {
        char *cut = malloc(size);
        cc_error error = {0};
        cc_world *world = cut ? cc_world_parse("a.nff", memcpy(cut, scene, size), size, NULL, &error) : NULL;
        assert_true(world ? world->nodes.count < 5 : error.line > 0);
        cc_world_free(world);
        free(cut);
    }
}

/* Triangles that all face the right way and sum to the polygon's area cover it exactly. */
static void check_cover(const cc_vec *points, uint32_t count, cc_vec normal, double area)
{
    cc_indices corners = {0};
    assert_true(cc_polygon_triangulate(points, count, &corners));
    double sum = 0;
    for (size_t i = 0; i < corners.count; i += 3) {
        cc_vec a = points[corners.items[i]], b = points[corners.items[i + 1]],
               c = points[corners.items[i + 2]];
        double part = cc_dot(cc_cross(cc_sub(b, a), cc_sub(c, a)), normal) / 2;
        assert_true(part > 0);
        sum += part;
    }
    assert_near(sum, area, 1e-9);
    free(corners.items);
}

TEST(stars_are_covered_in_any_plane)
{
    uint64_t seed = 7;
    for (uint32_t count = 3; count < 150; count++) {
        cc_vec normal, points[150];
        double radii[150], area = 0, step = 2 * M_PI / count;
        for (int i = 0; i < 3; i++)
            normal.at[i] = random_between(&seed, -1, 1);
        normal = cc_unit(normal);
        cc_vec x = cc_perpendicular(normal), y = cc_cross(normal, x);
        for (uint32_t i = 0; i < count; i++) {
            radii[i] = random_between(&seed, 0.1, 2);
            points[i] = cc_add_scaled(cc_scale(x, radii[i] * cos(i * step)), y, radii[i] * sin(i * step));
        }
        for (uint32_t i = 0; i < count; i++)
            area += radii[i] * radii[(i + 1) % count] * sin(step) / 2;
        check_cover(points, count, normal, area);
    }
}

TEST(straight_and_repeated_corners_are_covered_from_any_start)
{
    /* A 3 by 2 block with a 1 by 1 notch. */
    static const double outline[11][2] = {{0, 0}, {1, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1},
                                          {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    for (int start = 0; start < 11; start++) {
        cc_vec points[11];
        for (int i = 0; i < 11; i++)
            points[(start + i) % 11] = cc_vec_of(outline[i][0], outline[i][1], 5);
        check_cover(points, 11, cc_vec_of(0, 0, 1), 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(view_and_materials_are_carried_over),
        cmocka_unit_test(shapes_become_nodes),
        cmocka_unit_test(degenerate_shapes_are_skipped_with_warnings),
        cmocka_unit_test(bad_files_are_refused_with_place_and_cause),
        cmocka_unit_test(a_file_cut_at_any_length_gives_fewer_shapes_or_a_place),
        cmocka_unit_test(stars_are_covered_in_any_plane),
        cmocka_unit_test(straight_and_repeated_corners_are_covered_from_any_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
