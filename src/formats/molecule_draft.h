/* What the readers of PDB and mmCIF share: atoms and an assembly go in, and a world comes out. */
#ifndef CC_FORMATS_MOLECULE_DRAFT_H
#define CC_FORMATS_MOLECULE_DRAFT_H

#include "base/list.h"
#include "formats/amino_acids.h"
#include "formats/elements.h"
#include "formats/molecule.h"

#include <string.h>

enum { CC_MOST_COPIES = 1000000, CC_MOST_SUBUNITS = 4096, CC_MOST_ATOMS = 20000000, CC_MOST_LINKS = 5000000 };

#define CC_EVERY_CONFORMER "all"
#define CC_NO_ASSEMBLY "none"

/* Texts are trimmed, and empty where the file gives none. */
typedef struct cc_atom {
    cc_text name, conformer, residue, number, insertion, chain, element;
    cc_text assembly_chain; /* what assemblies call its chain; mmCIF has two kinds of name */
    cc_text position[3];
    bool may_be_metal; /* without an element: whether its name may start with a symbol of two letters */
    uint64_t key;      /* what the file's own list of bonds calls it */
    uint32_t model;    /* from 1 where several are shown together, else 0 */
    uint32_t line;
} cc_atom;

/* What is kept of an atom. The numbers of 64 bits are hashes. */
typedef struct cc_site {
    const char *name;
    cc_vec position;
    cc_element element;
    cc_text chain;
    uint64_t assembly_chain, place; /* the second is of its residue's position in that chain */
    uint64_t key, conformer;        /* the second is from cc_conformer_key() */
    cc_walk_steps steps;
    uint32_t line;
    bool is_water;
    bool is_left_out; /* of the conformer, and later of the subunit in hand */
} cc_site;

/* An atom that has a conformer's letter. */
typedef struct cc_alternative {
    uint64_t residue, name;
    uint32_t site;
} cc_alternative;

/* A bond that the file lists. Each end is from cc_link_end(). */
typedef struct cc_link {
    uint64_t ends[2];
    uint32_t line;
} cc_link;

typedef struct cc_bond {
    uint32_t ends[2]; /* sites */
} cc_bond;

/* The models, conformers or assemblies of a file. */
typedef struct cc_choice {
    const char *wanted; /* empty for the default */
    bool is_met, is_abridged;
    cc_map offered;
    char list[128]; /* for an error */
    size_t length;  /* of the part of it that will stay */
} cc_choice;

typedef struct cc_label {
    char text[160];
    size_t length;
} cc_label;

/* Some chains, and the places of their copies. Both are runs in the draft's lists. */
typedef struct cc_subunit {
    size_t first_chain, chain_count, first_copy, copy_count;
    uint32_t line;
} cc_subunit;

typedef struct cc_molecule {
    cc_world *world;
    const cc_listener *listener;
    const cc_molecule_options *options;
    cc_error *error;
    cc_choice model, conformer, assembly;
    CC_LIST(cc_site) sites;
    CC_LIST(cc_alternative) alternatives;
    CC_LIST(cc_link) links;
    CC_LIST(cc_bond) bonds;
    cc_node *next_node; /* of the subunit in hand */
    size_t shape_count; /* in all subunits, without their copies */
    CC_LIST(cc_material) materials;
    cc_map material_by_key;
    size_t chain_color_count;
    CC_LIST(cc_subunit) subunits;
    CC_LIST(uint64_t) chains; /* hashes */
    CC_LIST(cc_affine) copies;
} cc_molecule;

static inline cc_text cc_text_of(const char *terminated)
{
    return (cc_text){terminated, terminated + strlen(terminated)};
}

static inline size_t cc_text_length(cc_text text)
{
    return text.end - text.start;
}

static inline bool cc_text_is_same(cc_text a, cc_text b)
{
    return cc_text_length(a) == cc_text_length(b) &&
           (!cc_text_length(a) || memcmp(a.start, b.start, cc_text_length(a)) == 0);
}

static inline bool cc_text_is(cc_text text, const char *word)
{
    return cc_text_is_same(text, cc_text_of(word));
}

static inline uint64_t cc_text_hash(uint64_t hash, cc_text text)
{
    size_t length = cc_text_length(text);
    return length ? cc_hash_bytes(cc_hash(hash, length), text.start, length) : cc_hash(hash, 0);
}

static inline uint64_t cc_conformer_key(cc_text letter)
{
    return cc_text_length(letter) ? cc_text_hash(0, letter) : 0;
}

/* Without a conformer, it stands for whichever is shown. */
static inline uint64_t cc_link_end(uint64_t atom_key, cc_text conformer)
{
    return cc_hash(atom_key, cc_conformer_key(conformer));
}

cc_text cc_text_trim(cc_text text);

/* Takes what precedes the next `separator` off `rest`, and trims it. */
cc_text cc_text_take(cc_text *rest, char separator);

/* Takes a line and its end, of any kind, off `rest`. */
cc_text cc_text_take_line(cc_text *rest);

/* Adds nothing for an empty text, and at most 16 characters of any other after `lead`. */
void cc_label_append(cc_label *label, const char *lead, cc_text text);

cc_molecule cc_molecule_begin(const cc_source *source, cc_world *world, cc_error *error);

/* `what` names the number in an error. */
bool cc_molecule_number(cc_molecule *draft, cc_text text, uint32_t line, const char *what, double *number);
void cc_molecule_warn(const cc_molecule *draft, uint32_t line, const char *message);

/* Notes that the file has this name among its models, conformers or assemblies. */
bool cc_molecule_offer(cc_molecule *draft, cc_choice *choice, cc_text name);

/* The atom's texts must last until cc_molecule_finish(). */
bool cc_molecule_add_atom(cc_molecule *draft, const cc_atom *atom);
uint64_t cc_atom_identity(const cc_atom *atom); /* of its chain, number and name */

bool cc_molecule_add_link(cc_molecule *draft, cc_link link);

/* The last two add to the newest subunit. Chains are separated by commas. */
bool cc_molecule_add_subunit(cc_molecule *draft, uint32_t line);
bool cc_molecule_add_chains(cc_molecule *draft, cc_text chains);
bool cc_molecule_add_copy(cc_molecule *draft, cc_affine place, uint32_t line);

/* Fills the world. `last_line` is where a file without atoms is faulted. */
bool cc_molecule_finish(cc_molecule *draft, uint32_t last_line);
void cc_molecule_free(cc_molecule *draft);

/* The steps of cc_molecule_finish(). The last makes the atoms that are not left out, and their bonds. */
bool cc_molecule_check_choices(const cc_molecule *draft);
bool cc_molecule_choose_conformer(cc_molecule *draft);
bool cc_molecule_find_bonds(cc_molecule *draft);
bool cc_molecule_make_nodes(cc_molecule *draft, uint32_t line, cc_nodes *nodes);

#endif
