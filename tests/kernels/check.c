/* Compares one kernel, which the build names as CHECKED, with the double-precision reference. It needs only
 * the C library, so that it can be built for another CPU. */
#include <stdio.h>
#include <stdlib.h>

#include "trace/kernel.h"
#include "trace/probe.h"
#include "trace/reference.h"
#include "world/inspection.h"

#define NODE(kind, ...)                                                           \
    {                                                                             \
        .material = CC_NONE, .part = CC_NONE, .shape = CC_KEY_##kind, __VA_ARGS__ \
    }
#define COUNT(array) (sizeof(array) / sizeof *(array))

extern const cc_kernel CHECKED;

enum { COLUMNS = 37, ROWS = 29, SPECKS = 100, MOST_WRONG_IN_A_VIEW = 2 };

static const cc_node drilled[] = {NODE(BOX, .size = {1.2, 1.2, 1.2}), NODE(CYLINDER, .size = {0.3, 2}),
                                  NODE(SPHERE, .size = {0.5}, .translate = {{0.5, -0.5, 0.4}})};
static const cc_vec points[] = {{{-2, 2, -1}}, {{2, 2.2, -1}}, {{0, 1.8, 2}}, {{2, 1, 2}}};
static const uint32_t corners[] = {0, 1, 2, 1, 3, 2}, tiles[] = {0};
static const cc_triangles sail = {points, NULL, corners, COUNT(points), COUNT(corners) / 3};
static const cc_lattice_keys pins = {
    {CC_TILES_RECTANGULAR, {{0.9, 0.8, 1.1}}, {3, 4, 2}}, tiles, 1, CC_NONE, -1};
static const cc_part pin = {"pin", NODE(CAPSULE, .size = {0.3, 0.4})};

static const cc_node shapes[] = {NODE(SPHERE, .size = {0.7}, .translate = {{-1.3, 0, 0}}),
                                 NODE(DIFFERENCE, .operands = {drilled, COUNT(drilled)}),
                                 NODE(CONE, .size = {0.6, 0.1, 1.5}, .translate = {{1.4, 0, 0}}),
                                 NODE(CYLINDER, .size = {0.4, 1}, .shell = true, .translate = {{0, -1.3, 0}}),
                                 NODE(TRIANGLES, .triangles = &sail),
                                 NODE(PLANE, .translate = {{0, 0, -1.1}})};
static const cc_node models[] = {NODE(LATTICE, .lattice = &pins),
                                 NODE(TORUS, .size = {1.2, 0.3, 0.2}, .translate = {{0, 0, 1.5}})};

/* Balls on a spiral, from smaller than the gap between rays to several rays wide. */
static cc_nodes make_specks(void)
{
    static cc_node specks[SPECKS];
    for (int i = 0; i < SPECKS; i++) {
        double across = 0.4 + 0.2 * (i % 7);
        specks[i] = (cc_node)NODE(
            SPHERE, .size = {0.03 + 0.025 * (i % 11)},
            .translate = {{across * cos(2.4 * i), across * sin(2.4 * i), 3.0 * i / SPECKS - 1.5}});
    }
    return (cc_nodes){specks, SPECKS};
}

typedef struct tally {
    int hits, cut_hits, wrong;
} tally;

/* The block's own sums must agree with its rays too. */
static bool has_right_sums(const cc_tracer *tracer, const cc_block *block, const cc_lens *lens, uint64_t hits,
                           double distance_sum)
{
    uint64_t covered = 0;
    for (uint32_t i = 0; i < block->contacts.count; i++)
        covered += cc_trace_coverage(tracer, i, &(double){0});
    cc_tile_totals totals = cc_trace_totals(tracer, lens);
    return covered == hits && totals.hits == hits &&
           fabs(totals.distance_sum - distance_sum) <= 1e-5 * distance_sum;
}

static bool check_view(cc_tracer *tracer, const cc_scene *scene, const cc_camera *camera, tally *sum)
{
    const cc_lens lens = cc_lens_of(camera, COLUMNS, ROWS);
    const cc_block *block = cc_trace_block(tracer, scene, &lens, &(cc_grid){0.5, 0.5, 1, COLUMNS, ROWS});
    if (!block)
        return false;
    cc_probe probe = cc_probe_of(scene, &lens, block);
    int wrong = 0, hits = 0;
    double distance_sum = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        cc_ray_hit expected = cc_reference_cast(scene, lens.eye, cc_lens_ray(&lens, column + 0.5, row + 0.5));
        uint32_t hit = block->hit[cc_ray_slot(column, row)];
        if (hit == CC_NONE) {
            wrong += isfinite(expected.t) != 0;
            continue;
        }
        cc_sample sample = cc_probe_sample(&probe, column, row);
        wrong += !(fabs(sample.depth - expected.t) < 1e-3) ||
                 block->contacts.items[hit >> CC_FACE_BITS].leaf != expected.leaf;
        hits++;
        distance_sum += sample.depth * cc_length(sample.ray);
        sum->cut_hits += expected.leaf == CC_CUT_LEAF;
    }
    sum->hits += hits;
    sum->wrong += wrong;
    /* A ray within rounding of an edge may go either way. */
    return wrong <= MOST_WRONG_IN_A_VIEW &&
           has_right_sums(tracer, block, &lens, (uint64_t)hits, distance_sum);
}

/* Whole and with each kind of cut; the last view is through a telescope. */
static bool check_world(cc_tracer *tracer, const char *name, cc_nodes nodes)
{
    static const cc_cutaway cuts[] = {{.kind = CC_CUTAWAY_NONE},
                                      {CC_CUTAWAY_PLANE, {0.2, -0.5, 1, 0.15}},
                                      {CC_CUTAWAY_SPHERE, {0.5, -0.6, 0.7, 1.2}},
                                      {CC_CUTAWAY_BOX, {0.1, 0.1, 0.1, 3, -3, 3}}};
    const cc_world world = {.up = {{0, 0, 1}}, .parts = &pin, .part_count = 1, .nodes = nodes};
    cc_error error;
    cc_scene *whole = cc_scene_build(&world, &error);
    if (!whole) {
        printf("%s: %s\n", name, error.message);
        return false;
    }
    tally sum = {0};
    bool is_right = true;
    for (size_t i = 0; i < COUNT(cuts); i++) {
        double far = i + 1 < COUNT(cuts) ? 1 : 1e5;
        const cc_camera camera = {cc_scale(cc_vec_of(0.9 * (double)i - 0.7, -4.3, 2.6), far),
                                  cc_vec_of(0, 0, 0), world.up, 50 / far};
        cc_scene *scene = cc_scene_inspected(whole, &(cc_inspection){.cut = cuts[i]});
        is_right &= scene && check_view(tracer, scene, &camera, &sum);
        cc_scene_free(scene);
    }
    cc_scene_free(whole);
    is_right &= sum.hits > 500 && sum.cut_hits > 20;
    printf("%s, %s: %d hits, %d on cut faces, %d differ: %s\n", cc_tracer_kernel_name(tracer), name, sum.hits,
           sum.cut_hits, sum.wrong, is_right ? "passed" : "FAILED");
    return is_right;
}

int main(void)
{
    cc_tracer *tracer = cc_tracer_create();
    bool is_right = tracer && cc_tracer_set_kernel(tracer, &CHECKED) &&
                    check_world(tracer, "shapes", (cc_nodes){shapes, COUNT(shapes)}) &&
                    check_world(tracer, "specks", make_specks()) &&
                    check_world(tracer, "models", (cc_nodes){models, COUNT(models)});
    cc_tracer_free(tracer);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
