/* Spheres and cones as Embree's user geometry, tested against eight rays at once.
 * Rays must have unit directions. A hit sets only the distance and the shape, as conicast's tracer does. */
#ifndef CC_BENCH_CROSSINGS_H
#define CC_BENCH_CROSSINGS_H

#include "bench/embree.h"

typedef struct cc_bench_ball {
    float centre[3], radius;
} cc_bench_ball;

typedef struct cc_bench_shaft {
    cc_bench_ball middle;
    float axis[3], half_length;
    float slope; /* the radius gained for each unit along the axis */
} cc_bench_shaft;

/* The geometry's user data is an array of cc_bench_ball. */
void cc_bench_ball_bound(const struct RTCBoundsFunctionArguments *call);
void cc_bench_ball_cross(const struct RTCIntersectFunctionNArguments *call);

/* The geometry's user data is an array of cc_bench_shaft. */
void cc_bench_shaft_bound(const struct RTCBoundsFunctionArguments *call);
void cc_bench_shaft_cross(const struct RTCIntersectFunctionNArguments *call);

#endif
