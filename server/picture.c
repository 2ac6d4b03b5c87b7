#include "picture.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "clock.h"
#include "universe/branch.h"

enum { LONGEST_RUN = 4, RUNS_FOR_EACH_WORKER = 16 };

typedef struct picture {
    const cc_scene *scene;
    const cc_lens *lens;
    uint8_t *rgb;
    uint64_t *counts;
    uv_mutex_t counts_lock;
    cc_tile_totals *totals; /* one for each tile */
    size_t tile_count, worker_count;
    cpu_set_t cpus;
    atomic_size_t ready_count;
    atomic_bool has_begun, has_failed;
    _Alignas(64) atomic_size_t next_tile; /* alone in its cache line, since every worker writes it */
} picture;

typedef struct worker {
    uv_thread_t thread;
    cc_tracer *tracer;
    picture *picture;
    int first_cpu; /* -1 for any */
    double end_seconds;
} worker;

static void trace_tile(const worker *self, size_t tile)
{
    picture *shared = self->picture;
    if (!cc_render_tile(self->tracer, shared->scene, shared->lens, tile, shared->rgb,
                        &shared->totals[tile])) {
        atomic_store(&shared->has_failed, true);
    } else if (shared->counts) {
        uv_mutex_lock(&shared->counts_lock);
        cc_render_count_paints(self->tracer, shared->scene, shared->counts);
        uv_mutex_unlock(&shared->counts_lock);
    }
}

/* Neighbouring tiles share shapes, so they are taken in runs. The last go singly, so that all end together.
 */
static void trace_tiles(worker *self)
{
    picture *shared = self->picture;
    for (size_t tile = 0; tile < shared->tile_count && !atomic_load(&shared->has_failed);) {
        size_t run = shared->tile_count - tile > shared->worker_count * RUNS_FOR_EACH_WORKER * LONGEST_RUN
                         ? LONGEST_RUN
                         : 1;
        tile = atomic_fetch_add(&shared->next_tile, run);
        for (; run && tile < shared->tile_count; run--)
            trace_tile(self, tile++);
    }
    self->end_seconds = cc_clock_seconds();
}

/* A new thread may wait behind its parent for longer than a picture takes, so it moves to a CPU of its own.
 */
static void run_worker(void *argument)
{
    worker *self = argument;
    picture *shared = self->picture;
    if (self->first_cpu >= 0) {
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(self->first_cpu, &own);
        sched_setaffinity(0, sizeof own, &own);
        sched_setaffinity(0, sizeof shared->cpus, &shared->cpus);
    }
    self->tracer = cc_tracer_create();
    atomic_fetch_add(&shared->ready_count, 1);
    while (!atomic_load(&shared->has_begun))
        sched_yield();
    if (self->tracer)
        trace_tiles(self);
}

static int cpu_after(const cpu_set_t *cpus, int cpu)
{
    do
        cpu = (cpu + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(cpu, cpus));
    return cpu;
}

/* The clock starts once the workers stand ready, as a server's do. With too few CPUs they cannot all stand,
 * and each begins at once. If a thread cannot start, the others take its tiles. */
static bool run_workers(picture *shared, worker *workers, cc_picture_facts *facts)
{
    *facts = (cc_picture_facts){.kernel_name = cc_tracer_kernel_name(workers[0].tracer)};
    bool has_room = !sched_getaffinity(0, sizeof shared->cpus, &shared->cpus) &&
                    shared->worker_count <= (size_t)CPU_COUNT(&shared->cpus);
    atomic_store(&shared->has_begun, !has_room);
    double start_seconds = cc_clock_seconds();
    size_t started = 1;
    for (int cpu = sched_getcpu(); started < shared->worker_count; started++) {
        cpu = has_room ? cpu_after(&shared->cpus, cpu) : -1;
        workers[started] = (worker){.picture = shared, .first_cpu = cpu};
        if (uv_thread_create(&workers[started].thread, run_worker, &workers[started]))
            break;
    }
    if (has_room) {
        while (atomic_load(&shared->ready_count) < started - 1)
            sched_yield();
        start_seconds = cc_clock_seconds();
        atomic_store(&shared->has_begun, true);
    }
    trace_tiles(&workers[0]);
    for (size_t i = 0; i < started; i++) {
        if (i)
            uv_thread_join(&workers[i].thread);
        facts->seconds = cc_max(facts->seconds, workers[i].end_seconds - start_seconds);
    }
    for (size_t tile = 0; tile < shared->tile_count; tile++) {
        facts->totals.hits += shared->totals[tile].hits;
        facts->totals.distance_sum += shared->totals[tile].distance_sum;
    }
    return !atomic_load(&shared->has_failed);
}

bool cc_picture_trace(const cc_scene *scene, const cc_lens *lens, size_t worker_count, uint8_t *rgb,
                      uint64_t *counts, cc_picture_facts *facts, cc_error *error)
{
    picture shared = {.scene = scene,
                      .lens = lens,
                      .rgb = rgb,
                      .counts = counts,
                      .tile_count = cc_render_tile_count(lens),
                      .worker_count = worker_count};
    if (uv_mutex_init(&shared.counts_lock))
        return cc_fail_memory(error);
    shared.totals = calloc(shared.tile_count, sizeof *shared.totals);
    worker *workers = calloc(worker_count, sizeof *workers);
    if (workers)
        workers[0] = (worker){.tracer = cc_tracer_create(), .picture = &shared};
    bool is_traced = shared.totals && workers && workers[0].tracer && run_workers(&shared, workers, facts);
    for (size_t i = 0; workers && i < worker_count; i++)
        cc_tracer_free(workers[i].tracer);
    free(workers);
    free(shared.totals);
    uv_mutex_destroy(&shared.counts_lock);
    return is_traced || cc_fail_shortfall(error);
}
