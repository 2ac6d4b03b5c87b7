/* What the commands say to the person who ran them. */
#ifndef CC_SERVER_CONSOLE_H
#define CC_SERVER_CONSOLE_H

#include "formats/molecule_options.h"
#include "world/scene.h"

/* Prints "path:line:column: cause" on standard error, and returns EXIT_FAILURE. With a NULL `path`
 * the program's name stands in. */
int cc_console_report(const char *path, const cc_error *error);

typedef struct cc_position {
    char text[24];
} cc_position;

/* ":line:column", or as much of that as is known. */
cc_position cc_console_position(const cc_error *error);

/* Prints a warning if the cuts of some node leave nothing to draw. */
void cc_console_warn_of_empty(const char *path, const cc_scene *scene);

/* These print a file's warnings as they come, and leave its error to the caller. NULL on failure. */
cc_world *cc_console_load_world(const char *path, const cc_molecule_options *molecule, cc_error *error);
cc_scene *cc_console_build_scene(const char *path, const cc_world *world, cc_error *error);

/* JSON values, on standard output. A NULL text and a number that is not finite are null. */
void cc_console_print_string(const char *text);
void cc_console_print_number(double number);
void cc_console_print_vector(cc_vec vector);

#endif
