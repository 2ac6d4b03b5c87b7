/* Hanging a model's meshes on its bones: rigid ones as triangles, and skinned ones as fitted quadrics. */
#ifndef CC_FORMATS_IMPORT_MESHES_H
#define CC_FORMATS_IMPORT_MESHES_H

#include "formats/import/rig.h"

bool cc_meshes_hang(const cc_rig *rig, const struct aiScene *scene);

#endif
