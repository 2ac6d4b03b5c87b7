#include "formats/amino_acids.h"

#include "formats/molecule_draft.h"

/* Names that stand next to each other are bonded. A slash breaks the walk. */
#define BACKBONE "N CA C O / C OXT / CA "
enum { N_STEP = 1 << 0, C_STEP = 1 << 2 };

static const struct {
    const char *name, *walk;
} acids[] = {
    {"ALA", BACKBONE "CB"},
    {"ARG", BACKBONE "CB CG CD NE CZ NH1 / CZ NH2"},
    {"ASN", BACKBONE "CB CG OD1 / CG ND2"},
    {"ASP", BACKBONE "CB CG OD1 / CG OD2"},
    {"CYS", BACKBONE "CB SG"},
    {"GLN", BACKBONE "CB CG CD OE1 / CD NE2"},
    {"GLU", BACKBONE "CB CG CD OE1 / CD OE2"},
    {"GLY", BACKBONE},
    {"HIS", BACKBONE "CB CG ND1 CE1 NE2 CD2 CG"},
    {"ILE", BACKBONE "CB CG1 CD1 / CB CG2"},
    {"LEU", BACKBONE "CB CG CD1 / CG CD2"},
    {"LYS", BACKBONE "CB CG CD CE NZ"},
    {"MET", BACKBONE "CB CG SD CE"},
    {"PHE", BACKBONE "CB CG CD1 CE1 CZ CE2 CD2 CG"},
    {"PRO", BACKBONE "CB CG CD N"},
    {"SER", BACKBONE "CB OG"},
    {"THR", BACKBONE "CB OG1 / CB CG2"},
    {"TRP", BACKBONE "CB CG CD1 NE1 CE2 CZ2 CH2 CZ3 CE3 CD2 CG / CD2 CE2"},
    {"TYR", BACKBONE "CB CG CD1 CE1 CZ CE2 CD2 CG / CZ OH"},
    {"VAL", BACKBONE "CB CG1 / CB CG2"},
};

cc_walk_steps cc_amino_steps(cc_text residue, cc_text atom)
{
    cc_walk_steps steps = 0;
    for (size_t i = 0; i < sizeof acids / sizeof *acids; i++) {
        cc_text rest = cc_text_of(cc_text_is(residue, acids[i].name) ? acids[i].walk : "");
        for (cc_walk_steps step = 1; cc_text_length(rest); step <<= 1)
            steps |= cc_text_is_same(cc_text_take(&rest, ' '), atom) ? step : 0;
    }
    return steps;
}

bool cc_amino_are_bonded(cc_walk_steps a, cc_walk_steps b)
{
    return (a << 1 | a >> 1) & b;
}

bool cc_amino_are_peptide_ends(cc_walk_steps a, cc_walk_steps b)
{
    return (a & C_STEP && b & N_STEP) || (a & N_STEP && b & C_STEP);
}
