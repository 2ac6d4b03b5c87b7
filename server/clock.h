#ifndef CC_SERVER_CLOCK_H
#define CC_SERVER_CLOCK_H

#include <uv.h>

/* A steady clock, the same on every thread. */
static inline double cc_clock_seconds(void)
{
    return (double)uv_hrtime() * 1e-9;
}

#endif
