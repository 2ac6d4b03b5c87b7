/* Takes a polygon down the decision trees of a model. */
#include "mesh/painter.h"
#include "universe/branch.h"

typedef struct walk {
    const cc_universe *universe;
    const cc_setting *setting;
    const cc_branch *branch;
} walk;

static uint32_t paint_cell(cc_painter *painter, const walk *at, cc_polygon polygon)
{
    uint32_t index = at->branch->cell;
    if (index == CC_NONE)
        return !at->universe->is_strict || !cc_painter_warns_of(painter, CC_TINT_GAP) ? CC_NONE
               : at->setting->is_overseen                                             ? CC_SUSPECT
                                                                                      : CC_BEYOND;
    const cc_universe_cell *cell = &at->universe->cells[index];
    if (cell->fill) {
        cc_turn turn;
        cc_setting inner = cc_setting_of_cell(at->setting, at->universe, index, &turn);
        return cc_paint_universe(painter, polygon, cell->fill, &inner);
    }
    uint32_t paint = cc_palette_paint(painter->palette, cell->material, cell->tint);
    return painter->mode == CC_PAINT_SHOWN && paint != CC_NONE ? 0 : paint;
}

static uint32_t paint_branch(cc_painter *painter, const walk *at, cc_polygon polygon);

static uint32_t paint_branch_side(cc_painter *painter, const void *context, cc_polygon polygon,
                                  bool is_inside)
{
    const walk *at = context;
    uint64_t shortfalls = cc_branch_shortfalls();
    const cc_branch *side = cc_branch_side(at->universe, at->branch, is_inside);
    cc_painter_check(painter, cc_branch_shortfalls() == shortfalls);
    return paint_branch(painter, &(walk){at->universe, at->setting, side}, polygon);
}

static uint32_t paint_branch(cc_painter *painter, const walk *at, cc_polygon polygon)
{
    const cc_branch *branch = at->branch;
    bool finds_overlaps = at->universe->is_strict && cc_painter_warns_of(painter, CC_TINT_OVERLAP);
    if (cc_polygons_have_failed(&painter->pool))
        return CC_NONE;
    if (branch->cell != CC_UNDECIDED && !(finds_overlaps && branch->second == CC_UNDECIDED))
        return finds_overlaps && branch->second != CC_NONE ? CC_SUSPECT : paint_cell(painter, at, polygon);
    if (branch->wall->kind == CC_WALL_PLANE)
        return cc_paint_across_plane(painter, polygon,
                                     cc_setting_flat_wall(at->setting, &branch->wall->quadric),
                                     paint_branch_side, at);
    cc_faceted facets = cc_painter_facets(painter, at->setting, branch->wall,
                                          (uint64_t)at->universe->index << 32 |
                                              (uint64_t)(branch->wall - at->universe->walls));
    return cc_paint_across_facets(painter, polygon, &facets, paint_branch_side, at);
}

uint32_t cc_paint_universe(cc_painter *painter, cc_polygon polygon, const cc_universe *universe,
                           const cc_setting *setting)
{
    return universe->lattice ? cc_paint_lattice(painter, polygon, universe->lattice, setting)
                             : paint_branch(painter, &(walk){universe, setting, universe->tree}, polygon);
}
