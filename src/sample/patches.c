#include "sample/patches.h"

#include <stdlib.h>

#include "sample/coarseness.h"
#include "sample/grains.h"
#include "sample/placement.h"
#include "sample/swelling.h"

/* A sparse pass misses many of the specks in sight, so one is not given up for another until this many have.
 */
enum { SPECK_PATIENCE_PASSES = 12, OTHER_PATIENCE_PASSES = 2 };
enum { AGES = 256, MOST_REFUSALS_IN_A_ROW = 64 };

static bool is_first_of_leaf(const cc_patches *patches, uint32_t id)
{
    const cc_piece *piece = &patches->held->pieces.items[id];
    return piece->mesh != CC_NONE && cc_map_get(&patches->first_piece_of_leaf, piece->leaf) == id;
}

/* Oldest first. Recent passes have a class each, and then each doubling of age has eight. */
static int age_class_of(const cc_patches *patches, const cc_piece *piece)
{
    uint32_t age = patches->pass_number - piece->last_seen;
    int halvings = 0;
    for (; age >= 16; age /= 2)
        halvings++;
    return AGES - 1 - (8 * halvings + (int)age);
}

static bool is_patch_seen_before(const cc_piece *piece, uint32_t pass)
{
    return piece->last_seen < pass && piece->mesh != CC_NONE && piece->leaf != UINT64_MAX;
}

static bool sort_by_age(cc_patches *patches, uint32_t before_pass)
{
    const cc_piece *pieces = patches->held->pieces.items;
    size_t count = patches->held->pieces.count, starts[AGES + 1] = {0};
    patches->by_age.count = patches->aged_done = 0;
    for (size_t id = 0; id < count; id++)
        if (is_patch_seen_before(&pieces[id], before_pass))
            starts[age_class_of(patches, &pieces[id]) + 1]++;
    for (int age = 0; age < AGES; age++)
        starts[age + 1] += starts[age];
    if (!cc_list_reserve(&patches->by_age, starts[AGES]))
        return false;
    patches->by_age.count = starts[AGES];
    /* Ids are given out most visible first, so among equals the last goes first. */
    for (uint32_t id = (uint32_t)count; id-- > 0;)
        if (is_patch_seen_before(&pieces[id], before_pass))
            patches->by_age.items[starts[age_class_of(patches, &pieces[id])]++] =
                (cc_aged){pieces[id].last_seen, id};
    return patches->is_by_age_current = true;
}

/* Drops leaves last seen before a pass, oldest first, until the total fits. */
static bool make_room(cc_patches *patches, cc_journal *journal, cc_cost limit, uint32_t before_pass)
{
    cc_held *held = patches->held;
    if (!cc_cost_fits(held->total, limit) && !patches->is_by_age_current)
        journal->has_failed |= !sort_by_age(
            patches, before_pass > patches->first_pass_of_view ? before_pass : patches->first_pass_of_view);
    while (!cc_cost_fits(held->total, limit) && patches->aged_done < patches->by_age.count &&
           patches->by_age.items[patches->aged_done].last_seen < before_pass) {
        cc_aged oldest = patches->by_age.items[patches->aged_done++];
        const cc_piece *piece = &held->pieces.items[oldest.piece];
        cc_map *owners = piece->is_grain ? &patches->piece_of_grain : &patches->first_piece_of_leaf;
        if (piece->last_seen == oldest.last_seen && piece->mesh != CC_NONE &&
            cc_map_get(owners, piece->leaf) == oldest.piece) {
            cc_map_remove(owners, piece->leaf);
            cc_held_remove_chain(held, journal, oldest.piece);
        }
    }
    return cc_cost_fits(held->total, limit);
}

bool cc_patches_make_room_for(cc_patches *patches, cc_journal *journal, const cc_sighting *seen,
                              cc_cost change)
{
    uint32_t patience = !cc_patches_are_moving(patches) ? 0
                        : seen->is_speck                ? SPECK_PATIENCE_PASSES
                                                        : OTHER_PATIENCE_PASSES;
    return make_room(patches, journal, cc_cost_plus(patches->limit, change, -1),
                     patches->first_pass_of_view > patience ? patches->first_pass_of_view - patience : 0);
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
        bool is_good = error <= CC_TOO_COARSE * cell->tolerance && error * 2 * CC_TOO_FINE >= cell->tolerance;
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
    bool was_split = first != CC_NONE && cc_held_is_split(held, first);
    double tolerance = coarseness * seen->tolerance;
    workspace->orders.count = 0;
    if (tolerance < cc_leaf_finest_whole(leaf) * (was_split ? 2 : 1))
        return order_cells(patches, workspace, leaf, seen, first, coarseness);
    cc_order order = {CC_NONE, .recipe = cc_recipe_of_whole(leaf, tolerance)};
    /* A ball with the right mesh may still have been enlarged too much for this view. */
    if (first != CC_NONE && held->meshes.items[held->pieces.items[first].mesh].key == order.recipe.key &&
        (leaf->shape->kind != CC_SHAPE_BALL ||
         held->pieces.items[first].error <= CC_TOO_COARSE * cc_max(tolerance, order.recipe.error)))
        order.kept_piece = first;
    return cc_list_push(&workspace->orders, order);
}

/* Fetches the meshes that the orders lack, and works out by how much at most they change the total. */
static cc_fetch_outcome price_orders(cc_patches *patches, cc_workspace *workspace, uint32_t first,
                                     cc_cost *change)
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
        } else {
            cc_fetch_outcome outcome =
                cc_mesh_cache_fetch(patches->cache, &order->recipe, &workspace->mesh, &order->mesh);
            if (outcome != CC_FETCHED)
                return outcome;
            *change = cc_cost_plus(*change, cc_cost_of_mesh(order->mesh), 1);
        }
    }
    return CC_FETCHED;
}

static cc_leaf painted_leaf(const cc_scene *scene, uint64_t number)
{
    cc_leaf leaf = cc_scene_leaf(scene, number);
    leaf.material = cc_scene_paint(scene, number, leaf.material);
    return leaf;
}

static cc_placement placement_of(const cc_leaf *leaf, const cc_recipe *recipe, uint32_t frame,
                                 double swelling)
{
    cc_placement placement = cc_placement_of(leaf, recipe, frame);
    for (int i = 0; i < 3; i++)
        placement.world_from_mesh.axis[i] = cc_scale(placement.world_from_mesh.axis[i], swelling);
    return placement;
}

void cc_patches_repaint(cc_patches *patches, cc_journal *journal, const cc_scene *scene, uint32_t first_piece)
{
    const cc_piece *pieces = patches->held->pieces.items;
    const cc_leaf leaf = painted_leaf(scene, pieces[first_piece].leaf);
    uint32_t frame = cc_frame_of_leaf(patches->first_frame_of_rig, scene, pieces[first_piece].leaf);
    for (uint32_t id = first_piece; id != CC_NONE; id = pieces[id].next) {
        const cc_recipe recipe = {.error = pieces[id].error, .is_cell = cc_held_is_split(patches->held, id)};
        cc_held_place_again(patches->held, journal, id,
                            placement_of(&leaf, &recipe, frame, cc_swelling_held(&pieces[id], &leaf)));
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
        double swelling = cc_swelling_of(patches, leaf, recipe);
        patches->has_swollen |= swelling > 1;
        double error =
            swelling > 1 ? cc_max(recipe->error, (swelling - 1) * cc_leaf_error_scale(leaf)) : recipe->error;
        first = cc_held_add_piece(held, journal,
                                  (cc_piece){number, mesh, first, patches->pass_number, recipe->is_coarsest,
                                             .is_swollen = swelling > 1, .error = (float)error},
                                  placement_of(leaf, recipe, frame, swelling));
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
    patches->was_intricate = cc_shape_is_intricate(leaf->shape);
    workspace->mesh.effort = cc_effort_of(patches->was_intricate ? workspace->most_meshing_seconds : 0);
    cc_fetch_outcome outcome = order_pieces(patches, workspace, leaf, seen, first, coarseness)
                                   ? price_orders(patches, workspace, first, &change)
                                   : CC_FETCH_NO_MEMORY;
    workspace->mesh.effort = (cc_effort){0};
    journal->has_failed |= outcome == CC_FETCH_NO_MEMORY;
    patches->is_waiting = outcome == CC_FETCH_BUSY;
    bool fits = outcome == CC_FETCHED && !journal->has_failed &&
                cc_patches_make_room_for(patches, journal, seen, change);
    if (fits)
        replace_pieces(patches, workspace, leaf, seen->leaf, first);
    for (size_t i = 0; i < workspace->orders.count; i++)
        free(workspace->orders.items[i].mesh);
    return fits;
}

static void serve(cc_patches *patches, cc_workspace *workspace, const cc_sighting *seen, uint32_t first)
{
    /* Once the budget is plainly full, specks are not worth pricing. */
    if (first == CC_NONE && seen->is_speck && patches->refusals_in_a_row >= MOST_REFUSALS_IN_A_ROW) {
        patches->refusals++;
        return;
    }
    const cc_leaf leaf = painted_leaf(patches->scene, seen->leaf);
    /* All of a rig is asked for, even what is hidden, has bricks, or is scaled to nothing for now. */
    if (leaf.material == CC_NONE || leaf.shape->kind == CC_SHAPE_MODEL ||
        (leaf.is_moving && !(fabs(cc_affine_determinant(&leaf.world_from_shape)) > 0)))
        return;
    double coarseness = cc_coarseness_at(patches->pressure, seen);
    if (first != CC_NONE) {
        try_to_serve(patches, workspace, &leaf, seen, first, coarseness);
        return;
    }
    if (cc_grains_suit(patches, &leaf, seen)) {
        bool is_shown =
            cc_grains_find(patches, &leaf, seen) != CC_NONE || cc_grains_add(patches, workspace, &leaf, seen);
        patches->refusals += !is_shown;
        return;
    }
    /* Short of room, a coarse patch is better than none, but worse than a view mesh: it shrinks, and opens
     * gaps. */
    for (int attempt = 0;
         !try_to_serve(patches, workspace, &leaf, seen, first, ldexp(coarseness, 2 * attempt)); attempt++) {
        if (patches->is_waiting)
            return;
        if (patches->has_stand_in || attempt == 6 || workspace->journal.has_failed ||
            (workspace->orders.count && workspace->orders.items[0].recipe.is_coarsest)) {
            patches->refusals++;
            patches->refusals_in_a_row++;
            return;
        }
    }
    patches->refusals_in_a_row = 0;
}

void cc_patches_serve_next(cc_patches *patches, cc_workspace *workspace)
{
    cc_sighting *next = &patches->wants.items[patches->wants_done],
                *last = &patches->wants.items[patches->wants.count - 1];
    const cc_sighting seen = *next;
    uint32_t first = cc_map_get(&patches->first_piece_of_leaf, seen.leaf);
    patches->is_waiting = patches->was_intricate = false;
    serve(patches, workspace, &seen, first);
    if (patches->is_waiting) {
        *next = *last;
        *last = seen;
    } else {
        patches->wants_done++;
        patches->missing_area -= first == CC_NONE ? seen.area : 0;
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
    cc_map_free(&patches->piece_of_grain);
    free(patches->orphans.items);
}
