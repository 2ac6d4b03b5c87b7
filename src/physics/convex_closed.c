/* The gaps that have closed forms. */
#include "physics/convex_gap.h"

static bool against_half_space(const cc_convex *first, const cc_convex *ground, cc_core_gap *found)
{
    cc_vec normal = ground->half, lowest = cc_convex_farthest(first, cc_scale(normal, -1));
    *found = (cc_core_gap){normal, lowest, cc_dot(cc_sub(lowest, ground->centre), normal)};
    return true;
}

static double share_along(cc_vec edge, cc_vec offset)
{
    double square = cc_dot(edge, edge);
    return square > 0 ? cc_clamp(cc_dot(edge, offset) / square, 0, 1) : 0;
}

/* False where they all but cross, which leaves the normal to rounding. */
static bool between_segments(const cc_vec *first, const cc_vec *second, cc_core_gap *found)
{
    cc_vec u = cc_sub(first[1], first[0]), v = cc_sub(second[1], second[0]),
           offset = cc_sub(first[0], second[0]);
    cc_vec across = cc_cross(u, v);
    double square = cc_dot(across, across);
    double s = square > 0 ? cc_clamp(cc_dot(cc_cross(v, offset), across) / square, 0, 1) : 0;
    double t = share_along(v, cc_add_scaled(offset, u, s));
    s = share_along(u, cc_sub(cc_scale(v, t), offset));
    cc_vec between = cc_add_scaled(cc_add_scaled(offset, u, s), v, -t);
    double gap = cc_length(between);
    if (!(gap > 1e-4 * (cc_largest(u) + cc_largest(v))))
        return false;
    *found = (cc_core_gap){cc_scale(between, 1 / gap), cc_add_scaled(first[0], u, s), gap};
    return true;
}

static bool point_and_triangle(cc_vec point, const cc_vec *corners, cc_core_gap *found)
{
    cc_simplex simplex;
    simplex.count = 3;
    for (int i = 0; i < 3; i++)
        simplex.corners[i] = (cc_difference){cc_sub(point, corners[i]), point};
    cc_simplex_reduce(&simplex);
    *found = (cc_core_gap){simplex.normal, point, simplex.distance};
    return simplex.count == 3 || simplex.distance > 1e-9 * cc_largest(simplex.corners[0].point);
}

/* A box whose axes are at right angles. */
typedef struct block {
    cc_vec axis[3], half, centre;
} block;

static bool read_block(const cc_convex *box, block *out)
{
    out->centre = box->map.origin;
    for (int i = 0; i < 3; i++) {
        out->half.at[i] = cc_length(box->map.axis[i]);
        out->axis[i] = cc_scale(box->map.axis[i], 1 / out->half.at[i]);
    }
    return cc_largest(cc_vec_of(cc_dot(out->axis[0], out->axis[1]), cc_dot(out->axis[1], out->axis[2]),
                                cc_dot(out->axis[2], out->axis[0]))) < 1e-13;
}

static bool point_and_block(cc_vec point, const block *box, cc_core_gap *found)
{
    cc_vec beyond = {{0, 0, 0}};
    *found = (cc_core_gap){.on_first = point, .gap = -INFINITY};
    for (int i = 0; i < 3; i++) {
        double along = cc_dot(cc_sub(point, box->centre), box->axis[i]), gap = fabs(along) - box->half.at[i];
        cc_vec outward = cc_scale(box->axis[i], copysign(1, along));
        beyond = cc_add_scaled(beyond, outward, cc_max(gap, 0));
        if (gap > found->gap)
            *found = (cc_core_gap){outward, point, gap};
    }
    double distance = cc_length(beyond);
    if (distance > 0)
        *found = (cc_core_gap){cc_scale(beyond, 1 / distance), point, distance};
    return true;
}

/* Anything that lies over a face of a box, outside it or not far in, meets it as it would a half-space. */
static bool over_block(const cc_convex *first, const block *box, double within, cc_core_gap *found)
{
    cc_vec offset = cc_sub(first->centre, box->centre);
    int up = 0;
    double most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double height = fabs(cc_dot(offset, box->axis[i])) - box->half.at[i];
        up = height > most ? i : up;
        most = cc_max(most, height);
    }
    cc_vec normal = cc_scale(box->axis[up], copysign(1, cc_dot(offset, box->axis[up])));
    cc_vec lowest = cc_convex_farthest(first, cc_scale(normal, -1)),
           from_centre = cc_sub(lowest, box->centre);
    *found = (cc_core_gap){normal, lowest, cc_dot(from_centre, normal) - box->half.at[up]};
    if (found->gap > within)
        return true;
    /* If that point is at least as deep under every other face, no shorter move takes it out. */
    double depth = cc_max(-found->gap, 0);
    for (int i = 0; i < 3; i++)
        if (i != up && fabs(cc_dot(from_centre, box->axis[i])) + depth > box->half.at[i])
            return false;
    return depth <= box->half.at[up];
}

static bool in_this_order(const cc_convex *first, const cc_convex *second, double within, cc_core_gap *found)
{
    if (second->kind == CC_CONVEX_TRIANGLE)
        return cc_convex_is_ball(first) && point_and_triangle(first->points[0], second->points, found);
    block box;
    if (second->kind != CC_CONVEX_BOX || !read_block(second, &box))
        return false;
    return cc_convex_is_ball(first) ? point_and_block(first->points[0], &box, found)
                                    : over_block(first, &box, within, found);
}

static bool swap_sides(cc_core_gap *found)
{
    found->on_first = cc_add_scaled(found->on_first, found->normal, -found->gap);
    found->normal = cc_scale(found->normal, -1);
    return true;
}

bool cc_convex_closed_gap(const cc_convex *first, const cc_convex *second, double within, cc_core_gap *found)
{
    if (second->kind == CC_CONVEX_HALF_SPACE)
        return against_half_space(first, second, found);
    if (first->kind == CC_CONVEX_HALF_SPACE)
        return against_half_space(second, first, found) && swap_sides(found);
    if (first->kind == CC_CONVEX_SEGMENT && second->kind == CC_CONVEX_SEGMENT)
        return between_segments(first->points, second->points, found);
    return in_this_order(first, second, within, found) ||
           (in_this_order(second, first, within, found) && swap_sides(found));
}
