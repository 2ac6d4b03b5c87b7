/* The solid that skinned meshes enclose, as cubic cells that each know their bone and colour. */
#ifndef CC_FORMATS_IMPORT_VOXELS_H
#define CC_FORMATS_IMPORT_VOXELS_H

#include "formats/import/paint.h"

enum { CC_MOST_COLORS = 8 };

typedef struct cc_skin_vertex {
    cc_vec at;         /* in the world, at rest */
    uint32_t bones[2]; /* the two that pull hardest */
    float weights[2];
} cc_skin_vertex;

typedef struct cc_skin {
    const struct aiMesh *mesh;
    const cc_paint *paint;
    cc_skin_vertex *vertices;
} cc_skin;

typedef struct cc_voxel {
    cc_vec at; /* in cells from the origin */
    uint32_t bone;
    uint8_t color;
    bool is_surface;
} cc_voxel;

typedef struct cc_voxels {
    cc_voxel *items;
    size_t count;
    cc_vec origin;
    double cell_size;
    cc_material colors[CC_MOST_COLORS];
} cc_voxels;

/* The meshes need not be closed. */
bool cc_voxels_fill(cc_model *model, const cc_skin *skins, size_t skin_count, cc_voxels *out);

#endif
