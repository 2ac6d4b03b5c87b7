#include "geometry/canonical.h"

/* Coefficients this much smaller than their peers are rounding errors. */
static const double negligible = 1e-13;

/* The quadric along its principal axes: the sum of curve[i]*x*x + 2*slope[i]*x, plus `level`. */
typedef struct principal {
    cc_vec axis[3], centre;
    double curve[3], slope[3], level;
} principal;

/* Jacobi's method: each rotation clears one off-diagonal entry. */
static principal diagonalise(const cc_quadric *q)
{
    principal p = {.axis = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, .centre = q->origin, .level = q->c};
    for (int turn = 0; turn < 24 && cc_largest(q->crosses) != 0; turn++) {
        cc_vec *u = &p.axis[turn % 3], *v = &p.axis[(turn + 1) % 3], old = *u;
        double across = cc_dot(*u, cc_quadric_apply(q, *v));
        if (across == 0)
            continue;
        double gap = cc_dot(*u, cc_quadric_apply(q, *u)) - cc_dot(*v, cc_quadric_apply(q, *v));
        double angle = 0.5 * atan(2 * across / gap);
        *u = cc_add_scaled(cc_scale(old, cos(angle)), *v, sin(angle));
        *v = cc_add_scaled(cc_scale(*v, cos(angle)), old, -sin(angle));
    }
    for (int i = 0; i < 3; i++) {
        p.curve[i] = cc_dot(p.axis[i], cc_quadric_apply(q, p.axis[i]));
        p.slope[i] = cc_dot(p.axis[i], q->b);
    }
    return p;
}

/* Completes the square along each curved axis, and clears what is only rounding. */
static void centre_on_curves(principal *p)
{
    double largest = cc_largest(cc_vec_of(p->curve[0], p->curve[1], p->curve[2]));
    double slope_size =
        cc_largest(cc_vec_of(p->slope[0], p->slope[1], p->slope[2])) + sqrt(largest * fabs(p->level));
    double level_size = fabs(p->level);
    for (int i = 0; i < 3; i++) {
        if (fabs(p->curve[i]) <= negligible * largest) {
            p->curve[i] = 0;
            if (fabs(p->slope[i]) <= negligible * slope_size)
                p->slope[i] = 0;
            continue;
        }
        double offset = p->slope[i] / p->curve[i];
        p->centre = cc_add_scaled(p->centre, p->axis[i], -offset);
        p->level -= offset * p->slope[i];
        level_size += fabs(offset * p->slope[i]);
        p->slope[i] = 0;
    }
    if (fabs(p->level) <= negligible * level_size)
        p->level = 0;
}

/* Puts the axes in the order positive, negative, flat, and counts the first two kinds. */
static principal sorted(const principal *p, double sign, int *positive, int *negative)
{
    principal out = {.centre = p->centre, .level = sign * p->level};
    int count = 0;
    for (int kind = 0; kind < 3; kind++) {
        for (int i = 0; i < 3; i++) {
            double curve = sign * p->curve[i];
            if (kind != (curve > 0 ? 0 : curve < 0 ? 1 : 2))
                continue;
            out.axis[count] = p->axis[i];
            out.curve[count] = curve;
            out.slope[count++] = sign * p->slope[i];
        }
        if (kind == 0)
            *positive = count;
        if (kind == 1)
            *negative = count - *positive;
    }
    return out;
}

/* Scales the curved axes so that each one's term is `unit` at 1. */
static cc_affine scaled_axes(const principal *p, double unit)
{
    cc_affine map = {.origin = p->centre};
    for (int i = 0; i < 3; i++)
        map.axis[i] = cc_scale(p->axis[i], p->curve[i] == 0 ? 1 : sqrt(unit / fabs(p->curve[i])));
    return map;
}

/* The families with a term of the first order, whose direction is `slope`. */
static cc_family sloping_family(const principal *p, cc_vec slope, int positive, int negative, cc_affine *map)
{
    double steepness = 2 * cc_length(slope);
    cc_vec downhill = cc_scale(cc_unit(slope), -1);
    double length = positive ? steepness / p->curve[0] : 1; /* the focal scale, so the map is not lopsided */
    *map = scaled_axes(p, steepness * length);
    map->origin = cc_add_scaled(p->centre, downhill, p->level / steepness);
    if (positive == 0) {
        map->axis[2] = cc_scale(downhill, -1);
        map->axis[0] = cc_perpendicular(map->axis[2]);
        map->axis[1] = cc_cross(map->axis[2], map->axis[0]);
        return CC_FAMILY_PLANE;
    }
    if (positive + negative == 1) {
        map->axis[1] = cc_scale(downhill, length);
        map->axis[2] = cc_scale(cc_cross(p->axis[0], downhill), length);
        return CC_FAMILY_PARABOLIC_CYLINDER;
    }
    map->axis[2] = cc_scale(downhill, length);
    if (negative == 0)
        return CC_FAMILY_PARABOLOID;
    cc_vec x = map->axis[0], y = map->axis[1];
    map->axis[0] = cc_scale(cc_add(x, y), 0.5);
    map->axis[1] = cc_scale(cc_sub(x, y), 0.5);
    return CC_FAMILY_SADDLE;
}

static cc_family central_family(double level, int positive, int negative)
{
    if (negative == 0 && (level >= 0 || positive == 0))
        return CC_FAMILY_NOTHING;
    if (negative == 0)
        return positive == 3   ? CC_FAMILY_SPHERE
               : positive == 2 ? CC_FAMILY_CYLINDER
                               : CC_FAMILY_PARALLEL_PLANES;
    if (positive == 1)
        return level == 0 ? CC_FAMILY_CROSSED_PLANES : CC_FAMILY_HYPERBOLIC_CYLINDER;
    return level == 0 ? CC_FAMILY_CONE : level < 0 ? CC_FAMILY_ONE_SHEET : CC_FAMILY_TWO_SHEETS;
}

cc_canonical cc_canonical_of(const cc_quadric *q)
{
    principal unsorted = diagonalise(q);
    centre_on_curves(&unsorted);
    int positive = 0, negative = 0;
    principal p = sorted(&unsorted, 1, &positive, &negative);
    cc_canonical result = {.is_inverted =
                               negative > positive || (negative == positive && p.level < 0 && positive)};
    if (result.is_inverted)
        p = sorted(&unsorted, -1, &positive, &negative);

    cc_vec slope = {{0, 0, 0}};
    for (int i = 0; i < 3; i++)
        slope = cc_add_scaled(slope, p.axis[i], p.slope[i]);
    if (cc_largest(slope) != 0) {
        result.family = sloping_family(&p, slope, positive, negative, &result.from_standard);
    } else {
        result.family = central_family(p.level, positive, negative);
        result.from_standard = scaled_axes(&p, p.level != 0 ? fabs(p.level) : p.curve[0]);
        if (positive + negative == 0)
            result.is_inverted = p.level <= 0;
    }
    if (!cc_affine_invert(&result.from_standard, &result.to_standard))
        result.family = CC_FAMILY_NOTHING;
    return result;
}
