/* One sweep of a viewer's rays over its screen, which finds the leaves in sight and how finely each is seen.
 */
#ifndef CC_SAMPLE_PASS_H
#define CC_SAMPLE_PASS_H

#include "sample/sight.h"
#include "trace/tracer.h"

typedef struct cc_sighting {
    uint64_t leaf;
    double tolerance, depth; /* the least among its hits */
    float area;              /* in pixels */
    bool is_speck;           /* only one ray hit it, so others like it may lie between the rays */
    uint8_t off_gaze;        /* 255 is half the screen's diagonal or more */
} cc_sighting;

/* Zeroed before its first use. */
typedef struct cc_pass {
    cc_sight sight;
    CC_LIST(cc_grid) grids;
    size_t grids_done;
    CC_LIST(cc_sighting) sightings;
    cc_map sighting_of_leaf;
    double least_depth;
    double seen_area; /* in pixels */
} cc_pass;

/* Rays lie `sparseness` times the allowance apart. Each `shift` puts them somewhere else between the
 * others; 0 puts them through pixel centres. False when memory runs out. */
bool cc_pass_begin(cc_pass *pass, const cc_sight *sight, double sparseness, uint32_t shift);

/* The block's hits on cell models and cut faces are left for bricks. NULL when memory runs out. */
const cc_block *cc_pass_trace_next(cc_pass *pass, cc_tracer *tracer, const cc_scene *scene, uint64_t *rays);

bool cc_pass_note(cc_pass *pass, cc_sighting seen); /* merges it with any other of its leaf */

/* Leaves out the blocks of a pass just begun that cannot see into a box of the world. */
void cc_pass_narrow(cc_pass *pass, const cc_box *box);

static inline bool cc_pass_is_done(const cc_pass *pass)
{
    return pass->grids_done == pass->grids.count;
}

/* Hands the memory of a pass that has ended to one that has none. Viewers thus share a few passes' worth. */
void cc_pass_lend(cc_pass *from, cc_pass *to);

void cc_pass_free(cc_pass *pass); /* and leaves it zeroed */

#endif
