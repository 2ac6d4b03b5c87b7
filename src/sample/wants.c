/* Decides which sightings of a pass need serving, and in what order. */
#include "sample/coarseness.h"
#include "sample/grains.h"

enum { RANKS = 64, NO_RANK = 255, BATCH = 32 };

/* About what is sent, before compression. */
static const double placement_bytes = 8, triangle_bytes = 4.5;
/* Short of room, a level goes as soon as the next would do: a ball's errors are up to this far apart. */
static const double too_fine_when_full = 3.2;
/* The pressure is not worth working out while this many triangles for each missing leaf would fit. */
static const double generous_triangles = 100;
static const double lagging_share = 0.01, lead_step_seconds = 0.03, most_lead_seconds = 0.27;

static int rank_of_effect(double pixels, double bytes)
{
    return RANKS - 1 - (int)cc_clamp(ilogb(pixels / bytes) + 27, 0, RANKS - 2);
}

/* The meshes of balls and tubes serve so many leaves that they count for nothing. */
static double bytes_to_show(const cc_patches *patches, const cc_sighting *seen, double tolerance)
{
    if (seen->is_speck)
        return placement_bytes;
    const cc_leaf leaf = cc_scene_leaf(patches->scene, seen->leaf);
    cc_shape_kind kind = leaf.shape->kind;
    if (kind == CC_SHAPE_BALL || kind == CC_SHAPE_TUBE || kind == CC_SHAPE_MODEL ||
        !(cc_leaf_error_scale(&leaf) > 0))
        return placement_bytes;
    bool is_held =
        tolerance >= cc_leaf_finest_whole(&leaf) &&
        cc_map_get(&patches->held->mesh_of_key, cc_recipe_of_whole(&leaf, tolerance).key) != CC_NONE;
    return placement_bytes + (is_held ? 0 : triangle_bytes * cc_leaf_triangles(&leaf, tolerance));
}

/* The next level has about twice the triangles, and the present one's users will share it. */
static double bytes_to_refine(const cc_held *held, const cc_piece *piece)
{
    const cc_held_mesh *mesh = &held->meshes.items[piece->mesh];
    return placement_bytes + 2 * triangle_bytes * mesh->triangles / mesh->users;
}

static int rank_of_held(const cc_patches *patches, const cc_sighting *seen, uint32_t first)
{
    const cc_held *held = patches->held;
    const cc_piece *piece = &held->pieces.items[first];
    double tolerance = cc_coarseness_at(patches->pressure, seen) * seen->tolerance;
    if (cc_held_is_split(held, first))
        return rank_of_effect(sqrt((double)seen->area), placement_bytes);
    /* A coarse level is wrong along its outline only. */
    if (piece->error > CC_TOO_COARSE * tolerance)
        return rank_of_effect(cc_min(seen->area, sqrt((double)seen->area) * (piece->error / tolerance - 1)),
                              bytes_to_refine(held, piece));
    if (piece->is_coarsest)
        return NO_RANK;
    if (patches->pressure > 0 && (double)held->total.triangles > 0.9 * patches->share)
        return piece->error * too_fine_when_full < tolerance ? 0 : NO_RANK;
    /* A viewer that sharpens at rest would only ask again for what it gave up at the edge of its view. */
    double relaxed = patches->sharpens
                         ? cc_sight_tolerance(&patches->sight, patches->sight.pixels, seen->depth)
                         : seen->tolerance;
    return piece->error * CC_TOO_FINE >= relaxed ? NO_RANK : patches->refusals ? 0 : RANKS - 1;
}

/* Whether a grain shows the leaf. If so, that was seen. */
static bool note_grain(cc_patches *patches, const cc_sighting *seen)
{
    if (patches->grain_pixels == 0 || !seen->is_speck)
        return false;
    const cc_leaf leaf = cc_scene_leaf(patches->scene, seen->leaf);
    uint32_t piece = cc_grains_suit(patches, &leaf, seen) ? cc_grains_find(patches, &leaf, seen) : CC_NONE;
    if (piece != CC_NONE)
        patches->held->pieces.items[piece].last_seen = patches->pass_number;
    return piece != CC_NONE;
}

/* Notes that the leaf was seen, and says how soon it needs serving; lower is sooner. */
static int rank_of(cc_patches *patches, const cc_sighting *seen, uint32_t first)
{
    patches->seen_area += seen->area;
    patches->speck_area += seen->is_speck ? seen->area : 0;
    if (first != CC_NONE) {
        patches->held->pieces.items[first].last_seen = patches->pass_number;
        return patches->is_partial ? NO_RANK : rank_of_held(patches, seen, first);
    }
    if (note_grain(patches, seen))
        return NO_RANK;
    patches->missing_area += seen->area;
    /* As in Good, "The population frequencies of species" (1953): what was met once measures what was missed.
     */
    patches->unfound_area += seen->is_speck ? seen->area : 0;
    double tolerance = cc_coarseness_at(patches->pressure, seen) * seen->tolerance;
    return rank_of_effect(seen->area, bytes_to_show(patches, seen, tolerance));
}

/* A dense view's tables are far larger than the cache, so each step asks ahead for what the next will read.
 */
static void rank_batch(cc_patches *patches, const cc_sighting *seen, size_t count, uint8_t *ranks)
{
    uint32_t first[BATCH];
    for (size_t i = 0; i < count; i++)
        cc_map_prefetch(&patches->first_piece_of_leaf, seen[i].leaf);
    for (size_t i = 0; i < count; i++) {
        first[i] = cc_map_get(&patches->first_piece_of_leaf, seen[i].leaf);
        if (first[i] != CC_NONE)
            __builtin_prefetch(&patches->held->pieces.items[first[i]]);
    }
    for (size_t i = 0; i < count; i++)
        ranks[i] = (uint8_t)rank_of(patches, &seen[i], first[i]);
}

static bool may_run_short(const cc_patches *patches, const cc_pass *pass)
{
    double new_leaves = cc_max(0, (double)pass->sightings.count - (double)patches->first_piece_of_leaf.count);
    return patches->pressure > 0 || patches->refusals || patches->first_piece_of_leaf.count == 0 ||
           (double)patches->held->total.triangles + generous_triangles * new_leaves > 0.5 * patches->share;
}

/* It takes several passes to find the specks that motion uncovers, so they must start sooner. That is no use
 * without room to keep them. The lead grows by steps, or a stretch of the path would get no pass. */
static void review_lead(cc_patches *patches)
{
    bool is_behind = patches->unfound_area > lagging_share * patches->seen_area && patches->refusals == 0;
    patches->lead_seconds = !cc_patches_are_moving(patches)
                                ? 0
                                : cc_clamp(patches->lead_seconds + (is_behind ? 1 : -1) * lead_step_seconds,
                                           0, most_lead_seconds);
}

bool cc_patches_plan(cc_patches *patches, const cc_pass *pass, bool is_new_view)
{
    patches->sight = pass->sight;
    patches->pass_number++;
    patches->wants.count = patches->wants_done = patches->refusals_in_a_row = 0;
    patches->seen_area = patches->missing_area = patches->unfound_area = patches->speck_area = 0;
    patches->seen_count = pass->sightings.count;
    patches->is_by_age_current = false;
    patches->grain_pixels = cc_patches_are_moving(patches) ? patches->grain_pixels : 0;
    if (!patches->is_partial && may_run_short(patches, pass))
        patches->pressure = cc_pressure_for(patches, pass);

    /* A counting sort keeps neighbours together within a rank, and their placements then pack well. */
    size_t count = pass->sightings.count, starts[RANKS + 1] = {0};
    if (!cc_list_reserve(&patches->ranks, count))
        return false;
    uint8_t *ranks = patches->ranks.items;
    for (size_t start = 0; start < count; start += BATCH)
        rank_batch(patches, pass->sightings.items + start, count - start < BATCH ? count - start : BATCH,
                   ranks + start);
    for (size_t i = 0; i < count; i++)
        if (ranks[i] != NO_RANK)
            starts[ranks[i] + 1]++;
    for (int rank = 0; rank < RANKS; rank++)
        starts[rank + 1] += starts[rank];
    if (!cc_list_reserve(&patches->wants, starts[RANKS]))
        return false;
    patches->wants.count = starts[RANKS];
    for (size_t i = 0; i < count; i++)
        if (ranks[i] != NO_RANK)
            patches->wants.items[starts[ranks[i]]++] = pass->sightings.items[i];
    cc_grains_review(patches);
    review_lead(patches);
    if (is_new_view) {
        patches->first_pass_of_view = patches->pass_number;
        patches->refusals = 0;
    }
    return true;
}
