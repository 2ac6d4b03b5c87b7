/* The bones and takes of what assimp has read. */
#ifndef CC_FORMATS_IMPORT_RIG_H
#define CC_FORMATS_IMPORT_RIG_H

#include "formats/import/assimp_read.h"
#include "formats/import/gltf.h"

typedef struct cc_rig {
    cc_model *model;
    cc_gltf *gltf;                          /* NULL for other formats */
    CC_LIST(const struct aiNode *) sources; /* one for each bone */
} cc_rig;

bool cc_rig_read(cc_rig *rig, const struct aiScene *scene);

#endif
