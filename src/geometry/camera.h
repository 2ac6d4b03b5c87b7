/* A pinhole camera, and the rays that leave it. */
#ifndef CC_GEOMETRY_CAMERA_H
#define CC_GEOMETRY_CAMERA_H

#include "base/error.h"
#include "geometry/vector.h"

typedef struct cc_camera {
    cc_vec eye, look, up;
    double fov_degrees; /* vertical, from edge to edge */
} cc_camera;

/* A camera with a screen. Pixels count from the top left corner, so the first one's centre is (0.5, 0.5). */
typedef struct cc_lens {
    cc_vec eye, right, down, forward; /* the three directions are orthonormal */
    double pixel;                     /* a pixel's width at depth 1 */
    uint32_t width, height;
} cc_lens;

/* False when a number is not finite, the eye is at the point looked at, `up` lies along the line
 * of sight, or the field of view is not between 0 and 180 degrees. */
bool cc_camera_check(const cc_camera *camera, cc_error *error);

/* A view of all of `bounds` from above and to one side. Empty bounds stand for the unit cube. It passes
 * cc_camera_check(). */
cc_camera cc_camera_framing(const cc_box *bounds, cc_vec up);

/* `camera` must pass cc_camera_check(). */
cc_lens cc_lens_of(const cc_camera *camera, uint32_t width, uint32_t height);

/* The ray through a point of the screen. It is scaled so that multiples of it are depths. */
static inline cc_vec cc_lens_ray(const cc_lens *lens, double x, double y)
{
    cc_vec ray = cc_add_scaled(lens->forward, lens->right, (x - 0.5 * lens->width) * lens->pixel);
    return cc_add_scaled(ray, lens->down, (y - 0.5 * lens->height) * lens->pixel);
}

#endif
