#include "sample/motion.h"

#include <complex.h>
#include <string.h>

static const double longest_gap_seconds = 0.5, longest_lead_seconds = 1;
/* Rates are taken over this long, which evens out a hand's tremor and the steps of a mouse. */
static const double stride_seconds = 0.09, least_spacing_seconds = 0.025;
/* No guess turns or zooms further than this: a quarter turn, and about four times. */
static const double most_radians = M_PI / 2, most_log_zoom = 1.4;

/* How a camera moved from one moment to another. Vectors are in its own space at the second. */
typedef struct stride {
    double seconds;
    cc_vec turn;     /* the axis, times radians a second */
    cc_vec travel;   /* the eye's chord, over the seconds */
    double growth;   /* of the logarithm of the distance to the point looked at, each second */
    double widening; /* likewise of the screen's height at depth 1 */
} stride;

void cc_motion_observe(cc_motion *motion, const cc_view *view)
{
    const cc_motion_moment last = {motion->view.client_seconds, motion->view.camera};
    double gap = view->client_seconds - last.seconds;
    if (!motion->has_view || !(gap >= 0 && gap < longest_gap_seconds)) {
        motion->past_count = 0;
    } else if (gap > 0 &&
               (!motion->past_count || last.seconds - motion->past[0].seconds >= least_spacing_seconds)) {
        memmove(motion->past + 1, motion->past, sizeof motion->past - sizeof *motion->past);
        motion->past[0] = last;
        motion->past_count += motion->past_count < CC_MOTION_MOMENTS;
    }
    motion->view = *view;
    motion->has_view = true;
}

static cc_affine world_from_camera(const cc_camera *camera)
{
    cc_lens lens = cc_lens_of(camera, 1, 1);
    return (cc_affine){{lens.right, lens.down, lens.forward}, lens.eye};
}

static double half_height_of(const cc_camera *camera)
{
    return tan(cc_radians(camera->fov_degrees) / 2);
}

static stride stride_between(const cc_motion_moment *from, const cc_motion_moment *to)
{
    const cc_camera *a = &from->camera, *b = &to->camera;
    const cc_affine before = world_from_camera(a), after = world_from_camera(b);
    cc_vec twice_sine = {{0, 0, 0}};
    double twice_cosine = -1, seconds = to->seconds - from->seconds;
    for (int i = 0; i < 3; i++) {
        twice_sine = cc_add(twice_sine, cc_cross(before.axis[i], after.axis[i]));
        twice_cosine += cc_dot(before.axis[i], after.axis[i]);
    }
    double radians = atan2(cc_length(twice_sine), twice_cosine);
    return (stride){seconds, cc_affine_gradient(&after, cc_scale(cc_unit(twice_sine), radians / seconds)),
                    cc_affine_gradient(&after, cc_scale(cc_sub(b->eye, a->eye), 1 / seconds)),
                    log(cc_distance(b->eye, b->look) / cc_distance(a->eye, a->look)) / seconds,
                    log(half_height_of(b) / half_height_of(a)) / seconds};
}

/* 1 for rates that are much alike, falling to 0 for those 60 degrees or about four times apart. */
static double trust_in(cc_vec rate, cc_vec earlier)
{
    double squares = cc_dot(rate, rate) + cc_dot(earlier, earlier);
    return squares > 0 ? cc_clamp((2 * cc_dot(rate, earlier) / squares - 0.5) / 0.4, 0, 1) : 0;
}

static double trusted_part(double rate, double earlier)
{
    return rate * trust_in(cc_vec_of(rate, 0, 0), cc_vec_of(earlier, 0, 0));
}

/* The first moment from `first` on that is a stride before `seconds`, or else `last`. */
static size_t stride_back(const cc_motion *motion, double seconds, size_t first, size_t last)
{
    while (first < last && seconds - motion->past[first].seconds < stride_seconds)
        first++;
    return first;
}

/* The latest stride, as far as the one before bears it out. */
static stride steady_stride(const cc_motion *motion)
{
    const cc_motion_moment now = {motion->view.client_seconds, motion->view.camera}, *past = motion->past;
    size_t middle = stride_back(motion, now.seconds, 0, motion->past_count - 2);
    size_t start = stride_back(motion, past[middle].seconds, middle + 1, motion->past_count - 1);
    stride latest = stride_between(&past[middle], &now),
           earlier = stride_between(&past[start], &past[middle]);
    return (stride){latest.seconds, cc_scale(latest.turn, trust_in(latest.turn, earlier.turn)),
                    cc_scale(latest.travel, trust_in(latest.travel, earlier.travel)),
                    trusted_part(latest.growth, earlier.growth),
                    trusted_part(latest.widening, earlier.widening)};
}

/* Multiplies the part of `v` along the unit or zero `axis` by `along`, and the rest, as a point of the
 * complex plane, by `across`. */
static cc_vec spiral(cc_vec v, cc_vec axis, double along, double complex across)
{
    cc_vec axial = cc_scale(axis, cc_dot(v, axis));
    return cc_add_scaled(cc_add_scaled(cc_scale(axial, along), cc_sub(v, axial), creal(across)),
                         cc_cross(axis, v), cimag(across));
}

/* The mean of exp(z t) for t from 0 to 1. */
static double complex mean_exp(double complex z)
{
    return cabs(z) < 1e-5 ? 1 + z / 2 : (cexp(z) - 1) / z;
}

/* For a velocity that goes as exp(rate t): the chord of the next `seconds`, over the last stride's travel. */
static double complex onward(double complex rate, const stride *last, double seconds)
{
    return seconds * mean_exp(rate * seconds) / mean_exp(-rate * last->seconds);
}

static cc_camera carry_on(const cc_camera *camera, const stride *last, double seconds)
{
    const cc_affine frame = world_from_camera(camera);
    cc_vec axis = cc_unit(cc_affine_direction(&frame, last->turn));
    double spin = cc_length(last->turn);
    double complex rate = last->growth + spin * I, rotation = cexp(spin * seconds * I);
    cc_vec chord = spiral(cc_affine_direction(&frame, last->travel), axis,
                          creal(onward(last->growth, last, seconds)), onward(rate, last, seconds));
    cc_vec arm = spiral(cc_sub(camera->look, camera->eye), axis, 1, rotation),
           eye = cc_add(camera->eye, chord);
    double half_height = half_height_of(camera) * exp(last->widening * seconds);
    return (cc_camera){eye, cc_add_scaled(eye, arm, exp(last->growth * seconds)),
                       spiral(camera->up, axis, 1, rotation),
                       last->widening == 0 ? camera->fov_degrees : 2 * atan(half_height) / cc_radians(1)};
}

cc_view cc_motion_predict(const cc_motion *motion, double seconds, double clearance)
{
    if (motion->past_count < 2)
        return motion->view;
    const cc_camera *camera = &motion->view.camera;
    const stride last = steady_stride(motion);
    double excess = cc_max(cc_length(last.turn) / most_radians,
                           cc_max(fabs(last.growth), fabs(last.widening)) / most_log_zoom);
    seconds = cc_min(seconds, 1 / cc_max(excess, 1 / longest_lead_seconds));
    cc_view view = motion->view;
    view.camera = carry_on(camera, &last, seconds);

    /* An orbit bends towards what it looks at but comes no nearer, so only the part that is headed in counts.
     */
    double advance = cc_dot(cc_sub(view.camera.eye, camera->eye),
                            cc_unit(cc_add(cc_unit(cc_sub(camera->look, camera->eye)),
                                           cc_unit(cc_sub(view.camera.look, view.camera.eye)))));
    if (advance > clearance / 2) {
        cc_vec back = cc_scale(cc_sub(camera->eye, view.camera.eye), 1 - clearance / 2 / advance);
        view.camera.eye = cc_add(view.camera.eye, back);
        view.camera.look = cc_add(view.camera.look, back);
    }
    cc_error error;
    return cc_camera_check(&view.camera, &error) ? view : motion->view;
}
