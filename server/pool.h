/* Worker threads that take jobs in the order they came, and hand them back to the loop thread. A job that
 * comes again soon after a long turn counts as having come later. While a turn overruns, a spare thread
 * takes its worker's place, so that the system shares the CPU between it and the rest. */
#ifndef CC_SERVER_POOL_H
#define CC_SERVER_POOL_H

#include <uv.h>

#include "trace/render.h"
#include "translate.h"

typedef struct cc_pool cc_pool;

enum { CC_SPARE_COUNT = 7 }; /* what a server has, besides one for each worker */

/* One thread's own memory. */
typedef struct cc_worker {
    cc_workspace *workspace;
    cc_update_writer *writer;
    cc_tracer *tracer; /* for picks */
} cc_worker;

/* From cc_pool_submit() until `finish` is called, the job belongs to the pool. */
typedef struct cc_job {
    void (*run)(void *context, cc_worker *worker); /* on a worker; skipped if the pool stops first */
    void (*finish)(void *context);                 /* on the loop thread, always */
    void *context;
    struct cc_job *next;
    uint64_t turn_ns;          /* when it counts as having come; zero at first */
    uint64_t suspect_until_ns; /* it has overrun, and until then is expected to again; likewise */
} cc_job;

/* All of these are for the loop thread. NULL on failure. Spares are started when they are first needed. */
cc_pool *cc_pool_create(uv_loop_t *loop, size_t worker_count, size_t spare_count, cc_error *error);

/* False, and the job is left alone, once the pool has been stopped. */
bool cc_pool_submit(cc_pool *pool, cc_job *job);

/* Waits for the jobs that are running, then finishes every job. */
void cc_pool_stop(cc_pool *pool);

/* Call after cc_pool_stop(), once the loop has run out. Accepts NULL. */
void cc_pool_free(cc_pool *pool);

#endif
