#include "world/movers.h"

#include <stdlib.h>

#include "world/roots.h"

bool cc_scene_rig_of(const cc_scene *scene, uint64_t leaf, cc_rig *rig)
{
    uint64_t number = leaf;
    scene = scene->facts.mover_count ? cc_scene_layer_of(scene, &leaf) : NULL;
    if (!scene || leaf < scene->still->leaf_count)
        return false;
    uint32_t low = 0, high = scene->facts.mover_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(scene->movers[middle].first_leaf <= leaf ? &low : &high) = middle;
    }
    uint32_t top = scene->movers[low].rig;
    const cc_mover *first = &scene->movers[top], *last = &scene->movers[first->end - 1];
    *rig = (cc_rig){first, first->end - top, low - top, number - leaf + first->first_leaf,
                    last->first_leaf + last->group->leaf_count - first->first_leaf};
    return true;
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

bool cc_scene_pose(cc_scene *scene, double seconds)
{
    return cc_scene_pose_times(scene, (cc_times){seconds, seconds});
}

bool cc_scene_pose_times(cc_scene *scene, cc_times times)
{
    return cc_movers_pose(scene, times, &scene->arena);
}

bool cc_movers_pose(cc_scene *scene, cc_times times, cc_arena *arena)
{
    uint32_t count = scene->facts.mover_count;
    scene->root = scene->still;
    if (count == 0)
        return true;
    cc_root_draft root;
    cc_mount *mounts =
        cc_root_begin_in(&root, count + 1, arena) ? cc_arena_alloc(arena, count + 1, sizeof *mounts) : NULL;
    if (mounts) {
        mounts[count].parent_from_local = CC_IDENTITY;
        cc_root_add(&root, scene->still, &mounts[count], 0);
    }
    for (uint32_t i = 0; mounts && i < count; i++) {
        const cc_mover *mover = &scene->movers[i];
        cc_affine local =
            cc_binding_matrix(&mover->binding, mover->body ? times.body_seconds : times.clip_seconds);
        local = cc_affine_compose(&mover->base, &local);
        mounts[i].parent_from_local =
            mover->parent == CC_NONE ? local
                                     : cc_affine_compose(&mounts[mover->parent].parent_from_local, &local);
        cc_root_add(&root, mover->group, &mounts[i], mover->first_leaf);
    }
    scene->mover_mounts = mounts;
    scene->root = cc_root_end(&root, mounts ? arena : NULL);
    return scene->root != NULL;
}
