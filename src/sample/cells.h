/* Cuts the faces of a leaf that is large on screen into cells, small near the eye and large far
 * away, each with its own tolerance. Cells are halves of halves, so they stay the same as the camera moves.
 */
#ifndef CC_SAMPLE_CELLS_H
#define CC_SAMPLE_CELLS_H

#include "sample/sight.h"

typedef struct cc_cut_cell {
    cc_face_cell piece;
    uint64_t key;
    double tolerance;
} cc_cut_cell;

/* Zeroed before its first use. */
typedef struct cc_cut {
    CC_LIST(cc_cut_cell) cells;
    cc_breaks lines[2];
} cc_cut;

/* Fills cut->cells to cover every face, out to the horizon. Cells whose keys are in `held_cells` are
 * slower to split, so that levels do not flicker. Tolerances are multiplied by `coarseness`. False
 * when memory runs out. */
bool cc_cut_leaf(cc_cut *cut, const cc_leaf *leaf, const cc_sight *sight, double nearest_hit,
                 double coarseness, const cc_map *held_cells);
void cc_cut_free(cc_cut *cut);

#endif
