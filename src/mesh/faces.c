#include "mesh/faces.h"

#include <stdlib.h>

#include "mesh/flats.h"
#include "mesh/seams.h"
#include "mesh/trim.h"

enum { FEW_TRIMS = 6 };

static const double most_squares = 1 << 24;

/* Cells overlap by this share of their width, which hides the rounding of their corners. */
static const double overlap = 1.0 / 512;

static cc_vec point_on_side(const cc_chart *chart, int axis, double along, double across)
{
    return axis == 0 ? cc_chart_point(chart, along, across) : cc_chart_point(chart, across, along);
}

/* A side of a cell is a flat curve, drawn as chords. A neighbour draws it with other chords, and the
 * sliver between the two would be a crack. So each chord gets a triangle that covers its arc: both
 * cells then reach the true curve, and neither needs to know the other's level. */
static void add_flanges(cc_trimmer *trimmer, const cc_breaks lines[2], int axis, double across)
{
    for (size_t i = 0; i + 1 < lines[axis].count; i++) {
        double from = lines[axis].items[i], to = lines[axis].items[i + 1];
        cc_vec a = point_on_side(trimmer->chart, axis, from, across),
               b = point_on_side(trimmer->chart, axis, to, across);
        cc_vec arc = point_on_side(trimmer->chart, axis, (from + to) / 2, across), middle = cc_mix(a, b, 0.5);
        if (cc_length(cc_cross(cc_unit(cc_sub(b, a)), cc_sub(arc, middle))) > 1e-4 * trimmer->tolerance)
            cc_trim_flange(trimmer, a, b, cc_mix(middle, arc, 2.2));
    }
}

static void add_squares(cc_trimmer *trimmer, const cc_breaks lines[2])
{
    const double *u = lines[0].items, *v = lines[1].items;
    for (size_t j = 0; j + 1 < lines[1].count && !trimmer->out->has_failed; j++) {
        cc_vec corner[4] = {[1] = cc_chart_point(trimmer->chart, u[0], v[j]),
                            [2] = cc_chart_point(trimmer->chart, u[0], v[j + 1])};
        for (size_t i = 1; i < lines[0].count; i++) {
            corner[0] = corner[1];
            corner[3] = corner[2];
            corner[1] = cc_chart_point(trimmer->chart, u[i], v[j]);
            corner[2] = cc_chart_point(trimmer->chart, u[i], v[j + 1]);
            int first = cc_distance(corner[1], corner[3]) < 0.999 * cc_distance(corner[0], corner[2]);
            cc_trim_triangle(trimmer, corner[first], corner[first + 1], corner[first + 2]);
            cc_trim_triangle(trimmer, corner[first], corner[first + 2], corner[(first + 3) % 4]);
        }
    }
}

static bool is_intricate_flat(const cc_trimmer *trimmer)
{
    return trimmer->chart->form.family == CC_FAMILY_PLANE && trimmer->solid->surface_count > FEW_TRIMS + 1;
}

/* A straight wall that many surfaces cross starts as several rings, or each would cut the slivers of all
 * before it. */
static bool divide_wall(const cc_trimmer *trimmer, cc_breaks lines[2])
{
    cc_family family = trimmer->chart->form.family;
    if (!trimmer->may_skip || (family != CC_FAMILY_CYLINDER && family != CC_FAMILY_CONE))
        return true;
    const double *u = lines[0].items, low = lines[1].items[0], high = lines[1].items[lines[1].count - 1];
    cc_vec corner = cc_chart_point(trimmer->chart, u[0], high);
    double squares = cc_distance(corner, cc_chart_point(trimmer->chart, u[0], low)) /
                     cc_distance(corner, cc_chart_point(trimmer->chart, u[1], high));
    int count = (int)cc_clamp(squares / 8, 1, cc_min(trimmer->region_trim_count, 24));
    lines[1].count = 0;
    for (int i = 0; i <= count; i++)
        if (!cc_list_push(&lines[1], i == count ? high : low + (high - low) * i / count))
            return false;
    return true;
}

static cc_box region_of(const cc_chart *chart, const cc_breaks lines[2])
{
    cc_cell cell = {{lines[0].items[0], lines[1].items[0]},
                    {lines[0].items[lines[0].count - 1], lines[1].items[lines[1].count - 1]}};
    cc_box standard = cc_chart_standard_box(chart, &cell);
    return cc_box_mapped(&standard, &chart->form.from_standard);
}

/* Halves the grid while many trims pass through it, so that a triangle meets only what is left of the
 * formula. The trimmer has been begun on the grid's region. */
static void add_squares_by_halves(cc_trimmer *trimmer, const cc_breaks lines[2])
{
    enum { FEW_SQUARES = 24 };
    if (trimmer->region_trim_count <= 2 * FEW_TRIMS ||
        (lines[0].count - 1) * (lines[1].count - 1) <= FEW_SQUARES) {
        add_squares(trimmer, lines);
        return;
    }
    const cc_solid *outer = trimmer->solid;
    cc_solid near = *outer;
    cc_term *end = near.terms = malloc((size_t)(cc_term_after(outer->terms) - outer->terms) * sizeof *end);
    trimmer->out->has_failed |= !end;
    if (end && cc_term_prune(outer->terms, trimmer->inside, &end) == CC_MAYBE) {
        int axis = lines[0].count > 4 * lines[1].count               ? 0
                   : trimmer->chart->form.family == CC_FAMILY_SPHERE ? lines[1].count > lines[0].count
                                                                     : lines[1].count > 2;
        trimmer->solid = &near;
        for (size_t side = 0, middle = lines[axis].count / 2; side < 2; side++) {
            cc_breaks part[2] = {lines[0], lines[1]};
            part[axis].items += side * middle;
            part[axis].count = side ? lines[axis].count - middle : middle + 1;
            cc_box region = region_of(trimmer->chart, part);
            double lift = 2 * trimmer->tolerance;
            region = cc_box_around(cc_box_centre(&region),
                                   cc_add(cc_box_half(&region), cc_vec_of(lift, lift, lift)));
            if (cc_trimmer_begin(trimmer, &region))
                add_squares_by_halves(trimmer, part);
        }
        trimmer->solid = outer;
    }
    free(near.terms);
}

/* Flanges go on the sides of `cell` that lie within `domain`; a whole face has none. */
static void add_cell(cc_trimmer *trimmer, const cc_cell *cell, const cc_cell *domain)
{
    const cc_chart *chart = trimmer->chart;
    cc_breaks lines[2] = {{0}};
    bool is_gridded = cc_chart_grid(chart, cell, trimmer->tolerance, !domain, most_squares, lines);
    if (is_gridded) {
        cc_box region = region_of(chart, lines);
        if (is_intricate_flat(trimmer)) {
            trimmer->may_skip = false;
            cc_trim_flat(trimmer, cell);
        } else if (cc_trimmer_begin(trimmer, &region)) {
            trimmer->may_skip = trimmer->region_trim_count > FEW_TRIMS;
            is_gridded = divide_wall(trimmer, lines);
            if (is_gridded)
                add_squares_by_halves(trimmer, lines);
            if (domain && trimmer->may_skip)
                cc_trimmer_begin(trimmer, &region);
            for (int axis = 0; is_gridded && domain && axis < 2; axis++) {
                if (cell->low[!axis] > domain->low[!axis])
                    add_flanges(trimmer, lines, axis, cell->low[!axis]);
                if (cell->high[!axis] < domain->high[!axis])
                    add_flanges(trimmer, lines, axis, cell->high[!axis]);
            }
        }
    }
    trimmer->out->has_failed |= !is_gridded;
    free(lines[0].items);
    free(lines[1].items);
}

void cc_mesh_solid(cc_mesh *mesh, const cc_solid *solid, double tolerance)
{
    uint32_t face_ends[CC_MAX_SURFACES];
    bool has_skipped = false;
    cc_chart chart;
    cc_trimmer trimmer = {.solid = solid, .chart = &chart, .tolerance = tolerance, .out = mesh};
    for (uint32_t face = 0; face < solid->surface_count && !mesh->has_failed; face++) {
        chart.form = cc_canonical_of(&solid->surfaces[face].quadric);
        trimmer.face = face;
        cc_cell domain;
        for (chart.sheet = 0; chart.sheet < cc_chart_sheet_count(chart.form.family); chart.sheet++) {
            if (cc_chart_domain(&chart, &solid->surfaces[face].bounds, &domain))
                add_cell(&trimmer, &domain, NULL);
            has_skipped |= trimmer.may_skip;
        }
        face_ends[face] = (uint32_t)mesh->points.count;
        /* Faces that touch smoothly have equal normals, but must not share vertices. */
        cc_map_clear(&mesh->vertex_of_hash);
    }
    if (!mesh->has_failed && mesh->corners.count)
        cc_mesh_close_seams(mesh, solid, face_ends, tolerance, has_skipped);
}

void cc_mesh_cell(cc_mesh *mesh, const cc_solid *solid, const cc_face_cell *piece, double tolerance)
{
    const cc_surface *surface = &solid->surfaces[piece->face];
    cc_chart chart = {cc_canonical_of(&surface->quadric), piece->sheet};
    cc_trimmer trimmer = {
        .solid = solid, .chart = &chart, .face = piece->face, .tolerance = tolerance, .out = mesh};
    cc_cell domain, cell = piece->cell;
    if (!cc_chart_domain(&chart, &surface->bounds, &domain))
        return;
    for (int axis = 0; axis < 2; axis++) {
        double margin = overlap * (cell.high[axis] - cell.low[axis]);
        /* An angle's domain ends where the next sheet, or the same one again, begins. */
        if (cc_chart_is_angle(&chart, axis))
            domain.low[axis] = -INFINITY, domain.high[axis] = INFINITY;
        cell.low[axis] = cc_max(cell.low[axis] - margin, domain.low[axis]);
        cell.high[axis] = cc_min(cell.high[axis] + margin, domain.high[axis]);
    }
    add_cell(&trimmer, &cell, &domain);
    if ((is_intricate_flat(&trimmer) || trimmer.may_skip) && !mesh->has_failed && mesh->corners.count)
        cc_mesh_close_seams(mesh, &(cc_solid){&solid->surfaces[piece->face], .surface_count = 1},
                            &(uint32_t){(uint32_t)mesh->points.count}, tolerance, trimmer.may_skip);
}
