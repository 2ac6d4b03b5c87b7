/* What the parts of a soak share. */
#ifndef TESTS_SOAK_RUN_H
#define TESTS_SOAK_RUN_H

#include "proto/decode.h"
#include "support/check.h"

typedef struct run {
    int port;
    double now_seconds;
    cc_wire_decoder *decoder;
    size_t guests, updates, views, edits, queries, saves;
    double slowest_view_seconds; /* since the last sample */
} run;

static inline int random_index(uint64_t *seed, int count)
{
    return (int)random_between(seed, 0, count);
}

static inline bool one_in(uint64_t *seed, int count)
{
    return random_index(seed, count) == 0;
}

#endif
