#include "sample/cells.h"

#include <stdlib.h>

enum { MOST_CELLS = 3000, MOST_VISITS = 20 * MOST_CELLS, MOST_SQUARES = 400, DEEPEST = 600 };

typedef struct cutting {
    cc_cut *cut;
    const cc_leaf *leaf;
    const cc_sight *sight;
    const cc_map *held_cells;
    double least_depth, coarseness, scale;
    size_t visits;
    bool is_out_of_memory;
    /* The sheet in hand. */
    uint32_t face;
    cc_chart chart;
    cc_cell domain;
    cc_affine world_from_standard;
    double horizon;
} cutting;

static cc_vec world_point(const cutting *state, double u, double v)
{
    return cc_affine_point(&state->leaf->world_from_shape, cc_chart_point(&state->chart, u, v));
}

static int longer_axis(const cutting *state, const cc_cell *cell)
{
    cc_vec points[3][3];
    double length[2] = {0, 0};
    for (int i = 0; i < 9; i++)
        points[i / 3][i % 3] =
            world_point(state, cell->low[0] + (cell->high[0] - cell->low[0]) * 0.5 * (int)(i / 3),
                        cell->low[1] + (cell->high[1] - cell->low[1]) * 0.5 * (i % 3));
    for (int i = 0; i < 3; i++) {
        length[0] = cc_max(length[0],
                           cc_distance(points[0][i], points[1][i]) + cc_distance(points[1][i], points[2][i]));
        length[1] = cc_max(length[1],
                           cc_distance(points[i][0], points[i][1]) + cc_distance(points[i][1], points[i][2]));
    }
    return length[1] > 1.001 * length[0];
}

static bool may_hold_face(const cutting *state, const cc_box *standard)
{
    const cc_solid *solid = &state->leaf->shape->solid;
    cc_box region = cc_box_mapped(standard, &state->chart.form.from_standard);
    cc_truth inside[CC_MAX_SURFACES];
    bool faces_out;
    cc_solid_sides(solid, &region, inside);
    return cc_solid_face_truth(solid, state->face, inside, &faces_out) != CC_NO;
}

static bool is_over_limit(const cutting *state)
{
    return state->cut->cells.count > MOST_CELLS || state->visits > MOST_VISITS;
}

static void visit(cutting *state, cc_cell node, int depth)
{
    cc_cut_cell found = {.piece = {state->face, state->chart.sheet, node}};
    cc_cell *cell = &found.piece.cell;
    for (int axis = 0; axis < 2; axis++) {
        cell->low[axis] = cc_max(node.low[axis], state->domain.low[axis]);
        cell->high[axis] = cc_min(node.high[axis], state->domain.high[axis]);
        if (!(cell->low[axis] < cell->high[axis]))
            return;
    }
    state->visits++;
    cc_box standard = cc_chart_standard_box(&state->chart, cell),
           box = cc_box_mapped(&standard, &state->world_from_standard);
    cc_vec centre = cc_box_centre(&box);
    double radius = cc_length(cc_box_half(&box));
    if (is_over_limit(state) || cc_distance(centre, state->sight->lens.eye) - radius > state->horizon ||
        !may_hold_face(state, &standard))
        return;

    found.key = cc_hash_bytes(0, &found.piece, sizeof found.piece) | 1;
    found.tolerance = cc_max(
        state->coarseness * cc_sight_tolerance_within(state->sight, centre, radius, state->least_depth),
        4e-16 * cc_largest(centre) + 1e-14 * cc_distance(centre, state->world_from_standard.origin));
    double slack = cc_map_get(state->held_cells, found.key) == CC_NONE ? 1 : 2;
    bool is_small = radius <= slack * CC_WIDEST_SPAN * found.tolerance &&
                    cc_chart_grid(&state->chart, cell, found.tolerance / state->scale, false,
                                  slack * MOST_SQUARES, state->cut->lines);
    if (is_small || depth == DEEPEST) {
        state->is_out_of_memory |= is_small && !cc_list_push(&state->cut->cells, found);
        return;
    }
    int axis = longer_axis(state, cell);
    cc_cell upper = node;
    node.high[axis] = upper.low[axis] = 0.5 * (node.low[axis] + node.high[axis]);
    visit(state, node, depth + 1);
    visit(state, upper, depth + 1);
}

/* A power of two that covers the domain along an axis, or as much of it as lies within the horizon. */
static double root_size(const cutting *state, int axis)
{
    const cc_cell *domain = &state->domain;
    double end = cc_max(fabs(domain->low[axis]), fabs(domain->high[axis])), size = 1;
    if (isfinite(end))
        return 2 * cc_power_of_two_below(end * (1 - 1e-15));
    double other = cc_clamp(0, domain->low[!axis], domain->high[!axis]);
    while (size < 1e100 && cc_distance(world_point(state, axis ? other : size, axis ? size : other),
                                       state->world_from_standard.origin) < 2 * state->horizon)
        size *= 16;
    return size;
}

static void cut_face(cutting *state)
{
    const cc_surface *surface = &state->leaf->shape->solid.surfaces[state->face];
    const cc_lens *lens = &state->sight->lens;
    state->chart.form = cc_canonical_of(&surface->quadric);
    state->world_from_standard =
        cc_affine_compose(&state->leaf->world_from_shape, &state->chart.form.from_standard);
    /* So far away that what lies beyond covers a fraction of a pixel. A parabola closes in more slowly. */
    double near = cc_distance(lens->eye, state->world_from_standard.origin) + state->least_depth;
    double factor = cc_max(0x1p12, 8 / lens->pixel);
    bool is_parabolic = state->chart.form.family == CC_FAMILY_PARABOLOID ||
                        state->chart.form.family == CC_FAMILY_PARABOLIC_CYLINDER;
    state->horizon =
        cc_box_is_finite(&surface->bounds) ? INFINITY : near * factor * (is_parabolic ? 0x1p10 * factor : 1);
    for (state->chart.sheet = 0; state->chart.sheet < cc_chart_sheet_count(state->chart.form.family);
         state->chart.sheet++) {
        if (cc_chart_domain(&state->chart, &surface->bounds, &state->domain)) {
            double u = root_size(state, 0), v = root_size(state, 1);
            visit(state, (cc_cell){{-u, -v}, {u, v}}, 0);
        }
    }
}

bool cc_cut_leaf(cc_cut *cut, const cc_leaf *leaf, const cc_sight *sight, double nearest_hit,
                 double coarseness, const cc_map *held_cells)
{
    cutting state = {
        cut, leaf, sight, held_cells, 0.5 * nearest_hit, coarseness, .scale = cc_leaf_error_scale(leaf)};
    /* A telescope that grazes a surface can ask for any number of cells; it gets coarser ones. */
    for (int attempt = 0; attempt < 16; attempt++) {
        cut->cells.count = state.visits = 0;
        for (state.face = 0; state.face < leaf->shape->solid.surface_count; state.face++)
            cut_face(&state);
        if (!is_over_limit(&state))
            break;
        state.coarseness *= 8;
    }
    return !state.is_out_of_memory;
}

void cc_cut_free(cc_cut *cut)
{
    free(cut->cells.items);
    free(cut->lines[0].items);
    free(cut->lines[1].items);
}
