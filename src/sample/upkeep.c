#include "sample/upkeep.h"

#include "world/movers.h"
#include "world/survey.h"

/* Searching more leaves than this for a model costs more than making its bricks again. */
enum { MOST_SEARCHED = 1 << 14 };

static void outdate(cc_sites *sites, uint32_t id, const cc_box *box)
{
    cc_site *site = cc_site_at(sites, id);
    /* A brick reaches a little past its site. */
    cc_box own = cc_site_box(site);
    own = cc_box_around(cc_box_centre(&own), cc_scale(cc_box_half(&own), 1.125));
    own = cc_box_intersection(&own, box);
    if (cc_box_is_empty(&own))
        return;
    site->is_stale = site->state == CC_SITE_HELD;
    site->dense_at = 0;
    for (int i = 0; i < 8; i++)
        if (site->children[i] != CC_NONE)
            outdate(sites, site->children[i], box);
}

static void outdate_cut(cc_bricks *bricks, const cc_box *box)
{
    uint32_t tree = cc_map_get(&bricks->tree_of_leaf, CC_CUT_LEAF);
    if (tree != CC_NONE && bricks->trees.items[tree].root != CC_NONE)
        outdate(&bricks->sites, bricks->trees.items[tree].root, box);
}

typedef struct search {
    const cc_scene *scene;
    const cc_map *taken;
    cc_leaf sought;
    uint64_t found;
    int left;
} search;

static bool look_at(void *context, const cc_found_leaf *found)
{
    search *s = context;
    if (found->shape->key == s->sought.shape->key && cc_map_get(s->taken, found->number) == CC_NONE) {
        cc_leaf leaf = cc_scene_leaf(s->scene, found->number);
        bool is_same =
            !leaf.is_moving && cc_is_same(leaf.mover_from_shape.origin, s->sought.mover_from_shape.origin);
        for (int i = 0; i < 3; i++)
            is_same &= cc_is_same(leaf.mover_from_shape.axis[i], s->sought.mover_from_shape.axis[i]);
        s->found = is_same ? found->number : UINT64_MAX;
    }
    return s->found == UINT64_MAX && --s->left > 0;
}

/* Gives a tree, which is not in the map, to its model's twin in the next scene. */
static bool hand_on(cc_bricks *bricks, uint32_t id, const cc_scene *old, const cc_scene *next)
{
    cc_brick_tree *tree = &bricks->trees.items[id];
    search s = {next, &bricks->tree_of_leaf, cc_scene_leaf(old, tree->leaf), UINT64_MAX, MOST_SEARCHED};
    cc_box box = cc_box_mapped(&s.sought.shape->bounds, &s.sought.world_from_shape);
    if (!s.sought.is_moving && cc_box_is_finite(&box))
        cc_scene_survey_within(CC_LOCAL_EFFORT, next, &box, look_at, &s);
    if (s.found == UINT64_MAX || !cc_map_put(&bricks->tree_of_leaf, s.found, id))
        return false;
    tree->leaf = s.found;
    return true;
}

void cc_upkeep_change_scene(cc_bricks *bricks, const cc_scene *old, const cc_scene *next,
                            const cc_box *changed)
{
    bool is_repainted = old->scrutiny.palette.key != next->scrutiny.palette.key;
    for (uint32_t id = 0; id < bricks->trees.count; id++) {
        const cc_brick_tree *tree = &bricks->trees.items[id];
        if (tree->root == CC_NONE)
            continue;
        if (is_repainted || (tree->leaf == CC_CUT_LEAF && old->scrutiny.cut_key != next->scrutiny.cut_key))
            cc_bricks_retire(bricks, id);
        else if (tree->leaf != CC_CUT_LEAF && !cc_scene_keeps_leaf(old, next, tree->leaf))
            cc_map_remove(&bricks->tree_of_leaf, tree->leaf);
    }
    for (uint32_t id = 0; id < bricks->trees.count; id++) {
        const cc_brick_tree *tree = &bricks->trees.items[id];
        if (tree->root != CC_NONE && cc_map_get(&bricks->tree_of_leaf, tree->leaf) != id &&
            !hand_on(bricks, id, old, next))
            cc_bricks_retire(bricks, id);
    }
    outdate_cut(bricks, changed);
}

bool cc_upkeep_follow_movers(cc_bricks *bricks, const cc_scene *posed)
{
    bool is_met = false;
    size_t layer_count = posed->layer_count ? posed->layer_count : 1;
    for (size_t i = 0; posed->scrutiny.cut_key && i < layer_count; i++) {
        const cc_scene *layer = posed->layer_count ? posed->layers[i].scene : posed;
        for (uint32_t j = 0; j < layer->facts.mover_count; j++) {
            const cc_group *group = layer->movers[j].group;
            if (group->item_count == 0)
                continue;
            bool is_bounded = group->bounded_count == group->item_count;
            cc_box box = is_bounded ? cc_box_mapped(&group->bounds, &layer->mover_mounts[j].parent_from_local)
                                    : CC_EVERYWHERE;
            if (is_bounded && cc_removal_covers(&posed->scrutiny.removal, &box) != CC_MAYBE)
                continue;
            outdate_cut(bricks, &box);
            is_met = true;
        }
    }
    return is_met;
}
