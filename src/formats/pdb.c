/* The Protein Data Bank's format of fixed columns. */
#include "formats/molecule_draft.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct reader {
    cc_molecule draft;
    cc_text record;
    uint32_t line;
    bool has_header, has_ended;
    bool is_assembled, shows_every_model; /* the models of an assembled file are its copies */
    int models;                           /* begun so far; a model begins with its first atom */
    cc_text model_name;                   /* of the one that is about to begin */
    bool is_in_model, is_model_shown;
    cc_map end_by_serial; /* when a later model is shown: the first's atoms, which CONECT refers to */
    CC_LIST(uint64_t) ends;
    int assemblies; /* begun so far */
    bool skips_assembly;
    int rows; /* of `place`, read so far */
    cc_affine place;
} reader;

/* Columns count from 1, as in the format's guide. */
static cc_text columns(cc_text record, size_t first, size_t last)
{
    size_t length = cc_text_length(record);
    return cc_text_trim((cc_text){record.start + (first <= length ? first - 1 : length),
                                  record.start + (last < length ? last : length)});
}

static bool skip(cc_text *text, const char *lead)
{
    size_t length = strlen(lead);
    if (cc_text_length(*text) < length || memcmp(text->start, lead, length) != 0)
        return false;
    *text = cc_text_trim((cc_text){text->start + length, text->end});
    return true;
}

/* Trajectories part their frames with END alone, and those are numbered from 1. */
static bool begin_model(reader *pdb)
{
    cc_choice *choice = &pdb->draft.model;
    char number[16];
    snprintf(number, sizeof number, "%d", ++pdb->models);
    cc_text name = cc_text_length(pdb->model_name) ? pdb->model_name : cc_text_of(number);
    pdb->is_in_model = true;
    pdb->is_model_shown = *choice->wanted ? !choice->is_met && cc_text_is(name, choice->wanted)
                                          : pdb->models == 1 || pdb->shows_every_model;
    return cc_molecule_offer(&pdb->draft, choice, name);
}

static bool keep_atom(reader *pdb, cc_atom *atom)
{
    atom->model = pdb->shows_every_model ? pdb->models : 0;
    uint64_t serial = cc_text_hash(atom->model, columns(pdb->record, 7, 11));
    if (pdb->is_model_shown) {
        atom->key = pdb->models == 1 || atom->model ? serial : cc_atom_identity(atom);
        return cc_molecule_add_atom(&pdb->draft, atom);
    }
    return (cc_map_put(&pdb->end_by_serial, serial, pdb->ends.count) &&
            cc_list_push(&pdb->ends, cc_link_end(cc_atom_identity(atom), atom->conformer))) ||
           cc_fail_memory(pdb->draft.error);
}

static bool read_atom(reader *pdb)
{
    cc_text record = pdb->record;
    if (cc_text_length(record) < 54)
        return cc_fail_at(pdb->draft.error, pdb->line, 0,
                          "the atom is cut off: its coordinates end at column 54, and the line at %zu",
                          cc_text_length(record));
    if (!pdb->is_in_model && !begin_model(pdb))
        return false;
    if (!pdb->is_model_shown && pdb->models > 1)
        return true;
    cc_atom atom = {.name = columns(record, 13, 16),
                    .conformer = columns(record, 17, 17),
                    .residue = columns(record, 18, 21),
                    .chain = columns(record, 22, 22),
                    .assembly_chain = columns(record, 22, 22),
                    .number = columns(record, 23, 26),
                    .insertion = columns(record, 27, 27),
                    .element = columns(record, 77, 78),
                    .position = {columns(record, 31, 38), columns(record, 39, 46), columns(record, 47, 54)},
                    .line = pdb->line};
    /* Column 13 starts a symbol of two letters, or else a name of four characters, such as HG11. */
    atom.may_be_metal =
        atom.name.start == record.start + 12 && cc_text_length(atom.name) < 4 &&
        (record.start[0] == 'H' || cc_text_hash(0, atom.name) == cc_text_hash(0, atom.residue));
    return keep_atom(pdb, &atom);
}

static uint64_t link_end(const reader *pdb, uint32_t model, cc_text serial)
{
    uint64_t key = cc_text_hash(model, serial);
    uint32_t index = cc_map_get(&pdb->end_by_serial, key);
    return index == CC_NONE ? cc_link_end(key, cc_text_of("")) : pdb->ends.items[index];
}

/* Old files list hydrogen bonds and salt bridges after column 31. */
static bool read_links(reader *pdb)
{
    for (size_t column = 12; column < 32; column += 5) {
        cc_text other = columns(pdb->record, column, column + 4);
        int last = pdb->shows_every_model ? pdb->models : 0;
        for (int model = last > 0; cc_text_length(other) && model <= last; model++) {
            cc_link link = {{link_end(pdb, model, columns(pdb->record, 7, 11)), link_end(pdb, model, other)},
                            pdb->line};
            if (!cc_molecule_add_link(&pdb->draft, link))
                return false;
        }
    }
    return true;
}

static bool check_rows(reader *pdb)
{
    return pdb->rows == 0 ||
           cc_fail_at(pdb->draft.error, pdb->line, 0, "the operator lacks its row BIOMT%d", pdb->rows + 1);
}

/* Read by words, since the columns shift from the hundredth operator on. */
static bool read_operator_row(reader *pdb, cc_text rest)
{
    cc_molecule *draft = &pdb->draft;
    if (!draft->subunits.count)
        return cc_fail_at(draft->error, pdb->line, 0, "BIOMT needs APPLY THE FOLLOWING TO CHAINS before it");
    if (!skip(&rest, (const char[]){(char)('1' + pdb->rows), 0}))
        return cc_fail_at(draft->error, pdb->line, 0, "expected the operator's row BIOMT%d", pdb->rows + 1);
    cc_text_take(&rest, ' '); /* its serial number */
    for (int i = 0; i < 4; i++) {
        cc_vec *column = i < 3 ? &pdb->place.axis[i] : &pdb->place.origin;
        rest = cc_text_trim(rest);
        if (!cc_molecule_number(draft, cc_text_take(&rest, ' '), pdb->line, "a term of BIOMT",
                                &column->at[pdb->rows]))
            return false;
    }
    pdb->rows = (pdb->rows + 1) % 3;
    return pdb->rows || cc_molecule_add_copy(draft, pdb->place, pdb->line);
}

static bool begin_assembly(reader *pdb, cc_text rest)
{
    cc_choice *choice = &pdb->draft.assembly;
    cc_text names = cc_text_take(&rest, ','), name = cc_text_take(&names, ' ');
    pdb->assemblies++;
    pdb->skips_assembly =
        *choice->wanted ? choice->is_met || !cc_text_is(name, choice->wanted) : pdb->assemblies > 1;
    return check_rows(pdb) && cc_molecule_offer(&pdb->draft, choice, name);
}

static bool read_assembly(reader *pdb)
{
    cc_molecule *draft = &pdb->draft;
    cc_text rest = columns(pdb->record, 11, 80);
    if (skip(&rest, "BIOMOLECULE:"))
        return begin_assembly(pdb, rest);
    if (pdb->skips_assembly)
        return true;
    if (skip(&rest, "BIOMT"))
        return read_operator_row(pdb, rest);
    rest = columns(pdb->record, 11, 72); /* old files have their ID after this */
    if (skip(&rest, "APPLY THE FOLLOWING TO CHAINS:"))
        return check_rows(pdb) && cc_molecule_add_subunit(draft, pdb->line) &&
               cc_molecule_add_chains(draft, rest);
    return !draft->subunits.count || !skip(&rest, "AND CHAINS:") || cc_molecule_add_chains(draft, rest);
}

static bool read_record(reader *pdb)
{
    cc_text kind = columns(pdb->record, 1, 6);
    if (cc_text_is(columns(pdb->record, 1, 10), "REMARK 350"))
        return pdb->is_assembled || read_assembly(pdb);
    /* A serial number of six digits reaches into the name of ATOM. */
    if (cc_text_is(columns(pdb->record, 1, 4), "ATOM") || cc_text_is(kind, "HETATM")) {
        pdb->has_ended = false;
        return check_rows(pdb) && read_atom(pdb);
    }
    cc_text words = cc_text_trim(pdb->record);
    if (skip(&words, "HETATM") || skip(&words, "ATOM "))
        return cc_fail_at(pdb->draft.error, pdb->line, 0, "an atom's record must start in column 1");
    if (cc_text_is(kind, "CONECT"))
        return read_links(pdb);
    pdb->has_header |= cc_text_is(kind, "HEADER");
    pdb->has_ended |= cc_text_is(kind, "END");
    if (cc_text_is(kind, "ENDMDL") || cc_text_is(kind, "MODEL") || cc_text_is(kind, "END")) {
        pdb->is_in_model = false;
        words = skip(&words, "MODEL") ? words : cc_text_of("");
        pdb->model_name = cc_text_take(&words, ' ');
    }
    return true;
}

/* The archive's files have both HEADER and END. Many programs write neither. */
static bool check_end(reader *pdb)
{
    if (pdb->has_header && !pdb->has_ended)
        return cc_fail_at(pdb->draft.error, pdb->line, 0, "the file is cut off: it has a HEADER but no END");
    if (!pdb->has_ended && pdb->is_in_model && pdb->is_model_shown)
        cc_molecule_warn(&pdb->draft, pdb->line, "the file has no END, so it may be cut off");
    return check_rows(pdb);
}

static bool read_file(const cc_source *source, cc_text text, bool is_assembled, cc_world *world,
                      cc_error *error)
{
    reader pdb = {.draft = cc_molecule_begin(source, world, error),
                  .is_assembled = is_assembled,
                  .shows_every_model = is_assembled && !*source->molecule.model,
                  .skips_assembly = *source->molecule.assembly != 0};
    bool ok = true;
    while (ok && cc_text_length(text)) {
        pdb.record = cc_text_take_line(&text);
        pdb.line++;
        ok = read_record(&pdb);
    }
    ok = ok && check_end(&pdb) && cc_molecule_finish(&pdb.draft, pdb.line);
    cc_molecule_free(&pdb.draft);
    cc_map_free(&pdb.end_by_serial);
    free(pdb.ends.items);
    return ok;
}

bool cc_pdb_read(const cc_source *source, cc_text text, cc_world *world, cc_error *error)
{
    return read_file(source, text, false, world, error);
}

bool cc_pdb_assembly_read(const cc_source *source, cc_text text, cc_world *world, cc_error *error)
{
    return read_file(source, text, true, world, error);
}
