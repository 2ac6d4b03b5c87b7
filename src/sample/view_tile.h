/* Joins the hits of a square of rays into triangles: few on smooth surfaces, many at outlines. */
#ifndef CC_SAMPLE_VIEW_TILE_H
#define CC_SAMPLE_VIEW_TILE_H

#include "sample/bricks.h"
#include "sample/workspace.h"

enum { CC_TILE_CELLS = 32 };

/* What the client shows without a view mesh. */
typedef struct cc_cover {
    const cc_map *patched_leaves;
    const cc_bricks *bricks;
    bool backs_specks; /* leaves narrower than the rays are apart join the backing, held or not */
} cc_cover;

/* Vertices lie off the pixel grid, so that no pixel's centre falls on an edge. Cells may be thinner than a
 * pixel, so in a scene that has any the rays go through the centres, as `render`'s do: this many pixels up
 * and left of their vertices. */
static inline cc_vec cc_view_ray_nudge(const cc_scene *scene)
{
    return scene->scrutiny.showing_count ? cc_vec_of(0.2, 0.33, 0) : cc_vec_of(0, 0, 0);
}

/* `grid` has 2^n + 1 rays a side, at most CC_TILE_CELLS + 1. What is covered gets only a rough backing.
 * The mesh is in the lens's own space: right, down, forward. It is for free(), and may have no triangles.
 * NULL when memory runs out. */
cc_compact_mesh *cc_view_tile(cc_workspace *workspace, const cc_scene *scene, const cc_lens *lens,
                              const cc_grid *grid, const cc_cover *cover);

#endif
