/* One viewer's side of the stream: what its rays find, what it holds, and what it should be sent next.
 * A viewer takes no locks of its own, so only one thread at a time may be inside it. */
#ifndef CC_SAMPLE_VIEWER_H
#define CC_SAMPLE_VIEWER_H

#include "mesh/cache.h"
#include "world/inspection.h"

typedef struct cc_viewer cc_viewer;
typedef struct cc_workspace cc_workspace; /* one worker thread's memory */

typedef enum cc_mesh_mode { CC_MESH_AUTO, CC_MESH_VIEW, CC_MESH_PATCHES } cc_mesh_mode;

/* As in the protocol's `settings` message, and within its ranges. */
typedef struct cc_view_settings {
    double pixels, fovea_degrees, slope;
    bool sharpen;
    cc_mesh_mode mesh;
    uint64_t triangles, memory_bytes;
} cc_view_settings;

/* As in the protocol's `camera` message. The camera must pass cc_camera_check(). */
typedef struct cc_view {
    uint32_t id;
    double client_seconds;
    cc_camera camera;
    uint32_t width, height;
    double gaze[2];
} cc_view;

/* Which of a placement's numbers matter; see the protocol's forms. */
typedef enum cc_form { CC_FORM_BALL, CC_FORM_ROD, CC_FORM_AFFINE, CC_FORM_EXACT } cc_form;

typedef struct cc_placement {
    uint32_t id, mesh, material;
    uint32_t frame; /* 0 for the world; otherwise the map below goes to that frame */
    cc_form form;
    double step;               /* a power of two that its numbers may be rounded to; 0 for CC_FORM_EXACT */
    cc_affine world_from_mesh; /* a ball's scale and a rod's radius are the length of axis[0] */
} cc_placement;

typedef struct cc_new_mesh {
    uint32_t id;
    const cc_compact_mesh *mesh;
} cc_new_mesh;

typedef struct cc_new_frame {
    uint32_t id, parent; /* 0 is the world */
    cc_affine base;
} cc_new_frame;

#define CC_TICK_SECONDS 0.02

typedef struct cc_key {
    int64_t tick;
    cc_value4 value;
} cc_key;

/* Some keys of one channel of a frame, in order of time. */
typedef struct cc_curve {
    uint32_t frame;
    cc_channel channel;
    double step; /* a power of two that their numbers may be rounded to */
    uint32_t first_key, key_count;
} cc_curve;

/* One atomic change to what the client holds. It may be empty. */
typedef struct cc_delta {
    const uint32_t *dropped, *forgotten; /* placement ids and mesh ids, ascending */
    const cc_new_mesh *meshes;
    const cc_placement *placements; /* sorted by mesh, form, step and id */
    size_t dropped_count, forgotten_count, mesh_count, placement_count;
    const cc_new_frame *frames; /* parents first */
    const cc_curve *curves;     /* sorted by channel, step and frame */
    const cc_key *keys;
    const uint32_t *released; /* frame ids */
    size_t frame_count, curve_count, released_count;
} cc_delta;

typedef struct cc_step_input {
    double now_seconds;        /* any steady clock */
    double round_trip_seconds; /* how far ahead of its latest camera the client will be */
    size_t room_bytes;         /* about how large an update the link can take now */
    double bytes_a_second;     /* what the link is known to carry; 0 for no limit */
    double waited_seconds;     /* for a worker; long waits thin a moving camera's rays */
    double load;               /* the share of the time that workers were lately busy; it spaces its passes */
} cc_step_input;

typedef struct cc_step_result {
    bool has_update; /* whether to send the next three; the viewer counts the delta as sent */
    cc_delta delta;  /* lives in the workspace until its next step */
    uint32_t view_id;
    bool is_finished;
    bool has_clock, is_paused; /* the first says that the world has something that moves */
    double world_seconds;      /* by the viewer's clock */
    double wake_seconds;       /* when to step again; INFINITY to wait for a new view or new settings */
    uint64_t rays;
    bool was_cut_short; /* some rays used up their ration, so shapes may be missing */
} cc_step_result;

/* Each returns NULL when memory runs out. The cache must outlive its viewers. */
cc_workspace *cc_workspace_create(void);
cc_viewer *cc_viewer_create(const cc_scene *scene, cc_mesh_cache *cache);

/* Each accepts NULL. */
void cc_workspace_free(cc_workspace *workspace);
void cc_viewer_free(cc_viewer *viewer);

/* A viewer needs both before it does any work. Each is quick. */
void cc_viewer_set_settings(cc_viewer *viewer, const cc_view_settings *settings);
void cc_viewer_set_view(cc_viewer *viewer, const cc_view *view, double now_seconds);

/* Moves the viewer to another snapshot, which it retains, as it did the first. */
void cc_viewer_set_scene(cc_viewer *viewer, const cc_scene *scene);

/* Replaces what the viewer hides, cuts away and colours by. It is copied, and outlasts changes of snapshot.
 * Step the viewer afterwards as for a new view. False when memory runs out. */
bool cc_viewer_set_inspection(cc_viewer *viewer, const cc_inspection *inspection);

/* The world's time is `world_seconds` at `now_seconds`, and runs on unless it is paused. Until this is called
 * the two are equal. */
void cc_viewer_set_clock(cc_viewer *viewer, double world_seconds, double now_seconds, bool is_paused);

/* Bodies keep the server's time, whatever the viewer's clock says. That is `offset_seconds` ahead of the
 * steady clock, or 0 until this is called. */
void cc_viewer_set_body_clock(cc_viewer *viewer, double offset_seconds);

/* Does a slice of work, some milliseconds long, so that viewers can take turns on a worker. After
 * a new view or new settings, call it by the earlier of its last `wake_seconds` and
 * cc_viewer_next_pass_seconds(); calling sooner is harmless. False when memory runs out, after
 * which the viewer can only be freed. */
bool cc_viewer_step(cc_viewer *viewer, cc_workspace *workspace, const cc_step_input *input,
                    cc_step_result *result);

/* The earliest time at which the viewer would cast rays for a new view. */
double cc_viewer_next_pass_seconds(const cc_viewer *viewer);

#endif
