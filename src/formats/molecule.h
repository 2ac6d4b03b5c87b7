/* PDB and mmCIF files. docs/molecules.md says what is read. */
#ifndef CC_FORMATS_MOLECULE_H
#define CC_FORMATS_MOLECULE_H

#include "formats/source.h"
#include "formats/text.h"

/* Each fills a zeroed `world`. After a failure it is fit only to be freed. */
bool cc_pdb_read(const cc_source *source, cc_text text, cc_world *world, cc_error *error);
bool cc_mmcif_read(const cc_source *source, cc_text text, cc_world *world, cc_error *error);

/* A PDB file that is an assembly already: its models are shown together, and its operators are ignored. */
bool cc_pdb_assembly_read(const cc_source *source, cc_text text, cc_world *world, cc_error *error);

#endif
