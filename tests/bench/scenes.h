/* The benchmark's scenes. They are the same on every run, and z is up in each. */
#ifndef CC_BENCH_SCENES_H
#define CC_BENCH_SCENES_H

#include <stdio.h>

#include "base/list.h"
#include "geometry/camera.h"

typedef struct cc_bench_sphere {
    cc_vec centre;
    double radius;
} cc_bench_sphere;

/* Open at both ends. With equal radii it is a tube. */
typedef struct cc_bench_cone {
    cc_bench_sphere base, top;
} cc_bench_cone;

typedef struct cc_bench_scene {
    CC_LIST(cc_bench_sphere) spheres;
    CC_LIST(cc_bench_cone) cones;
    double floor_reach; /* half the side of a square at z = 0, or 0 for none */
    cc_camera camera;
} cc_bench_scene;

/* Fills a zeroed `scene`, which must be freed even after a failure. */
bool cc_bench_scene_make(const char *name, cc_bench_scene *scene, cc_error *error);
void cc_bench_scene_free(cc_bench_scene *scene);
void cc_bench_scene_print_nff(const cc_bench_scene *scene, FILE *out);

/* The scene's camera, carried round the upright through the point that it looks at. */
cc_camera cc_bench_scene_orbit(const cc_bench_scene *scene, double degrees);

#endif
