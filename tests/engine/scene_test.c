#include "engine/scenes.h"
#include "trace/reference.h"

static void expect_bounds(const char *node, cc_vec low, cc_vec high, double tolerance)
{
    cc_scene *scene = scene_of("nodes: [{%s}]", node);
    const cc_scene_facts *facts = cc_scene_facts_of(scene);
    assert_true(facts->is_bounded);
    for (int i = 0; i < 3; i++) {
        assert_near(facts->bounds.low.at[i], low.at[i] - tolerance, tolerance + 1e-12);
        assert_near(facts->bounds.high.at[i], high.at[i] + tolerance, tolerance + 1e-12);
    }
    cc_scene_free(scene);
}

TEST(bounds_fit_cut_and_turned_shapes)
{
    expect_bounds("sphere: {radius: 1}, clip: {z: [0.8, null]}", V(-0.6, -0.6, 0.8), V(0.6, 0.6, 1), 0);
    expect_bounds("sphere: {radius: 2}, rotate: [10, 20, 30], translate: [1, 0, 0]", V(-1, -2, -2),
                  V(3, 2, 2), 0);
    expect_bounds("quadric: {xx: 1, yy: 1, z: -1}, clip: {z: [null, 4]}", V(-2, -2, 0), V(2, 2, 4), 0);
    expect_bounds("cylinder: {radius: 1, height: 2}, rotate: [45, 0, 0]", V(-1, -M_SQRT2, -M_SQRT2),
                  V(1, M_SQRT2, M_SQRT2), 0);
    expect_bounds(
        "sphere: {radius: 3}, keep: [{quadric: {xx: 1, yy: 1, c: -0.25}, invert: true}], clip: {z: [-1, 1]}",
        V(-3, -3, -1), V(3, 3, 1), 0);
    expect_bounds("quadric: {xx: 1, yy: 1, zz: 1, xy: 1, c: -0.75}", V(-1, -1, -sqrt(0.75)),
                  V(1, 1, sqrt(0.75)), 1e-5);
    /* A tetrahedron of four planes, none square to an axis. */
    expect_bounds(
        "intersection: [{quadric: {x: 1, y: 1, z: 1, c: -1}}, {quadric: {x: 1, y: -1, z: -1, c: -1}},"
        "{quadric: {x: -1, y: 1, z: -1, c: -1}}, {quadric: {x: -1, y: -1, z: 1, c: -1}}]",
        V(-1, -1, -1), V(1, 1, 1), 0.5);
}

TEST(unbounded_shapes_are_known_as_such)
{
    for (size_t kind = 0; kind < COUNT(shape_kinds); kind++) {
        cc_scene *scene = scene_of("parts: {p: {children: [{%s}, {sphere: {radius: 1}}]}}\nnodes: [{use: p}]",
                                   shape_kinds[kind]);
        assert_int_equal(cc_scene_facts_of(scene)->is_bounded, kind < BOUNDED_KINDS);
        cc_scene_free(scene);
    }
}

/* Each of `levels` parts uses the one before it `uses` times. */
static char *nested_parts(int levels, int uses)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "nodes: [{use: p%d}]\nparts:\n  p0: {sphere: {radius: 1}}\n", levels);
    for (int level = 1; level <= levels; level++) {
        fprintf(out, "  p%d:\n    children:\n", level);
        for (int i = 0; i < uses; i++)
            fprintf(out, "    - {use: p%d, translate: [%d, 0, 0]}\n", level - 1, i);
    }
    fclose(out);
    return text;
}

TEST(a_part_is_stored_once_however_often_it_is_used)
{
    char *text = nested_parts(15, 10);
    cc_scene *scene = scene_of("%s", text);
    assert_int_equal(cc_scene_facts_of(scene)->shape_count, 1000000000000000);
    assert_near(cc_scene_facts_of(scene)->bounds.high.x, 15 * 9 + 1, 1e-9);
    cc_scene_free(scene);
    free(text);
}

TEST(transforms_and_materials_pass_to_children_and_uses)
{
    cc_scene *scene = scene_of("materials: {a: {}, b: {}}\n"
                               "parts: {pair: {children: [{sphere: {radius: 1}}, {sphere: {radius: 1}, "
                               "material: b, translate: [5, 0, 0]}]}}\n"
                               "nodes: [{material: a, scale: 2, rotate: [0, 0, 90], translate: [1, 0, 0], "
                               "children: [{use: pair, translate: [0, 0, 3]}]}]");
    for (uint32_t i = 0; i < 2; i++) {
        cc_ray_hit hit = cc_reference_cast(scene, V(1, 10 * i, 20), V(0, 0, -1));
        assert_near(hit.t, 20 - 6 - 2, 1e-12);
        assert_int_equal(cc_scene_leaf(scene, hit.leaf).material, i);
    }
    cc_scene_free(scene);
}

TEST(a_shape_that_is_cut_to_nothing_is_reported)
{
    cc_scene *scene =
        scene_of("nodes:\n- {sphere: {radius: 1}}\n- {name: lid, sphere: {radius: 1}, clip: {z: [2, 3]}}");
    assert_int_equal(cc_scene_facts_of(scene)->empty_count, 1);
    assert_int_equal(cc_scene_facts_of(scene)->first_empty.line, 3);
    assert_contains(cc_scene_facts_of(scene)->first_empty.message, "lid");
    cc_scene_free(scene);
}

static void expect_refusal(const char *text, const char *cause)
{
    cc_error error;
    assert_null(try_scene(text, &error));
    assert_contains(error.message, cause);
    assert_true(error.line > 0);
}

TEST(what_cannot_be_built_is_refused_by_name)
{
    expect_refusal("nodes: [{union: [{name: cap, sphere: {radius: 1}, shell: true}]}]", "cap: a shell");
    expect_refusal("nodes: [{sphere: {radius: 1}, keep: [{name: fin, triangles: {points: [[0, 0, 0], [1, 0, "
                   "0], [0, 1, 0]]}}]}]",
                   "fin: triangles");
    expect_refusal("materials: {a: {}}\nnodes: [{union: [{name: red, sphere: {radius: 1}, material: a}]}]",
                   "red: a solid has one material");
    expect_refusal("nodes: [{name: vast, sphere: {radius: 1e200}}]", "vast: the size");
    char *deep = nested_parts(150, 1), *many = nested_parts(20, 10);
    expect_refusal(deep, "100 deep");
    expect_refusal(many, "2^60");
    free(deep);
    free(many);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_fit_cut_and_turned_shapes),
        cmocka_unit_test(unbounded_shapes_are_known_as_such),
        cmocka_unit_test(a_part_is_stored_once_however_often_it_is_used),
        cmocka_unit_test(transforms_and_materials_pass_to_children_and_uses),
        cmocka_unit_test(a_shape_that_is_cut_to_nothing_is_reported),
        cmocka_unit_test(what_cannot_be_built_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
