/* Casts a block of a viewer's rays at a scene. All of them leave the eye, through a regular grid of
 * screen points, so the tree is walked once for the block and each shape is set up once. */
#ifndef CC_TRACE_TRACER_H
#define CC_TRACE_TRACER_H

#include "base/list.h"
#include "trace/render.h"
#include "world/layout.h"

enum { CC_BLOCK_SIDE = 64, CC_FACE_BITS = 10 };

/* Ray (i, j) passes through the screen point (x + i * spacing, y + j * spacing). */
typedef struct cc_grid {
    double x, y, spacing;
    int columns, rows; /* each from 1 to CC_BLOCK_SIDE */
} cc_grid;

/* Columns and rows of a grid, both ends included. */
typedef struct cc_rect {
    uint8_t left, top, right, bottom;
} cc_rect;

/* A leaf that was at some time the nearest for a ray of the block. It may have been hidden since. */
typedef struct cc_contact {
    uint64_t leaf;
    cc_rect rect;
    /* CC_NONE, unless the leaf is a cell model or CC_CUT_LEAF. Those have a contact for each material or tint
     * that they show, and their hits' face bits are a hash of the surface. */
    uint32_t paint;
} cc_contact;

/* What the rays hit. Index the arrays with cc_ray_slot(). */
typedef struct cc_block {
    /* unit / depth - base. Along a row this is linear for a plane, and needs no division for a ball. */
    _Alignas(64) float nearness[CC_BLOCK_SIDE * CC_BLOCK_SIDE];
    /* A contact's index above CC_FACE_BITS, and the face below; CC_NONE for a miss. */
    _Alignas(64) uint32_t hit[CC_BLOCK_SIDE * CC_BLOCK_SIDE];
    /* For hits on a cell model alone: the normal in its own space, of any length and to either side. */
    float normal[CC_BLOCK_SIDE * CC_BLOCK_SIDE][3];
    double unit, base;
    cc_grid grid;
    bool is_rationed;   /* see cc_tracer_ration() */
    double ration_used; /* as a share; from 1, shapes may be missing */
    CC_LIST(cc_contact) contacts;
} cc_block;

/* Rays are stored in squares of four by four, which suits every SIMD width. */
static inline int cc_ray_slot(int column, int row)
{
    return (row & ~3) * CC_BLOCK_SIDE + (column & ~3) * 4 + (row & 3) * 4 + (column & 3);
}

static inline double cc_block_depth(const cc_block *block, float nearness)
{
    return block->unit / (nearness + block->base);
}

/* The result lasts until the tracer's next block. NULL when memory runs out. */
const cc_block *cc_trace_block(cc_tracer *tracer, const cc_scene *scene, const cc_lens *lens,
                               const cc_grid *grid);

/* From now on a block's work is bounded, at about a thousand shapes or five thousand tiles for each ray.
 * Shapes past that bound, which are mostly the farthest, are not hit. */
void cc_tracer_ration(cc_tracer *tracer);

/* How many blocks have reached that bound. */
uint64_t cc_tracer_cut_short_count(const cc_tracer *tracer);

/* How many rays of the last block ended on one of its contacts, and the least depth among them. */
uint32_t cc_trace_coverage(const cc_tracer *tracer, uint32_t contact, double *least_depth);

/* Counts and sums the last block's hits. */
cc_tile_totals cc_trace_totals(const cc_tracer *tracer, const cc_lens *lens);

/* Switches to the `index`th of the kernels that this CPU runs, the default first. False past the last. */
bool cc_tracer_use_kernel(cc_tracer *tracer, int index);

#endif
