/* Guesses where a moving camera will be by the time an update reaches it. */
#ifndef CC_SAMPLE_MOTION_H
#define CC_SAMPLE_MOTION_H

#include "sample/viewer.h"

enum { CC_MOTION_MOMENTS = 10 };

typedef struct cc_motion_moment {
    double seconds; /* by the client's clock */
    cc_camera camera;
} cc_motion_moment;

/* Zeroed before its first use. */
typedef struct cc_motion {
    bool has_view;
    cc_view view;
    cc_motion_moment past[CC_MOTION_MOMENTS]; /* some of the views before that, newest first */
    size_t past_count;
} cc_motion;

void cc_motion_observe(cc_motion *motion, const cc_view *view);

/* The latest view, `seconds` on, if the camera goes on turning, travelling and zooming as it has been in its
 * own space. That is exact for lines, turns, orbits, helices and exponential zooms. A jump or a tremor is not
 * carried on. The eye advances by at most half of `clearance`, so that it does not pass the surface ahead. */
cc_view cc_motion_predict(const cc_motion *motion, double seconds, double clearance);

#endif
