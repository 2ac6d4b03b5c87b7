/* Requests to the API of a server that the test has started. */
#ifndef TESTS_LIVE_CALLS_H
#define TESTS_LIVE_CALLS_H

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/peer.h"

#define EDITOR LOCAL_HOST "Authorization: Bearer sesame\r\n"
#define BALL "{\"sphere\": {\"radius\": 1}}"

static const char yard[] =
    "materials: {oak: {color: '#863'}}\n"
    "parts: {dancer: {name: hip, box: {size: [1, 1, 1]}, play: nod}}\n"
    "clips:\n"
    "  nod: {frames: {head: {translate: {times: [0, 1], values: [[0, 0, 0], [0, 0, 1]]}}}}\n"
    "  bow: {frames: {head: {translate: {times: [0, 1], values: [[0, 0, 0], [1, 0, 0]]}}}}\n"
    "nodes:\n"
    "  - {name: ann, children: [{children: [{name: head, sphere: {radius: 0.25}}]}]}\n"
    "  - {name: bob, children: [{name: head, sphere: {radius: 0.5}}, {name: hat}]}\n";

/* Serves world.yaml. `option` may be NULL. */
static inline program serve_editable(const char *option)
{
    program server = start_program(WORDS(conicast_path, "serve", "world.yaml", "--listen=127.0.0.1:0",
                                         "--workers=1", "--edit-token=sesame", option));
    await_url(&server);
    return server;
}

static inline void send_call(int peer, const char *method, const char *path, const char *body)
{
    char *request;
    int size = asprintf(&request, "%s /api/%s HTTP/1.1\r\n" EDITOR "Content-Length: %zu\r\n\r\n%s", method,
                        path, strlen(body), body);
    assert_true(size > 0);
    send_bytes(peer, request, (size_t)size);
    free(request);
}

/* Asserts the status, and returns the body, which lasts until the next call. */
static inline const char *receive_answer(int peer, int status)
{
    static char body[1 << 20];
    static const char label[] = "content-length:";
    const char *head = exchange_heads(peer, "");
    assert_contains(head, "application/json");
    size_t size_bytes = strtoul(strstr(head, label) + strlen(label), NULL, 10);
    assert_true(size_bytes < sizeof body);
    receive_bytes(peer, body, size_bytes);
    body[size_bytes] = '\0';
    if (strtol(head + strlen("HTTP/1.1 "), NULL, 10) != status)
        fail_msg("expected %d, got %s%s", status, head, body);
    return body;
}

static inline const char *call(const program *server, const char *method, const char *path, const char *body,
                               int status)
{
    int peer = connect_to(server->port);
    send_call(peer, method, path, body);
    const char *answer = receive_answer(peer, status);
    close(peer);
    return answer;
}

static inline const char *get(const program *server, const char *path)
{
    return call(server, "GET", path, "", 200);
}

/* As many editors save. */
static inline void save_by_rename(const char *text)
{
    write_text("world.new", text);
    assert_int_equal(rename("world.new", "world.yaml"), 0);
}

#endif
