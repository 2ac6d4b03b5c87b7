/* The inside of a viewer. viewer_setup.c makes it, viewer.c runs its passes, and serving.c sends what they
 * find. */
#ifndef CC_SAMPLE_VIEWER_PARTS_H
#define CC_SAMPLE_VIEWER_PARTS_H

#include <time.h>

#include "sample/bricks.h"
#include "sample/motion.h"
#include "sample/rigs.h"
#include "sample/scenery.h"
#include "sample/schedule.h"
#include "sample/view_mesh.h"

#define CC_SLICE_SECONDS 0.01

struct cc_viewer {
    cc_scenery scenery;
    const cc_scene *scene; /* as inspected */
    cc_box changed_box;    /* around the leaves that are new since the last pass began */
    bool has_settings;
    cc_view_settings settings;
    cc_motion motion;

    /* The world's time is `clock_offset`, plus the steady clock's unless it is paused. */
    double clock_offset, next_keys_seconds;
    bool is_paused;
    double body_clock_offset; /* likewise for bodies, whose clock never pauses */
    double looked_seconds;    /* by that clock: how much of their motion the last pass saw */
    cc_scene *posed;          /* the scene at the time of the last pass */
    cc_arena pose;            /* where its movers are */
    double posed_seconds;     /* NaN once the scene has changed */
    cc_rigs rigs;

    cc_schedule schedule;
    cc_pace pace;
    cc_pass pass;
    uint32_t pass_view_id;
    double clearance; /* the least depth that the last pass found */

    cc_held held;
    cc_patches patches;
    uint8_t *first_piece_bits; /* while asleep, in place of the patches' table of leaves; otherwise NULL */
    cc_bricks bricks;
    cc_view_mesh view_mesh;
    bool is_view_mesh_stale; /* it is for another camera */
    bool is_view_mesh_wrong; /* it is for another inspection */
    double next_stand_in_seconds;
};

/* What one step may spend. */
typedef struct cc_slice {
    cc_workspace *workspace;
    const cc_step_input *input;
    double end_seconds;
} cc_slice;

static inline double cc_slice_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline bool cc_slice_has_room(const cc_slice *turn)
{
    const cc_journal *journal = &turn->workspace->journal;
    return !journal->has_failed && journal->bytes <= turn->input->room_bytes &&
           cc_slice_clock_seconds() < turn->end_seconds;
}

static inline bool cc_viewer_sees_only_bricks(const cc_viewer *viewer)
{
    return viewer->bricks.seen_area > 0 && viewer->patches.seen_count == 0;
}

static inline bool cc_viewer_has_wants(const cc_viewer *viewer)
{
    return cc_patches_have_wants(&viewer->patches) || cc_bricks_have_wants(&viewer->bricks);
}

/* Runs before anything is added to the journal, and the update that follows meets the new budget. */
void cc_serving_meet_budget(cc_viewer *viewer, cc_journal *journal);

/* Spends a slice on patches, bricks and the view mesh. Returns whether the last pass wants no more. */
bool cc_serving_run(cc_viewer *viewer, const cc_slice *turn, bool is_after_pass);

#endif
