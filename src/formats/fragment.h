/* Reading one node, or its `play` and `pose`, against the materials, parts and clips of a finished world. */
#ifndef CC_FORMATS_FRAGMENT_H
#define CC_FORMATS_FRAGMENT_H

#include "formats/field.h"
#include "world/world.h"

typedef struct cc_fragment {
    const cc_world *world;
    cc_arena *arena;          /* takes what is read */
    bool allows_idle_targets; /* a pose or a clip may name frames that are not there */
    cc_error *error;
} cc_fragment;

/* Fills a `node` that is zeroed but for its name, which stays unless the value gives one. `depth` is 1 for a
 * top-level node. No file is opened. */
bool cc_fragment_read_node(const cc_fragment *fragment, const cc_value *value, uint32_t depth, cc_node *node);

/* Reads the two keys as if `node` had them. Either may be absent or null. */
bool cc_fragment_read_act(const cc_fragment *fragment, cc_field play, cc_field pose, const cc_node *node,
                          cc_act *act);

#endif
