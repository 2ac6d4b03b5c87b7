/* The fuzz targets. libFuzzer drives them in conicast-fuzz, and the ordinary tests replay what it found. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "formats/text.h"
#include "world/scene.h"

/* Returns whether all of the input was accepted. A broken promise aborts. */
typedef bool fuzz_run(cc_text input);

fuzz_run fuzz_world, fuzz_packed, fuzz_nff, fuzz_pdb, fuzz_mmcif, fuzz_openmc, fuzz_openscad;
fuzz_run fuzz_from_client, fuzz_from_server, fuzz_api;

typedef struct fuzz_target {
    const char *name; /* also of its folders in seeds and findings, and of its dictionary in words */
    fuzz_run *run;
} fuzz_target;

extern const fuzz_target fuzz_targets[]; /* ends with a NULL name */

#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_abort(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_abort(const char *promise, const char *file, int line);

/* Takes the next piece off an input whose pieces are parted by a line of two dashes. The piece is a copy, so
 * that reading past it is caught, and lasts until the next call. False at the end. */
bool fuzz_next_piece(cc_text *input, cc_text *piece);

/* Casts a few rays through a camera. False when memory runs out. */
bool fuzz_look(const cc_scene *scene, const cc_camera *camera);

/* The world that messages and requests are about. It is the caller's. */
cc_world *fuzz_yard(void);

#endif
