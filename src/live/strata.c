#include "live/strata.h"

#include <stdlib.h>

#include "world/tree.h"

enum { LARGE_WEIGHT = 2000, SMALL_WEIGHT = 64, MOST_SMALL_LAYERS = 32, DEEPEST_SPLIT = 48 };
static const uint64_t leaf_limit = 1ULL << 63;

struct cc_stratum {
    cc_layer layer;
    size_t weight, count;
    bool is_small;
    cc_branch *branches[]; /* at least one, and all alike in `has_own_play` */
};

bool cc_layer_build(cc_layer *layer, const cc_world *world, cc_nodes nodes, uint64_t *next_leaf,
                    cc_error *error)
{
    cc_world subset = *world;
    subset.nodes = nodes;
    cc_scene *scene = cc_scene_build(&subset, error);
    if (!scene)
        return false;
    if (cc_scene_leaf_count(scene) >= leaf_limit - *next_leaf) {
        cc_scene_free(scene);
        cc_fail(error, "2^63 shapes have been built, with every use counted; restart the server");
        return false;
    }
    *layer = (cc_layer){scene, *next_leaf};
    *next_leaf += cc_scene_leaf_count(scene);
    return true;
}

static void free_stratum(cc_stratum *stratum)
{
    if (stratum)
        cc_scene_free(stratum->layer.scene);
    free(stratum);
}

static bool make_stratum(cc_strata *strata, cc_branch *const *branches, size_t count, bool is_small,
                         cc_shift *shift, cc_error *error)
{
    if (!count)
        return true;
    cc_stratum *made = calloc(1, sizeof *made + count * sizeof *branches);
    cc_node *nodes = malloc(count * sizeof *nodes);
    if (!made || !nodes || !cc_list_push(&shift->made, made)) {
        free(made);
        free(nodes);
        return cc_fail_memory(error);
    }
    made->count = count;
    made->is_small = is_small;
    for (size_t i = 0; i < count; i++) {
        made->branches[i] = branches[i];
        made->weight += branches[i]->weight;
        nodes[i] = *branches[i]->root;
    }
    cc_world world = *strata->world;
    if (branches[0]->has_own_play)
        world.act = NULL;
    bool ok = cc_layer_build(&made->layer, &world, (cc_nodes){nodes, count}, strata->next_leaf, error);
    free(nodes);
    return ok;
}

/* Some point of the branch. Sizes are not known until it is built, and neighbours are all that matter. */
static cc_vec position_of(const cc_node *node)
{
    cc_affine map = cc_node_parent_from_local(node);
    while (node->shape == CC_KEY_NONE && node->children.count) {
        node = node->children.items;
        cc_affine local = cc_node_parent_from_local(node);
        map = cc_affine_compose(&map, &local);
    }
    cc_affine inner = CC_IDENTITY;
    if (node->shape == CC_KEY_TRIANGLES && node->triangles->point_count)
        inner.origin = node->triangles->points[0];
    cc_vec position = cc_affine_compose(&map, &inner).origin;
    return cc_length(position) < 1e50 ? position : cc_vec_of(0, 0, 0);
}

typedef struct splitter {
    cc_strata *strata;
    cc_branch *const *branches; /* by the extents' indices */
    cc_shift *shift;
    cc_error *error;
} splitter;

static bool split(const splitter *work, cc_extent *extents, uint32_t count, int depth)
{
    size_t weight = 0;
    for (uint32_t i = 0; i < count; i++)
        weight += work->branches[extents[i].index]->weight;
    if (count > 1 && weight > LARGE_WEIGHT) {
        uint32_t lower = depth < DEEPEST_SPLIT ? cc_extents_split(extents, count) : count / 2;
        return split(work, extents, lower, depth + 1) &&
               split(work, extents + lower, count - lower, depth + 1);
    }
    cc_branch **members = malloc((count + 1) * sizeof *members);
    if (!members)
        return cc_fail_memory(work->error);
    for (uint32_t i = 0; i < count; i++)
        members[i] = work->branches[extents[i].index];
    bool ok = make_stratum(work->strata, members, count, false, work->shift, work->error);
    free(members);
    return ok;
}

static bool make_compact_strata(cc_strata *strata, const cc_branches *branches, cc_shift *shift,
                                cc_error *error)
{
    cc_extent *extents = malloc((branches->count + 1) * sizeof *extents);
    if (!extents)
        return cc_fail_memory(error);
    bool ok = true;
    for (int has_own_play = 0; ok && has_own_play < 2; has_own_play++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < branches->count; i++) {
            if (branches->items[i]->has_own_play != has_own_play)
                continue;
            cc_vec position = position_of(branches->items[i]->root);
            extents[count++] = (cc_extent){{position, position}, .index = i};
        }
        ok = split(&(splitter){strata, branches->items, shift, error}, extents, count, 0);
    }
    free(extents);
    return ok;
}

static bool make_room(cc_strata *strata, const cc_shift *shift, cc_error *error)
{
    return cc_list_reserve(&strata->layers, shift->made.count) || cc_fail_memory(error);
}

bool cc_strata_fill(cc_strata *strata, const cc_branches *branches, cc_error *error)
{
    cc_shift shift = {0};
    bool ok = cc_layer_build(&strata->looks, strata->world, (cc_nodes){0}, strata->next_leaf, error) &&
              make_compact_strata(strata, branches, &shift, error) && make_room(strata, &shift, error);
    if (ok)
        cc_strata_apply(strata, &shift);
    cc_shift_discard(&shift);
    return ok;
}

static bool is_dropped(const cc_shift *shift, const cc_stratum *stratum)
{
    for (size_t i = 0; i < shift->dropped.count; i++)
        if (shift->dropped.items[i] == stratum)
            return true;
    return false;
}

/* Drops the stratum, and adds its branches, but for `old`, to `freed`. */
static bool dissolve(cc_stratum *stratum, const cc_branch *old, cc_branches *freed, cc_shift *shift,
                     cc_error *error)
{
    bool has_room = cc_list_push(&shift->dropped, stratum);
    for (size_t i = 0; i < stratum->count; i++)
        has_room &= stratum->branches[i] == old || cc_list_push(freed, stratum->branches[i]);
    return has_room || cc_fail_memory(error);
}

static bool can_take(const cc_stratum *stratum, const cc_branch *old, const cc_branch *new)
{
    size_t weight = stratum->weight - (old && old->stratum == stratum ? old->weight : 0);
    return stratum->is_small &&
           stratum->branches[0]->has_own_play == new->has_own_play &&weight + new->weight <= SMALL_WEIGHT;
}

static cc_stratum *find_home(const cc_strata *strata, const cc_branch *old, const cc_branch *new)
{
    if (old && can_take(old->stratum, old, new))
        return old->stratum;
    for (size_t i = 0; i < strata->layers.count; i++)
        if (can_take(strata->layers.items[i], old, new))
            return strata->layers.items[i];
    return NULL;
}

/* Small layers overlap each other, so many of them would slow the tracer. */
static bool settle_if_crowded(cc_strata *strata, cc_shift *shift, cc_error *error)
{
    size_t small_count = 0;
    for (size_t i = 0; i < strata->layers.count; i++)
        small_count += strata->layers.items[i]->is_small;
    if (small_count < MOST_SMALL_LAYERS)
        return true;
    cc_branches freed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < strata->layers.count; i++)
        if (strata->layers.items[i]->is_small && !is_dropped(shift, strata->layers.items[i]))
            ok = dissolve(strata->layers.items[i], NULL, &freed, shift, error);
    ok = ok && make_compact_strata(strata, &freed, shift, error);
    free(freed.items);
    return ok;
}

bool cc_strata_plan(cc_strata *strata, const cc_branch *old, cc_branch *new, cc_shift *shift, cc_error *error)
{
    cc_stratum *home = new ? find_home(strata, old, new) : NULL;
    cc_branches left = {0}, joined = {0};
    bool ok = true;
    if (old && old->stratum != home)
        ok = dissolve(old->stratum, old, &left, shift, error) &&
             make_stratum(strata, left.items, left.count, old->stratum->is_small, shift, error);
    if (ok && new)
        ok = (home ? dissolve(home, old, &joined, shift, error) : settle_if_crowded(strata, shift, error)) &&
             (cc_list_push(&joined, new) || cc_fail_memory(error)) &&
             make_stratum(strata, joined.items, joined.count, true, shift, error);
    free(left.items);
    free(joined.items);
    return ok && make_room(strata, shift, error);
}

cc_scene *cc_strata_join(const cc_strata *strata, const cc_shift *shift)
{
    cc_layer *layers = malloc((1 + strata->layers.count + shift->made.count) * sizeof *layers);
    if (!layers)
        return NULL;
    size_t count = 0;
    layers[count++] = strata->looks;
    for (size_t i = 0; i < strata->layers.count; i++)
        if (!is_dropped(shift, strata->layers.items[i]))
            layers[count++] = strata->layers.items[i]->layer;
    for (size_t i = 0; i < shift->made.count; i++)
        layers[count++] = shift->made.items[i]->layer;
    cc_scene *scene = cc_scene_join(layers, count);
    free(layers);
    return scene;
}

void cc_strata_apply(cc_strata *strata, cc_shift *shift)
{
    size_t count = 0;
    for (size_t i = 0; i < strata->layers.count; i++)
        if (!is_dropped(shift, strata->layers.items[i]))
            strata->layers.items[count++] = strata->layers.items[i];
    for (size_t i = 0; i < shift->made.count; i++) {
        cc_stratum *made = strata->layers.items[count++] = shift->made.items[i];
        for (size_t j = 0; j < made->count; j++)
            made->branches[j]->stratum = made;
    }
    strata->layers.count = count;
    *shift = (cc_shift){.made = shift->dropped, .dropped = shift->made};
    cc_shift_discard(shift);
}

static void free_list(cc_stratum_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free_stratum(list->items[i]);
    free(list->items);
}

void cc_shift_discard(cc_shift *shift)
{
    free_list(&shift->made);
    free(shift->dropped.items);
    *shift = (cc_shift){0};
}

void cc_strata_free(cc_strata *strata)
{
    free_list(&strata->layers);
    cc_scene_free(strata->looks.scene);
}
