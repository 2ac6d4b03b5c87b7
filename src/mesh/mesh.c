#include "mesh/mesh.h"

#include <stdlib.h>

enum { MOST_TRIANGLES = 1 << 25 };

uint32_t cc_mesh_add_vertex(cc_mesh *mesh, cc_vec point, cc_vec normal)
{
    if (!mesh->has_failed && cc_list_push(&mesh->points, point) && cc_list_push(&mesh->normals, normal))
        return (uint32_t)mesh->points.count - 1;
    mesh->has_failed = true;
    return 0;
}

uint32_t cc_mesh_share_vertex(cc_mesh *mesh, cc_vec point, cc_vec normal)
{
    /* Adding zero turns -0 into 0. */
    const cc_vec zero = {{0, 0, 0}}, both[2] = {cc_add(point, zero), cc_add(normal, zero)};
    uint64_t hash = cc_hash_bytes(0, both, sizeof both);
    uint32_t index = cc_map_get(&mesh->vertex_of_hash, hash);
    if (index == CC_NONE) {
        index = cc_mesh_add_vertex(mesh, point, normal);
        mesh->has_failed |= !cc_map_put(&mesh->vertex_of_hash, hash, index);
    }
    return index;
}

void cc_mesh_add_triangle(cc_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    if (mesh->corners.count >= 3 * (size_t)MOST_TRIANGLES || !cc_list_reserve(&mesh->corners, 3)) {
        mesh->has_failed = true;
        return;
    }
    mesh->corners.items[mesh->corners.count++] = a;
    mesh->corners.items[mesh->corners.count++] = b;
    mesh->corners.items[mesh->corners.count++] = c;
}

void cc_mesh_clear(cc_mesh *mesh)
{
    mesh->points.count = mesh->normals.count = mesh->corners.count = 0;
    /* A table grown by one large mesh would make clearing slow for all the small ones after it. */
    if (mesh->vertex_of_hash.capacity > 4096)
        cc_map_free(&mesh->vertex_of_hash);
    cc_map_clear(&mesh->vertex_of_hash);
    mesh->has_failed = false;
}

void cc_mesh_free(cc_mesh *mesh)
{
    free(mesh->points.items);
    free(mesh->normals.items);
    free(mesh->corners.items);
    cc_map_free(&mesh->vertex_of_hash);
}
