/* Splits CSV into fields, as people and spreadsheets save it. */
#ifndef CC_LOAD_CSV_H
#define CC_LOAD_CSV_H

#include "proto/buffer.h"
#include "proto/messages.h"

typedef struct cc_csv {
    const char *at, *end;
    unsigned line; /* of `at`, from 1 */
    char separator;
} cc_csv;

/* Appends a whole file to `text`. */
bool cc_csv_load(const char *file_name, cc_wire_buffer *text, cc_wire_error *error);

/* Skips a byte order mark. After one, UTF-16 or UTF-32 is replaced by UTF-8. */
bool cc_csv_open(cc_csv *csv, cc_wire_buffer *text, cc_wire_error *error);

/* Reads one field, without its quotes and the blanks around it. False when it was the last of its row. */
bool cc_csv_field(cc_csv *csv, cc_wire_text *field);

#endif
