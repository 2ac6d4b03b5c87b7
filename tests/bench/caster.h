/* Casts one ray through each pixel with Embree, in coherent packets, on the calling thread. */
#ifndef CC_BENCH_CASTER_H
#define CC_BENCH_CASTER_H

#include "bench/crossings.h"
#include "bench/scenes.h"

enum { CC_BENCH_WIDTH = 1920, CC_BENCH_HEIGHT = 1080 };

typedef enum cc_bench_kind { CC_BENCH_SPHERE, CC_BENCH_CONE, CC_BENCH_FLAT } cc_bench_kind;

typedef struct cc_bench_hit {
    float distance; /* infinite for a miss */
    uint32_t kind, index;
} cc_bench_hit;

typedef struct cc_bench_totals {
    uint64_t hits;
    double distance_sum;
} cc_bench_totals;

typedef struct cc_bench_caster {
    RTCDevice device;
    RTCScene scene;
    cc_bench_ball *balls;
    cc_bench_shaft *shafts;
} cc_bench_caster;

/* These fill a zeroed `caster`, which must be freed even after a failure. Cones always use callbacks. */
bool cc_bench_caster_of_shapes(cc_bench_caster *caster, const cc_bench_scene *scene, bool built_in_spheres,
                               cc_error *error);
bool cc_bench_caster_of_ply(cc_bench_caster *caster, const char *path, cc_error *error);
void cc_bench_caster_free(cc_bench_caster *caster);

/* `picture`, unless NULL, gets a hit for each pixel, top row first. */
cc_bench_totals cc_bench_caster_cast(const cc_bench_caster *caster, const cc_camera *camera,
                                     cc_bench_hit *picture);

#endif
