/* The one folder whose files an input can name. */
#ifndef TESTS_FUZZ_SCRATCH_H
#define TESTS_FUZZ_SCRATCH_H

#include "formats/formats.h"
#include "formats/text.h"

/* Saves `content` under `name`, beside part.yaml, part.nff and part.pdb, and loads it. Meanwhile every path
 * outside that folder is refused. */
cc_world *fuzz_load_in_scratch(const char *name, cc_text content, const cc_molecule_options *molecule,
                               cc_error *error);

#endif
