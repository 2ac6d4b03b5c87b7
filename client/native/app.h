/* Joins the window, the feed, the rig and the renderer. */
#ifndef CC_NATIVE_APP_H
#define CC_NATIVE_APP_H

#include "client/lib/view_options.h"

typedef struct cc_app_options {
    cc_view_options view;
    bool is_gaze_fixed, is_wireframe, lacks_occlusion;
    bool has_time;
    double world_seconds;   /* at which to start, paused */
    const char *screenshot; /* a PNG file, or NULL for a window */
} cc_app_options;

/* Returns when the screenshot is saved or the window is closed. False if that failed, or if the server
 * had refused for good. */
bool cc_app_run(const cc_app_options *options, cc_wire_error *error);

#endif
