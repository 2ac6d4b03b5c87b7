/* Having assimp read a model's content. */
#ifndef CC_FORMATS_IMPORT_ASSIMP_READ_H
#define CC_FORMATS_IMPORT_ASSIMP_READ_H

#include "formats/import/model.h"

#include <assimp/scene.h>

/* Every file that assimp asks for goes through cc_model_read_file(). NULL on failure. */
const struct aiScene *cc_assimp_read(cc_model *model);

static inline cc_vec cc_assimp_vec(struct aiVector3D v)
{
    return cc_vec_of(v.x, v.y, v.z);
}

static inline cc_affine cc_assimp_affine(const struct aiMatrix4x4 *m)
{
    return (cc_affine){{{{m->a1, m->b1, m->c1}}, {{m->a2, m->b2, m->c2}}, {{m->a3, m->b3, m->c3}}},
                       {{m->a4, m->b4, m->c4}}};
}

#endif
