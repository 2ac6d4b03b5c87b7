#include "pool.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* After a turn, a job gives way to those that come within so many times its length. So while others want a
 * worker, it takes about that part of one. The limit keeps all waits alike under a heavy load. */
static const uint64_t handicap = 16, most_handicap_ns = 400000000;
static const uint64_t lull_ns = 1000000000;

typedef struct queue {
    cc_job *first, *last;
} queue;

typedef struct thread {
    uv_thread_t id;
    cc_pool *pool;
    cc_worker worker;
} thread;

struct cc_pool {
    uv_async_t handback;
    uv_cond_t has_work;
    uv_mutex_t lock; /* guards all but the threads below it */
    queue waiting, done;
    uint64_t worked_ns; /* when the last job ended */
    bool has_worked;    /* since the last lull */
    bool is_stopped;
    size_t thread_count;
    thread threads[];
};

static void push(queue *jobs, cc_job *job)
{
    job->next = NULL;
    *(jobs->first ? &jobs->last->next : &jobs->first) = job;
    jobs->last = job;
}

static void push_in_turn(queue *jobs, cc_job *job)
{
    if (!jobs->first || jobs->last->turn_ns <= job->turn_ns) {
        push(jobs, job);
        return;
    }
    cc_job **link = &jobs->first;
    while ((*link)->turn_ns <= job->turn_ns)
        link = &(*link)->next;
    job->next = *link;
    *link = job;
}

/* With the lock held. glibc keeps what a rush has freed, unless it is asked to give that back. */
static void await_work(cc_pool *pool)
{
    if (!pool->has_worked) {
        uv_cond_wait(&pool->has_work, &pool->lock);
    } else if (uv_cond_timedwait(&pool->has_work, &pool->lock, lull_ns) == UV_ETIMEDOUT && pool->has_worked &&
               uv_hrtime() - pool->worked_ns >= lull_ns) {
        pool->has_worked = false;
#ifdef __GLIBC__
        uv_mutex_unlock(&pool->lock);
        malloc_trim(0);
        uv_mutex_lock(&pool->lock);
#endif
    }
}

static void work(void *argument)
{
    thread *self = argument;
    cc_pool *pool = self->pool;
    uv_mutex_lock(&pool->lock);
    while (!pool->is_stopped) {
        cc_job *job = pool->waiting.first;
        if (!job) {
            await_work(pool);
            continue;
        }
        pool->waiting.first = job->next;
        uv_mutex_unlock(&pool->lock);
        uint64_t started_ns = uv_hrtime();
        job->run(job->context, &self->worker);
        uint64_t ended_ns = uv_hrtime(), handicap_ns = handicap * (ended_ns - started_ns);
        job->turn_ns = ended_ns + (handicap_ns < most_handicap_ns ? handicap_ns : most_handicap_ns);
        uv_mutex_lock(&pool->lock);
        pool->has_worked = true;
        pool->worked_ns = ended_ns;
        push(&pool->done, job);
        /* Signalled outside the lock, or the loop thread would wake only to wait for it. */
        uv_mutex_unlock(&pool->lock);
        uv_async_send(&pool->handback);
        uv_mutex_lock(&pool->lock);
    }
    uv_mutex_unlock(&pool->lock);
}

static void finish_all(cc_pool *pool, queue *jobs)
{
    uv_mutex_lock(&pool->lock);
    cc_job *job = jobs->first;
    jobs->first = NULL;
    uv_mutex_unlock(&pool->lock);
    while (job) {
        cc_job *next = job->next;
        job->finish(job->context);
        job = next;
    }
}

static void on_handback(uv_async_t *async)
{
    cc_pool *pool = async->data;
    finish_all(pool, &pool->done);
}

static void free_worker(cc_worker *worker)
{
    cc_workspace_free(worker->workspace);
    cc_update_writer_free(worker->writer);
    cc_tracer_free(worker->tracer);
}

static int add_thread(cc_pool *pool)
{
    thread *added = &pool->threads[pool->thread_count];
    *added = (thread){.pool = pool,
                      .worker = {cc_workspace_create(), cc_update_writer_create(), cc_tracer_create()}};
    bool has_memory = added->worker.workspace && added->worker.writer && added->worker.tracer;
    int status = has_memory ? uv_thread_create(&added->id, work, added) : UV_ENOMEM;
    if (status)
        free_worker(&added->worker);
    else
        pool->thread_count++;
    return status;
}

static void end_threads(cc_pool *pool)
{
    uv_mutex_lock(&pool->lock);
    pool->is_stopped = true;
    uv_cond_broadcast(&pool->has_work);
    uv_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++) {
        uv_thread_join(&pool->threads[i].id);
        free_worker(&pool->threads[i].worker);
    }
}

static cc_pool *allocate_pool(size_t worker_count)
{
    cc_pool *pool = calloc(1, sizeof *pool + worker_count * sizeof *pool->threads);
    if (pool && !uv_mutex_init(&pool->lock)) {
        if (!uv_cond_init(&pool->has_work))
            return pool;
        uv_mutex_destroy(&pool->lock);
    }
    free(pool);
    return NULL;
}

cc_pool *cc_pool_create(uv_loop_t *loop, size_t worker_count, cc_error *error)
{
    cc_pool *pool = allocate_pool(worker_count);
    if (!pool) {
        cc_fail_memory(error);
        return NULL;
    }
    int status = 0;
    while (!status && pool->thread_count < worker_count)
        status = add_thread(pool);
    if (!status)
        status = uv_async_init(loop, &pool->handback, on_handback);
    if (status) {
        cc_fail(error, "cannot start %zu workers: %s", worker_count, uv_strerror(status));
        end_threads(pool);
        cc_pool_free(pool);
        return NULL;
    }
    pool->handback.data = pool;
    return pool;
}

bool cc_pool_submit(cc_pool *pool, cc_job *job)
{
    /* Only this thread writes the flag, so it may read it without the lock. */
    if (pool->is_stopped)
        return false;
    uint64_t now_ns = uv_hrtime();
    if (job->turn_ns < now_ns)
        job->turn_ns = now_ns;
    uv_mutex_lock(&pool->lock);
    push_in_turn(&pool->waiting, job);
    uv_mutex_unlock(&pool->lock);
    uv_cond_signal(&pool->has_work);
    return true;
}

void cc_pool_stop(cc_pool *pool)
{
    end_threads(pool);
    finish_all(pool, &pool->done);
    finish_all(pool, &pool->waiting);
    uv_close((uv_handle_t *)&pool->handback, NULL);
}

void cc_pool_free(cc_pool *pool)
{
    if (!pool)
        return;
    uv_cond_destroy(&pool->has_work);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}
