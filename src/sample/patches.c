#include "sample/patches.h"

#include <stdlib.h>

#include "sample/placement.h"

/* A level is replaced once it is this much too coarse or too fine. The gap keeps levels from flickering. */
static const double too_coarse = 1.1, too_fine = 4;

enum { RANKS = 64, NO_RANK = 255 };

/* A viewer that sharpens at rest would only ask again for what it gave up at the edge of its view. */
static double relaxed_tolerance(const cc_patches *patches, const cc_sighting *seen)
{
    return patches->sharpens ? cc_sight_tolerance(&patches->sight, patches->sight.pixels, seen->depth)
                             : seen->tolerance;
}

static bool is_split(const cc_held *held, uint32_t first)
{
    return held->meshes.items[held->pieces.items[first].mesh].cell_key != 0;
}

static int rank_of_effect(double pixels)
{
    return RANKS - 1 - (int)cc_clamp(ilogb(pixels) + 24, 0, RANKS - 2);
}

/* Notes that the leaf was seen, and says how soon it needs serving; lower is sooner. */
static int rank_of(cc_patches *patches, const cc_sighting *seen)
{
    uint32_t first = cc_map_get(&patches->first_piece_of_leaf, seen->leaf);
    if (first == CC_NONE) {
        patches->missing_area += seen->area;
        return rank_of_effect(seen->area);
    }
    cc_piece *piece = &patches->held->pieces.items[first];
    piece->last_seen = patches->pass_number;
    if (patches->is_partial)
        return NO_RANK;
    if (is_split(patches->held, first))
        return rank_of_effect(sqrt((double)seen->area));
    /* A coarse level is wrong along its outline only. */
    if (piece->error > too_coarse * seen->tolerance)
        return rank_of_effect(
            cc_min(seen->area, sqrt((double)seen->area) * (piece->error / seen->tolerance - 1)));
    if (!piece->is_coarsest && piece->error * too_fine < relaxed_tolerance(patches, seen))
        return patches->refusals ? 0 : RANKS - 1;
    return NO_RANK;
}

bool cc_patches_plan(cc_patches *patches, const cc_pass *pass, bool is_new_view)
{
    patches->sight = pass->sight;
    patches->pass_number++;
    patches->wants.count = patches->wants_done = 0;
    patches->missing_area = 0;
    patches->seen_count = pass->sightings.count;
    patches->is_by_age_current = false;

    /* A counting sort keeps neighbours together within a rank, and their placements then pack well. */
    size_t count = pass->sightings.count, starts[RANKS + 1] = {0};
    if (!cc_list_reserve(&patches->ranks, count))
        return false;
    uint8_t *ranks = patches->ranks.items;
    for (size_t i = 0; i < count; i++)
        if ((ranks[i] = (uint8_t)rank_of(patches, &pass->sightings.items[i])) != NO_RANK)
            starts[ranks[i] + 1]++;
    for (int rank = 0; rank < RANKS; rank++)
        starts[rank + 1] += starts[rank];
    bool has_room = cc_list_reserve(&patches->wants, starts[RANKS]);
    for (size_t i = 0; has_room && i < count; i++)
        if (ranks[i] != NO_RANK)
            patches->wants.items[starts[ranks[i]]++] = pass->sightings.items[i];
    patches->wants.count = has_room ? starts[RANKS] : 0;
    if (is_new_view) {
        patches->first_pass_of_view = patches->pass_number;
        patches->refusals = 0;
    }
    return has_room;
}

static int compare_ages(const void *first, const void *second)
{
    const cc_aged *a = first, *b = second;
    return a->last_seen != b->last_seen ? (a->last_seen > b->last_seen ? 1 : -1)
                                        : (a->piece < b->piece) - (a->piece > b->piece);
}

static bool is_first_of_leaf(const cc_patches *patches, uint32_t id)
{
    const cc_piece *piece = &patches->held->pieces.items[id];
    return piece->mesh != CC_NONE && cc_map_get(&patches->first_piece_of_leaf, piece->leaf) == id;
}

static bool sort_by_age(cc_patches *patches, uint32_t before_pass)
{
    patches->by_age.count = patches->aged_done = 0;
    for (uint32_t id = 0; id < patches->held->pieces.count; id++) {
        uint32_t last_seen = patches->held->pieces.items[id].last_seen;
        if (last_seen < before_pass && is_first_of_leaf(patches, id) &&
            !cc_list_push(&patches->by_age, (cc_aged){last_seen, id}))
            return false;
    }
    if (patches->by_age.count)
        qsort(patches->by_age.items, patches->by_age.count, sizeof(cc_aged), compare_ages);
    return patches->is_by_age_current = true;
}

/* Drops leaves last seen before a pass, oldest first, until the total fits. */
static bool make_room(cc_patches *patches, cc_journal *journal, cc_cost limit, uint32_t before_pass)
{
    cc_held *held = patches->held;
    if (!cc_cost_fits(held->total, limit) && !patches->is_by_age_current)
        journal->has_failed |= !sort_by_age(patches, before_pass);
    while (!cc_cost_fits(held->total, limit) && patches->aged_done < patches->by_age.count) {
        cc_aged oldest = patches->by_age.items[patches->aged_done++];
        if (is_first_of_leaf(patches, oldest.piece) &&
            held->pieces.items[oldest.piece].last_seen == oldest.last_seen) {
            cc_map_remove(&patches->first_piece_of_leaf, held->pieces.items[oldest.piece].leaf);
            cc_held_remove_chain(held, journal, oldest.piece);
        }
    }
    return cc_cost_fits(held->total, limit);
}

bool cc_patches_make_room(cc_patches *patches, cc_journal *journal, cc_cost limit)
{
    return make_room(patches, journal, limit, patches->first_pass_of_view);
}

void cc_patches_shrink(cc_patches *patches, cc_journal *journal, cc_cost limit)
{
    patches->is_by_age_current = false;
    make_room(patches, journal, limit, UINT32_MAX);
    patches->is_by_age_current = false;
}

void cc_patches_drop_if(cc_patches *patches, cc_journal *journal,
                        bool (*is_unwanted)(void *context, const cc_scene *scene, uint64_t leaf),
                        void *context)
{
    for (uint32_t id = 0; id < patches->held->pieces.count; id++) {
        uint64_t leaf = patches->held->pieces.items[id].leaf;
        if (is_first_of_leaf(patches, id) && is_unwanted(context, patches->scene, leaf)) {
            cc_map_remove(&patches->first_piece_of_leaf, leaf);
            cc_held_remove_chain(patches->held, journal, id);
        }
    }
}

static bool order_cells(cc_patches *patches, cc_workspace *workspace, const cc_leaf *leaf,
                        const cc_sighting *seen, uint32_t first, double coarseness)
{
    const cc_held *held = patches->held;
    cc_map_clear(&workspace->piece_of_cell);
    for (uint32_t id = first; id != CC_NONE; id = held->pieces.items[id].next)
        if (!cc_map_put(&workspace->piece_of_cell, held->meshes.items[held->pieces.items[id].mesh].cell_key,
                        id))
            return false;
    if (!cc_cut_leaf(&workspace->cut, leaf, &patches->sight, seen->depth, coarseness,
                     &workspace->piece_of_cell))
        return false;
    for (size_t i = 0; i < workspace->cut.cells.count; i++) {
        const cc_cut_cell *cell = &workspace->cut.cells.items[i];
        uint32_t id = cc_map_get(&workspace->piece_of_cell, cell->key);
        double error = id == CC_NONE ? INFINITY : held->pieces.items[id].error;
        bool is_good = error <= too_coarse * cell->tolerance && error * 2 * too_fine >= cell->tolerance;
        if (!cc_list_push(&workspace->orders,
                          (cc_order){is_good ? id : CC_NONE,
                                     cc_recipe_of_cell(leaf, &cell->piece, cell->tolerance),
                                     .cell_key = cell->key}))
            return false;
    }
    return true;
}

/* Fills the workspace's orders with the pieces that the leaf should have. */
static bool order_pieces(cc_patches *patches, cc_workspace *workspace, const cc_leaf *leaf,
                         const cc_sighting *seen, uint32_t first, double coarseness)
{
    const cc_held *held = patches->held;
    bool was_split = first != CC_NONE && is_split(held, first);
    double tolerance = coarseness * seen->tolerance;
    workspace->orders.count = 0;
    if (tolerance < cc_leaf_finest_whole(leaf) * (was_split ? 2 : 1))
        return order_cells(patches, workspace, leaf, seen, first, coarseness);
    cc_order order = {CC_NONE, .recipe = cc_recipe_of_whole(leaf, tolerance)};
    if (first != CC_NONE && held->meshes.items[held->pieces.items[first].mesh].key == order.recipe.key)
        order.kept_piece = first;
    return cc_list_push(&workspace->orders, order);
}

/* Fetches the meshes that the orders lack, and works out by how much at most they change the total. */
static bool price_orders(cc_patches *patches, cc_workspace *workspace, uint32_t first, cc_cost *change)
{
    const cc_held *held = patches->held;
    *change = (cc_cost){0};
    for (uint32_t id = first; id != CC_NONE; id = held->pieces.items[id].next)
        *change = cc_cost_plus(*change, cc_held_saving(held, id), -1);
    for (size_t i = 0; i < workspace->orders.count; i++) {
        cc_order *order = &workspace->orders.items[i];
        uint32_t mesh = cc_map_get(&held->mesh_of_key, order->recipe.key);
        if (order->kept_piece != CC_NONE) {
            *change = cc_cost_plus(*change, cc_held_saving(held, order->kept_piece), 1);
        } else if (mesh != CC_NONE) {
            /* Making room may take the mesh's other users, so its own bytes always count. */
            *change = cc_cost_plus(*change, cc_held_cost_to_place(held, mesh), 1);
            change->bytes += held->meshes.items[mesh].users ? held->meshes.items[mesh].bytes : 0;
        } else if ((order->mesh = cc_mesh_cache_fetch(patches->cache, &order->recipe, &workspace->mesh))) {
            *change = cc_cost_plus(*change, cc_cost_of_mesh(order->mesh), 1);
        } else {
            return false;
        }
    }
    return true;
}

static cc_leaf painted_leaf(const cc_scene *scene, uint64_t number)
{
    cc_leaf leaf = cc_scene_leaf(scene, number);
    leaf.material = cc_scene_paint(scene, number, leaf.material);
    return leaf;
}

void cc_patches_repaint(cc_patches *patches, cc_journal *journal, const cc_scene *scene, uint32_t first_piece)
{
    const cc_piece *pieces = patches->held->pieces.items;
    const cc_leaf leaf = painted_leaf(scene, pieces[first_piece].leaf);
    uint32_t frame = cc_frame_of_leaf(patches->first_frame_of_rig, scene, pieces[first_piece].leaf);
    for (uint32_t id = first_piece; id != CC_NONE; id = pieces[id].next) {
        const cc_recipe recipe = {.error = pieces[id].error, .is_cell = is_split(patches->held, id)};
        cc_held_place_again(patches->held, journal, id, cc_placement_of(&leaf, &recipe, frame));
    }
}

static void replace_pieces(cc_patches *patches, cc_workspace *workspace, const cc_leaf *leaf, uint64_t number,
                           uint32_t first)
{
    cc_held *held = patches->held;
    cc_journal *journal = &workspace->journal;
    uint32_t frame = cc_frame_of_leaf(patches->first_frame_of_rig, patches->scene, number);
    /* A pass's number is never 0, so 0 can mark the pieces that stay. */
    for (size_t i = 0; i < workspace->orders.count; i++)
        if (workspace->orders.items[i].kept_piece != CC_NONE)
            held->pieces.items[workspace->orders.items[i].kept_piece].last_seen = 0;
    for (uint32_t id = first; id != CC_NONE; id = held->pieces.items[id].next)
        if (held->pieces.items[id].last_seen != 0)
            cc_held_remove_piece(held, journal, id);

    first = CC_NONE;
    for (size_t i = 0; i < workspace->orders.count && !journal->has_failed; i++) {
        cc_order *order = &workspace->orders.items[i];
        const cc_recipe *recipe = &order->recipe;
        if (order->kept_piece != CC_NONE) {
            held->pieces.items[order->kept_piece].next = first;
            held->pieces.items[first = order->kept_piece].last_seen = patches->pass_number;
            continue;
        }
        uint32_t mesh = order->mesh
                            ? cc_held_add_mesh(held, journal, order->mesh, recipe->key, order->cell_key)
                            : cc_map_get(&held->mesh_of_key, recipe->key);
        order->mesh = NULL;
        first = cc_held_add_piece(
            held, journal,
            (cc_piece){number, mesh, first, patches->pass_number, recipe->is_coarsest, (float)recipe->error},
            cc_placement_of(leaf, recipe, frame));
    }
    if (first == CC_NONE)
        cc_map_remove(&patches->first_piece_of_leaf, number);
    else
        journal->has_failed |= !cc_map_put(&patches->first_piece_of_leaf, number, first);
}

static bool try_to_serve(cc_patches *patches, cc_workspace *workspace, const cc_leaf *leaf,
                         const cc_sighting *seen, uint32_t first, double coarseness)
{
    cc_journal *journal = &workspace->journal;
    cc_cost change = {0};
    journal->has_failed |= !order_pieces(patches, workspace, leaf, seen, first, coarseness) ||
                           !price_orders(patches, workspace, first, &change);
    bool fits = !journal->has_failed && make_room(patches, journal, cc_cost_plus(patches->limit, change, -1),
                                                  patches->first_pass_of_view);
    if (fits)
        replace_pieces(patches, workspace, leaf, seen->leaf, first);
    for (size_t i = 0; i < workspace->orders.count; i++)
        free(workspace->orders.items[i].mesh);
    return fits;
}

void cc_patches_serve_next(cc_patches *patches, cc_workspace *workspace)
{
    const cc_sighting *seen = &patches->wants.items[patches->wants_done++];
    const cc_leaf leaf = painted_leaf(patches->scene, seen->leaf);
    uint32_t first = cc_map_get(&patches->first_piece_of_leaf, seen->leaf);
    patches->missing_area -= first == CC_NONE ? seen->area : 0;
    /* All of a rig is asked for, even what is hidden, has bricks, or is scaled to nothing for now. */
    if (leaf.material == CC_NONE || leaf.shape->kind == CC_SHAPE_MODEL ||
        (leaf.is_moving && !(fabs(cc_affine_determinant(&leaf.world_from_shape)) > 0)))
        return;
    if (first != CC_NONE) {
        try_to_serve(patches, workspace, &leaf, seen, first, 1);
        return;
    }
    /* Short of room, a coarse patch is better than none, but worse than a view mesh: it shrinks, and opens
     * gaps. */
    for (int coarseness = 1; !try_to_serve(patches, workspace, &leaf, seen, first, coarseness);
         coarseness *= 4) {
        if (patches->has_stand_in || coarseness == 4096 || workspace->journal.has_failed ||
            (workspace->orders.count && workspace->orders.items[0].recipe.is_coarsest)) {
            patches->refusals++;
            return;
        }
    }
}

void cc_patches_rest(cc_patches *patches)
{
    free(patches->wants.items);
    free(patches->by_age.items);
    free(patches->ranks.items);
    patches->ranks.items = NULL;
    patches->ranks.capacity = 0;
    patches->wants.items = NULL;
    patches->by_age.items = NULL;
    patches->wants.count = patches->wants.capacity = patches->wants_done = 0;
    patches->by_age.count = patches->by_age.capacity = patches->aged_done = 0;
    patches->is_by_age_current = false;
}

void cc_patches_free(cc_patches *patches)
{
    cc_patches_rest(patches);
    cc_map_free(&patches->first_piece_of_leaf);
    free(patches->orphans.items);
}
