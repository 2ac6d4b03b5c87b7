#include <stdlib.h>
#include <string.h>

#include "log.h"
#include "simulator_parts.h"

enum { MOST_GESTURES = 4096, MOST_JOBS = 256 };

static void join(cc_simulator *simulator)
{
    if (simulator->must_join)
        uv_thread_join(&simulator->thread);
    simulator->must_join = false;
}

static void finish_all(cc_simulator *simulator, queue *jobs)
{
    for (cc_body_job *job; cc_queue_pop(jobs, job); simulator->job_count--)
        job->finish(job);
}

static void tell_of_events(cc_simulator *simulator)
{
    uint64_t last_event = cc_events_last(simulator->events);
    if (last_event != simulator->told_event)
        simulator->listener.on_events(simulator->listener.context);
    simulator->told_event = last_event;
}

static void on_news(uv_async_t *news)
{
    cc_simulator *simulator = news->data;
    const cc_simulator_listener *listener = &simulator->listener;
    uv_mutex_lock(&simulator->lock);
    edition shown = simulator->shown;
    holding_list holdings = simulator->holdings;
    queue done = simulator->done;
    bool is_running = simulator->is_running;
    simulator->shown.scene = NULL;
    simulator->holdings = (holding_list){0};
    simulator->done = (queue){0};
    uv_mutex_unlock(&simulator->lock);
    if (!is_running)
        join(simulator);
    if (shown.scene)
        listener->on_scene(listener->context, shown.scene, shown.number);
    for (size_t i = 0; i < holdings.count; i++) {
        listener->on_holding(listener->context, &holdings.items[i]);
        if (simulator->relay)
            simulator->relay->tell_holding(simulator->relay->context, &holdings.items[i]);
    }
    free(holdings.items);
    finish_all(simulator, &done);
    tell_of_events(simulator);
}

cc_simulator *cc_simulator_create(uv_loop_t *loop, const cc_simulator_listener *listener)
{
    cc_simulator *simulator = malloc(sizeof *simulator);
    if (!simulator)
        return NULL;
    *simulator = (cc_simulator){*listener, cc_events_create(), .news.data = simulator};
    if (simulator->events && !uv_mutex_init(&simulator->lock)) {
        if (!uv_cond_init(&simulator->wake)) {
            if (!uv_async_init(loop, &simulator->news, on_news))
                return simulator;
            uv_cond_destroy(&simulator->wake);
        }
        uv_mutex_destroy(&simulator->lock);
    }
    cc_events_free(simulator->events);
    free(simulator);
    return NULL;
}

void cc_simulator_close(cc_simulator *simulator)
{
    if (!simulator)
        return;
    uv_mutex_lock(&simulator->lock);
    simulator->is_stopping = true;
    uv_cond_signal(&simulator->wake);
    uv_mutex_unlock(&simulator->lock);
    join(simulator);
    finish_all(simulator, &simulator->done);
    finish_all(simulator, &simulator->waiting);
    uv_close((uv_handle_t *)&simulator->news, NULL);
}

void cc_simulator_free(cc_simulator *simulator)
{
    if (!simulator)
        return;
    cc_scene_free(simulator->snapshot.scene);
    cc_scene_free(simulator->shown.scene);
    free(simulator->gestures.items);
    free(simulator->holdings.items);
    free(simulator->records.items);
    cc_events_free(simulator->events);
    uv_cond_destroy(&simulator->wake);
    uv_mutex_destroy(&simulator->lock);
    free(simulator);
}

/* With the lock held. A thread that has ended takes it no more. */
static bool start(cc_simulator *simulator, double epoch_seconds)
{
    join(simulator);
    simulator->epoch_seconds = epoch_seconds;
    int status = uv_thread_create(&simulator->thread, cc_simulator_run, simulator);
    if (status)
        cc_log_event(CC_LOG_ERROR, "physics", NULL, "bodies stay where they are written: %s",
                     uv_strerror(status));
    return simulator->is_running = simulator->must_join = !status;
}

bool cc_simulator_take(cc_simulator *simulator, const cc_scene *snapshot, uint64_t number,
                       double epoch_seconds)
{
    uv_mutex_lock(&simulator->lock);
    cc_scene *replaced = simulator->snapshot.scene;
    bool is_taken = !simulator->is_stopping &&
                    (simulator->is_running ||
                     (cc_scene_facts_of(snapshot)->body_count && start(simulator, epoch_seconds)));
    simulator->snapshot = (edition){is_taken ? cc_scene_retain(snapshot) : NULL, number};
    uv_cond_signal(&simulator->wake);
    uv_mutex_unlock(&simulator->lock);
    cc_scene_free(replaced);
    return is_taken;
}

/* A visitor's move replaces its last one, unless it has done something else since. */
static bool add_gesture(gesture_list *gestures, const cc_gesture *gesture)
{
    size_t end = gestures->count;
    while (end && gestures->items[end - 1].stance.visitor != gesture->stance.visitor)
        end--;
    if (end && gestures->items[end - 1].kind == CC_GESTURE_MOVE) {
        gestures->items[end - 1] = *gesture;
        return true;
    }
    /* Only grabs are refused, since a visitor throws no more often than it grabs. */
    return (gesture->kind != CC_GESTURE_GRAB || gestures->count < MOST_GESTURES) &&
           cc_list_push(gestures, *gesture);
}

bool cc_simulator_gesture(cc_simulator *simulator, const cc_gesture *gesture)
{
    uv_mutex_lock(&simulator->lock);
    bool is_relayed = simulator->is_running && !cc_simulator_leads(simulator);
    bool is_taken = simulator->is_running && !is_relayed && add_gesture(&simulator->gestures, gesture);
    uv_cond_signal(&simulator->wake);
    uv_mutex_unlock(&simulator->lock);
    return is_relayed ? simulator->relay->tell_gesture(simulator->relay->context, gesture) : is_taken;
}

bool cc_simulator_ask(cc_simulator *simulator, cc_body_job *job)
{
    if (simulator->job_count >= MOST_JOBS)
        return false;
    uv_mutex_lock(&simulator->lock);
    bool is_running = simulator->is_running;
    if (is_running)
        cc_queue_push(&simulator->waiting, job);
    uv_cond_signal(&simulator->wake);
    uv_mutex_unlock(&simulator->lock);
    simulator->job_count += is_running;
    if (!is_running) {
        job->run(job, NULL, 0);
        job->finish(job);
    }
    return true;
}

cc_events *cc_simulator_events(const cc_simulator *simulator)
{
    return simulator->events;
}

cc_pace cc_simulator_pace(cc_simulator *simulator)
{
    uv_mutex_lock(&simulator->lock);
    cc_pace pace = simulator->pace;
    uv_mutex_unlock(&simulator->lock);
    return pace;
}

void cc_simulator_share(cc_simulator *simulator, const cc_relay *relay)
{
    simulator->relay = relay;
}

void cc_simulator_lead_until(cc_simulator *simulator, double seconds)
{
    uv_mutex_lock(&simulator->lock);
    simulator->lead_until_seconds = seconds;
    uv_cond_signal(&simulator->wake);
    uv_mutex_unlock(&simulator->lock);
}

bool cc_simulator_is_leading(cc_simulator *simulator)
{
    uv_mutex_lock(&simulator->lock);
    bool is_leading = cc_simulator_leads(simulator);
    uv_mutex_unlock(&simulator->lock);
    return is_leading;
}

void cc_simulator_hear_gesture(cc_simulator *simulator, const cc_gesture *gesture)
{
    uv_mutex_lock(&simulator->lock);
    if (simulator->is_running && simulator->gestures.count < MOST_GESTURES)
        add_gesture(&simulator->gestures, gesture);
    uv_cond_signal(&simulator->wake);
    uv_mutex_unlock(&simulator->lock);
}

bool cc_simulator_hear_bodies(cc_simulator *simulator, const cc_body_record *records, size_t count)
{
    record_list *waiting = &simulator->records;
    uv_mutex_lock(&simulator->lock);
    bool is_taken = simulator->is_running && count && waiting->count < CC_MOST_WAITING_RECORDS &&
                    cc_list_reserve(waiting, count);
    if (is_taken) {
        memcpy(waiting->items + waiting->count, records, count * sizeof *records);
        waiting->count += count;
        uv_cond_signal(&simulator->wake);
    }
    uv_mutex_unlock(&simulator->lock);
    tell_of_events(simulator);
    return is_taken;
}

void cc_simulator_hear_holding(cc_simulator *simulator, const cc_holding *holding)
{
    simulator->listener.on_holding(simulator->listener.context, holding);
}
