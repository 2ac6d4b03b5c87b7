/* Parts that are other files: loading them, and merging what they define into the world. */
#include "formats/world_read.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INCLUDED_BYTES = 1 << 30, LONGEST_PREFIX_BYTES = 255 };

/* The end of a path says more than its start. */
static cc_excerpt path_excerpt(const char *path)
{
    enum { LONGEST = 48 };
    size_t length = strlen(path);
    if (length <= LONGEST)
        return cc_name_excerpt(path);
    const char *tail = path + length - LONGEST;
    while ((*tail & 0xc0) == 0x80)
        tail++;
    char text[LONGEST + sizeof "..."];
    snprintf(text, sizeof text, "...%s", tail);
    return cc_name_excerpt(text);
}

/* Restates what was said of the included file as said of the `include`. In a chain that is too long for the
 * message the outer files are left out, so that the cause and its own file stay. */
static cc_error seen_from(const cc_value *include, const cc_error *inner)
{
    char position[24] = "", lead[128];
    if (inner->line)
        snprintf(position, sizeof position, inner->column ? ":%u:%u" : ":%u", inner->line, inner->column);
    size_t length = snprintf(lead, sizeof lead, "in %s%s: ", path_excerpt(include->text).text, position);
    bool is_cut = strncmp(inner->message, "... ", 4) == 0, is_chain = strncmp(inner->message, "in ", 3) == 0;
    if (is_cut || (is_chain && length + strlen(inner->message) + 4 >= sizeof inner->message))
        snprintf(lead, sizeof lead, "%s", is_cut ? "" : "... ");
    cc_error outer;
    cc_fail_at(&outer, include->line, include->column, "%s%s", lead, inner->message);
    return outer;
}

typedef struct relay {
    const cc_listener *listener;
    const cc_value *include;
} relay;

static void relay_warning(void *context, const cc_error *warning)
{
    const relay *to = context;
    cc_error outer = seen_from(to->include, warning);
    if (to->listener && to->listener->warn)
        to->listener->warn(to->listener->context, &outer);
}

static bool admit(cc_source *source, const cc_arena *so_far, cc_error *error)
{
    if (stat(source->path, &source->status) != 0)
        return cc_fail(error, "cannot open the file: %s", strerror(errno));
    if (!S_ISREG(source->status.st_mode)) /* a pipe could keep the reader waiting for ever */
        return cc_fail(error, "only a regular file can be included");
    int depth = 0;
    for (const cc_source *outer = source->includer; outer; outer = outer->includer, depth++)
        if (outer->status.st_dev == source->status.st_dev && outer->status.st_ino == source->status.st_ino)
            return cc_fail(error, "the file includes itself");
    if (depth > CC_MOST_INCLUDE_DEPTH)
        return cc_fail(error, "includes are nested too deeply: the limit is %d", CC_MOST_INCLUDE_DEPTH);
    /* Aliases and assemblies let a small file stand for much, and includes would multiply that. */
    if (cc_arena_bytes(so_far) > MOST_INCLUDED_BYTES)
        return cc_fail(error, "the files included before this one take too much memory: the limit is 1 GiB; "
                              "include a file once and use its part");
    return ++source->spent->includes <= CC_MOST_INCLUDES ||
           cc_fail(error, "too many includes: the limit is %d; include a file once and use its part",
                   CC_MOST_INCLUDES);
}

/* The first `length` bytes of `start`, then `separator` and `end`, in the world. NULL on failure. */
static char *join(cc_world_reader *reader, const char *start, size_t length, const char *separator,
                  const char *end)
{
    size_t size = length + strlen(separator) + strlen(end) + 1;
    char *text = cc_reader_alloc(reader, size, 1);
    if (text)
        snprintf(text, size, "%.*s%s%s", (int)length, start, separator, end);
    return text;
}

static bool load(cc_world_reader *reader, const cc_field *fields, cc_world *world)
{
    cc_field field = fields[CC_NODE_INCLUDE];
    const cc_source *outer = reader->source;
    const char *name;
    if (!cc_field_name(field, &name, reader->error))
        return false;
    if (!outer->is_file)
        return cc_fail_on(reader->error, field.key, "include works only in a world that is read from a file");
    const char *slash = name[0] == '/' ? NULL : strrchr(outer->path, '/');
    cc_listener listener = {relay_warning, &(relay){outer->listener, field.value}};
    cc_source source = {.path = join(reader, outer->path, slash ? slash + 1 - outer->path : 0, "", name),
                        .is_file = true,
                        .includer = outer,
                        .listener = &listener,
                        .spent = outer->spent};
    if (!source.path || !cc_molecule_options_read(&fields[CC_NODE_MOLECULE], &source.molecule, reader->error))
        return false;
    cc_error inner;
    world->arena = *reader->arena; /* lent, so that shapes and tracks need no copying */
    bool ok = admit(&source, reader->arena, &inner) && cc_source_load(&source, world, &inner);
    *reader->arena = world->arena;
    if (!ok)
        *reader->error = seen_from(field.value, &inner);
    return ok;
}

static bool add_name(cc_world_reader *reader, const cc_include *include, cc_section *section,
                     const char *name)
{
    const char *part = reader->parts.names.list.items[include->part];
    if (strlen(part) > LONGEST_PREFIX_BYTES)
        return cc_fail_on(reader->error, include->value,
                          "the name of a part that includes a file is too long: the limit is %d bytes",
                          LONGEST_PREFIX_BYTES);
    const char *whole = join(reader, part, strlen(part), "/", name);
    size_t count = section->names.list.count;
    uint32_t index = whole ? cc_names_add(&section->names, whole) : CC_NONE;
    if (index == CC_NONE)
        return cc_fail_memory(reader->error);
    return index == count ||
           cc_fail_on(reader->error, include->value, "the file brings a %s \"%s\", and there is one already",
                      section->noun, cc_name_excerpt(whole).text);
}

static bool add_names(cc_world_reader *reader, cc_include *include)
{
    const cc_world *world = &include->world;
    include->first_material = reader->materials.names.list.count;
    include->first_part = reader->parts.names.list.count;
    include->first_clip = reader->clips.names.list.count;
    bool ok = true;
    for (size_t i = 0; ok && i < world->material_count; i++)
        ok = add_name(reader, include, &reader->materials, world->materials[i].name);
    for (size_t i = 0; ok && i < world->part_count; i++)
        ok = add_name(reader, include, &reader->parts, world->parts[i].name);
    for (size_t i = 0; ok && i < world->clip_count; i++)
        ok = add_name(reader, include, &reader->clips, world->clips[i].name);
    return ok;
}

bool cc_includes_load(cc_world_reader *reader)
{
    for (uint32_t part = 0; part < reader->parts.count; part++) {
        cc_field body = {"a node", .value = cc_section_name(&reader->parts, part).value + 1};
        cc_field fields[CC_NODE_KEYS];
        if (body.value->kind != CC_VALUE_MAP) /* refused when it is read as a node */
            continue;
        if (!cc_field_keys(body, cc_node_keys, fields, reader->error))
            return false;
        cc_include include = {.part = part, .value = fields[CC_NODE_INCLUDE].value};
        if (include.value && !(load(reader, fields, &include.world) && add_names(reader, &include) &&
                               (cc_list_push(&reader->includes, include) || cc_fail_memory(reader->error))))
            return false;
    }
    return true;
}

/* Nodes that have been copied, and still hold the included world's indices. */
typedef struct copies {
    cc_node *nodes;
    size_t count;
    uint32_t depth;
} copies;

typedef struct merger {
    cc_world_reader *reader;
    const cc_include *include;
    CC_LIST(copies) todo;
} merger;

static bool defer(merger *merge, copies list)
{
    if (list.depth > CC_MOST_NODE_DEPTH)
        return cc_fail_on(merge->reader->error, merge->include->value,
                          "the file's nodes are nested too deeply: the limit is %d", CC_MOST_NODE_DEPTH);
    return (list.nodes && cc_list_push(&merge->todo, list)) || cc_fail_memory(merge->reader->error);
}

static bool copy_nodes(merger *merge, cc_nodes *nodes, uint32_t depth)
{
    if (!nodes->count)
        return true;
    cc_node *items = cc_arena_copy(merge->reader->arena, nodes->items, nodes->count, sizeof *items);
    nodes->items = items;
    return defer(merge, (copies){items, nodes->count, depth});
}

static bool adopt_act(merger *merge, cc_node *node)
{
    cc_act *act = cc_arena_copy(merge->reader->arena, node->act, 1, sizeof *act);
    if (!act)
        return cc_fail_memory(merge->reader->error);
    act->play.clip += act->has_play ? merge->include->first_clip : 0;
    act->from.clip += act->has_from ? merge->include->first_clip : 0;
    node->act = act;
    merge->reader->has_acts = true;
    return true;
}

static bool adopt_keep(merger *merge, cc_node *node, uint32_t depth)
{
    cc_cuts *cuts = cc_arena_copy(merge->reader->arena, node->cuts, 1, sizeof *cuts);
    node->cuts = cuts;
    return cuts ? copy_nodes(merge, &cuts->keep, depth) : cc_fail_memory(merge->reader->error);
}

static bool adopt_cells(merger *merge, cc_node *node, uint32_t depth)
{
    cc_cell_node *cells =
        cc_arena_copy(merge->reader->arena, node->cells.items, node->cells.count, sizeof *cells);
    node->cells.items = cells;
    bool ok = cells || cc_fail_memory(merge->reader->error);
    for (size_t i = 0; cells && ok && i < node->cells.count; i++) {
        cc_nodes fill = {cells[i].fill, cells[i].fill != NULL};
        ok = defer(merge, (copies){&cells[i].node, 1, depth}) && copy_nodes(merge, &fill, depth + 1);
        cells[i].fill = fill.items;
    }
    return ok;
}

static uint32_t adopted_part(const merger *merge, uint32_t part)
{
    return part == CC_NONE ? part : part + merge->include->first_part;
}

static bool adopt_lattice(merger *merge, cc_node *node)
{
    cc_lattice_keys *keys = cc_arena_copy(merge->reader->arena, node->lattice, 1, sizeof *keys);
    uint32_t *tiles = keys ? cc_arena_alloc(merge->reader->arena, keys->tile_count, sizeof *tiles) : NULL;
    if (!tiles)
        return cc_fail_memory(merge->reader->error);
    for (size_t i = 0; i < keys->tile_count; i++)
        tiles[i] = adopted_part(merge, keys->tiles[i]);
    keys->tiles = tiles;
    keys->outer = adopted_part(merge, keys->outer);
    node->lattice = keys;
    return true;
}

static bool adopt(merger *merge, cc_node *node, uint32_t depth)
{
    const cc_include *include = merge->include;
    /* Later messages name the outermost file, so they must point into that one. */
    node->line = include->value->line;
    node->column = include->value->column;
    node->material += node->material == CC_NONE ? 0 : include->first_material;
    node->part = adopted_part(merge, node->part);
    merge->reader->has_acts |= node->body != NULL;
    return (!node->act || adopt_act(merge, node)) && copy_nodes(merge, &node->children, depth + 1) &&
           (!cc_node_is_boolean(node) || copy_nodes(merge, &node->operands, depth + 1)) &&
           (node->shape != CC_KEY_CELLS || adopt_cells(merge, node, depth + 1)) &&
           (node->shape != CC_KEY_LATTICE || adopt_lattice(merge, node)) &&
           (!node->cuts || !node->cuts->keep.count || adopt_keep(merge, node, depth + 1));
}

static bool merge_nodes(cc_world_reader *reader, const cc_include *include, cc_part *parts)
{
    merger merge = {.reader = reader, .include = include};
    parts[include->part].node.children = include->world.nodes;
    bool ok = copy_nodes(&merge, &parts[include->part].node.children, 2);
    for (size_t i = 0, at = include->first_part; ok && i < include->world.part_count; i++, at++) {
        parts[at] = (cc_part){reader->parts.names.list.items[at], include->world.parts[i].node};
        ok = defer(&merge, (copies){&parts[at].node, 1, 1});
    }
    while (ok && merge.todo.count) {
        copies list = merge.todo.items[--merge.todo.count];
        for (size_t i = 0; ok && i < list.count; i++)
            ok = adopt(&merge, &list.nodes[i], list.depth);
    }
    free(merge.todo.items);
    return ok;
}

bool cc_include_merge(cc_world_reader *reader, const cc_include *include, cc_definitions into)
{
    for (size_t i = 0, at = include->first_material; i < include->world.material_count; i++, at++) {
        into.materials[at] = include->world.materials[i];
        into.materials[at].name = reader->materials.names.list.items[at];
    }
    for (size_t i = 0, at = include->first_clip; i < include->world.clip_count; i++, at++) {
        into.clips[at] = include->world.clips[i];
        into.clips[at].name = reader->clips.names.list.items[at];
    }
    return merge_nodes(reader, include, into.parts);
}
