/* How often a moving camera gets a pass, and how dense it is. While passes find little that is missing, each
 * looks further ahead and serves the cameras up to there. While workers are short, each casts fewer rays. */
#ifndef CC_SAMPLE_PACE_H
#define CC_SAMPLE_PACE_H

#include "sample/viewer.h"

#define CC_PASS_INTERVAL_SECONDS 0.05 /* the least between the passes of a moving camera */

typedef struct cc_pace {
    double interval_seconds; /* that the next pass will serve for */
    double thinning;         /* what its rays' spacing is multiplied by */
    double waited_seconds;   /* for workers, by the steps of this pass; the viewer adds to it */
    double delay_seconds;    /* the same, for the last pass that ended */

    /* The last pass. */
    cc_view view;
    double begun_seconds, aimed_seconds; /* the second is when the camera was expected to be at `view` */
    double end_seconds;                  /* until when it serves */
    double gap_seconds, turn;            /* since the one before; a turn is in heights of the screen */
} cc_pace;

#define CC_FIRST_PACE \
    ((cc_pace){CC_PASS_INTERVAL_SECONDS, 1, .begun_seconds = -INFINITY, .end_seconds = -INFINITY})

/* Forgets that passes have found little. The next camera gets one of its own. */
void cc_pace_hurry(cc_pace *pace);

/* A moving camera's pass looks from `view`, where the camera should be `lead_seconds` from now. */
void cc_pace_begin(cc_pace *pace, const cc_view *view, double lead_seconds, const cc_step_input *input);

/* `missing_share` is how much of what it saw was not held. `load` is as in cc_step_input. */
void cc_pace_end(cc_pace *pace, double missing_share, double load);

/* Whether the last pass still serves a camera that is now expected to be at `view` at `aimed_seconds`.
 * `clearance` is the least depth that it found. */
bool cc_pace_still_serves(const cc_pace *pace, const cc_view *view, double clearance, double now_seconds);

#endif
