#include "sample/sheet.h"

#include <stdlib.h>

#include "sample/view_tile.h"

enum { COARSE_CELLS = 16, COARSE_RAYS = 40000 };

static void discard_tiles(cc_workspace *workspace)
{
    for (size_t i = 0; i < workspace->tiles.count; i++)
        free(workspace->tiles.items[i]);
    workspace->tiles.count = 0;
}

/* Appends a region's tiles, empty ones too, to the workspace's, and adds up their cost. */
static void make_tiles(const cc_sheet *sheet, cc_workspace *workspace, const cc_region *region,
                       double spacing, cc_cost *cost)
{
    const cc_sight *sight = &sheet->sight;
    int cells = (int)lround(sheet->region_side / spacing),
        tile_cells = cells < CC_TILE_CELLS ? cells : CC_TILE_CELLS;
    for (int row = 0; row < cells && region->top + row * spacing < sight->lens.height + sight->margin;
         row += tile_cells) {
        for (int column = 0;
             column < cells && region->left + column * spacing < sight->lens.width + sight->margin;
             column += tile_cells) {
            const cc_grid grid = {region->left + column * spacing, region->top + row * spacing, spacing,
                                  tile_cells + 1, tile_cells + 1};
            cc_compact_mesh *tile =
                cc_view_tile(workspace, sheet->scene, &sight->lens, &grid, sheet->patched_leaves);
            if (!tile || !cc_list_push(&workspace->tiles, tile)) {
                free(tile);
                workspace->journal.has_failed = true;
                return;
            }
            if (tile->triangle_count)
                *cost = cc_cost_plus(*cost, cc_cost_of_mesh(tile), 1);
        }
    }
}

static void hold_tile(cc_sheet *sheet, cc_journal *journal, cc_region *region, cc_compact_mesh **tile)
{
    if ((*tile)->triangle_count == 0)
        return;
    const cc_lens *lens = &sheet->sight.lens;
    sheet->cost = cc_cost_plus(sheet->cost, cc_cost_of_mesh(*tile), 1);
    cc_piece piece = {.leaf = UINT64_MAX,
                      .mesh = cc_held_add_mesh(sheet->held, journal, *tile, 0, 0),
                      .next = region->first_piece};
    *tile = NULL;
    region->first_piece = cc_held_add_piece(
        sheet->held, journal, piece,
        (cc_placement){.form = CC_FORM_EXACT,
                       .world_from_mesh = {{lens->right, lens->down, lens->forward}, lens->eye}});
}

void cc_sheet_drop(cc_sheet *sheet, cc_journal *journal)
{
    for (size_t i = 0; i < sheet->regions.count; i++)
        cc_held_remove_chain(sheet->held, journal, sheet->regions.items[i].first_piece);
    sheet->regions.count = sheet->regions_done = 0;
    sheet->cost = (cc_cost){0};
}

static int compare_regions(const void *first, const void *second)
{
    const cc_region *a = first, *b = second;
    return (a->gaze_distance > b->gaze_distance) - (a->gaze_distance < b->gaze_distance);
}

static bool lay_out_regions(cc_sheet *sheet, double spacing)
{
    const cc_sight *sight = &sheet->sight;
    double side = sheet->region_side = COARSE_CELLS * spacing;
    /* Off the pixel grid, so that no pixel's centre falls on the edge between two surfaces. */
    double left = -sight->margin - 0.3, top = -sight->margin - 0.17;
    sheet->regions.count = 0;
    for (int row = 0; top + row * side < sight->lens.height + sight->margin; row++) {
        for (int column = 0; left + column * side < sight->lens.width + sight->margin; column++) {
            cc_region region = {left + column * side, top + row * side, spacing, .first_piece = CC_NONE};
            region.gaze_distance =
                hypot(region.left + side / 2 - sight->gaze_x, region.top + side / 2 - sight->gaze_y);
            if (!cc_list_push(&sheet->regions, region))
                return false;
        }
    }
    qsort(sheet->regions.items, sheet->regions.count, sizeof(cc_region), compare_regions);
    return true;
}

void cc_sheet_rebuild(cc_sheet *sheet, cc_workspace *workspace, const cc_sight *sight, cc_cost limit)
{
    cc_journal *journal = &workspace->journal;
    cc_sheet_drop(sheet, journal);
    sheet->sight = *sight;
    double spacing = sight->pixels, width = sight->lens.width, height = sight->lens.height;
    while (width * height > COARSE_RAYS * spacing * spacing)
        spacing *= 2;
    for (bool fits = false; !fits && !journal->has_failed && spacing < 4 * (width + height + sight->pixels);
         spacing *= 2) {
        cc_cost total = sheet->held->total;
        journal->has_failed |= !lay_out_regions(sheet, spacing);
        for (size_t i = 0; i < sheet->regions.count && cc_cost_fits(total, limit); i++)
            make_tiles(sheet, workspace, &sheet->regions.items[i], spacing, &total);
        fits = !journal->has_failed && cc_cost_fits(total, limit);
        for (size_t i = 0; fits && i < sheet->regions.count; i++)
            hold_tile(sheet, journal, &sheet->regions.items[i], &workspace->tiles.items[i]);
        discard_tiles(workspace);
        sheet->round_spacing = spacing;
    }
    sheet->regions_done = sheet->regions.count;
    sheet->is_last_round = sheet->round_spacing <= sight->pixels;
}

bool cc_sheet_start_round(cc_sheet *sheet, cc_cost limit)
{
    if (cc_sheet_is_in_round(sheet) || cc_sheet_is_finished(sheet))
        return cc_sheet_is_in_round(sheet);
    /* Halving the spacing at most quadruples the cost, so rounds that are sure to fit can be skipped. */
    cc_cost room = cc_cost_plus(cc_cost_plus(limit, sheet->held->total, -1), sheet->cost, 1);
    sheet->round_spacing /= 2;
    for (int64_t growth = 16;
         growth <= 64 && sheet->round_spacing > sheet->sight.pixels &&
         cc_cost_fits((cc_cost){sheet->cost.triangles * growth, sheet->cost.bytes * growth}, room);
         growth *= 4)
        sheet->round_spacing /= 2;
    sheet->is_last_round = sheet->round_spacing <= sheet->sight.pixels;
    sheet->regions_done = 0;
    return true;
}

void cc_sheet_refine_next(cc_sheet *sheet, cc_workspace *workspace, cc_cost limit)
{
    cc_region *region = &sheet->regions.items[sheet->regions_done++];
    double spacing = sheet->round_spacing, side = sheet->region_side;
    while (2 * spacing <= cc_sight_allowance(&sheet->sight, region->left, region->top, region->left + side,
                                             region->top + side))
        spacing *= 2;
    if (spacing >= region->spacing)
        return;
    cc_cost old = {0}, total = sheet->held->total;
    for (uint32_t id = region->first_piece; id != CC_NONE; id = sheet->held->pieces.items[id].next)
        old = cc_cost_plus(old, cc_held_saving(sheet->held, id), 1);
    make_tiles(sheet, workspace, region, spacing, &total);
    if (!workspace->journal.has_failed && cc_cost_fits(cc_cost_plus(total, old, -1), limit)) {
        cc_held_remove_chain(sheet->held, &workspace->journal, region->first_piece);
        sheet->cost = cc_cost_plus(sheet->cost, old, -1);
        region->first_piece = CC_NONE;
        region->spacing = spacing;
        for (size_t i = 0; i < workspace->tiles.count; i++)
            hold_tile(sheet, &workspace->journal, region, &workspace->tiles.items[i]);
    } else {
        sheet->is_last_round = true;
    }
    discard_tiles(workspace);
}

void cc_sheet_free(cc_sheet *sheet)
{
    free(sheet->regions.items);
}
