/* A whole picture, one exact ray a pixel. Threads may share one by each taking tiles of it. */
#ifndef CC_TRACE_RENDER_H
#define CC_TRACE_RENDER_H

#include "world/scene.h"

typedef struct cc_tracer cc_tracer;

/* Chooses the kernel of all tracers by name; call it before making any. False if this CPU runs no such one.
 */
bool cc_tracer_prefer_kernel(const char *name, cc_error *error);

/* One thread's working memory. NULL when memory runs out. */
cc_tracer *cc_tracer_create(void);
void cc_tracer_free(cc_tracer *tracer);
const char *cc_tracer_kernel_name(const cc_tracer *tracer);

typedef struct cc_tile_totals {
    uint64_t hits;
    double distance_sum; /* from the eye to each hit */
} cc_tile_totals;

size_t cc_render_tile_count(const cc_lens *lens);

/* Finds the nearest surface and its distance for each pixel of one tile. With `rgb`, which has three
 * bytes for each pixel of the whole picture, top row first, it also shades the tile there.
 * False when memory runs out. */
bool cc_render_tile(cc_tracer *tracer, const cc_scene *scene, const cc_lens *lens, size_t tile, uint8_t *rgb,
                    cc_tile_totals *totals);

/* Adds the pixels of the tracer's last tile to `counts`, which has one for each material and tint. */
void cc_render_count_paints(const cc_tracer *tracer, const cc_scene *scene, uint64_t *counts);

#endif
