#include "peer.h"

#include <arpa/inet.h>
#include <errno.h>
#include <msgpack.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int connect_to(int port)
{
    int peer = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(peer >= 0);
    struct timeval patience = {.tv_sec = PATIENCE_MS / 1000};
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* A small buffer, so that a peer that stops reading soon leaves the server with a partial write. */
    setsockopt(peer, SOL_SOCKET, SO_RCVBUF, &(int){4096}, sizeof(int));
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(connect(peer, (struct sockaddr *)&address, sizeof address), 0);
    return peer;
}

void send_bytes(int peer, const void *bytes, size_t size_bytes)
{
    assert_int_equal(send(peer, bytes, size_bytes, MSG_NOSIGNAL), size_bytes);
}

void receive_bytes(int peer, void *bytes, size_t size_bytes)
{
    if (size_bytes)
        assert_int_equal(recv(peer, bytes, size_bytes, MSG_WAITALL), size_bytes);
}

bool is_silent_for(int peer, int duration_ms)
{
    return poll(&(struct pollfd){peer, POLLIN, 0}, 1, duration_ms) == 0;
}

const char *exchange_heads(int peer, const char *request)
{
    static char head[2048];
    memset(head, 0, sizeof head);
    send_bytes(peer, request, strlen(request));
    for (size_t i = 0; i + 1 < sizeof head && !strstr(head, "\r\n\r\n"); i++)
        receive_bytes(peer, &head[i], 1);
    return head;
}

const char *get_with(int port, const char *path, const char *headers)
{
    static char response[16384];
    char request[1024];
    snprintf(request, sizeof request, "GET %s HTTP/1.1\r\n%s\r\n", path, headers);
    int peer = connect_to(port);
    memset(response, 0, sizeof response);
    char *body = stpcpy(response, exchange_heads(peer, request));
    static const char label[] = "content-length:";
    assert_contains(response, label);
    size_t size_bytes = strtoul(strstr(response, label) + strlen(label), NULL, 10);
    assert_true(size_bytes < (size_t)(response + sizeof response - body));
    receive_bytes(peer, body, size_bytes);
    close(peer);
    return response;
}

const char *upgrade_request(const char *path, const char *subprotocol, const char *headers)
{
    static char request[1024];
    snprintf(request, sizeof request,
             "GET %s HTTP/1.1\r\n%sConnection: Upgrade\r\nUpgrade: websocket\r\n"
             "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
             "Sec-WebSocket-Protocol: %s\r\n\r\n",
             path, headers, subprotocol);
    return request;
}

const char *request_upgrade(int peer, const char *path, const char *subprotocol)
{
    return exchange_heads(peer, upgrade_request(path, subprotocol, LOCAL_HOST));
}

const char *request_stream_with(int peer, const char *path, const char *headers)
{
    return exchange_heads(peer, upgrade_request(path, "conicast", headers));
}

int open_stream(int port)
{
    int peer = connect_to(port);
    assert_contains(request_upgrade(peer, "/stream", "conicast"), "HTTP/1.1 101");
    return peer;
}

int open_greeted_stream(int port)
{
    int peer = open_stream(port);
    send_number(peer, "hello", "version", 1);
    reply welcome = receive_reply(peer);
    assert_string_equal(welcome.type, "welcome");
    return peer;
}

size_t write_frame_head(uint8_t head[static 8], int first_byte, size_t size_bytes)
{
    assert_true(size_bytes <= UINT16_MAX);
    /* The mask is four zeros, which leaves the payload as it is. */
    memset(head, 0, 8);
    head[0] = (uint8_t)first_byte;
    head[1] = (uint8_t)(0x80 | (size_bytes < 126 ? size_bytes : 126));
    if (size_bytes < 126)
        return 6;
    head[2] = (uint8_t)(size_bytes >> 8);
    head[3] = (uint8_t)size_bytes;
    return 8;
}

void send_frame(int peer, int first_byte, const void *payload, size_t size_bytes)
{
    uint8_t head[8];
    size_t head_bytes = write_frame_head(head, first_byte, size_bytes);
    /* The head waits for the payload, or a server that has just hung up would fail the second write. */
    assert_int_equal(send(peer, head, head_bytes, MSG_NOSIGNAL | (size_bytes ? MSG_MORE : 0)), head_bytes);
    if (size_bytes)
        send_bytes(peer, payload, size_bytes);
}

typedef struct field {
    const char *key;
    size_t count; /* 1 for a bare number */
    double values[3];
} field;

static void pack_text(msgpack_packer *packer, const char *text)
{
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

static void send_fields(int peer, const char *type, const field *fields, size_t count)
{
    msgpack_sbuffer buffer = {0};
    msgpack_packer packer = {&buffer, msgpack_sbuffer_write};
    msgpack_pack_map(&packer, count + 1);
    pack_text(&packer, "type");
    pack_text(&packer, type);
    for (size_t i = 0; i < count; i++) {
        pack_text(&packer, fields[i].key);
        if (fields[i].count > 1)
            msgpack_pack_array(&packer, fields[i].count);
        for (size_t j = 0; j < fields[i].count; j++)
            msgpack_pack_double(&packer, fields[i].values[j]);
    }
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, buffer.data, buffer.size);
    msgpack_sbuffer_destroy(&buffer);
}

void send_number(int peer, const char *type, const char *key, double value)
{
    send_fields(peer, type, &(field){key, 1, {value}}, key != NULL);
}

reply greet(int peer, const char *token)
{
    char hello[300];
    int size_bytes = snprintf(hello, sizeof hello, "\x83\xa4type\xa5hello\xa7version\x01\xa5token\xd9%c%s",
                              (int)strlen(token), token);
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, hello, (size_t)size_bytes);
    return receive_reply(peer);
}

void assert_turned_away(int peer, reply refusal, const char *reason, bool may_retry)
{
    assert_string_equal(refusal.type, "error");
    assert_contains(refusal.reason, reason);
    assert_int_equal(refusal.retry, may_retry);
    reply farewell = receive_reply(peer);
    assert_string_equal(farewell.type, "close");
    close(peer);
}

void await_hangup(int peer)
{
    char bytes[4096];
    ssize_t size_bytes;
    while ((size_bytes = recv(peer, bytes, sizeof bytes, 0)) > 0) {
    }
    assert_true(size_bytes == 0 || errno == ECONNRESET);
    close(peer);
}

void send_camera(int peer, int id, double height)
{
    send_sized_camera(peer, id, height, 320, 240);
}

void send_sized_camera(int peer, int id, double height, int columns, int rows)
{
    const field fields[] = {
        {"id", 1, {id}},      {"time", 1, {id}}, {"eye", 3, {0, 0, height}},  {"look", 3, {0}},
        {"up", 3, {0, 1, 0}}, {"fov", 1, {60}},  {"size", 2, {columns, rows}}};
    send_fields(peer, "camera", fields, sizeof fields / sizeof *fields);
}

static msgpack_object find_key(const msgpack_object_map *map, const char *key)
{
    for (uint32_t i = 0; i < map->size; i++) {
        msgpack_object_str name = map->ptr[i].key.via.str;
        if (name.size == strlen(key) && !memcmp(name.ptr, key, name.size))
            return map->ptr[i].val;
    }
    return (msgpack_object){.type = MSGPACK_OBJECT_NIL};
}

static double number_of(msgpack_object value)
{
    if (value.type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        return (double)value.via.u64;
    return value.type == MSGPACK_OBJECT_FLOAT32 || value.type == MSGPACK_OBJECT_FLOAT64 ? value.via.f64 : NAN;
}

static bool is_true(msgpack_object value)
{
    return value.type == MSGPACK_OBJECT_BOOLEAN && value.via.boolean;
}

static void copy_text(msgpack_object value, char *text, size_t capacity)
{
    if (value.type == MSGPACK_OBJECT_STR)
        snprintf(text, capacity, "%.*s", (int)value.via.str.size, value.via.str.ptr);
}

static reply parse_reply(const char *bytes, size_t size_bytes)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    assert_int_equal(msgpack_unpack_next(&unpacked, bytes, size_bytes, NULL), MSGPACK_UNPACK_SUCCESS);
    assert_int_equal(unpacked.data.type, MSGPACK_OBJECT_MAP);
    const msgpack_object_map *map = &unpacked.data.via.map;
    msgpack_object batch = find_key(map, "batch");
    reply parsed = {.number = number_of(find_key(map, "number")),
                    .camera = number_of(find_key(map, "camera")),
                    .time = number_of(find_key(map, "time")),
                    .id = number_of(find_key(map, "id")),
                    .finished = is_true(find_key(map, "finished")),
                    .retry = is_true(find_key(map, "retry")),
                    .size_bytes = size_bytes,
                    .batch_bytes = batch.type == MSGPACK_OBJECT_BIN ? batch.via.bin.size : 0};
    copy_text(find_key(map, "type"), parsed.type, sizeof parsed.type);
    copy_text(find_key(map, "name"), parsed.name, sizeof parsed.name);
    copy_text(find_key(map, "reason"), parsed.reason, sizeof parsed.reason);
    copy_text(find_key(map, "text"), parsed.text, sizeof parsed.text);
    msgpack_unpacked_destroy(&unpacked);
    return parsed;
}

/* Returns the first byte. The payload lasts until the next call. */
static int receive_frame(int peer, const char **payload, size_t *size_bytes)
{
    static char bytes[16 << 20];
    uint8_t head[10] = {0};
    receive_bytes(peer, head, 2);
    size_t length_bytes = head[1] == 127 ? 8 : head[1] == 126 ? 2 : 0;
    receive_bytes(peer, head + 2, length_bytes);
    *size_bytes = length_bytes ? 0 : head[1];
    for (size_t i = 0; i < length_bytes; i++)
        *size_bytes = *size_bytes << 8 | head[2 + i];
    assert_true(*size_bytes <= sizeof bytes);
    receive_bytes(peer, bytes, *size_bytes);
    *payload = bytes;
    return head[0];
}

reply receive_reply(int peer)
{
    const char *payload;
    size_t size_bytes;
    int first_byte;
    while ((first_byte = receive_frame(peer, &payload, &size_bytes)) == (FRAME_FINAL | FRAME_PING))
        send_frame(peer, first_byte + 1, payload, size_bytes);
    if (first_byte == (FRAME_FINAL | FRAME_CLOSE))
        return (reply){.type = "close"};
    assert_int_equal(first_byte, FRAME_FINAL | FRAME_BINARY);
    return parse_reply(payload, size_bytes);
}

const char *receive_payload(int peer, size_t *size_bytes)
{
    const char *payload;
    int first_byte;
    while ((first_byte = receive_frame(peer, &payload, size_bytes)) == (FRAME_FINAL | FRAME_PING))
        send_frame(peer, first_byte + 1, payload, *size_bytes);
    assert_int_equal(first_byte, FRAME_FINAL | FRAME_BINARY);
    return payload;
}

void answer_pings(int peer, int count)
{
    for (int i = 0; i < count; i++) {
        const char *payload;
        size_t size_bytes;
        assert_int_equal(receive_frame(peer, &payload, &size_bytes), FRAME_FINAL | FRAME_PING);
        send_frame(peer, FRAME_FINAL | (FRAME_PING + 1), payload, size_bytes);
    }
}

size_t receive_view(int peer, int id)
{
    size_t batch_bytes = 0;
    for (;;) {
        reply update = receive_reply(peer);
        assert_string_equal(update.type, "update");
        batch_bytes += update.batch_bytes;
        send_number(peer, "ack", "update", update.number);
        if (update.finished && update.camera == id)
            return batch_bytes;
    }
}
