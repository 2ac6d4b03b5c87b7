#include "pool.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "queue.h"
#include "trace/tracer.h"

/* After a turn, a job gives way to those that come within so many times its length. So while others want a
 * worker, it takes about that part of one. The limit keeps all waits alike under a heavy load. */
static const uint64_t handicap = 16, most_handicap_ns = 400000000;
static const uint64_t lull_ns = 1000000000;
/* Several times a viewer's longest ordinary turn. */
static const uint64_t overrun_ns = 100000000, watch_ms = 50;
/* A job stays suspect for so many times the length of its overrun. */
static const uint64_t suspicion = 8;

typedef CC_QUEUE(cc_job) queue;

typedef struct thread {
    uv_thread_t id;
    cc_pool *pool;
    cc_worker worker;
    uint64_t started_ns; /* of the turn in hand; 0 for none. The pool's lock guards this and the next two */
    bool has_overrun, is_suspect;
} thread;

struct cc_pool {
    uv_async_t handback;
    uv_timer_t watch; /* runs while jobs wait */
    size_t worker_count, spare_count;
    uv_cond_t has_work, needs_spare;
    uv_mutex_t lock; /* guards all but the threads below it */
    queue waiting, done;
    uint64_t worked_ns; /* when the last job ended */
    bool has_worked;    /* since the last lull */
    bool is_stopped;
    size_t overrun_count,
        costly_count; /* of the turns in hand; a costly one has overrun, or is a suspect's */
    size_t thread_count;
    thread threads[]; /* the workers, and then the spares that have been needed */
};

static void push_in_turn(queue *jobs, cc_job *job)
{
    if (!jobs->first || jobs->last->turn_ns <= job->turn_ns) {
        cc_queue_push(jobs, job);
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

/* With the lock held, as for the next three. The first threads that have not overrun are on duty. */
static bool is_on_duty(const cc_pool *pool, const thread *self)
{
    size_t index = (size_t)(self - pool->threads), ahead = 0;
    for (size_t i = 0; index >= pool->worker_count && i < index; i++)
        ahead += !pool->threads[i].has_overrun;
    return ahead < pool->worker_count;
}

/* Suspects may not take so many threads that too few spares are left. NULL if no job can start. */
static cc_job *begin_turn(cc_pool *pool, thread *self)
{
    uint64_t now_ns = uv_hrtime();
    bool bars_suspects = pool->costly_count >= pool->worker_count + pool->spare_count / 4;
    cc_job **link = &pool->waiting.first, *before = NULL;
    for (; bars_suspects && *link && (*link)->suspect_until_ns > now_ns; link = &before->next)
        before = *link;
    cc_job *job = *link;
    if (!job)
        return NULL;
    if (!(*link = job->next))
        pool->waiting.last = before;
    self->started_ns = now_ns;
    self->is_suspect = job->suspect_until_ns > now_ns;
    pool->costly_count += self->is_suspect;
    return job;
}

static void end_turn(cc_pool *pool, thread *self, cc_job *job)
{
    uint64_t ended_ns = uv_hrtime(), length_ns = ended_ns - self->started_ns;
    job->turn_ns =
        ended_ns + (handicap * length_ns < most_handicap_ns ? handicap * length_ns : most_handicap_ns);
    if (length_ns >= overrun_ns)
        job->suspect_until_ns = ended_ns + suspicion * length_ns;
    pool->overrun_count -= self->has_overrun;
    pool->costly_count -= self->has_overrun || self->is_suspect;
    self->started_ns = 0;
    self->has_overrun = self->is_suspect = false;
    pool->has_worked = true;
    pool->worked_ns = ended_ns;
    cc_queue_push(&pool->done, job);
}

static void note_overruns(cc_pool *pool)
{
    uint64_t now_ns = uv_hrtime();
    for (thread *at = pool->threads; at < pool->threads + pool->thread_count; at++) {
        if (at->started_ns && !at->has_overrun && now_ns - at->started_ns >= overrun_ns) {
            at->has_overrun = true;
            pool->overrun_count++;
            pool->costly_count += !at->is_suspect;
        }
    }
}

static void free_worker(cc_worker *worker)
{
    cc_workspace_free(worker->workspace);
    cc_update_writer_free(worker->writer);
    cc_tracer_free(worker->tracer);
    *worker = (cc_worker){0};
}

/* Unless it already has its memory. False if there is none. */
static bool equip(cc_worker *worker)
{
    if (worker->workspace)
        return true;
    *worker = (cc_worker){cc_workspace_create(), cc_update_writer_create(), cc_tracer_create()};
    if (worker->workspace && worker->writer && worker->tracer)
        cc_tracer_ration(worker->tracer);
    else
        free_worker(worker);
    return worker->workspace != NULL;
}

/* With the lock held. A spare waits apart from the workers, and keeps no memory while it is off duty. */
static void stand_by(cc_pool *pool, thread *self)
{
    if (self->worker.workspace && !is_on_duty(pool, self)) {
        uv_mutex_unlock(&pool->lock);
        free_worker(&self->worker);
        uv_mutex_lock(&pool->lock);
    } else {
        uv_cond_wait(&pool->needs_spare, &pool->lock);
    }
}

static void work(void *argument)
{
    thread *self = argument;
    cc_pool *pool = self->pool;
    uv_mutex_lock(&pool->lock);
    while (!pool->is_stopped) {
        cc_job *job = is_on_duty(pool, self) && equip(&self->worker) ? begin_turn(pool, self) : NULL;
        if (!job) {
            if (self < pool->threads + pool->worker_count)
                await_work(pool);
            else
                stand_by(pool, self);
            continue;
        }
        uv_mutex_unlock(&pool->lock);
        job->run(job->context, &self->worker);
        uv_mutex_lock(&pool->lock);
        bool had_overrun = self->has_overrun;
        end_turn(pool, self, job);
        /* Signalled outside the lock, or the loop thread would wake only to wait for it. */
        uv_mutex_unlock(&pool->lock);
        uv_async_send(&pool->handback);
        if (had_overrun)
            uv_cond_broadcast(&pool->needs_spare);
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

static int add_thread(cc_pool *pool)
{
    thread *added = &pool->threads[pool->thread_count];
    *added = (thread){.pool = pool};
    int status = equip(&added->worker) ? uv_thread_create(&added->id, work, added) : UV_ENOMEM;
    if (status)
        free_worker(&added->worker);
    else
        pool->thread_count++;
    return status;
}

static void on_watch(uv_timer_t *timer)
{
    cc_pool *pool = timer->data;
    uv_mutex_lock(&pool->lock);
    note_overruns(pool);
    bool has_waiting = pool->waiting.first != NULL;
    size_t spares = pool->overrun_count < pool->spare_count ? pool->overrun_count : pool->spare_count;
    uv_mutex_unlock(&pool->lock);
    if (!has_waiting) {
        uv_timer_stop(timer);
        return;
    }
    /* If there is no thread to be had, the jobs only wait longer. */
    while (pool->thread_count < pool->worker_count + spares && !add_thread(pool)) {
    }
    /* A spare that goes off duty may leave behind a suspect that the workers had to pass over. */
    uv_cond_broadcast(&pool->has_work);
    uv_cond_broadcast(&pool->needs_spare);
}

static void end_threads(cc_pool *pool)
{
    uv_mutex_lock(&pool->lock);
    pool->is_stopped = true;
    uv_cond_broadcast(&pool->has_work);
    uv_cond_broadcast(&pool->needs_spare);
    uv_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++) {
        uv_thread_join(&pool->threads[i].id);
        free_worker(&pool->threads[i].worker);
    }
}

static cc_pool *allocate_pool(size_t most_threads)
{
    cc_pool *pool = calloc(1, sizeof *pool + most_threads * sizeof *pool->threads);
    if (pool && !uv_mutex_init(&pool->lock)) {
        if (!uv_cond_init(&pool->has_work)) {
            if (!uv_cond_init(&pool->needs_spare))
                return pool;
            uv_cond_destroy(&pool->has_work);
        }
        uv_mutex_destroy(&pool->lock);
    }
    free(pool);
    return NULL;
}

cc_pool *cc_pool_create(uv_loop_t *loop, size_t worker_count, size_t spare_count, cc_error *error)
{
    cc_pool *pool = allocate_pool(worker_count + spare_count);
    if (!pool) {
        cc_fail_memory(error);
        return NULL;
    }
    pool->worker_count = worker_count;
    pool->spare_count = spare_count;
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
    uv_timer_init(loop, &pool->watch);
    pool->handback.data = pool->watch.data = pool;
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
    bool has_overrun = pool->overrun_count > 0;
    uv_mutex_unlock(&pool->lock);
    uv_cond_signal(&pool->has_work);
    if (has_overrun)
        uv_cond_broadcast(&pool->needs_spare);
    if (pool->spare_count && !uv_is_active((uv_handle_t *)&pool->watch))
        uv_timer_start(&pool->watch, on_watch, watch_ms, watch_ms);
    return true;
}

void cc_pool_stop(cc_pool *pool)
{
    end_threads(pool);
    finish_all(pool, &pool->done);
    finish_all(pool, &pool->waiting);
    uv_close((uv_handle_t *)&pool->handback, NULL);
    uv_close((uv_handle_t *)&pool->watch, NULL);
}

void cc_pool_free(cc_pool *pool)
{
    if (!pool)
        return;
    uv_cond_destroy(&pool->needs_spare);
    uv_cond_destroy(&pool->has_work);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}
