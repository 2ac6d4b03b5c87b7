#include "world/roots.h"

#include <stdlib.h>

bool cc_root_begin(cc_root_draft *draft, uint32_t most_groups)
{
    *draft = (cc_root_draft){{.bounds = CC_NOWHERE},
                             calloc(most_groups, sizeof(cc_item)),
                             calloc(most_groups, sizeof(cc_extent)),
                             .room = most_groups};
    return draft->items && draft->extents;
}

bool cc_root_begin_in(cc_root_draft *draft, uint32_t most_groups, cc_arena *arena)
{
    *draft = (cc_root_draft){{.bounds = CC_NOWHERE},
                             cc_arena_alloc(arena, most_groups, sizeof(cc_item)),
                             cc_arena_alloc(arena, most_groups, sizeof(cc_extent)),
                             most_groups,
                             true};
    return draft->items && draft->extents;
}

static void place(cc_root_draft *draft, const cc_item *item, cc_extent extent, bool is_bounded)
{
    if (is_bounded || item->kind == CC_ITEM_GROUP)
        draft->group.bounds = cc_box_union(&draft->group.bounds, &extent.box);
    if (is_bounded) {
        extent.index = draft->group.bounded_count;
        draft->extents[extent.index] = extent;
        draft->items[draft->group.bounded_count++] = *item;
    } else {
        draft->items[--draft->room] = *item;
    }
    draft->group.item_count++;
}

void cc_root_add(cc_root_draft *draft, const cc_group *group, cc_mount *mount, uint64_t first_leaf)
{
    cc_extent extent = cc_extent_of_box(&group->bounds, &mount->parent_from_local);
    bool is_bounded = group->bounded_count == group->item_count;
    draft->group.leaf_count = first_leaf + group->leaf_count;
    /* A clip may scale a frame to nothing, which hides it. */
    if (group->item_count == 0 || !cc_affine_invert(&mount->parent_from_local, &mount->local_from_parent) ||
        (is_bounded && !(extent.radius + cc_largest(extent.box.low) < CC_FARTHEST)))
        return;
    place(draft, &(cc_item){CC_ITEM_GROUP, CC_NONE, first_leaf, .mount = mount, .group = group}, extent,
          is_bounded);
}

void cc_root_add_item(cc_root_draft *draft, const cc_item *item)
{
    if (item->kind == CC_ITEM_BALL) {
        double r = item->radius;
        place(draft, item, (cc_extent){cc_box_around(item->centre, cc_vec_of(r, r, r)), .radius = r}, true);
    } else if (item->kind == CC_ITEM_SHAPE) {
        place(draft, item, cc_extent_of_shape(item->shape, &item->mount->parent_from_local),
              cc_box_is_finite(&item->shape->bounds));
    } else {
        place(draft, item, cc_extent_of_box(&item->group->bounds, &item->mount->parent_from_local),
              item->group->bounded_count == item->group->item_count);
    }
}

const cc_group *cc_root_end(cc_root_draft *draft, cc_arena *arena)
{
    cc_group *root = &draft->group;
    cc_item *items = arena ? cc_arena_alloc(arena, root->item_count, sizeof *items) : NULL;
    bool is_built = items && cc_tree_build(&root->tree, draft->extents, root->bounded_count, arena);
    for (uint32_t i = 0; is_built && i < root->item_count; i++)
        items[i] = draft->items[i < root->bounded_count ? draft->extents[i].index
                                                        : draft->room + i - root->bounded_count];
    root->items = items;
    if (!draft->is_in_arena) {
        free(draft->items);
        free(draft->extents);
    }
    return is_built && cc_group_list_cavities(root, arena) ? cc_arena_copy(arena, root, 1, sizeof *root)
                                                           : NULL;
}
