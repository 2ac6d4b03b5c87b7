#include "bench/crossings.h"

#include <stddef.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef struct triple {
    floats x, y, z;
} triple;

/* Rays restarted where they pass closest to a shape's centre, which keeps small far shapes precise. */
typedef struct approach {
    triple offset, direction;
    floats distance;
} approach;

/* Gives each ray's distance to the shape. A miss is NaN or not above 0. */
typedef floats crossing(const struct RTCRay8 *rays, const void *shapes, unsigned index);

INLINE floats dot(triple a, triple b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE floats along(triple a, const float axis[3])
{
    return a.x * axis[0] + a.y * axis[1] + a.z * axis[2];
}

INLINE approach approach_of(const struct RTCRay8 *rays, const float centre[3])
{
    triple d = {*(const floats *)rays->dir_x, *(const floats *)rays->dir_y, *(const floats *)rays->dir_z};
    triple o = {*(const floats *)rays->org_x - centre[0], *(const floats *)rays->org_y - centre[1],
                *(const floats *)rays->org_z - centre[2]};
    floats t = -dot(o, d);
    return (approach){{o.x + t * d.x, o.y + t * d.y, o.z + t * d.z}, d, t};
}

INLINE floats cross_ball(const struct RTCRay8 *rays, const void *shapes, unsigned index)
{
    const cc_bench_ball *ball = (const cc_bench_ball *)shapes + index;
    approach ray = approach_of(rays, ball->centre);
    floats half_chord = roots(ball->radius * ball->radius - dot(ray.offset, ray.offset));
    floats near = ray.distance - half_chord, far = ray.distance + half_chord;
    return (floats)choose(near > 0, (ints)near, (ints)far);
}

INLINE floats cross_shaft(const struct RTCRay8 *rays, const void *shapes, unsigned index)
{
    const cc_bench_shaft *shaft = (const cc_bench_shaft *)shapes + index;
    approach ray = approach_of(rays, shaft->middle.centre);
    floats height = along(ray.offset, shaft->axis), climb = along(ray.direction, shaft->axis);
    floats radius = shaft->middle.radius + shaft->slope * height, growth = shaft->slope * climb;
    /* The crossings solve a t^2 - 2 b t + c = 0. */
    floats a = 1 - climb * climb - growth * growth, b = height * climb + radius * growth;
    floats c = dot(ray.offset, ray.offset) - height * height - radius * radius;
    floats inverse = 1 / a, spread = roots(b * b - a * c) * (floats)((ints)inverse & INT32_MAX);
    floats near = b * inverse - spread, far = b * inverse + spread;
    floats near_height = height + near * climb, far_height = height + far * climb;
    float limit = shaft->half_length * shaft->half_length;
    near += ray.distance;
    far += ray.distance;
    return (floats)choose((near > 0) & (near_height * near_height <= limit), (ints)near,
                          (far_height * far_height <= limit) & (ints)far);
}

INLINE void keep_nearer(const struct RTCIntersectFunctionNArguments *call, crossing *cross, ints valid,
                        struct RTCRayHit8 *packet)
{
    floats t = cross(&packet->ray, call->geometryUserPtr, call->primID);
    ints nearer = valid & (t > 0) & (t < *(floats *)packet->ray.tfar);
    ints *distance = (ints *)packet->ray.tfar, *shape = (ints *)packet->hit.primID,
         *kind = (ints *)packet->hit.geomID;
    *distance = choose(nearer, (ints)t, *distance);
    *shape = choose(nearer, (ints){0} + (int32_t)call->primID, *shape);
    *kind = choose(nearer, (ints){0} + (int32_t)call->geomID, *kind);
}

/* Where a CPU has no eight-wide registers, Embree splits the packet. Its fields are then rows of N words. */
static __attribute__((noinline)) void cross_narrow(const struct RTCIntersectFunctionNArguments *call,
                                                   crossing *cross)
{
    struct RTCRayHit8 wide = {0};
    ints valid = {0};
    size_t row = call->N * sizeof(float), rows = offsetof(struct RTCRayHit8, hit.instID) / sizeof(floats);
    memcpy(&valid, call->valid, row);
    for (size_t i = 0; i < rows; i++)
        memcpy((char *)&wide + i * sizeof(floats), (char *)call->rayhit + i * row, row);
    keep_nearer(call, cross, valid, &wide);
    for (size_t i = 0; i < rows; i++)
        memcpy((char *)call->rayhit + i * row, (char *)&wide + i * sizeof(floats), row);
}

INLINE void cross_packet(const struct RTCIntersectFunctionNArguments *call, crossing *cross)
{
    if (call->N == LANES)
        keep_nearer(call, cross, *(const ints *)call->valid, (struct RTCRayHit8 *)call->rayhit);
    else
        cross_narrow(call, cross);
}

void cc_bench_ball_cross(const struct RTCIntersectFunctionNArguments *call)
{
    cross_packet(call, cross_ball);
}

void cc_bench_shaft_cross(const struct RTCIntersectFunctionNArguments *call)
{
    cross_packet(call, cross_shaft);
}

void cc_bench_ball_bound(const struct RTCBoundsFunctionArguments *call)
{
    const cc_bench_ball *ball = (const cc_bench_ball *)call->geometryUserPtr + call->primID;
    const float *c = ball->centre, r = ball->radius;
    *call->bounds_o = (struct RTCBounds){c[0] - r, c[1] - r, c[2] - r, 0, c[0] + r, c[1] + r, c[2] + r, 0};
}

/* The tightest box round the two rims. */
void cc_bench_shaft_bound(const struct RTCBoundsFunctionArguments *call)
{
    const cc_bench_shaft *shaft = (const cc_bench_shaft *)call->geometryUserPtr + call->primID;
    float low[3], high[3], flare = shaft->slope * shaft->half_length;
    for (int i = 0; i < 3; i++) {
        float share = sqrtf(fmaxf(1 - shaft->axis[i] * shaft->axis[i], 0));
        float step = shaft->axis[i] * shaft->half_length;
        float base = share * (shaft->middle.radius - flare), top = share * (shaft->middle.radius + flare);
        low[i] = shaft->middle.centre[i] + fminf(-step - base, step - top);
        high[i] = shaft->middle.centre[i] + fmaxf(-step + base, step + top);
    }
    *call->bounds_o = (struct RTCBounds){low[0], low[1], low[2], 0, high[0], high[1], high[2], 0};
}
