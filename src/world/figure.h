/* A visitor's figure: a small scene that is built once, and then steered about. */
#ifndef CC_WORLD_FIGURE_H
#define CC_WORLD_FIGURE_H

#include "world/scene.h"

/* From the world's `avatars`, which must be on. NULL on failure. */
cc_scene *cc_figure_build(const cc_world *world, cc_error *error);

/* The way that a figure under this camera faces, before it is levelled. `up` is the world's, as a unit. */
cc_vec cc_figure_heading(const cc_camera *camera, cc_vec up);

/* A glide from one camera to the next. */
typedef struct cc_stride {
    cc_camera from, to;
    double start_seconds, end_seconds; /* of the world's time */
    bool is_walking;
    double gait_seconds; /* when it last started or stopped walking */
} cc_stride;

/* The figure upright under those cameras, with the same leaves. It retains `figure`. NULL when memory runs
 * out. */
cc_scene *cc_figure_steer(const cc_scene *figure, const cc_stride *stride);

/* A steered figure for a viewer whose clock is `seconds` ahead of the one that its stride was timed by. */
cc_scene *cc_figure_retime(const cc_scene *steered, double seconds);

#endif
