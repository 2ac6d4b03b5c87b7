#include "formats/import/figure.h"

#include "formats/import/blob.h"

#include <stdlib.h>

enum { MOST_SPLITS = 28, LEAST_VOXELS_OF_A_BONE = 4 };

/* A split must mend this share of what one shape for each bone gets wrong. */
static const double least_gain = 0.004;

typedef struct piece {
    cc_blob whole, halves[2];
    double gain; /* from splitting it */
} piece;

static int by_bone(const void *a, const void *b)
{
    uint32_t first = ((const cc_voxel *)a)->bone, second = ((const cc_voxel *)b)->bone;
    return (first > second) - (first < second);
}

static piece piece_of(cc_blob blob)
{
    piece made = {.whole = blob};
    if (cc_blob_split(&blob, made.halves))
        made.gain = blob.misfit - made.halves[0].misfit - made.halves[1].misfit;
    return made;
}

static size_t cut_pieces(cc_voxels *solid, piece *pieces)
{
    qsort(solid->items, solid->count, sizeof *solid->items, by_bone);
    size_t count = 0;
    double misfit = 0;
    for (size_t start = 0, end = 0; start < solid->count; start = end) {
        while (end < solid->count && solid->items[end].bone == solid->items[start].bone)
            end++;
        if (end - start >= LEAST_VOXELS_OF_A_BONE) {
            pieces[count] = piece_of(cc_blob_fit(solid->items + start, end - start));
            misfit += pieces[count++].whole.misfit;
        }
    }
    for (int split = 0; split < MOST_SPLITS && count; split++) {
        piece *best = pieces;
        for (size_t i = 1; i < count; i++)
            best = pieces[i].gain > best->gain ? &pieces[i] : best;
        if (best->gain <= least_gain * misfit)
            break;
        pieces[count++] = piece_of(best->halves[1]);
        *best = piece_of(best->halves[0]);
    }
    return count;
}

static double short_length(double length)
{
    return cc_round_beside(length, length / 3, 2);
}

static bool hang_blob(cc_model *model, const cc_voxels *solid, const cc_blob *blob)
{
    uint32_t bone = blob->voxels[0].bone;
    cc_affine world_from_cells = cc_affine_scaling(cc_scale(cc_vec_of(1, 1, 1), solid->cell_size)),
              bone_from_world;
    world_from_cells.origin = solid->origin;
    if (!cc_affine_invert(&model->bones.items[bone].world_from_local, &bone_from_world))
        return true;
    cc_affine world_from_blob = cc_affine_compose(&world_from_cells, &blob->frame);
    cc_affine bone_from_blob = cc_affine_compose(&bone_from_world, &world_from_blob);
    cc_steps steps = cc_steps_of_affine(&bone_from_blob);
    cc_vec unit = cc_abs(cc_vec_of_value(steps.of[CC_SCALE])), scale = cc_vec_of(1, 1, 1);
    cc_node node = CC_BLANK_NODE;
    node.shape = blob->half_height > 0 ? CC_KEY_CAPSULE : CC_KEY_ELLIPSOID;
    for (int i = 0; i < 3; i++)
        node.size[i] = short_length(blob->radii.at[i] * unit.at[i]);
    node.translate = cc_round_vec(bone_from_blob.origin, cc_largest(unit) * 3, 2);
    if (node.shape == CC_KEY_CAPSULE) {
        for (int i = 0; i < 2; i++)
            scale.at[i] = cc_round_beside(node.size[i] / node.size[2], node.size[i] / node.size[2], 2);
        node.size[0] = node.size[2];
        node.size[1] = short_length(2 * blob->half_height * unit.z);
        node.size[2] = 0;
    }
    node.material = cc_model_material(model, solid->colors[blob->color]);
    return node.material != CC_NONE &&
           cc_model_turn(model, &node, scale, cc_degrees_of_rotation(steps.of[CC_ROTATION], 0)) &&
           cc_model_hang(model, bone, node);
}

bool cc_figure_fit(cc_model *model, const cc_skin *skins, size_t skin_count)
{
    cc_voxels solid;
    piece *pieces = cc_model_alloc(model, model->bones.count + MOST_SPLITS, sizeof *pieces);
    if (!pieces || !cc_voxels_fill(model, skins, skin_count, &solid))
        return false;
    size_t count = cut_pieces(&solid, pieces);
    for (size_t i = 0; i < count; i++)
        if (!hang_blob(model, &solid, &pieces[i].whole))
            return false;
    return true;
}
