/* When to connect again after a loss. client/web/connection.js follows the same rule. */
#ifndef CC_CLIENT_RETRY_H
#define CC_CLIENT_RETRY_H

#include <stdbool.h>
#include <uv.h>

/* Starts zeroed. */
typedef struct cc_retry {
    unsigned doublings;
    uint64_t first_update_ns; /* of the present connection; 0 until then */
} cc_retry;

/* The wait starts short again once a connection has proved sound. A moving view never finishes, so
 * streaming for a while is proof too. */
static inline void cc_retry_note_update(cc_retry *retry, bool is_finished)
{
    const uint64_t sound_ns = 2000000000, now_ns = uv_hrtime();
    if (!retry->first_update_ns)
        retry->first_update_ns = now_ns;
    if (is_finished || now_ns - retry->first_update_ns >= sound_ns)
        retry->doublings = 0;
}

/* From a quarter of a second to eight. The jitter keeps a server's viewers from all returning at once. */
static inline uint64_t cc_retry_take_wait_ms(cc_retry *retry)
{
    enum { FIRST_MS = 250, MOST_DOUBLINGS = 5 };
    uint64_t mean_ms = (uint64_t)FIRST_MS << retry->doublings;
    *retry = (cc_retry){.doublings = retry->doublings + (retry->doublings < MOST_DOUBLINGS)};
    return mean_ms * 3 / 4 + uv_hrtime() / 1000 % (mean_ms / 2);
}

#endif
