/* A scene that changes is a run of snapshots, each joined from layers. A change builds one small
 * layer anew and shares the rest, and a viewer that moves to the next snapshot is sent the difference. */
#ifndef CC_WORLD_LAYERS_H
#define CC_WORLD_LAYERS_H

#include "world/scene.h"

typedef struct cc_layer {
    const cc_scene *scene;
    /* The number of its first leaf. A layer keeps its numbers for life, and they are never used again,
     * so take them from a counter that grows by cc_scene_leaf_count(). Keep it below 2^63. */
    uint64_t first_leaf;
} cc_layer;

uint64_t cc_scene_leaf_count(const cc_scene *scene);

/* A scene of all the layers, which it retains. There is at least one, they come in any order, and all
 * have the same materials; the first gives the title, looks and camera. A layer that is itself joined
 * brings its own layers, numbered as they were. NULL when memory runs out. */
cc_scene *cc_scene_join(const cc_layer *layers, size_t count);

/* Whether the layers' nodes are few enough to be built together, as they may be in another run. */
bool cc_scene_check_totals(const cc_scene *joined, cc_error *error);

#endif
