/* Embree 3 or 4, and eight floats that the compiler keeps in vector registers. */
#ifndef CC_BENCH_EMBREE_H
#define CC_BENCH_EMBREE_H

#if EMBREE_VERSION == 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <math.h>
#include <stdint.h>

enum { LANES = 8 };

/* These may lie over any array of their element type, such as a field of a ray packet. */
typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

static inline floats roots(floats squares)
{
    floats result = {0};
    for (int i = 0; i < LANES; i++)
        result[i] = sqrtf(squares[i]);
    return result;
}

static inline ints choose(ints mask, ints yes, ints no)
{
    return (mask & yes) | (~mask & no);
}

#endif
