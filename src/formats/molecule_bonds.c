/* Bonds: those of amino acids, those within covalent radii, and those that the file lists. */
#include "formats/molecule_draft.h"

#include <stdlib.h>

/* In angstroms. Atoms nearer than the shortest bond are two guesses at one. */
static const double slack = 0.45, shortest = 0.4, longest_listed = 5;

/* Old entries have bonds far too long for their radii, which the names of amino acids' atoms still give. */
static const double longest_named = 3, longest_peptide = 2.5;

/* Far beyond any matter, so that heaped atoms cannot take quadratic time or memory. */
enum { MOST_IN_CELL = 500, MOST_NEIGHBOURS = 64 };

enum { AMBIGUOUS = CC_NONE - 1 };

static bool may_meet(uint64_t conformer, uint64_t other)
{
    return !conformer || !other || conformer == other;
}

static bool is_bonded_unlisted(const cc_site *a, const cc_site *b)
{
    const cc_element *first = &a->element, *second = &b->element;
    cc_vec apart = cc_sub(a->position, b->position);
    double squared = cc_dot(apart, apart), reach = first->covalent_radius + second->covalent_radius + slack;
    if (squared < shortest * shortest || !may_meet(a->conformer, b->conformer))
        return false;
    if (a->steps && b->steps && a->place == b->place)
        return squared <= longest_named * longest_named && cc_amino_are_bonded(a->steps, b->steps);
    if (a->assembly_chain == b->assembly_chain && cc_amino_are_peptide_ends(a->steps, b->steps))
        reach = longest_peptide;
    if (squared > reach * reach)
        return false;
    if (first->covalent_radius == 0 || second->covalent_radius == 0 || (first->is_metal && second->is_metal))
        return false;
    /* Ions and waters pack closer to their neighbours than that, with no bond. */
    return a->place == b->place || !(first->is_metal || second->is_metal || a->is_water || b->is_water);
}

typedef struct grid {
    cc_molecule *draft;
    double pitch;
    cc_map newest;     /* from a cell to the last atom put in it */
    uint32_t *earlier; /* for each atom, the one before it in its cell */
} grid;

static uint64_t cell_key(const grid *cells, cc_vec point, int neighbour)
{
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++, neighbour /= 3)
        key = cc_hash(key, (int64_t)floor(point.at[axis] / cells->pitch) + (neighbour + 1) % 3 - 1);
    return key;
}

/* Bonds an atom to those in its own cell, which is neighbour 0, and the 26 around. Then it joins them. */
static bool insert(grid *cells, uint32_t index)
{
    cc_molecule *draft = cells->draft;
    const cc_site *site = &draft->sites.items[index];
    size_t most_bonds = draft->bonds.count + MOST_NEIGHBOURS;
    for (int neighbour = 0; neighbour < 27; neighbour++) {
        uint32_t other = cc_map_get(&cells->newest, cell_key(cells, site->position, neighbour));
        if (neighbour == 0)
            cells->earlier[index] = other;
        for (int count = 0; other != CC_NONE; other = cells->earlier[other]) {
            if (++count > MOST_IN_CELL || draft->bonds.count > most_bonds)
                return cc_fail_at(draft->error, site->line, 0,
                                  "too many atoms lie around this one to find its bonds: they overlap, or "
                                  "their coordinates are not in angstroms");
            if (is_bonded_unlisted(site, &draft->sites.items[other]) &&
                !cc_list_push(&draft->bonds, (cc_bond){{other, index}}))
                return cc_fail_memory(draft->error);
        }
    }
    return cc_map_put(&cells->newest, cell_key(cells, site->position, 0), index) ||
           cc_fail_memory(draft->error);
}

static bool bond_neighbours(cc_molecule *draft)
{
    grid cells = {draft, longest_named, .earlier = calloc(draft->sites.count, sizeof(uint32_t))};
    if (!cells.earlier)
        return cc_fail_memory(draft->error);
    for (size_t i = 0; i < draft->sites.count; i++)
        cells.pitch = cc_max(cells.pitch, 2 * draft->sites.items[i].element.covalent_radius + slack);
    bool ok = true;
    for (uint32_t i = 0; ok && i < draft->sites.count; i++)
        ok = insert(&cells, i);
    cc_map_free(&cells.newest);
    free(cells.earlier);
    return ok;
}

/* An atom answers to its key with its conformer, and without. */
static bool index_sites(const cc_molecule *draft, cc_map *by_key)
{
    for (uint32_t i = 0; i < draft->sites.count; i++) {
        const cc_site *site = &draft->sites.items[i];
        for (int has_letter = 0; has_letter <= (site->conformer != 0); has_letter++) {
            uint64_t key = cc_hash(site->key, has_letter ? site->conformer : 0);
            if (!cc_map_put(by_key, key, cc_map_get(by_key, key) == CC_NONE ? i : AMBIGUOUS))
                return false;
        }
    }
    return true;
}

/* `known` holds the pairs that links have given. False when memory runs out. */
static bool follow_link(cc_molecule *draft, const cc_link *link, const cc_map *by_key, cc_map *known,
                        bool *has_warned)
{
    uint32_t first = cc_map_get(by_key, link->ends[0]), second = cc_map_get(by_key, link->ends[1]);
    if (first >= AMBIGUOUS || second >= AMBIGUOUS)
        return true;
    cc_bond bond = {{first < second ? first : second, first < second ? second : first}};
    const cc_site *a = &draft->sites.items[first], *b = &draft->sites.items[second];
    uint64_t pair = cc_hash(cc_hash(0, bond.ends[0]), bond.ends[1]);
    double length = cc_distance(a->position, b->position);
    if (is_bonded_unlisted(a, b) || length < shortest || !may_meet(a->conformer, b->conformer) ||
        cc_map_get(known, pair) != CC_NONE)
        return true;
    if (length <= longest_listed)
        return cc_map_put(known, pair, 0) && cc_list_push(&draft->bonds, bond);
    if (!*has_warned)
        cc_molecule_warn(draft, link->line, "skipped this bond, and any others longer than 5 angstroms");
    *has_warned = true;
    return true;
}

static bool follow_links(cc_molecule *draft)
{
    cc_map by_key = {0}, known = {0};
    bool has_warned = false, ok = !draft->links.count || index_sites(draft, &by_key);
    for (size_t i = 0; ok && i < draft->links.count; i++)
        ok = follow_link(draft, &draft->links.items[i], &by_key, &known, &has_warned);
    cc_map_free(&by_key);
    cc_map_free(&known);
    return ok || cc_fail_memory(draft->error);
}

bool cc_molecule_find_bonds(cc_molecule *draft)
{
    return bond_neighbours(draft) && follow_links(draft);
}
