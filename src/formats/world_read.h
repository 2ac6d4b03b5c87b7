/* From a document to a checked world. The rest is shared by the files that do it. */
#ifndef CC_FORMATS_WORLD_READ_H
#define CC_FORMATS_WORLD_READ_H

#include "formats/field.h"
#include "formats/keys.h"
#include "formats/names.h"
#include "formats/source.h"

/* Fills a zeroed `world`, which keeps nothing of the document. After a failure it is fit only to be freed. */
bool cc_world_read(const cc_value *root, const cc_source *source, cc_world *world, cc_error *error);

/* A mapping from names to definitions, such as `materials`. */
typedef struct cc_section {
    const char *noun;
    const cc_value *pairs;
    uint32_t count;
    cc_names names; /* those of the pairs, then those that included files bring */
} cc_section;

/* Fills a zeroed section from the mapping, refusing bad and repeated names. The caller frees its names. */
bool cc_section_index(cc_section *section, cc_field field, cc_error *error);

/* The key of a pair. Its definition is the next value. */
cc_field cc_section_name(const cc_section *section, uint32_t index);

/* The index of the definition that `field` names; CC_NONE if the field is absent. */
bool cc_section_find(const cc_section *section, cc_field field, uint32_t *index, cc_error *error);

/* Nodes that have their memory but are still to be read. */
typedef struct cc_pending_nodes {
    const cc_value *values;
    cc_node *nodes;
    uint32_t count, depth;
    cc_cell_node *cells; /* instead of `nodes` */
} cc_pending_nodes;

typedef struct cc_use {
    uint32_t part;
    const cc_value *value;
} cc_use;

/* The name of a clip that is played or, with CC_NONE for the clip, a target of `pose`. */
typedef struct cc_mention {
    const cc_value *value;
    uint32_t clip;
} cc_mention;

/* A part that is another file. The `first` fields are the indices that its definitions will start at. */
typedef struct cc_include {
    uint32_t part;
    const cc_value *value; /* the path */
    cc_world world;        /* its memory is the including world's */
    uint32_t first_material, first_part, first_clip;
} cc_include;

/* The world's arrays, with an item for each name of their sections. */
typedef struct cc_definitions {
    cc_material *materials;
    cc_part *parts;
    cc_clip *clips;
} cc_definitions;

typedef struct cc_world_reader {
    const cc_source *source;
    cc_arena *arena; /* the world's */
    cc_error *error;
    cc_section materials, parts, clips;
    CC_LIST(cc_mention) mentions;
    bool has_acts; /* or bodies */
    CC_LIST(cc_include) includes;
    const cc_node *part; /* the one being read */
    CC_LIST(cc_pending_nodes) pending;
    CC_LIST(cc_use) uses; /* in reading order */
    uint32_t depth;       /* of the node being read; 0 outside any */
} cc_world_reader;

/* `source` is NULL for a fragment of a world. */
cc_world_reader cc_reader_begin(const cc_source *source, cc_arena *arena, cc_error *error);
void cc_reader_free(cc_world_reader *reader);

/* Zeroed memory of the world's. NULL, with the error filled, when there is none. */
void *cc_reader_alloc(cc_world_reader *reader, size_t count, size_t item_bytes);

/* As cc_field_name(), but the name lives in the world, and an empty one counts as absent. */
bool cc_reader_name(cc_world_reader *reader, cc_field field, const char **name);

/* Reads `materials`, `parts` and `clips` from the CC_WORLD_KEYS fields, with the files that they include. */
bool cc_definitions_read(cc_world_reader *reader, const cc_field *fields, cc_world *world);

/* Makes room for a list of nodes, which cc_nodes_read_pending() fills. */
bool cc_nodes_defer(cc_world_reader *reader, cc_field field, cc_nodes *nodes);
bool cc_cells_defer(cc_world_reader *reader, cc_field field, cc_cell_nodes *cells);
bool cc_nodes_read_pending(cc_world_reader *reader);

/* As cc_section_find() for a part, which is noted in the search for loops. */
bool cc_use_read(cc_world_reader *reader, cc_field field, uint32_t *part);

bool cc_lattice_read(cc_world_reader *reader, cc_field field, cc_node *node);

/* Whether three vectors lie in one plane, to within rounding, whatever their lengths. */
bool cc_axes_are_flat(cc_vec a, cc_vec b, cc_vec c);

/* Reads the shape, and what cuts it, from the CC_NODE_KEYS fields of a node. */
bool cc_shape_read(cc_world_reader *reader, const cc_field *fields, cc_node *node);

/* A scale: one factor or three. An absent field leaves the three `factors` as they are. */
bool cc_factors_read(cc_field field, bool may_be_zero, double *factors, cc_error *error);

/* Reads the entry of `clips` whose key is `name`. */
bool cc_clip_read(cc_world_reader *reader, cc_field name, cc_clip *clip);

/* Reads `play` and `pose` from the CC_NODE_KEYS fields of a node. */
bool cc_act_read(cc_world_reader *reader, const cc_field *fields, cc_node *node);

bool cc_body_read(cc_world_reader *reader, cc_field field, cc_node *node);

/* Checks, once the world is whole, that no `play`, `pose` or `body` is in a solid, and that the first two
 * have frames to move. */
bool cc_acts_check(const cc_world_reader *reader, const cc_world *world);

/* Loads the files that parts include, and adds the names that they bring to the sections. */
bool cc_includes_load(cc_world_reader *reader);

/* Fills in the definitions behind those names, and the children of the part. */
bool cc_include_merge(cc_world_reader *reader, const cc_include *include, cc_definitions into);

#endif
