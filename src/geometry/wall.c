#include "geometry/wall.h"

double cc_torus_value(const cc_torus *torus, cc_vec point)
{
    cc_vec own = cc_affine_point(&torus->own_from_outer, point);
    double out = (sqrt(own.x * own.x + own.y * own.y) - torus->radius) / torus->across,
           up = own.z / torus->along;
    return out * out + up * up - 1;
}

cc_vec cc_wall_gradient(const cc_wall *wall, cc_vec point)
{
    if (wall->kind != CC_WALL_TORUS)
        return cc_quadric_gradient(&wall->quadric, point);
    const cc_torus *torus = &wall->torus;
    cc_vec own = cc_affine_point(&torus->own_from_outer, point);
    double from_axis = sqrt(own.x * own.x + own.y * own.y);
    double slope = from_axis > 0 ? 2 * (1 - torus->radius / from_axis) / (torus->across * torus->across) : 0;
    return cc_affine_gradient(&torus->own_from_outer, cc_vec_of(slope * own.x, slope * own.y,
                                                                2 * own.z / (torus->along * torus->along)));
}

cc_wall cc_wall_mapped(const cc_wall *in_a, const cc_affine *b_from_a, const cc_affine *a_from_b)
{
    cc_wall in_b = *in_a;
    if (in_a->kind == CC_WALL_TORUS)
        in_b.torus.own_from_outer = cc_affine_compose(&in_a->torus.own_from_outer, a_from_b);
    else
        in_b.quadric = cc_quadric_mapped(&in_a->quadric, b_from_a, a_from_b);
    return in_b;
}

/* Equal tori may be turned about their axes, or scaled in their own spaces, so compare where points lie. */
static bool are_tori_alike(const cc_torus *first, const cc_torus *second)
{
    cc_affine outer_from_own;
    if (!cc_affine_invert(&first->own_from_outer, &outer_from_own))
        return false;
    double rounding = 1e-12 * (first->radius + first->across + cc_largest(first->own_from_outer.origin)) /
                      cc_min(first->across, first->along);
    for (int i = 0; i < 16; i++) {
        double out = first->radius + first->across * fabs(cos(i));
        cc_vec own = cc_vec_of(out * cos(2.4 * i), out * sin(2.4 * i), first->along * sin(i));
        if (!(fabs(cc_torus_value(second, cc_affine_point(&outer_from_own, own))) <= rounding))
            return false;
    }
    return true;
}

int cc_wall_match(const cc_wall *first, const cc_wall *second)
{
    if (first->kind != second->kind)
        return 0;
    return first->kind == CC_WALL_TORUS ? are_tori_alike(&first->torus, &second->torus)
                                        : cc_quadric_match(&first->quadric, &second->quadric);
}

/* A torus's value along a line in its own space, or a cubic in the distance along that line. */
typedef struct curve {
    const cc_torus *torus;
    cc_vec start, direction;
    double cubic[4];
} curve;

static double curve_at(const curve *f, double t)
{
    if (!f->torus)
        return ((f->cubic[3] * t + f->cubic[2]) * t + f->cubic[1]) * t + f->cubic[0];
    cc_vec own = cc_add_scaled(f->start, f->direction, t);
    double out = sqrt(own.x * own.x + own.y * own.y) - f->torus->radius;
    return out * out + own.z * own.z - f->torus->across * f->torus->across;
}

/* Finds a root between each two breaks where the sign changes, by the Illinois form of false position. */
static int roots_between(const curve *f, const double *breaks, int break_count, double precision,
                         double *roots)
{
    int count = 0;
    for (int i = 0; i + 1 < break_count; i++) {
        double t[2] = {breaks[i], breaks[i + 1]}, value[2] = {curve_at(f, t[0]), curve_at(f, t[1])};
        if ((value[0] > 0) == (value[1] > 0))
            continue;
        bool rises = value[1] > 0;
        double next = t[0];
        for (int round = 0, last_side = -1; round < 100 && t[1] - t[0] > precision; round++) {
            next = t[0] + (t[1] - t[0]) * value[0] / (value[0] - value[1]);
            double found = curve_at(f, next);
            if (found == 0)
                break;
            int side = (found > 0) == rises;
            if (side == last_side)
                value[!side] /= 2;
            t[side] = next;
            value[side] = found;
            last_side = side;
        }
        roots[count++] = next;
    }
    return count;
}

/* The turning points of the torus's quartic lie between its roots. The roots themselves are then found on the
 * unsquared form, which is better conditioned, and has no false sheet where the ring overlaps itself. */
static int torus_crossings(const cc_torus *torus, cc_vec start, cc_vec direction, double *out)
{
    cc_vec p = cc_affine_point(&torus->own_from_outer, start),
           d = cc_affine_direction(&torus->own_from_outer, direction);
    p.z *= torus->across / torus->along;
    d.z *= torus->across / torus->along;
    double speed = cc_length(d), reach = 1.001 * (torus->radius + torus->across);
    d = cc_unit(d);
    double shift = -cc_dot(p, d);
    p = cc_add_scaled(p, d, shift);
    if (!(speed > 0 && cc_length(p) < reach) || fabs(p.z) > torus->across + reach * fabs(d.z))
        return 0;
    /* The quartic is (tt + k)^2 - 4 RR (xx + yy). */
    double ring = torus->radius * torus->radius, k = cc_dot(p, p) + ring - torus->across * torus->across;
    double linear = k - 2 * ring * (d.x * d.x + d.y * d.y);
    const curve slope = {.cubic = {-2 * ring * (p.x * d.x + p.y * d.y), linear, 0, 1}};
    double bend = cc_min(sqrt(cc_max(-linear / 3, 0)), reach), breaks[5] = {-reach};
    int count = 1 + roots_between(&slope, (const double[4]){-reach, -bend, bend, reach}, 4, 1e-12 * reach,
                                  breaks + 1);
    breaks[count++] = reach;
    count = roots_between(&(curve){torus, p, d, {0}}, breaks, count, 4e-16 * reach, out);
    for (int i = 0; i < count; i++)
        out[i] = (out[i] + shift) / speed;
    return count;
}

int cc_wall_crossings(const cc_wall *wall, cc_vec start, cc_vec direction,
                      double out[static CC_MOST_CROSSINGS])
{
    return wall->kind == CC_WALL_TORUS ? torus_crossings(&wall->torus, start, direction, out)
                                       : cc_quadric_crossings(&wall->quadric, start, direction, out);
}

static double torus_extreme(const cc_torus *torus, const cc_box *own, double (*size)(double, double))
{
    double nearest = hypot(cc_least_size(own->low.x, own->high.x), cc_least_size(own->low.y, own->high.y));
    double farthest = hypot(cc_most_size(own->low.x, own->high.x), cc_most_size(own->low.y, own->high.y));
    return hypot(size(nearest - torus->radius, farthest - torus->radius) / torus->across,
                 size(own->low.z, own->high.z) / torus->along) -
           1;
}

cc_truth cc_wall_side(const cc_wall *wall, const cc_box *box)
{
    double least, most;
    if (wall->kind == CC_WALL_TORUS) {
        cc_box own = cc_box_mapped(box, &wall->torus.own_from_outer);
        least = torus_extreme(&wall->torus, &own, cc_least_size);
        most = torus_extreme(&wall->torus, &own, cc_most_size);
    } else {
        cc_quadric_range_anywhere(&wall->quadric, box, &least, &most);
    }
    return most <= 0 ? CC_YES : least >= 0 ? CC_NO : CC_MAYBE;
}

cc_box cc_wall_tighten(const cc_wall *wall, bool is_inside, const cc_box *box)
{
    if (wall->kind != CC_WALL_TORUS) {
        cc_quadric side = cc_quadric_scaled(&wall->quadric, is_inside ? 1 : -1);
        return cc_quadric_tighten(&side, box);
    }
    const cc_torus *torus = &wall->torus;
    cc_affine map;
    if (!is_inside || !cc_affine_invert(&torus->own_from_outer, &map))
        return *box;
    cc_vec half;
    for (int i = 0; i < 3; i++) {
        double flat = hypot(map.axis[0].at[i], map.axis[1].at[i]);
        half.at[i] = flat * torus->radius + hypot(flat * torus->across, map.axis[2].at[i] * torus->along);
    }
    cc_box bounds = cc_box_around(map.origin, half);
    return cc_box_intersection(box, &bounds);
}
