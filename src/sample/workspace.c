#include "sample/workspace.h"

#include <stdlib.h>

static const double most_meshing_seconds = 4;

cc_workspace *cc_workspace_create(void)
{
    cc_workspace *workspace = calloc(1, sizeof *workspace);
    if (workspace && (workspace->tracer = cc_tracer_create())) {
        cc_tracer_ration(workspace->tracer);
        workspace->most_meshing_seconds = most_meshing_seconds;
        return workspace;
    }
    free(workspace);
    return NULL;
}

void cc_workspace_free(cc_workspace *workspace)
{
    if (!workspace)
        return;
    cc_tracer_free(workspace->tracer);
    cc_pass_free(&workspace->spare_pass);
    cc_journal_free(&workspace->journal);
    cc_mesh_free(&workspace->mesh);
    free(workspace->materials.items);
    cc_cut_free(&workspace->cut);
    cc_map_free(&workspace->piece_of_cell);
    free(workspace->orders.items);
    free(workspace->tiles.items);
    for (int i = 0; i < 8; i++)
        cc_brick_free(&workspace->bricks[i]);
    free(workspace);
}
