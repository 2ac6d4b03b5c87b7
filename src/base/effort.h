/* Bounds a piece of work by the CPU time of its thread, or by its steps. A zeroed effort has no bound. */
#ifndef CC_BASE_EFFORT_H
#define CC_BASE_EFFORT_H

#include <stdbool.h>

enum { CC_SMALL_STEP = 1, CC_LARGE_STEP = 1024 }; /* the clock is read once for each large step */

typedef struct cc_effort {
    double deadline;
    int steps, most_steps; /* the second is 0 unless it is the bound */
    bool is_spent;
} cc_effort;

cc_effort cc_effort_of(double seconds); /* from now; 0 for no bound */

/* Whether the work may go on. */
bool cc_effort_spend(cc_effort *effort, int steps);

#endif
