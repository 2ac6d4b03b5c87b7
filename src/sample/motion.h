/* Guesses where a moving camera will be by the time an update reaches it. */
#ifndef CC_SAMPLE_MOTION_H
#define CC_SAMPLE_MOTION_H

#include "sample/viewer.h"

/* Zeroed before its first use. */
typedef struct cc_motion {
    bool has_view;
    cc_view view;
    cc_vec rate[3]; /* of the eye, and of the unit forward and up, each second */
    bool is_steady; /* the last two rates agree, so this is motion and not a jump */
} cc_motion;

void cc_motion_observe(cc_motion *motion, const cc_view *view);

/* The latest view, `seconds` on. The eye advances by at most half of `clearance`, so that a zoom
 * that is slowing down is not carried through the surface ahead. */
cc_view cc_motion_predict(const cc_motion *motion, double seconds, double clearance);

#endif
