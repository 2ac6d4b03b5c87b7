/* Guesses at a camera's future, against paths that are known in closed form. */
#include "sample/motion.h"
#include "support/check.h"

/* A camera that looks at a centre. All that it does is at a constant rate, about an upright axis. */
typedef struct course {
    double orbit_degrees, turn_degrees; /* each second: round the centre, and on the spot */
    double zoom, lens_zoom;             /* logarithms of how many times closer each second */
    cc_vec velocity;
    double tremor_degrees;
} course;

static const cc_vec centre = {{1000, -2000, 30}}, arm = {{4, 3, 2}};

static cc_vec turned(cc_vec v, double degrees)
{
    double c = cos(cc_radians(degrees)), s = sin(cc_radians(degrees));
    return cc_vec_of(c * v.x - s * v.y, s * v.x + c * v.y, v.z);
}

static cc_camera camera_at(const course *way, double t)
{
    cc_vec out = cc_scale(turned(arm, way->orbit_degrees * t), exp(-way->zoom * t));
    cc_vec eye = cc_add(cc_add_scaled(centre, way->velocity, t), out);
    return (cc_camera){eye, cc_sub(eye, turned(out, way->turn_degrees * t)), cc_vec_of(0, 0, 1),
                       2 * atan(0.5 * exp(-way->lens_zoom * t)) * 180 / M_PI};
}

static void observe(cc_motion *motion, double t, cc_camera camera)
{
    cc_motion_observe(motion, &(cc_view){.client_seconds = t, .camera = camera, .width = 16, .height = 9});
}

/* At uneven intervals about `interval`, for a second. Returns the time of the last. */
static double follow(cc_motion *motion, const course *way, double interval, uint64_t *seed)
{
    double t = 0;
    while (t < 1) {
        t += interval * random_between(seed, 0.7, 1.3);
        cc_camera camera = camera_at(way, t);
        double shake = random_between(seed, -way->tremor_degrees, way->tremor_degrees);
        camera.look = cc_add(camera.eye, turned(cc_sub(camera.look, camera.eye), shake));
        observe(motion, t, camera);
    }
    return t;
}

static double degrees_apart(const cc_camera *a, const cc_camera *b)
{
    return 2 * asin(cc_distance(cc_lens_of(a, 1, 1).forward, cc_lens_of(b, 1, 1).forward) / 2) * 180 / M_PI;
}

static void assert_same_camera(cc_camera actual, cc_camera expected)
{
    assert_at_most(cc_distance(actual.eye, expected.eye), 1e-6);
    assert_at_most(degrees_apart(&actual, &expected), 1e-6);
    assert_at_most(cc_distance(cc_lens_of(&actual, 1, 1).right, cc_lens_of(&expected, 1, 1).right), 1e-6);
    assert_near(actual.fov_degrees, expected.fov_degrees, 1e-6);
}

TEST(steady_motion_is_foreseen_exactly_at_any_frame_rate)
{
    const course ways[] = {{.velocity = {{0, 0, 0}}},
                           {.velocity = {{1, -2, 0.5}}},
                           {.orbit_degrees = 30},
                           {.orbit_degrees = -100},
                           {.turn_degrees = 90},
                           {.orbit_degrees = 45, .velocity = {{0, 0, 2}}},
                           {.zoom = 0.7},
                           {.zoom = -1},
                           {.orbit_degrees = 40, .zoom = 0.5},
                           {.lens_zoom = 1, .turn_degrees = 5}};
    const double intervals[] = {0.002, 1.0 / 60, 0.05, 0.2};
    uint64_t seed = 1;
    for (size_t i = 0; i < 4 * sizeof ways / sizeof *ways; i++) {
        cc_motion motion = {0};
        double t = follow(&motion, &ways[i / 4], intervals[i % 4], &seed);
        for (int tenths = 0; tenths <= 8; tenths += 2)
            assert_same_camera(cc_motion_predict(&motion, tenths / 10.0, INFINITY).camera,
                               camera_at(&ways[i / 4], t + tenths / 10.0));
    }
}

TEST(the_eye_stops_short_of_a_surface_ahead_but_an_orbit_may_skim_one)
{
    uint64_t seed = 2;
    const course dive = {.velocity = cc_scale(arm, -1)}, orbit = {.orbit_degrees = 60};
    cc_motion motion = {0};
    cc_camera now = camera_at(&dive, follow(&motion, &dive, 0.02, &seed));
    assert_near(cc_distance(cc_motion_predict(&motion, 0.5, 1).camera.eye, now.eye), 0.5, 1e-9);
    double t = follow(&motion, &orbit, 0.02, &seed);
    assert_same_camera(cc_motion_predict(&motion, 0.5, 0.01).camera, camera_at(&orbit, t + 0.5));
}

TEST(a_jump_is_not_carried_on)
{
    const course way = {.orbit_degrees = 50, .zoom = 0.5, .lens_zoom = 0.3};
    cc_motion motion = {0};
    for (int frame = 0; frame < 60; frame++) {
        cc_camera camera = camera_at(&way, frame < 30 ? 0 : 1);
        observe(&motion, frame / 60.0, camera);
        assert_same_camera(cc_motion_predict(&motion, 0.5, INFINITY).camera, camera);
    }
}

TEST(a_pause_or_a_clock_that_goes_back_forgets_the_motion)
{
    const course way = {.orbit_degrees = 30};
    const double gaps[] = {2, -0.1, 1e300};
    uint64_t seed = 3;
    for (int i = 0; i < 3; i++) {
        cc_motion motion = {0};
        double t = follow(&motion, &way, 0.02, &seed);
        observe(&motion, t + gaps[i], camera_at(&way, t + 0.02));
        assert_same_camera(cc_motion_predict(&motion, 0.5, INFINITY).camera, camera_at(&way, t + 0.02));
    }
}

/* Carried on from frame to frame, a tremor of 0.2 degrees would be up to 10 degrees wrong after 0.3 s. */
TEST(a_tremor_neither_swings_the_guess_nor_hides_the_motion_under_it)
{
    const course ways[] = {{.tremor_degrees = 0.2},
                           {.tremor_degrees = 0.2, .turn_degrees = 30},
                           {.tremor_degrees = 0.2, .velocity = {{2, 0, 0}}}};
    uint64_t seed = 4;
    for (int i = 0; i < 600; i++) {
        cc_motion motion = {0};
        cc_camera truth = camera_at(&ways[i % 3], follow(&motion, &ways[i % 3], 1.0 / 60, &seed) + 0.3);
        cc_camera guess = cc_motion_predict(&motion, 0.3, INFINITY).camera;
        assert_at_most(degrees_apart(&guess, &truth), 0.2 + 0.4 * 0.3 / 0.09);
        assert_at_most(cc_distance(guess.eye, truth.eye), 0.02);
    }
}

TEST(wild_cameras_give_a_valid_guess)
{
    uint64_t seed = 5;
    cc_motion motion = {0};
    cc_error error;
    double t = 0;
    for (int i = 0; i < 20000; i++) {
        const course way = {.orbit_degrees = random_between(&seed, -180, 180),
                            .zoom = random_between(&seed, -15, 15),
                            .lens_zoom = random_between(&seed, -5, 20)};
        t += i % 5 ? pow(10, random_between(&seed, -12, 0)) : 0;
        observe(&motion, t, camera_at(&way, 1));
        cc_camera guess = cc_motion_predict(&motion, random_between(&seed, 0, 5), i % 3).camera;
        assert_true(cc_camera_check(&guess, &error));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_motion_is_foreseen_exactly_at_any_frame_rate),
        cmocka_unit_test(the_eye_stops_short_of_a_surface_ahead_but_an_orbit_may_skim_one),
        cmocka_unit_test(a_jump_is_not_carried_on),
        cmocka_unit_test(a_pause_or_a_clock_that_goes_back_forgets_the_motion),
        cmocka_unit_test(a_tremor_neither_swings_the_guess_nor_hides_the_motion_under_it),
        cmocka_unit_test(wild_cameras_give_a_valid_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
