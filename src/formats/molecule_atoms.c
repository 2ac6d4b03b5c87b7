/* From an atom's texts to its element, name and position. */
#include "formats/molecule_draft.h"

#include "formats/number.h"

#include <stdio.h>

cc_text cc_text_trim(cc_text text)
{
    while (text.start < text.end && (uint8_t)*text.start <= ' ')
        text.start++;
    while (text.start < text.end && (uint8_t)text.end[-1] <= ' ')
        text.end--;
    return text;
}

cc_text cc_text_take(cc_text *rest, char separator)
{
    cc_text piece = {rest->start, rest->start};
    while (piece.end < rest->end && *piece.end != separator)
        piece.end++;
    rest->start = piece.end < rest->end ? piece.end + 1 : piece.end;
    return cc_text_trim(piece);
}

cc_text cc_text_take_line(cc_text *rest)
{
    cc_text line = {rest->start, rest->start};
    while (line.end < rest->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    rest->start = line.end + (line.end < rest->end);
    if (rest->start < rest->end && *line.end == '\r' && *rest->start == '\n')
        rest->start++;
    return line;
}

bool cc_molecule_number(cc_molecule *draft, cc_text text, uint32_t line, const char *what, double *number)
{
    if (!cc_text_length(text))
        return cc_fail_at(draft->error, line, 0, "%s is missing", what);
    if (cc_number_scan(text.start, text.end, number) != text.end)
        return cc_fail_at(draft->error, line, 0, "%s must be a number, got \"%s\"", what,
                          cc_text_excerpt(text).text);
    return fabs(*number) < 1e9 ||
           cc_fail_at(draft->error, line, 0, "%s is too large: %s", what, cc_text_excerpt(text).text);
}

void cc_molecule_warn(const cc_molecule *draft, uint32_t line, const char *message)
{
    cc_error warning;
    cc_fail_at(&warning, line, 0, "%s", message);
    if (draft->listener && draft->listener->warn)
        draft->listener->warn(draft->listener->context, &warning);
}

static bool is_letter(char c)
{
    return cc_ascii_lower(c) >= 'a' && cc_ascii_lower(c) <= 'z';
}

static cc_element element_of(const cc_atom *atom)
{
    const char *given = atom->element.start;
    size_t length = cc_text_length(atom->element);
    if (length == 1 && is_letter(given[0]))
        return cc_element_of(given[0], 0);
    if (length == 2 && is_letter(given[0]) && is_letter(given[1]))
        return cc_element_of(given[0], given[1]);
    for (const char *at = atom->name.start; at < atom->name.end; at++) {
        if (atom->may_be_metal && at + 1 < atom->name.end && cc_element_is_listed(at[0], at[1]))
            return cc_element_of(at[0], at[1]);
        if (is_letter(*at))
            return cc_element_of(*at, 0);
    }
    return cc_element_of('X', 0);
}

static bool is_water(cc_text residue)
{
    static const char *const names[] = {"HOH", "DOD", "WAT", "H2O", "SOL", "TIP3"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (cc_text_is(residue, names[i]))
            return true;
    return false;
}

/* Any byte that is not printable ASCII becomes "?", so that a name is always UTF-8. */
void cc_label_append(cc_label *label, const char *lead, cc_text text)
{
    enum { LONGEST_PIECE = 16 };
    if (!cc_text_length(text))
        return;
    for (; *lead; lead++)
        label->text[label->length++] = *lead;
    for (size_t i = 0; i < cc_text_length(text) && i < LONGEST_PIECE; i++)
        label->text[label->length++] =
            (char)(text.start[i] >= ' ' && text.start[i] <= '~' ? text.start[i] : '?');
}

static const char *name_of(cc_molecule *draft, const cc_atom *atom, const cc_element *element)
{
    cc_label name = {0};
    cc_label_append(&name, "", cc_text_length(atom->name) ? atom->name : cc_text_of(element->symbol));
    cc_label_append(&name, " of ", atom->residue);
    cc_label_append(&name, " ", atom->number);
    cc_label_append(&name, "", atom->insertion);
    cc_label_append(&name, " in chain ", atom->chain);
    if (atom->model > 1) {
        char number[16];
        snprintf(number, sizeof number, "%u", atom->model);
        cc_label_append(&name, ", model ", cc_text_of(number));
    }
    if (strcmp(draft->conformer.wanted, CC_EVERY_CONFORMER) == 0)
        cc_label_append(&name, ", conformer ", atom->conformer);
    return cc_arena_text(&draft->world->arena, name.text, name.length);
}

static uint64_t place_of(const cc_atom *atom)
{
    return cc_text_hash(cc_text_hash(cc_text_hash(atom->model, atom->assembly_chain), atom->number),
                        atom->insertion);
}

uint64_t cc_atom_identity(const cc_atom *atom)
{
    return cc_text_hash(place_of(atom), atom->name);
}

static bool add_alternative(cc_molecule *draft, const cc_atom *atom)
{
    uint64_t residue = cc_text_hash(place_of(atom), atom->residue);
    cc_alternative one = {residue, cc_text_hash(residue, atom->name), draft->sites.count};
    return cc_molecule_offer(draft, &draft->conformer, atom->conformer) &&
           (cc_list_push(&draft->alternatives, one) || cc_fail_memory(draft->error));
}

bool cc_molecule_add_atom(cc_molecule *draft, const cc_atom *atom)
{
    static const char *const axes[] = {"the atom's x", "the atom's y", "the atom's z"};
    cc_site site = {.element = element_of(atom),
                    .chain = atom->chain,
                    .assembly_chain = cc_text_hash(atom->model, atom->assembly_chain),
                    .place = place_of(atom),
                    .key = atom->key,
                    .conformer = cc_conformer_key(atom->conformer),
                    .steps = draft->options->has_sticks ? cc_amino_steps(atom->residue, atom->name) : 0,
                    .line = atom->line,
                    .is_water = is_water(atom->residue)};
    for (int i = 0; i < 3; i++)
        if (!cc_molecule_number(draft, atom->position[i], atom->line, axes[i], &site.position.at[i]))
            return false;
    if (draft->sites.count == CC_MOST_ATOMS)
        return cc_fail_at(draft->error, atom->line, 0, "too many atoms: the limit is %d", CC_MOST_ATOMS);
    if (site.conformer && !add_alternative(draft, atom))
        return false;
    site.name = name_of(draft, atom, &site.element);
    return (site.name && cc_list_push(&draft->sites, site)) || cc_fail_memory(draft->error);
}

bool cc_molecule_add_link(cc_molecule *draft, cc_link link)
{
    if (draft->links.count == CC_MOST_LINKS)
        return cc_fail_at(draft->error, link.line, 0, "too many bonds are listed: the limit is %d",
                          CC_MOST_LINKS);
    return cc_list_push(&draft->links, link) || cc_fail_memory(draft->error);
}
