/* From a document to a checked world. The rest is shared by the files that do it. */
#ifndef CC_FORMATS_WORLD_READ_H
#define CC_FORMATS_WORLD_READ_H

#include "formats/field.h"
#include "formats/keys.h"

/* Fills a zeroed `world`, which keeps nothing of the document. After a failure it is fit only to be freed. */
bool cc_world_read(const cc_value *root, cc_world *world, cc_error *error);

/* The mapping under `materials` or `parts`. */
typedef struct cc_names {
    const char *noun;
    const cc_value *pairs;
    uint32_t count;
    cc_map by_hash;
} cc_names;

/* Nodes that have their memory but are still to be read. */
typedef struct cc_pending_nodes {
    const cc_value *values;
    cc_node *nodes;
    uint32_t count, depth;
} cc_pending_nodes;

typedef struct cc_use {
    uint32_t part;
    const cc_value *value;
} cc_use;

typedef struct cc_world_reader {
    cc_arena *arena; /* the world's */
    cc_error *error;
    cc_names materials, parts;
    CC_LIST(cc_pending_nodes) pending;
    CC_LIST(cc_use) uses; /* in reading order */
    uint32_t depth;       /* of the node being read; 0 outside any */
} cc_world_reader;

/* Zeroed memory of the world's. NULL, with the error filled, when there is none. */
void *cc_reader_alloc(cc_world_reader *reader, size_t count, size_t item_bytes);

/* As cc_field_name(), but the name lives in the world, and an empty one counts as absent. */
bool cc_reader_name(cc_world_reader *reader, cc_field field, const char **name);

/* The index of the material or part that `field` names. */
bool cc_names_find(const cc_names *names, cc_field field, uint32_t *index, cc_error *error);

/* Makes room for a list of nodes, which cc_nodes_read_pending() fills. */
bool cc_nodes_defer(cc_world_reader *reader, cc_field field, cc_nodes *nodes);
bool cc_nodes_read_pending(cc_world_reader *reader);

/* Whether three vectors lie in one plane, to within rounding, whatever their lengths. */
bool cc_axes_are_flat(cc_vec a, cc_vec b, cc_vec c);

/* Reads the shape, and what cuts it, from the CC_NODE_KEYS fields of a node. */
bool cc_shape_read(cc_world_reader *reader, const cc_field *fields, cc_node *node);

#endif
