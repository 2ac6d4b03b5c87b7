/* Where the rays of a rectangle cross a surface, as polynomials in their column and row.
 *
 * In homogeneous coordinates the point of nearness z on ray (x, y) is H + xX + yY + zE, where E is
 * the eye. On a quadric that gives c z^2 + 2 b z + a = 0, with c constant, b linear in x and y, and
 * a and the discriminant quadratic in them. The coefficients are worked out in doubles about the
 * middle of the rectangle, so the floats of the packet loop never hold numbers that cancel. */
#ifndef CC_TRACE_KERNEL_CROSSINGS_H
#define CC_TRACE_KERNEL_CROSSINGS_H

#include "trace/kernel/lanes.h"
#include "trace/tracer.h"

/* The block's rays in the space of a group or shape: ray (x, y) is eye + depth * (ray + x across + y down).
 */
typedef struct rays {
    cc_vec eye, ray, across, down;
} rays;

typedef struct linear {
    float x, y, one;
} linear;

typedef struct quadratic {
    float xx, xy, yy;
    linear rest;
} quadratic;

typedef struct crossings {
    quadratic discriminant, a;
    linear b;        /* for a plane, minus the nearness times c */
    float inverse_c; /* infinite when the eye is on the surface */
    bool is_plane, has_eye_inside;
} crossings;

/* The quadric's bilinear form on pairs of X, Y, H and E. */
typedef struct products {
    double xx, xy, yy, hx, hy, hh, ex, ey, eh, ee;
} products;

/* Nearer than this counts as the eye itself. */
#define AT_THE_EYE 1e30F

INLINE wide linear_at(const linear *f, wide x, wide y)
{
    return f->x * x + (f->y * y + f->one);
}

INLINE wide quadratic_at(const quadratic *f, wide x, wide y)
{
    return (f->xx * x + (f->xy * y + f->rest.x)) * x + ((f->yy * y + f->rest.y) * y + f->rest.one);
}

INLINE quadratic discriminant_of(const products *p, double scale)
{
    return (quadratic){(float)((p->ex * p->ex - p->xx * p->ee) * scale),
                       (float)((p->ex * p->ey - p->xy * p->ee) * 2 * scale),
                       (float)((p->ey * p->ey - p->yy * p->ee) * scale),
                       {(float)((p->ex * p->eh - p->hx * p->ee) * 2 * scale),
                        (float)((p->ey * p->eh - p->hy * p->ee) * 2 * scale),
                        (float)((p->eh * p->eh - p->hh * p->ee) * scale)}};
}

INLINE products products_of(const cc_quadric *q, const rays *local, const cc_block *block)
{
    double weight = block->base / block->unit, per_unit = 1 / block->unit;
    cc_vec eye = cc_sub(local->eye, q->origin), h = cc_add_scaled(local->ray, eye, weight);
    cc_vec at_x = cc_quadric_apply(q, local->across), at_y = cc_quadric_apply(q, local->down);
    cc_vec at_h = cc_add_scaled(cc_quadric_apply(q, h), q->b, weight),
           at_e = cc_add(cc_quadric_apply(q, eye), q->b);
    double h_last = cc_dot(q->b, h) + q->c * weight;
    return (products){.xx = cc_dot(at_x, local->across),
                      .xy = cc_dot(at_x, local->down),
                      .yy = cc_dot(at_y, local->down),
                      .hx = cc_dot(at_h, local->across),
                      .hy = cc_dot(at_h, local->down),
                      .hh = cc_dot(at_h, h) + h_last * weight,
                      .ex = cc_dot(at_e, local->across) * per_unit,
                      .ey = cc_dot(at_e, local->down) * per_unit,
                      .eh = (cc_dot(at_h, eye) + h_last) * per_unit,
                      .ee = (cc_dot(at_e, eye) + cc_dot(q->b, eye) + q->c) * per_unit * per_unit};
}

INLINE void set_plane(crossings *out, const cc_quadric *q, const rays *local, const cc_block *block)
{
    double at_eye = (cc_dot(q->b, cc_sub(local->eye, q->origin)) + 0.5 * q->c) / block->unit;
    double x = cc_dot(q->b, local->across), y = cc_dot(q->b, local->down);
    double one = cc_dot(q->b, local->ray) + at_eye * block->base;
    double size = fabs(x) + fabs(y) + fabs(one) + 1e-300, scale = 1 / size;
    out->b = (linear){(float)(x * scale), (float)(y * scale), (float)(one * scale)};
    /* An eye on the plane is inside, and so is a ray along it, whose NaN crosses nothing. */
    out->inverse_c = at_eye == 0 ? -INFINITY : (float)(size / at_eye);
    out->is_plane = true;
    out->has_eye_inside = at_eye <= 0;
}

INLINE void set_curved(crossings *out, const cc_quadric *q, const rays *local, const cc_block *block)
{
    products p = products_of(q, local, block);
    /* This brings the discriminant near 1, whatever the world's scale. */
    double size =
        fabs(p.eh) + fabs(p.ex) + fabs(p.ey) + sqrt(fabs(p.ee) * (fabs(p.hh) + fabs(p.xx) + fabs(p.yy)));
    double k = size > 0 ? 1 / size : 0;
    out->discriminant = discriminant_of(&p, k * k);
    out->a = (quadratic){(float)(p.xx * k),
                         (float)(2 * p.xy * k),
                         (float)(p.yy * k),
                         {(float)(2 * p.hx * k), (float)(2 * p.hy * k), (float)(p.hh * k)}};
    out->b = (linear){(float)(p.ex * k), (float)(p.ey * k), (float)(p.eh * k)};
    out->inverse_c = p.ee == 0 ? INFINITY : (float)(size / p.ee);
    out->is_plane = false;
    out->has_eye_inside = p.ee < 0;
}

INLINE wide plane_nearness(const crossings *plane, wide x, wide y)
{
    return linear_at(&plane->b, x, y) * -plane->inverse_c;
}

/* The two roots, in no order, by the form that subtracts nothing. NaN where the rays miss. */
INLINE void curved_nearness(const crossings *curve, wide discriminant, wide x, wide y, wide out[2])
{
    wide b = linear_at(&curve->b, x, y), sum = -(b + signed_like(root(discriminant), b));
    out[0] = sum * curve->inverse_c;
    out[1] = quadratic_at(&curve->a, x, y) / sum;
}

#endif
