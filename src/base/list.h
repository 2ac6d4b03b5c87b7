/* Growable arrays. A zeroed list is empty; its owner ends it with free(list.items). */
#ifndef CC_BASE_LIST_H
#define CC_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define CC_LIST(type)            \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

/* Makes room for `extra` more items. False when memory runs out, and the list is then unchanged. */
#define cc_list_reserve(list, extra)                \
    ((list)->count + (extra) <= (list)->capacity || \
     cc_list_grow(&(list)->items, &(list)->capacity, (list)->count + (extra), sizeof *(list)->items))

/* Appends one item. False when memory runs out. */
#define cc_list_push(list, ...) \
    (cc_list_reserve(list, 1) && ((list)->items[(list)->count] = (__VA_ARGS__), ++(list)->count))

bool cc_list_grow(void *items_address, size_t *capacity, size_t needed, size_t item_bytes);

#endif
