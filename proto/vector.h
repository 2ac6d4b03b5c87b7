/* The little arithmetic on triples of doubles that the codec and its clients need. */
#ifndef CC_PROTO_VECTOR_H
#define CC_PROTO_VECTOR_H

#include <math.h>

static inline double cc_wire_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double cc_wire_length(const double v[3])
{
    double squared = cc_wire_dot(v, v);
    return isnormal(squared) ? sqrt(squared) : hypot(hypot(v[0], v[1]), v[2]);
}

/* `out` may not be `a` or `b`. */
static inline void cc_wire_cross(const double a[3], const double b[3], double out[3])
{
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

/* Scales `v` to length 1 unless it is zero, and returns the length that it had. */
static inline double cc_wire_normalize(double v[3])
{
    double length = cc_wire_length(v);
    for (int i = 0; i < 3 && length > 0; i++)
        v[i] /= length;
    return length;
}

#endif
