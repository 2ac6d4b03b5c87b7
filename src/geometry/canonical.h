/* Every real quadric is an affine image of one of a few standard surfaces. */
#ifndef CC_GEOMETRY_CANONICAL_H
#define CC_GEOMETRY_CANONICAL_H

#include "geometry/quadric.h"

typedef enum cc_family {
    CC_FAMILY_NOTHING,             /* never changes sign: empty, a point, a line, or one plane twice */
    CC_FAMILY_PLANE,               /* z = 0 */
    CC_FAMILY_PARALLEL_PLANES,     /* xx = 1 */
    CC_FAMILY_CROSSED_PLANES,      /* xx = yy */
    CC_FAMILY_SPHERE,              /* xx + yy + zz = 1 */
    CC_FAMILY_CYLINDER,            /* xx + yy = 1 */
    CC_FAMILY_CONE,                /* xx + yy = zz */
    CC_FAMILY_PARABOLOID,          /* xx + yy = z */
    CC_FAMILY_ONE_SHEET,           /* xx + yy = zz + 1 */
    CC_FAMILY_TWO_SHEETS,          /* xx + yy = zz - 1 */
    CC_FAMILY_SADDLE,              /* xy = z */
    CC_FAMILY_PARABOLIC_CYLINDER,  /* xx = y */
    CC_FAMILY_HYPERBOLIC_CYLINDER, /* xx = yy - 1 */
} cc_family;

typedef struct cc_canonical {
    cc_family family;
    bool is_inverted; /* the quadric's inside is where the left side above is the greater */
    cc_affine from_standard, to_standard;
} cc_canonical;

cc_canonical cc_canonical_of(const cc_quadric *q);

#endif
