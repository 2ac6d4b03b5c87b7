/* The SIMD core of the tracer. kernel/kernel.c is compiled once for each instruction set. */
#ifndef CC_TRACE_KERNEL_H
#define CC_TRACE_KERNEL_H

#include "trace/tracer.h"

typedef struct cc_kernel {
    const char *name;
    size_t scratch_bytes;
    /* Fills a block whose grid, unit and base are set, and gives the depth of the first bounded shape
     * that it came to, or 0. `scratch` is aligned to 64 bytes. False when memory runs out. */
    bool (*trace)(cc_block *block, void *scratch, const cc_scene *scene, const cc_lens *lens,
                  double *first_depth);
    uint32_t (*coverage)(const cc_block *block, uint32_t contact, float *greatest_nearness);
    cc_tile_totals (*totals)(const cc_block *block, const cc_lens *lens);
} cc_kernel;

extern const cc_kernel cc_kernel_baseline, cc_kernel_avx2, cc_kernel_avx512;

/* The CPU must be able to run it. False when memory runs out. */
bool cc_tracer_set_kernel(cc_tracer *tracer, const cc_kernel *kernel);

#endif
