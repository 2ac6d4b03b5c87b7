/* Gathers cells, and makes a universe of them. */
#ifndef CC_WORLD_CELL_LIST_H
#define CC_WORLD_CELL_LIST_H

#include "universe/model.h"
#include "world/formula.h"

typedef struct cc_drafted_cell {
    cc_universe_cell cell;
    size_t first_term;
    uint32_t line, column;
} cc_drafted_cell;

/* A universe of cells in the making. Zeroed, it is empty. */
typedef struct cc_cell_list {
    cc_formula formula;
    CC_LIST(cc_drafted_cell) cells;
} cc_cell_list;

/* Finds the cells' bounds and adds their universe to the draft. NULL on failure. */
const cc_universe *cc_cell_list_finish(const cc_cell_list *list, cc_model_draft *draft, bool is_strict,
                                       const char *name, cc_error *error);

void cc_cell_list_free(cc_cell_list *list);

#endif
