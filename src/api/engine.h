/* The conicast engine: loads a world of quadric surfaces, and casts rays at it.
 * A loaded world never changes, so any number of threads may use it at once. */
#ifndef CC_ENGINE_H
#define CC_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cc_engine_world cc_engine_world;

/* Why a call failed. Wherever one is asked for, NULL will do. */
typedef struct cc_engine_error {
    uint32_t line, column; /* in the world's file, from 1; 0 when no position applies */
    char message[256];
} cc_engine_error;

/* Right is forward x up. */
typedef struct cc_engine_camera {
    double eye[3], look[3], up[3];
    double fov_degrees; /* vertical, from edge to edge */
} cc_engine_camera;

/* Reads any file that the conicast program reads. NULL on failure. */
cc_engine_world *cc_engine_load(const char *path, cc_engine_error *error);

/* Accepts NULL. */
void cc_engine_free(cc_engine_world *world);

/* Every use of a part is counted. */
uint64_t cc_engine_shape_count(const cc_engine_world *world);

/* A box around the world. False, writing nothing, when the world is unbounded or empty. */
bool cc_engine_bounds(const cc_engine_world *world, double low[3], double high[3]);

/* Casts a ray through the centre of each pixel, on the calling thread, and writes the distance from the eye
 * to the nearest surface, or infinity for a miss. `distances` holds width * height values, top row first.
 * False when the camera is degenerate, a side is 0, or memory runs out. */
bool cc_engine_trace(const cc_engine_world *world, const cc_engine_camera *camera, uint32_t width,
                     uint32_t height, double *distances, cc_engine_error *error);

#ifdef __cplusplus
}
#endif

#endif
