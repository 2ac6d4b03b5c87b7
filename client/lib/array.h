/* A cc_wire_buffer used as a growable array. */
#ifndef CC_CLIENT_ARRAY_H
#define CC_CLIENT_ARRAY_H

#include <string.h>

#include "proto/buffer.h"

#define ARRAY_ITEMS(type, buffer) ((type *)(buffer).bytes)
#define ARRAY_COUNT(type, buffer) ((uint32_t)((buffer).size / sizeof(type)))

/* Grows the array with zeros until it has item `index`. Returns that item, or NULL if memory runs out. */
static inline void *array_reach(cc_wire_buffer *array, size_t index, size_t item_bytes)
{
    size_t end = (index + 1) * item_bytes;
    if (end > array->size) {
        if (!cc_wire_buffer_reserve(array, end - array->size))
            return NULL;
        memset(array->bytes + array->size, 0, end - array->size);
        array->size = end;
    }
    return array->bytes + index * item_bytes;
}

#endif
