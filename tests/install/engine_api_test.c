/* The engine's public functions, on a ball of radius 2 around (1, 0, 0.5). */
#include "api/engine.h"
#include "support/check.h"

enum { WIDTH = 150, HEIGHT = 70 }; /* neither is a whole number of tiles */

static const char ball_path[] = SOURCE_DIR "/tests/install/ball.yaml";
static const cc_engine_camera camera = {{0, -3, 0}, {0, 0, 0}, {0, 0, 1}, 90};
static double distances[HEIGHT][WIDTH];

TEST(a_world_gives_its_count_and_bounds)
{
    cc_engine_world *world = cc_engine_load(ball_path, NULL);
    assert_non_null(world);
    assert_int_equal(cc_engine_shape_count(world), 1);
    const double centre[3] = {1, 0, 0.5};
    double low[3], high[3];
    assert_true(cc_engine_bounds(world, low, high));
    for (int axis = 0; axis < 3; axis++) {
        assert_near(low[axis], centre[axis] - 2, 1e-5);
        assert_near(high[axis], centre[axis] + 2, 1e-5);
    }
    cc_engine_free(world);
}

TEST(distances_match_the_closed_form)
{
    cc_engine_world *world = cc_engine_load(ball_path, NULL);
    assert_true(cc_engine_trace(world, &camera, WIDTH, HEIGHT, &distances[0][0], NULL));
    cc_engine_free(world);
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            /* The ray is (x, 1, z), and the centre is (1, 3, 0.5) from the eye. */
            double x = (2.0 * column + 1 - WIDTH) / HEIGHT, z = (HEIGHT - 2.0 * row - 1) / HEIGHT;
            double along = (x + 3 + 0.5 * z) / sqrt(x * x + 1 + z * z), square = along * along - 10.25 + 4;
            if (square > 0.01)
                assert_near(distances[row][column], along - sqrt(square), 1e-4);
            else if (square < -0.01)
                assert_true(isinf(distances[row][column]));
        }
    }
}

TEST(a_failure_gives_its_cause)
{
    cc_engine_error error;
    assert_null(cc_engine_load(SOURCE_DIR "/absent.yaml", NULL));
    assert_null(cc_engine_load(SOURCE_DIR "/absent.yaml", &error));
    assert_contains(error.message, "No such file");
    cc_engine_free(NULL);

    cc_engine_world *world = cc_engine_load(ball_path, NULL);
    assert_false(cc_engine_trace(world, &camera, 0, 1, &distances[0][0], &error));
    assert_contains(error.message, "pixel");
    assert_false(
        cc_engine_trace(world, &(cc_engine_camera){.fov_degrees = 45}, 1, 1, &distances[0][0], &error));
    assert_contains(error.message, "eye");
    cc_engine_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_gives_its_count_and_bounds),
        cmocka_unit_test(distances_match_the_closed_form),
        cmocka_unit_test(a_failure_gives_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
