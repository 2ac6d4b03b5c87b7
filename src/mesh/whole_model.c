#include "mesh/whole_model.h"

#include "mesh/brick.h"
#include "mesh/faceted.h"
#include "universe/branch.h"

enum { MOST_TRIANGLES = 1 << 23, MOST_BY_DEFAULT = 1 << 20 };

/* Gives the smallest circle 32 sides, which keeps its length within 0.2%. */
static double fine_tolerance(const cc_cell_model *model, double size)
{
    double tolerance = size / 1024;
    for (uint32_t i = 0; i < model->universe_count; i++) {
        for (uint32_t j = 0; j < model->universes[i]->wall_count; j++) {
            double radii[2];
            cc_wall_radii(&model->universes[i]->walls[j], radii);
            double radius = radii[1] > 0 ? radii[1] : radii[0];
            tolerance = radius > 0 ? cc_min(tolerance, radius / 128) : tolerance;
        }
    }
    return cc_max(tolerance, size * 0x1p-19);
}

static cc_vec unfolded_normal(const cc_compact_mesh *mesh, size_t vertex)
{
    double x = (double)mesh->normals[2 * vertex] / mesh->normal_max,
           y = (double)mesh->normals[2 * vertex + 1] / mesh->normal_max, z = 1 - fabs(x) - fabs(y);
    return cc_unit(z < 0 ? cc_vec_of(copysign(1 - fabs(y), x), copysign(1 - fabs(x), y), z)
                         : cc_vec_of(x, y, z));
}

static void add_piece(cc_mesh *mesh, cc_vertex_paints *paints, const cc_compact_mesh *piece, cc_vec offset)
{
    uint32_t first = (uint32_t)mesh->points.count;
    for (size_t i = 0; i < piece->vertex_count; i++) {
        cc_vec point = cc_add(piece->origin, offset);
        for (int axis = 0; axis < 3; axis++)
            point.at[axis] += piece->positions[3 * i + (size_t)axis] * piece->step.at[axis];
        cc_mesh_add_vertex(mesh, point, unfolded_normal(piece, i));
        mesh->has_failed |= !cc_list_push(paints, piece->materials[i]);
    }
    for (const uint32_t *at = piece->corners; at < piece->corners + 3 * (size_t)piece->triangle_count;
         at += 3)
        cc_mesh_add_triangle(mesh, first + at[0], first + at[1], first + at[2]);
}

/* With no tolerance given, it grows coarser until the mesh is of a sensible size. */
static cc_brick_outcome make(cc_brick *brick, const cc_scene *scene, cc_brick_order order, const cc_box *box)
{
    double size = cc_largest(cc_box_half(box));
    bool may_coarsen = order.tolerance == 0;
    uint64_t most = order.most_triangles ? order.most_triangles : MOST_TRIANGLES;
    order.tolerance = may_coarsen ? fine_tolerance(cc_scene_leaf(scene, order.leaf).shape->model, size)
                                  : cc_min(order.tolerance, size);
    for (;; order.tolerance *= 8) {
        may_coarsen &= order.tolerance < size / 1024;
        order.most_triangles = may_coarsen ? MOST_BY_DEFAULT : most;
        order.box = cc_box_grown(box, 2 * order.tolerance);
        cc_brick_outcome outcome = cc_brick_make(brick, scene, &order, NULL);
        if (outcome != CC_BRICK_TOO_DENSE || !may_coarsen)
            return outcome;
    }
}

bool cc_mesh_whole_model(cc_mesh *mesh, cc_vertex_paints *paints, const cc_scene *scene, uint64_t leaf,
                         const cc_box *box, double tolerance, uint64_t most_triangles, cc_error *error)
{
    if (!(cc_largest(cc_box_half(box)) > 0))
        return true;
    cc_brick brick = {0};
    cc_brick_outcome outcome = make(
        &brick, scene, (cc_brick_order){leaf, .tolerance = tolerance, .most_triangles = most_triangles}, box);
    double step = 0;
    for (size_t i = 0; i < brick.pieces.count; i++) {
        const cc_compact_mesh *piece = brick.meshes.items[brick.pieces.items[i].mesh].mesh;
        add_piece(mesh, paints, piece, brick.pieces.items[i].offset);
        step = cc_max(step, cc_largest(piece->step));
    }
    cc_brick_free(&brick);
    if (outcome == CC_BRICK_TOO_DENSE && most_triangles)
        return cc_fail(error, "a model needs more than %llu triangles; allow a larger tolerance",
                       (unsigned long long)most_triangles);
    if (outcome == CC_BRICK_TOO_DENSE)
        return cc_fail(error,
                       "a model needs more than about %d million triangles; allow a larger --tolerance, or "
                       "take a part of it with --box",
                       MOST_TRIANGLES / 1000000);
    return (outcome == CC_BRICK_MADE && !mesh->has_failed && cc_mesh_weld(mesh, paints, 2 * step)) ||
           cc_fail_shortfall(error);
}

void cc_mesh_select(cc_mesh *part, const cc_mesh *mesh, const cc_vertex_paints *paints, uint32_t paint)
{
    cc_mesh_clear(part);
    for (size_t i = 0; i < mesh->corners.count; i += 3) {
        const uint32_t *at = &mesh->corners.items[i];
        if (paints && paints->items[*at] != paint)
            continue;
        uint32_t corners[3];
        for (int j = 0; j < 3; j++)
            corners[j] = cc_mesh_share_vertex(part, mesh->points.items[at[j]], mesh->normals.items[at[j]]);
        cc_mesh_add_triangle(part, corners[0], corners[1], corners[2]);
    }
}
