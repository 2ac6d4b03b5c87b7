/* The thread that simulates bodies, which exists only while the world has some. For the loop thread. */
#ifndef CC_SERVER_SIMULATOR_H
#define CC_SERVER_SIMULATOR_H

#include <uv.h>

#include "pacer.h"

typedef struct cc_simulator cc_simulator;

typedef struct cc_simulator_listener {
    /* Takes over a scene to show. `edition` is that of the snapshot that it comes from. */
    void (*on_scene)(void *context, cc_scene *scene, uint64_t edition);
    void (*on_holding)(void *context, const cc_holding *holding);
    void (*on_events)(void *context);
    void *context;
} cc_simulator_listener;

/* NULL when memory runs out. Close it, which ends the thread, let the loop run out, and then free it; both
 * accept NULL. */
cc_simulator *cc_simulator_create(uv_loop_t *loop, const cc_simulator_listener *listener);
void cc_simulator_close(cc_simulator *simulator);
void cc_simulator_free(cc_simulator *simulator);

/* Retains a snapshot, in place of any that still waits. The world's time is the steady clock's less
 * `epoch_seconds`. False if no thread has it, so that no scene will come of it. */
bool cc_simulator_take(cc_simulator *simulator, const cc_scene *snapshot, uint64_t edition,
                       double epoch_seconds);

/* False if there is no thread, or too many gestures wait for it, or a follower cannot reach the leader. */
bool cc_simulator_gesture(cc_simulator *simulator, const cc_gesture *gesture);

/* The first member of a larger struct. */
typedef struct cc_body_job {
    /* Between steps; or on the loop's thread, with NULL, if there is no simulation. */
    void (*run)(struct cc_body_job *job, const cc_simulation *simulation, double world_seconds);
    void (*finish)(struct cc_body_job *job); /* then on the loop's, even if it is stopping */
    struct cc_body_job *next;
} cc_body_job;

/* False, and neither function is called, if too many wait. */
bool cc_simulator_ask(cc_simulator *simulator, cc_body_job *job);

cc_events *cc_simulator_events(const cc_simulator *simulator);
cc_pace cc_simulator_pace(cc_simulator *simulator);

/* Before the first snapshot: makes it one of several, which follows unless it is told to lead. The relay must
 * last until it is closed. */
void cc_simulator_share(cc_simulator *simulator, const cc_relay *relay);
/* For any thread. It begins no step from that time of the steady clock on. */
void cc_simulator_lead_until(cc_simulator *simulator, double seconds);
bool cc_simulator_is_leading(cc_simulator *simulator); /* one that is alone always is */

/* What others have relayed. The second is false if the records are dropped; it also announces new events. */
enum { CC_MOST_WAITING_RECORDS = 1 << 17 };
void cc_simulator_hear_gesture(cc_simulator *simulator, const cc_gesture *gesture);
bool cc_simulator_hear_bodies(cc_simulator *simulator, const cc_body_record *records, size_t count);
void cc_simulator_hear_holding(cc_simulator *simulator, const cc_holding *holding);

#endif
