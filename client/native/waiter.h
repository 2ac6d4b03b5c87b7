/* Sleeps on SDL's events and a libuv loop at once. A thread watches the loop's descriptor, and does
 * nothing but post an SDL event when it is ready. */
#ifndef CC_NATIVE_WAITER_H
#define CC_NATIVE_WAITER_H

#include <stdatomic.h>
#include <uv.h>

#include "proto/messages.h"

typedef struct cc_waiter {
    uv_loop_t *loop;
    uv_thread_t thread;
    int orders[2]; /* a pipe: a byte tells the thread to watch once, and its end to stop */
    atomic_bool is_watching;
} cc_waiter;

bool cc_waiter_start(cc_waiter *waiter, uv_loop_t *loop, cc_wire_error *error);

/* Returns when SDL or the loop may have work, and at the latest after `most_ms` unless that is -1. */
void cc_waiter_wait(cc_waiter *waiter, int most_ms);

void cc_waiter_stop(cc_waiter *waiter);

#endif
