#include "sample/schedule.h"

static const double drag_interval_seconds = 0.025, rest_after_seconds = 0.12, most_busy_seconds = 0.15;

/* A run of edits must not keep the rest of the view waiting for ever. */
enum { MOST_GLANCES = 8, MOST_DOUBTS = 32 };

void cc_schedule_set_settings(cc_schedule *schedule, const cc_view_settings *settings)
{
    /* One full pass finds all that a pixel's centre shows. Rays that are wider apart need shifting too. */
    bool is_dense = settings->pixels <= 1 && (settings->sharpen || settings->slope == 0);
    schedule->rest_passes_wanted = settings->mesh == CC_MESH_VIEW || is_dense ? 1 : 4;
    schedule->reasons |= CC_NEW_SETTINGS | CC_NEW_VIEW;
    schedule->doubts = 0;
}

void cc_schedule_note_change(cc_schedule *schedule, cc_pass_reason reason, double now_seconds)
{
    schedule->reasons |= reason;
    schedule->changed_seconds = now_seconds;
    schedule->doubts = 0;
}

bool cc_schedule_note_doubt(cc_schedule *schedule)
{
    if (schedule->doubts == MOST_DOUBTS)
        return false;
    schedule->doubts++;
    schedule->reasons |= CC_NEW_DOUBT;
    return true;
}

bool cc_schedule_has_rested(const cc_schedule *schedule, double now_seconds)
{
    return now_seconds >= schedule->changed_seconds + rest_after_seconds;
}

double cc_schedule_earliest_seconds(const cc_schedule *schedule)
{
    bool is_dragged = schedule->kind == CC_PASS_QUICK || schedule->reasons & CC_NEW_INSPECTION;
    return schedule->answered_seconds + (is_dragged ? drag_interval_seconds : CC_PASS_INTERVAL_SECONDS);
}

double cc_schedule_due_seconds(const cc_schedule *schedule, bool has_wants)
{
    unsigned reasons = schedule->reasons;
    if (reasons & (CC_NEW_SETTINGS | CC_NEW_DOUBT))
        return -INFINITY;
    /* A full pass gives way to a camera that moves again; a sparse one always finishes, or none would. */
    if (schedule->is_tracing && !(reasons & CC_NEW_VIEW && schedule->rest_passes > 0))
        return INFINITY;
    if (reasons & CC_NEW_INSPECTION)
        return cc_schedule_earliest_seconds(schedule);
    if (reasons)
        return cc_max(schedule->answered_seconds + CC_PASS_INTERVAL_SECONDS,
                      has_wants && !(reasons & CC_NEW_LEAVES) ? schedule->busy_seconds : -INFINITY);
    if (schedule->is_finished)
        return schedule->begun_seconds + schedule->review_interval_seconds;
    return has_wants || cc_schedule_is_last_pass(schedule) ? INFINITY
                                                           : schedule->changed_seconds + rest_after_seconds;
}

void cc_schedule_skip(cc_schedule *schedule, double now_seconds)
{
    schedule->reasons = 0;
    schedule->answered_seconds = now_seconds;
}

void cc_schedule_yield_to_edit(cc_schedule *schedule)
{
    if (schedule->rest_passes > 0 && schedule->glances < MOST_GLANCES) {
        schedule->glances += schedule->is_tracing;
        schedule->is_tracing = false;
    }
}

static cc_pass_kind next_kind(const cc_schedule *schedule, bool can_glance)
{
    if (schedule->reasons & CC_NEW_INSPECTION)
        return CC_PASS_QUICK;
    if (schedule->reasons & CC_NEW_VIEW)
        return CC_PASS_MOVING;
    if (schedule->reasons & CC_NEW_DOUBT)
        return CC_PASS_QUICK;
    if (schedule->reasons & CC_NEW_LEAVES)
        return can_glance && schedule->glances < MOST_GLANCES ? CC_PASS_GLANCE : CC_PASS_RESTING;
    return schedule->is_finished ? CC_PASS_REVIEW : CC_PASS_RESTING;
}

void cc_schedule_begin(cc_schedule *schedule, bool can_glance, double now_seconds)
{
    cc_pass_kind last = schedule->kind;
    schedule->kind = next_kind(schedule, can_glance);
    schedule->cycle_seconds = last == CC_PASS_MOVING && schedule->kind == last && schedule->was_costly
                                  ? cc_min(now_seconds - schedule->begun_seconds, most_busy_seconds)
                                  : 0;
    /* New leaves are looked for in full, even if the camera has not moved. */
    if (schedule->reasons)
        schedule->rest_passes = 0;
    schedule->rest_passes += schedule->kind == CC_PASS_RESTING;
    schedule->reasons = 0;
    schedule->begun_seconds = schedule->answered_seconds = now_seconds;
    schedule->is_finished = false;
    schedule->is_tracing = true;
}

void cc_schedule_end(cc_schedule *schedule, bool is_costly, double now_seconds)
{
    schedule->is_tracing = false;
    schedule->glances = schedule->kind == CC_PASS_GLANCE ? schedule->glances + 1 : 0;
    schedule->was_costly = is_costly;
    schedule->busy_seconds =
        is_costly ? now_seconds + cc_min(now_seconds - schedule->begun_seconds, most_busy_seconds)
                  : -INFINITY;
}
