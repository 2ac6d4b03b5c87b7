#include "sample/swelling.h"

enum { PIECES_A_MOVING_PASS = 8192, GRAIN_PATIENCE_PASSES = 16 };

/* A view is dense when more than this part of it is specks. */
static const double dense_share = 0.03;

/* An octahedron has its ball's area at 1.35 times the size, and an icosahedron at 1.15. */
static double swelling_for_area(double dip)
{
    return 1 / (1 - 0.63 * dip);
}

double cc_swelling_of(const cc_patches *patches, const cc_leaf *leaf, const cc_recipe *recipe)
{
    bool is_dense = patches->pressure > 0 || patches->speck_area > dense_share * patches->seen_area;
    if (!is_dense || leaf->shape->kind != CC_SHAPE_BALL || recipe->is_cell)
        return 1;
    const cc_sight *sight = &patches->sight;
    double radius = cc_leaf_error_scale(leaf), dip = recipe->error / radius;
    double depth = cc_dot(cc_sub(leaf->world_from_shape.origin, sight->lens.eye), sight->lens.forward);
    double room = recipe->is_coarsest ? cc_sight_tolerance(sight, sight->pixels, depth) / radius : 0;
    /* Where the tolerance has room, an octahedron grows on until it holds the ball. */
    return cc_clamp(1 + room, swelling_for_area(dip), 1 / (1 - dip));
}

double cc_swelling_held(const cc_piece *piece, const cc_leaf *leaf)
{
    if (!piece->is_swollen)
        return 1;
    double stray = piece->error / cc_leaf_error_scale(leaf);
    return piece->is_coarsest ? 1 + stray : swelling_for_area(stray);
}

static bool may_poke_through(const cc_patches *patches, const cc_piece *piece)
{
    const cc_sight *sight = &patches->sight;
    double distance =
        cc_distance(cc_scene_leaf(patches->scene, piece->leaf).world_from_shape.origin, sight->lens.eye);
    double slack = cc_max(CC_TOO_COARSE, patches->pressure) * (cc_patches_are_moving(patches) ? 2 : 1);
    return piece->error > slack * cc_sight_tolerance(sight, sight->pixels, distance);
}

static void sweep_piece(cc_patches *patches, cc_journal *journal, uint32_t id)
{
    const cc_piece *piece = &patches->held->pieces.items[id];
    if (piece->mesh == CC_NONE || piece->last_seen >= patches->first_pass_of_view)
        return;
    if (piece->is_grain && patches->pass_number - piece->last_seen > GRAIN_PATIENCE_PASSES) {
        cc_map_remove(&patches->piece_of_grain, piece->leaf);
        cc_held_remove_piece(patches->held, journal, id);
    } else if (piece->is_swollen && may_poke_through(patches, piece)) {
        cc_map_remove(&patches->first_piece_of_leaf, piece->leaf);
        cc_held_remove_piece(patches->held, journal, id);
    }
}

void cc_swelling_sweep(cc_patches *patches, cc_journal *journal)
{
    bool is_moving = cc_patches_are_moving(patches);
    if (patches->is_partial ||
        (!is_moving && patches->is_swept && patches->pressure >= patches->swept_pressure) ||
        (!patches->has_swollen && !patches->piece_of_grain.count))
        return;
    size_t count = patches->held->pieces.count;
    for (size_t i = 0; i < count && (!is_moving || i < PIECES_A_MOVING_PASS); i++) {
        patches->swept_piece = (uint32_t)((patches->swept_piece + 1) % count);
        sweep_piece(patches, journal, patches->swept_piece);
    }
    patches->is_swept = !is_moving;
    patches->swept_pressure = patches->pressure;
}
