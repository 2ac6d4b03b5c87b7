#include "world/survey.h"

typedef struct survey {
    const cc_scene *scene;
    bool (*visit)(void *, const cc_found_leaf *);
    void *context;
    cc_effort *effort;
} survey;

/* A group being searched. */
typedef struct level {
    const cc_group *group;
    cc_box box;
    const cc_mount *mount; /* NULL where its space is the world's */
    uint64_t first_leaf;
    uint32_t material;
} level;

static bool search_group(const survey *search, const level *at);

cc_mount cc_item_mount(const cc_item *item, const cc_mount *group_mount)
{
    cc_mount step;
    if (item->kind == CC_ITEM_BALL) {
        double r = item->radius;
        step =
            (cc_mount){{{{{r, 0, 0}}, {{0, r, 0}}, {{0, 0, r}}}, item->centre},
                       {{{{1 / r, 0, 0}}, {{0, 1 / r, 0}}, {{0, 0, 1 / r}}}, cc_scale(item->centre, -1 / r)}};
    } else {
        step = *item->mount;
    }
    return !group_mount
               ? step
               : (cc_mount){cc_affine_compose(&group_mount->parent_from_local, &step.parent_from_local),
                            cc_affine_compose(&step.local_from_parent, &group_mount->local_from_parent)};
}

static bool search_item(const survey *search, const level *at, const cc_item *item)
{
    if (!cc_effort_spend(search->effort, CC_SMALL_STEP))
        return false;
    if (item->kind == CC_ITEM_BALL) {
        cc_vec nearest;
        for (int i = 0; i < 3; i++)
            nearest.at[i] = cc_clamp(item->centre.at[i], at->box.low.at[i], at->box.high.at[i]);
        if (cc_distance(nearest, item->centre) > item->radius * (1 + 1e-12))
            return true;
    }
    const cc_found_leaf found = {
        at->first_leaf + item->first_leaf, item->kind == CC_ITEM_BALL ? search->scene->ball : item->shape,
        item->material == CC_NONE ? at->material : item->material, cc_item_mount(item, at->mount)};
    if (item->kind != CC_ITEM_GROUP)
        return search->visit(search->context, &found);
    return search_group(search,
                        &(level){item->group, cc_box_mapped(&at->box, &item->mount->local_from_parent),
                                 &found.mount, found.number, found.material});
}

/* Cavities have been searched already. */
static bool search_bounded(const survey *search, const level *at, const cc_item *item)
{
    return (at->group->cavity_count && cc_item_has_cavity(item)) || search_item(search, at, item);
}

/* `centre` and `half` give the box in the tree's units. */
static bool search_node(const survey *search, const level *at, uint32_t index, cc_vec centre, cc_vec half)
{
    const cc_tree_node *node = &at->group->tree.nodes[index];
    for (int slot = 0; slot < CC_TREE_WIDTH; slot++) {
        bool meets = node->radius[slot] >= 0;
        for (int i = 0; i < 3; i++)
            meets &= fabs(node->centre[i][slot] - centre.at[i]) <= node->half[i][slot] + half.at[i];
        uint32_t child = node->child[slot];
        if (meets &&
            !(child & CC_TREE_LEAF ? search_bounded(search, at, &at->group->items[child & ~CC_TREE_LEAF])
                                   : search_node(search, at, child, centre, half)))
            return false;
    }
    return true;
}

static bool search_group(const survey *search, const level *at)
{
    const cc_group *group = at->group;
    for (uint32_t i = group->bounded_count; i < group->item_count; i++)
        if (!search_item(search, at, &group->items[i]))
            return false;
    for (uint32_t i = 0; i < group->cavity_count; i++)
        if (!search_item(search, at, &group->items[group->cavities[i]]))
            return false;
    double scale = 1 / group->tree.unit;
    return group->bounded_count == 0 ||
           search_node(search, at, 0, cc_scale(cc_sub(cc_box_centre(&at->box), group->tree.origin), scale),
                       cc_scale(cc_box_half(&at->box), scale));
}

bool cc_scene_survey(const cc_scene *scene, const cc_box *box, bool (*visit)(void *, const cc_found_leaf *),
                     void *context)
{
    return cc_scene_survey_within(&(cc_effort){0}, scene, box, visit, context);
}

bool cc_scene_survey_within(cc_effort *effort, const cc_scene *scene, const cc_box *box,
                            bool (*visit)(void *, const cc_found_leaf *), void *context)
{
    return search_group(&(survey){scene, visit, context, effort},
                        &(level){scene->root, *box, .material = (uint32_t)scene->facts.material_count - 1});
}
