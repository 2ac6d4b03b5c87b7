/* The conversation with the server: views out, a scene in, and a new connection when one is lost. */
#ifndef CC_NATIVE_FEED_H
#define CC_NATIVE_FEED_H

#include <uv.h>

#include "client/lib/retry.h"
#include "client/native/scene.h"

typedef enum cc_feed_state {
    CC_FEED_CONNECTING,
    CC_FEED_REFINING,
    CC_FEED_FINISHED, /* all has arrived for the latest view and settings */
    CC_FEED_RETRYING,
    CC_FEED_STOPPED
} cc_feed_state;

typedef struct cc_feed_view {
    cc_wire_pose pose;
    uint32_t size[2];
    double gaze[2];
} cc_feed_view;

typedef struct cc_feed {
    /* Set these before opening it, and zero the rest. */
    const char *url;
    cc_wire_settings settings;
    cc_wire_clock clock;           /* what a new connection starts with; no seconds for the server's */
    cc_wire_inspection inspection; /* its names are borrowed */
    void (*on_welcome)(void *user, const cc_wire_welcome *world); /* must set the view */
    void (*on_world_change)(void *user, const cc_wire_welcome *world);
    void (*on_notice)(void *user, cc_wire_text text);
    void (*on_holding)(void *user, const cc_wire_text *name);
    void *user;

    cc_feed_state state;
    cc_wire_error reason; /* why it is retrying or has stopped */
    cc_gpu_scene *shown;  /* NULL at first. It stays until a later connection has about as much to show */
    uint64_t triangles;   /* in `shown` */
    bool has_changed;     /* set when `shown` does, for the owner to clear */

    uv_loop_t loop; /* for the owner to run */
    cc_client_hub *hub;
    cc_client *client;
    cc_gpu_scene *filling; /* the open connection's, from its welcome on */
    uv_timer_t retry_timer, ping_timer, camera_timer;
    cc_feed_view view;
    uint32_t camera_id;
    bool is_camera_due;
    cc_retry retry;
    uint64_t first_update_ms; /* of the open connection, on the loop's clock; 0 until then */
    unsigned silent_pings;
    uint64_t heard_bytes;
} cc_feed;

/* Starts to connect. If it returns true, the feed must be closed while the GL context lasts. */
bool cc_feed_open(cc_feed *feed, cc_wire_error *error);
void cc_feed_close(cc_feed *feed);

/* NULL unless it is connected and welcomed. */
cc_client *cc_feed_get_client(const cc_feed *feed);

/* The server is told at most 30 times a second. */
void cc_feed_set_view(cc_feed *feed, const cc_feed_view *view);
void cc_feed_set_settings(cc_feed *feed, const cc_wire_settings *settings);
void cc_feed_set_cut(cc_feed *feed, const cc_wire_cut *cut);

/* The world's time as it is shown; no seconds if nothing moves or no server is connected. */
cc_wire_clock cc_feed_get_clock(const cc_feed *feed);

/* Pauses or resumes at that time, if there is one. */
void cc_feed_toggle_pause(cc_feed *feed);

/* Whether `shown` changes with time alone. */
bool cc_feed_is_playing(const cc_feed *feed);

/* Brings the frames of `shown` to the present. Call it before drawing. */
void cc_feed_pose(cc_feed *feed);

#endif
