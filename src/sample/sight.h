/* A camera with a foveation profile: how much error each direction may show. */
#ifndef CC_SAMPLE_SIGHT_H
#define CC_SAMPLE_SIGHT_H

#include "sample/viewer.h"

typedef struct cc_sight {
    cc_lens lens;
    double gaze_x, gaze_y; /* in pixels */
    cc_vec gaze;           /* a unit direction */
    double pixels, fovea_radians, pixels_per_radian;
    double margin; /* pixels to look past each edge of the screen */
} cc_sight;

/* A resting view that sharpens has the same allowance everywhere. */
cc_sight cc_sight_of(const cc_view *view, const cc_view_settings *settings, bool is_resting);

/* The least allowance, in pixels, within a rectangle of the screen. */
double cc_sight_allowance(const cc_sight *sight, double left, double top, double right, double bottom);

/* The error to aim for, as a length, at a depth with that allowance. */
static inline double cc_sight_tolerance(const cc_sight *sight, double allowance, double depth)
{
    /* The rest of the allowance is left for rounding, and for the camera to move in. */
    return 0.7 * allowance * sight->lens.pixel * depth;
}

/* The same for anything within a ball that is no nearer than `least_depth`. It grows fast off the screen. */
double cc_sight_tolerance_within(const cc_sight *sight, cc_vec centre, double radius, double least_depth);

#endif
