/* Turns a mover's motion into the few keys that a client needs to draw it within a tolerance. */
#ifndef CC_SAMPLE_KEYS_H
#define CC_SAMPLE_KEYS_H

#include "sample/held.h"
#include "world/movers.h"

enum { CC_MOST_TICKS = 128 };

/* A stretch of time, both ends included, in ticks of CC_TICK_SECONDS. */
typedef struct cc_ticks {
    int64_t first, last; /* at most CC_MOST_TICKS apart */
    double shift;        /* seconds added to each, so that a pause between two ticks is exact */
    bool is_continued;   /* the client already has a key at `first` */
} cc_ticks;

/* Writes a curve for each channel that moves; with `is_new`, for the others too. `tolerance` is a length in
 * the world. */
void cc_add_keys(cc_journal *journal, const cc_mover *mover, uint32_t frame, const cc_ticks *ticks,
                 double tolerance, bool is_new);

#endif
