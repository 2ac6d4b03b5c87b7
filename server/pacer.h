/* Keeps a simulation a little ahead of the world's clock, and chooses when its poses are published. For the
 * simulation's thread. */
#ifndef CC_SERVER_PACER_H
#define CC_SERVER_PACER_H

#include "events.h"
#include "relay.h"

typedef struct cc_pace {
    uint64_t body_count, awake_count;
    uint64_t steps;
    double step_seconds; /* spent on them */
    double lost_seconds; /* by which bodies have fallen behind the clock, because steps were late */
    bool has_failed;     /* in its latest attempt to simulate a snapshot's bodies */
} cc_pace;

/* Zeroed, apart from `events`, `relay` and `pace`, before its first use. */
typedef struct cc_pacer {
    cc_events *events;
    const cc_relay *relay; /* NULL for a server that is alone */
    cc_pace pace;
    cc_simulation *simulation; /* NULL before the first snapshot, and after one that it does not follow */
    cc_hands hands;
    cc_scene *published; /* the latest steered scene */
    double published_seconds;
    bool is_running, has_moved, has_warned;
    bool is_following;
    double heard_seconds, told_all_seconds; /* when it last heard a body move, and told of them all */
} cc_pacer;

/* Moves on to a snapshot, and returns the scene to show for it, for the caller to free. If it has no bodies,
 * or they cannot be simulated, which is logged once until they can, the simulation ends and that is the
 * snapshot itself. */
cc_scene *cc_pacer_take(cc_pacer *pacer, const cc_scene *snapshot, double world_seconds);

/* A follower takes no steps, and has no hands. Its bodies move as it hears the leader's records. */
void cc_pacer_set_following(cc_pacer *pacer, bool is_following, double world_seconds);
void cc_pacer_hear(cc_pacer *pacer, const cc_body_record *records, size_t count, double world_seconds);

/* Takes a step if one is due. Returns the world's time at which to call it again, or INFINITY if nothing
 * will move before the next gesture or snapshot. */
double cc_pacer_advance(cc_pacer *pacer, double world_seconds);

/* The steered scene, for the caller to free, if it is time for a new one; else NULL. */
cc_scene *cc_pacer_publish(cc_pacer *pacer, double world_seconds);

void cc_pacer_free(cc_pacer *pacer);

#endif
