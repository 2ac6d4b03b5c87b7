#include "sample/rigs.h"

#include <stdlib.h>

#include "sample/keys.h"

enum { MOST_FETCHED_LEAVES = 512, UNSEEN_PASSES = 24, TICKS_AT_ONCE = 25 };

/* Keys leave this long before they would be late, which covers a worker that is busy. */
static const double spare_seconds = 0.2;

static cc_held_rig *find_or_add(cc_rigs *rigs, uint32_t top)
{
    uint32_t index = cc_map_get(&rigs->index_of_top, top);
    if (index == CC_NONE) {
        index = (uint32_t)rigs->rigs.count;
        if (!cc_list_push(&rigs->rigs, (cc_held_rig){.top = top}) ||
            !cc_map_put(&rigs->index_of_top, top, index))
            return NULL;
    }
    return &rigs->rigs.items[index];
}

static bool note_sightings(cc_rigs *rigs, const cc_pass *pass, const cc_scene *scene)
{
    for (size_t i = 0; i < pass->sightings.count; i++) {
        const cc_sighting *seen = &pass->sightings.items[i];
        uint32_t mover = cc_scene_mover_of(scene, seen->leaf);
        if (mover == CC_NONE)
            continue;
        cc_held_rig *rig = find_or_add(rigs, scene->movers[mover].rig);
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

/* All of a small rig gets the tolerance of its nearest hit, so that no limb changes level as it swings. */
static bool sight_whole_rig(const cc_held_rig *rig, cc_pass *pass, const cc_scene *scene)
{
    const cc_mover *last = &scene->movers[scene->movers[rig->top].end - 1];
    uint64_t first = scene->movers[rig->top].first_leaf,
             count = last->first_leaf + last->group->leaf_count - first;
    for (uint64_t i = 0; count <= MOST_FETCHED_LEAVES && i < count; i++)
        if (!cc_pass_note(pass,
                          (cc_sighting){first + i, rig->tolerance, rig->depth, rig->area / (float)count}))
            return false;
    return true;
}

static bool is_orphan(void *context, const cc_scene *scene, uint64_t leaf)
{
    uint32_t mover = cc_scene_mover_of(scene, leaf);
    return mover != CC_NONE &&
           cc_map_get(&((cc_rigs *)context)->index_of_top, scene->movers[mover].rig) == CC_NONE;
}

static void drop_unseen(cc_rigs *rigs, cc_patches *patches, cc_journal *journal)
{
    size_t kept = 0;
    for (size_t i = 0; i < rigs->rigs.count; i++) {
        cc_held_rig rig = rigs->rigs.items[i];
        if (rigs->pass_number - rig.last_seen < UNSEEN_PASSES) {
            journal->has_failed |= kept < i && !cc_map_put(&rigs->index_of_top, rig.top, (uint32_t)kept);
            rigs->rigs.items[kept++] = rig;
            continue;
        }
        cc_map_remove(&rigs->index_of_top, rig.top);
        for (uint32_t mover = rig.top; mover < patches->scene->movers[rig.top].end; mover++)
            journal->has_failed |= !cc_list_push(&journal->released, mover + 1);
    }
    if (kept < rigs->rigs.count)
        cc_patches_drop_if(patches, journal, is_orphan, rigs);
    rigs->rigs.count = kept;
}

void cc_rigs_follow_pass(cc_rigs *rigs, cc_pass *pass, cc_patches *patches, cc_journal *journal)
{
    if (patches->scene->facts.mover_count == 0)
        return;
    rigs->pass_number++;
    journal->has_failed |= !note_sightings(rigs, pass, patches->scene);
    for (size_t i = 0; i < rigs->rigs.count && !journal->has_failed; i++)
        if (rigs->rigs.items[i].last_seen == rigs->pass_number)
            journal->has_failed |= !sight_whole_rig(&rigs->rigs.items[i], pass, patches->scene);
    drop_unseen(rigs, patches, journal);
}

static void send_rig(cc_held_rig *rig, const cc_scene *scene, cc_journal *journal, const cc_ticks *ticks)
{
    for (uint32_t i = rig->top; i < scene->movers[rig->top].end; i++) {
        const cc_mover *mover = &scene->movers[i];
        if (!rig->is_defined)
            journal->has_failed |= !cc_list_push(
                &journal->frames,
                (cc_new_frame){i + 1, mover->parent == CC_NONE ? 0 : mover->parent + 1, mover->base});
        cc_add_keys(journal, mover, i + 1, ticks, rig->tolerance, !rig->is_defined);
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
    /* All rigs end on the same ticks, so that their keys share updates. */
    int64_t last = (int64_t)floor((double)(now + lead) / TICKS_AT_ONCE) * TICKS_AT_ONCE + TICKS_AT_ONCE;
    for (size_t i = 0; i < rigs->rigs.count; i++) {
        cc_held_rig *rig = &rigs->rigs.items[i];
        bool is_continued = rig->is_keyed && rig->keyed_tick >= now;
        if (is_paused && (!rig->is_keyed || rig->keyed_tolerance > 2 * rig->tolerance))
            send_rig(rig, scene, journal,
                     &(cc_ticks){now, now, world_seconds - (double)now * CC_TICK_SECONDS, false});
        else if (!is_paused && (!is_continued || rig->keyed_tick < last))
            send_rig(rig, scene, journal,
                     &(cc_ticks){is_continued ? rig->keyed_tick : now, last, 0, is_continued});
    }
    return is_paused || rigs->rigs.count == 0 ? INFINITY : ((double)(last - lead) + 0.5) * CC_TICK_SECONDS;
}

void cc_rigs_restart(cc_rigs *rigs)
{
    for (size_t i = 0; i < rigs->rigs.count; i++)
        rigs->rigs.items[i].is_keyed = false;
}

void cc_rigs_free(cc_rigs *rigs)
{
    free(rigs->rigs.items);
    cc_map_free(&rigs->index_of_top);
}
