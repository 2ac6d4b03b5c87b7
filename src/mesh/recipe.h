/* Chooses which mesh stands for a shape at a tolerance. Equal recipes have equal keys, so a mesh is
 * made once however many shapes, places and viewers it serves. */
#ifndef CC_MESH_RECIPE_H
#define CC_MESH_RECIPE_H

#include "mesh/compact.h"
#include "mesh/faces.h"
#include "world/layout.h"

/* A mesh's radius is at most this many tolerances, so that floats place it well within one. */
#define CC_WIDEST_SPAN 0x1p15

typedef struct cc_recipe {
    uint64_t key;
    double error; /* the most that the mesh strays, in the world */
    const cc_shape *shape;
    int detail;          /* a ball's frequency, or a tube's sides */
    double end_radii[2]; /* a tube's, rounded so that similar cones share a mesh */
    double tolerance;    /* for any other solid, in its own space */
    bool is_cell, is_coarsest;
    cc_face_cell piece;
} cc_recipe;

/* Whether meshing it can take long. */
static inline bool cc_shape_is_intricate(const cc_shape *shape)
{
    return shape->kind == CC_SHAPE_SOLID && shape->solid.surface_count >= 16;
}

/* How much the leaf's placement magnifies a mesh's error. A rod's lies across its axis. */
double cc_leaf_error_scale(const cc_leaf *leaf);

/* The finest tolerance at which a leaf is still sent as one mesh. Infinite if it never is. */
double cc_leaf_finest_whole(const cc_leaf *leaf);

/* Tolerances are lengths in the world. The first needs a bounded leaf. */
cc_recipe cc_recipe_of_whole(const cc_leaf *leaf, double tolerance);
cc_recipe cc_recipe_of_cell(const cc_leaf *leaf, const cc_face_cell *piece, double tolerance);

/* About how many triangles a leaf takes at a tolerance, without making them. Exact for a whole ball. */
double cc_leaf_triangles(const cc_leaf *leaf, double tolerance);

/* Replaces the contents of `mesh`, in the shape's space. False when memory runs out. */
bool cc_recipe_mesh(const cc_recipe *recipe, cc_mesh *mesh);

/* The same, quantised, using `scratch`. NULL when memory runs out. */
cc_compact_mesh *cc_recipe_compact(const cc_recipe *recipe, cc_mesh *scratch);

static inline double cc_power_of_two_below(double value)
{
    return ldexp(1, ilogb(value));
}

#endif
