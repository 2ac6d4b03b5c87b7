/* How a thread of this folder sleeps until it has work, or must end. */
#ifndef CC_SERVER_REPLICA_BELL_H
#define CC_SERVER_REPLICA_BELL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

typedef struct cc_bell {
    uv_mutex_t lock; /* its owner may guard more with it */
    uv_cond_t sound;
    bool has_rung;
    atomic_bool is_closing;
} cc_bell;

static inline bool cc_bell_init(cc_bell *bell)
{
    return !uv_mutex_init(&bell->lock) && !uv_cond_init(&bell->sound);
}

static inline void cc_bell_destroy(cc_bell *bell)
{
    uv_cond_destroy(&bell->sound);
    uv_mutex_destroy(&bell->lock);
}

static inline void cc_bell_ring(cc_bell *bell)
{
    uv_mutex_lock(&bell->lock);
    bell->has_rung = true;
    uv_cond_signal(&bell->sound);
    uv_mutex_unlock(&bell->lock);
}

/* Once it has returned, a thread that holds the lock and finds the bell open may use the loop's handles. */
static inline void cc_bell_close(cc_bell *bell)
{
    bell->is_closing = true;
    cc_bell_ring(bell);
}

static inline void cc_bell_wait(cc_bell *bell, uint64_t most_ms)
{
    uv_mutex_lock(&bell->lock);
    if (!bell->has_rung && !bell->is_closing)
        uv_cond_timedwait(&bell->sound, &bell->lock, most_ms * 1000000);
    bell->has_rung = false;
    uv_mutex_unlock(&bell->lock);
}

#endif
