/* Models from other programs, through assimp: DirectX .x, BVH, and glTF (.gltf, .glb). */
#ifndef CC_FORMATS_IMPORT_H
#define CC_FORMATS_IMPORT_H

#include "formats/formats.h"

/* By the extension, in any letter case and before any ".gz". */
bool cc_import_knows(const char *name);

/* Fills a zeroed `world`; after a failure it is fit only to be freed. `bytes` is the unpacked content of
 * the file at `path`. The files that it refers to are looked for beside it, unless `may_open_files` is false.
 */
bool cc_import_read(const char *path, const void *bytes, size_t size_bytes, bool may_open_files,
                    const cc_listener *listener, cc_world *world, cc_error *error);

#endif
