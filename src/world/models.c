#include "world/models.h"

#include <string.h>

#include "world/cell_list.h"

enum { MOST_CELLS = 1 << 22, MOST_NESTED_NODES = 256 };

typedef struct compiler {
    const cc_world *world;
    cc_model_draft draft;
    cc_map universe_of_source;
    size_t cell_count;
    int nesting;
    bool takes_default;
    cc_error *error;
} compiler;

/* A node as it stands in a universe. */
typedef struct standing {
    const cc_node *node;
    cc_affine map; /* from the node's own space */
    uint32_t material;
    const char *name;
} standing;

static const cc_universe *universe_of_shape(compiler *build, const cc_node *node, uint32_t material);
static const cc_universe *universe_of_tree(compiler *build, const cc_node *node, uint32_t material);

static bool is_divided(const cc_node *node)
{
    return node->shape == CC_KEY_CELLS || node->shape == CC_KEY_LATTICE;
}

static bool is_unmoved(const cc_affine *map)
{
    for (int i = 0; i < 3; i++)
        if (!cc_is_same(map->axis[i], CC_IDENTITY.axis[i]))
            return false;
    return cc_largest(map->origin) == 0;
}

static standing standing_within(const standing *parent, const cc_node *node)
{
    cc_affine step = cc_node_parent_from_local(node);
    return (standing){node, cc_affine_compose(&parent->map, &step),
                      node->material == CC_NONE ? parent->material : node->material,
                      node->name ? node->name : parent->name};
}

/* Passes through nodes that only place one other. */
static standing innermost(const compiler *build, standing at)
{
    while (at.node->shape == CC_KEY_NONE && (at.node->part != CC_NONE) + at.node->children.count == 1)
        at = standing_within(&at, at.node->part != CC_NONE ? &build->world->parts[at.node->part].node
                                                           : at.node->children.items);
    return at;
}

static bool is_bare(const cc_node *node)
{
    return is_divided(node) && !node->cuts && node->part == CC_NONE && node->children.count == 0;
}

static const char *kept_name(compiler *build, const char *name, bool *has_failed)
{
    const char *copy = name ? cc_arena_text(build->draft.arena, name, strlen(name)) : NULL;
    *has_failed |= name && !copy;
    return copy;
}

/* `region` is the node whose own shape bounds the cell, and `cell` lacks its terms, bounds and name. */
static bool add_cell(compiler *build, cc_cell_list *to, const standing *region, cc_universe_cell cell,
                     const cc_affine *fill_map)
{
    if (++build->cell_count > MOST_CELLS)
        return cc_fail_at_node(build->error, region->node,
                               "the model has more than 4,194,304 different cells");
    bool has_failed = false;
    cell.name = kept_name(build, region->name, &has_failed);
    cell.tint = 7 * (uint32_t)(cell.id >= 0 ? cell.id % 65521 : (int64_t)build->cell_count);
    if (cell.fill && !is_unmoved(fill_map)) {
        cc_mount mount = {.parent_from_local = *fill_map};
        if (!cc_affine_invert(fill_map, &mount.local_from_parent) || !(cc_largest(fill_map->origin) < 1e50))
            return cc_fail_at_node(build->error, region->node,
                                   "the size or position is too large or too small to compute with");
        has_failed |= !(cell.mount = cc_arena_copy(build->draft.arena, &mount, 1, sizeof mount));
    }
    if (has_failed || !cc_list_push(&to->cells, (cc_drafted_cell){cell, to->formula.terms.count,
                                                                  region->node->line, region->node->column}))
        return cc_fail_memory(build->error);
    return cc_formula_add(&to->formula, build->world, region->node, &region->map, build->error);
}

static uint32_t material_or_default(compiler *build, uint32_t material)
{
    build->takes_default |= material == CC_NONE;
    return material == CC_NONE ? (uint32_t)build->world->material_count : material;
}

static bool add_listed_cell(compiler *build, cc_cell_list *to, const cc_cell_node *listed, uint32_t material)
{
    const standing at = standing_within(&(standing){.map = CC_IDENTITY, .material = material}, &listed->node);
    cc_universe_cell cell = {.material = CC_NONE, .id = listed->id};
    standing fill = at;
    if (listed->fill) {
        fill = innermost(build, standing_within(&at, listed->fill));
        if (is_bare(fill.node)) {
            cell.fill = universe_of_shape(build, fill.node, fill.material);
        } else {
            cell.fill = universe_of_tree(build, listed->fill, at.material);
            fill.map = at.map;
        }
        if (!cell.fill)
            return false;
    } else if (!listed->is_void) {
        cell.material = material_or_default(build, at.material);
    }
    cc_node operand = listed->node;
    operand.material = CC_NONE;
    bool is_everywhere =
        operand.shape == CC_KEY_NONE && operand.part == CC_NONE && operand.children.count == 0;
    const cc_node region = {operand.name,
                            operand.line,
                            operand.column,
                            CC_NONE,
                            CC_NONE,
                            CC_KEY_INTERSECTION,
                            .operands = {&operand, !is_everywhere}};
    return add_cell(build, to, &(standing){&region, CC_IDENTITY, .name = operand.name}, cell, &fill.map);
}

static bool add_solid(compiler *build, cc_cell_list *to, const standing *at)
{
    if (cc_node_is_shell(at->node) || at->node->shape == CC_KEY_TRIANGLES)
        return cc_fail_at_node(build->error, at->node,
                               "shells and triangles have no inside, so they cannot fill a cell or a tile");
    return add_cell(build, to, at,
                    (cc_universe_cell){.material = material_or_default(build, at->material), .id = -1}, NULL);
}

/* The cell is cut down to the box of what fills it, unless that is all there is, to leave the rest to others.
 */
static bool add_divided(compiler *build, cc_cell_list *to, const standing *at, bool is_alone)
{
    const cc_universe *fill = universe_of_shape(build, at->node, at->material);
    if (!fill)
        return false;
    cc_cuts cuts = at->node->cuts ? *at->node->cuts : (cc_cuts){.clip = CC_EVERYWHERE};
    if (!is_alone)
        cuts.clip = cc_box_intersection(&cuts.clip, &build->draft.matter.items[fill->index]);
    cc_node boxed = *at->node;
    boxed.cuts = &cuts;
    if (cc_box_is_empty(&cuts.clip))
        return true;
    return add_cell(build, to, &(standing){&boxed, at->map, .name = at->name},
                    (cc_universe_cell){.material = CC_NONE, .fill = fill, .id = -1}, &at->map);
}

/* Adds either the solids of a tree of nodes, or its cells and lattices. */
static bool add_tree(compiler *build, cc_cell_list *to, const standing *at, bool wants_divided, int depth)
{
    const cc_node *node = at->node;
    if (depth > MOST_NESTED_NODES)
        return cc_fail_at_node(build->error, node, "nodes nest more than 256 deep within a cell or a tile");
    if (node->shape == CC_KEY_NONE && ++build->cell_count > MOST_CELLS)
        return cc_fail_at_node(build->error, node, "the model has more than 4,194,304 different cells");
    if (node->shape != CC_KEY_NONE && is_divided(node) == wants_divided &&
        !(wants_divided ? add_divided(build, to, at, false) : add_solid(build, to, at)))
        return false;
    for (size_t i = node->part == CC_NONE; i <= node->children.count; i++) {
        const standing inner =
            standing_within(at, i ? &node->children.items[i - 1] : &build->world->parts[node->part].node);
        if (!add_tree(build, to, &inner, wants_divided, depth + 1))
            return false;
    }
    return true;
}

/* Frees the list. NULL on failure, or unless `is_whole`. */
static const cc_universe *finish_cells(compiler *build, cc_cell_list *list, bool is_whole, bool is_strict,
                                       const char *name)
{
    const cc_universe *added =
        is_whole ? cc_cell_list_finish(list, &build->draft, is_strict, name, build->error) : NULL;
    cc_cell_list_free(list);
    return added;
}

static const char *name_of_universe(const compiler *build, const cc_node *node)
{
    size_t part = ((uintptr_t)node - (uintptr_t)build->world->parts) / sizeof(cc_part);
    return part < build->world->part_count ? build->world->parts[part].name : node->name;
}

static const cc_universe *make_cells(compiler *build, const cc_node *node, uint32_t material)
{
    cc_cell_list list = {0};
    bool has_failed = false;
    const char *name = kept_name(build, name_of_universe(build, node), &has_failed);
    bool is_whole = !has_failed || cc_fail_memory(build->error);
    for (size_t i = 0; is_whole && i < node->cells.count; i++)
        is_whole = add_listed_cell(build, &list, &node->cells.items[i], material);
    return finish_cells(build, &list, is_whole, true, name);
}

static const cc_universe *make_lattice(compiler *build, const cc_node *node, uint32_t material)
{
    const cc_lattice_keys *keys = node->lattice;
    const cc_universe **tiles =
        cc_arena_alloc(build->draft.arena, keys->tile_count + 1, sizeof(cc_universe *));
    cc_lattice *lattice = cc_arena_alloc(build->draft.arena, 1, sizeof *lattice);
    for (size_t i = 0; tiles && i <= keys->tile_count; i++) {
        uint32_t part = i < keys->tile_count ? keys->tiles[i] : keys->outer;
        if (part != CC_NONE &&
            !(tiles[i] = universe_of_tree(build, &build->world->parts[part].node, material)))
            return NULL;
    }
    bool has_failed = !tiles || !lattice;
    if (!has_failed)
        *lattice = (cc_lattice){keys->tiling,     tiles,
                                keys->tile_count, tiles[keys->tile_count],
                                keys->id,         kept_name(build, node->name, &has_failed)};
    const char *name = kept_name(build, name_of_universe(build, node), &has_failed);
    const cc_universe *added =
        has_failed ? NULL : cc_model_add(&build->draft, &(cc_universe){.lattice = lattice, .name = name});
    if (!added)
        cc_fail_memory(build->error);
    return added;
}

static const cc_universe *make_tree(compiler *build, const cc_node *node, uint32_t material)
{
    const standing at =
        innermost(build, standing_within(&(standing){.map = CC_IDENTITY, .material = material}, node));
    if (is_bare(at.node) && is_unmoved(&at.map))
        return universe_of_shape(build, at.node, at.material);
    cc_cell_list list = {0};
    bool is_whole = is_bare(at.node)
                        ? add_divided(build, &list, &at, true)
                        : add_tree(build, &list, &at, false, 0) && add_tree(build, &list, &at, true, 0);
    return finish_cells(build, &list, is_whole, false, NULL);
}

/* Each node is made into a universe once for each material that it inherits. */
static const cc_universe *made_once(compiler *build, const cc_node *node, uint32_t material,
                                    const cc_universe *(*make)(compiler *, const cc_node *, uint32_t))
{
    uint64_t key = cc_hash(cc_hash((uintptr_t)node, material), make == make_tree);
    uint32_t index = cc_map_get(&build->universe_of_source, key);
    if (index < build->draft.universes.count)
        return build->draft.universes.items[index];
    const cc_universe *made =
        ++build->nesting <= 2 * CC_DEEPEST_UNIVERSE ? make(build, node, material) : NULL;
    /* Two more may go around the outermost: its cuts, and its box. */
    if (build->nesting-- > 2 * CC_DEEPEST_UNIVERSE ||
        (made && build->draft.summaries.items[made->index].depth > CC_DEEPEST_UNIVERSE - 2)) {
        cc_fail_at_node(build->error, node, "cells and lattices nest more than 62 deep");
        return NULL;
    }
    return made && (cc_map_put(&build->universe_of_source, key, made->index) || cc_fail_memory(build->error))
               ? made
               : NULL;
}

static const cc_universe *universe_of_shape(compiler *build, const cc_node *node, uint32_t material)
{
    return made_once(build, node, material, node->shape == CC_KEY_CELLS ? make_cells : make_lattice);
}

static const cc_universe *universe_of_tree(compiler *build, const cc_node *node, uint32_t material)
{
    return made_once(build, node, material, make_tree);
}

const cc_cell_model *cc_model_of_node(const cc_world *world, const cc_node *node, uint32_t material,
                                      cc_arena *arena, bool *takes_default, cc_error *error)
{
    compiler build = {world, {.arena = arena}, .error = error};
    const standing at = {node, CC_IDENTITY, material, NULL};
    const cc_universe *whole;
    if (is_divided(node) && !node->cuts) {
        whole = universe_of_shape(&build, node, material);
    } else {
        cc_cell_list list = {0};
        whole = finish_cells(&build, &list,
                             is_divided(node) ? add_divided(&build, &list, &at, true)
                                              : add_solid(&build, &list, &at),
                             false, NULL);
    }
    const cc_cell_model *model = cc_model_finish(&build.draft, whole);
    if (whole && !model)
        cc_fail_memory(error);
    cc_map_free(&build.universe_of_source);
    *takes_default |= build.takes_default;
    return model;
}
