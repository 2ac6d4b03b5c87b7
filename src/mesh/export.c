#include "mesh/export.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/recipe.h"
#include "mesh/shortfall.h"
#include "mesh/whole_model.h"

static const uint64_t most_leaves = 1U << 28;

typedef struct exporter {
    const cc_scene *scene;
    const cc_export_options *options;
    cc_mesh local, world;
    cc_map tolerance_of_shape; /* indexes the next */
    CC_LIST(double) tolerances;
    uint64_t local_key; /* of the recipe in `local`; neighbouring leaves often share one */
    cc_mesh model;      /* likewise the last cell model's, with a material for each vertex */
    cc_vertex_paints paints;
    uint64_t model_key, most_model_triangles;
    cc_mesh_sink *sink;
    void *context;
    bool has_any;
} exporter;

/* Meshes into state->local, at a tolerance in the shape's own space. */
static bool mesh_at(exporter *state, const cc_shape *shape, double tolerance)
{
    cc_recipe recipe = cc_recipe_of_whole(&(cc_leaf){shape, .world_from_shape = CC_IDENTITY}, tolerance);
    if (recipe.key == state->local_key)
        return true;
    state->local_key = recipe.key;
    return cc_recipe_mesh(&recipe, &state->local);
}

static void measure(const cc_mesh *mesh, double *area, double *volume)
{
    *area = *volume = 0;
    for (size_t i = 0; i < mesh->corners.count; i += 3) {
        cc_vec a = mesh->points.items[mesh->corners.items[i]];
        cc_vec normal = cc_cross(cc_sub(mesh->points.items[mesh->corners.items[i + 1]], a),
                                 cc_sub(mesh->points.items[mesh->corners.items[i + 2]], a));
        *area += cc_length(normal) / 2;
        *volume += cc_dot(cc_sub(a, mesh->points.items[0]), normal) / 6;
    }
}

/* Quarters the tolerance until area and volume are within about half of `change`. The volume's error is
 * less than the tolerance times the area. Returns 0 when memory runs out. */
static double settled_tolerance(exporter *state, const cc_shape *shape, double change)
{
    enum { ENOUGH_CORNERS = 3 << 16, MOST_ROUNDS = 14, MOST_EMPTY_ROUNDS = 5 };
    double tolerance = cc_largest(cc_box_half(&shape->bounds)) / 4, last_area = 0;
    size_t last_corners = 0;
    for (int round = 0; round < MOST_ROUNDS && last_corners < ENOUGH_CORNERS; round++) {
        double area, volume;
        if (!mesh_at(state, shape, tolerance /= 4))
            return 0;
        /* An empty solid would never settle, and its grid would outgrow memory before being trimmed away. */
        if (!state->local.corners.count && round + 1 >= MOST_EMPTY_ROUNDS)
            break;
        measure(&state->local, &area, &volume);
        /* A thin shape keeps its coarsest mesh for some rounds, and that says nothing. */
        bool has_grown = 4 * state->local.corners.count > 5 * last_corners;
        if (shape->is_flat || (has_grown && fabs(area - last_area) < change * area &&
                               (!shape->solid.is_closed || tolerance * area <= change * fabs(volume))))
            break;
        last_area = area, last_corners = state->local.corners.count;
    }
    return tolerance;
}

/* Meshes at the tolerance, or finer where that would lose over 0.3% of a solid's volume. One that loses
 * much more was meant to be coarse, and so was a crowd, or a shape under 40 tolerances long. */
static bool mesh_keeping_volume(exporter *state, const cc_shape *shape, double tolerance)
{
    enum { MOST_ROUNDS = 6, CROWD = 10000 };
    const double allowed = 0.003, coarse = 0.08;
    bool may_refine = shape->kind != CC_SHAPE_CLUSTER && shape->solid.is_closed && !shape->is_flat &&
                      state->scene->root->leaf_count <= CROWD &&
                      20 * tolerance < cc_largest(cc_box_half(&shape->bounds));
    for (int round = 0; mesh_at(state, shape, tolerance); round++) {
        double shortfall = may_refine && round < MOST_ROUNDS ? cc_mesh_shortfall(&state->local) : 0;
        if (!(shortfall > allowed && shortfall < coarse))
            return true;
        tolerance *= cc_min(0.5, allowed / shortfall);
    }
    return false;
}

/* A shape made for this leaf alone must not be remembered. */
static bool mesh_shape(exporter *state, const cc_leaf *leaf, bool may_remember)
{
    if (state->options->tolerance > 0)
        return mesh_keeping_volume(state, leaf->shape, state->options->tolerance / cc_leaf_error_scale(leaf));
    const cc_box *all = &state->scene->facts.bounds;
    cc_box own = cc_box_mapped(&leaf->shape->bounds, &leaf->world_from_shape);
    bool is_speck = may_remember && 200 * cc_length(cc_box_half(&own)) < cc_length(cc_box_half(all));
    uint64_t key = cc_hash(is_speck, (uintptr_t)leaf->shape);
    uint32_t index = may_remember ? cc_map_get(&state->tolerance_of_shape, key) : CC_NONE;
    double tolerance = index < state->tolerances.count
                           ? state->tolerances.items[index]
                           : settled_tolerance(state, leaf->shape, is_speck ? 0.08 : 0.004);
    if (may_remember && index == CC_NONE &&
        !(cc_map_put(&state->tolerance_of_shape, key, (uint32_t)state->tolerances.count) &&
          cc_list_push(&state->tolerances, tolerance)))
        return false;
    return tolerance > 0 && mesh_at(state, leaf->shape, tolerance);
}

/* Meshes a solid with the box's sides as six more trims that are not drawn. */
static bool mesh_within_box(exporter *state, const cc_leaf *leaf, const cc_affine *shape_from_world)
{
    const cc_solid *solid = &leaf->shape->solid;
    size_t terms = (size_t)(cc_term_after(solid->terms) - solid->terms);
    cc_solid cut = {calloc(solid->surface_count + 6, sizeof(cc_surface)), calloc(terms + 7, sizeof(cc_term)),
                    solid->surface_count, .is_closed = false};
    bool is_done = cut.surfaces && cut.terms && solid->surface_count + 6 <= CC_MAX_SURFACES;
    cc_mesh_clear(&state->local);
    state->local_key = 0;
    if (is_done) {
        memcpy(cut.surfaces, solid->surfaces, solid->surface_count * sizeof(cc_surface));
        memcpy(cut.terms + 1, solid->terms, terms * sizeof(cc_term));
        cut.terms[0] = (cc_term){CC_ALL, (uint32_t)terms};
        for (int side = 0; side < 6; side++) {
            const cc_box *box = &state->options->box;
            cc_vec along = CC_IDENTITY.axis[side / 2];
            cc_quadric plane =
                cc_quadric_plane(cc_scale(along, (side % 2 ? box->high : box->low).at[side / 2]),
                                 cc_scale(along, side % 2 ? 1 : -1));
            plane = cc_quadric_mapped(&plane, shape_from_world, &leaf->world_from_shape);
            /* A face that lies in a side of the box is kept. */
            bool is_new = true;
            for (uint32_t i = 0; i < solid->surface_count; i++)
                is_new &= !cc_quadric_match(&solid->surfaces[i].quadric, &plane);
            if (is_new) {
                cut.terms[++cut.terms[0].value] = (cc_term){CC_INSIDE, cut.surface_count};
                cut.surfaces[cut.surface_count++].quadric = plane;
            }
        }
        cc_box within = cc_box_mapped(&state->options->box, shape_from_world);
        within = cc_box_around(cc_box_centre(&within), cc_scale(cc_box_half(&within), 1 + 1e-9));
        cc_solid_find_bounds(&cut, &within);
        cc_leaf part = {
            &(cc_shape){CC_SHAPE_SOLID, cut.bounds, .solid = cut, .is_flat = leaf->shape->is_flat},
            .world_from_shape = leaf->world_from_shape};
        is_done = cc_box_is_empty(&cut.bounds) || mesh_shape(state, &part, false);
        state->local_key = 0;
    }
    free(cut.surfaces);
    free(cut.terms);
    return is_done;
}

/* Adds what lies in the box of a triangle of a list, as Sutherland and Hodgman clip a polygon. */
static void add_clipped(cc_mesh *mesh, const uint32_t corner[3], const cc_box *box)
{
    uint32_t polygon[2][16] = {{corner[0], corner[1], corner[2]}};
    int count = 3;
    for (int side = 0; side < 6 && !mesh->has_failed; side++) {
        const uint32_t *from = polygon[side % 2];
        double limit = (side % 2 ? box->high : box->low).at[side / 2], sign = side % 2 ? 1 : -1;
        int kept = 0;
        for (int i = 0; i < count && kept < 14; i++) {
            uint32_t a = from[i], b = from[(i + 1) % count];
            double over_a = sign * (mesh->points.items[a].at[side / 2] - limit),
                   over_b = sign * (mesh->points.items[b].at[side / 2] - limit);
            double share = over_a / (over_a - over_b);
            if (over_a <= 0)
                polygon[!(side % 2)][kept++] = a;
            if (over_a * over_b < 0)
                polygon[!(side % 2)][kept++] = cc_mesh_add_vertex(
                    mesh, cc_mix(mesh->points.items[a], mesh->points.items[b], share),
                    cc_unit(cc_mix(mesh->normals.items[a], mesh->normals.items[b], share)));
        }
        count = kept;
    }
    for (int i = 2; i < count; i++)
        cc_mesh_add_triangle(mesh, polygon[0][0], polygon[0][i - 1], polygon[0][i]);
}

static bool move_to_world(exporter *state, const cc_leaf *leaf, const cc_affine *shape_from_world,
                          const cc_box *clip)
{
    const cc_mesh *local = &state->local;
    cc_mesh_clear(&state->world);
    for (size_t i = 0; i < local->points.count; i++)
        cc_mesh_add_vertex(&state->world, cc_affine_point(&leaf->world_from_shape, local->points.items[i]),
                           cc_unit(cc_affine_gradient(shape_from_world, local->normals.items[i])));
    bool is_mirrored = cc_affine_determinant(&leaf->world_from_shape) < 0;
    for (size_t i = 0; i < local->corners.count; i += 3) {
        const uint32_t *at = &local->corners.items[i],
                       corner[3] = {at[0], at[1 + is_mirrored], at[2 - is_mirrored]};
        if (clip)
            add_clipped(&state->world, corner, clip);
        else
            cc_mesh_add_triangle(&state->world, corner[0], corner[1], corner[2]);
    }
    return !state->world.has_failed;
}

static bool hand_over(exporter *state, const cc_mesh *mesh, uint32_t material, cc_error *error)
{
    state->has_any |= mesh->corners.count > 0;
    return !mesh->corners.count ||
           state->sink(state->context,
                       &(cc_surface_mesh){mesh->points.items, mesh->normals.items, mesh->corners.items,
                                          mesh->points.count, mesh->corners.count / 3, material},
                       error);
}

/* The least material from `least` on; CC_NONE if there is none. */
static uint32_t next_paint(const cc_vertex_paints *paints, uint32_t least)
{
    uint32_t next = CC_NONE;
    for (size_t i = 0; i < paints->count; i++)
        next = paints->items[i] >= least && paints->items[i] < next ? paints->items[i] : next;
    return next;
}

/* One mesh for each material. `clip` is NULL if all of the model lies in the box. */
static bool export_model(exporter *state, uint64_t number, const cc_affine *shape_from_world,
                         const cc_box *clip, cc_error *error)
{
    cc_leaf leaf = cc_scene_leaf(state->scene, number);
    double tolerance = state->options->tolerance / cc_affine_stretch(&leaf.world_from_shape, 3);
    cc_box box = clip ? cc_box_mapped(clip, shape_from_world) : CC_EVERYWHERE;
    box = cc_box_intersection(&box, &leaf.shape->bounds);
    uint64_t key =
        cc_hash_bytes(cc_hash_bytes(leaf.shape->key, &box, sizeof box), &tolerance, sizeof tolerance);
    if (key != state->model_key) {
        state->model_key = key;
        state->paints.count = 0;
        cc_mesh_clear(&state->model);
        if (!cc_box_is_empty(&box) &&
            !cc_mesh_whole_model(&state->model, &state->paints, state->scene, number, &box, tolerance,
                                 state->most_model_triangles, error))
            return false;
    }
    state->local_key = 0;
    for (uint32_t paint = 0; (paint = next_paint(&state->paints, paint)) != CC_NONE; paint++) {
        cc_mesh_select(&state->local, &state->model, &state->paints, paint);
        if (state->local.has_failed || !move_to_world(state, &leaf, shape_from_world, clip))
            return cc_fail_memory(error);
        if (clip)
            cc_mesh_select(&state->local, &state->world, NULL, 0);
        if (state->local.has_failed)
            return cc_fail_memory(error);
        if (!hand_over(state, clip ? &state->local : &state->world, paint, error))
            return false;
    }
    return true;
}

static bool export_leaf(exporter *state, uint64_t number, cc_error *error)
{
    cc_leaf leaf = cc_scene_leaf(state->scene, number);
    /* A solid's own mesher leaves it watertight. */
    leaf.shape = leaf.shape->as_solid ? leaf.shape->as_solid : leaf.shape;
    cc_affine shape_from_world;
    bool is_flattened = !cc_affine_invert(&leaf.world_from_shape, &shape_from_world);
    const cc_box *box = &state->options->box;
    cc_box bounds = cc_box_mapped(&leaf.shape->bounds, &leaf.world_from_shape),
           shown = cc_box_intersection(&bounds, box);
    if (is_flattened || cc_box_is_empty(&shown))
        return true;
    bool is_cut = !cc_is_same(bounds.low, shown.low) || !cc_is_same(bounds.high, shown.high);
    if (leaf.shape->kind == CC_SHAPE_MODEL) {
        /* A face that lies in a side of the box is kept, though its points have been rounded. */
        cc_vec spare = cc_scale(cc_vec_of(1, 1, 1), 1e-6 * cc_largest(cc_box_half(&shown)));
        cc_box clip = {cc_sub(box->low, spare), cc_add(box->high, spare)};
        return export_model(state, number, &shape_from_world, is_cut ? &clip : NULL, error);
    }
    bool is_cluster = leaf.shape->kind == CC_SHAPE_CLUSTER;
    if (!(is_cut && !is_cluster ? mesh_within_box(state, &leaf, &shape_from_world)
                                : mesh_shape(state, &leaf, true)) ||
        !move_to_world(state, &leaf, &shape_from_world, is_cut && is_cluster ? box : NULL))
        return cc_fail(error, "a shape needs more triangles than fit in memory; allow a larger tolerance");
    return hand_over(state, &state->world, leaf.material, error);
}

static void free_exporter(exporter *state)
{
    cc_mesh_free(&state->model);
    free(state->paints.items);
    cc_mesh_free(&state->local);
    cc_map_free(&state->tolerance_of_shape);
    free(state->tolerances.items);
    cc_mesh_free(&state->world);
}

bool cc_leaf_export(const cc_scene *scene, uint64_t number, const cc_export_options *options,
                    uint64_t most_model_triangles, cc_mesh_sink *sink, void *context, cc_error *error)
{
    exporter state = {.scene = scene,
                      .options = options,
                      .most_model_triangles = most_model_triangles,
                      .sink = sink,
                      .context = context};
    bool is_done = export_leaf(&state, number, error);
    free_exporter(&state);
    return is_done;
}

bool cc_scene_export(const cc_scene *scene, const cc_export_options *options, cc_mesh_sink *sink,
                     void *context, cc_error *error)
{
    if (!scene->facts.is_bounded && !cc_box_is_finite(&options->box))
        return cc_fail(error, "the world is unbounded, so a mesh of it needs a box");
    if (scene->root->leaf_count > most_leaves)
        return cc_fail(error, "the world has more than 2^28 shapes, too many to write as a mesh");
    exporter state = {.scene = scene, .options = options, .sink = sink, .context = context};
    bool is_going = true;
    for (uint64_t number = 0; is_going && number < scene->root->leaf_count; number++)
        is_going = export_leaf(&state, number, error);
    free_exporter(&state);
    return is_going && (state.has_any || !cc_box_is_finite(&options->box) ||
                        cc_fail(error, "no surface lies within the box"));
}
