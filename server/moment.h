/* The options that choose a clip, a time and what to show of a molecule, and the loading of a world with
 * them. */
#ifndef CC_SERVER_MOMENT_H
#define CC_SERVER_MOMENT_H

#include "formats/molecule_options.h"
#include "proto/options.h"
#include "world/scene.h"

/* Zeroed for the default. */
typedef struct cc_moment {
    const char *clip;
    double seconds;
    bool has_seconds;
    cc_molecule_options molecule;
} cc_moment;

cc_option cc_clip_option(cc_moment *moment);
cc_option cc_at_option(cc_moment *moment);
cc_option cc_molecule_option(cc_moment *moment);

/* Each prints the file's warnings, and returns NULL on failure. */
cc_world *cc_moment_load_world(const cc_moment *moment, const char *path, cc_error *error);
cc_scene *cc_moment_load_scene(const cc_moment *moment, const char *path, cc_error *error);

#endif
