#include "sample/thrift.h"

#include "trace/frustum.h"
#include "world/movers.h"

/* With more leaves than this, asking about each costs as much as the rays. */
enum { MOST_LEAVES = 32, PROBE_STRIDE = 8 };

typedef struct inquiry {
    const cc_sight *sight;
    const cc_patches *patches;
    double allowance, side; /* the block's, in pixels */
    bool is_exact, needs_probe;
    size_t visits, fine_count;
    cc_sighting fine[MOST_LEAVES]; /* as if seen at the nearest that they could be */
} inquiry;

static bool is_settled(void *context, const cc_found_leaf *found)
{
    inquiry *asked = context;
    const cc_patches *patches = asked->patches;
    uint32_t first = cc_map_get(&patches->first_piece_of_leaf, found->number);
    /* A rig is let go once it is hidden, which only rays can tell. */
    if (first == CC_NONE || asked->visits++ == MOST_LEAVES || found->shape->kind == CC_SHAPE_MODEL ||
        cc_scene_rig_of(patches->scene, found->number, &(cc_rig){0}))
        return false;
    const cc_piece *piece = &patches->held->pieces.items[first];
    if (patches->held->meshes.items[piece->mesh].cell_key || !cc_box_is_finite(&found->shape->bounds)) {
        asked->needs_probe = true;
        return !asked->is_exact;
    }

    const cc_lens *lens = &asked->sight->lens;
    cc_extent extent = cc_extent_of_shape(found->shape, &found->mount.parent_from_local);
    double depth = cc_dot(cc_sub(cc_box_centre(&extent.box), lens->eye), lens->forward) -
                   cc_min(extent.radius, cc_dot(cc_abs(lens->forward), cc_box_half(&extent.box)));
    double tolerance = cc_sight_tolerance(asked->sight, asked->allowance, depth);
    bool is_large = 2 * extent.radius > asked->side * lens->pixel * depth;
    if (depth > 0 && piece->error <= tolerance) {
        asked->fine[asked->fine_count++] = (cc_sighting){found->number, tolerance, depth, .area = 1};
        return true;
    }
    asked->needs_probe = true;
    return is_large && (piece->error == 0 || !asked->is_exact);
}

static cc_grid probe_of(const cc_grid *grid)
{
    /* It keeps to the block, and takes its shift from the pass's own. */
    double shift_x = fmod(fabs(grid->x), grid->spacing) * (cc_min(grid->columns, PROBE_STRIDE) - 1),
           shift_y = fmod(fabs(grid->y), grid->spacing) * (cc_min(grid->rows, PROBE_STRIDE) - 1);
    return (cc_grid){grid->x + shift_x, grid->y + shift_y, grid->spacing * PROBE_STRIDE,
                     (int)cc_max((int)(grid->columns / PROBE_STRIDE), 1),
                     (int)cc_max((int)(grid->rows / PROBE_STRIDE), 1)};
}

bool cc_thrift_spare_next(cc_pass *pass, const cc_patches *patches, bool is_exact)
{
    cc_grid *grid = &pass->grids.items[pass->grids_done];
    inquiry asked = {&pass->sight, patches,
                     cc_sight_allowance(&pass->sight, grid->x, grid->y,
                                        grid->x + grid->columns * grid->spacing,
                                        grid->y + grid->rows * grid->spacing),
                     CC_BLOCK_SIDE * grid->spacing, .is_exact = is_exact};
    if (patches->scene->scrutiny.cut_key ||
        !cc_frustum_survey(patches->scene, &pass->sight.lens, grid, is_settled, &asked))
        return true;
    for (size_t i = 0; i < asked.fine_count; i++) {
        pass->least_depth = cc_min(pass->least_depth, asked.fine[i].depth);
        if (!cc_pass_note(pass, asked.fine[i]))
            return false;
    }
    if (asked.needs_probe)
        *grid = probe_of(grid);
    else
        pass->grids_done++;
    return true;
}
