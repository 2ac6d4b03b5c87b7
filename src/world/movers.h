/* The frames of a scene that clips move. Each carries one group: all that hangs rigidly on it. */
#ifndef CC_WORLD_MOVERS_H
#define CC_WORLD_MOVERS_H

#include "world/binding.h"
#include "world/layout.h"

enum { CC_MOST_MOVERS = (1 << 18) - 1 };

/* Its matrix is its parent's, times `base`, times its binding's. A mover's descendants come straight
 * after it, and so do their leaves. One with no parent, and those, make a rig. */
typedef struct cc_mover {
    uint32_t parent, rig; /* CC_NONE and its own index at the top of a rig */
    uint32_t end;         /* the index after its last descendant */
    cc_affine base;
    cc_binding binding;
    const cc_group *group;
    uint64_t first_leaf;
    /* At rest and in the world: how far its shapes and descendants extend, and the size of a unit of
     * translation. */
    double reach, unit;
    const struct cc_body *body; /* NULL unless it is one; it then has no parent, and no scale */
    uint64_t steering;          /* if this is not 0, variants that agree in it move the rig alike */
} cc_mover;

/* A rig, as found by one of its leaves. */
typedef struct cc_rig {
    const cc_mover *movers; /* its top first */
    uint32_t count, member; /* the second says which of them carries that leaf */
    uint64_t first_leaf, leaf_count;
} cc_rig;

/* False if the leaf is still, or not in the scene. */
bool cc_scene_rig_of(const cc_scene *scene, uint64_t leaf, cc_rig *rig);

/* Given their parents, bases, bindings and groups, works out the rest. False when memory runs out. */
bool cc_movers_measure(cc_mover *movers, uint32_t count, uint64_t first_leaf);

/* As cc_scene_pose_times() for a scene that is not joined, with the pose kept in `arena`. */
bool cc_movers_pose(cc_scene *scene, cc_times times, cc_arena *arena);

#endif
