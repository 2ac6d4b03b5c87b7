/* Where a world comes from, and the chain of files that include it. */
#ifndef CC_FORMATS_SOURCE_H
#define CC_FORMATS_SOURCE_H

#include "formats/formats.h"

#include <sys/stat.h>

enum { CC_MOST_INCLUDE_DEPTH = 16, CC_MOST_INCLUDES = 1000 };

/* What a world and all that it includes have taken so far. The limits on one file hold for these sums. */
typedef struct cc_spent {
    size_t includes, bytes, values;
} cc_spent;

typedef struct cc_source {
    const char *path;
    bool is_file; /* false for a world in memory, which may name no files */
    struct stat status;
    const struct cc_source *includer; /* NULL for the outermost */
    const cc_listener *listener;
    cc_spent *spent;
    cc_molecule_options molecule;
} cc_source;

/* Reads the file at source->path into `world`, which is zeroed but for its arena. */
bool cc_source_load(const cc_source *source, cc_world *world, cc_error *error);

#endif
