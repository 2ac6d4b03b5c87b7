/* Whole files, and their names. */
#ifndef CC_FORMATS_FILE_H
#define CC_FORMATS_FILE_H

#include "formats/bytes.h"

#include <stdio.h>

/* Whether `path` ends in `extension` and then `suffix`, in any letter case. Give both in lower case. */
bool cc_path_ends_in(const char *path, const char *extension, const char *suffix);

/* Appends a regular file, or what a pipe gives, to `out`. */
bool cc_file_read(const char *path, cc_bytes *out, cc_error *error);

/* Until it is called again, `observer` is shown each file that this thread reads. It may be NULL. */
typedef void cc_file_observer(void *context, const void *bytes, size_t size_bytes);
void cc_file_observe_reads(cc_file_observer *observer, void *context);

/* It need not check its writes: the stream remembers a failure. */
typedef bool cc_file_writer(FILE *file, void *context, cc_error *error);

/* Has `writer` fill a temporary file, which then takes the place of `path`. */
bool cc_file_replace(const char *path, cc_file_writer *writer, void *context, cc_error *error);

#endif
