/* An endless, plausible flight through a world: orbits, approaches and strolls, with rests between. */
#ifndef CC_LOAD_TOUR_H
#define CC_LOAD_TOUR_H

#include "proto/messages.h"

/* How a view differs from the world's own. */
typedef struct cc_tour_stop {
    double turn_radians; /* about the world's up */
    double log_distance, height_scale;
    double shift[3]; /* of the point looked at */
} cc_tour_stop;

typedef struct cc_tour {
    const cc_wire_welcome *world;
    cc_wire_pose home;              /* the first camera of the world, which may change under the tour */
    double up[3], pivot[3], arm[3]; /* the world's camera is at pivot + arm */
    uint64_t seed;
    cc_tour_stop from, to;
    double leaves_seconds, arrives_seconds;
} cc_tour;

/* The same `number` gives the same tour. Each starts with a rest, and tour 0 rests at the world's own
 * camera. `world` must outlive the tour. */
cc_tour cc_tour_start(const cc_wire_welcome *world, uint64_t number);

/* `seconds` counts from the start, and never goes back. */
cc_wire_pose cc_tour_pose(cc_tour *tour, double seconds);

#endif
