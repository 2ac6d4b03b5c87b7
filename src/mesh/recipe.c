#include "mesh/recipe.h"

#include "mesh/simple.h"

/* A whole mesh curves over at most this many tolerances, which keeps a ball to about 12,000 triangles. */
static const double widest_curve = 0x1p11;

static double radius_of(const cc_leaf *leaf)
{
    cc_box box = cc_box_around(cc_vec_of(0, 0, 0), cc_box_half(&leaf->shape->bounds));
    cc_affine linear = leaf->world_from_shape;
    linear.origin = cc_vec_of(0, 0, 0);
    return leaf->shape->kind == CC_SHAPE_BALL ? cc_affine_stretch(&linear, 3)
                                              : cc_length(cc_box_mapped(&box, &linear).high);
}

double cc_leaf_error_scale(const cc_leaf *leaf)
{
    return cc_affine_stretch(&leaf->world_from_shape, leaf->shape->is_rod ? 2 : 3);
}

static double curved_size(const cc_shape *shape)
{
    return shape->is_rod || shape->kind == CC_SHAPE_BALL ? 1 : cc_largest(cc_box_half(&shape->bounds));
}

double cc_leaf_finest_whole(const cc_leaf *leaf)
{
    const cc_shape *shape = leaf->shape;
    if (shape->kind == CC_SHAPE_CLUSTER)
        return 0;
    if (!cc_box_is_finite(&shape->bounds))
        return INFINITY;
    return cc_max(radius_of(leaf) / CC_WIDEST_SPAN,
                  shape->is_flat ? 0 : curved_size(shape) * cc_leaf_error_scale(leaf) / widest_curve);
}

/* 1, 2, 3, 4, 6, 8, 12, 16, ...: few enough levels that shapes share them. */
static int next_detail(int detail)
{
    return detail < 2 ? detail + 1 : detail & (detail - 1) ? detail / 3 * 4 : detail / 2 * 3;
}

static void choose_ball(cc_recipe *recipe, double tolerance)
{
    while ((recipe->error = cc_ball_error(recipe->detail)) > tolerance && recipe->detail < 2048)
        recipe->detail = next_detail(recipe->detail);
    recipe->is_coarsest = recipe->detail == 0;
    recipe->key = cc_hash(CC_SHAPE_BALL, (uint64_t)recipe->detail);
}

static void choose_tube(cc_recipe *recipe, double tolerance)
{
    /* The error is close to pi^2 / 2 over the square of the sides, and never above it. */
    for (recipe->detail = 4; 4.935 > tolerance * recipe->detail * recipe->detail && recipe->detail < 1 << 20;)
        recipe->detail = next_detail(recipe->detail);
    recipe->error = 4.935 / recipe->detail / recipe->detail;
    recipe->is_coarsest = recipe->detail == 4;
    double step = cc_power_of_two_below(recipe->error / 8);
    for (int end = 0; end < 2; end++)
        recipe->end_radii[end] = round(recipe->shape->end_radii[end] / step) * step;
    recipe->key = cc_hash_bytes(cc_hash(CC_SHAPE_TUBE, (uint64_t)recipe->detail), recipe->end_radii,
                                sizeof recipe->end_radii);
}

static uint64_t key_of_solid(const cc_recipe *recipe)
{
    return cc_hash_bytes(cc_hash(CC_SHAPE_SOLID, recipe->shape->key), &recipe->tolerance,
                         sizeof recipe->tolerance);
}

cc_recipe cc_recipe_of_whole(const cc_leaf *leaf, double tolerance)
{
    const cc_shape *shape = leaf->shape;
    cc_recipe recipe = {.shape = shape};
    double scale = cc_leaf_error_scale(leaf);
    if (shape->kind == CC_SHAPE_BALL) {
        choose_ball(&recipe, tolerance / scale);
    } else if (shape->kind == CC_SHAPE_TUBE) {
        choose_tube(&recipe, tolerance / scale);
    } else {
        /* Flat shapes have one mesh, good until they have to be cut into cells. */
        recipe.tolerance =
            cc_power_of_two_below(shape->is_flat ? curved_size(shape) / CC_WIDEST_SPAN
                                                 : cc_min(tolerance / scale, curved_size(shape) / 8));
        recipe.error = shape->is_flat ? cc_leaf_finest_whole(leaf) / scale : recipe.tolerance;
        recipe.is_coarsest =
            shape->is_flat || tolerance / scale >= cc_power_of_two_below(curved_size(shape) / 8);
        recipe.key = key_of_solid(&recipe);
    }
    recipe.error *= scale;
    return recipe;
}

cc_recipe cc_recipe_of_cell(const cc_leaf *leaf, const cc_face_cell *piece, double tolerance)
{
    double scale = cc_leaf_error_scale(leaf);
    cc_recipe recipe = {.shape = leaf->shape,
                        .tolerance = cc_power_of_two_below(tolerance / scale),
                        .is_cell = true,
                        .piece = *piece};
    recipe.error = recipe.tolerance * scale;
    recipe.key = cc_hash_bytes(key_of_solid(&recipe), piece, sizeof *piece);
    return recipe;
}

double cc_leaf_triangles(const cc_leaf *leaf, double tolerance)
{
    const cc_shape *shape = leaf->shape;
    double finest = cc_leaf_finest_whole(leaf);
    /* Cells grow with distance, so their count hardly depends on the shape's size. */
    if (!isfinite(finest))
        return shape->is_flat ? 200 : 10000;
    const cc_recipe recipe = cc_recipe_of_whole(leaf, cc_max(tolerance, finest));
    if (shape->kind == CC_SHAPE_BALL)
        return recipe.detail ? 20.0 * recipe.detail * recipe.detail : 8;
    if (shape->kind == CC_SHAPE_TUBE)
        return 2.0 * recipe.detail;
    if (shape->kind == CC_SHAPE_CLUSTER)
        return shape->cluster.triangle_count;
    /* A ball takes about 6 triangles for each tolerance in its radius, and a rim takes their root. */
    double tolerances = shape->is_flat ? 0 : curved_size(shape) / recipe.tolerance;
    return shape->solid.surface_count * (2 + 3 * sqrt(tolerances)) + (shape->is_rod ? 0 : 6 * tolerances);
}

bool cc_recipe_mesh(const cc_recipe *recipe, cc_mesh *mesh)
{
    const cc_shape *shape = recipe->shape;
    cc_mesh_clear(mesh);
    if (recipe->is_cell)
        cc_mesh_cell(mesh, &shape->solid, &recipe->piece, recipe->tolerance);
    else if (shape->kind == CC_SHAPE_BALL)
        cc_mesh_ball(mesh, recipe->detail);
    else if (shape->kind == CC_SHAPE_TUBE)
        cc_mesh_tube(mesh, recipe->end_radii, recipe->detail);
    else if (shape->kind == CC_SHAPE_CLUSTER)
        cc_mesh_cluster(mesh, &shape->cluster);
    else
        cc_mesh_solid(mesh, &shape->solid, recipe->tolerance);
    return !mesh->has_failed;
}

static cc_vec steps_of(const cc_recipe *recipe, const cc_mesh *mesh)
{
    const cc_shape *shape = recipe->shape;
    double step = shape->kind == CC_SHAPE_CLUSTER ? shape->cluster.step : recipe->tolerance / 16;
    if (!recipe->is_cell && (shape->kind == CC_SHAPE_BALL || shape->kind == CC_SHAPE_TUBE))
        step = cc_min(0x1p-8,
                      (shape->kind == CC_SHAPE_BALL ? cc_ball_error : cc_tube_error)(recipe->detail) / 16);
    cc_vec steps = cc_vec_of(step, step, step);
    cc_box bounds = CC_NOWHERE;
    for (size_t i = 0; recipe->tolerance > 0 && shape->kind != CC_SHAPE_CLUSTER && i < mesh->points.count;
         i++)
        cc_box_include(&bounds, mesh->points.items[i]);
    for (int i = 0; i < 3; i++) {
        /* A cell's rounding must be small beside its overlap, even seen at a grazing angle. A rod may
         * be stretched along its axis without limit. */
        double size = cc_box_is_empty(&bounds)  ? 0
                      : shape->is_rod && i == 2 ? cc_box_half(&bounds).z
                                                : cc_largest(cc_box_half(&bounds));
        if (size > 0)
            steps.at[i] = cc_min(step, size * (recipe->is_cell ? 0x1p-17 : 0x1p-10));
        steps.at[i] = cc_power_of_two_below(steps.at[i]);
    }
    return steps;
}

cc_compact_mesh *cc_recipe_compact(const cc_recipe *recipe, cc_mesh *scratch)
{
    /* A stretched placement magnifies the error of normals, and a sharp highlight shows it. */
    return cc_recipe_mesh(recipe, scratch)
               ? cc_compact_of(scratch, steps_of(recipe, scratch), recipe->is_cell ? 8191 : 1023, NULL)
               : NULL;
}
