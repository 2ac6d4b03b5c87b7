/* The memory that a worker thread lends to each viewer in turn. */
#ifndef CC_SAMPLE_WORKSPACE_H
#define CC_SAMPLE_WORKSPACE_H

#include "mesh/brick.h"
#include "sample/cells.h"
#include "sample/held.h"
#include "sample/pass.h"

/* A piece that a leaf should have: one that it has already, or a recipe for a new one. */
typedef struct cc_order {
    uint32_t kept_piece; /* CC_NONE for a new one */
    cc_recipe recipe;
    uint64_t cell_key;
    cc_compact_mesh *mesh; /* NULL if the client holds it */
} cc_order;

struct cc_workspace {
    cc_tracer *tracer;
    cc_pass spare_pass;
    cc_journal journal;
    cc_mesh mesh;
    double most_meshing_seconds; /* of CPU, for one leaf; past that it is refused as if it had no room */
    cc_ids materials;
    cc_cut cut;
    cc_map piece_of_cell;
    CC_LIST(cc_order) orders;
    CC_LIST(cc_compact_mesh *) tiles;
    cc_brick bricks[8];
    uint64_t rays;
};

#endif
