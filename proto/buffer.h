/* Growable bytes, with room in front for a transport's own header. */
#ifndef CC_PROTO_BUFFER_H
#define CC_PROTO_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start it zeroed, or as {.headroom = LWS_PRE}. Its memory is kept from one use to the next. */
typedef struct cc_wire_buffer {
    uint8_t *bytes; /* the content; `headroom` writable bytes lie before it */
    size_t size, capacity, headroom;
    bool has_failed; /* memory ran out since it was last cleared, so the content is incomplete */
} cc_wire_buffer;

void cc_wire_buffer_clear(cc_wire_buffer *buffer);

/* Makes room for `extra` bytes after the content and returns where they start, or NULL. */
uint8_t *cc_wire_buffer_reserve(cc_wire_buffer *buffer, size_t extra);

bool cc_wire_buffer_append(cc_wire_buffer *buffer, const void *bytes, size_t size);

/* Releases the memory and leaves an empty buffer with the same headroom. */
void cc_wire_buffer_free(cc_wire_buffer *buffer);

#endif
