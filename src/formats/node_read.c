/* The tree of nodes, and their transforms. */
#include "formats/world_read.h"

static bool read_matrix(const cc_field *fields, cc_pose *pose, cc_error *error)
{
    cc_field field = fields[CC_NODE_MATRIX];
    for (int step = CC_NODE_SCALE; step <= CC_NODE_TRANSLATE; step++)
        if (fields[step].value)
            return cc_fail_on(error, fields[step].key, "%s cannot go with matrix; put one of them on a child",
                              fields[step].name);
    double m[16];
    if (!cc_field_numbers(field, m, 16, error))
        return false;
    if (m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1)
        return cc_fail_on(
            error, field.value,
            "matrix must be affine: it is column-major, so numbers 4, 8, 12 and 16 are 0, 0, 0 and 1");
    pose->is_matrix = true;
    pose->matrix = (cc_affine){{{{m[0], m[1], m[2]}}, {{m[4], m[5], m[6]}}, {{m[8], m[9], m[10]}}},
                               {{m[12], m[13], m[14]}}};
    return !cc_axes_are_flat(pose->matrix.axis[0], pose->matrix.axis[1], pose->matrix.axis[2]) ||
           cc_fail_on(error, field.value, "matrix is singular: it flattens the node");
}

bool cc_factors_read(cc_field field, bool may_be_zero, double *factors, cc_error *error)
{
    if (!field.value)
        return true;
    bool is_list = field.value->kind == CC_VALUE_LIST;
    if (is_list && !cc_field_list(field, 3, "a number or a list of 3 numbers", error))
        return false;
    for (uint32_t i = 0; i < 3; i++) {
        cc_field factor = is_list ? cc_field_item(field, i) : field;
        if (!cc_field_number(factor, &factors[i], error))
            return false;
        if (factors[i] == 0 && !may_be_zero)
            return cc_fail_on(error, factor.value, "scale must not be zero");
    }
    return true;
}

static bool read_transform(cc_world_reader *reader, const cc_field *fields, cc_node *node)
{
    if (!cc_field_numbers(fields[CC_NODE_TRANSLATE], node->translate.at, 3, reader->error))
        return false;
    if (!fields[CC_NODE_MATRIX].value && !fields[CC_NODE_SCALE].value && !fields[CC_NODE_ROTATE].value)
        return true;
    cc_pose *pose = cc_reader_alloc(reader, 1, sizeof *pose);
    if (!pose)
        return false;
    node->pose = pose;
    if (fields[CC_NODE_MATRIX].value)
        return read_matrix(fields, pose, reader->error);
    pose->scale = cc_vec_of(1, 1, 1);
    return cc_factors_read(fields[CC_NODE_SCALE], false, pose->scale.at, reader->error) &&
           cc_field_numbers(fields[CC_NODE_ROTATE], pose->rotate_degrees.at, 3, reader->error);
}

bool cc_use_read(cc_world_reader *reader, cc_field field, uint32_t *part)
{
    return cc_section_find(&reader->parts, field, part, reader->error) &&
           (!field.value || cc_list_push(&reader->uses, (cc_use){*part, field.value}) ||
            cc_fail_memory(reader->error));
}

static bool check_include(const cc_world_reader *reader, const cc_field *fields, const cc_node *node)
{
    if (!fields[CC_NODE_INCLUDE].value)
        return !fields[CC_NODE_MOLECULE].value ||
               cc_fail_on(reader->error, fields[CC_NODE_MOLECULE].key,
                          "molecule goes beside the include of a PDB or mmCIF file, in a part");
    if (!reader->source)
        return cc_fail_on(reader->error, fields[CC_NODE_INCLUDE].key,
                          "an edit cannot name files; use one of the world's parts");
    if (node != reader->part)
        return cc_fail_on(
            reader->error, fields[CC_NODE_INCLUDE].key,
            "include makes a whole part: write \"parts: {NAME: {include: PATH}}\", then \"use: NAME\"");
    for (int key = CC_KEY_SPHERE; key < CC_NODE_KEYS; key++)
        if (fields[key].value && (key <= CC_NODE_USE || key == CC_NODE_CHILDREN))
            return cc_fail_on(reader->error, fields[key].key,
                              "%s cannot go with include; put it on a node that uses this part",
                              fields[key].name);
    return true;
}

static bool read_content(cc_world_reader *reader, const cc_field *fields, cc_cell_node *cell)
{
    cc_field fill = fields[CC_CELL_FILL], material = fields[CC_NODE_MATERIAL];
    cell->id = -1;
    if (!cc_field_whole(fields[CC_CELL_ID], 0, CC_LARGEST_ID, &cell->id, reader->error) ||
        !cc_field_flag(fields[CC_CELL_VOID], &cell->is_void, reader->error))
        return false;
    if (cell->is_void && (fill.value || material.value))
        return cc_fail_on(reader->error, fields[CC_CELL_VOID].key, "a void cell cannot have a %s",
                          fill.value ? "fill" : "material");
    if (!fill.value)
        return true;
    if (fill.value->kind != CC_VALUE_MAP)
        return cc_field_refuse(fill, "a node, such as {use: PART}", reader->error);
    cc_pending_nodes one = {fill.value, cc_reader_alloc(reader, 1, sizeof(cc_node)), 1,
                            .depth = reader->depth + 1};
    cell->fill = one.nodes;
    return (one.nodes && cc_list_push(&reader->pending, one)) || cc_fail_memory(reader->error);
}

/* `cell` is NULL, or the one that `node` belongs to. */
static bool read_node(cc_world_reader *reader, const cc_value *value, cc_node *node, cc_cell_node *cell)
{
    cc_field whole = {cell ? "a cell" : "a node", .value = value}, fields[CC_CELL_KEYS];
    if (value->kind != CC_VALUE_MAP)
        return cc_field_refuse(whole, "a mapping such as {sphere: {radius: 1}} or {children: [...]}",
                               reader->error);
    if (reader->depth > CC_MOST_NODE_DEPTH)
        return cc_fail_on(reader->error, value, "nodes are nested too deeply: the limit is %d",
                          CC_MOST_NODE_DEPTH);
    node->line = value->line;
    node->column = value->column;
    return cc_field_keys(whole, cell ? cc_cell_keys : cc_node_keys, fields, reader->error) &&
           check_include(reader, fields, node) && cc_reader_name(reader, fields[CC_NODE_NAME], &node->name) &&
           cc_section_find(&reader->materials, fields[CC_NODE_MATERIAL], &node->material, reader->error) &&
           cc_use_read(reader, fields[CC_NODE_USE], &node->part) &&
           cc_nodes_defer(reader, fields[CC_NODE_CHILDREN], &node->children) &&
           cc_shape_read(reader, fields, node) && read_transform(reader, fields, node) &&
           cc_act_read(reader, fields, node) && cc_body_read(reader, fields[CC_NODE_BODY], node) &&
           (!cell || read_content(reader, fields, cell));
}

bool cc_nodes_defer(cc_world_reader *reader, cc_field field, cc_nodes *nodes)
{
    if (!field.value || field.value->kind == CC_VALUE_NULL)
        return true;
    if (!cc_field_list(field, 0, "a list of nodes", reader->error))
        return false;
    if (!field.value->count)
        return true;
    cc_pending_nodes list = {.values = field.value->items,
                             .nodes = cc_reader_alloc(reader, field.value->count, sizeof(cc_node)),
                             .count = field.value->count,
                             .depth = reader->depth + 1};
    *nodes = (cc_nodes){list.nodes, list.count};
    return (list.nodes && cc_list_push(&reader->pending, list)) || cc_fail_memory(reader->error);
}

bool cc_cells_defer(cc_world_reader *reader, cc_field field, cc_cell_nodes *cells)
{
    if (field.value->kind != CC_VALUE_LIST || !field.value->count)
        return cc_field_refuse(field, "a list of at least one cell", reader->error);
    cc_pending_nodes list = {.values = field.value->items,
                             .count = field.value->count,
                             .depth = reader->depth + 1,
                             .cells = cc_reader_alloc(reader, field.value->count, sizeof(cc_cell_node))};
    *cells = (cc_cell_nodes){list.cells, list.count};
    return (list.cells && cc_list_push(&reader->pending, list)) || cc_fail_memory(reader->error);
}

bool cc_nodes_read_pending(cc_world_reader *reader)
{
    while (reader->pending.count) {
        cc_pending_nodes *list = &reader->pending.items[reader->pending.count - 1];
        reader->depth = list->depth;
        if (--list->count == 0)
            reader->pending.count--;
        cc_cell_node *cell = list->cells ? list->cells++ : NULL;
        if (!read_node(reader, list->values++, cell ? &cell->node : list->nodes++, cell))
            return false;
    }
    reader->depth = 0;
    return true;
}
