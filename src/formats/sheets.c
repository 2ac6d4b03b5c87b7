#include "formats/sheets.h"

#include <stdlib.h>

/* NULL when memory runs out. */
static cc_sheet *sheet_for(cc_sheets *sheets, const cc_sheet *piece)
{
    uint64_t key = (uint64_t)piece->material << 1 | (piece->normals.count > 0);
    uint32_t index = cc_map_get(&sheets->by_material, key);
    if (index < sheets->list.count)
        return &sheets->list.items[index];
    cc_sheet fresh = {.material = piece->material, .line = piece->line, .column = piece->column};
    if (!cc_map_put(&sheets->by_material, key, sheets->list.count) || !cc_list_push(&sheets->list, fresh))
        return NULL;
    return &sheets->list.items[sheets->list.count - 1];
}

/* Neighbouring polygons repeat their vertices; the sheet keeps each one once. */
static bool add_corner(cc_sheets *sheets, cc_sheet *target, cc_vec point, const cc_vec *normal)
{
    uint64_t hash = cc_hash_bytes(target - sheets->list.items, &point, sizeof point);
    hash = normal ? cc_hash_bytes(hash, normal, sizeof *normal) : hash;
    uint32_t index = cc_map_get(&sheets->point_by_hash, hash);
    if (index >= target->points.count || !cc_is_same(target->points.items[index], point) ||
        (normal && !cc_is_same(target->normals.items[index], *normal))) {
        index = target->points.count;
        if (!cc_list_push(&target->points, point) || (normal && !cc_list_push(&target->normals, *normal)) ||
            !cc_map_put(&sheets->point_by_hash, hash, index))
            return false;
    }
    return cc_list_push(&target->corners, index);
}

bool cc_sheets_add(cc_sheets *sheets, const cc_sheet *piece)
{
    cc_sheet *target = sheet_for(sheets, piece);
    for (size_t i = 0; target && i < piece->corners.count; i++) {
        uint32_t corner = piece->corners.items[i];
        const cc_vec *normal = piece->normals.count ? &piece->normals.items[corner] : NULL;
        if (!add_corner(sheets, target, piece->points.items[corner], normal))
            return false;
    }
    return target;
}

bool cc_sheet_to_node(const cc_sheet *sheet, cc_arena *arena, cc_node *node)
{
    cc_triangles triangles = {
        .points = cc_arena_copy(arena, sheet->points.items, sheet->points.count, sizeof(cc_vec)),
        .corners = cc_arena_copy(arena, sheet->corners.items, sheet->corners.count, sizeof(uint32_t)),
        .point_count = sheet->points.count,
        .triangle_count = sheet->corners.count / 3};
    if (sheet->normals.count)
        triangles.normals = cc_arena_copy(arena, sheet->normals.items, sheet->normals.count, sizeof(cc_vec));
    *node = (cc_node){.line = sheet->line,
                      .column = sheet->column,
                      .material = sheet->material,
                      .part = CC_NONE,
                      .shape = CC_KEY_TRIANGLES,
                      .triangles = cc_arena_copy(arena, &triangles, 1, sizeof triangles)};
    return node->triangles && triangles.points && triangles.corners &&
           (triangles.normals || !sheet->normals.count);
}

void cc_sheet_free(cc_sheet *sheet)
{
    free(sheet->points.items);
    free(sheet->normals.items);
    free(sheet->corners.items);
}

void cc_sheets_free(cc_sheets *sheets)
{
    for (size_t i = 0; i < sheets->list.count; i++)
        cc_sheet_free(&sheets->list.items[i]);
    free(sheets->list.items);
    cc_map_free(&sheets->by_material);
    cc_map_free(&sheets->point_by_hash);
}
