#include "worlds.h"

#include "mesh/export.h"
#include "trace/reference.h"
#include "world/layout.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MOVE(x, y, z) "multmatrix([[1,0,0," #x "],[0,1,0," #y "],[0,0,1," #z "],[0,0,0,1]])"
#define ELL                                                                                           \
    "polyhedron(points = [[0,0,0],[3,0,0],[3,1,0],[1,1,0],[1,3,0],[0,3,0],[0,0,1],[3,0,1],[3,1,1],"   \
    "[1,1,1],[1,3,1],[0,3,1]], faces = [[0,1,2,3,4,5],[11,10,9,8,7,6],[0,6,7,1],[1,7,8,2],[2,8,9,3]," \
    "[3,9,10,4],[4,10,11,5],[5,11,6,0]]);"

typedef struct measures {
    double area, volume, volume_of_first; /* the last is of material 0 */
    size_t open_edges;
} measures;

static bool add_measures(void *context, const cc_surface_mesh *mesh, cc_error *error)
{
    (void)error;
    measures *sum = context;
    cc_map edges = {0};
    for (size_t i = 0; i < 6 * mesh->triangle_count; i++) {
        size_t at = i % (3 * mesh->triangle_count), is_back = i / (3 * mesh->triangle_count);
        cc_vec ends[2];
        ends[is_back] = cc_add(mesh->points[mesh->corners[at]], cc_vec_of(0, 0, 0));
        ends[!is_back] = cc_add(mesh->points[mesh->corners[at - at % 3 + (at + 1) % 3]], cc_vec_of(0, 0, 0));
        uint64_t key = cc_hash_bytes(0, ends, sizeof ends);
        if (is_back)
            sum->open_edges += cc_map_get(&edges, key) == CC_NONE;
        else
            assert_true(cc_map_put(&edges, key, 0));
    }
    cc_map_free(&edges);
    for (const uint32_t *at = mesh->corners; at < mesh->corners + 3 * mesh->triangle_count; at += 3) {
        cc_vec a = mesh->points[at[0]], b = mesh->points[at[1]], c = mesh->points[at[2]];
        sum->area += cc_length(cc_cross(cc_sub(b, a), cc_sub(c, a))) / 2;
        sum->volume += cc_dot(a, cc_cross(b, c)) / 6;
        sum->volume_of_first += mesh->material == 0 ? cc_dot(a, cc_cross(b, c)) / 6 : 0;
    }
    return true;
}

static measures measure(cc_world *world, double tolerance)
{
    cc_error error;
    measures sum = {0};
    cc_scene *scene = cc_scene_build(world, &error);
    if (!scene ||
        !cc_scene_export(scene, &(cc_export_options){tolerance, CC_EVERYWHERE}, add_measures, &sum, &error))
        fail_msg("%u: %s", error.line, error.message);
    cc_scene_free(scene);
    cc_world_free(world);
    return sum;
}

/* A NaN area is not checked. */
static void check_solid(const char *text, double tolerance, double volume, double area)
{
    measures found = measure(parse_world("a.csg", text), tolerance);
    if (!(fabs(found.volume / volume - 1) < 0.003) || fabs(found.area / area - 1) > 0.003 || found.open_edges)
        fail_msg("%.300s\nvolume %g for %g, area %g for %g, %zu open edges", text, found.volume, volume,
                 found.area, area, found.open_edges);
}

TEST(models_have_the_closed_form_volume_and_area)
{
    const double pi = M_PI;
    const struct {
        const char *text;
        double volume, area;
    } models[] = {
        {"sphere($fn = 13, $fa = 12, $fs = 2, r = 2);", 32 * pi / 3, 16 * pi},
        {"sphere($fn = 4, r = 2);", 8 * M_SQRT2, 8 + 16 * M_SQRT2},
        {"cylinder($fn = 6, h = 2, r1 = 1, r2 = 1);", 3 * sqrt(3), 12 + 3 * sqrt(3)},
        {"cylinder($fn = 4, h = 3, r1 = 1, r2 = 0);", 2, NAN},
        {"intersection() { cylinder($fn = 3, h = 1, r = 2); cube(9); }", 2 / sqrt(3), NAN},
        {"cylinder(h = 4, r1 = 0, r2 = 3, center = true);", 12 * pi, 24 * pi},
        {"multmatrix([[-2,0,0,0],[0,1,1,0],[0,0,1,0],[0,0,0,1]]) { cube(1); }", 2, NAN},
        {"cube(1); " MOVE(1, 0, 0) "{ cube(1); }", 2, 10},
        {"difference() { cube([3, 3, 6.66667]);" MOVE(1, 1, 3.33333) "{ cube([1, 1, 3.33333]); } }",
         170.0 / 3, 98 + 40.0 / 3},
        {ELL, 5, 22},
        {"difference() { cube([3, 3, 1]);" ELL "}", 4, 16},
        {"difference() { %cube(5); *cube(4); render() { cube(3); } #cube(2); }", 19, 54},
        {"cube(9); " MOVE(20, 0, 0) "{ !cube(2); }", 8, 24},
        {"cube(1); difference() { group(); cube(2); } intersection() { cube(3); group(); }", 1, 6},
        {"linear_extrude(height = 2, scale = [1, 1]) { difference() { square(4, true); circle(r = 1); } }",
         32 - 2 * pi, 64 + 2 * pi},
        {"linear_extrude(height = 1) { polygon([[0,0],[4,0],[4,4],[0,4],[1,1],[2,1],[2,2],[1,2]], "
         "[[0,1,2,3],[4,5,6,7]]); }",
         15, 50},
        {"linear_extrude(height = 1) { polygon(points = [[0,0],[2,2],[2,0],[0,2]], paths = undef); }", 2,
         8 + 4 * M_SQRT2},
        {"rotate_extrude(angle = 360) { polygon([[0,0],[3,0],[0,4]]); }", 12 * pi, 24 * pi},
        {"intersection() { cube(9); rotate_extrude(angle = 60) {" MOVE(1, 0, 0) "{ square(1); } } }", pi / 2,
         2 + 2 * pi},
    };
    for (size_t i = 0; i < COUNT(models); i++)
        check_solid(models[i].text, 0.001, models[i].volume, models[i].area);
}

TEST(small_curved_shapes_keep_their_volume)
{
    const struct {
        const char *text;
        double volume;
    } models[] = {
        {"sphere(1);", 4 * M_PI / 3},
        {"sphere(0.25);", M_PI / 48},
        {"cylinder(h = 10, r = 1);", 10 * M_PI},
        {"cylinder(h = 3, r1 = 1, r2 = 0);", M_PI},
        {"difference() { cylinder(h = 10, r = 1.3); cylinder(h = 10, r = 1.2); }", 2.5 * M_PI},
        {"intersection() { sphere(10);" MOVE(0, 0, 19) "{ sphere(10); } }", 29.5 * M_PI / 6},
    };
    for (size_t i = 0; i < COUNT(models); i++) {
        measures found = measure(parse_world("a.csg", models[i].text), 0.01);
        if (!(fabs(found.volume / models[i].volume - 1) < 0.005) || found.open_edges)
            fail_msg("%s\nvolume %g for %g", models[i].text, found.volume, models[i].volume);
    }
    /* A tolerance of a fifth of the radius asks for a rough ball. */
    assert_true(measure(parse_world("a.csg", "sphere(1);"), 0.2).volume < 0.95 * 4 * M_PI / 3);
}

TEST(colours_share_out_a_union)
{
    cc_world *world = parse_world(
        "a.csg", "difference() { union() { color([1, 0, 0, 1]) { color([0, 1, 0, 1]) { cube(2); } }"
                 "color([0, 0, 1, 1]) { cube(3); } } cube(1); }");
    assert_int_equal(world->material_count, 2);
    assert_memory_equal(world->materials[0].color, "\xff\x00\x00", 3);
    measures found = measure(world, 0.01);
    assert_near(found.volume, 26, 1e-6);
    assert_near(found.volume_of_first, 7, 1e-6);
}

typedef struct script {
    char *text;
    size_t size;
    FILE *file;
} script;

static FILE *begin_script(script *out)
{
    assert_non_null(out->file = open_memstream(&out->text, &out->size));
    return out->file;
}

static void check_script(script *done, double tolerance, double volume, double area)
{
    fclose(done->file);
    check_solid(done->text, tolerance, volume, area);
    free(done->text);
}

static void write_box(FILE *out, cc_vec centre, cc_vec size)
{
    fprintf(out, "multmatrix([[1,0,0,%g],[0,1,0,%g],[0,0,1,%g]]) { cube([%g,%g,%g], true); }", centre.x,
            centre.y, centre.z, size.x, size.y, size.z);
}

TEST(a_difference_may_be_nested_a_thousand_deep)
{
    enum { DEPTH = 1000 };
    script chain;
    FILE *out = begin_script(&chain);
    for (int i = 0; i < DEPTH; i++)
        fputs("difference() {", out);
    write_box(out, cc_vec_of(10, 10, 0), cc_vec_of(22, 22, 1));
    for (int i = 0; i < DEPTH; i++) {
        write_box(out, cc_vec_of(i % 10 * 2, i / 10 % 10 * 2, 0), cc_vec_of(1, 1, 1));
        fputs("}", out);
    }
    check_script(&chain, 0.01, 384, 2 * 384 + 88 + 400);

    /* Each slab less the next shorter one leaves every other step. */
    out = begin_script(&chain);
    for (int i = DEPTH; i > 0; i--)
        fprintf(out, "difference() { cube([%d, 1, 1]);", i);
    for (int i = 0; i < DEPTH; i++)
        fputs("}", out);
    fclose(out);
    cc_error error;
    cc_world *world = parse_world("a.csg", chain.text);
    cc_scene *scene = cc_scene_build(world, &error);
    assert_non_null(scene);
    for (int i = 0; i < DEPTH; i += 7) {
        double t = cc_reference_cast(scene, cc_vec_of(i + 0.5, 0.5, 3), cc_vec_of(0, 0, -1)).t;
        assert_true(i % 2 ? fabs(t - 2) < 1e-9 : isinf(t));
    }
    cc_scene_free(scene);
    cc_world_free(world);
    free(chain.text);
}

TEST(a_sponge_has_no_skin_or_crack)
{
    script sponge;
    FILE *out = begin_script(&sponge);
    fputs("difference() { cube(10, true);", out);
    for (int axis = 0; axis < 3; axis++) {
        for (int cells = 1; cells <= 9; cells *= 3) {
            for (int i = 0; i < cells * cells; i++) {
                int row = i / cells;
                cc_vec centre = {{0, 0, 0}}, size = cc_scale(cc_vec_of(1, 1, 1), 10.0 / 3 / cells);
                centre.at[(axis + 1) % 3] = 10 * (i % cells + 0.5) / cells - 5;
                centre.at[(axis + 2) % 3] = 10 * (row + 0.5) / cells - 5;
                size.at[axis] = 10;
                write_box(out, centre, size);
            }
        }
    }
    fputs("}", out);
    check_script(&sponge, 0.01, 1000 * pow(20.0 / 27, 3), 100 * (2 * pow(20.0 / 9, 3) + 4 * pow(8.0 / 9, 3)));
}

/* Each crossing of two equal rods shares Steinmetz's solid. */
TEST(a_grille_of_rods_is_watertight)
{
    script grille;
    FILE *out = begin_script(&grille);
    for (int i = 0; i < 8; i++)
        fprintf(out,
                "multmatrix([[1,0,0,%d],[0,1,0,0],[0,0,1,0]]) { cylinder(h = 27, r = 1); }"
                "multmatrix([[0,0,1,0],[0,1,0,0],[-1,0,0,%d]]) { cylinder(h = 27, r = 1); }",
                3 * i + 3, 3 * i + 3);
    check_script(&grille, 0.002, 16 * 27 * M_PI - 64 * 16.0 / 3, 16 * 56 * M_PI - 64 * 16);
}

TEST(a_drilled_plate_is_traced_as_a_model_and_meshed_as_a_solid)
{
    script plate;
    FILE *out = begin_script(&plate);
    fputs("color([1, 0, 0, 1]) { difference() { cube([44, 44, 2]);", out);
    for (int i = 0; i < 100; i++)
        fprintf(out, "multmatrix([[1,0,0,%d],[0,1,0,%d],[0,0,1,0]]) { cylinder(h = 2, r = 1); }",
                4 + i % 10 * 4, 4 + i / 10 * 4);
    fputs("} }", out);
    fclose(out);
    cc_error error;
    cc_world *world = parse_world("a.csg", plate.text);
    cc_scene *scene = cc_scene_build(world, &error);
    assert_non_null(scene);
    assert_int_equal(cc_scene_leaf(scene, 0).shape->kind, CC_SHAPE_MODEL);
    const cc_vec down = {{0, 0, -1}};
    assert_true(fabs(cc_reference_cast(scene, cc_vec_of(9.01, 8, 5), down).t - 3) < 1e-9);
    assert_true(isinf(cc_reference_cast(scene, cc_vec_of(8.99, 8, 5), down).t));
    cc_scene_free(scene);
    measures found = measure(world, 0.01);
    assert_int_equal(found.open_edges, 0);
    assert_true(fabs(found.volume_of_first / (2 * (44 * 44 - 100 * M_PI)) - 1) < 0.003);
    free(plate.text);
}

TEST(a_wall_of_0_6_mm_survives_in_a_solid_of_4_m)
{
    const char *text = "difference() { cube(4000, true); cube(3998.8, true); }";
    check_solid(text, 10, pow(4000, 3) - pow(3998.8, 3), 6 * (pow(4000, 2) + pow(3998.8, 2)));
    text = "difference() { cylinder(h = 4000, r = 2000); cylinder(h = 4000, r = 1999.4); }";
    check_solid(text, 2, 4000 * M_PI * (2000 * 2000 - 1999.4 * 1999.4), NAN);
}

static void count_warning(void *context, const cc_error *warning)
{
    assert_int_equal(warning->line, ++*(uint32_t *)context);
}

TEST(degenerate_shapes_are_skipped_with_a_warning)
{
    const char *text =
        "cylinder(h = 1, r1 = 0, r2 = 0);\ncylinder(h = 0);\nsphere(r = nan);\ncube([1, -1, 1]);\n"
        "circle(r = 1);\nmultmatrix([[0,0,0],[0,1,0],[0,0,1]]) { cube(1); }\ncube(1);";
    uint32_t count = 0;
    cc_error error;
    cc_world *world = expect_world(
        cc_world_parse("a.csg", text, strlen(text), &(cc_listener){count_warning, &count}, &error), &error);
    assert_int_equal(count, 6);
    assert_int_equal(world->nodes.count, 1);
    cc_world_free(world);
}

TEST(a_boolean_that_leaves_nothing_gives_a_warning)
{
    const char *text =
        "difference() { group(); cube(1); }\n"
        "intersection() { cube(1); multmatrix([[1,0,0,5],[0,1,0,0],[0,0,1,0]]) { cube(1); } }\n"
        "difference() { group(); group(); }\ndifference() { cube(1); group(); }";
    uint32_t count = 0;
    cc_error error;
    cc_world *world = expect_world(
        cc_world_parse("a.csg", text, strlen(text), &(cc_listener){count_warning, &count}, &error), &error);
    assert_int_equal(count, 2);
    assert_int_equal(world->nodes.count, 1);
    cc_world_free(world);
}

TEST(mistakes_are_named_with_their_line)
{
    const mistake mistakes[] = {
        {"group() {\n hull() { cube(1); } }", 2, 2, "hull() is not supported"},
        {"linear_extrude(height = 1, twist = 9) { square(1); }", 1, 1, "with a twist"},
        {"cube(1);\ngroup() { cube(1);", 2, 1, "the file ends before"},
        {"cube(size = side);", 1, 13, "expected a number"},
        {"polyhedron([[0,0,0],[1,0,0],[0,1,0]], [[0,1,3]]);", 1, 1, "not one of its points"},
        {"cube(1);\npolyhedron([[0,0,0],[1,0,0],[0,1,0]], [[0,1,2]]);", 2, 1, "is open"},
        {"", 1, 1, "empty"},
    };
    check_mistakes("a.csg", mistakes, COUNT(mistakes));
}

TEST(openscad_examples_have_the_published_volume)
{
    FILE *table = fopen(SOURCE_DIR "/../shared/data/openscad/expected.tsv", "r");
    if (!table)
        skip();
    char line[256], name[64], volume[32], path[512];
    int count = 0;
    while (table && fgets(line, sizeof line, table)) {
        if (sscanf(line, "%63s %*s %*s %31s", name, volume) != 2 || !strstr(name, ".csg"))
            continue;
        snprintf(path, sizeof path, SOURCE_DIR "/../shared/data/openscad/%s", name);
        measures found = measure(load_world(path), 0.01);
        assert_near(found.volume / strtod(volume, NULL), 1, 0.005);
        assert_int_equal(found.open_edges, 0);
        count++;
    }
    assert_true(table && fclose(table) == 0 && count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_have_the_closed_form_volume_and_area),
        cmocka_unit_test(small_curved_shapes_keep_their_volume),
        cmocka_unit_test(colours_share_out_a_union),
        cmocka_unit_test(a_difference_may_be_nested_a_thousand_deep),
        cmocka_unit_test(a_sponge_has_no_skin_or_crack),
        cmocka_unit_test(a_grille_of_rods_is_watertight),
        cmocka_unit_test(a_drilled_plate_is_traced_as_a_model_and_meshed_as_a_solid),
        cmocka_unit_test(a_wall_of_0_6_mm_survives_in_a_solid_of_4_m),
        cmocka_unit_test(a_boolean_that_leaves_nothing_gives_a_warning),
        cmocka_unit_test(degenerate_shapes_are_skipped_with_a_warning),
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(openscad_examples_have_the_published_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
