/* Meshes for the shapes that need no trimming. They are most of most worlds, so they are made lean. */
#ifndef CC_MESH_SIMPLE_H
#define CC_MESH_SIMPLE_H

#include "mesh/mesh.h"
#include "world/layout.h"

/* The unit sphere as an icosahedron with each edge cut into `frequency` parts; for 0, an octahedron. */
void cc_mesh_ball(cc_mesh *mesh, int frequency);
double cc_ball_error(int frequency);

/* A tube as in CC_SHAPE_TUBE. Its error is relative to the larger radius. */
void cc_mesh_tube(cc_mesh *mesh, const double end_radii[2], int sides);
double cc_tube_error(int sides);

void cc_mesh_cluster(cc_mesh *mesh, const cc_cluster *cluster);

#endif
