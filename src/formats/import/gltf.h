/* The parts of glTF that assimp loses: which node is which, and how animations interpolate. */
#ifndef CC_FORMATS_IMPORT_GLTF_H
#define CC_FORMATS_IMPORT_GLTF_H

#include "formats/import/model.h"

typedef struct cc_gltf {
    cc_model *model;
    cc_document document;
    const cc_value *root;
    cc_text *buffers;
    uint32_t *bone_of_node; /* CC_NONE for a node outside the scene */
} cc_gltf;

/* Reads the JSON and the buffers. Then it hides the animations and the names of nodes in the model's
 * content, so that assimp calls each node by its index. */
bool cc_gltf_open(cc_model *model, cc_gltf *gltf);

/* Notes that assimp's node `read_name` is the next bone, and gives its name: NULL if assimp added it. */
bool cc_gltf_name_bone(cc_gltf *gltf, const char *read_name, const char **name);

bool cc_gltf_read_takes(cc_gltf *gltf);

/* Each accepts NULL or a value of the wrong kind, and then gives NULL, 0, "" or `absent`. */
const cc_value *cc_gltf_member(const cc_value *map, const char *key);
const cc_value *cc_gltf_item(const cc_value *list, size_t index);
size_t cc_gltf_count(const cc_value *list);
const char *cc_gltf_text(const cc_value *map, const char *key);
size_t cc_gltf_whole(const cc_value *map, const char *key, size_t absent); /* at most CC_NONE */

#endif
