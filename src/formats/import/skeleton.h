/* A body for a model that has only bones. */
#ifndef CC_FORMATS_IMPORT_SKELETON_H
#define CC_FORMATS_IMPORT_SKELETON_H

#include "formats/import/model.h"

/* Hangs a capsule from each joint to each of its children, and a head on a joint that is named as one. */
bool cc_skeleton_dress(cc_model *model);

#endif
