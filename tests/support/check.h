/* cmocka, with comparisons that a NaN fails and a seeded source of random numbers. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* A failed assertion never returns, which cmocka does not tell the analyser. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _fail(file, line) ((void)(file), (void)(line), __builtin_trap())
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_at_most(actual, limit) check_at_most(actual, limit, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

static inline void check_at_most(double actual, double limit, const char *file, int line)
{
    if (!(actual <= limit)) {
        print_error("%.17g is more than %.17g\n", actual, limit);
        _fail(file, line);
    }
}

static inline void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
        _fail(file, line);
    }
}

/* Uniform in [low, high), from Knuth's MMIX linear congruential generator. */
static inline double random_between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

#endif
