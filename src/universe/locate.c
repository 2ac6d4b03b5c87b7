#include "universe/locate.h"

#include "universe/branch.h"

/* Goes from `step`'s universe to the one that fills the place. NULL if nothing does. */
static const cc_universe *enter_cell(cc_place *place, cc_place_step *step, bool finds_overlaps)
{
    const cc_universe *universe = step->universe;
    const cc_branch *branch = universe->tree;
    while (branch->cell == CC_UNDECIDED || (finds_overlaps && branch->second == CC_UNDECIDED))
        branch = cc_branch_side(universe, branch, cc_wall_value(branch->wall, place->point) <= 0);
    if (branch->cell == CC_NONE)
        return NULL;
    const cc_universe_cell *cell = step->cell = &universe->cells[branch->cell];
    if (finds_overlaps && branch->second != CC_NONE) {
        place->overlap[0] = cell;
        place->overlap[1] = &universe->cells[branch->second];
    }
    if (!cell->fill)
        place->cell = cell;
    else if (cell->mount)
        place->point = cc_affine_point(&cell->mount->local_from_parent, place->point);
    return cell->fill;
}

static const cc_universe *enter_tile(cc_place *place, cc_place_step *step)
{
    const cc_lattice *lattice = step->universe->lattice;
    step->tile = cc_tiling_tile_at(&lattice->tiling, place->point);
    const cc_universe *fill = cc_lattice_fill(lattice, step->tile);
    if (fill)
        place->point = cc_sub(place->point, cc_tiling_centre(&lattice->tiling, step->tile));
    return fill;
}

void cc_universe_locate(const cc_universe *universe, cc_vec point, bool finds_overlaps, cc_place *place)
{
    place->cell = place->overlap[0] = place->overlap[1] = NULL;
    place->is_gap = place->is_beyond = false;
    place->step_count = 0;
    place->point = point;
    for (bool is_within_strict = false;;
         is_within_strict |= place->steps[place->step_count - 1].universe->is_strict) {
        cc_place_step *step = &place->steps[place->step_count++];
        *step = (cc_place_step){.universe = universe};
        const cc_universe *fill = universe->lattice
                                      ? enter_tile(place, step)
                                      : enter_cell(place, step, finds_overlaps && !place->overlap[0]);
        if (!fill) {
            place->is_gap = !place->cell && is_within_strict && (universe->is_strict || universe->lattice);
            place->is_beyond = !place->cell && !is_within_strict && universe->is_strict;
            return;
        }
        universe = fill;
    }
}

typedef struct line {
    const cc_universe *universe;
    cc_vec start, direction;
} line;

static bool meets_cell(const line *along, const cc_branch *branch, double from, double to)
{
    while (branch->cell == CC_UNDECIDED) {
        double crossings[CC_MOST_CROSSINGS + 1];
        int count = cc_wall_crossings(branch->wall, along->start, along->direction, crossings), i = 0;
        crossings[count] = to;
        for (const cc_branch *asked = branch; branch == asked; i++) {
            double end = cc_min(crossings[i], to);
            if (end <= from && end < to)
                continue;
            double middle = isfinite(end) ? 0.5 * (from + end) : 2 * from + 1;
            double value = cc_wall_value(asked->wall, cc_add_scaled(along->start, along->direction, middle));
            const cc_branch *side = cc_branch_side(along->universe, asked, value <= 0);
            if (end == to)
                branch = side;
            else if (meets_cell(along, side, from, end))
                return true;
            else
                from = end;
        }
    }
    return branch->cell != CC_NONE;
}

bool cc_universe_encloses(const cc_universe *universe, cc_vec point)
{
    int closed_axes = 0;
    for (int axis = 0; axis < 3 && closed_axes < 2 && closed_axes >= axis - 1; axis++) {
        cc_vec along = CC_IDENTITY.axis[axis];
        closed_axes += meets_cell(&(line){universe, point, along}, universe->tree, 0, INFINITY) &&
                       meets_cell(&(line){universe, point, cc_scale(along, -1)}, universe->tree, 0, INFINITY);
    }
    return closed_axes >= 2;
}

static double wall_value(const void *walls, uint32_t index, cc_vec point)
{
    return cc_wall_value((const cc_wall *)walls + index, point);
}

bool cc_terms_hold(const cc_wall *walls, const cc_term *terms, cc_vec point)
{
    return cc_term_holds(terms, wall_value, walls, point);
}
