/* What the tests of the frozen files share. */
#ifndef TESTS_COMPATIBILITY_FROZEN_H
#define TESTS_COMPATIBILITY_FROZEN_H

#include "server/programs.h"

#define FROZEN SOURCE_DIR "/tests/compatibility/"
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define XYZ(...) ((const double[]){__VA_ARGS__})

static inline void assert_point(const double actual[3], const double expected[3], double tolerance)
{
    for (int i = 0; i < 3; i++)
        assert_near(actual[i], expected[i], tolerance);
}

#endif
