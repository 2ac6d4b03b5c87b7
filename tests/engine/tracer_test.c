#include "engine/scenes.h"
#include "trace/probe.h"
#include "trace/reference.h"

static cc_tracer *tracer;

/* The distance that the kernel in use finds along one ray, through a pixel of the given angle. */
static double cast(const cc_scene *scene, cc_vec start, cc_vec direction, double pixel, cc_vec *normal)
{
    cc_vec forward = cc_unit(direction), right = cc_perpendicular(forward);
    const cc_lens lens = {start, right, cc_cross(forward, right), forward, pixel, 1, 1};
    const cc_block *block = cc_trace_block(tracer, scene, &lens, &(cc_grid){0.5, 0.5, 1, 1, 1});
    if (block->hit[0] == CC_NONE)
        return INFINITY;
    cc_probe probe = cc_probe_of(scene, &lens, block);
    cc_sample sample = cc_probe_sample(&probe, 0, 0);
    *normal = sample.normal;
    return sample.depth;
}

/* Every kernel and the reference must find `t` multiples of the direction. Frees the scene. */
static void expect_hit(cc_scene *scene, cc_vec start, cc_vec direction, double t, double pixel)
{
    cc_vec normal = V(1, 0, 0);
    double reference = cc_reference_cast(scene, start, direction).t;
    assert_true(isfinite(t) ? fabs(reference - t) <= 1e-9 * t : reference == t);
    for (int kernel = 0; cc_tracer_use_kernel(tracer, kernel); kernel++) {
        double found = cast(scene, start, direction, pixel, &normal) / cc_length(direction);
        if (isfinite(t))
            assert_near(found, t, 0.02 * pixel * t);
        else
            assert_true(found == t);
        assert_near(cc_length(normal), 1, 1e-9);
    }
    cc_scene_free(scene);
}

TEST(a_grazing_ray_is_exact_from_any_distance)
{
    static const char *const balls[] = {"sphere: {radius: 1}", "sphere: {radius: 1}, clip: {z: [-0.3, null]}",
                                        "cylinder: {radius: 1, height: 1}, rotate: [90, 0, 0]"};
    const double distances[] = {10, 1e4, 2e7, 1e11};
    for (size_t i = 0; i < COUNT(balls) * COUNT(distances); i++) {
        double distance = distances[i / COUNT(balls)];
        /* 0.96^2 + 0.28^2 = 1 */
        expect_hit(scene_of("nodes: [{%s}]", balls[i % COUNT(balls)]), V(0.96, 0, -distance), V(0, 0, 1),
                   distance - 0.28, 0.01 / distance);
        expect_hit(scene_of("nodes: [{%s}]", balls[i % COUNT(balls)]), V(1.5, 0, -distance), V(0, 0, 1),
                   INFINITY, 0.01 / distance);
    }
    /* The chord's other end. */
    for (size_t i = 0; i < COUNT(distances); i++)
        expect_hit(scene_of("nodes: [{sphere: {radius: 1}, clip: {z: [0, null]}, shell: true}]"),
                   V(0.96, 0, -distances[i]), V(0, 0, 1), distances[i] + 0.28, 0.01 / distances[i]);
}

enum { PICTURE_SIDE = 40 };

/* Checks each kernel's picture, looking along y, against a depth for each ray. Frees the scene. */
static void expect_picture(cc_scene *scene, cc_vec eye, double scale, double (*depth_of)(cc_vec ray))
{
    cc_lens lens = cc_lens_of(&(cc_camera){eye, cc_add(eye, V(0, scale, 0)), V(0, 0, 1), 30}, PICTURE_SIDE,
                              PICTURE_SIDE);
    for (int kernel = 0; cc_tracer_use_kernel(tracer, kernel); kernel++) {
        const cc_block *block =
            cc_trace_block(tracer, scene, &lens, &(cc_grid){0.5, 0.5, 1, PICTURE_SIDE, PICTURE_SIDE});
        for (int row = 0; row < PICTURE_SIDE; row++)
            for (int column = 0; column < PICTURE_SIDE; column++) {
                int slot = cc_ray_slot(column, row);
                double expected = scale * depth_of(cc_lens_ray(&lens, column + 0.5, row + 0.5));
                assert_int_equal(block->hit[slot] == CC_NONE, isnan(expected) != 0);
                if (!isnan(expected))
                    assert_near(cc_block_depth(block, block->nearness[slot]), expected, 1e-4 * expected);
            }
    }
    cc_scene_free(scene);
}

/* Not a number for a miss. */
static double depth_of_ball_5_away(cc_vec ray)
{
    return (5 - sqrt(25 - 24 * cc_dot(ray, ray))) / cc_dot(ray, ray);
}

static double depth_within_tube(cc_vec ray)
{
    return 0.01 / hypot(ray.x, ray.y);
}

TEST(a_picture_is_the_same_far_from_the_origin_and_at_any_scale)
{
    for (int x = 0; x <= 10000; x += 10000)
        expect_picture(scene_of("nodes: [{sphere: {radius: 1}, translate: [%d, 0, 0]}]", x), V(x, -5, 0), 1,
                       depth_of_ball_5_away);
    for (int power = -3; power <= 3; power += 3)
        expect_picture(scene_of("nodes: [{cylinder: {radius: 0.01, height: 1}, scale: 1e%d}]", power),
                       V(0, 0, 0), pow(10, power), depth_within_tube);
}

TEST(a_tangent_ray_is_decided_alike_with_and_without_fused_arithmetic)
{
    /* a^2 - c is 2^-24, which a float loses unless it is fused. */
    const double a = 1 + 0x1p-12, c = 1 + 0x1p-11;
    for (int hits = 0; hits < 2; hits++)
        expect_hit(scene_of("nodes: [{quadric: {xx: 1, yy: 1, zz: 1, c: %.17g}}]", -c - hits * 0x1p-23),
                   V(a, 0, -5), V(0, 0, 1), hits ? 5 - 0x1p-12 : INFINITY, 1e-3);
}

TEST(a_shape_far_from_the_origin_keeps_its_size)
{
    for (int power = 4; power <= 12; power += 4) {
        double x = pow(10, power);
        expect_hit(
            scene_of("nodes: [{sphere: {radius: 1}, translate: [%g, 0, 0]}, {sphere: {radius: 1}}]", x),
            V(x, 0.6, -5), V(0, 0, 1), 4.2, 1e-3);
        expect_hit(
            scene_of(
                "nodes: [{plane: {}, shell: true, keep: [{sphere: {radius: 1}, translate: [%g, 0, 0]}]}]", x),
            V(x, 0.99, -5), V(0, 0, 1), 5, 1e-3);
    }
}

TEST(the_squared_term_may_vanish)
{
    expect_hit(scene_of("nodes: [{quadric: {z: 1}}]"), V(0, 0, 2), V(0, 0, -1), 2, 1e-3);
    expect_hit(scene_of("nodes: [{quadric: {xx: 1, yy: 1, z: -1}}]"), V(1, 0, 5), V(0, 0, -1), 4, 1e-3);
    expect_hit(scene_of("nodes: [{quadric: {xx: 1, yy: 1, zz: -1}}]"), V(-1, 0, 0), V(1, 0, 1), 0.5, 1e-3);
}

TEST(coincident_surfaces_leave_no_skin)
{
    expect_hit(
        scene_of(
            "nodes: [{difference: [{sphere: {radius: 1}}, {sphere: {radius: 1}, rotate: [10, 20, 30]}]}]"),
        V(0, 0, 5), V(0, 0, -1), INFINITY, 1e-3);
    expect_hit(scene_of("nodes: [{difference: [{plane: {}, translate: [0, 0, %.17g]}, {cylinder: {radius: 1, "
                        "height: 0.6}}]}]",
                        0.1 + 0.2),
               V(0, 0, 5), V(0, 0, -1), 5.3, 1e-3);
    const char *bored = "nodes: [{difference: [{box: {size: [4, 4, 0.4]}, translate: [0, 0, 0.1]}, "
                        "{cylinder: {radius: 1, height: 0.6}}]}]";
    expect_hit(scene_of("%s", bored), V(0.5, 0, 5), V(0, 0, -1), INFINITY, 1e-3);
    expect_hit(scene_of("%s", bored), V(1.5, 0, 5), V(0, 0, -1), 4.7, 1e-3);
}

TEST(an_inverted_cut_does_not_shrink_the_bounds)
{
    expect_hit(
        scene_of("nodes: [{sphere: {radius: 3}, keep: [{quadric: {xx: 1, yy: 1, c: -0.25}, invert: true}]}]"),
        V(2, 0, -10), V(0, 0, 1), 10 - sqrt(5), 1e-3);
    expect_hit(
        scene_of("nodes: [{difference: [{sphere: {radius: 3}}, {quadric: {xx: 1, yy: 1, c: -0.25}}]}]"),
        V(2, 0, -10), V(0, 0, 1), 10 - sqrt(5), 1e-3);
    for (int power = 1; power <= 13; power += 3)
        expect_hit(scene_of("nodes: [{quadric: {xx: 1, yy: 1, z: -1}, clip: {z: [null, 1e%d]}}]", power),
                   V(2, 0, -10), V(0, 0, 1), 14, 1e-3);
}

TEST(the_inside_of_a_thin_tube_shows_at_any_scale)
{
    for (int power = -30; power <= 30; power += 3)
        expect_hit(scene_of("nodes: [{cylinder: {radius: 0.01, height: 1}, scale: 1e%d}]", power), V(0, 0, 0),
                   V(1, 0, 0), 0.01 * pow(10, power), 1e-3);
}

TEST(cones_may_be_pointed_or_nearly_straight)
{
    expect_hit(scene_of("nodes: [{cone: {radii: [0, 1], height: 2}}]"), V(0.25, 0, -5), V(0, 0, 1), 4.5,
               1e-3);
    expect_hit(scene_of("nodes: [{cone: {radii: [1, 0], height: 2}}]"), V(0.25, 0, 5), V(0, 0, -1), 4.5,
               1e-3);
    expect_hit(scene_of("nodes: [{cone: {radii: [1, 0], height: 2}}]"), V(0, 0, -5), V(0, 0, 1), 4, 1e-3);
    expect_hit(scene_of("nodes: [{cone: {radii: [1, 1], height: 2}}]"), V(0, 0, 5), V(0, 0, -1), 4, 1e-3);
    expect_hit(scene_of("nodes: [{cone: {radii: [1, 1.000001], height: 2}}]"), V(5, 0, 0), V(-1, 0, 0),
               4 - 5e-7, 1e-3);
    /* Down the axis, and so through a tip, from each end. */
    const char *const radii[] = {"0, 1", "1, 0", "1, 1", "1, 1.000001"};
    for (size_t i = 0; i < COUNT(radii); i++)
        for (int sign = -1; sign <= 1; sign += 2)
            expect_hit(scene_of("nodes: [{cone: {radii: [%s], height: 2}}]", radii[i]), V(0, 0, 5 * sign),
                       V(0, 0, -sign), 4, 1e-3);
}

TEST(a_ray_that_skims_a_plane_crosses_it_once)
{
    expect_hit(scene_of("nodes: [{quadric: {y: 1}}]"), V(0, 1e-7, 0), V(1, -1e-7, 0), 1, 1e-3);
}

TEST(a_ray_beside_the_face_of_a_box_is_decided_by_its_side)
{
    const char *box = "nodes: [{box: {size: [1, 1, 1]}, translate: [0.5, 0.5, 0.5]}]";
    for (int sign = -1; sign <= 1; sign += 2) {
        expect_hit(scene_of("%s", box), V(1e-9, 0.5, -1), V(sign * 0.0, 0, 1), 1, 1e-3);
        expect_hit(scene_of("%s", box), V(-1e-9, 0.5, -1), V(sign * 0.0, 0, 1), INFINITY, 1e-3);
        expect_hit(scene_of("%s", box), V(0, 0.5, -1), V(sign * 0.25, 0, 1), sign > 0 ? 1 : INFINITY, 1e-3);
    }
}

TEST(a_ray_in_the_very_face_of_a_box_gets_the_reference_answer_at_every_width)
{
    /* A solid includes its surface. */
    for (int x = 0; x <= 1; x++)
        for (int sign = -1; sign <= 1; sign += 2)
            expect_hit(scene_of("nodes: [{box: {size: [1, 1, 1]}, translate: [0.5, 0.5, 0.5]}]"),
                       V(x, 0.5, -1), V(sign * 0.0, 0, 1), 1, 1e-3);
}

TEST(the_sky_is_clear_above_a_planet)
{
    const char *planet = "nodes: [{sphere: {radius: 6371000}, translate: [0, 0, -6371000]}]";
    /* From 2 m up, the horizon is 0.000792 radians below level. */
    expect_hit(scene_of("%s", planet), V(0, 0, 2), V(1, 0, -0.00078), INFINITY, 1e-3);
    expect_hit(scene_of("%s", planet), V(0, 0, 2), V(0.3, 0, 1), INFINITY, 1e-3);
    expect_hit(scene_of("%s", planet), V(0, 0, 2), V(0, 0, -1), 2, 1e-3);
}

TEST(a_stretched_and_mirrored_ball_has_the_right_normal)
{
    for (int stretch = -4; stretch <= 4; stretch += 8) {
        cc_scene *scene = scene_of("nodes: [{sphere: {radius: 1}, scale: [%d, 1, 1]}]", stretch);
        cc_vec normal = V(0, 0, 0);
        assert_near(cast(scene, V(2 * M_SQRT2, 5, 0), V(0, -1, 0), 1e-3, &normal), 5 - M_SQRT1_2, 1e-5);
        assert_near(cc_distance(normal, V(1 / sqrt(17), 4 / sqrt(17), 0)), 0, 1e-5);
        cc_scene_free(scene);
    }
}

/* Counts the rays of a block where a kernel and the reference disagree, and adds to the hits. */
static int count_disagreements(const cc_scene *scene, const cc_lens *lens, const cc_grid *grid, int *hits)
{
    static double expected[CC_BLOCK_SIDE * CC_BLOCK_SIDE];
    int count = grid->columns * grid->rows, wrong = 0;
    for (int i = 0; i < count; i++) {
        int row = i / grid->columns;
        expected[i] = cc_reference_cast(scene, lens->eye,
                                        cc_lens_ray(lens, grid->x + i % grid->columns * grid->spacing,
                                                    grid->y + row * grid->spacing))
                          .t;
        *hits += isfinite(expected[i]) != 0;
    }
    for (int kernel = 0; cc_tracer_use_kernel(tracer, kernel); kernel++) {
        const cc_block *block = cc_trace_block(tracer, scene, lens, grid);
        for (int i = 0; i < count; i++) {
            int slot = cc_ray_slot(i % grid->columns, i / grid->columns);
            double depth =
                block->hit[slot] == CC_NONE ? INFINITY : cc_block_depth(block, block->nearness[slot]);
            wrong += depth != expected[i] && !(fabs(depth / expected[i] - 1) < 1e-3);
        }
    }
    return wrong;
}

TEST(every_kernel_agrees_with_doubles_on_random_solids)
{
    uint64_t seed = 1;
    int hits = 0, wrong = 0;
    for (size_t i = 0; i < 20 * COUNT(shape_kinds); i++) {
        char *text = random_solid(&seed, i % COUNT(shape_kinds), i % 4 == 0);
        cc_scene *scene =
            i % 5 ? scene_of("%s", text) : scene_of("nodes: [{%s}]", shape_kinds[i / 5 % COUNT(shape_kinds)]);
        cc_camera camera = {random_vec(&seed, -2, 2), random_vec(&seed, -0.5, 0.5), V(0, 0, 1),
                            i % 2 ? 50 : 8};
        cc_lens lens = cc_lens_of(&camera, 37, 29);
        int here = count_disagreements(scene, &lens, &(cc_grid){0.5, 0.5, 1, 37, 29}, &hits);
        /* A ray within rounding of an edge may go either way. */
        if (here > 2)
            fail_msg("%d rays differ on\n%s", here, text);
        wrong += here;
        cc_scene_free(scene);
        free(text);
    }
    assert_true(hits > 100000);
    assert_at_most(wrong, 10);
}

TEST(every_kernel_agrees_with_doubles_on_intricate_solids)
{
    uint64_t seed = 5;
    int hits = 0, wrong = 0;
    for (int i = 0; i < 8; i++) {
        cc_scene *scene = intricate_scene(&seed);
        cc_camera camera = {random_vec(&seed, -1 - i / 2.0, 1 + i / 2.0), random_vec(&seed, -0.5, 0.5),
                            V(0, 0, 1), i % 2 ? 50 : 15};
        cc_lens lens = cc_lens_of(&camera, 37, 29);
        wrong += count_disagreements(scene, &lens, &(cc_grid){0.5, 0.5, 1, 37, 29}, &hits);
        cc_scene_free(scene);
    }
    assert_true(hits > 4000);
    assert_at_most(wrong, 4);
}

TEST(every_kernel_agrees_with_doubles_on_the_demo)
{
    cc_scene *scene = demo_scene();
    uint64_t seed = 2;
    int hits = 0, wrong = 0;
    for (int i = 0; i < 6; i++) {
        cc_camera camera = {cc_add(random_vec(&seed, -9, 9), V(0, 0, 9.5)), random_vec(&seed, -2, 2),
                            V(0, 0, 1), 70};
        cc_lens lens = cc_lens_of(&camera, 300, 300);
        wrong += count_disagreements(scene, &lens, &(cc_grid){0.3, 0.7, 11, 27, 27}, &hits);
    }
    assert_true(hits > 3000);
    assert_at_most(wrong, 4);
    cc_scene_free(scene);
}

TEST(shapes_smaller_than_the_gaps_between_rays_are_not_lost)
{
    uint64_t seed = 3;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < 150; i++) {
        cc_vec at = random_vec(&seed, -1, 1);
        fprintf(out, "{sphere: {radius: %g}, translate: [%g, %g, %g]}, ", random_between(&seed, 0.03, 0.2),
                at.x, at.y, at.z);
    }
    fclose(out);
    cc_scene *scene =
        scene_of("parts: {cloud: {children: [%s]}}\n"
                 "nodes: [{use: cloud}, {use: cloud, rotate: [30, 40, 50], scale: [1, 0.7, 1.2]}]",
                 text);
    int hits = 0, wrong = 0;
    /* A ball is from a fifth of a gap to seven gaps wide. */
    for (int side = 10; side < CC_BLOCK_SIDE; side += side / 2) {
        cc_camera camera = {cc_scale(cc_unit(random_vec(&seed, -1, 1)), 4), V(0, 0, 0), V(0, 0, 1), 40};
        cc_lens lens = cc_lens_of(&camera, 300, 300);
        wrong += count_disagreements(scene, &lens, &(cc_grid){0.3, 0.7, 300.0 / side, side, side}, &hits);
    }
    assert_true(hits > 2000);
    assert_at_most(wrong, 2);
    cc_scene_free(scene);
    free(text);
}

TEST(no_ray_slips_through_the_edges_of_a_closed_solid)
{
    /* Seen from its middle and lined up with the rays, so that many pass exactly through edges. */
    const char *funnel = "triangles: {points: [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, -1]], "
                         "faces: [[2, 0, 3], [2, 3, 1], [2, 1, 4], [2, 4, 0]]}";
    const char *const rooms[] = {"box: {size: [2, 2, 2]}", "cylinder: {radius: 1, height: 2}", funnel};
    for (size_t i = 0; i < COUNT(rooms); i++) {
        cc_scene *scene = scene_of("nodes: [{%s}]", rooms[i]);
        cc_lens lens = cc_lens_of(
            &(cc_camera){V(0, 0, 0), V(0, 1, 0), V(0, 0, 1), 2 * atan(63.0 / 32) * 180 / M_PI}, 63, 63);
        for (int kernel = 0; cc_tracer_use_kernel(tracer, kernel); kernel++) {
            cc_tile_totals totals;
            assert_true(cc_render_tile(tracer, scene, &lens, 0, NULL, &totals));
            assert_int_equal(totals.hits, 63 * 63);
        }
        cc_scene_free(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grazing_ray_is_exact_from_any_distance),
        cmocka_unit_test(a_shape_far_from_the_origin_keeps_its_size),
        cmocka_unit_test(a_picture_is_the_same_far_from_the_origin_and_at_any_scale),
        cmocka_unit_test(a_tangent_ray_is_decided_alike_with_and_without_fused_arithmetic),
        cmocka_unit_test(a_ray_in_the_very_face_of_a_box_gets_the_reference_answer_at_every_width),
        cmocka_unit_test(the_squared_term_may_vanish),
        cmocka_unit_test(coincident_surfaces_leave_no_skin),
        cmocka_unit_test(an_inverted_cut_does_not_shrink_the_bounds),
        cmocka_unit_test(the_inside_of_a_thin_tube_shows_at_any_scale),
        cmocka_unit_test(cones_may_be_pointed_or_nearly_straight),
        cmocka_unit_test(a_ray_that_skims_a_plane_crosses_it_once),
        cmocka_unit_test(a_ray_beside_the_face_of_a_box_is_decided_by_its_side),
        cmocka_unit_test(the_sky_is_clear_above_a_planet),
        cmocka_unit_test(a_stretched_and_mirrored_ball_has_the_right_normal),
        cmocka_unit_test(every_kernel_agrees_with_doubles_on_random_solids),
        cmocka_unit_test(every_kernel_agrees_with_doubles_on_intricate_solids),
        cmocka_unit_test(every_kernel_agrees_with_doubles_on_the_demo),
        cmocka_unit_test(shapes_smaller_than_the_gaps_between_rays_are_not_lost),
        cmocka_unit_test(no_ray_slips_through_the_edges_of_a_closed_solid),
    };
    tracer = cc_tracer_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cc_tracer_free(tracer);
    return failures;
}
