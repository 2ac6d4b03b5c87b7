#include "geometry/vector.h"

cc_affine cc_affine_scaling(cc_vec scale)
{
    return (cc_affine){.axis = {{{scale.x, 0, 0}}, {{0, scale.y, 0}}, {{0, 0, scale.z}}}};
}

cc_affine cc_affine_compose(const cc_affine *c_from_b, const cc_affine *b_from_a)
{
    cc_affine c_from_a = {.origin = cc_affine_point(c_from_b, b_from_a->origin)};
    for (int i = 0; i < 3; i++)
        c_from_a.axis[i] = cc_affine_direction(c_from_b, b_from_a->axis[i]);
    return c_from_a;
}

bool cc_affine_invert(const cc_affine *map, cc_affine *inverse)
{
    double determinant = cc_affine_determinant(map);
    cc_affine result;
    for (int row = 0; row < 3; row++) {
        cc_vec across = cc_cross(map->axis[(row + 1) % 3], map->axis[(row + 2) % 3]);
        for (int column = 0; column < 3; column++)
            result.axis[column].at[row] = across.at[column] / determinant;
    }
    result.origin = cc_scale(cc_affine_direction(&result, map->origin), -1);
    *inverse = result;
    return isfinite(determinant) && cc_is_finite(result.axis[0]) && cc_is_finite(result.axis[1]) &&
           cc_is_finite(result.axis[2]) && cc_is_finite(result.origin);
}

static cc_affine rotation(int about, double degrees)
{
    double turn = fmod(degrees, 360), sine = sin(cc_radians(turn)), cosine = cos(cc_radians(turn));
    if (fmod(turn, 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    int u = (about + 1) % 3, v = (about + 2) % 3;
    cc_affine map = CC_IDENTITY;
    map.axis[u].at[u] = map.axis[v].at[v] = cosine;
    map.axis[u].at[v] = sine;
    map.axis[v].at[u] = -sine;
    return map;
}

cc_affine cc_affine_from_steps(cc_vec scale, cc_vec rotate_degrees, cc_vec translate)
{
    cc_affine map = cc_affine_scaling(scale);
    for (int about = 0; about < 3; about++) {
        if (rotate_degrees.at[about] != 0) {
            cc_affine turn = rotation(about, rotate_degrees.at[about]);
            map = cc_affine_compose(&turn, &map);
        }
    }
    map.origin = translate;
    return map;
}

double cc_affine_stretch(const cc_affine *map, int axes)
{
    /* Gershgorin's bound on the largest eigenvalue of the axes' Gram matrix. */
    double largest = 0;
    for (int i = 0; i < axes; i++) {
        double sum = 0;
        for (int j = 0; j < axes; j++)
            sum += fabs(cc_dot(map->axis[i], map->axis[j]));
        largest = cc_max(largest, sum);
    }
    return sqrt(largest);
}

bool cc_affine_is_round(const cc_affine *map, int axes)
{
    const double rounding = 1e-14;
    double square[3];
    for (int i = 0; i < 3; i++)
        square[i] = cc_dot(map->axis[i], map->axis[i]);
    for (int i = 0; i < 3; i++) {
        double across = cc_dot(map->axis[i], map->axis[(i + 1) % 3]);
        if (across * across > rounding * rounding * square[i] * square[(i + 1) % 3] ||
            (i < axes && fabs(square[i] - square[0]) > rounding * square[0]))
            return false;
    }
    return true;
}

cc_box cc_box_union(const cc_box *a, const cc_box *b)
{
    if (cc_box_is_empty(a) || cc_box_is_empty(b))
        return cc_box_is_empty(a) ? *b : *a;
    cc_box both;
    for (int i = 0; i < 3; i++) {
        both.low.at[i] = cc_min(a->low.at[i], b->low.at[i]);
        both.high.at[i] = cc_max(a->high.at[i], b->high.at[i]);
    }
    return both;
}

cc_box cc_box_intersection(const cc_box *a, const cc_box *b)
{
    cc_box shared;
    for (int i = 0; i < 3; i++) {
        shared.low.at[i] = cc_max(a->low.at[i], b->low.at[i]);
        shared.high.at[i] = cc_min(a->high.at[i], b->high.at[i]);
    }
    return shared;
}

cc_box cc_box_mapped(const cc_box *box, const cc_affine *map)
{
    if (cc_box_is_empty(box))
        return CC_NOWHERE;
    cc_box image = {map->origin, map->origin};
    for (int from = 0; from < 3; from++) {
        for (int to = 0; to < 3; to++) {
            double factor = map->axis[from].at[to];
            if (factor == 0) /* zero times an infinite side is nothing, not NaN */
                continue;
            image.low.at[to] += factor * (factor > 0 ? box->low : box->high).at[from];
            image.high.at[to] += factor * (factor > 0 ? box->high : box->low).at[from];
        }
    }
    return image;
}
