/* The load tool's steady clock, and timers in its units. */
#ifndef CC_LOAD_TIMING_H
#define CC_LOAD_TIMING_H

#include <math.h>
#include <uv.h>

static inline double cc_load_now_seconds(void)
{
    return (double)uv_hrtime() * 1e-9;
}

static inline void cc_load_start_timer(uv_timer_t *timer, uv_timer_cb callback, double seconds)
{
    uv_update_time(timer->loop);
    uv_timer_start(timer, callback, (uint64_t)fmax(ceil(seconds * 1000), 1), 0);
}

#endif
