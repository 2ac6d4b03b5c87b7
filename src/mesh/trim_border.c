#include "mesh/trim_border.h"

enum { DEEPEST_BORDER = 9 };

/* Exactly zero within rounding of the surface, and zero counts as inside. */
static double snapped_value(const cc_trimmer *trimmer, const cc_quadric *q, cc_vec point)
{
    double value = cc_quadric_value(q, point);
    double rounding = 1e-7 * trimmer->tolerance + 1e-15 * (cc_largest(point) + cc_largest(q->origin));
    return fabs(value) <= rounding * cc_largest(cc_quadric_gradient(q, point)) ? 0 : value;
}

double cc_cutter_value_at(const cc_cutter *cut, const cc_trim_point *at)
{
    return snapped_value(cut->trimmer, cut->quadric, at->point);
}

static cc_trim_point lifted(const cc_trimmer *trimmer, cc_vec point)
{
    return (cc_trim_point){trimmer->is_lifting ? cc_chart_lift(trimmer->chart, point) : point,
                           {CC_NO_TRIM, CC_NO_TRIM}};
}

/* Newton's method, along the face, onto the border of an earlier trim. False if it does not settle nearby. */
static bool move_to_border(const cc_trimmer *trimmer, uint16_t trim, double reach, cc_vec *point)
{
    const cc_quadric *q = cc_trimmer_quadric(trimmer, trim);
    cc_vec moved = *point;
    for (int round = 0; round < 8 && cc_distance(moved, *point) <= reach; round++) {
        double value = snapped_value(trimmer, q, moved);
        if (value == 0) {
            *point = moved;
            return true;
        }
        cc_vec normal = cc_unit(cc_quadric_gradient(cc_trimmer_quadric(trimmer, trimmer->face), moved)),
               slope = cc_quadric_gradient(q, moved);
        slope = cc_add_scaled(slope, normal, -cc_dot(slope, normal));
        moved = cc_chart_lift(trimmer->chart, cc_add_scaled(moved, slope, -value / cc_dot(slope, slope)));
    }
    return false;
}

/* An edge along a border follows that border, so that a corner lies on all three surfaces. */
static cc_trim_point along_edge(const cc_trimmer *trimmer, const cc_trim_point *a, const cc_trim_point *b,
                                double share)
{
    cc_trim_point result = lifted(trimmer, cc_mix(a->point, b->point, share));
    for (int i = 0; i < 2 && trimmer->is_lifting; i++) {
        if (a->on[i] != CC_NO_TRIM && (a->on[i] == b->on[0] || a->on[i] == b->on[1]) &&
            move_to_border(trimmer, a->on[i], 4 * trimmer->tolerance, &result.point)) {
            result.on[0] = a->on[i];
            break;
        }
    }
    return result;
}

bool cc_cutter_find_dip(const cc_cutter *cut, const cc_trim_point *a, const cc_trim_point *b, double *halfway,
                        cc_trim_point *dip)
{
    if (cc_comes_before(b->point, a->point))
        return cc_cutter_find_dip(cut, b, a, halfway, dip);
    cc_trim_point middle = along_edge(cut->trimmer, a, b, 0.5);
    double first = cc_cutter_value_at(cut, a), last = cc_cutter_value_at(cut, b);
    *halfway = cc_cutter_value_at(cut, &middle);
    if ((first > 0) != (last > 0))
        return false;
    double curve = 2 * (first + last - 2 * *halfway), share = (first - last + curve) / (2 * curve);
    if (share > 1e-9 && share < 1 - 1e-9) {
        *dip = fabs(share - 0.5) < 1e-9 ? middle : along_edge(cut->trimmer, a, b, share);
        if (first > 0 ? cc_cutter_value_at(cut, dip) < 0 : cc_cutter_value_at(cut, dip) > 0)
            return true;
    }
    *dip = middle;
    return first > 0 ? *halfway < 0 : *halfway > 0;
}

bool cc_cutter_find_pit(const cc_cutter *cut, const cc_trim_point corner[3], const double value[3],
                        const double halfway[3], cc_trim_point *pit)
{
    double ss = 2 * (value[0] + value[1] - 2 * halfway[0]), tt = 2 * (value[0] + value[2] - 2 * halfway[2]);
    double st = 2 * (value[0] + halfway[1] - halfway[0] - halfway[2]);
    double s1 = (value[1] - value[0] - ss) / 2, t1 = (value[2] - value[0] - tt) / 2,
           determinant = ss * tt - st * st;
    double s = (st * t1 - tt * s1) / determinant, t = (st * s1 - ss * t1) / determinant;
    if (!(determinant > 0 && s > 0 && t > 0 && s + t < 1))
        return false;
    *pit = lifted(cut->trimmer, cc_add_scaled(cc_mix(corner[0].point, corner[1].point, s),
                                              cc_sub(corner[2].point, corner[0].point), t));
    return value[0] > 0 ? cc_cutter_value_at(cut, pit) < 0 : cc_cutter_value_at(cut, pit) > 0;
}

static cc_trim_point marked(const cc_cutter *cut, cc_trim_point at)
{
    if (at.on[0] != cut->index)
        at.on[at.on[0] != CC_NO_TRIM] = cut->index;
    return at;
}

cc_trim_point cc_cutter_find_crossing(const cc_cutter *cut, const cc_trim_point *inner,
                                      const cc_trim_point *outer)
{
    double share[2] = {0, 1}, value[2] = {cc_cutter_value_at(cut, inner), cc_cutter_value_at(cut, outer)};
    cc_trim_point at = *inner;
    if (value[0] == 0) {
        /* The edge starts on the border, but may go inside before it comes out. */
        cc_trim_point middle = along_edge(cut->trimmer, inner, outer, 0.5);
        double curve = 2 * value[1] - 4 * cc_cutter_value_at(cut, &middle);
        share[0] = (curve - value[1]) / (2 * curve);
        if (!(curve > value[1]))
            return marked(cut, at);
        middle = along_edge(cut->trimmer, inner, outer, share[0]);
        if (!((value[0] = cc_cutter_value_at(cut, &middle)) < 0))
            return marked(cut, at);
    }
    for (int round = 0, last_side = -1; round < 100 && share[1] - share[0] > 1e-15; round++) {
        double next = (share[0] * value[1] - share[1] * value[0]) / (value[1] - value[0]);
        at = along_edge(cut->trimmer, inner, outer, next);
        double found = cc_cutter_value_at(cut, &at);
        if (found == 0)
            break;
        int side = found > 0;
        if (side == last_side)
            value[!side] /= 2;
        share[side] = next;
        value[side] = found;
        last_side = side;
    }
    return marked(cut, at);
}

/* Where a line from `start`, in the triangle's plane, leaves it. */
static cc_vec exit_of(const cc_trim_point corner[3], cc_vec normal, cc_vec start, cc_vec direction)
{
    double reach = INFINITY;
    for (int i = 0; i < 3; i++) {
        cc_vec outward = cc_cross(cc_sub(corner[(i + 1) % 3].point, corner[i].point), normal);
        double speed = cc_dot(direction, outward);
        if (speed > 0)
            reach = cc_min(reach, cc_dot(cc_sub(corner[i].point, start), outward) / speed);
    }
    return cc_add_scaled(start, direction, isfinite(reach) ? cc_max(reach, 0) : 0);
}

/* Whether a later trim passes through the sliver between a chord and its arc, as the far side of a thin
 * wall does, or the border at a corner. It would put points there, on the wrong side of this one. */
static bool hides_later_border(const cc_cutter *cut, const cc_vec sliver[4])
{
    const cc_trimmer *trimmer = cut->trimmer;
    for (uint32_t i = cut->position + 1; i < trimmer->trim_count; i++) {
        double least = 0, most = 0;
        for (int j = 0; j < 4; j++) {
            double value = snapped_value(trimmer, cc_trimmer_quadric(trimmer, trimmer->trims[i]), sliver[j]);
            least = cc_min(least, value);
            most = cc_max(most, value);
        }
        if (least < 0 && most > 0)
            return true;
    }
    return false;
}

void cc_cutter_follow_border(const cc_cutter *cut, const cc_trim_point corner[3], cc_trim_point from,
                             cc_trim_point to, int depth, cc_trim_border *points)
{
    const cc_trimmer *trimmer = cut->trimmer;
    cc_vec chord = cc_sub(to.point, from.point), centre = cc_mix(from.point, to.point, 0.5);
    cc_trim_point middle = lifted(trimmer, centre), arc = middle;
    double value = cc_cutter_value_at(cut, &middle);
    bool is_found = depth < DEEPEST_BORDER && cc_largest(chord) > 0;
    if (is_found && value != 0) {
        cc_vec normal = cc_unit(
            cc_cross(cc_sub(corner[1].point, corner[0].point), cc_sub(corner[2].point, corner[0].point)));
        bool is_left = (value > 0) == (cc_cutter_value_at(cut, &corner[0]) > 0);
        cc_trim_point edge = lifted(trimmer, exit_of(corner, normal, middle.point,
                                                     cc_scale(cc_cross(normal, chord), is_left ? -1 : 1)));
        double at_edge = cc_cutter_value_at(cut, &edge);
        /* Lifting can leave a border that grazes the triangle's edge just beyond it. */
        if (value * at_edge > 0) {
            edge = lifted(trimmer, cc_add_scaled(edge.point, cc_unit(cc_cross(normal, chord)),
                                                 (is_left ? -1 : 1) * trimmer->tolerance / 4));
            at_edge = cc_cutter_value_at(cut, &edge);
        }
        is_found = value * at_edge <= 0;
        if (is_found)
            arc = at_edge == 0 ? edge
                  : value < 0  ? cc_cutter_find_crossing(cut, &middle, &edge)
                               : cc_cutter_find_crossing(cut, &edge, &middle);
    }
    double bow = is_found ? cc_length(cc_cross(cc_unit(chord), cc_sub(arc.point, centre))) : 0;
    if (bow > trimmer->tolerance * (1 + 1e-9) ||
        (bow > trimmer->tolerance / 1024 &&
         hides_later_border(cut, (const cc_vec[4]){from.point, to.point, middle.point, arc.point}))) {
        cc_cutter_follow_border(cut, corner, from, marked(cut, arc), depth + 1, points);
        cc_cutter_follow_border(cut, corner, marked(cut, arc), to, depth + 1, points);
    } else if (!cc_list_push(points, to)) {
        trimmer->out->has_failed = true;
    }
}
