/* Standing quadrics in for skinned meshes. */
#ifndef CC_FORMATS_IMPORT_FIGURE_H
#define CC_FORMATS_IMPORT_FIGURE_H

#include "formats/import/voxels.h"

/* Hangs one shape on each bone that has flesh, and more where they most improve the likeness. */
bool cc_figure_fit(cc_model *model, const cc_skin *skins, size_t skin_count);

#endif
