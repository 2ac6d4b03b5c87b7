/* Points, boxes and affine maps in double precision, which cglm does not offer. */
#ifndef CC_GEOMETRY_VECTOR_H
#define CC_GEOMETRY_VECTOR_H

#include <math.h>
#include <stdbool.h>

typedef union cc_vec {
    struct {
        double x, y, z;
    };
    double at[3];
} cc_vec;

/* A side may be infinite. Empty when low exceeds high on any axis. */
typedef struct cc_box {
    cc_vec low, high;
} cc_box;

/* Maps p to origin + p.x * axis[0] + p.y * axis[1] + p.z * axis[2]. */
typedef struct cc_affine {
    cc_vec axis[3], origin;
} cc_affine;

#define CC_IDENTITY ((cc_affine){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{0, 0, 0}}})
#define CC_EVERYWHERE ((cc_box){{{-INFINITY, -INFINITY, -INFINITY}}, {{INFINITY, INFINITY, INFINITY}}})
#define CC_NOWHERE ((cc_box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

/* Unlike fmin and fmax these compile to one instruction. With a NaN they give `b`. */
static inline double cc_min(double a, double b)
{
    return a < b ? a : b;
}
static inline double cc_max(double a, double b)
{
    return a > b ? a : b;
}
static inline double cc_clamp(double value, double low, double high)
{
    return cc_min(cc_max(value, low), high);
}

/* The least and the most that a number from `low` to `high` can be in size. */
static inline double cc_least_size(double low, double high)
{
    return cc_max(0, cc_max(low, -high));
}

static inline double cc_most_size(double low, double high)
{
    return cc_max(fabs(low), fabs(high));
}
static inline double cc_radians(double degrees)
{
    return degrees * (M_PI / 180);
}

static inline cc_vec cc_vec_of(double x, double y, double z)
{
    return (cc_vec){{x, y, z}};
}
static inline cc_vec cc_vec_from(const double numbers[3])
{
    return cc_vec_of(numbers[0], numbers[1], numbers[2]);
}
static inline cc_vec cc_add(cc_vec a, cc_vec b)
{
    return cc_vec_of(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline cc_vec cc_sub(cc_vec a, cc_vec b)
{
    return cc_vec_of(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline cc_vec cc_scale(cc_vec a, double by)
{
    return cc_vec_of(a.x * by, a.y * by, a.z * by);
}
static inline cc_vec cc_add_scaled(cc_vec a, cc_vec b, double by)
{
    return cc_add(a, cc_scale(b, by));
}
static inline cc_vec cc_mix(cc_vec a, cc_vec b, double share)
{
    return cc_add_scaled(a, cc_sub(b, a), share);
}
static inline cc_vec cc_abs(cc_vec a)
{
    return cc_vec_of(fabs(a.x), fabs(a.y), fabs(a.z));
}
static inline double cc_dot(cc_vec a, cc_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double cc_length(cc_vec a)
{
    return sqrt(cc_dot(a, a));
}
static inline double cc_distance(cc_vec a, cc_vec b)
{
    return cc_length(cc_sub(a, b));
}
static inline double cc_largest(cc_vec a)
{
    return cc_max(fabs(a.x), cc_max(fabs(a.y), fabs(a.z)));
}
static inline bool cc_is_finite(cc_vec a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}
static inline bool cc_is_same(cc_vec a, cc_vec b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
/* An order that depends on the points alone: by x, then y, then z. */
static inline bool cc_comes_before(cc_vec a, cc_vec b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

static inline cc_vec cc_cross(cc_vec a, cc_vec b)
{
    return cc_vec_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* The zero vector stays zero. */
static inline cc_vec cc_unit(cc_vec a)
{
    double length = cc_length(a);
    return length > 0 ? cc_vec_of(a.x / length, a.y / length, a.z / length) : a;
}

/* A unit vector at right angles to `a`. */
static inline cc_vec cc_perpendicular(cc_vec a)
{
    return cc_unit(cc_cross(fabs(a.y) < 0.7 * cc_length(a) ? cc_vec_of(0, 1, 0) : cc_vec_of(0, 0, 1), a));
}

static inline cc_vec cc_affine_direction(const cc_affine *map, cc_vec v)
{
    return cc_add_scaled(cc_add_scaled(cc_scale(map->axis[0], v.x), map->axis[1], v.y), map->axis[2], v.z);
}

static inline cc_vec cc_affine_point(const cc_affine *map, cc_vec p)
{
    return cc_add(cc_affine_direction(map, p), map->origin);
}

/* Applies the transpose of the linear part: given b_from_a, it takes a gradient from b to a. */
static inline cc_vec cc_affine_gradient(const cc_affine *map, cc_vec v)
{
    return cc_vec_of(cc_dot(map->axis[0], v), cc_dot(map->axis[1], v), cc_dot(map->axis[2], v));
}

static inline double cc_affine_determinant(const cc_affine *map)
{
    return cc_dot(map->axis[0], cc_cross(map->axis[1], map->axis[2]));
}

cc_affine cc_affine_scaling(cc_vec scale);
cc_affine cc_affine_compose(const cc_affine *c_from_b, const cc_affine *b_from_a);
/* False when the map flattens space or its inverse is not finite. */
bool cc_affine_invert(const cc_affine *map, cc_affine *inverse);
/* Scales, then rotates about fixed x, y and z, then translates. Quarter turns are exact. */
cc_affine cc_affine_from_steps(cc_vec scale, cc_vec rotate_degrees, cc_vec translate);
/* At least the most that the first `axes` axes (2 or 3) lengthen any vector; exact if they are orthogonal. */
double cc_affine_stretch(const cc_affine *map, int axes);
/* Whether the axes are at right angles and the first `axes` of them equally long, to within rounding. */
bool cc_affine_is_round(const cc_affine *map, int axes);

static inline cc_vec cc_box_centre(const cc_box *box)
{
    return cc_scale(cc_add(box->low, box->high), 0.5);
}
static inline cc_vec cc_box_half(const cc_box *box)
{
    return cc_scale(cc_sub(box->high, box->low), 0.5);
}
static inline cc_box cc_box_around(cc_vec centre, cc_vec half)
{
    return (cc_box){cc_sub(centre, half), cc_add(centre, half)};
}
static inline cc_box cc_box_grown(const cc_box *box, double by)
{
    return (cc_box){cc_sub(box->low, cc_vec_of(by, by, by)), cc_add(box->high, cc_vec_of(by, by, by))};
}
static inline bool cc_box_is_finite(const cc_box *box)
{
    return cc_is_finite(box->low) && cc_is_finite(box->high);
}

static inline bool cc_box_is_empty(const cc_box *box)
{
    return box->low.x > box->high.x || box->low.y > box->high.y || box->low.z > box->high.z;
}

static inline void cc_box_include(cc_box *box, cc_vec point)
{
    for (int i = 0; i < 3; i++) {
        box->low.at[i] = cc_min(point.at[i], box->low.at[i]);
        box->high.at[i] = cc_max(point.at[i], box->high.at[i]);
    }
}

cc_box cc_box_union(const cc_box *a, const cc_box *b);
cc_box cc_box_intersection(const cc_box *a, const cc_box *b);
cc_box cc_box_mapped(const cc_box *box, const cc_affine *map); /* encloses the image */

#endif
