#include "client/native/feed.h"

enum { CAMERA_INTERVAL_MS = 33 };

/* How long a lost connection's picture may stand in for a new one that is still filling. */
enum { LONGEST_OVERLAP_MS = 1500 };

/* Silence is counted in pings and not in seconds, since the machine may have slept. */
enum { PING_MS = 2000, SILENT_PINGS_ALLOWED = 15 };

static void connect_anew(cc_feed *feed);

static void on_retry_time(uv_timer_t *timer)
{
    connect_anew(timer->data);
}

static void discard_filling(cc_feed *feed)
{
    if (feed->filling != feed->shown)
        cc_gpu_scene_free(feed->filling);
    feed->filling = NULL;
}

/* The client is freed later, since its callbacks may not do that. */
static void on_close(void *user, const char *reason, bool may_retry)
{
    cc_feed *feed = user;
    if (feed->state == CC_FEED_STOPPED)
        return;
    /* The picture stays as it is now, and a clock of the viewer's own goes on from there. */
    cc_feed_pose(feed);
    discard_filling(feed);
    uv_timer_stop(&feed->ping_timer);
    cc_wire_fail(&feed->reason, "%s", reason);
    feed->state = may_retry ? CC_FEED_RETRYING : CC_FEED_STOPPED;
    feed->first_update_ms = 0;
    if (may_retry)
        uv_timer_start(&feed->retry_timer, on_retry_time, cc_retry_take_wait_ms(&feed->retry), 0);
}

static void send_due_camera(uv_timer_t *timer)
{
    cc_feed *feed = timer->data;
    if (!feed->is_camera_due || !feed->filling || uv_is_active((uv_handle_t *)timer))
        return;
    feed->camera_id = cc_client_set_camera(feed->client, &feed->view.pose, feed->view.size, feed->view.gaze);
    feed->is_camera_due = false;
    uv_timer_start(timer, send_due_camera, CAMERA_INTERVAL_MS, 0);
}

static void request_camera(cc_feed *feed)
{
    feed->is_camera_due = true;
    if (feed->filling)
        feed->state = CC_FEED_REFINING;
    send_due_camera(&feed->camera_timer);
}

static void send_inspection(cc_feed *feed)
{
    cc_wire_error error;
    if (!cc_client_set_inspection(feed->client, &feed->inspection, &error))
        on_close(feed, error.message, false);
}

static void on_welcome(void *user, const cc_wire_welcome *world)
{
    cc_feed *feed = user;
    feed->on_welcome(feed->user, world);
    if (feed->clock.has_seconds)
        cc_client_set_clock(feed->client, &feed->clock);
    feed->filling = cc_gpu_scene_create(world);
    if (feed->filling)
        send_inspection(feed);
    else
        on_close(feed, "out of memory", false);
    request_camera(feed);
}

static void on_world_change(void *user, const cc_wire_welcome *world)
{
    cc_feed *feed = user;
    if (feed->filling)
        cc_gpu_scene_set_world(feed->filling, world);
    feed->has_changed = true;
    feed->on_world_change(feed->user, world);
}

static void on_notice(void *user, cc_wire_text text)
{
    cc_feed *feed = user;
    feed->on_notice(feed->user, text);
}

static void on_holding(void *user, const cc_wire_text *name)
{
    cc_feed *feed = user;
    feed->on_holding(feed->user, name);
}

static void on_mesh(void *user, uint32_t id, const cc_client_mesh *mesh)
{
    cc_feed *feed = user;
    if (feed->filling)
        cc_gpu_scene_set_mesh(feed->filling, id, mesh);
}

static void on_placement(void *user, uint32_t id, const cc_client_placement *placement)
{
    cc_feed *feed = user;
    if (feed->filling)
        cc_gpu_scene_set_placement(feed->filling, id, placement);
    feed->has_changed = true;
}

static bool may_replace_shown(const cc_feed *feed, uint64_t triangles)
{
    return triangles && (triangles >= feed->triangles ||
                         uv_now(&feed->loop) - feed->first_update_ms >= LONGEST_OVERLAP_MS);
}

static void after_update(void *user, uint32_t camera_id, bool is_finished)
{
    cc_feed *feed = user;
    if (!feed->filling)
        return;
    uint64_t triangles = cc_client_get_state(feed->client).triangles;
    if (!feed->first_update_ms)
        feed->first_update_ms = uv_now(&feed->loop);
    if (feed->shown != feed->filling && (is_finished || may_replace_shown(feed, triangles))) {
        cc_gpu_scene_free(feed->shown);
        feed->shown = feed->filling;
        feed->has_changed = true;
    }
    if (feed->shown == feed->filling)
        feed->triangles = triangles;
    feed->has_changed |= feed->shown && cc_gpu_scene_has_frames(feed->shown); /* its keys may be new */
    cc_retry_note_update(&feed->retry, is_finished);
    bool is_current = camera_id == feed->camera_id && !feed->is_camera_due;
    feed->state = is_finished && is_current ? CC_FEED_FINISHED : CC_FEED_REFINING;
}

static void on_ping_time(uv_timer_t *timer)
{
    cc_feed *feed = timer->data;
    uint64_t heard_bytes = cc_client_get_state(feed->client).received_bytes;
    feed->silent_pings = heard_bytes == feed->heard_bytes ? feed->silent_pings + 1 : 0;
    feed->heard_bytes = heard_bytes;
    if (feed->silent_pings < SILENT_PINGS_ALLOWED) {
        cc_client_ping(feed->client);
        return;
    }
    cc_client_free(feed->client);
    feed->client = NULL;
    on_close(feed, "the server has stopped answering", true);
}

static void connect_anew(cc_feed *feed)
{
    static const cc_client_callbacks callbacks = {.on_welcome = on_welcome,
                                                  .on_mesh = on_mesh,
                                                  .on_placement = on_placement,
                                                  .after_update = after_update,
                                                  .on_close = on_close,
                                                  .on_world_change = on_world_change,
                                                  .on_notice = on_notice,
                                                  .on_holding = on_holding};
    cc_wire_error error;
    cc_client_free(feed->client);
    feed->client = cc_client_connect(feed->hub, feed->url, &feed->settings, &callbacks, feed, &error);
    feed->silent_pings = 0;
    if (feed->client)
        uv_timer_start(&feed->ping_timer, on_ping_time, PING_MS, PING_MS);
    else
        on_close(feed, error.message, true);
}

static void init_timer(cc_feed *feed, uv_timer_t *timer)
{
    uv_timer_init(&feed->loop, timer);
    timer->data = feed;
}

bool cc_feed_open(cc_feed *feed, cc_wire_error *error)
{
    int status = uv_loop_init(&feed->loop);
    if (status != 0)
        return cc_wire_fail(error, "cannot start an event loop: %s", uv_strerror(status));
    feed->hub = cc_client_hub_create(&feed->loop, error);
    if (!feed->hub) {
        uv_loop_close(&feed->loop);
        return false;
    }
    init_timer(feed, &feed->retry_timer);
    init_timer(feed, &feed->ping_timer);
    init_timer(feed, &feed->camera_timer);
    connect_anew(feed);
    return true;
}

void cc_feed_close(cc_feed *feed)
{
    cc_client_free(feed->client);
    discard_filling(feed);
    cc_gpu_scene_free(feed->shown);
    uv_close((uv_handle_t *)&feed->retry_timer, NULL);
    uv_close((uv_handle_t *)&feed->ping_timer, NULL);
    uv_close((uv_handle_t *)&feed->camera_timer, NULL);
    cc_client_hub_close(feed->hub);
    uv_run(&feed->loop, UV_RUN_DEFAULT);
    cc_client_hub_free(feed->hub);
    uv_loop_close(&feed->loop);
}

cc_client *cc_feed_get_client(const cc_feed *feed)
{
    return feed->filling ? feed->client : NULL;
}

void cc_feed_set_view(cc_feed *feed, const cc_feed_view *view)
{
    feed->view = *view;
    request_camera(feed);
}

void cc_feed_set_settings(cc_feed *feed, const cc_wire_settings *settings)
{
    feed->settings = *settings;
    if (feed->filling)
        cc_client_set_settings(feed->client, settings);
    /* A new camera id tells the updates for these settings from those already on their way. */
    request_camera(feed);
}

void cc_feed_set_cut(cc_feed *feed, const cc_wire_cut *cut)
{
    feed->inspection.cut = *cut;
    if (feed->filling)
        send_inspection(feed);
    request_camera(feed);
}

cc_wire_clock cc_feed_get_clock(const cc_feed *feed)
{
    bool is_live = feed->client && feed->filling && feed->filling == feed->shown;
    return is_live ? cc_client_get_clock(feed->client) : (cc_wire_clock){0};
}

void cc_feed_toggle_pause(cc_feed *feed)
{
    cc_wire_clock clock = cc_feed_get_clock(feed);
    clock.is_paused = !clock.is_paused;
    if (!clock.has_seconds || !cc_client_set_clock(feed->client, &clock))
        return;
    feed->clock = clock;
    feed->has_changed = true;
    request_camera(feed);
}

bool cc_feed_is_playing(const cc_feed *feed)
{
    cc_wire_clock clock = cc_feed_get_clock(feed);
    return clock.has_seconds && !clock.is_paused && cc_gpu_scene_has_frames(feed->shown);
}

void cc_feed_pose(cc_feed *feed)
{
    cc_wire_clock clock = cc_feed_get_clock(feed);
    if (!clock.has_seconds)
        return;
    cc_gpu_scene_pose(feed->shown, cc_client_pose_frames(feed->client, clock.seconds));
    if (feed->clock.has_seconds)
        feed->clock.seconds = clock.seconds;
}
