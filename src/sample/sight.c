#include "sample/sight.h"

cc_sight cc_sight_of(const cc_view *view, const cc_view_settings *settings, bool is_resting)
{
    /* Or a tall, thin screen would cast nearly all its rays in its margin. */
    double margin = 0.06 * cc_min(view->height, 4.0 * view->width);
    cc_sight sight = {.lens = cc_lens_of(&view->camera, view->width, view->height),
                      .gaze_x = view->gaze[0] * view->width,
                      .gaze_y = view->gaze[1] * view->height,
                      .pixels = settings->pixels,
                      .fovea_radians = cc_radians(settings->fovea_degrees),
                      .pixels_per_radian =
                          is_resting && settings->sharpen ? 0 : settings->slope / cc_radians(1),
                      .margin = is_resting ? 0 : margin};
    sight.gaze = cc_unit(cc_lens_ray(&sight.lens, sight.gaze_x, sight.gaze_y));
    return sight;
}

static double angle_between(cc_vec a, cc_vec b)
{
    return atan2(cc_length(cc_cross(a, b)), cc_dot(a, b));
}

/* The same within 1%, for a unit `b`, and much quicker: a Pade approximant of atan() at the half angle. */
static double rough_angle_between(cc_vec a, cc_vec b)
{
    double along = cc_dot(a, b), square = cc_dot(a, a);
    if (along <= 0)
        return angle_between(a, b);
    double t = sqrt(cc_max(square - along * along, 0)) / (sqrt(square) + along);
    return 2 * t * (15 + 4 * t * t) / (15 + 9 * t * t);
}

static double allowance_at(const cc_sight *sight, double radians_from_gaze)
{
    return sight->pixels + sight->pixels_per_radian * cc_max(radians_from_gaze - sight->fovea_radians, 0);
}

double cc_sight_allowance(const cc_sight *sight, double left, double top, double right, double bottom)
{
    if (sight->pixels_per_radian == 0)
        return sight->pixels;
    cc_vec nearest =
        cc_lens_ray(&sight->lens, cc_clamp(sight->gaze_x, left, right), cc_clamp(sight->gaze_y, top, bottom));
    return allowance_at(sight, rough_angle_between(nearest, sight->gaze));
}

double cc_sight_tolerance_within(const cc_sight *sight, cc_vec centre, double radius, double least_depth)
{
    const cc_lens *lens = &sight->lens;
    cc_vec offset = cc_sub(centre, lens->eye);
    double distance = cc_length(offset), spread = distance > radius ? asin(radius / distance) : M_PI;
    double corner = atan(lens->pixel * (0.5 * hypot(lens->width, lens->height) + sight->margin));
    double from_forward = cc_max(angle_between(offset, lens->forward) - spread, 0);
    double depth = cc_max((distance - radius) * cos(cc_min(from_forward, corner)), least_depth);
    double on_screen =
        cc_sight_tolerance(sight, allowance_at(sight, angle_between(offset, sight->gaze) - spread), depth);
    return cc_max(on_screen, 0.01 * (from_forward - corner) * depth);
}
