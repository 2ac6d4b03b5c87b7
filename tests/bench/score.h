/* Compares what a viewer held with the exact scene, pixel by pixel. */
#ifndef CC_BENCH_SCORE_H
#define CC_BENCH_SCORE_H

#include "bench/scenes.h"

/* One pixel of error is allowed within `fovea` degrees of the screen's centre, and `slope` more for each
 * degree beyond. */
typedef struct cc_bench_profile {
    double fovea, slope;
} cc_bench_profile;

/* Finds the share of wrong pixels among those where either picture shows a surface. A pixel is right when
 * each picture shows, within the allowed shift, what the other shows there. Shading is not compared. */
bool cc_bench_score(const cc_bench_scene *scene, const char *ply_path, const cc_camera *camera,
                    cc_bench_profile profile, double *wrong_share, cc_error *error);

#endif
