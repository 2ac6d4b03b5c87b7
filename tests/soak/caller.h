/* One request to the API, which may be spoiled or abandoned. */
#ifndef TESTS_SOAK_CALLER_H
#define TESTS_SOAK_CALLER_H

#include "line.h"
#include "run.h"

typedef struct caller {
    line line;
    char title[64];
    bool is_patient, resets;
    double leave_seconds;
    size_t *tally; /* of its kind's successes; may be NULL */
} caller;

void caller_begin(caller *call, run *soak, uint64_t *seed);
/* Closes its line once it is answered or gives up. A patient one fails the test unless it is answered. */
void caller_act(caller *call, const run *soak);

/* Saves world.yaml, in place or by renaming, and unless it `must_load`, sometimes spoiled. */
void save_world(uint64_t *seed, bool must_load);

#endif
