/* Doubles for a bundle of rays, which is one of the block's squares of four by four. A `deep` is as many of
 * them as a register holds, and a `crew` has a bit for each ray. */
#ifndef CC_TRACE_KERNEL_BUNDLES_H
#define CC_TRACE_KERNEL_BUNDLES_H

#include "geometry/vector.h"
#include "trace/kernel/lanes.h"

enum { BUNDLE = 16, DEEP = LANES / 2, PARTS = BUNDLE / DEEP, WHOLE_CREW = (1 << BUNDLE) - 1 };

typedef double deep __attribute__((vector_size(DEEP * 8), may_alias));
typedef int64_t deep_mask __attribute__((vector_size(DEEP * 8), may_alias));
typedef float deep_float __attribute__((vector_size(DEEP * 4), may_alias));
typedef unsigned crew;

typedef union bundle {
    deep part[PARTS];
    double at[BUNDLE];
} bundle;

typedef struct deep_vec {
    deep x, y, z;
} deep_vec;

typedef struct bundle_vec {
    deep_vec part[PARTS];
} bundle_vec;

#define FOR_EACH_PART(p) _Pragma("GCC unroll 4") for (int(p) = 0; (p) < PARTS; (p)++)
#define FOR_EACH_RAY(live) \
    for (crew left = (live), ray = 0; left && (ray = (crew)__builtin_ctz(left), true); left &= left - 1)

/* Added to a number that may be zero, this gives it a sign and a finite inverse, and changes no other. */
#define NUDGE 1e-200

INLINE deep deep_of(double value)
{
    return value - (deep){0};
}

/* The next two read only a mask's sign bits. */
#if LANES == 16
INLINE crew crew_of(deep_mask m, int part)
{
    return (crew)_mm512_movepi64_mask((__m512i)m) << (DEEP * part);
}
INLINE deep pick(deep_mask m, deep yes, deep no)
{
    return _mm512_mask_blend_pd(_mm512_movepi64_mask((__m512i)m), no, yes);
}
INLINE deep_mask mask_of(crew live, int part)
{
    return (deep_mask)_mm512_movm_epi64((uint8_t)(live >> (DEEP * part)));
}
INLINE deep deep_root(deep a)
{
    return _mm512_sqrt_pd(a);
}
INLINE deep deep_min(deep a, deep b)
{
    return _mm512_min_pd(a, b);
}
INLINE deep deep_max(deep a, deep b)
{
    return _mm512_max_pd(a, b);
}
#elif LANES == 8
INLINE crew crew_of(deep_mask m, int part)
{
    return (crew)_mm256_movemask_pd((deep)m) << (DEEP * part);
}
INLINE deep pick(deep_mask m, deep yes, deep no)
{
    return _mm256_blendv_pd(no, yes, (deep)m);
}
INLINE deep_mask mask_of(crew live, int part)
{
    return ((deep_mask){0} + live) << ((deep_mask){63, 62, 61, 60} - DEEP * part);
}
INLINE deep deep_root(deep a)
{
    return _mm256_sqrt_pd(a);
}
INLINE deep deep_min(deep a, deep b)
{
    return _mm256_min_pd(a, b);
}
INLINE deep deep_max(deep a, deep b)
{
    return _mm256_max_pd(a, b);
}
#elif defined(__aarch64__)
INLINE crew crew_of(deep_mask m, int part)
{
    return (crew)vaddvq_u64(vcltzq_s64((int64x2_t)m) & (uint64x2_t){1, 2}) << (DEEP * part);
}
INLINE deep pick(deep_mask m, deep yes, deep no)
{
    return (deep)vbslq_f64(vcltzq_s64((int64x2_t)m), (float64x2_t)yes, (float64x2_t)no);
}
INLINE deep_mask mask_of(crew live, int part)
{
    return (deep_mask)vtstq_u64(vdupq_n_u64(live >> (DEEP * part)), (uint64x2_t){1, 2});
}
INLINE deep deep_root(deep a)
{
    return (deep)vsqrtq_f64((float64x2_t)a);
}
INLINE deep deep_min(deep a, deep b)
{
    return (deep)vbslq_f64((uint64x2_t)(a < b), (float64x2_t)a, (float64x2_t)b);
}
INLINE deep deep_max(deep a, deep b)
{
    return (deep)vbslq_f64((uint64x2_t)(a > b), (float64x2_t)a, (float64x2_t)b);
}
#else
INLINE deep pick(deep_mask m, deep yes, deep no)
{
    m >>= 63;
    return (deep)((m & (deep_mask)yes) | (~m & (deep_mask)no));
}
INLINE deep_mask mask_of(crew live, int part)
{
    uint64_t own = live >> (DEEP * part);
    return (deep_mask){(int64_t)(own << 63), (int64_t)(own << 62)};
}
#if defined(__x86_64__)
INLINE crew crew_of(deep_mask m, int part)
{
    return (crew)_mm_movemask_pd((deep)m) << (DEEP * part);
}
INLINE deep deep_root(deep a)
{
    return _mm_sqrt_pd(a);
}
INLINE deep deep_min(deep a, deep b)
{
    return _mm_min_pd(a, b);
}
INLINE deep deep_max(deep a, deep b)
{
    return _mm_max_pd(a, b);
}
#else
INLINE crew crew_of(deep_mask m, int part)
{
    return (crew)((m[0] < 0) | (m[1] < 0) << 1) << (DEEP * part);
}
INLINE deep deep_root(deep a)
{
    return (deep){__builtin_sqrt(a[0]), __builtin_sqrt(a[1])};
}
INLINE deep deep_min(deep a, deep b)
{
    return pick(a < b, a, b);
}
INLINE deep deep_max(deep a, deep b)
{
    return pick(a > b, a, b);
}
#endif
#endif

INLINE deep_mask signs_differ(deep a, deep b)
{
    return (deep_mask)a ^ (deep_mask)b;
}

/* `value`, negated where `sign` is negative. */
INLINE deep flipped_by(deep value, deep sign)
{
    return (deep)((deep_mask)value ^ ((deep_mask)sign & INT64_MIN));
}

INLINE deep deep_abs(deep a)
{
    return (deep)((deep_mask)a & INT64_MAX);
}

/* The nearest whole number: the sum has no bits left for a fraction. */
INLINE deep deep_round(deep a)
{
    return (a + 0x1.8p52) - 0x1.8p52;
}

INLINE deep deep_load(const float *values)
{
    return __builtin_convertvector(*(const deep_float *)values, deep);
}

INLINE void deep_store(float *values, deep a)
{
    *(deep_float *)values = __builtin_convertvector(a, deep_float);
}

INLINE deep_vec deep_vec_of(cc_vec v)
{
    return (deep_vec){deep_of(v.x), deep_of(v.y), deep_of(v.z)};
}

INLINE deep_vec deep_less(deep_vec a, cc_vec b)
{
    return (deep_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE deep_vec deep_along(deep_vec start, deep_vec direction, deep t)
{
    return (deep_vec){start.x + direction.x * t, start.y + direction.y * t, start.z + direction.z * t};
}

INLINE deep deep_dot(deep_vec a, deep_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE deep dot_with(deep_vec a, cc_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE deep_vec deep_mapped(const cc_affine *map, deep_vec v)
{
    const cc_vec *axis = map->axis;
    return (deep_vec){v.x * axis[0].x + v.y * axis[1].x + v.z * axis[2].x,
                      v.x * axis[0].y + v.y * axis[1].y + v.z * axis[2].y,
                      v.x * axis[0].z + v.y * axis[1].z + v.z * axis[2].z};
}

INLINE deep_vec deep_inverses(deep_vec v)
{
    return (deep_vec){1 / (v.x + NUDGE), 1 / (v.y + NUDGE), 1 / (v.z + NUDGE)};
}

INLINE deep_vec pick_vec(deep_mask m, deep_vec yes, deep_vec no)
{
    return (deep_vec){pick(m, yes.x, no.x), pick(m, yes.y, no.y), pick(m, yes.z, no.z)};
}

INLINE cc_vec vec_at(const bundle_vec *v, crew ray)
{
    const deep_vec *part = &v->part[ray / DEEP];
    return cc_vec_of(part->x[ray % DEEP], part->y[ray % DEEP], part->z[ray % DEEP]);
}

INLINE void set_vec_at(bundle_vec *v, crew ray, cc_vec value)
{
    deep_vec *part = &v->part[ray / DEEP];
    part->x[ray % DEEP] = value.x;
    part->y[ray % DEEP] = value.y;
    part->z[ray % DEEP] = value.z;
}

#endif
