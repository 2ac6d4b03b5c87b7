/* A camera path read from CSV: poses at times, interpolated linearly and looped. */
#ifndef CC_LOAD_PATH_H
#define CC_LOAD_PATH_H

#include "proto/buffer.h"
#include "proto/messages.h"

typedef struct cc_path {
    cc_wire_buffer keys; /* at least one, in order of time */
} cc_path;

/* `text` may be changed. Errors start with `name` and the line. Free the path whether or not this succeeds.
 */
bool cc_path_parse(cc_path *path, const char *name, cc_wire_buffer *text, cc_wire_error *error);
bool cc_path_load(cc_path *path, const char *file_name, cc_wire_error *error);
void cc_path_free(cc_path *path);

/* From the first row to the last. */
double cc_path_seconds(const cc_path *path);

/* `seconds` counts from the first row, and is not negative. */
cc_wire_pose cc_path_pose(const cc_path *path, double seconds);

#endif
