/* Chooses the shortest form that places a mesh well within its error. */
#ifndef CC_SAMPLE_PLACEMENT_H
#define CC_SAMPLE_PLACEMENT_H

#include "sample/viewer.h"

/* Leaves `id` and `mesh` zero. */
cc_placement cc_placement_of(const cc_leaf *leaf, const cc_recipe *recipe, uint32_t frame);

#endif
