/* Records, each with a visitor's id after its kind:
 *   GONE
 *   MOVED  eye, heading
 *   HERE   eye, heading, name: on arrival, and then every second, which makes up for lost messages */
#include "replica/guests.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "log.h"
#include "replica/letter.h"

enum { GONE, MOVED, HERE };
enum { TICK_MS = 100, TICKS_PER_REFRESH = 10, MOST_SILENT_TICKS = 25 };

typedef struct guest {
    cc_person person; /* first, so that the crowd's list is of these */
    uint64_t heard_tick;
} guest;

struct cc_guests {
    cc_crowd *crowd;
    cc_letter letter;
    cc_map slot_of_id;
    uv_timer_t timer;
    uint64_t tick;
    bool has_warned;
};

static void announce(cc_guests *self, cc_person *viewer, int kind)
{
    const cc_camera *camera = &viewer->camera;
    cc_letter_begin(&self->letter, (uint64_t)kind);
    cc_letter_put_whole(&self->letter, viewer->id);
    cc_letter_put_vector(&self->letter, camera->eye);
    cc_letter_put_rough_vector(
        &self->letter,
        cc_unit(cc_figure_heading(camera, cc_unit(cc_scene_facts_of(self->crowd->figure)->up))));
    if (kind == HERE)
        cc_letter_put_text(&self->letter, viewer->name);
    viewer->is_announced = true;
    viewer->has_unannounced_move = false;
}

static void announce_leaving(void *context, const cc_person *viewer)
{
    cc_guests *self = context;
    if (!viewer->is_announced || !self->crowd->figure)
        return;
    cc_letter_begin(&self->letter, GONE);
    cc_letter_put_whole(&self->letter, viewer->id);
}

static guest *guest_at(const cc_guests *self, size_t slot)
{
    return (guest *)self->crowd->guests.items[slot];
}

static guest *admit(cc_guests *self, uint64_t id)
{
    cc_crowd *crowd = self->crowd;
    if (crowd->guests.count >= CC_MOST_GUESTS) {
        if (!self->has_warned)
            cc_log_event(CC_LOG_WARNING, "visitors", NULL, "other replicas have over %d; the rest go unseen",
                         CC_MOST_GUESTS);
        self->has_warned = true;
        return NULL;
    }
    guest *added = malloc(sizeof *added);
    if (!added)
        return NULL;
    *added = (guest){.person.id = id};
    if (cc_map_put(&self->slot_of_id, id, (uint32_t)crowd->guests.count) &&
        cc_crowd_join(crowd, &added->person))
        return added;
    cc_map_remove(&self->slot_of_id, id);
    free(added);
    return NULL;
}

static void dismiss(cc_guests *self, guest *gone)
{
    size_t slot = gone->person.slot;
    cc_crowd_leave(self->crowd, &gone->person);
    cc_map_remove(&self->slot_of_id, gone->person.id);
    /* The map has just lost a key, so it need not grow. */
    if (slot < self->crowd->guests.count)
        cc_map_put(&self->slot_of_id, guest_at(self, slot)->person.id, (uint32_t)slot);
    free(gone);
}

static void hear_record(cc_guests *self, cc_reading *in)
{
    uint64_t kind = cc_read_whole(in, HERE), id = cc_read_whole(in, UINT64_MAX);
    uint32_t slot = cc_map_get(&self->slot_of_id, id);
    guest *known = slot == CC_NONE ? NULL : guest_at(self, slot);
    if (kind == GONE) {
        if (known && !in->has_failed)
            dismiss(self, known);
        return;
    }
    cc_vec eye = cc_read_vector(in), heading = cc_read_vector(in);
    char name[sizeof known->person.name];
    if (kind == HERE)
        cc_read_text(in, name, sizeof name);
    if (in->has_failed || fabs(cc_length(heading) - 1) > 1e-3)
        return;
    if (!known && (kind != HERE || !(known = admit(self, id))))
        return;
    if (kind == HERE)
        memcpy(known->person.name, name, strlen(name) + 1);
    known->heard_tick = self->tick;
    /* Far from the origin, a short step would be lost to rounding. */
    cc_vec look = cc_add_scaled(eye, heading, cc_max(1, cc_largest(eye)));
    cc_crowd_move(self->crowd, &known->person, &(cc_camera){eye, look, .up = heading});
}

static void hear(void *context, const void *bytes, size_t size_bytes)
{
    cc_guests *self = context;
    for (cc_reading in = {bytes, .size_bytes = size_bytes}; self->crowd->figure && cc_reading_goes_on(&in);)
        hear_record(self, &in);
}

static void on_tick(uv_timer_t *timer)
{
    cc_guests *self = timer->data;
    const cc_crowd *crowd = self->crowd;
    self->tick++;
    for (size_t i = 0; crowd->figure && i < crowd->viewers.count; i++) {
        cc_person *viewer = crowd->viewers.items[i];
        if (viewer->has_camera &&
            (!viewer->is_announced || (viewer->id + self->tick) % TICKS_PER_REFRESH == 0))
            announce(self, viewer, HERE);
        else if (viewer->has_unannounced_move)
            announce(self, viewer, MOVED);
    }
    cc_letter_send(&self->letter);
    for (size_t slot = crowd->guests.count; slot-- > 0;)
        if (self->tick - guest_at(self, slot)->heard_tick > MOST_SILENT_TICKS)
            dismiss(self, guest_at(self, slot));
}

cc_guests *cc_guests_start(uv_loop_t *loop, cc_bus *bus, cc_crowd *crowd)
{
    cc_guests *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (cc_guests){crowd, {bus, .topic = CC_TOPIC_VISITORS}, .timer.data = self};
    crowd->on_leave = announce_leaving;
    crowd->context = self;
    cc_bus_listen(bus, CC_TOPIC_VISITORS, hear, self);
    uv_timer_init(loop, &self->timer);
    uv_timer_start(&self->timer, on_tick, TICK_MS, TICK_MS);
    return self;
}

void cc_guests_close(cc_guests *self)
{
    if (!self)
        return;
    cc_crowd *crowd = self->crowd;
    for (size_t i = 0; i < crowd->viewers.count; i++)
        announce_leaving(self, crowd->viewers.items[i]);
    cc_letter_send(&self->letter);
    crowd->on_leave = NULL;
    cc_bus_listen(self->letter.bus, CC_TOPIC_VISITORS, NULL, NULL);
    while (crowd->guests.count)
        dismiss(self, guest_at(self, crowd->guests.count - 1));
    uv_close((uv_handle_t *)&self->timer, NULL);
}

void cc_guests_free(cc_guests *self)
{
    if (!self)
        return;
    cc_wire_buffer_free(&self->letter.buffer);
    cc_map_free(&self->slot_of_id);
    free(self);
}
