/* Makes a part of each universe and lattice. One that holds a cell with a material for each instance is gone
 * through once for each instance, in OpenMC's order, and gives a part for each different outcome. */
#include "formats/openmc_read.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHOICES = 200000000, MOST_COPIED_BYTES = 1 << 30 };

/* What a part was made from: the material or part of each cell, or of each tile and then the outer one. */
typedef struct recipe {
    uint32_t holder;
    const uint32_t *choices;
} recipe;

typedef struct maker {
    cc_openmc_reader *reader;
    CC_LIST(cc_part) parts;
    CC_LIST(recipe) recipes; /* of each part */
    cc_map part_by_hash;
    CC_LIST(uint32_t) choices; /* of every holder on the way down */
    CC_LIST(uint32_t) counted; /* cells met within outer universes, whose counts are to be taken back */
    int outer_depth;
    size_t choice_total, copied_bytes;
} maker;

static bool part_of(maker *make, uint32_t index, uint32_t *part);

static bool choose(maker *make, uint32_t choice)
{
    return cc_list_push(&make->choices, choice) || cc_fail_memory(make->reader->error);
}

static bool choose_part(maker *make, uint32_t holder)
{
    uint32_t part = CC_NONE;
    return (holder == CC_NONE || part_of(make, holder, &part)) && choose(make, part);
}

static bool choose_cells(maker *make, const cc_openmc_holder *universe)
{
    bool ok = true;
    for (uint32_t at = universe->first_cell; ok && at != CC_NONE; at = make->reader->cells.items[at].next) {
        cc_openmc_cell *cell = &make->reader->cells.items[at];
        if (cell->fill != CC_NONE) {
            ok = choose_part(make, cell->fill);
            continue;
        }
        size_t instance = cell->instances_met++;
        ok = choose(make,
                    cell->materials[instance < cell->material_count ? instance : cell->material_count - 1]) &&
             (!make->outer_depth || cc_list_push(&make->counted, at) || cc_fail_memory(make->reader->error));
    }
    return ok;
}

/* OpenMC numbers what is in the outer universe as if that were the lattice's first tile. */
static bool choose_tiles(maker *make, const cc_lattice_keys *keys)
{
    size_t mark = make->counted.count;
    uint32_t outer = CC_NONE;
    make->outer_depth++;
    bool ok = keys->outer == CC_NONE || part_of(make, keys->outer, &outer);
    make->outer_depth--;
    while (make->counted.count > mark)
        make->reader->cells.items[make->counted.items[--make->counted.count]].instances_met--;
    for (size_t i = 0; ok && i < keys->tile_count; i++)
        ok = choose_part(make, keys->tiles[i]);
    return ok && choose(make, outer);
}

static bool make_cells(cc_openmc_reader *reader, const cc_openmc_holder *universe, const uint32_t *choices,
                       cc_node *node)
{
    cc_cell_node *cells = cc_openmc_keep(reader, NULL, universe->cell_count, sizeof *cells);
    *node = CC_BARE_NODE;
    node->shape = CC_KEY_CELLS;
    node->line = universe->element->line;
    node->cells = (cc_cell_nodes){cells, universe->cell_count};
    for (uint32_t i = 0, at = universe->first_cell; cells && at != CC_NONE;
         i++, at = reader->cells.items[at].next) {
        const cc_openmc_cell *cell = &reader->cells.items[at];
        cells[i] = cell->made;
        if (cell->fill == CC_NONE) {
            cells[i].node.material = choices[i];
            cells[i].is_void = choices[i] == CC_NONE;
            continue;
        }
        cc_node fill = cell->mount;
        fill.part = choices[i];
        if (!(cells[i].fill = cc_openmc_keep(reader, &fill, 1, sizeof fill)))
            return false;
    }
    return cells;
}

static bool make_lattice(cc_openmc_reader *reader, const cc_openmc_holder *lattice, const uint32_t *choices,
                         cc_node *node)
{
    cc_lattice_keys keys = lattice->keys;
    keys.outer = choices[keys.tile_count];
    keys.tiles = cc_openmc_keep(reader, choices, keys.tile_count, sizeof *choices);
    *node = lattice->node;
    node->lattice = keys.tiles ? cc_openmc_keep(reader, &keys, 1, sizeof keys) : NULL;
    return node->lattice;
}

/* Universes have short names, since lattices are rows of them. */
static const char *name_part(maker *make, cc_openmc_holder *holder)
{
    char name[64];
    int length = holder->id < 0 ? snprintf(name, sizeof name, "outside%zu", make->parts.count)
                                : snprintf(name, sizeof name, "%s%" PRId64,
                                           holder->cell_count ? "u" : "lattice", holder->id);
    if (holder->part_count++)
        length += snprintf(name + length, sizeof name - length, ".%u", holder->part_count);
    return cc_openmc_keep(make->reader, name, length + 1, 1);
}

static bool fail_size(maker *make, const cc_openmc_holder *holder)
{
    return cc_openmc_fail(make->reader, holder->element,
                          "too many copies are needed to give each instance its material: the limit is 1 GiB "
                          "of them, or %d cells and tiles",
                          MOST_CHOICES);
}

static bool add_part(maker *make, uint32_t index, const uint32_t *choices, size_t count)
{
    cc_openmc_reader *reader = make->reader;
    cc_openmc_holder *holder = &reader->holders.items[index];
    if (holder->part_count)
        make->copied_bytes +=
            count * (holder->cell_count ? sizeof(cc_cell_node) + sizeof(cc_node) : sizeof *choices);
    if (make->copied_bytes > MOST_COPIED_BYTES)
        return fail_size(make, holder);
    cc_part part = {.name = name_part(make, holder)};
    recipe made = {index, cc_arena_copy(&reader->scratch, choices, count, sizeof *choices)};
    return (part.name && made.choices &&
            (holder->cell_count ? make_cells : make_lattice)(reader, holder, made.choices, &part.node) &&
            cc_list_push(&make->parts, part) && cc_list_push(&make->recipes, made)) ||
           cc_fail_memory(reader->error);
}

static bool find_or_add_part(maker *make, uint32_t index, const uint32_t *choices, size_t count,
                             uint32_t *part)
{
    uint64_t key = cc_hash_bytes(index, choices, count * sizeof *choices);
    for (; (*part = cc_map_get(&make->part_by_hash, key)) < make->recipes.count; key++) {
        const recipe *earlier = &make->recipes.items[*part];
        if (earlier->holder == index && !memcmp(earlier->choices, choices, count * sizeof *choices))
            return true;
    }
    *part = make->parts.count;
    return add_part(make, index, choices, count) &&
           (cc_map_put(&make->part_by_hash, key, *part) || cc_fail_memory(make->reader->error));
}

/* It recurses no deeper than cc_openmc_link() allowed. */
static bool part_of(maker *make, uint32_t index, uint32_t *part)
{
    cc_openmc_holder *holder = &make->reader->holders.items[index];
    size_t start = make->choices.count,
           count = holder->cell_count ? holder->cell_count : holder->keys.tile_count + 1;
    bool ok = true;
    if (holder->varies || !holder->part_count) {
        make->choice_total += holder->part_count ? count : 0;
        ok = (make->choice_total <= MOST_CHOICES || fail_size(make, holder)) &&
             (holder->cell_count ? choose_cells(make, holder) : choose_tiles(make, &holder->keys)) &&
             find_or_add_part(make, index, make->choices.items + start, count, &holder->part);
    }
    make->choices.count = start;
    *part = holder->part;
    return ok;
}

bool cc_openmc_parts_make(cc_openmc_reader *reader, uint32_t root, cc_world *world)
{
    maker make = {.reader = reader};
    cc_node top = CC_BARE_NODE;
    top.line = reader->holders.items[root].element->line;
    bool ok = part_of(&make, root, &top.part);
    if (ok) {
        world->parts = cc_openmc_keep(reader, make.parts.items, make.parts.count, sizeof *world->parts);
        world->part_count = make.parts.count;
        world->nodes = (cc_nodes){cc_openmc_keep(reader, &top, 1, sizeof top), 1};
    }
    free(make.parts.items);
    free(make.recipes.items);
    free(make.choices.items);
    free(make.counted.items);
    cc_map_free(&make.part_by_hash);
    return ok && world->parts && world->nodes.items;
}
