/* Which model, conformer and assembly to show, and what else the file offers. */
#include "formats/molecule_draft.h"

#include <stdio.h>

bool cc_molecule_offer(cc_molecule *draft, cc_choice *choice, cc_text name)
{
    uint64_t key = cc_text_hash(0, name);
    if (!cc_text_length(name) || cc_map_get(&choice->offered, key) != CC_NONE)
        return true;
    choice->is_met |= cc_text_is(name, choice->wanted);
    /* A list that is too long for a message keeps its start and its last name. */
    size_t room = sizeof choice->list - choice->length;
    bool is_full = choice->length > sizeof choice->list / 2;
    int added = snprintf(choice->list + choice->length, room, "%s%.24s",
                         choice->is_abridged ? ", ..., "
                         : choice->length    ? ", "
                                             : "",
                         cc_text_excerpt(name).text);
    choice->length += is_full ? 0 : added;
    choice->is_abridged = is_full;
    return cc_map_put(&choice->offered, key, 0) || cc_fail_memory(draft->error);
}

/* `word` is a value that every file allows, or empty. */
static bool check(const cc_choice *choice, const char *noun, const char *word, cc_error *error)
{
    if (!*choice->wanted || choice->is_met || strcmp(choice->wanted, word) == 0)
        return true;
    cc_excerpt wanted = cc_text_excerpt(cc_text_of(choice->wanted));
    if (!choice->length)
        return cc_fail(error, "the file has no %s \"%s\", nor any other; leave %s out", noun, wanted.text,
                       noun);
    return cc_fail(error, "the file has no %s \"%s\"; choose from %s%s%s", noun, wanted.text, choice->list,
                   *word ? ", " : "", word);
}

bool cc_molecule_check_choices(const cc_molecule *draft)
{
    return check(&draft->model, "model", "", draft->error) &&
           check(&draft->conformer, "conformer", CC_EVERY_CONFORMER, draft->error) &&
           check(&draft->assembly, "assembly", CC_NO_ASSEMBLY, draft->error);
}

/* Keeps the first residue to claim each place in a chain, and the first atom of each name in it. Letters
 * alone cannot decide this: some atoms have only B and C. False when memory runs out. */
static bool claim(cc_map *claimed, const cc_alternative *one, cc_site *site)
{
    site->is_left_out =
        cc_map_get(claimed, one->name) != CC_NONE ||
        (cc_map_get(claimed, site->place) != CC_NONE && cc_map_get(claimed, one->residue) == CC_NONE);
    return site->is_left_out || (cc_map_put(claimed, site->place, 0) &&
                                 cc_map_put(claimed, one->residue, 0) && cc_map_put(claimed, one->name, 0));
}

bool cc_molecule_choose_conformer(cc_molecule *draft)
{
    if (strcmp(draft->conformer.wanted, CC_EVERY_CONFORMER) == 0)
        return true;
    uint64_t wanted = cc_conformer_key(cc_text_of(draft->conformer.wanted));
    cc_map claimed = {0};
    bool ok = true;
    for (int round = 0; round < 2; round++) /* the wanted conformer claims first */
        for (size_t i = 0; ok && i < draft->alternatives.count; i++) {
            const cc_alternative *one = &draft->alternatives.items[i];
            cc_site *site = &draft->sites.items[one->site];
            if ((site->conformer == wanted) == (round == 0))
                ok = claim(&claimed, one, site);
        }
    cc_map_free(&claimed);
    size_t kept = 0;
    for (size_t i = 0; i < draft->sites.count; i++)
        if (!draft->sites.items[i].is_left_out)
            draft->sites.items[kept++] = draft->sites.items[i];
    draft->sites.count = kept;
    return ok || cc_fail_memory(draft->error);
}
