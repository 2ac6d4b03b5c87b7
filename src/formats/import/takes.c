/* From the file's animations to clips: checked, rounded, and without the keys that change nothing. */
#include "formats/import/model.h"

#include <string.h>

enum { MOST_NAMES_IN_A_TARGET = 32 };

static uint32_t named_above(const cc_model *model, uint32_t bone)
{
    do
        bone = model->bones.items[bone].parent;
    while (bone != CC_NONE && !model->bones.items[bone].name);
    return bone;
}

/* How many names of a's path tell it from b, counting from the end; 0 when all of them do not. */
static size_t names_to_tell_apart(const cc_model *model, uint32_t a, uint32_t b)
{
    const cc_bone *bones = model->bones.items;
    for (size_t count = 1; a != CC_NONE; count++) {
        if (b == CC_NONE || !bones[b].name || strcmp(bones[a].name, bones[b].name) != 0)
            return count;
        a = named_above(model, a);
        b = named_above(model, b);
    }
    return 0;
}

/* The shortest end of the bone's path that names it alone. Where there is none, the bone is renamed. */
static bool choose_target(cc_model *model, uint32_t index)
{
    cc_bone *bone = &model->bones.items[index];
    size_t most = 1;
    for (uint32_t other = 0; other < model->bones.count && most; other++) {
        size_t needed = other == index ? 1 : names_to_tell_apart(model, index, other);
        most = needed == 0 || needed > most ? needed : most;
    }
    if (most > MOST_NAMES_IN_A_TARGET)
        most = 0;
    if (most == 0)
        bone->name = cc_model_print(model, "%s[%u]", bone->name, index);
    bone->target = bone->name;
    for (uint32_t above = index; most > 1 && bone->target; most--) {
        above = named_above(model, above);
        bone->target = cc_model_print(model, "%s/%s", model->bones.items[above].name, bone->target);
    }
    return bone->target != NULL;
}

static double length_of(cc_value4 value)
{
    return hypot(cc_length(cc_vec_of_value(value)), value.at[3]);
}

static double gap_between(cc_value4 a, cc_value4 b, double b_sign)
{
    for (int i = 0; i < 4; i++)
        a.at[i] -= b_sign * b.at[i];
    return length_of(a);
}

static bool check_keys(cc_model *model, const cc_keys *keys, const char *clip)
{
    for (size_t i = 0; i < keys->count; i++) {
        double length = length_of(keys->values[i]);
        double slopes =
            keys->tangents ? length_of(keys->tangents[2 * i]) + length_of(keys->tangents[2 * i + 1]) : 0;
        const char *fault = !isfinite(keys->times[i] + length + slopes)     ? "is not finite"
                            : keys->times[i] < (i ? keys->times[i - 1] : 0) ? "goes back in time"
                            : keys->channel == CC_ROTATION && length == 0   ? "is not a rotation"
                                                                            : NULL;
        if (fault)
            return cc_fail(model->error, "key %zu of \"%.80s\" in the clip \"%.80s\" %s", i + 1,
                           model->bones.items[keys->bone].name, clip, fault);
    }
    return true;
}

static bool stays_at(const cc_keys *keys, cc_value4 value)
{
    double tolerance = 1e-5 * length_of(value) + (keys->channel == CC_TRANSLATION ? 1e-7 : 0);
    for (size_t i = 0; i < keys->count; i++) {
        double gap = gap_between(keys->values[i], value, 1);
        if (keys->channel == CC_ROTATION)
            gap = cc_min(gap, gap_between(keys->values[i], value, -1));
        if (keys->tangents)
            gap += length_of(keys->tangents[2 * i]) + length_of(keys->tangents[2 * i + 1]);
        if (gap > tolerance)
            return false;
    }
    return true;
}

static cc_value4 rounded(cc_value4 value, double scale)
{
    for (int i = 0; i < 4; i++)
        value.at[i] = cc_round_beside(value.at[i], scale, 6);
    return value;
}

static double rounded_time(double seconds)
{
    return cc_round_beside(seconds, 1, 7);
}

static void round_keys(cc_keys *keys)
{
    for (size_t i = 0; i < keys->count; i++) {
        cc_value4 *value = &keys->values[i];
        double length = length_of(*value);
        for (int j = 0; j < 4 && keys->channel == CC_ROTATION; j++)
            value->at[j] /= length;
        *value = rounded(*value, keys->channel == CC_ROTATION ? 1 : length);
        for (int j = 0; j < 3 && keys->channel == CC_SCALE; j++)
            value->at[j] = value->at[j] == 0 ? 1e-6 : value->at[j];
        keys->times[i] = rounded_time(keys->times[i]);
    }
    for (size_t i = 0; keys->tangents && i < 2 * keys->count; i++)
        keys->tangents[i] = rounded(keys->tangents[i], length_of(keys->tangents[i]));
}

/* Drops each key that equals those on both sides of it. */
static void thin_keys(cc_keys *keys)
{
    size_t kept = 1;
    for (size_t i = 1; i < keys->count; i++)
        if (gap_between(keys->values[i], keys->values[kept - 1], 1) > 0 ||
            (i + 1 < keys->count && gap_between(keys->values[i], keys->values[i + 1], 1) > 0)) {
            keys->times[kept] = keys->times[i];
            keys->values[kept++] = keys->values[i];
        }
    keys->count = stays_at(keys, keys->values[0]) ? 1 : kept;
}

/* Leaves the keys that matter, which are none if the bone stays at rest. */
static void simplify(const cc_model *model, cc_keys *keys)
{
    cc_steps rest = cc_steps_of_affine(&model->bones.items[keys->bone].parent_from_local);
    if (stays_at(keys, rest.of[keys->channel])) {
        keys->count = 0;
        return;
    }
    round_keys(keys);
    if (!keys->tangents)
        thin_keys(keys);
}

static bool start_clip(cc_model *model, cc_clip *clips, size_t index, bool *is_moved)
{
    cc_take *take = &model->takes.items[index];
    cc_clip *clip = &clips[index];
    clip->name = take->name && *take->name ? cc_model_print(model, "%s", take->name)
                                           : cc_model_print(model, "#%zu", index);
    for (size_t i = 0; i < index && clip->name; i++)
        if (strcmp(clips[i].name, clip->name) == 0)
            clip->name = cc_model_print(model, "%s#%zu", clip->name, index);
    for (size_t i = 0; i < take->tracks.count; i++) {
        cc_keys *keys = &take->tracks.items[i];
        if (!clip->name || !check_keys(model, keys, clip->name))
            return false;
        if (keys->count)
            clip->duration = cc_max(clip->duration, rounded_time(keys->times[keys->count - 1]));
        simplify(model, keys);
        is_moved[keys->bone] |= keys->count > 0;
    }
    return clip->name != NULL;
}

static bool fill_clip(cc_model *model, const cc_take *take, cc_clip *clip)
{
    cc_track *tracks = cc_model_alloc(model, take->tracks.count, sizeof *tracks);
    for (size_t i = 0; tracks && i < take->tracks.count; i++) {
        const cc_keys *keys = &take->tracks.items[i];
        if (keys->count)
            tracks[clip->track_count++] = (cc_track){.target = model->bones.items[keys->bone].target,
                                                     .channel = keys->channel,
                                                     .interpolation = keys->interpolation,
                                                     .key_count = keys->count,
                                                     .times = keys->times,
                                                     .values = keys->values,
                                                     .tangents = keys->tangents};
    }
    return (clip->tracks = tracks) != NULL;
}

bool cc_model_add_clips(cc_model *model)
{
    cc_clip *clips = cc_model_alloc(model, model->takes.count, sizeof *clips);
    bool *is_moved = cc_model_alloc(model, model->bones.count, sizeof *is_moved);
    bool ok = clips && is_moved;
    for (size_t i = 0; ok && i < model->takes.count; i++)
        ok = start_clip(model, clips, i, is_moved);
    /* Parents first, so that a bone is renamed before any path through it is written. */
    for (uint32_t i = 0; ok && i < model->bones.count; i++)
        ok = !is_moved[i] || choose_target(model, i);
    for (size_t i = 0; ok && i < model->takes.count; i++)
        ok = fill_clip(model, &model->takes.items[i], &clips[i]);
    model->world.clips = clips;
    model->world.clip_count = model->takes.count;
    return ok;
}
