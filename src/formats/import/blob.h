/* One ellipsoid or capsule, fitted to voxels. Lengths are in cells. */
#ifndef CC_FORMATS_IMPORT_BLOB_H
#define CC_FORMATS_IMPORT_BLOB_H

#include "formats/import/voxels.h"

typedef struct cc_blob {
    cc_voxel *voxels;
    size_t count;
    cc_affine frame;   /* a rotation about the voxels' centre; z is their longest direction */
    cc_vec deviations; /* of the voxels, along each axis */
    cc_vec radii;
    double half_height; /* of a capsule's straight part; 0 for an ellipsoid */
    uint8_t color;
    double misfit; /* summed over the skin: squared distance from the shape, and wrong colour */
} cc_blob;

/* `count` is at least 1. */
cc_blob cc_blob_fit(cc_voxel *voxels, size_t count);

/* Reorders the voxels so that the two halves that fit best each have a run. False if it cannot be split. */
bool cc_blob_split(const cc_blob *blob, cc_blob halves[2]);

#endif
