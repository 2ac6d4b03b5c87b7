/* A bare HTTP and WebSocket client on 127.0.0.1, which can also misbehave. It shares no code with the
 * server's codec. Every wait is bounded, and a failure fails the test. */
#ifndef TESTS_SERVER_PEER_H
#define TESTS_SERVER_PEER_H

#include "programs.h"

#define LOCAL_HOST "Host: 127.0.0.1\r\n"

/* The first byte of a frame (RFC 6455, section 5.2). */
enum {
    FRAME_MORE = 0,
    FRAME_TEXT = 1,
    FRAME_BINARY = 2,
    FRAME_CLOSE = 8,
    FRAME_PING = 9,
    FRAME_FINAL = 0x80
};

/* The keys of a server's message that the tests look at. A Close frame has the type "close". */
typedef struct reply {
    char type[16], name[64], reason[256], text[1024];
    double number, camera, time, id;
    bool finished, retry;
    size_t size_bytes, batch_bytes;
} reply;

int connect_to(int port);
void send_bytes(int peer, const void *bytes, size_t size_bytes);
void receive_bytes(int peer, void *bytes, size_t size_bytes);
bool is_silent_for(int peer, int duration_ms);

/* Sends `request`, and returns the response's head, which lasts until the next call. */
const char *exchange_heads(int peer, const char *request);
const char *upgrade_request(const char *path, const char *subprotocol, const char *headers);
const char *request_upgrade(int peer, const char *path, const char *subprotocol);
/* These take whole header lines, Host among them. The first uses a connection of its own, and returns the
 * head and the body. */
const char *get_with(int port, const char *path, const char *headers);
const char *request_stream_with(int peer, const char *path, const char *headers);

/* A WebSocket on which nothing has been said, and one that has exchanged hello and welcome. */
int open_stream(int port);
int open_greeted_stream(int port);

/* Returns its size. */
size_t write_frame_head(uint8_t head[static 8], int first_byte, size_t size_bytes);
void send_frame(int peer, int first_byte, const void *payload, size_t size_bytes);
/* Sends a message with at most one other key. */
void send_number(int peer, const char *type, const char *key, double value);
/* The camera is at (0, 0, height) and looks down. */
void send_camera(int peer, int id, double height);
void send_sized_camera(int peer, int id, double height, int columns, int rows);

/* Sends a hello with a token, and returns the answer. */
reply greet(int peer, const char *token);
/* Asserts that `refusal` is such an error and that a Close frame follows, then closes. */
void assert_turned_away(int peer, reply refusal, const char *reason, bool may_retry);
/* Discards what comes until the server ends the connection, then closes. */
void await_hangup(int peer);
/* The next `count` frames must be WebSocket pings. */
void answer_pings(int peer, int count);

reply receive_reply(int peer);
/* The bytes of the next message, which last until the next call. */
const char *receive_payload(int peer, size_t *size_bytes);
/* Acknowledges updates until the view of camera `id` is finished, and returns their batches' size. */
size_t receive_view(int peer, int id);

#endif
