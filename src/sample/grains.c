#include "sample/grains.h"

#include <stdlib.h>

enum { STALLED_PASSES = 3, LEAST_SIGHTINGS = 2000, GRAIN_TRIANGLES = 8 };

/* Of the picture. Grains begin when this much stays unfound, and end when less than this much is specks. */
static const double stalled_share = 0.45;
/* A rough surface is several grains deep, and a moving camera needs more than it sees. */
static const double layers = 5;
/* In allowances: the least side of a cube, and the greatest radius of a leaf that a grain may show. */
static const double least_side = 3, most_radius = 2;

void cc_grains_review(cc_patches *patches)
{
    double area = patches->grain_pixels > 0 ? patches->speck_area : patches->unfound_area;
    bool is_stalled = patches->has_stand_in && cc_patches_are_moving(patches) &&
                      patches->seen_count >= LEAST_SIGHTINGS && area > stalled_share * patches->seen_area;
    patches->stalled_passes =
        is_stalled ? patches->stalled_passes + (patches->stalled_passes < STALLED_PASSES) : 0;
    patches->grain_pixels =
        patches->stalled_passes < STALLED_PASSES
            ? 0
            : cc_max(least_side * patches->sight.pixels,
                     sqrt(layers * GRAIN_TRIANGLES * patches->speck_area / patches->share));
}

static cc_box bounds_of(const cc_leaf *leaf)
{
    return cc_box_mapped(&leaf->shape->bounds, &leaf->world_from_shape);
}

bool cc_grains_suit(const cc_patches *patches, const cc_leaf *leaf, const cc_sighting *seen)
{
    if (patches->grain_pixels == 0 || !seen->is_speck || leaf->is_moving ||
        !cc_box_is_finite(&leaf->shape->bounds))
        return false;
    const cc_box box = bounds_of(leaf);
    double pixel = patches->sight.lens.pixel * seen->depth;
    double radius =
        leaf->shape->kind == CC_SHAPE_BALL ? cc_leaf_error_scale(leaf) : cc_largest(cc_box_half(&box));
    return radius < most_radius * patches->sight.pixels * pixel && cc_largest(box.high) < 0x1p40 * pixel;
}

/* There are two levels to each doubling of the side. */
static int level_for(const cc_patches *patches, const cc_sighting *seen)
{
    double side = patches->grain_pixels * patches->sight.lens.pixel * seen->depth;
    return ilogb(side * side) + 1;
}

static double side_of(int level)
{
    return ldexp(level % 2 ? M_SQRT2 : 1, (level - abs(level % 2)) / 2);
}

static cc_vec cube_around(const cc_leaf *leaf, int level)
{
    cc_vec at = cc_affine_point(&leaf->world_from_shape, cc_box_centre(&leaf->shape->bounds));
    at = cc_scale(at, 1 / side_of(level));
    return cc_vec_of(floor(at.x) + 0.5, floor(at.y) + 0.5, floor(at.z) + 0.5);
}

static uint64_t key_of(cc_vec cube, int level)
{
    return cc_hash_bytes((uint64_t)level, &cube, sizeof cube) >> 1;
}

uint32_t cc_grains_find(const cc_patches *patches, const cc_leaf *leaf, const cc_sighting *seen)
{
    /* One level either way will do, so that grains do not flicker. */
    static const int offsets[] = {0, 1, -1};
    uint32_t piece = CC_NONE;
    for (int i = 0; i < 3 && piece == CC_NONE; i++) {
        int level = level_for(patches, seen) + offsets[i];
        piece = cc_map_get(&patches->piece_of_grain, key_of(cube_around(leaf, level), level));
    }
    return piece;
}

static uint32_t hold_octahedron(cc_patches *patches, cc_workspace *workspace, const cc_recipe *recipe)
{
    uint32_t id = cc_map_get(&patches->held->mesh_of_key, recipe->key);
    if (id != CC_NONE)
        return id;
    cc_compact_mesh *mesh;
    workspace->journal.has_failed |=
        cc_mesh_cache_fetch(patches->cache, recipe, &workspace->mesh, &mesh) != CC_FETCHED;
    return mesh ? cc_held_add_mesh(patches->held, &workspace->journal, mesh, recipe->key, 0) : CC_NONE;
}

bool cc_grains_add(cc_patches *patches, cc_workspace *workspace, const cc_leaf *leaf, const cc_sighting *seen)
{
    static const cc_shape ball = {.kind = CC_SHAPE_BALL};
    static const cc_cost most_cost = {GRAIN_TRIANGLES, CC_PLACEMENT_BYTES + 6 * CC_VERTEX_BYTES +
                                                           GRAIN_TRIANGLES * CC_TRIANGLE_BYTES};
    cc_journal *journal = &workspace->journal;
    if (!cc_patches_make_room_for(patches, journal, seen, most_cost))
        return false;
    int level = level_for(patches, seen);
    double side = side_of(level);
    cc_vec cube = cube_around(leaf, level);
    /* Octahedra that reach their neighbours' centres leave no gap in a single layer. */
    cc_leaf grain = {.shape = &ball, .world_from_shape = cc_affine_scaling(cc_vec_of(side, side, side))};
    grain.world_from_shape.origin = cc_scale(cube, side);
    const cc_recipe recipe = cc_recipe_of_whole(&grain, side);
    const cc_piece piece = {key_of(cube, level), hold_octahedron(patches, workspace, &recipe), CC_NONE,
                            patches->pass_number, .is_grain = true};
    uint32_t id = cc_held_add_piece(patches->held, journal, piece,
                                    (cc_placement){.material = leaf->material,
                                                   .form = CC_FORM_BALL,
                                                   .step = cc_power_of_two_below(side / 4),
                                                   .world_from_mesh = grain.world_from_shape});
    journal->has_failed |= id == CC_NONE || !cc_map_put(&patches->piece_of_grain, piece.leaf, id);
    return true;
}

void cc_grains_drop(cc_patches *patches, cc_journal *journal)
{
    const cc_piece *pieces = patches->held->pieces.items;
    for (uint32_t id = 0; patches->piece_of_grain.count && id < patches->held->pieces.count; id++)
        if (pieces[id].mesh != CC_NONE && pieces[id].is_grain)
            cc_held_remove_piece(patches->held, journal, id);
    cc_map_free(&patches->piece_of_grain);
    patches->are_grains_outdated = false;
}
