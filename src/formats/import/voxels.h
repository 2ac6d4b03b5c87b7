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
    uint32_t group; /* for the fitter's use; 0 at first */
    uint8_t color;
    bool is_surface;
} cc_voxel;

typedef struct cc_voxels {
    cc_voxel *items;
    size_t count;
    size_t sides[3];
    cc_voxel **of_cell; /* x varies fastest; NULL outside the solid */
    cc_vec origin;
    double cell_size;
    cc_material colors[CC_MOST_COLORS];
} cc_voxels;

/* NULL outside the solid. */
static inline cc_voxel *cc_voxel_at(const cc_voxels *solid, cc_vec at)
{
    size_t index = 0;
    for (int i = 2; i >= 0; i--) {
        if (!(at.at[i] > 0 && at.at[i] < (double)solid->sides[i] - 1))
            return NULL;
        index =
            index * solid->sides[i] + (uint32_t)(at.at[i] + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
    }
    return solid->of_cell[index];
}

/* The meshes need not be closed. */
bool cc_voxels_fill(cc_model *model, const cc_skin *skins, size_t skin_count, cc_voxels *out);

#endif
