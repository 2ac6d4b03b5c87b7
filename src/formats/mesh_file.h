/* A scene's surfaces as a triangle file. */
#ifndef CC_FORMATS_MESH_FILE_H
#define CC_FORMATS_MESH_FILE_H

#include "mesh/export.h"

/* Whether `path` ends in .ply, .stl or .glb, in any letter case. */
bool cc_mesh_can_save(const char *path);

/* A failure leaves any earlier file at `path` whole. */
bool cc_scene_save_mesh(const cc_scene *scene, const cc_export_options *options, const char *path,
                        cc_error *error);

#endif
