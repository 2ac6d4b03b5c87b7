#include "client/load/crowd.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

#include "client/load/report.h"
#include "client/load/timing.h"
#include "client/load/viewer.h"

enum { PROGRESS_MS = 250, WARM_UP_CHECK_MS = 50 };

typedef struct run {
    cc_crowd *crowd;
    cc_load_viewer *viewers;
    size_t live_count, next_moment;
    double started, warmed;    /* on the steady clock */
    uint64_t idle_when_warmed; /* nanoseconds */
    uv_loop_t loop;
    uv_timer_t end_timer, moment_timer, progress_timer;
    uv_signal_t signals[2];
} run;

static bool pose_snapshot(cc_snapshot *snapshot, cc_client *client)
{
    cc_wire_clock clock = cc_client_get_clock(client);
    const cc_client_map *frames = clock.has_seconds ? cc_client_pose_frames(client, clock.seconds) : NULL;
    if (frames)
        cc_snapshot_pose(snapshot, frames, clock.seconds);
    return frames || !clock.has_seconds;
}

static cc_clip_view clip_view_of(const cc_load_viewer *v)
{
    const cc_view_options *view = &v->crowd->view;
    const double *eye = v->sent_pose.eye;
    return (cc_clip_view){view->looks.inspection.cut,
                          {eye[0], eye[1], eye[2]},
                          2 * tan(v->sent_pose.fov_degrees * M_PI / 360) / view->size[1]};
}

/* A timer can be late, so this also runs before anything changes what viewer 0 holds. */
static void take_due_snapshots(run *r)
{
    const cc_load_viewer *first = &r->viewers[0];
    for (; r->next_moment < r->crowd->moment_count && !cc_record_has_failed(first->record);
         r->next_moment++) {
        cc_moment *moment = &r->crowd->moments[r->next_moment];
        if (cc_load_viewer_age_seconds(first) < moment->seconds)
            return;
        cc_client_state state = cc_client_get_state(first->client);
        moment->is_taken =
            cc_snapshot_take(&moment->snapshot, &state) && pose_snapshot(&moment->snapshot, first->client);
        moment->snapshot.view = clip_view_of(first);
    }
}

static void on_moment(uv_timer_t *timer)
{
    run *r = timer->loop->data;
    take_due_snapshots(r);
    if (r->next_moment < r->crowd->moment_count && !cc_record_has_failed(r->viewers[0].record))
        cc_load_start_timer(timer, on_moment,
                            r->crowd->moments[r->next_moment].seconds -
                                cc_load_viewer_age_seconds(&r->viewers[0]));
}

static void before_update(const cc_load_viewer *v)
{
    if (v->number == 0)
        take_due_snapshots(v->loop->data);
}

static void on_failure(const cc_load_viewer *v)
{
    run *r = v->loop->data;
    if (--r->live_count == 0)
        uv_stop(&r->loop);
}

static void start_viewer(run *r, size_t number, cc_client_hub *hub)
{
    r->viewers[number] = (cc_load_viewer){.crowd = r->crowd,
                                          .number = number,
                                          .record = &r->crowd->records[number],
                                          .loop = &r->loop,
                                          .hub = hub,
                                          .before_update = before_update,
                                          .on_failure = on_failure};
    cc_load_viewer_start(&r->viewers[number]);
}

static void count_bytes(run *r)
{
    for (size_t i = 0; i < r->crowd->viewer_count; i++)
        cc_load_viewer_count_bytes(&r->viewers[i]);
}

static void on_progress(uv_timer_t *timer)
{
    run *r = timer->loop->data;
    count_bytes(r);
    cc_report_progress(r->crowd, cc_load_now_seconds() - r->started, stderr);
}

static void on_end(uv_timer_t *timer)
{
    run *r = timer->loop->data;
    double left = r->crowd->seconds - cc_load_viewer_age_seconds(&r->viewers[0]);
    if (left > 0)
        cc_load_start_timer(timer, on_end, left);
    else
        uv_stop(timer->loop);
}

static void on_warm_up_check(uv_timer_t *timer)
{
    run *r = timer->loop->data;
    cc_crowd *crowd = r->crowd;
    double age = cc_load_viewer_age_seconds(&r->viewers[0]);
    for (size_t i = 0; i < crowd->viewer_count && age < crowd->most_warm_up_seconds; i++)
        if (crowd->records[i].updates == 0 && !cc_record_has_failed(&crowd->records[i]))
            return;
    for (size_t i = 0; i < crowd->viewer_count; i++)
        crowd->records[i].warm_up_count = cc_record_camera_count(&crowd->records[i]);
    r->warmed = cc_load_now_seconds();
    r->idle_when_warmed = uv_metrics_idle_time(&r->loop);
    crowd->seconds += age;
    cc_load_start_timer(timer, on_end, 0);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    const run *r = handle->loop->data;
    r->crowd->was_signalled = true;
    uv_stop(handle->loop);
}

static void start_clocks(run *r)
{
    static const int signals[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        uv_signal_init(&r->loop, &r->signals[i]);
        uv_signal_start(&r->signals[i], on_signal, signals[i]);
    }
    uv_timer_init(&r->loop, &r->end_timer);
    uv_timer_init(&r->loop, &r->moment_timer);
    uv_timer_init(&r->loop, &r->progress_timer);
    if (r->crowd->most_warm_up_seconds > 0)
        uv_timer_start(&r->end_timer, on_warm_up_check, CC_CROWD_LEAST_WARM_UP_SECONDS * UINT64_C(1000),
                       WARM_UP_CHECK_MS);
    else
        cc_load_start_timer(&r->end_timer, on_end, 0);
    on_moment(&r->moment_timer);
    if (r->crowd->shows_progress)
        uv_timer_start(&r->progress_timer, on_progress, PROGRESS_MS, PROGRESS_MS);
}

static void end_run(run *r)
{
    take_due_snapshots(r);
    r->crowd->seconds = cc_load_now_seconds() - r->started;
    /* Unlike CPU time, this also counts waiting for a core in mid-work. */
    double idle_seconds = (double)(uv_metrics_idle_time(&r->loop) - r->idle_when_warmed) * 1e-9;
    r->crowd->busy_share = fmax(1 - idle_seconds / (cc_load_now_seconds() - r->warmed), 0);
    count_bytes(r);
    for (size_t i = 0; i < r->crowd->viewer_count; i++)
        cc_load_viewer_end(&r->viewers[i]);
    /* Freeing takes time, which must not count as anyone's wait. */
    for (size_t i = 0; i < r->crowd->viewer_count; i++)
        cc_client_free(r->viewers[i].client);
    void *handles[] = {&r->end_timer, &r->moment_timer, &r->progress_timer, &r->signals[0], &r->signals[1]};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++)
        uv_close(handles[i], NULL);
    if (r->crowd->shows_progress)
        cc_report_clear_progress(stderr);
}

static bool run_on_loop(run *r, cc_wire_error *error)
{
    cc_client_hub *hub = cc_client_hub_create(&r->loop, error);
    if (!hub)
        return false;
    r->loop.data = r;
    uv_loop_configure(&r->loop, UV_METRICS_IDLE_TIME);
    r->started = r->warmed = cc_load_now_seconds();
    for (size_t i = 0; i < r->crowd->viewer_count; i++)
        start_viewer(r, i, hub);
    start_clocks(r);
    uv_run(&r->loop, UV_RUN_DEFAULT);
    end_run(r);
    uv_run(&r->loop, UV_RUN_NOWAIT); /* lets the clients say goodbye */
    cc_client_hub_close(hub);
    uv_run(&r->loop, UV_RUN_DEFAULT);
    cc_client_hub_free(hub);
    return true;
}

bool cc_crowd_run(cc_crowd *crowd, cc_wire_error *error)
{
    run r = {.crowd = crowd, .live_count = crowd->viewer_count};
    int status = uv_loop_init(&r.loop);
    if (status != 0)
        return cc_wire_fail(error, "cannot start an event loop: %s", uv_strerror(status));
    r.viewers = calloc(crowd->viewer_count, sizeof *r.viewers);
    bool has_run = r.viewers ? run_on_loop(&r, error) : cc_wire_fail(error, "out of memory");
    uv_loop_close(&r.loop);
    free(r.viewers);
    return has_run;
}

void cc_crowd_free_records(cc_crowd *crowd)
{
    for (size_t i = 0; crowd->records && i < crowd->viewer_count; i++) {
        cc_wire_buffer_free(&crowd->records[i].cameras);
        cc_wire_buffer_free(&crowd->records[i].outages);
    }
    free(crowd->records);
    crowd->records = NULL;
}
