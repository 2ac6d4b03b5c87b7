/* Clips, and the `play` and `pose` of nodes. */
#include "formats/world_write.h"

#include "formats/keys.h"
#include "formats/names.h"
#include "formats/rotation.h"

#include <stdlib.h>

/* The numbers as they stand, which is how tangents are given. */
static void put_numbers(cc_document *document, const char *key, cc_channel channel, cc_value4 value)
{
    if (channel == CC_SCALE && value.at[0] == value.at[1] && value.at[0] == value.at[2])
        cc_document_put_number(document, key, value.at[0]);
    else
        cc_document_put_numbers(document, key, value.at, channel == CC_ROTATION ? 4 : 3);
}

static void put_value(cc_document *document, const char *key, cc_channel channel, cc_value4 value)
{
    if (channel == CC_ROTATION) {
        cc_spelling spelling = cc_rotation_spell(value);
        cc_document_put_numbers(document, key, spelling.numbers.at, spelling.count);
    } else {
        put_numbers(document, key, channel, value);
    }
}

static void put_tangents(cc_document *document, const cc_track *track)
{
    cc_document_put_open(document, "tangents", CC_VALUE_LIST);
    for (size_t i = 0; i < track->key_count; i++) {
        cc_document_open(document, CC_VALUE_LIST);
        put_numbers(document, NULL, track->channel, track->tangents[2 * i]);
        put_numbers(document, NULL, track->channel, track->tangents[2 * i + 1]);
        cc_document_close(document);
    }
    cc_document_close(document);
}

static void put_track(cc_document *document, const void *item)
{
    const cc_track *track = item;
    cc_document_put_open(document, cc_channel_keys[track->channel], CC_VALUE_MAP);
    cc_document_put_numbers(document, "times", track->times, track->key_count);
    cc_document_put_open(document, "values", CC_VALUE_LIST);
    for (size_t i = 0; i < track->key_count; i++)
        put_value(document, NULL, track->channel, track->values[i]);
    cc_document_close(document);
    if (track->interpolation != CC_LINEAR)
        cc_document_put_text(document, "interpolation", cc_interpolation_names[track->interpolation]);
    if (track->interpolation == CC_CUBIC && track->tangents)
        put_tangents(document, track);
    cc_document_close(document);
}

static void put_override(cc_document *document, const void *item)
{
    const cc_override *override = item;
    put_value(document, cc_channel_keys[override->channel], override->channel, override->value);
}

typedef struct channels {
    const void *of[CC_CHANNELS];
} channels;

/* Tracks or overrides, gathered by target, since a mapping can name each target only once. */
typedef struct targets {
    cc_names names;
    CC_LIST(channels) rows;
    bool is_short; /* of memory */
} targets;

static void gather(targets *all, const char *target, cc_channel channel, const void *item)
{
    uint32_t row = all->is_short ? CC_NONE : cc_names_add(&all->names, target);
    if (row == CC_NONE || (row >= all->rows.count && !cc_list_push(&all->rows, (channels){0})))
        all->is_short = true;
    else
        all->rows.items[row].of[channel] = item;
}

/* Frees `all`. */
static bool put_targets(cc_document *document, const char *key, targets *all,
                        void (*put)(cc_document *document, const void *item))
{
    cc_document_put_open(document, key, CC_VALUE_MAP);
    for (size_t row = 0; row < all->rows.count; row++) {
        cc_document_put_open(document, all->names.list.items[row], CC_VALUE_MAP);
        for (int channel = 0; channel < CC_CHANNELS; channel++)
            if (all->rows.items[row].of[channel])
                put(document, all->rows.items[row].of[channel]);
        cc_document_close(document);
    }
    cc_document_close(document);
    cc_names_free(&all->names);
    free(all->rows.items);
    return !all->is_short;
}

static bool put_clip(cc_document *document, const cc_clip *clip)
{
    targets all = {0};
    double last_seconds = 0;
    for (size_t i = 0; i < clip->track_count; i++) {
        const cc_track *track = &clip->tracks[i];
        gather(&all, track->target, track->channel, track);
        last_seconds = cc_max(track->times[track->key_count - 1], last_seconds);
    }
    cc_document_put_open(document, clip->name, CC_VALUE_MAP);
    cc_document_put_unusual(document, "duration", clip->duration, last_seconds);
    bool ok = put_targets(document, "frames", &all, put_track);
    cc_document_close(document);
    return ok;
}

bool cc_clips_write(const cc_world *world, cc_document *document)
{
    cc_document_put_open(document, "clips", CC_VALUE_MAP);
    for (size_t i = 0; i < world->clip_count; i++)
        if (!put_clip(document, &world->clips[i]))
            return false;
    cc_document_close(document);
    return true;
}

/* Writes the clip's name alone if that says it all. Else it opens a mapping, and returns true. */
static bool begin_playing(const cc_world *world, cc_document *document, const char *key,
                          const cc_playing *playing, bool has_more)
{
    const char *name = world->clips[playing->clip].name;
    if (!has_more && playing->loops && playing->speed == 1 && playing->offset == 0 && playing->start == 0) {
        cc_document_put_text(document, key, name);
        return false;
    }
    cc_document_put_open(document, key, CC_VALUE_MAP);
    cc_document_put_text(document, "clip", name);
    cc_document_put_unusual(document, "speed", playing->speed, 1);
    cc_document_put_unusual(document, "offset", playing->offset, 0);
    cc_document_put_unusual(document, "start", playing->start, 0);
    if (!playing->loops)
        cc_document_put_flag(document, "loop", false);
    return true;
}

bool cc_act_write(const cc_world *world, const cc_act *act, cc_document *document)
{
    if (act->has_play &&
        begin_playing(world, document, "play", &act->play, act->has_from || act->fade_seconds != 0)) {
        cc_document_put_unusual(document, "fade", act->fade_seconds, 0);
        if (act->has_from && begin_playing(world, document, "from", &act->from, false))
            cc_document_close(document);
        cc_document_close(document);
    }
    targets all = {0};
    for (size_t i = 0; i < act->override_count; i++)
        gather(&all, act->overrides[i].target, act->overrides[i].channel, &act->overrides[i]);
    return !act->override_count || put_targets(document, "pose", &all, put_override);
}
