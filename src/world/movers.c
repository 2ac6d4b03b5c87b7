#include "world/movers.h"

#include <stdlib.h>

uint32_t cc_scene_mover_of(const cc_scene *scene, uint64_t leaf)
{
    if (leaf < scene->still->leaf_count)
        return CC_NONE;
    uint32_t low = 0, high = scene->facts.mover_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(scene->movers[middle].first_leaf <= leaf ? &low : &high) = middle;
    }
    return low;
}

static bool is_bounded(const cc_group *group)
{
    return group->bounded_count == group->item_count;
}

/* The furthest that the translation strays from rest, in its own units. */
static double travel_of(const cc_binding *binding)
{
    double travel = 0;
    const double *rest = binding->rest.of[CC_TRANSLATION].at;
    for (int i = 0; i < 2; i++) {
        const cc_track *track = binding->tracks[i][CC_TRANSLATION];
        for (size_t key = 0; track && key < track->key_count; key++) {
            const double *at = track->values[key].at;
            travel = cc_max(travel, cc_length(cc_vec_of(at[0] - rest[0], at[1] - rest[1], at[2] - rest[2])));
        }
    }
    return travel;
}

bool cc_movers_measure(cc_mover *movers, uint32_t count, uint64_t first_leaf)
{
    cc_affine *at_rest = malloc((count + 1) * sizeof *at_rest);
    if (!at_rest)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        cc_mover *mover = &movers[i];
        const cc_box *bounds = &mover->group->bounds;
        cc_affine base =
            mover->parent == CC_NONE ? mover->base : cc_affine_compose(&at_rest[mover->parent], &mover->base);
        cc_affine local = cc_affine_of_steps(&mover->binding.rest);
        at_rest[i] = cc_affine_compose(&base, &local);
        mover->rig = mover->parent == CC_NONE ? i : movers[mover->parent].rig;
        mover->end = i + 1;
        mover->first_leaf = first_leaf;
        first_leaf += mover->group->leaf_count;
        mover->unit = cc_affine_stretch(&base, 3);
        mover->reach = !is_bounded(mover->group) ? INFINITY
                       : cc_box_is_empty(bounds)
                           ? 0
                           : cc_length(cc_add(cc_abs(cc_box_centre(bounds)), cc_box_half(bounds))) *
                                 cc_affine_stretch(&at_rest[i], 3);
    }
    for (uint32_t i = count; i-- > 0;) {
        const cc_mover *child = &movers[i];
        if (child->parent == CC_NONE)
            continue;
        cc_mover *parent = &movers[child->parent];
        parent->end = child->end > parent->end ? child->end : parent->end;
        parent->reach = cc_max(parent->reach,
                               child->reach + cc_distance(at_rest[i].origin, at_rest[child->parent].origin) +
                                   child->unit * travel_of(&child->binding));
    }
    free(at_rest);
    return true;
}

/* A root in the making: the bounded items fill `items` from the front, and the others from the back. */
typedef struct gathering {
    cc_group group;
    cc_item *items;
    cc_extent *extents;
    uint32_t room;
} gathering;

static void gather(gathering *to, const cc_group *group, cc_mount *mount, uint64_t first_leaf)
{
    cc_extent extent = cc_extent_of_box(&group->bounds, &mount->parent_from_local);
    to->group.leaf_count = first_leaf + group->leaf_count;
    /* A clip may scale a frame to nothing, which hides it. */
    if (group->item_count == 0 || !cc_affine_invert(&mount->parent_from_local, &mount->local_from_parent) ||
        (is_bounded(group) && !(extent.radius + cc_largest(extent.box.low) < CC_FARTHEST)))
        return;
    const cc_item item = {CC_ITEM_GROUP, CC_NONE, first_leaf, .mount = mount, .group = group};
    to->group.bounds = cc_box_union(&to->group.bounds, &extent.box);
    if (is_bounded(group)) {
        extent.index = to->group.bounded_count;
        to->extents[extent.index] = extent;
        to->items[to->group.bounded_count++] = item;
    } else {
        to->items[--to->room] = item;
    }
    to->group.item_count++;
}

static bool finish_root(cc_scene *scene, gathering *from)
{
    cc_group *root = &from->group;
    cc_item *items = cc_arena_alloc(&scene->arena, root->item_count, sizeof *items);
    if (!items || !cc_tree_build(&root->tree, from->extents, root->bounded_count, &scene->arena))
        return false;
    for (uint32_t i = 0; i < root->item_count; i++)
        items[i] = from->items[i < root->bounded_count ? from->extents[i].index
                                                       : from->room + i - root->bounded_count];
    root->items = items;
    scene->root = cc_arena_copy(&scene->arena, root, 1, sizeof *root);
    return scene->root != NULL;
}

bool cc_scene_pose(cc_scene *scene, double seconds)
{
    uint32_t count = scene->facts.mover_count;
    scene->root = scene->still;
    if (count == 0)
        return true;
    /* Only this small tree over the movers is made anew; the groups under it are never touched. */
    cc_mount *mounts = cc_arena_alloc(&scene->arena, count + 1, sizeof *mounts);
    gathering root = {{.bounds = CC_NOWHERE},
                      calloc(count + 1, sizeof(cc_item)),
                      calloc(count + 1, sizeof(cc_extent)),
                      count + 1};
    bool is_done = mounts && root.items && root.extents;
    if (is_done) {
        mounts[count].parent_from_local = CC_IDENTITY;
        gather(&root, scene->still, &mounts[count], 0);
        for (uint32_t i = 0; i < count; i++) {
            const cc_mover *mover = &scene->movers[i];
            cc_affine local = cc_binding_matrix(&mover->binding, seconds);
            local = cc_affine_compose(&mover->base, &local);
            mounts[i].parent_from_local =
                mover->parent == CC_NONE
                    ? local
                    : cc_affine_compose(&mounts[mover->parent].parent_from_local, &local);
            gather(&root, mover->group, &mounts[i], mover->first_leaf);
        }
        scene->mover_mounts = mounts;
        is_done = finish_root(scene, &root);
    }
    free(root.items);
    free(root.extents);
    return is_done;
}

cc_scene *cc_scene_at(const cc_scene *scene, double seconds)
{
    cc_scene *posed = malloc(sizeof *posed);
    if (!posed)
        return NULL;
    *posed = *scene;
    posed->arena = (cc_arena){0};
    if (cc_scene_pose(posed, seconds))
        return posed;
    cc_scene_free(posed);
    return NULL;
}
