#include "client/lib/frames.h"

#include <stdlib.h>

#include "client/lib/array.h"
#include "client/lib/map.h"

#define KEPT_SECONDS 1

typedef struct key_list {
    cc_wire_key *keys;
    size_t count, capacity;
} key_list;

typedef struct held_frame {
    uint32_t parent;
    int uses; /* by placements and by other frames */
    bool is_released;
    cc_client_map base;
    key_list channels[CC_WIRE_CHANNELS];
} held_frame;

static held_frame *find_frame(const cc_client_frames *frames, uint32_t id)
{
    return id < ARRAY_COUNT(held_frame *, frames->held) ? ARRAY_ITEMS(held_frame *, frames->held)[id] : NULL;
}

bool cc_client_frames_has(const cc_client_frames *frames, uint32_t id)
{
    return id == 0 || find_frame(frames, id);
}

void cc_client_frames_count_use(cc_client_frames *frames, uint32_t id, int change)
{
    held_frame *frame = find_frame(frames, id);
    if (frame)
        frame->uses += change;
}

static bool add_frame(cc_client_frames *frames, const cc_wire_frame *sent, cc_wire_error *error)
{
    if (cc_client_frames_has(frames, sent->id))
        return cc_wire_fail(error, "frame %u is sent while its id is in use", sent->id);
    if (!cc_client_frames_has(frames, sent->parent))
        return cc_wire_fail(error, "frame %u has parent %u, which is not held", sent->id, sent->parent);
    held_frame **entry = array_reach(&frames->held, sent->id, sizeof *entry);
    held_frame *frame = entry ? malloc(sizeof *frame) : NULL;
    if (!frame)
        return cc_wire_fail(error, "out of memory while keeping a frame");
    *frame = (held_frame){sent->parent, .base = cc_client_map_of(sent->axis, sent->origin)};
    *entry = frame;
    cc_client_frames_count_use(frames, sent->parent, 1);
    return true;
}

static size_t count_keys_before(const key_list *list, double tick)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((double)list->keys[middle].tick < tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Keeps the last key before `tick`, since the motion at `tick` starts from it. */
static void discard_old_keys(key_list *list, double tick)
{
    size_t old = count_keys_before(list, tick);
    if (old < 2)
        return;
    list->count -= old - 1;
    memmove(list->keys, &list->keys[old - 1], list->count * sizeof *list->keys);
}

static bool add_curve(cc_client_frames *frames, const cc_wire_curve *sent, double world_seconds,
                      cc_wire_error *error)
{
    held_frame *frame = find_frame(frames, sent->frame);
    if (!frame)
        return cc_wire_fail(error, "keys are sent for frame %u, which is not held", sent->frame);
    key_list *list = &frame->channels[sent->channel];
    list->count = count_keys_before(list, (double)sent->keys[0].tick);
    discard_old_keys(list, (world_seconds - KEPT_SECONDS) * CC_WIRE_TICKS_PER_SECOND);
    size_t needed = list->count + sent->key_count;
    if (needed > list->capacity) {
        size_t capacity = needed + needed / 2;
        cc_wire_key *keys = realloc(list->keys, capacity * sizeof *keys);
        if (!keys)
            return cc_wire_fail(error, "out of memory while keeping keys");
        list->keys = keys;
        list->capacity = capacity;
    }
    memcpy(&list->keys[list->count], sent->keys, sent->key_count * sizeof *sent->keys);
    list->count = needed;
    return true;
}

bool cc_client_frames_add(cc_client_frames *frames, const cc_wire_motion *motion, double world_seconds,
                          cc_wire_error *error)
{
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < motion->frame_count; i++)
        is_valid = add_frame(frames, &motion->frames[i], error);
    for (size_t i = 0; is_valid && i < motion->curve_count; i++)
        is_valid = add_curve(frames, &motion->curves[i], world_seconds, error);
    return is_valid;
}

static void free_frame(cc_client_frames *frames, uint32_t id)
{
    held_frame *frame = find_frame(frames, id);
    if (!frame)
        return;
    for (int channel = 0; channel < CC_WIRE_CHANNELS; channel++)
        free(frame->channels[channel].keys);
    free(frame);
    ARRAY_ITEMS(held_frame *, frames->held)[id] = NULL;
    if (id < ARRAY_COUNT(cc_client_map, frames->maps))
        ARRAY_ITEMS(cc_client_map, frames->maps)[id] = (cc_client_map){0};
}

/* A parent may be listed before its children, so all let go of their parents before any is judged. */
bool cc_client_frames_release(cc_client_frames *frames, const cc_wire_motion *motion, cc_wire_error *error)
{
    for (size_t i = 0; i < motion->released_count; i++) {
        held_frame *frame = find_frame(frames, motion->released[i]);
        if (!frame || frame->is_released)
            return cc_wire_fail(error, "frame %u is released, but is not held", motion->released[i]);
        frame->is_released = true;
        cc_client_frames_count_use(frames, frame->parent, -1);
    }
    for (size_t i = 0; i < motion->released_count; i++) {
        const held_frame *frame = find_frame(frames, motion->released[i]);
        if (frame && frame->uses)
            return cc_wire_fail(error, "frame %u is released, but is still in use", motion->released[i]);
        free_frame(frames, motion->released[i]);
    }
    return true;
}

static double dot4(const double a[4], const double b[4])
{
    return cc_wire_dot(a, b) + a[3] * b[3];
}

/* Leaves `value` as it is if there are no keys. */
static void sample(const held_frame *frame, cc_wire_channel channel, double tick, double value[4])
{
    const key_list *list = &frame->channels[channel];
    if (list->count == 0)
        return;
    size_t next = count_keys_before(list, tick);
    const cc_wire_key *from = &list->keys[next ? next - 1 : 0],
                      *to = &list->keys[next < list->count ? next : next - 1];
    double share = from == to ? 0 : (tick - (double)from->tick) / (double)(to->tick - from->tick);
    double sign = channel == CC_WIRE_ROTATION && dot4(from->value, to->value) < 0 ? -1 : 1;
    for (int i = 0; i < 4; i++)
        value[i] = (1 - share) * from->value[i] + share * sign * to->value[i];
}

/* Translation * rotation * scale. */
static cc_client_map local_map(const held_frame *frame, double tick)
{
    double translation[4] = {0}, q[4] = {0, 0, 0, 1}, scale[4] = {1, 1, 1};
    sample(frame, CC_WIRE_TRANSLATION, tick, translation);
    sample(frame, CC_WIRE_ROTATION, tick, q);
    sample(frame, CC_WIRE_SCALE, tick, scale);
    double twice = 2 / dot4(q, q); /* this scales the quaternion to length 1 */
    cc_client_map map;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        map.axis[i][i] = scale[i] * (1 - twice * (q[j] * q[j] + q[k] * q[k]));
        map.axis[i][j] = scale[i] * twice * (q[i] * q[j] + q[k] * q[3]);
        map.axis[i][k] = scale[i] * twice * (q[i] * q[k] - q[j] * q[3]);
        map.origin[i] = translation[i];
    }
    return map;
}

const cc_client_map *cc_client_frames_pose(cc_client_frames *frames, double world_seconds)
{
    uint32_t count = ARRAY_COUNT(held_frame *, frames->held);
    if (!array_reach(&frames->maps, count, sizeof(cc_client_map)))
        return NULL;
    cc_client_map *maps = ARRAY_ITEMS(cc_client_map, frames->maps);
    maps[0] = (cc_client_map){.axis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    /* A parent's id is lower than its child's, so it is ready in time. */
    for (uint32_t id = 1; id < count; id++) {
        const held_frame *frame = find_frame(frames, id);
        if (!frame)
            continue;
        cc_client_map local = local_map(frame, world_seconds * CC_WIRE_TICKS_PER_SECOND);
        local = cc_client_map_compose(&frame->base, &local);
        maps[id] = cc_client_map_compose(&maps[frame->parent], &local);
    }
    return maps;
}

void cc_client_frames_free(cc_client_frames *frames)
{
    for (uint32_t id = 1; id < ARRAY_COUNT(held_frame *, frames->held); id++)
        free_frame(frames, id);
    cc_wire_buffer_free(&frames->held);
    cc_wire_buffer_free(&frames->maps);
}
