#include "world/cell_list.h"

#include <stdlib.h>

static bool boxes_overlap(const cc_box *a, const cc_box *b)
{
    cc_box both = cc_box_intersection(a, b);
    for (int i = 0; i < 3; i++)
        if (!(both.high.at[i] - both.low.at[i] > 1e-9 * cc_min(fabs(both.low.at[i]), 1e50)))
            return false;
    return true;
}

/* One would hide the other, even where it has nothing itself. */
static bool check_fills_apart(const cc_cell_list *list, const cc_universe_cell *cells, cc_error *error)
{
    for (size_t i = 0; i < list->cells.count; i++)
        for (size_t j = i; cells[i].fill && j-- > 0 && cells[j].fill;)
            if (boxes_overlap(&cells[i].bounds, &cells[j].bounds))
                return cc_fail_at(error, list->cells.items[i].line, list->cells.items[i].column,
                                  "its box overlaps that of another lattice or list of cells; make each "
                                  "the `fill` of a cell, to say which has the place");
    return true;
}

/* Tilted cones and the like have bounds that only a search finds. */
static void search_for_bounds(const cc_universe *universe, cc_universe_cell *cell)
{
    enum { MOST_TERMS = 64 };
    cc_surface surfaces[MOST_TERMS];
    cc_term terms[MOST_TERMS];
    cc_solid solid = {surfaces, terms, .is_closed = true};
    bool is_tilted = false;
    for (uint32_t i = 0; i <= cell->terms->value; i++) {
        if (i == MOST_TERMS)
            return;
        terms[i] = cell->terms[i];
        if (terms[i].operation >= CC_ALL)
            continue;
        const cc_wall *wall = &universe->walls[terms[i].value];
        if (wall->kind == CC_WALL_TORUS)
            return;
        is_tilted |= wall->kind == CC_WALL_CURVED && cc_largest(wall->quadric.crosses) != 0;
        surfaces[solid.surface_count] = (cc_surface){wall->quadric, .is_drawn = true};
        terms[i].value = solid.surface_count++;
    }
    if (!is_tilted)
        return;
    cc_solid_find_bounds(&solid, &CC_EVERYWHERE);
    if (cc_box_is_empty(&solid.bounds) || !cc_box_is_finite(&solid.bounds))
        return;
    cc_truth inside[MOST_TERMS];
    cc_vec outside = cc_add_scaled(solid.bounds.high, cc_box_half(&solid.bounds), 1);
    for (uint32_t i = 0; i < solid.surface_count; i++)
        inside[i] = cc_quadric_value(&surfaces[i].quadric, outside) <= 0 ? CC_YES : CC_NO;
    if (cc_term_truth(terms, inside) == CC_NO)
        cell->bounds = solid.bounds;
}

const cc_universe *cc_cell_list_finish(const cc_cell_list *list, cc_model_draft *draft, bool is_strict,
                                       const char *name, cc_error *error)
{
    cc_arena *arena = draft->arena;
    const cc_formula *formula = &list->formula;
    cc_universe_cell *cells = cc_arena_alloc(arena, list->cells.count, sizeof *cells);
    const cc_term *terms = cc_arena_copy(arena, formula->terms.items, formula->terms.count, sizeof *terms);
    const cc_universe universe = {
        .walls = cc_arena_copy(arena, formula->set.walls.items, formula->set.walls.count, sizeof(cc_wall)),
        .cells = cells,
        .wall_count = (uint32_t)formula->set.walls.count,
        .cell_count = (uint32_t)list->cells.count,
        .is_strict = is_strict,
        .name = name};
    if (!cells || !terms || !universe.walls) {
        cc_fail_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < list->cells.count; i++) {
        cells[i] = list->cells.items[i].cell;
        cells[i].terms = terms + list->cells.items[i].first_term;
        cells[i].bounds = cc_terms_bounds(universe.walls, cells[i].terms, &CC_EVERYWHERE);
        if (!cc_box_is_empty(&cells[i].bounds) && !cc_box_is_finite(&cells[i].bounds))
            search_for_bounds(&universe, &cells[i]);
    }
    if (!is_strict && !check_fills_apart(list, cells, error))
        return NULL;
    const cc_universe *added = cc_model_add(draft, &universe);
    if (!added)
        cc_fail_memory(error);
    return added;
}

void cc_cell_list_free(cc_cell_list *list)
{
    free(list->cells.items);
    cc_formula_free(&list->formula);
}
