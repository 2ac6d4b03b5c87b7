#include "line.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHUNK_BYTES = 65536 };

void line_open(line *to, int port)
{
    *to = (line){.is_open = true, .socket = connect_to(port)};
}

void line_queue(line *to, const void *bytes, size_t size_bytes)
{
    assert_true(!size_bytes || cc_wire_buffer_append(&to->out, bytes, size_bytes));
}

void line_queue_frame(line *to, int first_byte, const void *payload, size_t size_bytes)
{
    uint8_t head[8];
    line_queue(to, head, write_frame_head(head, first_byte, size_bytes));
    line_queue(to, payload, size_bytes);
}

static void drop_front(cc_wire_buffer *buffer, size_t size_bytes)
{
    buffer->size -= size_bytes;
    if (buffer->size)
        memmove(buffer->bytes, buffer->bytes + size_bytes, buffer->size);
}

void line_send(line *to)
{
    ssize_t sent =
        to->out.size ? send(to->socket, to->out.bytes, to->out.size, MSG_NOSIGNAL | MSG_DONTWAIT) : 0;
    if (sent > 0)
        drop_front(&to->out, (size_t)sent);
}

void line_receive(line *from)
{
    while (!from->has_ended) {
        uint8_t *room = cc_wire_buffer_reserve(&from->in, CHUNK_BYTES);
        assert_non_null(room);
        ssize_t size_bytes = recv(from->socket, room, CHUNK_BYTES, MSG_DONTWAIT);
        if (size_bytes < 0 && errno == EAGAIN)
            return;
        from->has_ended = size_bytes <= 0;
        from->in.size += size_bytes > 0 ? (size_t)size_bytes : 0;
    }
}

void line_discard(line *from, size_t size_bytes)
{
    drop_front(&from->in, size_bytes);
}

size_t line_head_bytes(const line *from)
{
    const uint8_t *end = from->in.size ? memmem(from->in.bytes, from->in.size, "\r\n\r\n", 4) : NULL;
    return end ? (size_t)(end - from->in.bytes) + 4 : 0;
}

size_t line_frame_bytes(const line *from, size_t *payload_bytes)
{
    const uint8_t *bytes = from->in.bytes;
    if (from->in.size < 2)
        return 0;
    size_t head_bytes = bytes[1] == 127 ? 10 : bytes[1] == 126 ? 4 : 2;
    if (from->in.size < head_bytes)
        return 0;
    *payload_bytes = head_bytes == 2 ? bytes[1] : 0;
    for (size_t i = 2; i < head_bytes; i++)
        *payload_bytes = *payload_bytes << 8 | bytes[i];
    return from->in.size - head_bytes >= *payload_bytes ? head_bytes + *payload_bytes : 0;
}

void line_half_close(line *to)
{
    line_send(to);
    shutdown(to->socket, SHUT_WR);
}

void line_close(line *to, bool resets)
{
    if (!to->is_open)
        return;
    setsockopt(to->socket, SOL_SOCKET, SO_LINGER, &(struct linger){resets, 0}, sizeof(struct linger));
    close(to->socket);
    cc_wire_buffer_free(&to->in);
    cc_wire_buffer_free(&to->out);
    *to = (line){0};
}
