#include "bench/score.h"

#include <stdlib.h>

#include "bench/caster.h"

enum { PIXELS = CC_BENCH_WIDTH * CC_BENCH_HEIGHT };

/* A ray that grazes a surface slides along it by many times the mesh's error. The limit on that keeps the
 * far side of a large shape, seen through a hole, from passing for its near side. */
static const double most_slide = 32;

typedef struct comparison {
    const cc_bench_scene *scene;
    cc_lens lens;
    const cc_bench_hit *exact, *held;
} comparison;

static cc_vec direction_of(const cc_lens *lens, int pixel)
{
    div_t place = div(pixel, CC_BENCH_WIDTH);
    return cc_unit(cc_lens_ray(lens, place.rem + 0.5, place.quot + 0.5));
}

static double distance_to_shape(const cc_bench_scene *scene, cc_bench_hit shape, cc_vec point)
{
    if (shape.kind == CC_BENCH_FLAT)
        return fabs(point.z);
    if (shape.kind == CC_BENCH_SPHERE) {
        const cc_bench_sphere *sphere = &scene->spheres.items[shape.index];
        return fabs(cc_distance(point, sphere->centre) - sphere->radius);
    }
    const cc_bench_cone *cone = &scene->cones.items[shape.index];
    cc_vec span = cc_sub(cone->top.centre, cone->base.centre), offset = cc_sub(point, cone->base.centre);
    double share = cc_dot(offset, span) / cc_dot(span, span), within = cc_clamp(share, 0, 1);
    double radius = cone->base.radius + within * (cone->top.radius - cone->base.radius);
    return hypot(cc_distance(offset, cc_scale(span, share)) - radius, (share - within) * cc_length(span));
}

/* Whether the mesh at one pixel lies on the shape that the exact picture has at another. */
static bool agree(const comparison *both, int exact_pixel, int held_pixel, double allowance)
{
    cc_bench_hit exact = both->exact[exact_pixel], held = both->held[held_pixel];
    if (isinf(exact.distance) || isinf(held.distance))
        return exact.distance == held.distance;
    cc_vec ray = cc_scale(direction_of(&both->lens, held_pixel), held.distance);
    double tolerance = allowance * both->lens.pixel * cc_dot(ray, both->lens.forward);
    return fabsf(exact.distance - held.distance) <= most_slide * tolerance &&
           distance_to_shape(both->scene, exact, cc_add(both->lens.eye, ray)) <= tolerance;
}

static bool is_right(const comparison *both, int pixel, double allowance)
{
    if (agree(both, pixel, pixel, allowance))
        return true;
    /* An edge can fall anywhere between two pixels' centres, hence the extra half. */
    double shift = allowance + 0.5;
    int reach = (int)shift, x = pixel % CC_BENCH_WIDTH, y = pixel / CC_BENCH_WIDTH;
    bool is_shown = false, is_real = false;
    for (int row = y - reach; row <= y + reach; row++) {
        for (int column = x - reach; column <= x + reach; column++) {
            if (row < 0 || row >= CC_BENCH_HEIGHT || column < 0 || column >= CC_BENCH_WIDTH ||
                (column - x) * (column - x) + (row - y) * (row - y) > shift * shift)
                continue;
            is_shown = is_shown || agree(both, pixel, row * CC_BENCH_WIDTH + column, allowance);
            is_real = is_real || agree(both, row * CC_BENCH_WIDTH + column, pixel, allowance);
            if (is_shown && is_real)
                return true;
        }
    }
    return false;
}

static double find_wrong_share(const comparison *both, cc_bench_profile profile)
{
    int covered = 0, wrong = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        if (isinf(both->exact[pixel].distance) && isinf(both->held[pixel].distance))
            continue;
        double cosine = cc_dot(direction_of(&both->lens, pixel), both->lens.forward);
        double degrees = acos(cc_min(cosine, 1)) / cc_radians(1);
        covered++;
        wrong += !is_right(both, pixel, 1 + profile.slope * cc_max(degrees - profile.fovea, 0));
    }
    return covered ? (double)wrong / covered : 0;
}

bool cc_bench_score(const cc_bench_scene *scene, const char *ply_path, const cc_camera *camera,
                    cc_bench_profile profile, double *wrong_share, cc_error *error)
{
    cc_bench_hit *pictures = calloc(2 * PIXELS, sizeof *pictures);
    if (!pictures)
        return cc_fail_memory(error);
    cc_bench_caster exact = {0}, held = {0};
    bool ok = cc_bench_caster_of_shapes(&exact, scene, false, error) &&
              cc_bench_caster_of_ply(&held, ply_path, error);
    if (ok) {
        cc_bench_caster_cast(&exact, camera, pictures);
        cc_bench_caster_cast(&held, camera, pictures + PIXELS);
        comparison both = {scene, cc_lens_of(camera, CC_BENCH_WIDTH, CC_BENCH_HEIGHT), pictures,
                           pictures + PIXELS};
        *wrong_share = find_wrong_share(&both, profile);
    }
    cc_bench_caster_free(&exact);
    cc_bench_caster_free(&held);
    free(pictures);
    return ok;
}
