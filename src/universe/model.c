#include "universe/model.h"

#include <stdlib.h>
#include <string.h>

#include "universe/branch.h"
#include "universe/showing.h"

static const double most_cells = 0x1p60;

static uint64_t hash_name(uint64_t key, const char *name)
{
    return name ? cc_hash_bytes(key, name, strlen(name)) : key;
}

/* Roughly where a wall is, which bounds do not tell of a cone or of anything tilted and endless. */
static cc_box whereabouts(const cc_wall *wall)
{
    if (wall->kind == CC_WALL_TORUS) {
        cc_vec centre = cc_vec_of(0, 0, 0);
        cc_affine outer_from_own;
        if (cc_affine_invert(&wall->torus.own_from_outer, &outer_from_own))
            centre = outer_from_own.origin;
        return (cc_box){centre, centre};
    }
    const cc_quadric *q = &wall->quadric;
    if (wall->kind == CC_WALL_PLANE) {
        cc_vec foot = cc_scale(q->b, -cc_quadric_value(q, cc_vec_of(0, 0, 0)) / (2 * cc_dot(q->b, q->b)));
        return (cc_box){foot, foot};
    }
    double tilt = cc_largest(q->crosses);
    double reach = tilt > 0 ? 2 * sqrt(fabs(q->c) / cc_max(tilt, cc_largest(q->squares))) : 0;
    return cc_box_around(q->origin, cc_vec_of(reach, reach, reach));
}

static cc_box whereabouts_of_walls(const cc_wall *walls, const cc_term *terms)
{
    cc_box box = CC_NOWHERE;
    for (const cc_term *term = terms; term < cc_term_after(terms); term++) {
        if (term->operation < CC_ALL) {
            cc_box near = whereabouts(&walls[term->value]);
            box = cc_box_union(&box, &near);
        }
    }
    return cc_box_is_empty(&box) ? (cc_box){0} : box;
}

static cc_box features_of_cell(const cc_model_draft *draft, const cc_wall *walls,
                               const cc_universe_cell *cell)
{
    if (cc_box_is_finite(&cell->bounds))
        return cell->bounds;
    cc_box box = cell->fill ? draft->summaries.items[cell->fill->index].features
                            : whereabouts_of_walls(walls, cell->terms);
    if (cell->mount)
        box = cc_box_mapped(&box, &cell->mount->parent_from_local);
    for (int i = 0; i < 3; i++) {
        double low = cell->bounds.low.at[i], high = cell->bounds.high.at[i];
        box.low.at[i] = isfinite(low) ? low : cc_min(box.low.at[i], high);
        box.high.at[i] = isfinite(high) ? high : cc_max(box.high.at[i], low);
    }
    return box;
}

static void count_fill(const cc_model_draft *draft, cc_universe_summary *sum, const cc_universe *fill,
                       double uses)
{
    const cc_universe_summary *inner =
        fill ? &draft->summaries.items[fill->index] : &(cc_universe_summary){0};
    sum->key = cc_hash(sum->key, inner->key);
    sum->depth = inner->depth > sum->depth ? inner->depth : sum->depth;
    double count = uses * (double)inner->cell_count;
    sum->cell_count = count + (double)sum->cell_count < most_cells
                          ? sum->cell_count + (uint64_t)uses * inner->cell_count
                          : (uint64_t)most_cells;
}

static void summarise_cell(const cc_model_draft *draft, cc_universe_summary *sum, const cc_wall *walls,
                           const cc_universe_cell *cell)
{
    sum->key = cc_hash_bytes(sum->key, cell->terms, (cell->terms->value + 1) * sizeof *cell->terms);
    sum->key = cc_hash(cc_hash(cc_hash(sum->key, cell->material), cell->tint), (uint64_t)cell->id);
    sum->key = hash_name(sum->key, cell->name);
    sum->key = cell->mount ? cc_hash_bytes(sum->key, cell->mount, sizeof *cell->mount) : sum->key;
    sum->cell_count += cell->material != CC_NONE;
    count_fill(draft, sum, cell->fill, 1);
    if (!cc_box_is_empty(&cell->bounds)) {
        cc_box features = features_of_cell(draft, walls, cell);
        sum->features = cc_box_union(&sum->features, &features);
    }
}

static void summarise_lattice(const cc_model_draft *draft, cc_universe_summary *sum,
                              const cc_lattice *lattice)
{
    const cc_tiling *tiling = &lattice->tiling;
    sum->key = cc_hash_bytes(cc_hash_bytes(tiling->shape, &tiling->pitch, sizeof tiling->pitch),
                             tiling->count, sizeof tiling->count);
    sum->key = hash_name(cc_hash(sum->key, (uint64_t)lattice->id), lattice->name);
    double layer = (double)tiling->count[0] * tiling->count[1];
    double tiles = tiling->count[2] * (tiling->shape == CC_TILES_RECTANGULAR ? layer : (3 * layer + 1) / 4);
    cc_box array = cc_tiling_array_box(tiling), fills = CC_NOWHERE;
    for (size_t i = 0; i <= lattice->tile_count; i++) {
        const cc_universe *fill = i < lattice->tile_count ? lattice->tiles[i] : lattice->outer;
        count_fill(draft, sum, fill, i == lattice->tile_count ? 0 : lattice->tile_count == 1 ? tiles : 1);
        if (fill)
            fills = cc_box_union(&fills, &draft->summaries.items[fill->index].features);
    }
    if (tiling->pitch.z == 0)
        array.low.z = fills.low.z, array.high.z = fills.high.z;
    sum->features = array;
}

const cc_universe *cc_model_add(cc_model_draft *draft, const cc_universe *universe)
{
    cc_universe_summary sum = {CC_NOWHERE, .key = universe->is_strict};
    if (universe->lattice)
        summarise_lattice(draft, &sum, universe->lattice);
    for (uint32_t i = 0; i < universe->wall_count; i++) {
        const cc_wall *wall = &universe->walls[i];
        sum.key = wall->kind == CC_WALL_TORUS ? cc_hash_bytes(sum.key, &wall->torus, sizeof wall->torus)
                                              : cc_hash_bytes(sum.key, &wall->quadric, sizeof wall->quadric);
    }
    for (uint32_t i = 0; i < universe->cell_count; i++)
        summarise_cell(draft, &sum, universe->walls, &universe->cells[i]);
    if (cc_box_is_empty(&sum.features))
        sum.features = (cc_box){0};
    sum.key = hash_name(sum.key, universe->name);
    sum.depth++;

    cc_box matter = cc_universe_shown(universe, &(cc_palette){0}, draft->matter.items);
    cc_universe *added = cc_arena_copy(draft->arena, universe, 1, sizeof *universe);
    if (!added)
        return NULL;
    added->index = (uint32_t)draft->universes.count;
    bool is_added = cc_list_push(&draft->universes, added) && cc_list_push(&draft->summaries, sum) &&
                    cc_list_push(&draft->matter, matter) &&
                    (added->lattice || cc_tree_plant(added, CC_TREE_ROOM_BYTES));
    return is_added ? added : NULL;
}

/* Closes each open side an eighth of the model's size past the last place where anything changes. */
static const cc_universe *add_boxed(cc_model_draft *draft, const cc_universe *whole)
{
    cc_box box = draft->matter.items[whole->index], features = draft->summaries.items[whole->index].features;
    double margin = cc_largest(cc_box_half(&features)) / 4;
    margin = margin > 0 ? margin : 1;
    cc_wall *walls = cc_arena_alloc(draft->arena, 6, sizeof *walls);
    cc_term *terms = cc_arena_alloc(draft->arena, 7, sizeof *terms);
    cc_universe_cell *cell = cc_arena_alloc(draft->arena, 1, sizeof *cell);
    if (!walls || !terms || !cell)
        return NULL;
    uint32_t count = 0;
    for (int i = 0; i < 6; i++) {
        cc_vec along = CC_IDENTITY.axis[i / 2];
        double *end = &(i % 2 ? &box.high : &box.low)->at[i / 2];
        if (isfinite(*end))
            continue;
        *end = i % 2 ? cc_max(features.high.at[i / 2], box.low.at[i / 2]) + margin
                     : cc_min(features.low.at[i / 2], box.high.at[i / 2]) - margin;
        walls[count] =
            cc_wall_of_quadric(cc_quadric_plane(cc_scale(along, *end), cc_scale(along, i % 2 ? 1 : -1)));
        terms[count + 1] = (cc_term){CC_INSIDE, count};
        count++;
    }
    terms[0] = (cc_term){CC_ALL, count};
    *cell =
        (cc_universe_cell){terms, cc_terms_bounds(walls, terms, &CC_EVERYWHERE), CC_NONE, whole, .id = -1};
    return cc_model_add(draft,
                        &(cc_universe){.walls = walls, .cells = cell, .wall_count = count, .cell_count = 1});
}

/* A model that is all void still has cells to locate and overlaps to paint, so it needs a place. */
static cc_box bounds_of(const cc_model_draft *draft, const cc_universe *drawn)
{
    const cc_universe_summary *sum = &draft->summaries.items[drawn->index];
    if (!cc_box_is_empty(&draft->matter.items[drawn->index]) || sum->cell_count ||
        (!drawn->lattice && drawn->cell_count == 0))
        return draft->matter.items[drawn->index];
    cc_vec half = cc_box_half(&sum->features);
    double size = cc_largest(half) > 0 ? cc_largest(half) : 1;
    for (int i = 0; i < 3; i++)
        half.at[i] = half.at[i] > 0 ? half.at[i] : size;
    return cc_box_around(cc_box_centre(&sum->features), half);
}

static const cc_cell_model *model_of(cc_model_draft *draft, const cc_universe *whole)
{
    cc_box matter = draft->matter.items[whole->index];
    const cc_universe *drawn =
        cc_box_is_empty(&matter) || cc_box_is_finite(&matter) ? whole : add_boxed(draft, whole);
    if (!drawn)
        return NULL;
    const cc_cell_model model = {
        whole,
        drawn,
        cc_arena_copy(draft->arena, draft->universes.items, draft->universes.count, sizeof(cc_universe *)),
        (uint32_t)draft->universes.count,
        bounds_of(draft, drawn),
        draft->summaries.items[whole->index].cell_count,
        draft->summaries.items[drawn->index].key};
    return model.universes ? cc_arena_copy(draft->arena, &model, 1, sizeof model) : NULL;
}

const cc_cell_model *cc_model_finish(cc_model_draft *draft, const cc_universe *whole)
{
    const cc_cell_model *model = whole ? model_of(draft, whole) : NULL;
    for (size_t i = 0; !model && i < draft->universes.count; i++)
        cc_tree_fell(draft->universes.items[i]);
    free(draft->universes.items);
    free(draft->summaries.items);
    free(draft->matter.items);
    return model;
}

void cc_model_fell(const cc_cell_model *model)
{
    for (uint32_t i = 0; i < model->universe_count; i++)
        cc_tree_fell((cc_universe *)model->universes[i]);
}
