/* What the files of the OpenMC reader share. Every failure fills the reader's error. */
#ifndef CC_FORMATS_OPENMC_READ_H
#define CC_FORMATS_OPENMC_READ_H

#include "formats/formats.h"
#include "formats/names.h"
#include "formats/xml.h"

typedef struct cc_openmc_cell {
    const cc_element *element;
    cc_cell_node made;         /* but for its material and its fill */
    cc_node mount;             /* of the fill, but for its part */
    int64_t fill_id;           /* -1 with materials */
    uint32_t fill;             /* the index of that holder, or CC_NONE */
    uint32_t next;             /* in its universe, or CC_NONE */
    const uint32_t *materials; /* one, or one for each instance; CC_NONE is void */
    size_t material_count, instances_met;
} cc_openmc_cell;

/* A universe or a lattice. */
typedef struct cc_openmc_holder {
    const cc_element *element; /* the lattice, or the first cell */
    int64_t id;
    uint32_t first_cell, last_cell, cell_count; /* a lattice has none */
    cc_node node;                               /* of a lattice, but for its keys */
    cc_lattice_keys keys;                       /* with holders for parts */
    bool is_named;                              /* by a fill or a lattice */
    bool is_open;                               /* on the path that is being followed */
    bool varies;                                /* it holds a cell with a material for each instance */
    int height;                                 /* levels from it down; 0 until known */
    double instances;
    uint32_t part, part_count; /* the last part made of it, and how many there are */
} cc_openmc_holder;

typedef struct cc_openmc_reader {
    cc_arena *arena; /* the world's */
    cc_arena scratch;
    const cc_listener *listener;
    cc_error *error;
    CC_LIST(cc_material) materials;
    cc_names material_names;
    bool has_materials; /* otherwise one is made up for each id */
    CC_LIST(cc_node) surfaces;
    CC_LIST(cc_openmc_cell) cells;
    CC_LIST(cc_openmc_holder) holders;
    cc_map material_by_id, surface_by_id, cell_by_id, universe_by_id, lattice_by_id;
    bool has_warned_of_age;
    size_t operand_count; /* in all regions so far */
} cc_openmc_reader;

#define CC_BARE_NODE ((cc_node){.material = CC_NONE, .part = CC_NONE})

/* Each starts its message with the element's name and id, and gives its line. */
void cc_openmc_complain(cc_openmc_reader *reader, const cc_element *element, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void cc_openmc_warn(cc_openmc_reader *reader, const cc_element *element, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define cc_openmc_fail(...) (cc_openmc_complain(__VA_ARGS__), false)

/* A field is an attribute or else a child. This gives it without its padding; `start` is NULL if it is
 * absent. */
cc_text cc_openmc_field(const cc_element *element, const char *name);
bool cc_openmc_require(cc_openmc_reader *reader, const cc_element *element, const char *name);

/* Takes the first word off `rest`. It is empty when there is none. */
cc_text cc_openmc_word(cc_text *rest);
size_t cc_openmc_word_count(cc_text text);
bool cc_openmc_word_is(cc_text word, const char *lower_case); /* in any letter case */

/* A whole number from 0 up, such as an id. `name` is the field that it comes from. */
bool cc_openmc_whole(cc_openmc_reader *reader, const cc_element *element, const char *name, cc_text word,
                     int64_t *number);

/* A field that must be there, and hold one whole number, or exactly `count` numbers. */
bool cc_openmc_whole_field(cc_openmc_reader *reader, const cc_element *element, const char *name,
                           int64_t *number);
bool cc_openmc_numbers(cc_openmc_reader *reader, const cc_element *element, const char *name, double *numbers,
                       size_t count);

/* Reads the element's id and enters it in the map, unless it is there already. */
bool cc_openmc_claim_id(cc_openmc_reader *reader, const cc_element *element, cc_map *by_id, size_t index,
                        int64_t *id);

/* The element's name, on one line and in the world. NULL if it has none. */
bool cc_openmc_name(cc_openmc_reader *reader, const cc_element *element, const char **name);

/* A copy in the world, or zeroed memory if `items` is NULL. NULL on failure. */
void *cc_openmc_keep(cc_openmc_reader *reader, const void *items, size_t count, size_t item_bytes);

/* Each adds to the reader. They come in this order, since each refers to those before. */
bool cc_openmc_material_read(cc_openmc_reader *reader, const cc_element *element);
bool cc_openmc_surface_read(cc_openmc_reader *reader, const cc_element *element);
bool cc_openmc_cell_read(cc_openmc_reader *reader, const cc_element *element);
bool cc_openmc_lattice_read(cc_openmc_reader *reader, const cc_element *element);

/* The material that a word of `element` names; CC_NONE for void. */
bool cc_openmc_material_find(cc_openmc_reader *reader, const cc_element *element, cc_text word,
                             uint32_t *index);

/* By its density, or where it gives none, by its name. */
bool cc_openmc_material_is_gas(const cc_element *element, const char *name);

/* After linking, shows again the gases that fill only cells repeated many times: the gaps of pins hide
 * nothing, and opening them costs many triangles. A model that is all gas starts with nothing hidden. */
bool cc_openmc_choose_hidden(cc_openmc_reader *reader);

/* Gives a material a look that suits its name and nuclides, and stands out from the `count` before it.
 * `element` may be NULL. */
void cc_openmc_material_paint(cc_material *material, const cc_element *element, const cc_material *earlier,
                              size_t count);

/* Makes `node` the region of a cell. It has no transform if `is_filled`. */
bool cc_openmc_region_read(cc_openmc_reader *reader, const cc_element *element, cc_text text, bool is_filled,
                           cc_node *node);

/* Adds a universe of one cell without an id, all of one material, as old lattices have outside them. */
bool cc_openmc_filler_add(cc_openmc_reader *reader, const cc_element *element, cc_text material,
                          uint32_t *holder);

/* Resolves the fills, refuses loops, counts instances, and finds the holder at the top. */
bool cc_openmc_link(cc_openmc_reader *reader, const cc_element *geometry, uint32_t *root);

/* Makes the world's parts, and its one node. */
bool cc_openmc_parts_make(cc_openmc_reader *reader, uint32_t root, cc_world *world);

#endif
