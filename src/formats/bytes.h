/* Growable byte strings, and their compression. */
#ifndef CC_FORMATS_BYTES_H
#define CC_FORMATS_BYTES_H

#include "base/error.h"
#include "base/list.h"

enum { CC_MOST_FILE_BYTES = 1 << 30 }; /* before and after unpacking */

/* Zeroed, it is empty. The owner ends it with free(items), whether or not the calls below succeeded. */
typedef struct cc_bytes {
    char *items;
    size_t count, capacity;
    bool is_short; /* memory ran out, so that a writer need check only once, at its end */
} cc_bytes;

void cc_bytes_add(cc_bytes *bytes, const void *more, size_t size);
void cc_bytes_add_text(cc_bytes *bytes, const char *text);

typedef enum cc_wrapper { CC_WRAPPER_ZLIB, CC_WRAPPER_GZIP } cc_wrapper;

bool cc_is_gzip(const void *bytes, size_t size);

/* Each appends to `out`. Inflating takes either wrapper. */
bool cc_bytes_deflate(cc_bytes *out, const void *bytes, size_t size, cc_wrapper wrapper, cc_error *error);
bool cc_bytes_inflate(cc_bytes *out, const void *bytes, size_t size, cc_error *error);

/* Whether inflating failed for want of input. `out` then holds all that came before. */
bool cc_error_is_cut_short(const cc_error *error);

/* Fails when `size` is over CC_MOST_FILE_BYTES. */
bool cc_size_check(size_t size, cc_error *error);

#endif
