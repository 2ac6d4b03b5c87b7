/* A connection to 127.0.0.1 that never waits, so that one thread can keep many going. */
#ifndef TESTS_SOAK_LINE_H
#define TESTS_SOAK_LINE_H

#include "proto/buffer.h"
#include "server/peer.h"

/* Zeroed, it is closed. */
typedef struct line {
    bool is_open, has_ended; /* the second, by the server */
    int socket;
    cc_wire_buffer in, out;
} line;

void line_open(line *to, int port);
void line_queue(line *to, const void *bytes, size_t size_bytes);
void line_queue_frame(line *to, int first_byte, const void *payload, size_t size_bytes);
/* These move as much as the socket has room for, or has. */
void line_send(line *to);
void line_receive(line *from);
void line_discard(line *from, size_t size_bytes);

/* The size of the HTTP head with which `in` begins, or 0 until it is whole. */
size_t line_head_bytes(const line *from);
/* The size of the frame with which `in` begins, or 0 until it is whole. */
size_t line_frame_bytes(const line *from, size_t *payload_bytes);

void line_half_close(line *to);
/* Accepts one that is closed. */
void line_close(line *to, bool resets);

#endif
