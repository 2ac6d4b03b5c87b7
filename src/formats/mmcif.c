/* The tables of PDBx/mmCIF that give atoms, bonds and assemblies. */
#include "formats/cif.h"
#include "formats/molecule_draft.h"

#include <stdio.h>
#include <stdlib.h>

/* Places in a row. Each of the author's names is followed by the archive's own. */
enum {
    X,
    Y,
    Z,
    ELEMENT,
    CONFORMER,
    INSERTION,
    MODEL,
    NAME,
    RESIDUE = NAME + 2,
    NUMBER = RESIDUE + 2,
    CHAIN = NUMBER + 2
};
enum { ASSEMBLY, EXPRESSION, CHAINS };
/* Of each of a bond's two partners. */
enum {
    END_CHAIN,
    END_NUMBER,
    END_INSERTION = END_NUMBER + 2,
    END_NAME,
    END_CONFORMER,
    END_SYMMETRY,
    END_COLUMNS
};
enum { LINK_KIND = 2 * END_COLUMNS };
enum { OPERATOR_ID = 12 };

typedef CC_LIST(cc_affine) places;

typedef struct reader {
    cc_molecule draft;
    cc_text model; /* the one that is shown; empty until that is known */
    places operators;
    cc_map operator_by_id;
    CC_LIST(cc_cif_row) recipes; /* kept until the operators have been read */
} reader;

static cc_text either(const cc_cif_row *row, int column)
{
    return row->values[cc_text_length(row->values[column]) ? column : column + 1];
}

static bool take_atom(void *context, const cc_cif_row *row)
{
    reader *cif = context;
    const cc_text *values = row->values;
    cc_text model = cc_text_length(values[MODEL]) ? values[MODEL] : cc_text_of("1");
    if (!cc_molecule_offer(&cif->draft, &cif->draft.model, model))
        return false;
    if (!cc_text_length(cif->model))
        cif->model = model;
    if (!cc_text_is_same(cif->model, model))
        return true;
    cc_atom atom = {.name = either(row, NAME),
                    .conformer = values[CONFORMER],
                    .residue = either(row, RESIDUE),
                    .number = either(row, NUMBER),
                    .insertion = values[INSERTION],
                    .chain = either(row, CHAIN),
                    .assembly_chain = cc_text_length(values[CHAIN + 1]) ? values[CHAIN + 1] : values[CHAIN],
                    .element = values[ELEMENT],
                    .position = {values[X], values[Y], values[Z]},
                    .line = row->line};
    atom.may_be_metal = cc_text_is_same(atom.name, atom.residue);
    cc_atom labelled = atom; /* bonds give the archive's name for it */
    labelled.name = cc_text_length(values[NAME + 1]) ? values[NAME + 1] : atom.name;
    atom.key = cc_atom_identity(&labelled);
    return cc_molecule_add_atom(&cif->draft, &atom);
}

/* A partner with another symmetry lies in another copy of the crystal's unit. */
static bool take_link(void *context, const cc_cif_row *row)
{
    reader *cif = context;
    cc_text kind = row->values[LINK_KIND];
    cc_text symmetries[2] = {row->values[END_SYMMETRY], row->values[END_COLUMNS + END_SYMMETRY]};
    if (cc_text_is(kind, "hydrog") || cc_text_is(kind, "saltbr") || cc_text_is(kind, "mismat") ||
        (cc_text_length(symmetries[0]) && cc_text_length(symmetries[1]) &&
         !cc_text_is_same(symmetries[0], symmetries[1])))
        return true;
    cc_link link = {.line = row->line};
    for (int end = 0, first = 0; end < 2; end++, first += END_COLUMNS) {
        const cc_text *values = row->values + first;
        cc_atom atom = {.assembly_chain = values[END_CHAIN],
                        .number = either(row, first + END_NUMBER),
                        .insertion = values[END_INSERTION],
                        .name = values[END_NAME]};
        link.ends[end] = cc_link_end(cc_atom_identity(&atom), values[END_CONFORMER]);
    }
    return cc_molecule_add_link(&cif->draft, link);
}

static bool has_room(const reader *cif, const cc_cif_row *row, size_t count, int limit, const char *table)
{
    return count < (size_t)limit ||
           cc_fail_at(cif->draft.error, row->line, 0, "%s has too many rows: the limit is %d", table, limit);
}

static bool take_operator(void *context, const cc_cif_row *row)
{
    reader *cif = context;
    cc_affine place;
    if (!has_room(cif, row, cif->operators.count, CC_MOST_COPIES, "_pdbx_struct_oper_list"))
        return false;
    for (int i = 0; i < 12; i++) {
        cc_vec *column = i < 9 ? &place.axis[i / 3] : &place.origin;
        if (!cc_molecule_number(&cif->draft, row->values[i], row->line, "a term of the operator",
                                &column->at[i % 3]))
            return false;
    }
    return (cc_map_put(&cif->operator_by_id, cc_text_hash(0, row->values[OPERATOR_ID]),
                       cif->operators.count) &&
            cc_list_push(&cif->operators, place)) ||
           cc_fail_memory(cif->draft.error);
}

static bool take_recipe(void *context, const cc_cif_row *row)
{
    enum { MOST_RECIPES = 100000 };
    reader *cif = context;
    return has_room(cif, row, cif->recipes.count, MOST_RECIPES, "_pdbx_struct_assembly_gen") &&
           cc_molecule_offer(&cif->draft, &cif->draft.assembly, row->values[ASSEMBLY]) &&
           (cc_list_push(&cif->recipes, *row) || cc_fail_memory(cif->draft.error));
}

static const cc_cif_table tables[] = {
    {"_atom_site.",
     {"cartn_x", "cartn_y", "cartn_z", "type_symbol", "label_alt_id", "pdbx_pdb_ins_code",
      "pdbx_pdb_model_num", "auth_atom_id", "label_atom_id", "auth_comp_id", "label_comp_id", "auth_seq_id",
      "label_seq_id", "auth_asym_id", "label_asym_id"},
     take_atom},
    {"_struct_conn.",
     {"ptnr1_label_asym_id", "ptnr1_auth_seq_id", "ptnr1_label_seq_id", "pdbx_ptnr1_pdb_ins_code",
      "ptnr1_label_atom_id", "pdbx_ptnr1_label_alt_id", "ptnr1_symmetry", "ptnr2_label_asym_id",
      "ptnr2_auth_seq_id", "ptnr2_label_seq_id", "pdbx_ptnr2_pdb_ins_code", "ptnr2_label_atom_id",
      "pdbx_ptnr2_label_alt_id", "ptnr2_symmetry", "conn_type_id"},
     take_link},
    {"_pdbx_struct_oper_list.",
     {"matrix[1][1]", "matrix[2][1]", "matrix[3][1]", "matrix[1][2]", "matrix[2][2]", "matrix[3][2]",
      "matrix[1][3]", "matrix[2][3]", "matrix[3][3]", "vector[1]", "vector[2]", "vector[3]", "id"},
     take_operator},
    {"_pdbx_struct_assembly_gen.", {"assembly_id", "oper_expression", "asym_id_list"}, take_recipe},
};

/* One step of a product: `next` gathers each of `so_far`, applied after each operator of a list. */
typedef struct product {
    reader *cif;
    uint32_t line;
    places so_far, next;
} product;

static bool multiply_by(product *work, cc_text id)
{
    cc_error *error = work->cif->draft.error;
    uint32_t index = cc_map_get(&work->cif->operator_by_id, cc_text_hash(0, id));
    if (index == CC_NONE)
        return cc_fail_at(error, work->line, 0,
                          "the assembly needs operator \"%s\", which _pdbx_struct_oper_list lacks",
                          cc_text_excerpt(id).text);
    if (work->next.count + work->so_far.count > CC_MOST_COPIES)
        return cc_fail_at(error, work->line, 0, "the assembly has too many copies: the limit is %d",
                          CC_MOST_COPIES);
    for (size_t i = 0; i < work->so_far.count; i++)
        if (!cc_list_push(&work->next,
                          cc_affine_compose(&work->so_far.items[i], &work->cif->operators.items[index])))
            return cc_fail_memory(error);
    return true;
}

/* Negative unless the text is a few digits. */
static int whole_number(cc_text text)
{
    int number = 0;
    if (cc_text_length(text) < 1 || cc_text_length(text) > 9)
        return -1;
    for (const char *at = text.start; at < text.end; at++) {
        if (*at < '0' || *at > '9')
            return -1;
        number = number * 10 + (*at - '0');
    }
    return number;
}

/* An id, or a range such as 1-60. */
static bool multiply_by_item(product *work, cc_text item)
{
    cc_text rest = item;
    int first = whole_number(cc_text_take(&rest, '-')), last = whole_number(cc_text_trim(rest));
    if (first < 0 || last < first)
        return multiply_by(work, item);
    bool ok = true;
    for (int i = first; ok && i <= last; i++) {
        char id[16];
        int length = snprintf(id, sizeof id, "%d", i);
        ok = multiply_by(work, (cc_text){id, id + length});
    }
    return ok;
}

static bool multiply_by_list(product *work, cc_text list)
{
    bool ok;
    work->next.count = 0;
    do
        ok = multiply_by_item(work, cc_text_take(&list, ','));
    while (ok && cc_text_length(list));
    places old = work->so_far;
    work->so_far = work->next;
    work->next = old;
    return ok;
}

/* "1,2", "(1-60)" or "(1-60)(61-88)". The last list is applied first. */
static bool expand(product *work, cc_text expression)
{
    enum { MOST_FACTORS = 8 };
    cc_text rest = cc_text_trim(expression);
    if (!cc_text_length(rest) || *rest.start != '(')
        return multiply_by_list(work, rest);
    for (int factors = 0; cc_text_length(rest); factors++, rest = cc_text_trim(rest)) {
        if (*rest.start++ != '(' || rest.end[-1] != ')' || factors == MOST_FACTORS)
            return cc_fail_at(
                work->cif->draft.error, work->line, 0,
                "oper_expression must be up to %d lists in brackets, such as (1-60)(61,62), got \"%s\"",
                MOST_FACTORS, cc_text_excerpt(expression).text);
        if (!multiply_by_list(work, cc_text_take(&rest, ')')))
            return false;
    }
    return true;
}

static bool follow_recipe(reader *cif, const cc_cif_row *recipe)
{
    cc_molecule *draft = &cif->draft;
    product work = {.cif = cif, .line = recipe->line};
    bool ok = cc_molecule_add_subunit(draft, recipe->line) &&
              cc_molecule_add_chains(draft, recipe->values[CHAINS]) &&
              (cc_list_push(&work.so_far, CC_IDENTITY) || cc_fail_memory(draft->error)) &&
              expand(&work, recipe->values[EXPRESSION]);
    for (size_t i = 0; ok && i < work.so_far.count; i++)
        ok = cc_molecule_add_copy(draft, work.so_far.items[i], recipe->line);
    free(work.so_far.items);
    free(work.next.items);
    return ok;
}

/* By default assembly 1, or without one the first that is listed. */
static bool read_assembly(reader *cif)
{
    const cc_cif_row *recipes = cif->recipes.items;
    cc_text chosen = cc_text_of(cif->draft.assembly.wanted);
    bool is_default = !cc_text_length(chosen);
    for (size_t i = 0; is_default && i < cif->recipes.count; i++)
        if (i == 0 || cc_text_is(recipes[i].values[ASSEMBLY], "1"))
            chosen = recipes[i].values[ASSEMBLY];
    for (size_t i = 0; i < cif->recipes.count; i++)
        if (cc_text_is_same(recipes[i].values[ASSEMBLY], chosen) && !follow_recipe(cif, &recipes[i]))
            return false;
    return true;
}

/* The format has no end mark, but the archive puts a line of # after its title and after every table. */
static bool lacks_last_mark(cc_text text)
{
    text = cc_text_trim(text);
    cc_text_take_line(&text);
    text = cc_text_trim(text);
    return cc_text_is(cc_text_trim(cc_text_take_line(&text)), "#") && cc_text_length(text) &&
           text.end[-1] != '#';
}

bool cc_mmcif_read(const cc_source *source, cc_text text, cc_world *world, cc_error *error)
{
    reader cif = {.draft = cc_molecule_begin(source, world, error),
                  .model = cc_text_of(source->molecule.model)};
    uint32_t last_line;
    bool ok = cc_cif_read(text, tables, sizeof tables / sizeof *tables, &cif, &last_line, error) &&
              read_assembly(&cif) && cc_molecule_finish(&cif.draft, last_line);
    if (ok && lacks_last_mark(text))
        cc_molecule_warn(&cif.draft, last_line, "no # closes the last table, so the file may be cut off");
    cc_molecule_free(&cif.draft);
    cc_map_free(&cif.operator_by_id);
    free(cif.operators.items);
    free(cif.recipes.items);
    return ok;
}
