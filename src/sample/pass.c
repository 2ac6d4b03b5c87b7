#include "sample/pass.h"

#include <stdlib.h>

#include "world/movers.h"

static const double most_rays = 1 << 24;

typedef struct layout {
    cc_pass *pass;
    double sparseness, finest, shift_x, shift_y;
} layout;

/* Covers a square of the screen with one block if its rays are then close enough, and else with four squares.
 */
static bool cover(const layout *plan, double left, double top, double spacing)
{
    const cc_sight *sight = &plan->pass->sight;
    double side = spacing * CC_BLOCK_SIDE;
    double right = cc_min(left + side, sight->lens.width + sight->margin),
           bottom = cc_min(top + side, sight->lens.height + sight->margin);
    if (right <= left || bottom <= top)
        return true;
    if (spacing > plan->finest &&
        spacing > plan->sparseness * cc_sight_allowance(sight, left, top, right, bottom)) {
        for (int i = 0; i < 4; i++)
            if (!cover(plan, left + (i & 1) * side / 2, top + (i >> 1) * side / 2, spacing / 2))
                return false;
        return true;
    }
    return cc_list_push(&plan->pass->grids,
                        (cc_grid){left + plan->shift_x * spacing, top + plan->shift_y * spacing, spacing,
                                  (int)cc_min(ceil((right - left) / spacing), CC_BLOCK_SIDE),
                                  (int)cc_min(ceil((bottom - top) / spacing), CC_BLOCK_SIDE)});
}

bool cc_pass_begin(cc_pass *pass, const cc_sight *sight, double sparseness, uint32_t shift)
{
    pass->sight = *sight;
    pass->least_depth = INFINITY;
    pass->seen_area = 0;
    pass->grids.count = pass->grids_done = pass->sightings.count = 0;
    cc_map_clear(&pass->sighting_of_leaf);
    /* Steps of the plastic number's inverse powers fill a square evenly, however many are taken. */
    layout plan = {
        pass, sparseness,
        cc_max(sparseness * sight->pixels, sqrt((double)sight->lens.width * sight->lens.height / most_rays)),
        fmod(0.5 + 0.7548776662 * shift, 1), fmod(0.5 + 0.5698402910 * shift, 1)};
    double spacing = plan.finest;
    while (spacing * CC_BLOCK_SIDE < cc_max(sight->lens.width, sight->lens.height) + 2 * sight->margin)
        spacing *= 2;
    return cover(&plan, -sight->margin, -sight->margin, spacing);
}

void cc_pass_narrow(cc_pass *pass, const cc_box *box)
{
    const cc_lens *lens = &pass->sight.lens;
    cc_box screen = CC_NOWHERE;
    for (int i = 0; i < 8 && !cc_box_is_empty(box); i++) {
        cc_vec corner = cc_sub(cc_vec_of((i & 1 ? box->low : box->high).x, (i & 2 ? box->low : box->high).y,
                                         (i & 4 ? box->low : box->high).z),
                               lens->eye);
        double scale = 1 / (cc_dot(corner, lens->forward) * lens->pixel);
        if (!(scale > 0 && scale < INFINITY))
            return;
        cc_box_include(&screen, cc_vec_of(cc_dot(corner, lens->right) * scale + 0.5 * lens->width,
                                          cc_dot(corner, lens->down) * scale + 0.5 * lens->height, 0));
    }
    size_t kept = 0;
    for (size_t i = 0; i < pass->grids.count; i++) {
        cc_grid grid = pass->grids.items[i];
        if (grid.x <= screen.high.x && grid.y <= screen.high.y &&
            grid.x + grid.columns * grid.spacing >= screen.low.x &&
            grid.y + grid.rows * grid.spacing >= screen.low.y)
            pass->grids.items[kept++] = grid;
    }
    pass->grids.count = kept;
}

bool cc_pass_note(cc_pass *pass, cc_sighting seen)
{
    uint32_t index = cc_map_get(&pass->sighting_of_leaf, seen.leaf);
    if (index == CC_NONE)
        return cc_map_put(&pass->sighting_of_leaf, seen.leaf, (uint32_t)pass->sightings.count) &&
               cc_list_push(&pass->sightings, seen);
    cc_sighting *known = &pass->sightings.items[index];
    known->tolerance = cc_min(known->tolerance, seen.tolerance);
    known->depth = cc_min(known->depth, seen.depth);
    known->area += seen.area;
    known->is_speck = false;
    known->off_gaze = seen.off_gaze < known->off_gaze ? seen.off_gaze : known->off_gaze;
    return true;
}

static uint8_t off_gaze(const cc_sight *sight, const cc_grid *grid, cc_rect rect)
{
    double column = (sight->gaze_x - grid->x) / grid->spacing,
           row = (sight->gaze_y - grid->y) / grid->spacing;
    double x = column - cc_clamp(column, rect.left, rect.right),
           y = row - cc_clamp(row, rect.top, rect.bottom);
    double width = sight->lens.width, height = sight->lens.height;
    return (uint8_t)cc_min(255,
                           510 * grid->spacing * sqrt((x * x + y * y) / (width * width + height * height)));
}

const cc_block *cc_pass_trace_next(cc_pass *pass, cc_tracer *tracer, const cc_scene *scene, uint64_t *rays)
{
    const cc_grid *grid = &pass->grids.items[pass->grids_done++];
    const cc_block *block = cc_trace_block(tracer, scene, &pass->sight.lens, grid);
    *rays += (uint64_t)(grid->columns * grid->rows);
    for (uint32_t i = 0; block && i < block->contacts.count; i++) {
        const cc_contact *contact = &block->contacts.items[i];
        double depth, step = grid->spacing;
        uint32_t count = cc_trace_coverage(tracer, i, &depth);
        if (count == 0 || !(depth > 0 && depth < INFINITY))
            continue;
        pass->least_depth = cc_min(pass->least_depth, depth);
        pass->seen_area += count * step * step;
        /* A cell model has no patches, but one that moves needs its rig. */
        if (contact->paint != CC_NONE &&
            (contact->leaf == CC_CUT_LEAF || !cc_scene_rig_of(scene, contact->leaf, &(cc_rig){0})))
            continue;
        double allowance = cc_sight_allowance(
            &pass->sight, grid->x + contact->rect.left * step, grid->y + contact->rect.top * step,
            grid->x + contact->rect.right * step, grid->y + contact->rect.bottom * step);
        if (!cc_pass_note(pass,
                          (cc_sighting){contact->leaf, cc_sight_tolerance(&pass->sight, allowance, depth),
                                        depth, (float)(count * step * step), count == 1,
                                        off_gaze(&pass->sight, grid, contact->rect)}))
            return NULL;
    }
    return block;
}

void cc_pass_lend(cc_pass *from, cc_pass *to)
{
    if (to->grids.items)
        return;
    *to = *from;
    *from = (cc_pass){0};
}

void cc_pass_free(cc_pass *pass)
{
    free(pass->grids.items);
    free(pass->sightings.items);
    cc_map_free(&pass->sighting_of_leaf);
    *pass = (cc_pass){0};
}
