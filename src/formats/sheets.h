/* Gathers loose polygons into few lists of triangles: two for each material, one flat and one smooth. */
#ifndef CC_FORMATS_SHEETS_H
#define CC_FORMATS_SHEETS_H

#include "formats/polygon.h"
#include "world/world.h"

typedef CC_LIST(cc_vec) cc_vectors;

typedef struct cc_sheet {
    cc_vectors points, normals; /* no normals, or one for each point */
    cc_indices corners;
    uint32_t material, line, column;
} cc_sheet;

/* Zeroed, it is empty. */
typedef struct cc_sheets {
    CC_LIST(cc_sheet) list;
    cc_map by_material, point_by_hash;
} cc_sheets;

/* Merges `piece` into the sheet of its kind. False when memory runs out. */
bool cc_sheets_add(cc_sheets *sheets, const cc_sheet *piece);

/* Makes `node` the sheet's triangles, copied into `arena`. False when memory runs out. */
bool cc_sheet_to_node(const cc_sheet *sheet, cc_arena *arena, cc_node *node);

void cc_sheet_free(cc_sheet *sheet);
void cc_sheets_free(cc_sheets *sheets);

#endif
