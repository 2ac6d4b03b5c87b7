/* Coarse meshes lie inside their balls, and many small ones add up to a sieve. So in a dense view they are
 * placed larger. */
#ifndef CC_SAMPLE_SWELLING_H
#define CC_SAMPLE_SWELLING_H

#include "sample/patches.h"

/* What a new placement of the leaf is scaled by; mostly 1. */
double cc_swelling_of(const cc_patches *patches, const cc_leaf *leaf, const cc_recipe *recipe);

/* What a held piece of the leaf is scaled by when it is placed again. It keeps within the piece's error. */
double cc_swelling_held(const cc_piece *piece, const cc_leaf *leaf);

/* A hidden ball gets no finer level, so on approach its swollen mesh would poke through what hides it. This
 * drops those, and grains that have gone unseen. Call it after each plan, before anything is placed. */
void cc_swelling_sweep(cc_patches *patches, cc_journal *journal);

#endif
