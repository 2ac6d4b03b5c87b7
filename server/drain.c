#include "drain.h"

enum {
    NOTICE_MS = 1000, /* docker/haproxy.cfg needs half of this */
    SPREAD_MS = 2000, /* first pictures are costly, so the other replicas should not get them all at once */
    LONGEST_MS = 10000,
    TICK_MS = 20,
};

static size_t count_waiters(const cc_waiter *waiter)
{
    size_t count = 0;
    for (; waiter; waiter = waiter->next)
        count++;
    return count;
}

/* An even share of those left for each tick that remains, and at least one. */
static void hand_some_back(cc_drain *drain, uint64_t elapsed_ms)
{
    const uint64_t end_ms = NOTICE_MS + SPREAD_MS;
    uint64_t ticks = elapsed_ms < end_ms ? (end_ms - elapsed_ms) / TICK_MS + 1 : 1;
    for (uint64_t due = (count_waiters(drain->viewers) + ticks - 1) / ticks; due && drain->viewers; due--) {
        cc_waiter *viewer = drain->viewers;
        cc_waiter_cancel(viewer);
        viewer->wake(viewer->context);
    }
}

static void on_tick(uv_timer_t *timer)
{
    cc_drain *drain = timer->data;
    uint64_t elapsed_ms = uv_now(timer->loop) - drain->begun_ms;
    drain->refuses_calls = true;
    hand_some_back(drain, elapsed_ms);
    if (drain->open_count == 0 || elapsed_ms >= LONGEST_MS)
        drain->on_end(drain->context);
}

void cc_drain_begin(cc_drain *drain, uv_loop_t *loop, void (*on_end)(void *context), void *context)
{
    drain->begun_ms = uv_now(loop);
    drain->on_end = on_end;
    drain->context = context;
    uv_timer_init(loop, &drain->timer);
    drain->timer.data = drain;
    uv_timer_start(&drain->timer, on_tick, NOTICE_MS, TICK_MS);
}

void cc_drain_close(cc_drain *drain)
{
    if (drain->on_end)
        uv_close((uv_handle_t *)&drain->timer, NULL);
}
