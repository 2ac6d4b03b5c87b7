/* Reads the frames and keys of a batch. */
#include <math.h>

#include "proto/get.h"

static bool read_base(const cc_fields *fields, cc_wire_frame *frame)
{
    msgpack_object bin;
    double numbers[MAP_NUMBERS];
    if (!cc_fields_typed(fields, "base", MSGPACK_OBJECT_BIN, &bin))
        return false;
    if (bin.via.bin.size != EXACT_BYTES)
        return cc_wire_fail(fields->error, "\"base\" in the frame must be %d bytes", EXACT_BYTES);
    read_exact_map(bin.via.bin.ptr, numbers);
    for (size_t i = 0; i < MAP_NUMBERS; i++)
        if (!isfinite(numbers[i]))
            return cc_wire_fail(fields->error, "\"base\" in the frame must be finite");
    memcpy(frame->origin, numbers, sizeof frame->origin);
    memcpy(frame->axis, &numbers[3], sizeof frame->axis);
    return true;
}

static bool read_frame(const cc_fields *fields, cc_wire_frame *frame)
{
    *frame = (cc_wire_frame){.axis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return cc_fields_uint32(fields, "id", 1, CC_WIRE_FRAME_LIMIT - 1, &frame->id) &&
           (!cc_fields_find(fields, "parent") ||
            cc_fields_uint32(fields, "parent", 0, frame->id - 1, &frame->parent)) &&
           (!cc_fields_find(fields, "base") || read_base(fields, frame));
}

static bool read_frames(const cc_fields *fields, cc_wire_motion *motion)
{
    msgpack_object_array list;
    if (!read_array(fields, "frames", &list))
        return false;
    if (list.size >= CC_WIRE_FRAME_LIMIT)
        return cc_wire_fail(fields->error, "the batch has more frames than there are ids");
    cc_wire_frame *frames = cc_fields_allocate(fields, list.size, sizeof *frames);
    if (!frames)
        return false;
    for (uint32_t i = 0; i < list.size; i++) {
        cc_fields item;
        if (!cc_fields_open(fields, &list.ptr[i], "frame", &item) || !read_frame(&item, &frames[i]))
            return false;
    }
    motion->frames = frames;
    motion->frame_count = list.size;
    return true;
}

/* The `total` keys of a group, or NULL. */
static const cc_wire_key *read_keys(const cc_fields *fields, cc_wire_channel channel, double step,
                                    uint64_t total)
{
    run_reader ticks, columns[4];
    size_t column_count = columns_of_channel(channel);
    if (!open_columns(fields, "ticks", total, 1, &ticks) ||
        !open_columns(fields, "values", total, column_count, columns))
        return NULL;
    cc_wire_key *keys = cc_fields_allocate(fields, total, sizeof *keys);
    for (size_t i = 0; keys && i < total; i++) {
        keys[i] = (cc_wire_key){.tick = run_read(&ticks)};
        for (size_t column = 0; column < column_count; column++)
            keys[i].value[column] = step * (double)run_read(&columns[column]);
    }
    return keys;
}

static bool check_curve(const cc_fields *fields, const cc_wire_curve *curve)
{
    for (size_t i = 0; i < curve->key_count; i++) {
        const double *value = curve->keys[i].value;
        double size = fabs(value[0]) + fabs(value[1]) + fabs(value[2]) + fabs(value[3]);
        if (i > 0 && curve->keys[i].tick <= curve->keys[i - 1].tick)
            return cc_wire_fail(fields->error, "\"ticks\" of frame %u must rise", curve->frame);
        if (!isfinite(size))
            return cc_wire_fail(fields->error, "\"values\" of frame %u must be finite", curve->frame);
        if (size == 0 && curve->channel == CC_WIRE_ROTATION)
            return cc_wire_fail(fields->error, "\"values\" of frame %u give a rotation no length",
                                curve->frame);
    }
    return true;
}

static bool read_key_group(const cc_fields *fields, cc_wire_curve *curves, size_t count)
{
    int channel;
    double step;
    if (!cc_fields_choice(fields, "channel", cc_wire_channel_names, &channel) ||
        !cc_fields_number(fields, "step", ANY_NUMBER, &step))
        return false;
    const uint32_t *frames = read_list(fields, "frames", count, 1, CC_WIRE_FRAME_LIMIT - 1);
    const uint32_t *lengths = frames ? read_list(fields, "lengths", count, 1, UINT32_MAX) : NULL;
    if (!lengths)
        return false;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += lengths[i];
    const cc_wire_key *keys = read_keys(fields, (cc_wire_channel)channel, step, total);
    if (!keys)
        return false;
    for (size_t i = 0; i < count; keys += lengths[i++]) {
        curves[i] = (cc_wire_curve){frames[i], (cc_wire_channel)channel, step, keys, lengths[i]};
        if (!check_curve(fields, &curves[i]))
            return false;
    }
    return true;
}

static bool open_key_group(const cc_fields *batch, const msgpack_object *value, cc_fields *group,
                           uint32_t *count)
{
    run_reader frames;
    return cc_fields_open(batch, value, "group of keys", group) &&
           cc_fields_uint32(group, "count", 0, CC_WIRE_FRAME_LIMIT, count) &&
           open_run(group, "frames", *count, &frames);
}

static bool read_curves(const cc_fields *fields, cc_wire_motion *motion)
{
    msgpack_object_array list;
    if (!read_array(fields, "keys", &list))
        return false;
    cc_fields group;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.size; i++) {
        if (!open_key_group(fields, &list.ptr[i], &group, &count))
            return false;
        motion->curve_count += count;
    }
    cc_wire_curve *next = cc_fields_allocate(fields, motion->curve_count, sizeof *next);
    if (!next)
        return false;
    motion->curves = next;
    for (uint32_t i = 0; i < list.size; i++, next += count)
        if (!open_key_group(fields, &list.ptr[i], &group, &count) || !read_key_group(&group, next, count))
            return false;
    return true;
}

bool cc_fields_motion(const cc_fields *batch, cc_wire_motion *motion)
{
    return read_frames(batch, motion) && read_curves(batch, motion) &&
           read_ids(batch, "release", 1, CC_WIRE_FRAME_LIMIT, &motion->released, &motion->released_count);
}
