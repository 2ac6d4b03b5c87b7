#include "formats/number.h"
#include "support/check.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static void check_reads_as_strtod(const char *text)
{
    double number = NAN;
    assert_ptr_equal(cc_number_scan(text, text + strlen(text), &number), text + strlen(text));
    if (number != strtod(text, NULL))
        fail_msg("%s was read as %.17g", text, number);
}

TEST(hard_numbers_read_as_the_c_library_reads_them)
{
    static const char *const texts[] = {"9007199254740993",
                                        "1e23",
                                        "2.2250738585072011e-308",
                                        "4.9e-324",
                                        "1e-999",
                                        "0e999",
                                        "1e99999999999999999999999",
                                        "5.14416e-18",
                                        ".5",
                                        "5.",
                                        "+1E+3",
                                        "0.00000000000000000000000000001",
                                        "123456789012345678901234567890"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        check_reads_as_strtod(texts[i]);
    char past_halfway[1100];
    snprintf(past_halfway, sizeof past_halfway, "9007199254740993.%01000d", 1);
    check_reads_as_strtod(past_halfway);
}

TEST(words_are_not_numbers)
{
    static const char *const texts[] = {"", "-", ".", "e5", "-.e1", "nan"};
    double number;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_null(cc_number_scan(texts[i], texts[i] + strlen(texts[i]), &number));
}

TEST(random_numbers_are_read_and_written_exactly)
{
    uint64_t seed = 1;
    for (int i = 0; i < 40000; i++) {
        double number = random_between(&seed, -1, 1);
        number *= pow(10, random_between(&seed, -1, 1) * (i % 2 ? 307 : 20));
        char text[64];
        snprintf(text, sizeof text, "%.*g", 1 + i % 19, number);
        check_reads_as_strtod(text);
        number = strtod(text, NULL);
        assert_true(strtod(cc_number_format(number).text, NULL) == number);
    }
}

TEST(numbers_are_written_with_the_fewest_digits)
{
    static const struct {
        double number;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "0"},
                 {1200, "1200"},
                 {-0.1, "-0.1"},
                 {12.5, "12.5"},
                 {1e-6, "0.000001"},
                 {1.5e-7, "1.5e-7"},
                 {1e23, "1.0e+23"},
                 {1.0 / 3, "0.3333333333333333"},
                 {5e-324, "5.0e-324"},
                 {-DBL_MAX, "-1.7976931348623157e+308"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cc_number_text written = cc_number_format(cases[i].number);
        assert_string_equal(written.text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_numbers_read_as_the_c_library_reads_them),
        cmocka_unit_test(words_are_not_numbers),
        cmocka_unit_test(random_numbers_are_read_and_written_exactly),
        cmocka_unit_test(numbers_are_written_with_the_fewest_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
