#include "caller.h"

#include <stdio.h>
#include <stdlib.h>

#include "live/calls.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

static const char *const shapes[] = {
    "'sphere': {'radius': 0.3}",
    "'sphere': {'radius': 0.3}, 'body': true",
    "'cone': {'radii': [0.4, 0.1], 'height': 0.6}, 'body': {'spin': [90, 0, 0]}",
    "'difference': [{'box': {'size': [1, 1, 1]}}, {'sphere': {'radius': 0.6}}]",
    "'lattice': {'pitch': [0.5, 0.5, 2], 'count': [2, 1, 1], 'tiles': 'pin'}",
    "'use': 'figure', 'play': 'sway'",
    "'torus': {'radius': 0.4, 'tube': 0.1}",
    "'sphere': {'radius': -1}",
};

static const char *const queries[] = {
    "{'query': 'ray', 'point': [-3, 0.2, 9], 'direction': [0, 0, -1]}",
    "{'query': 'inside', 'point': [-3.25, 0.25, 1]}",
    "{'query': 'sweep', 'point': [0, 3, 9], 'motion': [0.5, 0, -12], 'radius': 0.3}",
    "{'query': 'closest', 'node': 'mill', 'other': 'arch'}",
    "{'query': 'overlap', 'node': 'shelf', 'other': 'ground'}",
    "{'query': 'contact', 'node': 'crate', 'other': 'ground'}",
    "{'query': 'crossings', 'node': 'ring', 'other': 'ground', 'tolerance': 0.02}",
};

static const char *const motions[][2] = {
    {"api/pose", "{'node': 'dancer', 'pose': {'arm': {'translate': [0, 0, 2]}}}"},
    {"api/pose", "{'node': 'dancer', 'pose': null}"},
    {"api/play", "{'node': 'mill', 'play': {'clip': 'sway', 'fade': 0.3}}"},
    {"api/play", "{'node': 'mill', 'play': 'turn'}"},
};

static const char *const readings[] = {
    "api/world", "api/bodies", "api/nodes/core", "api/events?after=0",
    "metrics",   "readyz",     "main.js",        "api/events?after=99999999&wait=1"};

/* The body has single quotes for double ones. */
static void queue_request(caller *call, const char *method, const char *path, const char *body)
{
    char request[1024];
    snprintf(call->title, sizeof call->title, "%s /%s", method, path);
    int size_bytes =
        snprintf(request, sizeof request, "%s HTTP/1.1\r\n" EDITOR "Content-Length: %zu\r\n\r\n%s",
                 call->title, strlen(body), body);
    for (char *quote = request; (quote = strchr(quote, '\''));)
        *quote = '"';
    line_queue(&call->line, request, (size_t)size_bytes);
}

/* The names are few, so the world and the saved edits do not grow. */
static void queue_edit(caller *call, uint64_t *seed)
{
    char path[32], body[256];
    const char *parent = one_in(seed, 2) ? "shelf/item" : "extra";
    snprintf(path, sizeof path, "api/nodes/%s%d", parent, random_index(seed, 4));
    double x = random_between(seed, -4, 4), y = random_between(seed, -4, 4);
    snprintf(body, sizeof body, "{%s, 'translate': [%.2f, %.2f, 1.5]}",
             shapes[random_index(seed, COUNT_OF(shapes))], x, y);
    const char *const *motion = motions[random_index(seed, COUNT_OF(motions))];
    if (one_in(seed, 4))
        queue_request(call, "POST", motion[0], motion[1]);
    else if (one_in(seed, 3))
        queue_request(call, "DELETE", path, "");
    else
        queue_request(call, "PUT", path, body);
}

static void spoil(caller *call, uint64_t *seed)
{
    cc_wire_buffer *request = &call->line.out;
    size_t place = (size_t)random_index(seed, (int)request->size);
    if (one_in(seed, 4))
        request->size = place;
    else if (one_in(seed, 4))
        request->bytes[place] = (uint8_t)random_index(seed, 256);
    else if (one_in(seed, 4))
        queue_request(call, "GET", "api/world", "");
    if (one_in(seed, 2))
        line_half_close(&call->line);
}

void caller_begin(caller *call, run *soak, uint64_t *seed)
{
    *call = (caller){.is_patient = !one_in(seed, 3)};
    call->resets = one_in(seed, 2);
    call->leave_seconds =
        soak->now_seconds + (call->is_patient ? PATIENCE_MS / 1000.0 : pow(random_between(seed, 0, 1), 4));
    line_open(&call->line, soak->port);
    if (one_in(seed, 3)) {
        call->tally = &soak->edits;
        queue_edit(call, seed);
    } else if (one_in(seed, 2)) {
        call->tally = &soak->queries;
        queue_request(call, "POST", "api/query", queries[random_index(seed, COUNT_OF(queries))]);
    } else {
        queue_request(call, "GET", readings[random_index(seed, COUNT_OF(readings))], "");
    }
    if (!call->is_patient)
        spoil(call, seed);
}

void caller_act(caller *call, const run *soak)
{
    line *to = &call->line;
    line_send(to);
    if (call->is_patient)
        line_receive(to);
    if (line_head_bytes(to)) {
        long status = strtol((const char *)to->in.bytes + strlen("HTTP/1.1 "), NULL, 10);
        if (status < 200 || (status >= 500 && status != 503))
            fail_msg("%s got %.*s", call->title, (int)to->in.size, to->in.bytes);
        if (call->tally && status < 300)
            ++*call->tally;
    } else if (!to->has_ended && soak->now_seconds < call->leave_seconds) {
        return;
    } else if (call->is_patient) {
        fail_msg("%s got no answer", call->title);
    }
    line_close(to, call->resets);
}

void save_world(uint64_t *seed, bool must_load)
{
    char text[8192];
    size_t size_bytes = read_bytes(SOURCE_DIR "/tests/soak/world.yaml", text, sizeof text);
    snprintf(text + size_bytes, sizeof text - size_bytes,
             "  - {name: moon, sphere: {radius: 0.5}, translate: [%d, 0, 5]}\n", random_index(seed, 5));
    int place = random_index(seed, (int)size_bytes);
    if (!must_load && one_in(seed, 3))
        text[place] = one_in(seed, 2) ? '\0' : '{';
    if (one_in(seed, 2))
        save_by_rename(text);
    else
        write_text("world.yaml", text);
}
