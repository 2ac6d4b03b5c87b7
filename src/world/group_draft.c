#include "world/group_draft.h"

#include <stdlib.h>

#include "world/formula.h"

/* A turned box fits a large cloud of balls loosely, so the balls themselves are measured, as many as a scene
 * can afford. */
static cc_extent extent_of_use(cc_scene *scene, const cc_group *group, const cc_affine *map)
{
    enum { FEWEST_BALLS = 64, MOST_MEASURED = 1 << 25 };
    cc_extent loose = cc_extent_of_box(&group->bounds, map);
    if (group->item_count < FEWEST_BALLS || group->item_count > MOST_MEASURED - scene->balls_measured)
        return loose;
    scene->balls_measured += group->item_count;
    cc_vec reach;
    for (int i = 0; i < 3; i++)
        reach.at[i] = cc_length(cc_vec_of(map->axis[0].at[i], map->axis[1].at[i], map->axis[2].at[i]));
    cc_box box = CC_NOWHERE;
    for (const cc_item *ball = group->items; ball < group->items + group->item_count; ball++) {
        if (ball->kind != CC_ITEM_BALL)
            return loose;
        cc_vec centre = cc_affine_point(map, ball->centre);
        for (int i = 0; i < 3; i++) {
            box.low.at[i] = cc_min(centre.at[i] - ball->radius * reach.at[i], box.low.at[i]);
            box.high.at[i] = cc_max(centre.at[i] + ball->radius * reach.at[i], box.high.at[i]);
        }
    }
    double shift = cc_distance(cc_box_centre(&box), cc_box_centre(&loose.box));
    return (cc_extent){.box = box, .radius = cc_min(cc_length(cc_box_half(&box)), loose.radius + shift)};
}

bool cc_group_draft_add(cc_group_draft *to, cc_scene *scene, const cc_node *node, cc_item item,
                        const cc_affine *map, cc_error *error)
{
    bool is_group = item.kind == CC_ITEM_GROUP;
    bool is_bounded = is_group ? item.group->bounded_count == item.group->item_count
                               : cc_box_is_finite(&item.shape->bounds);
    cc_extent extent = is_group ? extent_of_use(scene, item.group, map) : cc_extent_of_shape(item.shape, map);
    cc_mount mount = {.parent_from_local = *map};
    if (!cc_affine_invert(map, &mount.local_from_parent) || !(cc_largest(map->origin) < CC_FARTHEST) ||
        (is_bounded && !(extent.radius < CC_FARTHEST)))
        return cc_fail_at_node(error, node, "the size or position is too large or too small to compute with");
    to->group.leaf_count += is_group ? item.group->leaf_count : 1;
    if (to->group.leaf_count > CC_MOST_LEAVES || to->items.count >= CC_TREE_LEAF - 1)
        return cc_fail_at_node(error, node, "the world has more than 2^60 shapes, with every use counted");
    if (is_bounded || is_group)
        to->group.bounds = cc_box_union(&to->group.bounds, &extent.box);

    if (!is_group && item.shape->kind == CC_SHAPE_BALL && cc_affine_is_round(map, 3)) {
        scene->ball = item.shape;
        item = (cc_item){CC_ITEM_BALL, item.material, .centre = map->origin, .radius = extent.radius};
    } else if (!(item.mount = cc_arena_copy(&scene->arena, &mount, 1, sizeof mount))) {
        return cc_fail_memory(error);
    }
    to->all_labels |= item.first_leaf = cc_label_pack(to->label);
    extent.index = (uint32_t)to->items.count;
    bool is_added = is_bounded ? cc_list_push(&to->items, item) && cc_list_push(&to->extents, extent)
                               : cc_list_push(&to->unbounded, item);
    return is_added || cc_fail_memory(error);
}

bool cc_group_list_cavities(cc_group *group, cc_arena *arena)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < group->bounded_count; i++)
        count += cc_item_has_cavity(&group->items[i]);
    if (count == 0)
        return true;
    uint32_t *cavities = cc_arena_alloc(arena, count, sizeof *cavities);
    for (uint32_t i = 0; cavities && i < group->bounded_count; i++)
        if (cc_item_has_cavity(&group->items[i]))
            cavities[group->cavity_count++] = i;
    group->cavities = cavities;
    return cavities != NULL;
}

/* The items' indices in tree order. The extents are freed before the items are copied, since that is when a
 * large world takes the most memory. */
static uint32_t *take_order(cc_group_draft *from)
{
    uint32_t *order = calloc(from->items.count + 1, sizeof *order);
    for (size_t i = 0; order && i < from->extents.count; i++)
        order[i] = from->extents.items[i].index;
    free(from->extents.items);
    from->extents.items = NULL;
    from->extents.count = from->extents.capacity = 0;
    return order;
}

const cc_group *cc_group_draft_finish(cc_group_draft *from, cc_arena *arena)
{
    cc_group *group = &from->group;
    group->bounded_count = (uint32_t)from->items.count;
    group->item_count = (uint32_t)(from->items.count + from->unbounded.count);
    if (!cc_tree_build(&group->tree, from->extents.items, group->bounded_count, arena))
        return NULL;
    uint32_t *order = take_order(from);
    cc_item *items = order ? cc_arena_alloc(arena, group->item_count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < from->items.count; i++)
        items[i] = from->items.items[order[i]];
    free(order);
    if (!items)
        return NULL;
    for (size_t i = 0; i < from->unbounded.count; i++)
        items[from->items.count + i] = from->unbounded.items[i];
    if (!cc_naming_number_items(group, items, from->all_labels, arena))
        return NULL;
    group->items = items;
    return cc_group_list_cavities(group, arena) ? cc_arena_copy(arena, group, 1, sizeof *group) : NULL;
}

void cc_group_draft_free(cc_group_draft *done)
{
    free(done->items.items);
    free(done->unbounded.items);
    free(done->extents.items);
}
