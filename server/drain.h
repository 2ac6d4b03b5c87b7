/* How a replica leaves: it fails /readyz, gives the proxy time to notice, hands its viewers back a few at a
 * time, and waits for what is still open. For the loop thread. */
#ifndef CC_SERVER_DRAIN_H
#define CC_SERVER_DRAIN_H

#include <stdbool.h>
#include <uv.h>

#include "waiter.h"

#define CC_DRAINING_REASON "this replica is stopping"

/* Starts zeroed. Connections keep the first two up to date, whether or not it has begun. */
typedef struct cc_drain {
    cc_waiter *viewers; /* waking one hands it back */
    size_t open_count;  /* streams since their hello, and edits and queries until they are answered */
    bool refuses_calls; /* the proxy has had its time */

    uv_timer_t timer;
    uint64_t begun_ms;
    void (*on_end)(void *context);
    void *context;
} cc_drain;

/* Calls `on_end` within ten seconds, unless it is closed first. */
void cc_drain_begin(cc_drain *drain, uv_loop_t *loop, void (*on_end)(void *context), void *context);

/* Harmless if it has not begun. Keep `drain` until the loop has run out. */
void cc_drain_close(cc_drain *drain);

#endif
