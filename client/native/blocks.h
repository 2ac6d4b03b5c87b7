/* Draws many placements of many meshes in a few calls, by copying each into a large block. Copies are
 * only appended. A removed one leaves a hole, and a block that is largely holes is given up. */
#ifndef CC_NATIVE_BLOCKS_H
#define CC_NATIVE_BLOCKS_H

#include "client/native/geometry.h"

/* Start it zeroed but for `has_edges`. */
typedef struct cc_blocks {
    bool has_edges;
    struct cc_block *newest; /* the head of a list, and the only one that grows */
    cc_wire_buffer copies;   /* by placement id */
    cc_draft unsent;         /* the end of the newest block */
} cc_blocks;

/* Replaces any copy that the placement has. False if memory runs out. */
bool cc_blocks_add(cc_blocks *blocks, uint32_t placement, const cc_draft *draft);

/* Does nothing if it has no copy. */
void cc_blocks_remove(cc_blocks *blocks, uint32_t placement);

bool cc_blocks_has(const cc_blocks *blocks, uint32_t placement);

/* Frees the wasteful blocks. Returns whether that removed any copies, which must then be added again. */
bool cc_blocks_evict(cc_blocks *blocks);

/* Returns how many calls it took. */
unsigned cc_blocks_draw(cc_blocks *blocks, cc_primitive primitive);

/* Leaves it empty, and fit for use. */
void cc_blocks_free(cc_blocks *blocks);

#endif
