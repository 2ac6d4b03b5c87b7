/* Edits that are sent to replicas, and the worlds that they end with. */
#ifndef TESTS_REPLICA_EDITS_H
#define TESTS_REPLICA_EDITS_H

#include <time.h>

#include "live/calls.h"
#include "live/edit.h"
#include "rig.h"

typedef struct random_edit {
    cc_edit_kind kind;
    const char *name;
    char body[256];
} random_edit;

/* For the yard. Few names, at three depths, so that edits replace, orphan and revive one another. */
static inline random_edit make_random_edit(unsigned *seed, int number)
{
    static const char *const paths[] = {"a",       "b",        "c",      "x",     "a/x",      "a/y",
                                        "a/head",  "b/x",      "b/head", "a/x/p", "a/x/head", "bob",
                                        "bob/hat", "bob/head", "bob/x",  "ann",   "ann/head"};
    static const char *const extras[] = {"", "", ", \"children\": [{\"name\": \"head\"}, {\"name\": \"x\"}]"};
    static const cc_edit_kind kinds[] = {CC_EDIT_PUT,    CC_EDIT_PUT,  CC_EDIT_PUT,
                                         CC_EDIT_DELETE, CC_EDIT_POSE, CC_EDIT_PLAY};
    random_edit edit = {.kind = kinds[rand_r(seed) % (sizeof kinds / sizeof *kinds)]};
    edit.name = paths[rand_r(seed) % (sizeof paths / sizeof *paths)];
    int choice = rand_r(seed) % 3;
    if (edit.kind == CC_EDIT_PUT)
        snprintf(edit.body, sizeof edit.body, "{\"sphere\": {\"radius\": %d}%s}", number + 1, extras[choice]);
    else if (edit.kind == CC_EDIT_POSE)
        snprintf(edit.body, sizeof edit.body,
                 "{\"node\": \"%s\", \"pose\": {\"%s\": {\"translate\": [%d, 0, 0]}}}", edit.name,
                 choice ? "x" : "head", number);
    else if (edit.kind == CC_EDIT_PLAY && !choice)
        snprintf(edit.body, sizeof edit.body, "{\"node\": \"%s\", \"play\": null}", edit.name);
    else if (edit.kind == CC_EDIT_PLAY) /* far ahead, so that it is written the same at any moment */
        snprintf(edit.body, sizeof edit.body,
                 "{\"node\": \"%s\", \"play\": {\"clip\": \"%s\", \"start\": %d, \"fade\": 1}}", edit.name,
                 choice == 1 ? "nod" : "bow", 1000000 + number);
    return edit;
}

/* Returns the status, whatever it is. */
static inline int receive_status_and_close(int peer)
{
    static const char label[] = "content-length:";
    static char body[1 << 20];
    const char *head = exchange_heads(peer, "");
    size_t size_bytes = strtoul(strstr(head, label) + strlen(label), NULL, 10);
    assert_true(size_bytes < sizeof body);
    receive_bytes(peer, body, size_bytes);
    close(peer);
    return (int)strtol(head + strlen("HTTP/1.1 "), NULL, 10);
}

/* Asks again while the answer is 503, or is not yet `awaited`. With 0, any other will do. */
static inline int insist(const program *replica, const char *method, const char *path, const char *body,
                         int awaited)
{
    for (time_t start = time(NULL);; usleep(20000)) {
        assert_true(time(NULL) - start < PATIENCE_MS / 1000);
        int peer = connect_to(replica->port);
        send_call(peer, method, path, body);
        int status = receive_status_and_close(peer);
        if (awaited ? status == awaited : status != 503)
            return status;
    }
}

/* An edit is answered only after all that came before it, even if it is refused. */
static inline const char *latest_world(const program *replica)
{
    insist(replica, "DELETE", "nodes/nobody", "", 404);
    return get(replica, "world");
}

static inline void assert_same_worlds(const program *replicas, int count)
{
    char *first = strdup(latest_world(&replicas[0]));
    for (int i = 1; i < count; i++)
        assert_string_equal(latest_world(&replicas[i]), first);
    free(first);
}

static inline void stop_all(program *replicas, int count, nats_rig *nats)
{
    for (int i = 0; i < count; i++)
        kill(replicas[i].id, SIGTERM);
    for (int i = 0; i < count; i++) {
        await_exit(&replicas[i]);
        if (replicas[i].status)
            fail_msg("status %d: %s", replicas[i].status, replicas[i].err);
    }
    stop_nats(nats);
}

/* One request to the node, in NATS's own protocol. The answer lasts until the next call. */
static inline const char *ask_nats(const nats_rig *nats, int node, const char *subject, const char *body)
{
    static char text[8192];
    int peer = connect_to(nats->ports[node]);
    int size = snprintf(text, sizeof text,
                        "CONNECT {\"verbose\":false}\r\nSUB answer 1\r\nPUB %s answer %zu\r\n%s\r\n", subject,
                        strlen(body), body);
    send_bytes(peer, text, (size_t)size);
    for (bool is_next = false, is_answer = false; !is_answer;) {
        size_t length = 0;
        do
            receive_bytes(peer, &text[length], 1);
        while (text[length++] != '\n' && length + 1 < sizeof text);
        text[length] = '\0';
        is_answer = is_next;
        is_next = !strncmp(text, "MSG", 3);
    }
    close(peer);
    return text;
}

#endif
