/* Decimal numbers, read and written exactly and whatever the locale. */
#ifndef CC_FORMATS_NUMBER_H
#define CC_FORMATS_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads a number such as -1, .5 or 1E3, correctly rounded, and returns where it stops: NULL if none
 * starts at `text`. Too large a number gives infinity. Zero is never negative. */
const char *cc_number_scan(const char *text, const char *end, double *number);

typedef struct cc_number_text {
    char text[32];
} cc_number_text;

/* The fewest digits that read back as `number`, which must be finite. Valid in JSON and YAML. */
cc_number_text cc_number_format(double number);

/* The number digits / 10^places. */
typedef struct cc_decimal {
    int64_t digits;
    int places;
} cc_decimal;

enum { CC_MOST_PLACES = 22 }; /* the last power of ten that a double holds exactly */

/* False when `number` needs more than 15 digits or CC_MOST_PLACES places. */
bool cc_decimal_find(double number, cc_decimal *decimal);
double cc_decimal_value(cc_decimal decimal);

#endif
