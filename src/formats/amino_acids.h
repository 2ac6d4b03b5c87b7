/* Which atoms of the standard amino acids are bonded, whatever their coordinates say. */
#ifndef CC_FORMATS_AMINO_ACIDS_H
#define CC_FORMATS_AMINO_ACIDS_H

#include "formats/text.h"

/* A bit for each step at which a walk along the residue's bonds meets an atom. Zero for a hydrogen, and for
 * an atom or a residue that is not standard. */
typedef uint32_t cc_walk_steps;

cc_walk_steps cc_amino_steps(cc_text residue, cc_text atom);

/* The first is for atoms of one residue, and the second for those of two: are they its C and its N? */
bool cc_amino_are_bonded(cc_walk_steps a, cc_walk_steps b);
bool cc_amino_are_peptide_ends(cc_walk_steps a, cc_walk_steps b);

#endif
