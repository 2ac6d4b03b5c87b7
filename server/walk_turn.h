/* One turn of a client's walker on the walkway: what the client has said since the last, and what came of it.
 */
#ifndef CC_SERVER_WALK_TURN_H
#define CC_SERVER_WALK_TURN_H

#include "physics/walker.h"
#include "walkway.h"

enum { CC_MOST_WAITING_INPUTS = 64 };

/* In the order in which they are applied. */
typedef struct cc_walk_orders {
    uint32_t number; /* of the last walk; 0 if none came */
    bool starts, stops;
    cc_vec from;
    struct {
        cc_vec move;
        double seconds;
        bool jumps;
    } inputs[CC_MOST_WAITING_INPUTS];
    size_t input_count;
    bool has_view;
    cc_view view;
} cc_walk_orders;

/* Start it zeroed, and keep it from turn to turn. */
typedef struct cc_walk_turn {
    cc_walk_orders orders; /* afterwards, its view is held to the walker */
    const cc_scene *scene;
    double epoch_seconds; /* when the world's time was 0, on the server's clock */

    bool is_walking;
    cc_walker walker;
    double world_seconds, input_seconds; /* of the last turn, and of the last with an input */
    double hung_seconds;                 /* how far its inputs have lagged since it left the ground */

    cc_wire_walker report;
    bool has_report, may_rest, has_no_place, has_failed;
    bool is_too_crowded;    /* why it has no place */
    double unasked_seconds; /* how long it fell in this turn with no input */
} cc_walk_turn;

/* For the walkway's thread. */
void cc_walk_turn_run(cc_walk_turn *turn, cc_walkway *walkway);

#endif
