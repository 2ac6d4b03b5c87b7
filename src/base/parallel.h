/* Shares a loop among threads. The process has one allowance of them, so loops that nest or run side by side
 * never take more than that together. */
#ifndef CC_BASE_PARALLEL_H
#define CC_BASE_PARALLEL_H

#include <stddef.h>

/* How many threads a loop may use, its caller's included; 1 at first. Call it while no loop runs. */
void cc_parallel_allow(size_t thread_count);

/* Calls `step` once for each index below `count`, in any order, and returns when all are done. Steps that
 * find no spare thread run on the caller's. */
void cc_parallel_for(size_t count, void (*step)(void *context, size_t index), void *context);

#endif
