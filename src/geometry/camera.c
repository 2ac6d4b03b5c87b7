#include "geometry/camera.h"

/* Beyond this, squared distances between far-apart scales overflow. */
static const double farthest = 1e60;

bool cc_camera_check(const cc_camera *camera, cc_error *error)
{
    if (!cc_is_finite(camera->eye) || !cc_is_finite(camera->look) || !cc_is_finite(camera->up))
        return cc_fail(error, "the camera's eye, look and up must be finite numbers");
    if (cc_largest(camera->eye) > farthest || cc_largest(camera->look) > farthest)
        return cc_fail(error, "the camera's eye and look must be within %g of the origin", farthest);
    if (!(camera->fov_degrees >= 1e-12 && camera->fov_degrees < 180))
        return cc_fail(error, "the camera's fov must be between 1e-12 and 180 degrees, got %g",
                       camera->fov_degrees);
    cc_vec forward = cc_unit(cc_sub(camera->look, camera->eye));
    if (!(cc_length(forward) > 0.5))
        return cc_fail(error, "the camera's eye and look are the same point");
    if (!(cc_length(cc_cross(forward, cc_unit(camera->up))) > 1e-12))
        return cc_fail(error, "the camera's up lies along its line of sight");
    return true;
}

cc_camera cc_camera_framing(const cc_box *bounds, cc_vec up)
{
    const double fov_degrees = 45;
    bool usable = cc_box_is_finite(bounds) && !cc_box_is_empty(bounds) &&
                  cc_largest(cc_box_centre(bounds)) < farthest / 2;
    cc_vec centre = usable ? cc_box_centre(bounds) : cc_vec_of(0, 0, 0);
    double radius = usable ? cc_length(cc_box_half(bounds)) : 0;
    /* The eye must stay in range, and not be rounded onto the centre. */
    radius =
        cc_min(cc_max(radius > 1 / farthest ? radius : sqrt(3), 1e-14 * cc_largest(centre)), farthest / 8);
    /* From the front: models face -y when z is up, and +z when y is. */
    cc_vec above = cc_unit(up), side = cc_scale(cc_perpendicular(above), fabs(above.y) < 0.7 ? 1 : -1);
    cc_vec away = cc_add_scaled(cc_add_scaled(cc_scale(side, 0.6), cc_cross(side, above), 0.8), above, 0.5);
    double distance = radius / sin(cc_radians(fov_degrees / 2));
    return (cc_camera){cc_add_scaled(centre, cc_unit(away), distance), centre, up, fov_degrees};
}

cc_lens cc_lens_of(const cc_camera *camera, uint32_t width, uint32_t height)
{
    cc_lens lens = {.eye = camera->eye, .width = width, .height = height};
    lens.forward = cc_unit(cc_sub(camera->look, camera->eye));
    lens.right = cc_unit(cc_cross(lens.forward, cc_unit(camera->up)));
    lens.down = cc_cross(lens.forward, lens.right);
    lens.pixel = 2 * tan(cc_radians(camera->fov_degrees / 2)) / height;
    return lens;
}
