/* The colours of a model's surfaces, as sRGB from 0 to 1. */
#ifndef CC_FORMATS_IMPORT_PAINT_H
#define CC_FORMATS_IMPORT_PAINT_H

#include "formats/import/assimp_read.h"

typedef struct cc_paint {
    cc_material look; /* all but its colour */
    cc_vec color;
    bool has_linear_vertices;
    uint8_t *texels; /* RGB, top row first; NULL without a texture */
    uint32_t width, height, uv_set;
} cc_paint;

/* A texture that cannot be read is left out, with a warning. */
bool cc_paint_read(cc_model *model, const struct aiScene *scene, const struct aiMaterial *material,
                   cc_paint *paint);

/* At the point of a triangle that has these shares of its corners. */
cc_vec cc_paint_at(const cc_paint *paint, const struct aiMesh *mesh, const unsigned corners[3],
                   cc_vec shares);

cc_material cc_paint_material(cc_material look, cc_vec color);

#endif
