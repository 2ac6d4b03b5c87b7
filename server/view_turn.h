/* One step of a client's viewer: what the loop thread hands to a worker, and what comes back. */
#ifndef CC_SERVER_VIEW_TURN_H
#define CC_SERVER_VIEW_TURN_H

#include "inspector.h"

/* What the client has said since the last step. */
typedef struct cc_view_news {
    bool has_settings, has_view, has_clock, is_paused, is_own_clock;
    double world_seconds, clock_seconds; /* the world's time, and when it was that */
    double server_seconds;               /* the server's then */
    cc_view_settings settings;
    cc_view view;
    double view_seconds;
    cc_kept_inspection *inspection; /* NULL unless there is a new one */
} cc_view_news;

typedef struct cc_view_turn {
    cc_service *service;
    cc_viewer *viewer;
    cc_view_news news;
    cc_layer layers[CC_MOST_STAGE_LAYERS]; /* of a new scene, retained */
    size_t layer_count;
    double figure_seconds; /* how far the viewer's clock is ahead of the one that visitors move by */
    cc_first_tints tints;
    cc_step_input input;
    uint64_t update_number;
    bool has_failed, has_update, was_cut_short;
    cc_wire_error failure;
    cc_wire_buffer update;
    double wake_seconds, next_pass_seconds;
    double queued_seconds, started_seconds, ended_seconds;
    uint64_t rays;
} cc_view_turn;

/* On the loop thread. Takes over the news, and the visitor's layers if they have changed. */
void cc_view_turn_load(cc_view_turn *turn, cc_view_news *news, cc_visitor *visitor);

/* On a worker. */
void cc_view_turn_run(cc_view_turn *turn, cc_worker *worker);

/* Frees what it holds. */
void cc_view_turn_free(cc_view_turn *turn);

#endif
