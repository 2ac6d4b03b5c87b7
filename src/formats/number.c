#include "formats/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double powers_of_ten[CC_MOST_PLACES + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                         1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                         1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit_at(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static bool skip_sign(const char **at, const char *end)
{
    bool is_negative = *at < end && **at == '-';
    *at += is_negative || (*at < end && **at == '+');
    return is_negative;
}

/* Stops growing once past 10^18, which is enough to tell that the value is too large to use. */
static const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
    for (; is_digit_at(at, end); at++)
        if (*value < 1000000000000000000U)
            *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *scan_exponent(const char *text, const char *end, int64_t *exponent)
{
    if (text == end || (*text != 'e' && *text != 'E'))
        return text;
    const char *at = text + 1;
    bool is_negative = skip_sign(&at, end);
    if (!is_digit_at(at, end))
        return text;
    uint64_t size = 0;
    at = scan_digits(at, end, &size);
    int64_t bounded = size < UINT32_MAX ? (int64_t)size : UINT32_MAX;
    *exponent += is_negative ? -bounded : bounded;
    return at;
}

/* strtod() sees the digits without their point, the only part that depends on the locale. */
static double round_slowly(const char *at, const char *end, int64_t exponent)
{
    enum { MOST_DIGITS = 770 }; /* later ones matter only in being zero or not */
    char text[MOST_DIGITS + 32];
    size_t count = 0;
    for (; at < end; at++) {
        if (*at == '.' || (*at == '0' && !count))
            continue;
        if (count < MOST_DIGITS) {
            text[count++] = *at;
            continue;
        }
        exponent++;
        if (*at != '0')
            text[count - 1] = '1';
    }
    snprintf(text + count, sizeof text - count, "e%" PRId64, exponent);
    return strtod(text, NULL);
}

const char *cc_number_scan(const char *text, const char *end, double *number)
{
    bool is_negative = skip_sign(&text, end);
    uint64_t digits = 0;
    int64_t exponent = 0;
    const char *point = scan_digits(text, end, &digits), *digits_end = point;
    if (point < end && *point == '.') {
        digits_end = scan_digits(point + 1, end, &digits);
        exponent = point + 1 - digits_end;
    }
    if (point == text && !exponent)
        return NULL;
    const char *stop = scan_exponent(digits_end, end, &exponent);
    double size;
    /* When both factors are exact, one operation rounds correctly (Clinger, 1990). */
    if (digits > UINT64_C(1) << 53 || exponent < -CC_MOST_PLACES || exponent > CC_MOST_PLACES)
        size = round_slowly(text, digits_end, exponent);
    else if (exponent < 0)
        size = (double)digits / powers_of_ten[-exponent];
    else
        size = (double)digits * powers_of_ten[exponent];
    *number = is_negative ? 0 - size : size;
    return stop;
}

double cc_decimal_value(cc_decimal decimal)
{
    return (double)decimal.digits / powers_of_ten[decimal.places];
}

bool cc_decimal_find(double number, cc_decimal *decimal)
{
    for (int places = 0; places <= CC_MOST_PLACES; places++) {
        double scaled = number * powers_of_ten[places];
        if (!(fabs(scaled) < 1e15))
            return false;
        *decimal = (cc_decimal){llrint(scaled), places};
        if (cc_decimal_value(*decimal) == number)
            return true;
    }
    return false;
}

/* For a positive number; `places` may come out negative or large. */
static cc_decimal shortest_decimal(double number)
{
    cc_decimal decimal = {0};
    if (cc_decimal_find(number, &decimal))
        return decimal;
    for (int precision = isnormal(number) ? 14 : 0; precision <= 16; precision++) {
        char text[48];
        snprintf(text, sizeof text, "%.*e", precision, number);
        const char *exponent = strrchr(text, 'e');
        uint64_t digits = (uint64_t)(text[0] - '0');
        scan_digits(exponent - precision, exponent, &digits);
        decimal = (cc_decimal){(int64_t)digits, precision - (int)strtol(exponent + 1, NULL, 10)};
        snprintf(text, sizeof text, "%" PRId64 "e%d", decimal.digits, -decimal.places);
        if (strtod(text, NULL) == number)
            break;
    }
    for (; decimal.digits % 10 == 0; decimal.places--)
        decimal.digits /= 10;
    return decimal;
}

cc_number_text cc_number_format(double number)
{
    cc_decimal decimal = shortest_decimal(fabs(number));
    char digits[20];
    int count = snprintf(digits, sizeof digits, "%" PRId64, decimal.digits), whole = count - decimal.places;
    cc_number_text out = {"-"};
    char *at = out.text + (number < 0);
    if (whole < -5 || decimal.places < 0) {
        /* YAML 1.1 readers take an exponent only after a point, and with a sign. */
        snprintf(at, sizeof out.text - 1, "%c.%.16se%+d", digits[0], count > 1 ? digits + 1 : "0",
                 (int16_t)(whole - 1));
        return out;
    }
    for (int i = whole > 0 ? 0 : whole - 1; i < count; i++) {
        if (i == whole)
            *at++ = '.';
        *at++ = i < 0 ? '0' : digits[i];
    }
    return out;
}
