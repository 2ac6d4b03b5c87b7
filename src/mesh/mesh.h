/* An indexed triangle mesh in the making. A zeroed one is empty. */
#ifndef CC_MESH_MESH_H
#define CC_MESH_MESH_H

#include "base/effort.h"
#include "base/list.h"
#include "base/map.h"
#include "geometry/vector.h"

typedef struct cc_mesh {
    CC_LIST(cc_vec) points;
    CC_LIST(cc_vec) normals;
    CC_LIST(uint32_t) corners;
    cc_map vertex_of_hash;
    cc_effort effort; /* bounds the cutting of solids, and outlasts cc_mesh_clear() */
    bool has_failed;  /* memory or the effort ran out, or the mesh grew absurd; check once, at the end */
} cc_mesh;

/* Counts a step of work, and says whether to go on. */
static inline bool cc_mesh_spend(cc_mesh *mesh)
{
    mesh->has_failed |= mesh->effort.deadline > 0 && !cc_effort_spend(&mesh->effort, CC_SMALL_STEP);
    return !mesh->has_failed;
}

/* Each returns the vertex's index. The second reuses an equal vertex that it added before. */
uint32_t cc_mesh_add_vertex(cc_mesh *mesh, cc_vec point, cc_vec normal);
uint32_t cc_mesh_share_vertex(cc_mesh *mesh, cc_vec point, cc_vec normal);
void cc_mesh_add_triangle(cc_mesh *mesh, uint32_t a, uint32_t b, uint32_t c);

void cc_mesh_clear(cc_mesh *mesh); /* keeps its memory */
void cc_mesh_free(cc_mesh *mesh);

#endif
