#include "sample/viewer.h"

#include "sample/orphans.h"
#include "sample/sleep.h"
#include "sample/thrift.h"
#include "sample/upkeep.h"
#include "sample/viewer_parts.h"

/* Cut faces do not move with their frames, so a cut through a mover is looked over more often. */
static const double review_interval_seconds = 0.2, cut_review_interval_seconds = 0.08;
/* Much more skips things that are in sight only briefly. */
static const double peek_seconds = 0.1;
static const double retry_seconds = 0.02;

enum { MANY_WANTS = 500 };

static double world_seconds_at(const cc_viewer *viewer, double now_seconds)
{
    return viewer->clock_offset + (viewer->is_paused ? 0 : now_seconds);
}

static bool is_playing(const cc_viewer *viewer)
{
    const cc_scene_facts *facts = cc_scene_facts_of(viewer->scene);
    return (facts->mover_count > facts->body_count && !viewer->is_paused) ||
           viewer->rigs.feed.known_seconds > viewer->looked_seconds;
}

/* Only between passes, whose sightings are numbered by the scene. */
static void take_next_scene(cc_viewer *viewer, cc_journal *journal, double now_seconds)
{
    const cc_scene *old = viewer->scene, *next = cc_scenery_take(&viewer->scenery);
    if ((journal->has_failed |= !next))
        return;
    viewer->scene = next;
    viewer->posed_seconds = NAN;
    cc_rigs_change_scene(&viewer->rigs, old, next);
    bool are_leaves_new = !cc_scenes_share_leaves(old, next),
         is_repainted = old->scrutiny.palette.key != next->scrutiny.palette.key,
         is_inspection_new = is_repainted || old->scrutiny.cut_key != next->scrutiny.cut_key;
    cc_box changed = are_leaves_new ? cc_scenes_difference(old, next) : CC_NOWHERE;
    if (are_leaves_new) {
        journal->has_failed |= !cc_orphans_gather(&viewer->patches, old, next);
        viewer->changed_box = cc_box_union(&changed, &viewer->changed_box);
        viewer->schedule.reasons |= CC_NEW_LEAVES;
    }
    if (is_repainted)
        cc_orphans_repaint(&viewer->patches, journal, old, next);
    if (is_inspection_new) {
        viewer->patches.are_grains_outdated = true;
        cc_schedule_note_change(&viewer->schedule, CC_NEW_INSPECTION, now_seconds);
        viewer->is_view_mesh_wrong = true;
    }
    if (are_leaves_new || is_inspection_new)
        cc_upkeep_change_scene(&viewer->bricks, old, next, &changed);
    cc_scene_free(old);
}

static void follow_scenery(cc_viewer *viewer, const cc_slice *turn)
{
    cc_schedule *schedule = &viewer->schedule;
    if (!cc_scenery_has_news(&viewer->scenery))
        return;
    if (viewer->scenery.is_inspection_new && !cc_schedule_is_sparse(schedule) && schedule->is_tracing) {
        schedule->is_tracing = false;
        schedule->reasons |= CC_NEW_VIEW;
    }
    if (!cc_scenes_share_leaves(viewer->scene, viewer->scenery.snapshot))
        cc_schedule_yield_to_edit(schedule);
    if (!schedule->is_tracing)
        take_next_scene(viewer, &turn->workspace->journal, turn->input->now_seconds);
}

/* Patches are looked for a pass ahead, to be there when a mover uncovers them. A view mesh is shown as it is.
 */
static bool pose_scene(cc_viewer *viewer, const cc_step_input *input)
{
    bool looks_ahead = viewer->schedule.kind == CC_PASS_REVIEW && viewer->settings.mesh != CC_MESH_VIEW;
    double ahead =
        input->round_trip_seconds + (looks_ahead ? viewer->schedule.review_interval_seconds
                                                 : viewer->pace.interval_seconds - CC_PASS_INTERVAL_SECONDS);
    double seconds = world_seconds_at(viewer, input->now_seconds + ahead);
    const cc_feed *feed = &viewer->rigs.feed;
    viewer->looked_seconds =
        viewer->is_paused
            ? feed->known_seconds
            : cc_min(input->now_seconds + ahead + viewer->body_clock_offset - feed->delay_seconds,
                     feed->known_seconds);
    const cc_times times = {seconds, viewer->looked_seconds};
    bool has_moved = seconds != viewer->posed_seconds;
    if (has_moved && viewer->posed)
        cc_upkeep_follow_movers(&viewer->bricks, viewer->posed);
    if (isnan(viewer->posed_seconds)) {
        cc_scene_free(viewer->posed);
        viewer->patches.scene = viewer->view_mesh.scene = viewer->posed =
            cc_scene_at_times(viewer->scene, times);
        if (!viewer->posed)
            return false;
    } else if (!cc_scene_repose(viewer->posed, times, &viewer->pose)) {
        return false;
    }
    if (has_moved)
        viewer->bricks.has_moving_cut = cc_upkeep_follow_movers(&viewer->bricks, viewer->posed);
    viewer->posed_seconds = seconds;
    return true;
}

static double sparseness_of(const cc_viewer *viewer)
{
    static const double of_kind[] = {[CC_PASS_MOVING] = 3,
                                     [CC_PASS_QUICK] = 6,
                                     [CC_PASS_RESTING] = 1,
                                     [CC_PASS_GLANCE] = 1,
                                     [CC_PASS_REVIEW] = 2};
    if (viewer->schedule.kind != CC_PASS_MOVING)
        return of_kind[viewer->schedule.kind];
    /* Bricks are large on the screen, so where there is nothing else fewer rays find them. */
    return cc_max(of_kind[CC_PASS_MOVING] * viewer->pace.thinning,
                  cc_viewer_sees_only_bricks(viewer) ? of_kind[CC_PASS_QUICK] : 0);
}

/* From now until what the next pass finds has reached the client, and has served its time there. */
static double lead_seconds_of(const cc_viewer *viewer, const cc_step_input *input)
{
    /* Patches keep, so looking further on finds what lies behind edges while there is time to send it.
     * A view mesh is right for one camera only. */
    bool has_view_mesh = viewer->settings.mesh == CC_MESH_VIEW || viewer->view_mesh.cost.triangles > 0;
    return cc_max(has_view_mesh ? 0 : peek_seconds, viewer->patches.lead_seconds) +
           input->round_trip_seconds +
           cc_max(viewer->pace.interval_seconds,
                  cc_max(viewer->schedule.cycle_seconds, viewer->pace.delay_seconds));
}

/* The latest view, as it will be at a time of the steady clock. */
static cc_view view_at(const cc_viewer *viewer, double seconds)
{
    return cc_motion_predict(&viewer->motion, seconds - viewer->schedule.changed_seconds, viewer->clearance);
}

static cc_view view_to_trace(const cc_viewer *viewer, const cc_step_input *input, bool is_view_new)
{
    /* Cameras that came while the step waited are unknown to it, so that time is no sign of rest. */
    return !is_view_new ||
                   cc_schedule_has_rested(&viewer->schedule, input->now_seconds - input->waited_seconds)
               ? viewer->motion.view
               : view_at(viewer, input->now_seconds + lead_seconds_of(viewer, input));
}

/* Patches are right from any side. The rest is made for one camera or moment, or takes long to make. */
static bool can_slow_down(const cc_viewer *viewer)
{
    return viewer->settings.mesh != CC_MESH_VIEW && viewer->view_mesh.cost.triangles == 0 &&
           !viewer->bricks.has_moving_cut && !cc_bricks_have_wants(&viewer->bricks);
}

/* Whether the latest view is all that is new, and the last pass looked ahead to it. */
static bool is_view_served(const cc_viewer *viewer, double now_seconds)
{
    const cc_schedule *schedule = &viewer->schedule;
    if (schedule->reasons != CC_NEW_VIEW || schedule->kind != CC_PASS_MOVING || schedule->is_tracing ||
        !can_slow_down(viewer))
        return false;
    cc_view expected = view_at(viewer, viewer->pace.aimed_seconds);
    return cc_pace_still_serves(&viewer->pace, &expected, viewer->clearance, now_seconds);
}

static bool begin_pass(cc_viewer *viewer, const cc_slice *turn)
{
    const cc_step_input *input = turn->input;
    cc_schedule *schedule = &viewer->schedule;
    const cc_box changed = viewer->changed_box;
    bool is_view_only = viewer->settings.mesh == CC_MESH_VIEW;
    double lead_seconds = lead_seconds_of(viewer, input);
    cc_view view = view_to_trace(viewer, input, schedule->reasons & CC_NEW_VIEW);
    if (schedule->reasons & ~(unsigned)CC_NEW_DOUBT || schedule->is_finished)
        viewer->bricks.spent_seconds = 0;
    cc_schedule_begin(schedule,
                      !is_view_only && !viewer->bricks.has_moving_cut &&
                          (cc_box_is_empty(&changed) || cc_box_is_finite(&changed)),
                      input->now_seconds);
    viewer->changed_box = CC_NOWHERE;
    viewer->pass_view_id = view.id;
    if (schedule->kind == CC_PASS_MOVING)
        cc_pace_begin(&viewer->pace, &view, lead_seconds, input);
    else
        cc_pace_hurry(&viewer->pace);
    cc_sight sight = cc_sight_of(&view, &viewer->settings, !cc_schedule_is_sparse(schedule));
    uint32_t shift = schedule->kind == CC_PASS_RESTING  ? (uint32_t)schedule->rest_passes - 1
                     : schedule->kind == CC_PASS_GLANCE ? 0
                                                        : viewer->patches.pass_number;
    cc_pass_lend(&turn->workspace->spare_pass, &viewer->pass);
    if (!pose_scene(viewer, input) || !cc_pass_begin(&viewer->pass, &sight, sparseness_of(viewer), shift))
        return false;
    viewer->patches.sharpens = viewer->bricks.sharpens = viewer->settings.sharpen;
    viewer->patches.has_stand_in = viewer->bricks.has_stand_in = viewer->settings.mesh != CC_MESH_PATCHES;
    cc_bricks_begin_pass(&viewer->bricks, viewer->posed);
    if (schedule->kind == CC_PASS_GLANCE)
        cc_pass_narrow(&viewer->pass, &changed);
    if (is_view_only)
        viewer->pass.grids_done = viewer->pass.grids.count;
    return true;
}

static bool end_pass(cc_viewer *viewer, const cc_slice *turn)
{
    cc_schedule *schedule = &viewer->schedule;
    cc_journal *journal = &turn->workspace->journal;
    viewer->is_view_mesh_stale = schedule->rest_passes == 0 || cc_schedule_is_last_pass(schedule);
    viewer->clearance = viewer->pass.least_depth;
    viewer->patches.is_partial = schedule->kind == CC_PASS_GLANCE;
    bool is_new_view =
        schedule->kind == CC_PASS_REVIEW || (schedule->kind != CC_PASS_GLANCE && schedule->rest_passes <= 1);
    cc_orphans_drop(&viewer->patches, journal);
    cc_rigs_follow_pass(&viewer->rigs, &viewer->pass, &viewer->patches, journal,
                        viewer->settings.mesh != CC_MESH_VIEW);
    cc_bricks_plan(&viewer->bricks, journal, is_new_view);
    if (!cc_patches_plan(&viewer->patches, &viewer->pass, is_new_view))
        return false;
    double missing_share = cc_patches_urgent_area(&viewer->patches) / (viewer->pass.seen_area + 1);
    cc_schedule_end(schedule,
                    cc_bricks_have_wants(&viewer->bricks) || cc_patches_are_costly(&viewer->patches),
                    turn->input->now_seconds);
    if (schedule->kind == CC_PASS_MOVING)
        cc_pace_end(&viewer->pace, can_slow_down(viewer) ? missing_share : 1, turn->input->load);
    cc_pass_lend(&viewer->pass, &turn->workspace->spare_pass);
    return true;
}

static bool continue_pass(cc_viewer *viewer, const cc_slice *turn)
{
    cc_pass *pass = &viewer->pass;
    /* Where room is short, what is hidden has to be told from what shows. */
    bool can_spare =
             cc_cost_fits(cc_cost_plus(viewer->held.total, viewer->held.total, 1), viewer->patches.limit),
         is_exact = !cc_schedule_is_sparse(&viewer->schedule);
    for (bool is_first = true; !cc_pass_is_done(pass); is_first = false) {
        if (!is_first && !cc_slice_has_room(turn))
            return true;
        size_t done = pass->grids_done;
        if (can_spare && !cc_thrift_spare_next(pass, &viewer->patches, is_exact))
            return false;
        if (pass->grids_done > done)
            continue;
        const cc_block *block =
            cc_pass_trace_next(pass, turn->workspace->tracer, viewer->posed, &turn->workspace->rays);
        if (!block)
            return false;
        cc_bricks_note_block(&viewer->bricks, &pass->sight, block);
    }
    return end_pass(viewer, turn);
}

static void serve_keys(cc_viewer *viewer, const cc_slice *turn)
{
    const cc_step_input *input = turn->input;
    cc_journal *journal = &turn->workspace->journal;
    const cc_feed_clock clock = {world_seconds_at(viewer, input->now_seconds),
                                 input->now_seconds + viewer->body_clock_offset,
                                 input->round_trip_seconds / 2, viewer->is_paused};
    double due = cc_rigs_send(&viewer->rigs, viewer->scene, journal, clock.viewer_seconds,
                              input->round_trip_seconds, viewer->is_paused);
    due = cc_min(
        due, cc_rigs_send_bodies(&viewer->rigs, viewer->scene, viewer->scenery.snapshot, journal, &clock));
    viewer->next_keys_seconds = due - viewer->clock_offset;
}

static double due_seconds(cc_viewer *viewer)
{
    viewer->schedule.review_interval_seconds = !is_playing(viewer)             ? INFINITY
                                               : viewer->bricks.has_moving_cut ? cut_review_interval_seconds
                                                                               : review_interval_seconds;
    return cc_schedule_due_seconds(&viewer->schedule, cc_viewer_has_wants(viewer));
}

/* What the last pass wants is of a scene that has gone. */
static bool is_outdated(const cc_viewer *viewer)
{
    return viewer->schedule.reasons & (CC_NEW_LEAVES | CC_NEW_INSPECTION);
}

static double wake_seconds(cc_viewer *viewer, double now)
{
    const cc_schedule *schedule = &viewer->schedule;
    bool is_refining = !schedule->reasons && !schedule->is_finished && !cc_viewer_has_wants(viewer) &&
                       cc_schedule_is_last_pass(schedule);
    if (schedule->is_tracing || cc_scenery_has_news(&viewer->scenery) || is_refining)
        return now;
    if (cc_viewer_has_wants(viewer) && !is_outdated(viewer))
        return now +
               (viewer->patches.is_waiting && cc_patches_have_wants(&viewer->patches) ? retry_seconds : 0);
    return cc_min(cc_max(now, due_seconds(viewer)), viewer->next_keys_seconds);
}

static bool work(cc_viewer *viewer, cc_slice *turn, bool *has_news)
{
    cc_schedule *schedule = &viewer->schedule;
    cc_journal *journal = &turn->workspace->journal;
    if (schedule->reasons & CC_NEW_SETTINGS)
        cc_serving_meet_budget(viewer, journal);
    follow_scenery(viewer, turn);
    /* A piece that has been repainted must not be dropped in the same update. */
    if (journal->placements.count || journal->has_failed)
        return true;

    double now = turn->input->now_seconds;
    bool is_due = now >= due_seconds(viewer), is_served = is_due && is_view_served(viewer, now);
    if (is_served) {
        cc_schedule_skip(schedule, now);
        viewer->pass_view_id = viewer->motion.view.id;
    } else if (is_due && !begin_pass(viewer, turn)) {
        return false;
    }

    bool was_tracing = schedule->is_tracing;
    viewer->pace.waited_seconds += turn->input->waited_seconds;
    /* A pass that spans steps waits once for each, and holds its memory meanwhile. */
    turn->end_seconds += cc_min(turn->input->waited_seconds / 8, 3 * CC_SLICE_SECONDS);
    if (was_tracing && !continue_pass(viewer, turn))
        return false;
    serve_keys(viewer, turn);
    if (!schedule->is_tracing && !schedule->is_finished && !is_outdated(viewer)) {
        turn->end_seconds = cc_slice_clock_seconds() + CC_SLICE_SECONDS;
        schedule->is_finished = cc_serving_run(viewer, turn, was_tracing) && !schedule->reasons;
        *has_news = schedule->kind != CC_PASS_REVIEW && (was_tracing || is_served || schedule->is_finished);
    }
    return true;
}

/* A first picture wants nearly all that it sees, and the passes after it far less. */
static bool has_outgrown_wants(const cc_patches *patches)
{
    return !cc_patches_have_wants(patches) && patches->wants.count > MANY_WANTS + patches->seen_count / 4;
}

bool cc_viewer_step(cc_viewer *viewer, cc_workspace *workspace, const cc_step_input *input,
                    cc_step_result *result)
{
    *result = (cc_step_result){.wake_seconds = INFINITY};
    cc_journal *journal = &workspace->journal;
    cc_journal_clear(journal);
    workspace->rays = 0;
    uint64_t cut_short = cc_tracer_cut_short_count(workspace->tracer);
    viewer->bricks.step_number++;
    bool has_news = false;
    if (!viewer->has_settings || !viewer->motion.has_view)
        return true;
    if (!cc_viewer_wake(viewer) ||
        !work(viewer, &(cc_slice){workspace, input, cc_slice_clock_seconds() + CC_SLICE_SECONDS}, &has_news))
        return false;

    const cc_schedule *schedule = &viewer->schedule;
    cc_delta delta = cc_held_commit(&viewer->held, journal);
    has_news |= delta.dropped_count || delta.forgotten_count || delta.placement_count || delta.curve_count ||
                delta.released_count;
    *result = (cc_step_result){.has_update = has_news,
                               .delta = delta,
                               .view_id = viewer->pass_view_id,
                               .is_finished = (schedule->is_finished || schedule->kind == CC_PASS_REVIEW) &&
                                              !is_outdated(viewer),
                               .has_clock = cc_scene_facts_of(viewer->scene)->mover_count > 0,
                               .is_paused = viewer->is_paused,
                               .world_seconds = world_seconds_at(viewer, input->now_seconds),
                               .wake_seconds = wake_seconds(viewer, input->now_seconds),
                               .rays = workspace->rays,
                               .was_cut_short = cc_tracer_cut_short_count(workspace->tracer) > cut_short};
    if (schedule->is_finished && !is_playing(viewer) && !journal->has_failed)
        cc_viewer_sleep(viewer);
    else if (has_outgrown_wants(&viewer->patches))
        cc_patches_rest(&viewer->patches);
    return !journal->has_failed;
}
