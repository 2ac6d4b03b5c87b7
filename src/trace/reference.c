#include "trace/reference.h"

/* Just beside the point, along the ray, so that a ray through an edge is decided one way for both faces. */
static cc_truth side_at(const cc_quadric *q, cc_vec start, cc_vec direction, double t, bool counts_ties)
{
    double roots[2];
    int count = cc_quadric_crossings(q, start, direction, roots);
    double a = cc_dot(direction, cc_quadric_apply(q, direction));
    bool is_inside = count == 1 ? cc_dot(direction, cc_quadric_gradient(q, start)) > 0
                     : a != 0   ? a < 0
                                : cc_quadric_value(q, start) <= 0;
    for (int i = 0; i < count; i++)
        is_inside ^= counts_ties ? roots[i] <= t : roots[i] < t;
    return is_inside ? CC_YES : CC_NO;
}

static void cast_at_solid(const cc_solid *solid, cc_vec start, cc_vec direction, uint64_t leaf,
                          cc_ray_hit *best)
{
    for (uint32_t face = 0; face < solid->surface_count; face++) {
        double roots[2];
        int count = solid->surfaces[face].is_drawn
                        ? cc_quadric_crossings(&solid->surfaces[face].quadric, start, direction, roots)
                        : 0;
        for (int i = 0; i < count; i++) {
            if (!(roots[i] > 0 && roots[i] < best->t))
                continue;
            cc_truth inside[CC_MAX_SURFACES];
            bool faces_out;
            for (uint32_t other = 0; other < solid->surface_count; other++)
                inside[other] =
                    side_at(&solid->surfaces[other].quadric, start, direction, roots[i], other < face);
            if (cc_solid_face_truth(solid, face, inside, &faces_out) == CC_YES)
                *best = (cc_ray_hit){roots[i], leaf, face};
        }
    }
}

/* Möller and Trumbore, "Fast, minimum storage ray-triangle intersection" (1997). */
static void cast_at_cluster(const cc_cluster *cluster, cc_vec start, cc_vec direction, uint64_t leaf,
                            cc_ray_hit *best)
{
    for (uint32_t face = 0; face < cluster->triangle_count; face++) {
        const cc_vec *corner = &cluster->points[3 * face];
        cc_vec first = cc_sub(corner[1], corner[0]), second = cc_sub(corner[2], corner[0]),
               offset = cc_sub(start, corner[0]);
        cc_vec p = cc_cross(direction, second), q = cc_cross(offset, first);
        double determinant = cc_dot(p, first);
        double u = cc_dot(p, offset) / determinant, v = cc_dot(q, direction) / determinant,
               t = cc_dot(q, second) / determinant;
        if (u >= 0 && v >= 0 && u + v <= 1 && t > 0 && t < best->t)
            *best = (cc_ray_hit){t, leaf, face};
    }
}

cc_ray_hit cc_reference_cast(const cc_scene *scene, cc_vec start, cc_vec direction)
{
    cc_ray_hit best = {.t = INFINITY};
    for (uint64_t number = 0; number < scene->root->leaf_count; number++) {
        cc_leaf leaf = cc_scene_leaf(scene, number);
        cc_affine map;
        cc_affine_invert(&leaf.world_from_shape, &map);
        cc_vec local_start = cc_affine_direction(&map, cc_sub(start, leaf.world_from_shape.origin));
        cc_vec local_direction = cc_affine_direction(&map, direction);
        if (leaf.shape->kind == CC_SHAPE_CLUSTER)
            cast_at_cluster(&leaf.shape->cluster, local_start, local_direction, number, &best);
        else
            cast_at_solid(&leaf.shape->solid, local_start, local_direction, number, &best);
    }
    return best;
}
