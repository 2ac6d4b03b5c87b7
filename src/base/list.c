#include "base/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool cc_list_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes)
{
    if (needed > SIZE_MAX / 4 / item_bytes)
        return false;
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < needed)
        grown = needed;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, grown * item_bytes);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
