#include "sample/rigs.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FETCHED_LEAVES = 512, UNSEEN_PASSES = 24, TICKS_AT_ONCE = 50, FIRST_TICKS = 10 };

/* Keys leave this long before they would be late, which covers a worker that is busy. */
static const double spare_seconds = 0.2;

/* The first of `count` frame ids in a row, or 0 if there are too few. */
static uint32_t take_ids(cc_rigs *rigs, uint32_t count)
{
    for (size_t i = 0; i < rigs->free_ids.count; i++) {
        cc_id_range *range = &rigs->free_ids.items[i];
        if (range->count < count)
            continue;
        uint32_t first = range->first;
        range->first += count;
        if ((range->count -= count) == 0)
            *range = rigs->free_ids.items[--rigs->free_ids.count];
        return first;
    }
    return rigs->ids_used + count <= CC_MOST_MOVERS ? (rigs->ids_used += count) - count + 1 : 0;
}

static cc_held_rig *find_or_add(cc_rigs *rigs, const cc_rig *seen)
{
    uint32_t index = cc_map_get(&rigs->index_of_rig, seen->first_leaf);
    if (index == CC_NONE) {
        index = (uint32_t)rigs->rigs.count;
        cc_held_rig added = {seen->first_leaf, .ids = {take_ids(rigs, seen->count), seen->count},
                             .is_body = seen->movers->body != NULL};
        if (!added.ids.first || !cc_list_push(&rigs->rigs, added) ||
            !cc_map_put(&rigs->index_of_rig, added.first_leaf, index) ||
            !cc_map_put(&rigs->first_frame_of_rig, added.first_leaf, added.ids.first))
            return NULL;
    }
    return &rigs->rigs.items[index];
}

static bool note_sightings(cc_rigs *rigs, const cc_pass *pass, size_t first, const cc_scene *scene)
{
    for (size_t i = first; i < pass->sightings.count; i++) {
        const cc_sighting *seen = &pass->sightings.items[i];
        cc_rig found;
        if (!cc_scene_rig_of(scene, seen->leaf, &found))
            continue;
        cc_held_rig *rig = find_or_add(rigs, &found);
        if (!rig)
            return false;
        bool is_first = rig->last_seen != rigs->pass_number;
        rig->tolerance = is_first ? seen->tolerance : cc_min(rig->tolerance, seen->tolerance);
        rig->depth = is_first ? seen->depth : cc_min(rig->depth, seen->depth);
        rig->area = is_first ? seen->area : rig->area + seen->area;
        rig->last_seen = rigs->pass_number;
    }
    return true;
}

static bool is_in_this_pass(const cc_rigs *rigs, uint64_t first_leaf)
{
    uint32_t index = cc_map_get(&rigs->index_of_rig, first_leaf);
    return index != CC_NONE && rigs->rigs.items[index].last_seen == rigs->pass_number;
}

/* A thrown ball would be across the screen before rays had found it. */
static bool foresee_bodies(cc_rigs *rigs, cc_pass *pass, const cc_scene *scene)
{
    size_t first = pass->sightings.count;
    for (size_t i = 0; rigs->feed.is_flowing && i < (scene->layer_count ? scene->layer_count : 1); i++) {
        const cc_layer layer = scene->layer_count ? scene->layers[i] : (cc_layer){scene, 0};
        for (uint32_t j = 0; layer.scene->facts.body_count && j < layer.scene->facts.mover_count; j++) {
            const cc_mover *mover = &layer.scene->movers[j];
            cc_sighting seen;
            if (!cc_feed_foresees(&rigs->feed, mover, &pass->sight, &seen))
                continue;
            seen.leaf = layer.first_leaf + mover->first_leaf;
            if (!is_in_this_pass(rigs, seen.leaf) && !cc_pass_note(pass, seen))
                return false;
        }
    }
    return note_sightings(rigs, pass, first, scene);
}

/* All of a small rig gets the tolerance of its nearest hit, so that no limb changes level as it swings. */
static bool sight_whole_rig(const cc_held_rig *rig, cc_pass *pass, const cc_scene *scene)
{
    cc_rig whole = {0};
    cc_scene_rig_of(scene, rig->first_leaf, &whole);
    for (uint64_t i = 0; whole.leaf_count <= MOST_FETCHED_LEAVES && i < whole.leaf_count; i++)
        if (!cc_pass_note(pass, (cc_sighting){rig->first_leaf + i, rig->tolerance, rig->depth,
                                              .area = rig->area / (float)whole.leaf_count}))
            return false;
    return true;
}

static bool has_lost_its_rig(void *context, const cc_scene *scene, uint64_t leaf)
{
    cc_rig rig;
    return cc_scene_rig_of(scene, leaf, &rig) &&
           cc_map_get(&((cc_rigs *)context)->index_of_rig, rig.first_leaf) == CC_NONE;
}

static void forget(cc_rigs *rigs, const cc_held_rig *rig)
{
    cc_map_remove(&rigs->index_of_rig, rig->first_leaf);
    cc_map_remove(&rigs->first_frame_of_rig, rig->first_leaf);
}

static void drop_unseen(cc_rigs *rigs, cc_patches *patches, cc_journal *journal)
{
    size_t kept = 0;
    for (size_t i = 0; i < rigs->rigs.count; i++) {
        cc_held_rig rig = rigs->rigs.items[i];
        if (!rig.is_gone && rigs->pass_number - rig.last_seen < UNSEEN_PASSES) {
            journal->has_failed |=
                kept < i && !cc_map_put(&rigs->index_of_rig, rig.first_leaf, (uint32_t)kept);
            rigs->rigs.items[kept++] = rig;
            continue;
        }
        if (!rig.is_gone)
            forget(rigs, &rig);
        journal->has_failed |= !cc_list_push(&rigs->free_ids, rig.ids);
        for (uint32_t id = rig.ids.first; id < rig.ids.first + rig.ids.count; id++)
            journal->has_failed |= !cc_list_push(&journal->released, id);
    }
    if (kept < rigs->rigs.count)
        cc_patches_drop_if(patches, journal, has_lost_its_rig, rigs);
    rigs->rigs.count = kept;
    if (kept == 0)
        rigs->free_ids.count = rigs->ids_used = 0;
}

void cc_rigs_follow_pass(cc_rigs *rigs, cc_pass *pass, cc_patches *patches, cc_journal *journal,
                         bool foresees)
{
    if (patches->scene->facts.mover_count == 0 && rigs->rigs.count == 0)
        return;
    rigs->pass_number++;
    /* New rigs take their ids first, since a batch releases frames only after it has defined its own. */
    journal->has_failed |= !note_sightings(rigs, pass, 0, patches->scene) ||
                           (foresees && !foresee_bodies(rigs, pass, patches->scene));
    for (size_t i = 0; i < rigs->rigs.count && !journal->has_failed; i++)
        if (rigs->rigs.items[i].last_seen == rigs->pass_number)
            journal->has_failed |= !sight_whole_rig(&rigs->rigs.items[i], pass, patches->scene);
    drop_unseen(rigs, patches, journal);
}

/* Variants of a layer share the tracks of all that they do not steer. */
static bool play_alike(const cc_binding *one, const cc_binding *other)
{
    bool is_same = !memcmp((const void *)one->tracks, (const void *)other->tracks, sizeof one->tracks);
    for (int i = 0; i < 2; i++)
        is_same &= one->playing[i].start == other->playing[i].start &&
                   one->playing[i].offset == other->playing[i].offset;
    return is_same;
}

static bool move_alike(const cc_rig *before, const cc_rig *after)
{
    for (uint32_t i = before->movers->body ? 1 : 0; before->movers != after->movers && i < before->count; i++)
        if (!play_alike(&before->movers[i].binding, &after->movers[i].binding))
            return false;
    return true;
}

void cc_rigs_change_scene(cc_rigs *rigs, const cc_scene *old, const cc_scene *next)
{
    for (size_t i = 0; i < rigs->rigs.count; i++) {
        cc_held_rig *rig = &rigs->rigs.items[i];
        cc_rig before, after;
        if (rig->is_gone)
            continue;
        rig->is_gone = !cc_scene_keeps_leaf(old, next, rig->first_leaf);
        if (rig->is_gone)
            forget(rigs, rig);
        else if (cc_scene_rig_of(old, rig->first_leaf, &before) &&
                 cc_scene_rig_of(next, rig->first_leaf, &after))
            rig->is_keyed &= move_alike(&before, &after) ||
                             (before.movers->steering && before.movers->steering == after.movers->steering);
    }
}

static void send_rig(cc_held_rig *rig, const cc_scene *scene, cc_journal *journal, const cc_ticks *ticks)
{
    cc_rig found = {0};
    cc_scene_rig_of(scene, rig->first_leaf, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        const cc_mover *mover = &found.movers[i];
        const cc_new_frame frame = {rig->ids.first + i, i ? rig->ids.first + mover->parent - mover->rig : 0,
                                    mover->base};
        journal->has_failed |= !rig->is_defined && !cc_list_push(&journal->frames, frame);
        if (!mover->body)
            cc_add_keys(journal, mover, frame.id, ticks, rig->tolerance, !rig->is_defined);
    }
    rig->is_defined = rig->is_keyed = true;
    rig->keyed_tick = ticks->last;
    rig->keyed_tolerance = rig->tolerance;
}

double cc_rigs_send(cc_rigs *rigs, const cc_scene *scene, cc_journal *journal, double world_seconds,
                    double lead_seconds, bool is_paused)
{
    int64_t now = (int64_t)floor(world_seconds / CC_TICK_SECONDS);
    int64_t lead =
        (int64_t)cc_min((lead_seconds + spare_seconds) / CC_TICK_SECONDS, CC_MOST_TICKS - TICKS_AT_ONCE);
    int64_t earliest_end = INT64_MAX;
    for (size_t i = 0; i < rigs->rigs.count; i++) {
        cc_held_rig *rig = &rigs->rigs.items[i];
        bool is_continued = rig->is_keyed && rig->keyed_tick >= now;
        /* Long stretches pack best, and ending on the same ticks lets rigs share updates. The first is short,
         * since a rig that is being steered is soon keyed afresh. */
        int64_t last = is_continued ? (int64_t)floor((double)(now + lead) / TICKS_AT_ONCE) * TICKS_AT_ONCE +
                                          TICKS_AT_ONCE
                                    : now + lead + FIRST_TICKS;
        bool has_clips = rig->ids.count > (rig->is_body ? 1 : 0);
        if (rig->is_gone || (rig->is_defined && !has_clips))
            continue;
        if (is_paused && (!rig->is_keyed || rig->keyed_tolerance > 2 * rig->tolerance))
            send_rig(rig, scene, journal,
                     &(cc_ticks){now, now, world_seconds - (double)now * CC_TICK_SECONDS, false});
        else if (!is_paused && (!is_continued || rig->keyed_tick <= now + lead))
            send_rig(rig, scene, journal,
                     &(cc_ticks){is_continued ? rig->keyed_tick : now, last, 0, is_continued});
        earliest_end = has_clips && rig->keyed_tick < earliest_end ? rig->keyed_tick : earliest_end;
    }
    return is_paused || earliest_end == INT64_MAX ? INFINITY
                                                  : ((double)(earliest_end - lead) + 0.5) * CC_TICK_SECONDS;
}

double cc_rigs_send_bodies(cc_rigs *rigs, const cc_scene *scene, const cc_scene *newest, cc_journal *journal,
                           const cc_feed_clock *clock)
{
    const cc_feed_turn turn = cc_feed_advance(&rigs->feed, clock);
    for (size_t i = 0; i < rigs->rigs.count; i++) {
        cc_held_rig *rig = &rigs->rigs.items[i];
        cc_rig found;
        if (rig->is_body && !rig->is_gone &&
            cc_scene_rig_of(cc_scene_keeps_leaf(scene, newest, rig->first_leaf) ? newest : scene,
                            rig->first_leaf, &found))
            cc_feed_body(&rig->fed, found.movers, rig->ids.first, &turn, rig->tolerance, journal);
    }
    return turn.due_seconds;
}

void cc_rigs_restart(cc_rigs *rigs)
{
    cc_feed_restart(&rigs->feed);
    for (size_t i = 0; i < rigs->rigs.count; i++)
        rigs->rigs.items[i].is_keyed = rigs->rigs.items[i].fed.is_keyed = false;
}

void cc_rigs_free(cc_rigs *rigs)
{
    free(rigs->rigs.items);
    free(rigs->free_ids.items);
    cc_map_free(&rigs->index_of_rig);
    cc_map_free(&rigs->first_frame_of_rig);
}
