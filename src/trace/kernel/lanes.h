/* All that the kernel knows of an instruction set. `wide` holds one float for each ray of a packet,
 * which is four columns by PACKET_ROWS rows. A `mask` takes &, |, ^ and ~. */
#ifndef CC_TRACE_KERNEL_LANES_H
#define CC_TRACE_KERNEL_LANES_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(LANES) /* a test's, which brings its own intrinsics */
#elif defined(__AVX512DQ__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif
#define PACKET_ROWS (LANES / 4)
#define INLINE static inline __attribute__((always_inline))

typedef float wide __attribute__((vector_size(LANES * 4), may_alias));
typedef int32_t wide_int __attribute__((vector_size(LANES * 4), may_alias));

INLINE wide spread(float value)
{
    return value - (wide){0};
}

#if LANES == 16
typedef uint16_t mask;
INLINE mask above(wide a, wide b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ);
}
INLINE mask at_least(wide a, wide b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ);
}
INLINE mask same(wide_int a, wide_int b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}
INLINE mask every_lane(bool value)
{
    return value ? UINT16_MAX : 0;
}
#else
typedef wide_int mask;
INLINE mask above(wide a, wide b)
{
    return a > b;
}
INLINE mask at_least(wide a, wide b)
{
    return a >= b;
}
INLINE mask same(wide_int a, wide_int b)
{
    return a == b;
}
INLINE mask every_lane(bool value)
{
    return (mask){0} - (int32_t)value;
}
#endif

#if LANES == 16
INLINE unsigned bits_of(mask m)
{
    return m;
}
INLINE wide choose(mask m, wide yes, wide no)
{
    return _mm512_mask_blend_ps(m, no, yes);
}
INLINE wide root(wide a)
{
    return _mm512_sqrt_ps(a);
}
#elif LANES == 8
INLINE unsigned bits_of(mask m)
{
    return (unsigned)_mm256_movemask_ps((wide)m);
}
INLINE wide choose(mask m, wide yes, wide no)
{
    return _mm256_blendv_ps(no, yes, (wide)m);
}
INLINE wide root(wide a)
{
    return _mm256_sqrt_ps(a);
}
#elif defined(__aarch64__)
INLINE unsigned bits_of(mask m)
{
    return vaddvq_u32((uint32x4_t)m & (uint32x4_t){1, 2, 4, 8});
}
INLINE wide choose(mask m, wide yes, wide no)
{
    return (wide)vbslq_f32((uint32x4_t)m, (float32x4_t)yes, (float32x4_t)no);
}
INLINE wide root(wide a)
{
    return (wide)vsqrtq_f32((float32x4_t)a);
}
#else
INLINE wide choose(mask m, wide yes, wide no)
{
    return (wide)((m & (mask)yes) | (~m & (mask)no));
}
#if defined(__x86_64__)
INLINE unsigned bits_of(mask m)
{
    return (unsigned)_mm_movemask_ps((wide)m);
}
INLINE wide root(wide a)
{
    return _mm_sqrt_ps(a);
}
#else
INLINE unsigned bits_of(mask m)
{
    return (unsigned)((m[0] & 1) | (m[1] & 2) | (m[2] & 4) | (m[3] & 8));
}
INLINE wide root(wide a)
{
    return (wide){__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]), __builtin_sqrtf(a[3])};
}
#endif
#endif

INLINE bool any(mask m)
{
#if defined(__aarch64__)
    return vmaxvq_u32((uint32x4_t)m) != 0;
#else
    return bits_of(m) != 0;
#endif
}

/* `size`, which is not negative, with the sign of `sign`. */
INLINE wide signed_like(wide size, wide sign)
{
    return (wide)((wide_int)size | ((wide_int)sign & INT32_MIN));
}

static const _Alignas(64) float lane_columns[16] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
static const _Alignas(64) float lane_rows[16] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
INLINE wide columns_from(float first)
{
    return *(const wide *)lane_columns + first;
}
INLINE wide rows_from(float first)
{
    return *(const wide *)lane_rows + first;
}

/* A tree node's eight children are taken in batches of BATCH. */
#if LANES >= 8
#define BATCH 8
#else
#define BATCH 4
#endif
typedef float batch __attribute__((vector_size(BATCH * 4), may_alias));
typedef int32_t batch_int __attribute__((vector_size(BATCH * 4), may_alias));
typedef uint32_t batch_unsigned __attribute__((vector_size(BATCH * 4), may_alias));

#if BATCH == 8
INLINE batch batch_min(batch a, batch b)
{
    return _mm256_min_ps(a, b);
}
INLINE batch batch_max(batch a, batch b)
{
    return _mm256_max_ps(a, b);
}
#else
INLINE batch batch_min(batch a, batch b)
{
    return choose(a < b, a, b);
}
INLINE batch batch_max(batch a, batch b)
{
    return choose(a > b, a, b);
}
#endif

#endif
