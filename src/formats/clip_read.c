/* Clips, and the `play` and `pose` of nodes. */
#include "formats/world_read.h"

#include "formats/number.h"
#include "formats/rotation.h"

#include <string.h>

static bool read_rotation(cc_field field, cc_value4 *rotation, cc_error *error)
{
    cc_spelling spelling = {.count = field.value->kind == CC_VALUE_LIST ? field.value->count : 0};
    if (spelling.count != 3 && spelling.count != 4)
        return cc_field_refuse(field, "3 degrees or a quaternion [x, y, z, w]", error);
    return cc_field_numbers(field, spelling.numbers.at, spelling.count, error) &&
           (cc_rotation_read(spelling, rotation) ||
            cc_fail_on(error, field.value, "a quaternion must not be zero; no rotation is [0, 0, 0, 1]"));
}

/* The numbers as they stand, which is how tangents are given. */
static bool read_numbers(cc_field field, cc_channel channel, cc_value4 *value, cc_error *error)
{
    if (channel == CC_SCALE)
        return cc_factors_read(field, true, value->at, error);
    return cc_field_numbers(field, value->at, channel == CC_ROTATION ? 4 : 3, error);
}

static bool read_value(cc_field field, cc_channel channel, cc_value4 *value, cc_error *error)
{
    return channel == CC_ROTATION ? read_rotation(field, value, error)
                                  : read_numbers(field, channel, value, error);
}

static bool read_times(cc_world_reader *reader, cc_field field, cc_track *track)
{
    if (field.value->kind != CC_VALUE_LIST || !field.value->count)
        return cc_field_refuse(field, "a list of at least one number of seconds", reader->error);
    track->key_count = field.value->count;
    double *times = cc_reader_alloc(reader, track->key_count, sizeof *times);
    if (!times || !cc_field_numbers(field, times, track->key_count, reader->error))
        return false;
    for (uint32_t i = 1; i < track->key_count; i++)
        if (times[i] < times[i - 1])
            return cc_fail_on(reader->error, cc_field_item(field, i).value,
                              "times must not decrease, but %s follows %s", cc_number_format(times[i]).text,
                              cc_number_format(times[i - 1]).text);
    track->times = times;
    return true;
}

/* Room for `width` values for each key, once `field` is known to have an item for each. NULL on failure. */
static cc_value4 *room_for_keys(cc_world_reader *reader, cc_field field, const cc_track *track, size_t width)
{
    if (!cc_field_list(field, 0, "a list with an item for each time", reader->error))
        return NULL;
    if (field.value->count == track->key_count)
        return cc_reader_alloc(reader, track->key_count, width * sizeof(cc_value4));
    cc_fail_at(reader->error, field.value->line, field.value->column,
               "times and %s must be equally long, but have %zu and %u items", field.name, track->key_count,
               field.value->count);
    return NULL;
}

static bool read_values(cc_world_reader *reader, cc_field field, cc_track *track)
{
    static const char *const names[CC_CHANNELS] = {"each value of translate", "each value of rotate",
                                                   "each value of scale"};
    cc_value4 *values = room_for_keys(reader, field, track, 1);
    field.name = names[track->channel];
    for (uint32_t i = 0; values && i < track->key_count; i++)
        if (!read_value(cc_field_item(field, i), track->channel, &values[i], reader->error))
            return false;
    track->values = values;
    return values;
}

static bool read_tangents(cc_world_reader *reader, cc_field field, cc_track *track)
{
    if (!field.value)
        return true;
    if (track->interpolation != CC_CUBIC)
        return cc_fail_on(reader->error, field.key, "tangents need \"interpolation: cubic\"");
    cc_value4 *tangents = room_for_keys(reader, field, track, 2);
    field.name = "each item of tangents";
    for (uint32_t i = 0; tangents && i < track->key_count; i++) {
        cc_field pair = cc_field_item(field, i);
        if (!cc_field_list(pair, 2, "[in, out]", reader->error))
            return false;
        pair.name = track->channel == CC_ROTATION ? "a quaternion's tangent" : "a tangent";
        for (uint32_t side = 0; side < 2; side++)
            if (!read_numbers(cc_field_item(pair, side), track->channel, &tangents[2 * i + side],
                              reader->error))
                return false;
    }
    track->tangents = tangents;
    return tangents;
}

static bool read_interpolation(cc_field field, cc_interpolation *interpolation, cc_error *error)
{
    if (!field.value)
        return true;
    for (*interpolation = CC_LINEAR; *interpolation <= CC_CUBIC; ++*interpolation) {
        const char *name = cc_interpolation_names[*interpolation];
        if (cc_value_has_text(field.value) && field.value->count == strlen(name) &&
            cc_starts_with_word(field.value->text, name))
            return true;
    }
    return cc_field_refuse(field, "linear, step or cubic", error);
}

static bool read_track(cc_world_reader *reader, cc_field field, cc_track *track)
{
    enum { TIMES, VALUES, INTERPOLATION, TANGENTS, KEYS };
    cc_field fields[KEYS];
    cc_error *error = reader->error;
    return cc_field_keys(field, cc_track_keys, fields, error) &&
           cc_field_require(field, fields[TIMES], error) && cc_field_require(field, fields[VALUES], error) &&
           read_interpolation(fields[INTERPOLATION], &track->interpolation, error) &&
           read_times(reader, fields[TIMES], track) && read_values(reader, fields[VALUES], track) &&
           read_tangents(reader, fields[TANGENTS], track);
}

/* One channel of one target, in a clip's `frames` or in a `pose`. */
typedef bool channel_reader(cc_world_reader *reader, cc_field field, const char *target, cc_channel channel,
                            void *item);

/* Reads a mapping from targets to channels into an array of `*count` items. NULL on failure. */
static void *read_targets(cc_world_reader *reader, cc_field field, channel_reader *read, size_t item_bytes,
                          size_t *count)
{
    cc_section targets = {0};
    char *items = cc_section_index(&targets, field, reader->error)
                      ? cc_reader_alloc(reader, targets.count, CC_CHANNELS * item_bytes)
                      : NULL;
    cc_names_free(&targets.names);
    for (uint32_t i = 0; items && i < targets.count; i++) {
        cc_field name = cc_section_name(&targets, i), channels[CC_CHANNELS];
        const char *target = NULL;
        if (!cc_reader_name(reader, name, &target) ||
            !cc_field_keys((cc_field){"a frame", .value = name.value + 1}, cc_channel_keys, channels,
                           reader->error))
            return NULL;
        for (cc_channel channel = 0; channel < CC_CHANNELS; channel++)
            if (channels[channel].value &&
                !read(reader, channels[channel], target, channel, items + (*count)++ * item_bytes))
                return NULL;
    }
    return items;
}

static bool read_clip_channel(cc_world_reader *reader, cc_field field, const char *target, cc_channel channel,
                              void *item)
{
    cc_track *track = item;
    *track = (cc_track){.target = target, .channel = channel};
    return read_track(reader, field, track);
}

static bool read_pose_channel(cc_world_reader *reader, cc_field field, const char *target, cc_channel channel,
                              void *item)
{
    cc_override *override = item;
    *override = (cc_override){.target = target, .channel = channel};
    return channel == CC_SCALE ? cc_factors_read(field, false, override->value.at, reader->error)
                               : read_value(field, channel, &override->value, reader->error);
}

static bool read_span(cc_field field, double *seconds, cc_error *error)
{
    return cc_field_number(field, seconds, error) &&
           (*seconds >= 0 || cc_field_refuse(field, "zero or positive", error));
}

bool cc_clip_read(cc_world_reader *reader, cc_field name, cc_clip *clip)
{
    enum { DURATION, FRAMES, KEYS };
    cc_field fields[KEYS];
    if (!cc_reader_name(reader, name, &clip->name) ||
        !cc_field_keys((cc_field){"a clip", .value = name.value + 1}, cc_motion_keys, fields, reader->error))
        return false;
    clip->tracks =
        read_targets(reader, fields[FRAMES], read_clip_channel, sizeof(cc_track), &clip->track_count);
    if (!clip->tracks)
        return false;
    for (const cc_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
        clip->duration = cc_max(track->times[track->key_count - 1], clip->duration);
    return read_span(fields[DURATION], &clip->duration, reader->error);
}

static bool is_given(cc_field field)
{
    return field.value && field.value->kind != CC_VALUE_NULL;
}

static bool mention(cc_world_reader *reader, const cc_value *value, uint32_t clip)
{
    return cc_list_push(&reader->mentions, (cc_mention){value, clip}) || cc_fail_memory(reader->error);
}

/* A clip's name, or a mapping with `keys`. Fills the zeroed `fields` with those that it has. */
static bool read_playing(cc_world_reader *reader, cc_field field, const char *const *keys, cc_field *fields,
                         cc_playing *playing)
{
    cc_error *error = reader->error;
    *playing = (cc_playing){.loops = true, .speed = 1};
    if (cc_value_has_text(field.value))
        fields[CC_PLAY_CLIP] = field;
    else if (field.value->kind != CC_VALUE_MAP)
        return cc_field_refuse(field, "a clip's name or a mapping such as {clip: walk, speed: 2}", error);
    else if (!cc_field_keys(field, keys, fields, error))
        return false;
    return cc_field_require(field, fields[CC_PLAY_CLIP], error) &&
           cc_section_find(&reader->clips, fields[CC_PLAY_CLIP], &playing->clip, error) &&
           mention(reader, fields[CC_PLAY_CLIP].value, playing->clip) &&
           cc_field_number(fields[CC_PLAY_SPEED], &playing->speed, error) &&
           cc_field_number(fields[CC_PLAY_OFFSET], &playing->offset, error) &&
           cc_field_number(fields[CC_PLAY_START], &playing->start, error) &&
           cc_field_flag(fields[CC_PLAY_LOOP], &playing->loops, error);
}

static bool read_play(cc_world_reader *reader, cc_field field, cc_act *act)
{
    cc_field fields[CC_PLAY_KEYS] = {0}, from_fields[CC_PLAY_KEYS] = {0};
    act->has_play = true;
    if (!read_playing(reader, field, cc_play_keys, fields, &act->play) ||
        !read_span(fields[CC_PLAY_FADE], &act->fade_seconds, reader->error))
        return false;
    act->has_from = is_given(fields[CC_PLAY_FROM]);
    return !act->has_from ||
           read_playing(reader, fields[CC_PLAY_FROM], cc_from_keys, from_fields, &act->from);
}

static bool read_pose(cc_world_reader *reader, cc_field field, cc_act *act)
{
    act->overrides =
        read_targets(reader, field, read_pose_channel, sizeof(cc_override), &act->override_count);
    for (uint32_t i = 0; act->overrides && i < field.value->count; i += 2)
        if (!mention(reader, &field.value->items[i], CC_NONE))
            return false;
    return act->overrides;
}

bool cc_act_read(cc_world_reader *reader, const cc_field *fields, cc_node *node)
{
    cc_field play = fields[CC_NODE_PLAY], pose = fields[CC_NODE_POSE];
    if (!is_given(play) && !is_given(pose))
        return true;
    cc_act *act = cc_reader_alloc(reader, 1, sizeof *act);
    node->act = act;
    reader->has_acts = true;
    return act && (!is_given(play) || read_play(reader, play, act)) &&
           (!is_given(pose) || read_pose(reader, pose, act));
}
