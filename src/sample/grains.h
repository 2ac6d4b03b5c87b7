/* Where shapes are so much finer than a moving camera's rays that every pass finds new ones, all those in one
 * cube of a grid are shown by one grain: an octahedron, in the paint of the first that was hit. Grains are
 * held like patches and are right from any side. They go when the camera rests. */
#ifndef CC_SAMPLE_GRAINS_H
#define CC_SAMPLE_GRAINS_H

#include "sample/patches.h"

/* Turns grains on or off, and sizes them, from the areas that the last plan found. */
void cc_grains_review(cc_patches *patches);

/* Whether a sighted leaf that has no patch is for a grain to show. */
bool cc_grains_suit(const cc_patches *patches, const cc_leaf *leaf, const cc_sighting *seen);

/* The piece of the grain that shows such a leaf, or CC_NONE. */
uint32_t cc_grains_find(const cc_patches *patches, const cc_leaf *leaf, const cc_sighting *seen);

/* Holds a grain for the leaf, which has none. False if there is no room. */
bool cc_grains_add(cc_patches *patches, cc_workspace *workspace, const cc_leaf *leaf,
                   const cc_sighting *seen);

void cc_grains_drop(cc_patches *patches, cc_journal *journal);

#endif
