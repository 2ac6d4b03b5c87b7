/* Turns a node's shape, with all that cuts it, into the surfaces and terms of a solid. */
#ifndef CC_WORLD_FORMULA_H
#define CC_WORLD_FORMULA_H

#include "base/list.h"
#include "geometry/solid.h"
#include "world/world.h"

/* Zeroed before its first use, and reused from node to node. */
typedef struct cc_formula {
    CC_LIST(cc_surface) surfaces; /* without their bounds */
    CC_LIST(cc_term) terms;
} cc_formula;

/* Replaces the contents of `formula`. The node has a shape other than triangles; its transform,
 * its `use` and its children play no part. */
bool cc_formula_of_node(cc_formula *formula, const cc_world *world, const cc_node *node, cc_error *error);
void cc_formula_free(cc_formula *formula);

#endif
