/* Vectors of doubles as values. cglm has only floats, too coarse for a camera far from the origin. */
#ifndef CC_NATIVE_TRIPLE_H
#define CC_NATIVE_TRIPLE_H

#include <string.h>

#include "proto/vector.h"

typedef struct triple {
    double v[3];
} triple;

static inline triple triple_of(const double v[3])
{
    return (triple){{v[0], v[1], v[2]}};
}

static inline void triple_store(triple a, double out[3])
{
    memcpy(out, a.v, sizeof a.v);
}

/* a + b * factor */
static inline triple triple_add(triple a, triple b, double factor)
{
    return (triple){{a.v[0] + b.v[0] * factor, a.v[1] + b.v[1] * factor, a.v[2] + b.v[2] * factor}};
}

static inline triple triple_scale(triple a, double factor)
{
    return triple_add((triple){{0}}, a, factor);
}

static inline double triple_dot(triple a, triple b)
{
    return cc_wire_dot(a.v, b.v);
}

static inline double triple_length(triple a)
{
    return cc_wire_length(a.v);
}

static inline double triple_distance(triple a, triple b)
{
    return triple_length(triple_add(a, b, -1));
}

static inline triple triple_cross(triple a, triple b)
{
    triple product;
    cc_wire_cross(a.v, b.v, product.v);
    return product;
}

/* The zero vector stays as it is. */
static inline triple triple_unit(triple a)
{
    cc_wire_normalize(a.v);
    return a;
}

#endif
