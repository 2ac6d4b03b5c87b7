#include "trace/frustum.h"

enum { SIDES = 4, MOST_GROUPS = 1024 };

typedef struct survey {
    const cc_scene *scene;
    bool (*visit)(void *, const cc_found_leaf *);
    void *context;
    int groups_left;
} survey;

/* The pyramid, in the space of a group being searched. */
typedef struct pyramid {
    const cc_group *group;
    const cc_mount *mount; /* NULL where that space is the world's */
    uint64_t first_leaf;
    cc_vec apex, inwards[SIDES]; /* the second are of unit length */
} pyramid;

static bool search_group(survey *search, const pyramid *at);

static bool search_item(survey *search, const pyramid *at, const cc_item *item)
{
    const cc_found_leaf found = {at->first_leaf + item->first_leaf,
                                 item->kind == CC_ITEM_BALL ? search->scene->ball : item->shape, CC_NONE,
                                 cc_item_mount(item, at->mount)};
    if (item->kind != CC_ITEM_GROUP)
        return search->visit(search->context, &found);
    /* Uses of uses can reach into the pyramid without end, though none of their leaves do. */
    if (search->groups_left-- == 0)
        return false;
    pyramid inner = {item->group, &found.mount, found.number,
                     .apex = cc_affine_point(&item->mount->local_from_parent, at->apex)};
    const cc_vec *axis = item->mount->parent_from_local.axis;
    for (int i = 0; i < SIDES; i++)
        inner.inwards[i] = cc_unit(cc_vec_of(cc_dot(axis[0], at->inwards[i]), cc_dot(axis[1], at->inwards[i]),
                                             cc_dot(axis[2], at->inwards[i])));
    return search_group(search, &inner);
}

/* `apex` is in the tree's units. */
static bool search_node(survey *search, const pyramid *at, uint32_t index, cc_vec apex)
{
    const cc_tree_node *node = &at->group->tree.nodes[index];
    for (int slot = 0; slot < CC_TREE_WIDTH; slot++) {
        cc_vec offset = cc_sub(cc_vec_of(node->centre[0][slot], node->centre[1][slot], node->centre[2][slot]),
                               apex),
               half = cc_vec_of(node->half[0][slot], node->half[1][slot], node->half[2][slot]);
        bool is_outside = node->radius[slot] < 0;
        for (int i = 0; i < SIDES && !is_outside; i++)
            is_outside = cc_dot(at->inwards[i], offset) <
                         -cc_min(cc_dot(cc_abs(at->inwards[i]), half), node->radius[slot]);
        uint32_t child = node->child[slot];
        if (!is_outside &&
            !(child & CC_TREE_LEAF ? search_item(search, at, &at->group->items[child & ~CC_TREE_LEAF])
                                   : search_node(search, at, child, apex)))
            return false;
    }
    return true;
}

static bool search_group(survey *search, const pyramid *at)
{
    const cc_group *group = at->group;
    for (uint32_t i = group->bounded_count; i < group->item_count; i++)
        if (!search_item(search, at, &group->items[i]))
            return false;
    return group->bounded_count == 0 ||
           search_node(search, at, 0, cc_scale(cc_sub(at->apex, group->tree.origin), 1 / group->tree.unit));
}

/* Of the plane through the eye and a line of the screen, `pixels` along `across` from the middle. */
static cc_vec normal_of(const cc_lens *lens, cc_vec across, double pixels, double sign)
{
    return cc_scale(cc_unit(cc_add_scaled(across, lens->forward, -pixels * lens->pixel)), sign);
}

bool cc_frustum_survey(const cc_scene *scene, const cc_lens *lens, const cc_grid *grid,
                       bool (*visit)(void *, const cc_found_leaf *), void *context)
{
    /* Half a step to spare on each side covers rounding. */
    double left = grid->x - 0.5 * (grid->spacing + lens->width),
           top = grid->y - 0.5 * (grid->spacing + lens->height);
    const pyramid whole = {scene->root, .apex = lens->eye,
                           .inwards = {normal_of(lens, lens->right, left, 1),
                                       normal_of(lens, lens->right, left + grid->columns * grid->spacing, -1),
                                       normal_of(lens, lens->down, top, 1),
                                       normal_of(lens, lens->down, top + grid->rows * grid->spacing, -1)}};
    return search_group(&(survey){scene, visit, context, MOST_GROUPS}, &whole);
}
