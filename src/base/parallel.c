#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { MOST_THREADS_A_LOOP = 8 };

static atomic_long spare_threads;

typedef struct loop {
    void (*step)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int running; /* the last thread to finish hands its place to the caller */
} loop;

void cc_parallel_allow(size_t thread_count)
{
    atomic_store(&spare_threads, (long)thread_count - 1);
}

static bool take_thread(void)
{
    long spare = atomic_load(&spare_threads);
    while (spare > 0)
        if (atomic_compare_exchange_weak(&spare_threads, &spare, spare - 1))
            return true;
    return false;
}

static void leave(loop *shared)
{
    if (atomic_fetch_sub(&shared->running, 1) > 1)
        atomic_fetch_add(&spare_threads, 1);
}

static void *take_steps(void *argument)
{
    loop *shared = argument;
    for (size_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->step(shared->context, index);
    leave(shared);
    return NULL;
}

void cc_parallel_for(size_t count, void (*step)(void *context, size_t index), void *context)
{
    loop shared = {step, context, count, .running = 1};
    pthread_t threads[MOST_THREADS_A_LOOP];
    size_t started = 0;
    for (size_t index; (index = atomic_fetch_add(&shared.next, 1)) < count;) {
        /* Another loop may have freed a thread since the last step. */
        for (size_t next = index + 1; next < count && started < MOST_THREADS_A_LOOP && take_thread();
             next++) {
            atomic_fetch_add(&shared.running, 1);
            if (pthread_create(&threads[started], NULL, take_steps, &shared) == 0)
                started++;
            else
                leave(&shared);
        }
        step(context, index);
    }
    leave(&shared);
    while (started)
        pthread_join(threads[--started], NULL);
}
