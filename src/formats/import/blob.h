/* One ellipsoid or capsule, fitted to voxels. Lengths are in cells. */
#ifndef CC_FORMATS_IMPORT_BLOB_H
#define CC_FORMATS_IMPORT_BLOB_H

#include "formats/import/voxels.h"

typedef struct cc_blob {
    cc_affine frame; /* a rotation and a shift */
    cc_vec radii;
    double half_height; /* of a capsule's straight part, along z; 0 for an ellipsoid */
    uint32_t bone;
    uint8_t color;
} cc_blob;

/* The shape that covers most of `members`, which are one whole group and at least one, while it sticks out
 * of the solid least. It may sink into the rest of the solid, so that neighbours overlap and hide their
 * joints. */
cc_blob cc_blob_fit(const cc_voxels *solid, cc_voxel *const *members, size_t count);

/* An estimate, which is negative inside. */
double cc_blob_distance(const cc_blob *blob, cc_vec point);

#endif
