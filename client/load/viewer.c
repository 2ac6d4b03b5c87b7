#include "client/load/viewer.h"

#include "client/load/timing.h"

enum { CAMERAS_A_SECOND = 30 };

static const char out_of_memory[] = "the load tool ran out of memory";

double cc_load_viewer_age_seconds(const cc_load_viewer *v)
{
    return cc_load_now_seconds() - v->started;
}

void cc_load_viewer_count_bytes(const cc_load_viewer *v)
{
    if (v->client)
        v->record->bytes = v->earlier_bytes + cc_client_get_state(v->client).received_bytes;
}

static void fail(cc_load_viewer *v, const char *reason)
{
    if (cc_record_has_failed(v->record))
        return;
    cc_wire_fail(&v->record->failure, "%s", reason);
    cc_record_end(v->record, cc_load_viewer_age_seconds(v));
    uv_timer_stop(&v->timer);
    v->on_failure(v);
}

static cc_wire_pose pose_now(cc_load_viewer *v)
{
    const cc_crowd *crowd = v->crowd;
    if (!crowd->path)
        return cc_tour_pose(&v->tour, cc_load_now_seconds() - v->welcomed);
    double head_start = cc_path_seconds(crowd->path) * (double)v->number / (double)crowd->viewer_count;
    return cc_path_pose(crowd->path, head_start + cc_load_viewer_age_seconds(v));
}

static bool is_same_pose(const cc_wire_pose *a, const cc_wire_pose *b)
{
    for (int i = 0; i < 3; i++)
        if (a->eye[i] != b->eye[i] || a->look[i] != b->look[i] || a->up[i] != b->up[i])
            return false;
    return a->fov_degrees == b->fov_degrees;
}

static void on_camera_due(uv_timer_t *timer)
{
    cc_load_viewer *v = timer->data;
    const cc_crowd *crowd = v->crowd;
    /* Viewers take turns through the frame, as strangers would. The next turn is half a frame or more away.
     */
    double frames =
        cc_load_now_seconds() * CAMERAS_A_SECOND + (double)v->number / (double)crowd->viewer_count;
    cc_load_start_timer(timer, on_camera_due, (round(frames) + 1 - frames) / CAMERAS_A_SECOND);

    cc_wire_pose pose;
    if (!crowd->walks) {
        pose = pose_now(v);
    } else if (!cc_wander_on(&v->wander, v->client, cc_load_now_seconds(), &pose)) {
        fail(v, "the server found nothing to stand on");
        return;
    }
    if (is_same_pose(&pose, &v->sent_pose) ||
        !cc_client_set_camera(v->client, &pose, crowd->view.size, crowd->view.gaze))
        return;
    v->sent_pose = pose;
    if (!cc_record_camera(v->record, cc_load_viewer_age_seconds(v)))
        fail(v, out_of_memory);
}

static void on_open(void *user)
{
    cc_load_viewer *v = user;
    v->record->has_connected = true;
    if (v->crowd->path)
        on_camera_due(&v->timer);
}

static void on_welcome(void *user, const cc_wire_welcome *welcome)
{
    cc_load_viewer *v = user;
    cc_wire_error error;
    if (!cc_view_options_check(&v->crowd->view, welcome, &error)) {
        fail(v, error.message);
        return;
    }
    if (v->crowd->path)
        return;
    if (v->welcomed == 0) {
        v->welcomed = cc_load_now_seconds();
        v->tour = cc_tour_start(welcome, v->number);
        v->wander = cc_wander_start(welcome, v->number);
    }
    v->tour.world = welcome; /* the last one went with its connection */
    if (v->crowd->walks && !cc_client_set_walking(v->client, v->wander.pose.eye)) {
        fail(v, "this world offers no walking");
        return;
    }
    on_camera_due(&v->timer);
}

static void before_update(void *user)
{
    const cc_load_viewer *v = user;
    v->before_update(v);
}

static void after_update(void *user, uint32_t camera_id, bool is_finished)
{
    cc_load_viewer *v = user;
    uint64_t triangles = cc_client_get_state(v->client).triangles;
    cc_record_update(v->record, cc_load_viewer_age_seconds(v), v->earlier_cameras + camera_id, is_finished,
                     triangles);
    cc_retry_note_update(&v->retry, is_finished);
    if (v->lost == 0 || !(triangles || is_finished))
        return;
    double outage_seconds = cc_load_now_seconds() - v->lost;
    v->lost = 0;
    if (!cc_wire_buffer_append(&v->record->outages, &outage_seconds, sizeof outage_seconds))
        fail(v, out_of_memory);
}

static void connect_anew(uv_timer_t *timer);

static void on_close(void *user, const char *reason, bool may_retry)
{
    cc_load_viewer *v = user;
    if (!may_retry || !v->crowd->reconnects || !v->client || cc_record_has_failed(v->record)) {
        fail(v, reason);
        return;
    }
    cc_wire_fail(&v->loss, "%s", reason);
    if (v->lost == 0 && v->record->updates)
        v->lost = cc_load_now_seconds();
    uv_timer_start(&v->timer, connect_anew, cc_retry_take_wait_ms(&v->retry), 0);
}

static void connect_anew(uv_timer_t *timer)
{
    static const cc_client_callbacks callbacks = {
        .on_open = on_open,
        .on_welcome = on_welcome,
        .before_update = before_update,
        .after_update = after_update,
        .on_close = on_close,
    };
    cc_load_viewer *v = timer->data;
    const cc_view_options *view = &v->crowd->view;
    cc_wire_settings settings = cc_view_options_settings(view);
    cc_wire_error error;
    cc_client *client = cc_client_connect(v->hub, view->url, &settings, &callbacks, v, &error);
    if (!client) {
        on_close(v, error.message, true);
        return;
    }
    cc_load_viewer_count_bytes(v);
    cc_client_free(v->client);
    v->client = client;
    v->earlier_bytes = v->record->bytes;
    v->earlier_cameras = (uint32_t)cc_record_camera_count(v->record);
    v->sent_pose = (cc_wire_pose){0};
    if (!cc_client_set_inspection(client, &view->looks.inspection, &error))
        fail(v, error.message);
}

void cc_load_viewer_start(cc_load_viewer *v)
{
    v->started = cc_load_now_seconds();
    uv_timer_init(v->loop, &v->timer);
    v->timer.data = v;
    connect_anew(&v->timer);
}

static void judge_end(cc_load_viewer *v)
{
    cc_record *record = v->record;
    if (v->loss.message[0] && (v->lost != 0 || record->updates == 0))
        cc_wire_fail(&record->failure, "not back when the run ended: %s", v->loss.message);
    else if (record->updates == 0)
        cc_wire_fail(&record->failure, "%s when the run ended",
                     record->has_connected ? "no update had come" : "the server had not answered");
    if (record->updates)
        cc_record_end(record, cc_load_viewer_age_seconds(v));
}

void cc_load_viewer_end(cc_load_viewer *v)
{
    if (!cc_record_has_failed(v->record))
        judge_end(v);
    uv_close((uv_handle_t *)&v->timer, NULL);
}
