#include <stdlib.h>

#include "simulator_parts.h"

/* The thread's own. */
typedef struct runner {
    cc_simulator *simulator;
    cc_pacer pacer;
    uint64_t edition, told_event;
    gesture_list gestures;
    record_list records;
    bool is_leading;
    double due_seconds;
} runner;

static double world_seconds(const cc_simulator *simulator)
{
    return cc_clock_seconds() - simulator->epoch_seconds;
}

/* Hands the loop a scene and a job, either of which may be NULL, and all else that is new. */
static void report(runner *self, cc_scene *scene, cc_body_job *job)
{
    cc_simulator *simulator = self->simulator;
    uint64_t last_event = cc_events_last(simulator->events);
    bool has_news = scene || job || last_event != self->told_event;
    self->told_event = last_event;
    cc_scene *unseen = NULL;
    cc_holding holding;
    uv_mutex_lock(&simulator->lock);
    simulator->pace = self->pacer.pace;
    if (scene) {
        unseen = simulator->shown.scene;
        simulator->shown = (edition){scene, self->edition};
    }
    if (job)
        cc_queue_push(&simulator->done, job);
    while (cc_list_reserve(&simulator->holdings, 1) &&
           cc_hands_take_news(&self->pacer.hands, self->pacer.simulation, &holding)) {
        simulator->holdings.items[simulator->holdings.count++] = holding;
        has_news = true;
    }
    uv_mutex_unlock(&simulator->lock);
    cc_scene_free(unseen);
    if (has_news)
        uv_async_send(&simulator->news);
}

/* At most one step and one job, so that neither keeps the other, or an edit, waiting. */
static void take_turn(runner *self, edition snapshot, cc_body_job *job)
{
    const cc_simulator *simulator = self->simulator;
    cc_pacer *pacer = &self->pacer;
    if (snapshot.scene) {
        self->edition = snapshot.number;
        report(self, cc_pacer_take(pacer, snapshot.scene, world_seconds(simulator)), NULL);
        cc_scene_free(snapshot.scene);
    }
    /* What it heard as a follower is where it starts from as the leader. */
    cc_pacer_hear(pacer, self->records.items, self->records.count, world_seconds(simulator));
    self->records.count = 0;
    cc_pacer_set_following(pacer, !self->is_leading, world_seconds(simulator));
    for (size_t i = 0; self->is_leading && i < self->gestures.count; i++)
        cc_hands_apply(&pacer->hands, &self->gestures.items[i], pacer->simulation, pacer->published,
                       world_seconds(simulator));
    self->gestures.count = 0;
    self->due_seconds = cc_pacer_advance(pacer, world_seconds(simulator));
    if (job)
        job->run(job, pacer->simulation, world_seconds(simulator));
    report(self, cc_pacer_publish(pacer, world_seconds(simulator)), job);
}

/* With the lock held. False once the thread should end. */
static bool await_turn(runner *self)
{
    cc_simulator *simulator = self->simulator;
    while (!simulator->is_stopping) {
        double wait_seconds = self->due_seconds - world_seconds(simulator);
        if (simulator->snapshot.scene || simulator->waiting.first || simulator->gestures.count ||
            simulator->records.count || cc_simulator_leads(simulator) != self->is_leading ||
            wait_seconds <= 0)
            return true;
        if (!self->pacer.simulation)
            break;
        if (isfinite(wait_seconds))
            uv_cond_timedwait(&simulator->wake, &simulator->lock, (uint64_t)ceil(1e9 * wait_seconds));
        else
            uv_cond_wait(&simulator->wake, &simulator->lock);
    }
    return false;
}

void cc_simulator_run(void *argument)
{
    cc_simulator *simulator = argument;
    uv_mutex_lock(&simulator->lock);
    runner self = {
        simulator,
        {simulator->events, simulator->relay, simulator->pace, .is_following = simulator->relay != NULL},
        .due_seconds = INFINITY};
    while (await_turn(&self)) {
        edition snapshot = simulator->snapshot;
        gesture_list spare = self.gestures;
        record_list spare_records = self.records;
        cc_body_job *job;
        (void)cc_queue_pop(&simulator->waiting, job);
        simulator->snapshot.scene = NULL;
        self.gestures = simulator->gestures;
        simulator->gestures = spare;
        self.records = simulator->records;
        simulator->records = spare_records;
        self.is_leading = cc_simulator_leads(simulator);
        uv_mutex_unlock(&simulator->lock);
        take_turn(&self, snapshot, job);
        uv_mutex_lock(&simulator->lock);
    }
    simulator->is_running = false;
    uv_mutex_unlock(&simulator->lock);
    cc_pacer_free(&self.pacer);
    free(self.gestures.items);
    free(self.records.items);
    uv_async_send(&simulator->news);
}
