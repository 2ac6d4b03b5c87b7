#include "formats/names.h"

#include "formats/field.h"

#include <stdlib.h>
#include <string.h>

/* The number of `name`, or CC_NONE; `key` is then where it would go. Colliding names take later keys. */
static uint32_t look_up(const cc_names *names, const char *name, uint64_t *key)
{
    for (*key = cc_hash_bytes(0, name, strlen(name));; ++*key) {
        uint32_t index = cc_map_get(&names->by_hash, *key);
        if (index >= names->list.count || strcmp(names->list.items[index], name) == 0)
            return index;
    }
}

uint32_t cc_names_find(const cc_names *names, const char *name)
{
    uint64_t key;
    return look_up(names, name, &key);
}

uint32_t cc_names_add(cc_names *names, const char *name)
{
    uint64_t key;
    uint32_t index = look_up(names, name, &key);
    if (index != CC_NONE)
        return index;
    index = names->list.count;
    return cc_list_push(&names->list, name) && cc_map_put(&names->by_hash, key, index) ? index : CC_NONE;
}

bool cc_names_append(cc_names *names, const char *name)
{
    size_t count = names->list.count;
    uint32_t number = cc_names_add(names, name);
    return number != CC_NONE && (number == count || cc_list_push(&names->list, name));
}

const char *cc_names_guess(const cc_names *names, const char *name)
{
    cc_guess guess = {.name = name};
    for (size_t i = 0; i < names->list.count; i++)
        cc_guess_offer(&guess, names->list.items[i]);
    /* What an included file brings has the part's name in front, which is easily forgotten. */
    for (size_t i = 0; !guess.best && i < names->list.count; i++) {
        const char *slash = strrchr(names->list.items[i], '/');
        if (slash && strcmp(slash + 1, name) == 0)
            return names->list.items[i];
    }
    return guess.best;
}

void cc_names_free(cc_names *names)
{
    free(names->list.items);
    cc_map_free(&names->by_hash);
}
