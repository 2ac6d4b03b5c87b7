#include "proto/buffer.h"

#include <stdlib.h>
#include <string.h>

static uint8_t *block_of(const cc_wire_buffer *buffer)
{
    return buffer->bytes ? buffer->bytes - buffer->headroom : NULL;
}

void cc_wire_buffer_clear(cc_wire_buffer *buffer)
{
    buffer->size = 0;
    buffer->has_failed = false;
}

uint8_t *cc_wire_buffer_reserve(cc_wire_buffer *buffer, size_t extra)
{
    if (buffer->bytes && extra <= buffer->capacity - buffer->size)
        return buffer->bytes + buffer->size;

    size_t needed = buffer->size + extra, capacity = needed + needed / 2 + 256;
    uint8_t *block = extra < SIZE_MAX / 4 ? realloc(block_of(buffer), buffer->headroom + capacity) : NULL;
    if (!block) {
        buffer->has_failed = true;
        return NULL;
    }
    buffer->bytes = block + buffer->headroom;
    buffer->capacity = capacity;
    return buffer->bytes + buffer->size;
}

bool cc_wire_buffer_append(cc_wire_buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *end = cc_wire_buffer_reserve(buffer, size);
    if (!end)
        return false;
    if (size)
        memcpy(end, bytes, size);
    buffer->size += size;
    return true;
}

void cc_wire_buffer_free(cc_wire_buffer *buffer)
{
    free(block_of(buffer));
    *buffer = (cc_wire_buffer){.headroom = buffer->headroom};
}
