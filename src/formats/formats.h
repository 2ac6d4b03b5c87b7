/* Reading and writing worlds. Everything here works in any locale and on any thread. */
#ifndef CC_FORMATS_FORMATS_H
#define CC_FORMATS_FORMATS_H

#include "formats/molecule_options.h"
#include "world/world.h"

/* Told of what an import skipped. Either the listener or its function may be NULL. */
typedef struct cc_listener {
    void (*warn)(void *context, const cc_error *warning);
    void *context;
} cc_listener;

/* The name's extension, in any letter case and before any ".gz", picks the format: .yaml, .yml,
 * .json, .ccw, .nff, .csg, .pdb, .pdb1 and so on, .ent, .cif, .mmcif, or one of those in import.h. Gzipped
 * content is unpacked whatever the name. The caller ends the result with cc_world_free(). On failure it is
 * NULL and `error` says why. cc_world_parse() opens no file: it refuses `include`, and a model that needs
 * files beside it. */
cc_world *cc_world_load(const char *path, const cc_listener *listener, cc_error *error);
cc_world *cc_world_parse(const char *name, const void *bytes, size_t size_bytes, const cc_listener *listener,
                         cc_error *error);

/* As cc_world_load(), with what to show of a molecule. */
cc_world *cc_world_load_with(const char *path, const cc_molecule_options *molecule,
                             const cc_listener *listener, cc_error *error);

/* Whether `path` names a format that cc_world_save() writes: .yaml, .yml, .json or .ccw. */
bool cc_world_can_save(const char *path);

/* The file loads back as the same world. A failure leaves any earlier file at `path` whole. */
bool cc_world_save(const cc_world *world, const char *path, cc_error *error);

#endif
