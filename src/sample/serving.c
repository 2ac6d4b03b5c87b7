/* Shares a viewer's budget and time among patches, bricks and the view mesh that stands in for them. */
#include "sample/grains.h"
#include "sample/masonry.h"
#include "sample/orphans.h"
#include "sample/swelling.h"
#include "sample/viewer_parts.h"

/* A stand-in is coarse enough to cross the link in this time, and gets at most half of the link. */
static const double stand_in_link_seconds = 0.2, stand_in_triangle_bytes = 5;
static const size_t stand_in_worth_bytes = 400000, placement_bytes = 8;
static const double stand_in_interval_seconds = 0.25, long_queue_seconds = 0.15;
/* Up to this part of the picture may be specks that are not held before a moving camera gets a backing. */
static const double unbacked_share = 0.09;
/* In `auto`, patches and bricks leave the rest of the budget to the view mesh. */
static const double patches_share = 0.75;
/* Bricks alone need leave only enough for a coarse one, since they make way for a fine one at rest. */
static const cc_cost coarse_view_mesh = {200000, 16 << 20};
/* Placement ids are below 2^24. */
static const int64_t most_bytes = (int64_t)CC_PLACEMENT_BYTES << 23;

static cc_cost budget_of(const cc_viewer *viewer)
{
    return (cc_cost){(int64_t)cc_min((double)viewer->settings.triangles, 0x1p40),
                     (int64_t)cc_min((double)viewer->settings.memory_bytes, (double)most_bytes) -
                         CC_IDLE_BYTES};
}

/* What patches and bricks may take of one part of the budget. */
static double share_of(const cc_viewer *viewer, int64_t budget, int64_t coarse_cost)
{
    if (viewer->settings.mesh != CC_MESH_AUTO)
        return viewer->settings.mesh == CC_MESH_PATCHES ? (double)budget : 0;
    double share = patches_share * (double)budget;
    return cc_viewer_sees_only_bricks(viewer) ? cc_max(share, (double)(budget - coarse_cost)) : share;
}

/* As a limit on the held total, of which the view mesh is part. */
static cc_cost patch_limit(const cc_viewer *viewer)
{
    cc_cost budget = budget_of(viewer), view_mesh = viewer->view_mesh.cost;
    return (cc_cost){
        (int64_t)cc_min((double)budget.triangles,
                        share_of(viewer, budget.triangles, coarse_view_mesh.triangles) +
                            (double)view_mesh.triangles),
        (int64_t)cc_min((double)budget.bytes,
                        share_of(viewer, budget.bytes, coarse_view_mesh.bytes) + (double)view_mesh.bytes)};
}

void cc_serving_meet_budget(cc_viewer *viewer, cc_journal *journal)
{
    viewer->patches.share =
        (viewer->settings.mesh == CC_MESH_PATCHES ? 1 : patches_share) * (double)budget_of(viewer).triangles;
    if (viewer->settings.mesh == CC_MESH_PATCHES || !cc_cost_fits(viewer->held.total, budget_of(viewer)))
        cc_view_mesh_drop(&viewer->view_mesh, journal);
    cc_orphans_drop(&viewer->patches, journal);
    cc_bricks_make_room(&viewer->bricks, journal, patch_limit(viewer), UINT32_MAX);
    cc_patches_shrink(&viewer->patches, journal, patch_limit(viewer));
}

static void serve_patches(cc_viewer *viewer, const cc_slice *turn)
{
    cc_journal *journal = &turn->workspace->journal;
    cc_cost limit = viewer->patches.limit;
    /* Patches drop only their own kind, so unseen bricks make way beforehand. */
    if (cc_patches_have_wants(&viewer->patches))
        cc_bricks_make_room(&viewer->bricks, journal, (cc_cost){limit.triangles / 8 * 7, limit.bytes / 8 * 7},
                            viewer->bricks.first_pass_of_view);
    /* Most wants take less time than reading the clock; one that makes a mesh may take much more. */
    for (size_t served = 1; cc_patches_have_wants(&viewer->patches) && !journal->has_failed; served++) {
        size_t meshes = journal->meshes.count;
        cc_patches_serve_next(&viewer->patches, turn->workspace);
        bool may_be_late =
            served % 16 == 0 || journal->meshes.count > meshes || viewer->patches.was_intricate;
        if (viewer->patches.is_waiting || (may_be_late && !cc_slice_has_room(turn)))
            return;
    }
}

static void serve_bricks(cc_viewer *viewer, const cc_slice *turn)
{
    cc_bricks *bricks = &viewer->bricks;
    for (bool can_go_on = true; can_go_on && cc_bricks_have_wants(bricks);)
        can_go_on =
            cc_masonry_serve_next(bricks, &viewer->patches, turn->workspace) && cc_slice_has_room(turn);
}

static double screen_area(const cc_viewer *viewer)
{
    return (double)viewer->patches.sight.lens.width * viewer->patches.sight.lens.height;
}

/* Patches that will take several more updates to arrive, and leave a noticeable part of the screen bare. */
static bool are_patches_far_behind(const cc_viewer *viewer, const cc_slice *turn)
{
    const cc_patches *patches = &viewer->patches;
    size_t left = patches->wants.count - patches->wants_done;
    size_t bytes = turn->workspace->journal.bytes;
    bool is_link_full = bytes > turn->input->room_bytes;
    /* A turn that ran out of time, and not of link, is soon followed by the next. */
    size_t turns = is_link_full ? 4 : 100;
    /* A few small updates arrive sooner than a stand-in. The first is mostly meshes that the rest share. */
    size_t want_bytes = patches->pass_number > 1 ? bytes / (patches->wants_done + 1) : placement_bytes;
    if (is_link_full && turn->input->bytes_a_second > 0 && left * want_bytes < stand_in_worth_bytes)
        return false;
    return left > turns * patches->wants_done && patches->missing_area > 0.02 * screen_area(viewer);
}

static bool has_refusals(const cc_viewer *viewer)
{
    return viewer->patches.refusals > 0 || viewer->bricks.refused_area > 0;
}

static void rebuild_view_mesh(cc_viewer *viewer, const cc_slice *turn)
{
    cc_view_mesh *view_mesh = &viewer->view_mesh;
    double triangles_a_second =
        turn->input->bytes_a_second > 0 ? turn->input->bytes_a_second / stand_in_triangle_bytes : INFINITY;
    cc_cost limit = budget_of(viewer);
    limit.triangles = (int64_t)cc_min((double)limit.triangles,
                                      (double)(viewer->held.total.triangles - view_mesh->cost.triangles) +
                                          stand_in_link_seconds * triangles_a_second);
    cc_view_mesh_rebuild(view_mesh, turn->workspace, &viewer->patches.sight, limit);
    viewer->next_stand_in_seconds =
        turn->input->now_seconds +
        cc_max(stand_in_interval_seconds, 2 * (double)view_mesh->cost.triangles / triangles_a_second);
}

/* While there are wants. What an inspection has outdated goes in this update, so its gaps are filled at once.
 */
static void stand_in(cc_viewer *viewer, const cc_slice *turn, bool is_after_pass)
{
    const cc_bricks *bricks = &viewer->bricks;
    double bare_area = bricks->missing_area + bricks->refused_area;
    bool is_due = is_after_pass &&
                  (viewer->is_view_mesh_wrong || turn->input->now_seconds >= viewer->next_stand_in_seconds);
    if (viewer->is_view_mesh_wrong)
        bare_area += viewer->patches.missing_area;
    bool is_bare = bare_area > 0.01 * bricks->seen_area + 0.5 || viewer->patches.refusals;
    if (is_due && (are_patches_far_behind(viewer, turn) ||
                   (is_bare && (bricks->seen_area > 0 || viewer->is_view_mesh_wrong))))
        rebuild_view_mesh(viewer, turn);
    else if (viewer->is_view_mesh_wrong || (!is_bare && !cc_patches_have_wants(&viewer->patches)))
        cc_view_mesh_drop(&viewer->view_mesh, &turn->workspace->journal);
}

/* Whether a moving camera's rays leave so many specks unfound that the gaps would show. */
static bool needs_backing(const cc_viewer *viewer)
{
    const cc_patches *patches = &viewer->patches;
    double share = viewer->view_mesh.cover.backs_specks ? 0.75 * unbacked_share : unbacked_share;
    return viewer->settings.mesh == CC_MESH_AUTO && cc_patches_are_moving(patches) &&
           viewer->bricks.refused_area + viewer->bricks.missing_area <= patches->unfound_area &&
           patches->unfound_area > share * (patches->seen_area + viewer->bricks.seen_area);
}

/* A backing lies well behind what it plugs, so it lasts for several passes. */
static bool is_backing_due(const cc_viewer *viewer, const cc_slice *turn)
{
    const cc_sight *old = &viewer->view_mesh.sight, *now = &viewer->patches.sight;
    return viewer->view_mesh.regions.count == 0 ||
           turn->input->now_seconds >= viewer->next_stand_in_seconds ||
           cc_distance(old->lens.forward, now->lens.forward) > 2 * old->margin * old->lens.pixel;
}

static bool is_last_pass_served(const cc_viewer *viewer)
{
    return cc_schedule_is_last_pass(&viewer->schedule) && !cc_viewer_has_wants(viewer) &&
           !(viewer->schedule.reasons & CC_NEW_DOUBT);
}

static void serve_view_mesh(cc_viewer *viewer, const cc_slice *turn, bool is_after_pass)
{
    cc_mesh_mode mode = viewer->settings.mesh;
    cc_view_mesh *view_mesh = &viewer->view_mesh;
    view_mesh->cover.backs_specks = needs_backing(viewer);
    if (view_mesh->cover.backs_specks) {
        /* A view mesh is made for the pass's camera, and shown at once. */
        viewer->patches.lead_seconds = cc_min(viewer->patches.lead_seconds, stand_in_interval_seconds / 4);
        if (viewer->is_view_mesh_wrong || (is_after_pass && is_backing_due(viewer, turn)))
            rebuild_view_mesh(viewer, turn);
    } else if (mode == CC_MESH_AUTO &&
               (cc_viewer_has_wants(viewer) || viewer->schedule.reasons & CC_NEW_DOUBT)) {
        stand_in(viewer, turn, is_after_pass);
    } else if (mode == CC_MESH_PATCHES || (mode == CC_MESH_AUTO && !has_refusals(viewer))) {
        cc_view_mesh_drop(view_mesh, &turn->workspace->journal);
    } else if (viewer->is_view_mesh_stale) {
        /* Only at rest, since bricks are better than a view mesh while the camera moves. */
        if (cc_schedule_is_last_pass(&viewer->schedule))
            cc_masonry_make_way(&viewer->bricks, &turn->workspace->journal,
                                cc_cost_plus(budget_of(viewer), view_mesh->cost, 1),
                                viewer->settings.pixels * viewer->settings.pixels);
        cc_view_mesh_rebuild(view_mesh, turn->workspace, &viewer->patches.sight, budget_of(viewer));
        viewer->is_view_mesh_stale = false;
    } else if (is_last_pass_served(viewer) && cc_view_mesh_start_round(view_mesh, budget_of(viewer))) {
        do
            cc_view_mesh_refine_next(view_mesh, turn->workspace, budget_of(viewer));
        while (cc_view_mesh_is_in_round(view_mesh) && cc_slice_has_room(turn));
    }
    viewer->is_view_mesh_wrong = false;
}

/* Another pass would only find more for a long queue. That gets its time after this update is made and sent.
 */
static void put_off_next_pass(cc_viewer *viewer, const cc_slice *turn, double spent_seconds)
{
    const cc_step_input *input = turn->input;
    double link_seconds =
        input->bytes_a_second > 0 ? (double)turn->workspace->journal.bytes / input->bytes_a_second : 0;
    viewer->schedule.busy_seconds =
        input->now_seconds + spent_seconds + cc_min(link_seconds, stand_in_link_seconds) + long_queue_seconds;
}

bool cc_serving_run(cc_viewer *viewer, const cc_slice *turn, bool is_after_pass)
{
    cc_bricks *bricks = &viewer->bricks;
    double start_seconds = cc_slice_clock_seconds();
    viewer->patches.limit = patch_limit(viewer);
    if (is_after_pass)
        cc_swelling_sweep(&viewer->patches, &turn->workspace->journal);
    serve_patches(viewer, turn);
    serve_bricks(viewer, turn);
    if (!cc_viewer_has_wants(viewer)) {
        if (viewer->patches.grain_pixels == 0)
            cc_grains_drop(&viewer->patches, &turn->workspace->journal);
        cc_bricks_drop_retired(bricks, &turn->workspace->journal);
        if (bricks->unsure_area > 0 && !cc_schedule_note_doubt(&viewer->schedule))
            bricks->refused_area += bricks->unsure_area;
        bricks->unsure_area = 0;
    }
    serve_view_mesh(viewer, turn, is_after_pass);
    if (is_after_pass && cc_patches_are_costly(&viewer->patches))
        put_off_next_pass(viewer, turn, cc_slice_clock_seconds() - start_seconds);
    return is_last_pass_served(viewer) && cc_view_mesh_is_finished(&viewer->view_mesh);
}
