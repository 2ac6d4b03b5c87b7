#include "replica/bodies.h"

#include <stdlib.h>

#include "replica/lease.h"
#include "replica/tidings.h"
#include "simulator.h"

enum { TICK_MS = 100, TICKS_PER_REMINDER = 5, GATHERING_MS = 10 };

/* A time that is further than this from ours is from a clock that is wrong. */
static const double most_skew_seconds = 0.5;

struct cc_bodies {
    cc_service *service;
    cc_simulator *simulator;
    cc_bus *bus;
    cc_lease *lease; /* NULL once it is closed */
    cc_relay relay;
    cc_letter states; /* the simulation thread's */
    cc_letter holdings, gestures;
    CC_LIST(cc_body_record) heard; /* since the last end */
    bool has_heard_all;
    uint64_t tick;
    uv_timer_t ticker, gatherer;
};

static void tell_body(void *context, const cc_body_record *record)
{
    cc_tidings_put_body(&((cc_bodies *)context)->states, record);
}

static void tell_collision(void *context, uint64_t number, const cc_collision *collision, const char *visitor)
{
    cc_tidings_put_collision(&((cc_bodies *)context)->states, number, collision, visitor);
}

static void tell_end(void *context, bool was_all, uint64_t last_event)
{
    cc_letter *states = &((cc_bodies *)context)->states;
    cc_letter_begin(states, was_all ? CC_TIDING_END_OF_ALL : CC_TIDING_END_OF_STEP);
    cc_letter_put_whole(states, last_event);
    cc_letter_send(states);
}

static bool is_own(const cc_bodies *self, uint64_t visitor)
{
    return visitor >> 32 == cc_bus_replica_id(self->bus);
}

static void tell_holding(void *context, const cc_holding *holding)
{
    cc_bodies *self = context;
    if (is_own(self, holding->visitor))
        return;
    cc_tidings_put_holding(&self->holdings, holding);
    cc_letter_send(&self->holdings);
}

static void send_gestures(uv_timer_t *timer)
{
    cc_letter_send(&((cc_bodies *)timer->data)->gestures);
}

static bool tell_gesture(void *context, const cc_gesture *gesture)
{
    cc_bodies *self = context;
    if (!self->lease || !cc_bus_is_connected(self->bus))
        return false;
    cc_tidings_put_gesture(&self->gestures, gesture);
    if (!uv_is_active((uv_handle_t *)&self->gatherer))
        uv_timer_start(&self->gatherer, send_gestures, GATHERING_MS, 0);
    return true;
}

static void hear_gestures(void *context, const void *bytes, size_t size_bytes)
{
    cc_bodies *self = context;
    if (!cc_simulator_is_leading(self->simulator))
        return;
    for (cc_reading in = {bytes, .size_bytes = size_bytes}; cc_reading_goes_on(&in);) {
        cc_gesture_kind kind = (cc_gesture_kind)cc_read_whole(&in, CC_GESTURE_REMIND);
        cc_gesture gesture;
        if (cc_tidings_read_gesture(&in, kind, &gesture) && !is_own(self, gesture.stance.visitor))
            cc_simulator_hear_gesture(self->simulator, &gesture);
    }
}

static bool has_world(const cc_bodies *self)
{
    return cc_stage_scene(self->service->stage) && !self->service->is_catching_up;
}

/* A step's bodies go on together, though they may have come in several messages. */
static void hear_end(cc_bodies *self, bool was_all, uint64_t last_event)
{
    double now = cc_stage_world_seconds(self->service->stage);
    for (size_t i = 0; i < self->heard.count; i++)
        if (fabs(self->heard.items[i].seconds - now) > most_skew_seconds)
            self->heard.items[i].seconds = now;
    cc_events_skip_to(cc_simulator_events(self->simulator), last_event);
    bool is_taken = cc_simulator_hear_bodies(self->simulator, self->heard.items, self->heard.count);
    self->has_heard_all |= is_taken && was_all && has_world(self);
    self->heard.count = 0;
}

static void hear_tiding(cc_bodies *self, cc_reading *in)
{
    uint64_t kind = cc_read_whole(in, CC_TIDING_HOLDING);
    if (kind == CC_TIDING_BODY) {
        cc_body_record record;
        if (cc_tidings_read_body(in, &record) && self->heard.count < CC_MOST_WAITING_RECORDS)
            (void)cc_list_push(&self->heard, record);
    } else if (kind == CC_TIDING_COLLISION) {
        cc_heard_collision heard;
        if (cc_tidings_read_collision(in, &heard)) {
            cc_events_skip_to(cc_simulator_events(self->simulator), heard.number - 1);
            cc_events_add(cc_simulator_events(self->simulator), &heard.collision, heard.visitor);
        }
    } else if (kind == CC_TIDING_HOLDING) {
        cc_holding holding;
        if (cc_tidings_read_holding(in, &holding) && is_own(self, holding.visitor))
            cc_simulator_hear_holding(self->simulator, &holding);
    } else {
        uint64_t last_event = cc_read_whole(in, CC_MOST_EVENT_NUMBER);
        if (!in->has_failed)
            hear_end(self, kind == CC_TIDING_END_OF_ALL, last_event);
    }
}

static void hear_tidings(void *context, const void *bytes, size_t size_bytes)
{
    cc_bodies *self = context;
    if (cc_simulator_is_leading(self->simulator)) {
        self->heard.count = 0;
        return;
    }
    for (cc_reading in = {bytes, .size_bytes = size_bytes}; cc_reading_goes_on(&in);)
        hear_tiding(self, &in);
}

/* One that has not heard where the bodies are would put them all back where they were written. */
static cc_wish wish_of(const cc_bodies *self)
{
    if (!has_world(self) || self->service->is_draining)
        return CC_WISH_NONE;
    bool has_bodies = cc_scene_facts_of(cc_stage_scene(self->service->stage))->body_count > 0;
    return self->has_heard_all || !has_bodies ? CC_WISH_EAGER : CC_WISH_LAST_RESORT;
}

static void on_tick(uv_timer_t *timer)
{
    cc_bodies *self = timer->data;
    cc_lease_wish(self->lease, wish_of(self));
    if (++self->tick % TICKS_PER_REMINDER == 0)
        cc_stage_remind_of_hands(self->service->stage);
}

static void on_lease(void *simulator, double until_seconds)
{
    cc_simulator_lead_until(simulator, until_seconds);
}

cc_bodies *cc_bodies_start(cc_service *service, cc_bus *bus, cc_error *error)
{
    cc_bodies *self = malloc(sizeof *self);
    if (!self) {
        cc_fail_memory(error);
        return NULL;
    }
    *self = (cc_bodies){service,
                        cc_stage_simulator(service->stage),
                        bus,
                        .relay = {self, tell_body, tell_collision, tell_end, tell_holding, tell_gesture},
                        .states = {bus, .topic = CC_TOPIC_POSES},
                        .holdings = {bus, .topic = CC_TOPIC_POSES},
                        .gestures = {bus, .topic = CC_TOPIC_GESTURES},
                        .ticker.data = self,
                        .gatherer.data = self};
    if (!(self->lease = cc_lease_start(bus, on_lease, self->simulator, error))) {
        free(self);
        return NULL;
    }
    cc_simulator_share(self->simulator, &self->relay);
    cc_bus_listen(bus, CC_TOPIC_POSES, hear_tidings, self);
    cc_bus_listen(bus, CC_TOPIC_GESTURES, hear_gestures, self);
    uv_timer_init(service->loop, &self->gatherer);
    uv_timer_init(service->loop, &self->ticker);
    uv_timer_start(&self->ticker, on_tick, TICK_MS, TICK_MS);
    return self;
}

void cc_bodies_close(cc_bodies *self)
{
    if (!self)
        return;
    cc_letter_send(&self->gestures);
    cc_lease_stop(self->lease);
    self->lease = NULL;
    cc_bus_listen(self->bus, CC_TOPIC_POSES, NULL, NULL);
    cc_bus_listen(self->bus, CC_TOPIC_GESTURES, NULL, NULL);
    uv_close((uv_handle_t *)&self->gatherer, NULL);
    uv_close((uv_handle_t *)&self->ticker, NULL);
}

void cc_bodies_free(cc_bodies *self)
{
    if (!self)
        return;
    cc_wire_buffer_free(&self->states.buffer);
    cc_wire_buffer_free(&self->holdings.buffer);
    cc_wire_buffer_free(&self->gestures.buffer);
    free(self->heard.items);
    free(self);
}
