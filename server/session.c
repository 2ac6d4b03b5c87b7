#include "session.h"

#include <stdlib.h>

#include "clock.h"
#include "flow.h"
#include "inspector.h"
#include "log.h"
#include "touch.h"
#include "view_turn.h"
#include "walking.h"

static const double longest_sleep_seconds = 3600, load_period_seconds = 0.3;

typedef enum phase {
    PHASE_RESTING,  /* waiting for its time, for the client, or for room in the window */
    PHASE_STEPPING, /* queued or on a worker */
    PHASE_READY,    /* an update waits to be written */
    PHASE_DRAINING, /* it was written, but may not have left */
    PHASE_FAILED,
} phase;

struct cc_session {
    phase phase;
    bool has_view, is_closed, was_warned;
    cc_view_news news;
    cc_visitor *visitor;     /* NULL once closed */
    cc_inspector *inspector; /* likewise */
    cc_walking *walking;     /* likewise, and until the client first walks */
    size_t headroom_bytes;
    cc_flow flow;
    double load_seconds, load_work_seconds; /* when the load was last measured, and all work until then */
    uv_timer_t timer;
    cc_job job;
    uv_mutex_t start_lock; /* guards the next, and the work's view while that is true */
    bool is_queued;
    cc_view_turn work; /* the worker's while the phase is PHASE_STEPPING, and otherwise the loop thread's */
    cc_session_notice *notice;
    void *context;
};

static void run_step(void *context, cc_worker *worker)
{
    cc_session *session = context;
    uv_mutex_lock(&session->start_lock);
    session->is_queued = false;
    uv_mutex_unlock(&session->start_lock);
    cc_view_turn_run(&session->work, worker);
}

static void measure_load(cc_session *session)
{
    const cc_service *service = session->work.service;
    double now_seconds = cc_clock_seconds(), period_seconds = now_seconds - session->load_seconds;
    if (period_seconds < load_period_seconds)
        return;
    session->work.input.load = (service->metrics.work_seconds - session->load_work_seconds) /
                               (period_seconds * (double)service->options->worker_count);
    session->load_seconds = now_seconds;
    session->load_work_seconds = service->metrics.work_seconds;
}

static void submit_step(cc_session *session, size_t room_bytes)
{
    cc_view_turn *turn = &session->work;
    cc_view_turn_load(turn, &session->news, session->visitor);
    turn->input.round_trip_seconds = cc_flow_round_trip_seconds(&session->flow);
    turn->input.room_bytes = room_bytes;
    measure_load(session);
    turn->input.bytes_a_second = cc_flow_bytes_a_second(&session->flow);
    turn->update_number = session->flow.sent + 1;
    session->is_queued = true;
    if (cc_pool_submit(turn->service->pool, &session->job))
        session->phase = PHASE_STEPPING;
}

static bool has_news_besides_view(const cc_session *session)
{
    return session->news.has_settings || session->news.has_clock || session->news.inspection ||
           cc_visitor_has_layers(session->visitor);
}

/* A step that still waits for a worker takes the newest view, unless that would overtake what came before it.
 */
static void catch_up_step(cc_session *session)
{
    if (session->phase != PHASE_STEPPING || has_news_besides_view(session))
        return;
    uv_mutex_lock(&session->start_lock);
    if (session->is_queued) {
        session->work.news.view = session->news.view;
        session->work.news.view_seconds = session->news.view_seconds;
        session->work.news.has_view = true;
        session->news.has_view = false;
    }
    uv_mutex_unlock(&session->start_lock);
}

static void on_timer(uv_timer_t *timer);

/* Called after anything that may have changed when the next step is due. */
static void schedule(cc_session *session)
{
    size_t room_bytes = cc_flow_room_bytes(&session->flow);
    if (session->phase != PHASE_RESTING || !session->has_view || !room_bytes)
        return;
    double due_seconds = session->work.wake_seconds;
    if (session->news.has_view || has_news_besides_view(session))
        due_seconds = fmin(due_seconds, session->work.next_pass_seconds);
    double wait_seconds = cc_visitor_has_poses(session->visitor) ? 0 : due_seconds - cc_clock_seconds();
    uv_timer_stop(&session->timer);
    if (wait_seconds <= 0)
        submit_step(session, room_bytes);
    else if (isfinite(wait_seconds))
        uv_timer_start(&session->timer, on_timer,
                       (uint64_t)ceil(1000 * fmin(wait_seconds, longest_sleep_seconds)), 0);
}

static void on_timer(uv_timer_t *timer)
{
    schedule(timer->data);
}

static void on_stage_news(void *context)
{
    cc_session *session = context;
    schedule(session);
    cc_inspector_follow_stage(session->inspector);
    if (session->walking)
        cc_walking_follow_stage(session->walking);
    if (session->phase != PHASE_FAILED)
        session->notice(session->context);
}

static void free_session(uv_handle_t *timer)
{
    cc_session *session = timer->data;
    cc_view_turn_free(&session->work);
    cc_kept_inspection_release(session->news.inspection);
    uv_mutex_destroy(&session->start_lock);
    free(session);
}

/* Once for each viewer, since a moving camera would raise it again and again. */
static void warn_of_ration(cc_session *session)
{
    static const char text[] = "some rays passed too many shapes or tiles, so what lay beyond was not shown";
    session->was_warned = true;
    cc_log_event(CC_LOG_WARNING, "incomplete", NULL, "%s", text);
    cc_visitor_set_notice(session->visitor, text);
    session->notice(session->context);
}

static void finish_step(void *context)
{
    cc_session *session = context;
    const cc_view_turn *turn = &session->work;
    cc_metrics_count_step(&turn->service->metrics, turn->started_seconds - turn->queued_seconds,
                          turn->ended_seconds - turn->started_seconds, turn->rays);
    if (turn->was_cut_short && !session->was_warned && !session->is_closed)
        warn_of_ration(session);
    if (session->is_closed) {
        uv_close((uv_handle_t *)&session->timer, free_session);
    } else if (session->work.has_failed || session->work.has_update) {
        session->phase = session->work.has_failed ? PHASE_FAILED : PHASE_READY;
        session->notice(session->context);
    } else {
        session->phase = PHASE_RESTING;
        schedule(session);
    }
}

cc_session *cc_session_create(cc_service *service, cc_wire_text name, size_t headroom_bytes,
                              cc_session_notice *notice, void *context)
{
    cc_session *session = malloc(sizeof *session);
    if (!session)
        return NULL;
    *session = (cc_session){.job = {.run = run_step, .finish = finish_step, .context = session},
                            .work = {.service = service, .update = {.headroom = headroom_bytes}},
                            .headroom_bytes = headroom_bytes,
                            .load_seconds = cc_clock_seconds(),
                            .load_work_seconds = service->metrics.work_seconds,
                            .notice = notice,
                            .context = context};
    if (!(session->visitor = cc_stage_join(service->stage, name, on_stage_news, session))) {
        free(session);
        return NULL;
    }
    session->inspector = cc_inspector_create(service, session->visitor, headroom_bytes, notice, context);
    if (!session->inspector || uv_mutex_init(&session->start_lock)) {
        cc_inspector_close(session->inspector);
        cc_visitor_leave(session->visitor);
        free(session);
        return NULL;
    }
    uv_timer_init(service->loop, &session->timer);
    session->timer.data = session;
    cc_wire_settings defaults = cc_wire_profile_settings(CC_WIRE_DESKTOP);
    cc_view_settings settings = cc_translate_settings(&defaults);
    cc_session_set_settings(session, &settings);
    cc_session_set_clock(session, &(cc_wire_clock){0});
    return session;
}

void cc_session_close(cc_session *session)
{
    if (!session)
        return;
    session->is_closed = true;
    cc_inspector_close(session->inspector);
    if (session->walking)
        cc_walking_close(session->walking);
    session->walking = NULL;
    cc_visitor_leave(session->visitor);
    session->inspector = NULL;
    session->visitor = NULL;
    if (session->phase != PHASE_STEPPING)
        uv_close((uv_handle_t *)&session->timer, free_session);
}

void cc_session_set_settings(cc_session *session, const cc_view_settings *settings)
{
    uint64_t most_triangles = session->work.service->options->limits.triangles;
    session->news.settings = *settings;
    if (settings->triangles > most_triangles)
        session->news.settings.triangles = most_triangles;
    session->news.has_settings = true;
    schedule(session);
}

static void accept_view(void *context, const cc_view *view)
{
    cc_session *session = context;
    session->news.view = *view;
    session->news.view_seconds = cc_clock_seconds();
    session->news.has_view = session->has_view = true;
    catch_up_step(session);
    schedule(session);
}

void cc_session_set_view(cc_session *session, const cc_view *view)
{
    if (session->walking && cc_walking_take_view(session->walking, view))
        return;
    cc_visitor_move(session->visitor, &view->camera);
    accept_view(session, view);
}

static void on_walking_news(void *context)
{
    const cc_session *session = context;
    session->notice(session->context);
}

bool cc_session_walk(cc_session *session, const cc_wire_walk *walk)
{
    if (!session->walking)
        session->walking = cc_walking_create(session->work.service, session->visitor, session->headroom_bytes,
                                             (cc_walking_callbacks){accept_view, on_walking_news, session});
    if (session->walking)
        cc_walking_add(session->walking, walk);
    return session->walking != NULL;
}

void cc_session_set_clock(cc_session *session, const cc_wire_clock *clock)
{
    session->news.server_seconds = cc_stage_world_seconds(session->work.service->stage);
    session->news.world_seconds = clock->has_seconds ? clock->seconds : session->news.server_seconds;
    session->news.clock_seconds = cc_clock_seconds();
    session->news.is_paused = clock->is_paused;
    session->news.is_own_clock = clock->has_seconds;
    session->news.has_clock = true;
    cc_visitor_want_layers(session->visitor);
    schedule(session);
}

bool cc_session_set_inspection(cc_session *session, const cc_inspection *inspection)
{
    cc_kept_inspection *kept = cc_kept_inspection_create(inspection);
    if (!kept)
        return false;
    cc_kept_inspection_release(session->news.inspection);
    session->news.inspection = kept;
    cc_inspector_set_inspection(session->inspector, kept);
    schedule(session);
    return true;
}

void cc_session_pick(cc_session *session, const cc_wire_pick *pick)
{
    const cc_view_news *said = &session->news;
    double elapsed = said->is_paused ? 0 : cc_clock_seconds() - said->clock_seconds;
    cc_inspector_add_pick(session->inspector, pick, said->world_seconds + elapsed);
}

void cc_session_grab(cc_session *session, const cc_wire_grab *grab)
{
    if (session->work.service->options->forbids_grabbing)
        cc_visitor_repeat_holding(session->visitor);
    else
        cc_visitor_grab(session->visitor, grab);
}

void cc_session_throw(cc_session *session, const cc_wire_throw *toss)
{
    cc_visitor_throw(session->visitor, toss);
}

bool cc_session_acknowledge(cc_session *session, uint64_t number)
{
    if (!cc_flow_acknowledge(&session->flow, number, cc_clock_seconds()))
        return false;
    schedule(session);
    return true;
}

cc_wire_buffer *cc_session_take_message(cc_session *session)
{
    cc_wire_buffer *message = cc_visitor_take_message(session->visitor);
    if (!message && session->walking)
        message = cc_walking_take_message(session->walking);
    return message ? message : cc_inspector_take_answer(session->inspector);
}

cc_wire_buffer *cc_session_take_update(cc_session *session)
{
    if (session->phase == PHASE_READY) {
        session->phase = PHASE_DRAINING;
        cc_flow_send(&session->flow, session->work.update.size, cc_clock_seconds());
        return &session->work.update;
    }
    if (session->phase == PHASE_DRAINING) {
        /* A resting viewer should not sit on the largest update that it ever sent. */
        if (!isfinite(session->work.wake_seconds))
            cc_wire_buffer_free(&session->work.update);
        session->phase = PHASE_RESTING;
        schedule(session);
    }
    return NULL;
}

const char *cc_session_failure(const cc_session *session)
{
    if (cc_inspector_has_failed(session->inspector) ||
        (session->walking && cc_walking_has_failed(session->walking)))
        return CC_OUT_OF_MEMORY_REASON;
    return session->phase == PHASE_FAILED ? session->work.failure.message : NULL;
}
