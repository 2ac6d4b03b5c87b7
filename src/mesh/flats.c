#include "mesh/flats.h"

#include <stdlib.h>

enum { FEW_CURVES = 2, MANY_PLANES = 96, DEEPEST_HALVING = 24 };

typedef struct polygon {
    cc_vec *points;
    size_t count;
} polygon;

typedef struct divider {
    cc_trimmer *trimmer;
    const cc_solid *solid;
    cc_vec axes[2];                 /* unit, in the face */
    uint32_t visit;                 /* counts the pieces */
    uint32_t seen[CC_MAX_SURFACES]; /* the last piece for which a surface was looked at */
} divider;

/* The surfaces that a piece's formula still names, other than the face's own. */
typedef struct census {
    uint32_t planes, curves;
    bool has_face;
} census;

/* The plane to cut along next: the lowest rank, and then the nearest to the piece's middle. */
typedef struct choice {
    cc_vec middle;
    uint32_t surface;
    int rank;
    double distance;
} choice;

static const cc_quadric *quadric_of(const divider *work, uint32_t surface)
{
    return &work->solid->surfaces[surface].quadric;
}

/* Exactly zero within rounding, as the trimmer has it. */
static double height_over(const divider *work, const cc_quadric *plane, cc_vec point)
{
    double value = cc_quadric_value(plane, point);
    double rounding =
        1e-7 * work->trimmer->tolerance + 1e-15 * (cc_largest(point) + cc_largest(plane->origin));
    return fabs(value) <= rounding * 2 * cc_largest(plane->b) ? 0 : value;
}

static cc_truth side_of(const divider *work, const cc_quadric *q, polygon piece, const cc_box *box)
{
    double least = 0, most = 0;
    if (!cc_quadric_is_plane(q)) {
        cc_quadric_range(q, box, &least, &most);
        return most < 0 ? CC_YES : least > 0 ? CC_NO : CC_MAYBE;
    }
    for (size_t i = 0; i < piece.count; i++) {
        double height = height_over(work, q, piece.points[i]);
        least = cc_min(least, height);
        most = cc_max(most, height);
    }
    return most == 0 ? CC_YES : least == 0 ? CC_NO : CC_MAYBE;
}

static void find_sides(divider *work, const cc_term *terms, polygon piece)
{
    cc_box box = CC_NOWHERE;
    for (size_t i = 0; i < piece.count; i++)
        cc_box_include(&box, piece.points[i]);
    work->seen[work->trimmer->face] = ++work->visit;
    work->trimmer->inside[work->trimmer->face] = CC_MAYBE;
    for (const cc_term *term = terms, *end = cc_term_after(terms); term < end; term++) {
        if (term->operation < CC_ALL && work->seen[term->value] != work->visit) {
            work->seen[term->value] = work->visit;
            work->trimmer->inside[term->value] = side_of(work, quadric_of(work, term->value), piece, &box);
        }
    }
}

/* Also lists the curved surfaces as the trimmer's. */
static census take_census(divider *work, const cc_term *terms)
{
    census found = {0};
    work->visit++;
    for (const cc_term *term = terms, *end = cc_term_after(terms); term < end; term++) {
        if (term->operation >= CC_ALL || work->seen[term->value] == work->visit)
            continue;
        work->seen[term->value] = work->visit;
        if (term->value == work->trimmer->face)
            found.has_face = true;
        else if (cc_quadric_is_plane(quadric_of(work, term->value)))
            found.planes++;
        else
            work->trimmer->region_trims[found.curves++] = (uint16_t)term->value;
    }
    return found;
}

/* Planes that stand beside the face in the formula come first, innermost first, as one side of each has no
 * face. Of the rest, the outermost settle most. */
static void choose_plane(const divider *work, const cc_term *term, int depth, choice *best)
{
    const cc_term *end = cc_term_after(term);
    bool holds_face = false;
    for (const cc_term *under = term + 1; under < end && !holds_face; under++)
        holds_face = under->operation < CC_ALL && under->value == work->trimmer->face;
    for (const cc_term *operand = term + 1; operand < end; operand = cc_term_after(operand)) {
        if (operand->operation >= CC_ALL) {
            choose_plane(work, operand, depth + (cc_term_after(operand) < end || operand > term + 1), best);
            continue;
        }
        const cc_quadric *q = quadric_of(work, operand->value);
        int rank = holds_face ? -depth : depth;
        if (operand->value == work->trimmer->face || rank > best->rank || !cc_quadric_is_plane(q))
            continue;
        double distance = fabs(cc_quadric_value(q, best->middle)) / cc_length(q->b);
        if (rank < best->rank || distance < best->distance)
            *best = (choice){best->middle, operand->value, rank, distance};
    }
}

/* A plane across the piece's longer way, a little off its middle so as to miss the model's own lines. */
static cc_quadric halving_plane(const divider *work, polygon piece, double *length)
{
    cc_quadric plane = {0};
    *length = -1;
    for (int axis = 0; axis < 2; axis++) {
        double low = 0, high = 0;
        for (size_t i = 1; i < piece.count; i++) {
            double along = cc_dot(work->axes[axis], cc_sub(piece.points[i], piece.points[0]));
            low = cc_min(low, along);
            high = cc_max(high, along);
        }
        if (high - low > *length) {
            *length = high - low;
            plane = cc_quadric_plane(cc_add_scaled(piece.points[0], work->axes[axis], low + 0.4921 * *length),
                                     work->axes[axis]);
        }
    }
    return plane;
}

static void divide(divider *work, const cc_term *terms, polygon piece, int halvings);

static void divide_along(divider *work, const cc_term *terms, polygon piece, const cc_quadric *plane,
                         int halvings)
{
    polygon part = {malloc(2 * piece.count * sizeof(cc_vec)), 0};
    work->trimmer->out->has_failed |= !part.points;
    for (int side = -1; side <= 1 && part.points; side += 2) {
        part.count = 0;
        for (size_t i = 0; i < piece.count; i++) {
            cc_vec a = piece.points[i], b = piece.points[(i + 1) % piece.count];
            double over_a = side * height_over(work, plane, a), over_b = side * height_over(work, plane, b);
            if (over_a >= 0)
                part.points[part.count++] = a;
            if (over_a * over_b < 0)
                part.points[part.count++] = cc_mix(a, b, over_a / (over_a - over_b));
        }
        if (part.count >= 3)
            divide(work, terms, part, halvings);
    }
    free(part.points);
}

static void trim_piece(divider *work, cc_term *terms, polygon piece, uint32_t curves)
{
    cc_solid near = *work->solid;
    near.terms = terms;
    work->trimmer->solid = &near;
    work->trimmer->region_trim_count = curves;
    for (size_t i = 2; i < piece.count; i++)
        cc_trim_triangle(work->trimmer, piece.points[0], piece.points[i - 1], piece.points[i]);
    work->trimmer->solid = work->solid;
}

static void divide_pruned(divider *work, cc_term *terms, polygon piece, int halvings)
{
    bool faces_out;
    census found = take_census(work, terms);
    if (!found.has_face || cc_solid_face_truth(&(cc_solid){.terms = terms}, work->trimmer->face,
                                               work->trimmer->inside, &faces_out) == CC_NO)
        return;
    choice best = {.rank = INT32_MAX};
    for (size_t i = 0; i < piece.count; i++)
        best.middle = cc_add_scaled(best.middle, piece.points[i], 1.0 / (double)piece.count);
    if (found.planes)
        choose_plane(work, terms, 1, &best);
    double length;
    cc_quadric across = halving_plane(work, piece, &length);
    bool is_crowded = found.planes ? found.planes > MANY_PLANES && best.rank > 0 : found.curves > FEW_CURVES;
    if (is_crowded && halvings < DEEPEST_HALVING && length > 32 * work->trimmer->tolerance)
        divide_along(work, terms, piece, &across, halvings + 1);
    else if (found.planes)
        divide_along(work, terms, piece, quadric_of(work, best.surface), halvings);
    else
        trim_piece(work, terms, piece, found.curves);
}

static void divide(divider *work, const cc_term *terms, polygon piece, int halvings)
{
    cc_term *pruned = malloc((size_t)(cc_term_after(terms) - terms) * sizeof *pruned), *end = pruned;
    work->trimmer->out->has_failed |= !pruned;
    if (pruned && cc_mesh_spend(work->trimmer->out)) {
        find_sides(work, terms, piece);
        if (cc_term_prune(terms, work->trimmer->inside, &end) == CC_MAYBE)
            divide_pruned(work, pruned, piece, halvings);
    }
    free(pruned);
}

void cc_trim_flat(cc_trimmer *trimmer, const cc_cell *cell)
{
    cc_vec corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = cc_chart_point(trimmer->chart, (i % 3 ? cell->high : cell->low)[0],
                                    (i < 2 ? cell->low : cell->high)[1]);
    const cc_affine *map = &trimmer->chart->form.from_standard;
    divider work = {trimmer, trimmer->solid, .axes = {cc_unit(map->axis[0]), cc_unit(map->axis[1])}};
    divide(&work, trimmer->solid->terms, (polygon){corners, 4}, 0);
}
