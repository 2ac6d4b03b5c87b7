/* Vertices and triangles: in memory as client/shaders/surface.vert wants them, and on the GPU. */
#ifndef CC_NATIVE_GEOMETRY_H
#define CC_NATIVE_GEOMETRY_H

#include <GLES3/gl3.h>

#include "client/lib/array.h"
#include "client/lib/client.h"

typedef struct cc_gpu_vertex {
    float position[3];
    int16_t normal[2];
    uint32_t material, placement;
} cc_gpu_vertex;

typedef struct cc_triangle {
    uint32_t corners[3];
} cc_triangle;

/* A mesh on its way to the GPU. Start it zeroed. */
typedef struct cc_draft {
    cc_wire_buffer vertices, triangles;
} cc_draft;

/* What one call draws. Zeroed, it is nothing. */
typedef struct cc_geometry {
    GLuint array, vertices, faces, edges, instances;
    uint32_t instance_count;
} cc_geometry;

typedef enum cc_primitive { CC_FACES, CC_EDGES } cc_primitive;

/* Replaces the draft's content. False if memory runs out. */
bool cc_draft_fill(cc_draft *draft, const cc_client_mesh *mesh);
void cc_draft_free(cc_draft *draft);

/* Makes room for this many. Without `has_edges`, only faces can be drawn. */
cc_geometry cc_geometry_create(uint32_t vertex_count, uint32_t triangle_count, bool has_edges);
void cc_geometry_free(cc_geometry *geometry);

void cc_geometry_write(const cc_geometry *geometry, const cc_draft *draft, uint32_t first_vertex,
                       uint32_t first_triangle);

/* Makes triangles empty. */
void cc_geometry_erase(const cc_geometry *geometry, uint32_t first, uint32_t count);

/* From now on it is drawn once for each of these placements, whatever its vertices say. */
void cc_geometry_set_instances(cc_geometry *geometry, const uint32_t *placements, uint32_t count);

void cc_geometry_draw(const cc_geometry *geometry, cc_primitive primitive, uint32_t triangle_count);

#endif
