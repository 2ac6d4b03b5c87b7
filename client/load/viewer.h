/* One member of a crowd: it connects, moves its camera, and fills its record. */
#ifndef CC_LOAD_VIEWER_H
#define CC_LOAD_VIEWER_H

#include "client/lib/retry.h"
#include "client/load/crowd.h"
#include "client/load/tour.h"
#include "client/load/wander.h"

typedef struct cc_load_viewer {
    /* Set these before starting it, and zero the rest. */
    const cc_crowd *crowd;
    size_t number;
    cc_record *record;
    uv_loop_t *loop;
    cc_client_hub *hub;
    void (*before_update)(const struct cc_load_viewer *viewer);
    void (*on_failure)(const struct cc_load_viewer *viewer); /* at most once */

    cc_client *client;        /* the latest, for the owner to free; NULL only if the viewer has failed */
    uv_timer_t timer;         /* for the next camera, or the next connection */
    double started, welcomed; /* on the steady clock; the second is 0 until then */
    cc_tour tour;
    cc_wander wander;
    cc_wire_pose sent_pose;

    cc_retry retry;
    double lost;        /* on the steady clock; 0 unless it has had a picture, and awaits a new one */
    cc_wire_error loss; /* why the latest connection ended */
    uint64_t earlier_bytes;
    uint32_t earlier_cameras; /* each connection counts its own from 1 */
} cc_load_viewer;

void cc_load_viewer_start(cc_load_viewer *viewer);
double cc_load_viewer_age_seconds(const cc_load_viewer *viewer);

/* Brings the record's bytes up to date. */
void cc_load_viewer_count_bytes(const cc_load_viewer *viewer);

/* Completes the record. Keep `viewer` until the loop has run out. */
void cc_load_viewer_end(cc_load_viewer *viewer);

#endif
