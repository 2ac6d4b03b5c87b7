#include "walking.h"

#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "touch.h"
#include "walk_turn.h"

/* A little longer than a client leaves between inputs, so that those who send them need no other turns. */
enum { TURN_MS = 40 };
static const double most_saved_seconds = 0.5;

struct cc_walking {
    cc_service *service;
    cc_visitor *visitor;
    cc_walking_callbacks callbacks;
    cc_walk_orders orders; /* for the next turn */
    double spent_until;    /* on the server's clock: the time up to here has been walked */
    bool is_busy, is_closed, has_failed, has_notice, has_camera, owes_report;
    cc_camera camera;
    cc_wire_walker report;
    cc_wire_buffer message;
    uv_timer_t timer;
    cc_job job;
    cc_walk_turn turn; /* the walkway's while it is busy. It retains its scene for as long as it walks */
};

static void submit(cc_walking *walking)
{
    if (walking->is_busy || walking->has_failed)
        return;
    cc_walk_turn *turn = &walking->turn;
    const cc_stage *stage = walking->service->stage;
    cc_scene_free(turn->scene);
    turn->scene = cc_scene_retain(cc_stage_scene(stage));
    turn->epoch_seconds = cc_clock_seconds() - cc_stage_world_seconds(stage);
    turn->orders = walking->orders;
    turn->has_report = turn->has_no_place = false;
    turn->unasked_seconds = 0;
    walking->orders = (cc_walk_orders){0};
    uv_timer_stop(&walking->timer);
    walking->is_busy = cc_walkway_submit(walking->service->walkway, &walking->job);
}

static void on_timer(uv_timer_t *timer)
{
    submit(timer->data);
}

static void run_turn(void *context, cc_worker *worker)
{
    (void)worker;
    cc_walking *walking = context;
    cc_walk_turn_run(&walking->turn, walking->service->walkway);
}

static void free_walking(uv_handle_t *timer)
{
    cc_walking *walking = timer->data;
    cc_scene_free(walking->turn.scene);
    cc_wire_buffer_free(&walking->message);
    free(walking);
}

/* The figure stands where the walker does, whatever the client predicts, and faces as its camera. */
static void show_walker(cc_walking *walking)
{
    const cc_walk_turn *turn = &walking->turn;
    cc_camera camera = walking->camera;
    if (turn->is_walking) {
        cc_capsule capsule = cc_walker_capsule(&turn->walker);
        cc_visitor_push(walking->visitor, &capsule, turn->walker.move);
        camera.look = cc_add(turn->walker.eye, cc_sub(camera.look, camera.eye));
        camera.eye = turn->walker.eye;
    } else {
        cc_visitor_stop_pushing(walking->visitor);
    }
    if (walking->has_camera && (turn->orders.has_view || (turn->has_report && turn->is_walking)))
        cc_visitor_move(walking->visitor, &camera);
}

static void update_notice(cc_walking *walking)
{
    const cc_walk_turn *turn = &walking->turn;
    if (turn->is_too_crowded)
        cc_visitor_set_notice(walking->visitor, "there are too many shapes here to walk among");
    else if (turn->has_no_place)
        cc_visitor_set_notice(walking->visitor, turn->walker.gait.gravity > 0
                                                    ? "there is nothing here to stand on"
                                                    : "nobody can walk in a world with no gravity");
    else if (walking->has_notice && turn->orders.number)
        cc_visitor_set_notice(walking->visitor, "");
    else
        return;
    walking->has_notice = turn->has_no_place;
}

static void plan_next_turn(cc_walking *walking)
{
    cc_walk_turn *turn = &walking->turn;
    if (walking->orders.number || walking->orders.has_view) {
        submit(walking);
    } else if (!turn->is_walking) {
        cc_scene_free(turn->scene);
        turn->scene = NULL;
    } else if (!turn->may_rest || turn->scene != cc_stage_scene(walking->service->stage)) {
        uv_timer_start(&walking->timer, on_timer, TURN_MS, 0);
    }
}

static void finish_turn(void *context)
{
    cc_walking *walking = context;
    const cc_walk_turn *turn = &walking->turn;
    cc_walkway_note_finish(walking->service->walkway);
    walking->is_busy = false;
    if (walking->is_closed) {
        uv_close((uv_handle_t *)&walking->timer, free_walking);
        return;
    }
    walking->has_failed = turn->has_failed;
    walking->spent_until = fmin(walking->spent_until + turn->unasked_seconds, cc_clock_seconds());
    if (turn->orders.has_view) {
        walking->camera = turn->orders.view.camera;
        walking->has_camera = true;
        walking->callbacks.on_view(walking->callbacks.context, &turn->orders.view);
    }
    show_walker(walking);
    update_notice(walking);
    bool has_news = turn->has_report || turn->has_failed;
    if (turn->has_report) {
        walking->report = turn->report;
        walking->owes_report = true;
    }
    plan_next_turn(walking);
    if (has_news)
        walking->callbacks.on_news(walking->callbacks.context);
}

cc_walking *cc_walking_create(cc_service *service, cc_visitor *visitor, size_t headroom_bytes,
                              cc_walking_callbacks callbacks)
{
    cc_walking *walking = malloc(sizeof *walking);
    if (!walking)
        return NULL;
    *walking = (cc_walking){service, visitor, callbacks, .message.headroom = headroom_bytes,
                            .job = {.run = run_turn, .finish = finish_turn, .context = walking}};
    uv_timer_init(service->loop, &walking->timer);
    walking->timer.data = walking;
    return walking;
}

void cc_walking_close(cc_walking *walking)
{
    walking->is_closed = true;
    if (!walking->is_busy)
        uv_close((uv_handle_t *)&walking->timer, free_walking);
}

static void add_input(cc_walking *walking, const cc_wire_walk *walk)
{
    cc_walk_orders *orders = &walking->orders;
    double now = cc_clock_seconds(), from = fmax(walking->spent_until, now - most_saved_seconds);
    walking->spent_until = fmin(from + walk->seconds, now);
    if (orders->input_count == CC_MOST_WAITING_INPUTS)
        memmove(orders->inputs, orders->inputs + 1, --orders->input_count * sizeof *orders->inputs);
    orders->inputs[orders->input_count].move = cc_vec_of(walk->move[0], walk->move[1], walk->move[2]);
    orders->inputs[orders->input_count].jumps = walk->jumps;
    orders->inputs[orders->input_count++].seconds = walking->spent_until - from;
}

void cc_walking_add(cc_walking *walking, const cc_wire_walk *walk)
{
    cc_walk_orders *orders = &walking->orders;
    orders->number = walk->number;
    if (walk->kind == CC_WIRE_WALK_INPUT) {
        add_input(walking, walk);
    } else {
        orders->starts = walk->kind == CC_WIRE_WALK_START;
        orders->stops = !orders->starts;
        orders->from = cc_vec_of(walk->from[0], walk->from[1], walk->from[2]);
        orders->input_count = 0;
        walking->spent_until = cc_clock_seconds();
    }
    submit(walking);
}

bool cc_walking_take_view(cc_walking *walking, const cc_view *view)
{
    if (!walking->is_busy && !walking->turn.is_walking) {
        walking->camera = view->camera;
        walking->has_camera = true;
        return false;
    }
    walking->orders.view = *view;
    walking->orders.has_view = true;
    submit(walking);
    return true;
}

void cc_walking_follow_stage(cc_walking *walking)
{
    if (!walking->is_busy && !uv_is_active((uv_handle_t *)&walking->timer))
        plan_next_turn(walking);
}

cc_wire_buffer *cc_walking_take_message(cc_walking *walking)
{
    if (!walking->owes_report)
        return NULL;
    /* Short of memory, it stays owed. */
    walking->owes_report =
        !cc_wire_encode(&(cc_wire_message){CC_WIRE_WALKER, .walker = walking->report}, &walking->message);
    return walking->owes_report ? NULL : &walking->message;
}

bool cc_walking_has_failed(const cc_walking *walking)
{
    return walking->has_failed;
}
