/* A convex thing where it stands, known by its farthest point in each direction. */
#ifndef CC_PHYSICS_CONVEX_H
#define CC_PHYSICS_CONVEX_H

#include "physics/collider.h"
#include "physics/convex_form.h"

/* All points within `margin` of a core. Only a segment has a margin, so that balls and capsules are exact. */
typedef struct cc_convex {
    cc_convex_kind kind;
    const cc_convex_piece *piece; /* NULL for a segment or a triangle */
    union {
        cc_affine map;    /* from the piece's space */
        cc_vec points[3]; /* a segment has two */
    };
    double margin;
    cc_vec centre, half; /* of a box around it, margin included; a half-space has its normal in `half` */
} cc_convex;

cc_convex cc_convex_of_capsule(cc_vec from, cc_vec to, double radius);
cc_convex cc_convex_of_triangle(cc_vec a, cc_vec b, cc_vec c);
cc_convex cc_convex_of_piece(const cc_convex_piece *piece, const cc_affine *world_from_shape);
cc_convex cc_convex_moved(const cc_convex *convex, cc_vec by);

/* Neither takes a half-space. The direction need not be unit, and the second gives a point of the core. */
cc_vec cc_piece_farthest(const cc_convex_piece *piece, cc_vec direction);
cc_vec cc_convex_farthest(const cc_convex *convex, cc_vec direction);

static inline bool cc_convex_is_ball(const cc_convex *convex)
{
    return convex->kind == CC_CONVEX_SEGMENT && cc_is_same(convex->points[0], convex->points[1]);
}

/* Whether the core has no curved face. */
bool cc_convex_is_faceted(const cc_convex *convex);

/* What of a core could lie flat against something: a polygon, a segment, or with no points nothing. */
typedef struct cc_convex_flat {
    cc_vec points[CC_MOST_OUTLINE];
    int count;
    cc_vec normal; /* of a polygon: unit, outwards */
} cc_convex_flat;

/* The flat that best faces a unit direction. A half-space has none. */
void cc_convex_find_flat(const cc_convex *convex, cc_vec direction, cc_convex_flat *flat);

#endif
