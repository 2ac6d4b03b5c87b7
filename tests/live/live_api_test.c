/* The API and reloading, against the real program. */
#include <sys/socket.h>

#include "calls.h"

static program serve_yard(void)
{
    write_text("world.yaml", yard);
    return serve_editable(NULL);
}

TEST(nodes_are_read_replaced_added_and_deleted)
{
    program server = serve_yard();
    assert_true(json_number(get(&server, "nodes/ann/head"), "radius") == 0.25);
    call(&server, "PUT", "nodes/ann/head", "{\"sphere\": {\"radius\": 3}, \"material\": \"oak\"}", 200);
    assert_true(json_number(get(&server, "nodes/ann"), "radius") == 3);
    assert_true(json_number(get(&server, "nodes/bob/head"), "radius") == 0.5);
    call(&server, "PUT", "nodes/hat/red%20plume", BALL, 201);
    assert_contains(get(&server, "nodes/bob/hat"), "\"red plume\"");
    call(&server, "PUT", "nodes/moon", BALL, 201);
    call(&server, "DELETE", "nodes/bob", "", 200);
    call(&server, "GET", "nodes/red%20plume", "", 404);
    assert_contains(get(&server, "nodes/head"), "\"oak\"");

    write_text("saved.json", get(&server, "world"));
    program info = CONICAST("info", "saved.json", "--json");
    assert_true(json_number(info.out, "shapes") == 2);
    stop_server(&server, SIGTERM);
}

TEST(a_refused_edit_gives_the_cause_and_changes_nothing)
{
    const struct {
        const char *method, *path, *body;
        int status;
        const char *cause;
    } refusals[] = {
        {"PUT", "nodes/head", BALL, 409, "bob/head"},
        {"DELETE", "nodes/cat", "", 404, "no node"},
        {"PUT", "nodes/cat/tail", BALL, 404, "cat"},
        {"PUT", "nodes/ann", "{\"sphere\": ", 400, "\"line\""},
        {"PUT", "nodes/ann", "{\"children\": [{}, {\"sphere\": {\"radius\": -2}}]}", 400, "positive"},
        {"PUT", "nodes/ann", "{\"material\": \"oka\"}", 400, "unknown material"},
        {"PUT", "nodes/ann", "{\"include\": \"world.yaml\"}", 400, "cannot name files"},
        {"PUT", "nodes/ann", "{\"name\": \"amy\"}", 400, "amy"},
        {"PUT", "nodes/ann", "{\"union\": [{\"use\": \"dancer\"}]}", 400, "inside"},
        {"PUT", "nodes/ann", "{\"sphere\": {\"radius\": 1}, \"translate\": [1e90, 0, 0]}", 400, "too large"},
        {"PUT", "nodes/ann", "{\"name\": \"\xff\"}", 400, "UTF-8"},
        {"PUT", "nodes/%ff", BALL, 400, "UTF-8"},
        {"PUT", "nodes/ann", "", 400, "empty"},
        {"POST", "pose", "{\"node\": \"ann\", \"pose\": {\"hat\": {\"scale\": 2}}}", 400, "names no node"},
        {"POST", "play", "{\"node\": \"ann\", \"play\": \"jig\"}", 400, "unknown clip"},
        {"POST", "play", "{\"play\": \"nod\"}", 400, "node"},
        {"POST", "world", BALL, 405, "method"},
        {"GET", "other", "", 404, "/api/world"},
    };
    program server = serve_yard();
    char *before = strdup(get(&server, "world"));
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        const char *answer =
            call(&server, refusals[i].method, refusals[i].path, refusals[i].body, refusals[i].status);
        assert_contains(answer, refusals[i].cause);
    }
    assert_string_equal(get(&server, "world"), before);
    free(before);
    stop_server(&server, SIGTERM);
}

static void assert_head_refused(const program *server, const char *headers, int status)
{
    int peer = connect_to(server->port);
    dprintf(peer, "PUT /api/nodes/a HTTP/1.1\r\n%s\r\n", headers);
    const char *answer = receive_answer(peer, status);
    assert_contains(answer, "\"error\"");
    close(peer);
}

TEST(the_api_needs_its_token_and_a_body_of_known_size)
{
    program server = SERVE_BALL("--view-token=sesame");
    assert_contains(call(&server, "GET", "world", "", 403), "--edit-token");
    stop_server(&server, SIGTERM);
    server = serve_yard();
    assert_head_refused(&server, LOCAL_HOST, 401);
    assert_head_refused(&server, LOCAL_HOST "Authorization: Bearer sesam\r\n", 401);
    assert_head_refused(&server, EDITOR, 411);
    assert_head_refused(&server, EDITOR "Transfer-Encoding: chunked\r\n", 411);
    assert_head_refused(&server, EDITOR "Content-Length: 4194305\r\n", 413);
    stop_server(&server, SIGTERM);
}

TEST(a_client_may_hang_up_at_any_point_or_stay_for_more)
{
    program server = serve_yard();
    for (int i = 0; i < 20; i++) {
        int peer = connect_to(server.port);
        if (i % 2)
            send_call(peer, "PUT", "nodes/whole", BALL);
        else
            dprintf(peer, "PUT /api/nodes/half HTTP/1.1\r\n" EDITOR "Content-Length: 9\r\n\r\n{}");
        close(peer);
    }
    int peer = connect_to(server.port);
    const char *head = exchange_heads(peer, "PUT /api/nodes/moon HTTP/1.1\r\n" EDITOR
                                            "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n");
    assert_contains(head, " 100 ");
    send_bytes(peer, "{}", 2);
    receive_answer(peer, 201);
    send_call(peer, "DELETE", "nodes/moon", "");
    receive_answer(peer, 200);
    send_call(peer, "GET", "nodes/half", "");
    receive_answer(peer, 404);
    send_call(peer, "PUT", "nodes/last", BALL);
    stop_server(&server, SIGTERM);
    close(peer);
}

TEST(requests_sent_without_waiting_cannot_hold_up_the_server)
{
    const char *const requests[] = {
        "PUT /api/nodes/a HTTP/1.1\r\n" EDITOR "Content-Length: 2\r\n\r\n{}",
        "PUT /api/nodes/a HTTP/1.1\r\n" LOCAL_HOST "Content-Length: 2\r\n\r\n{}",
        "GET /api/world HTTP/1.1\r\n" EDITOR "\r\n",
        "GET /healthz HTTP/1.1\r\n" LOCAL_HOST "Content-Length: 2\r\n\r\n{}",
        "HEAD /healthz HTTP/1.1\r\n" LOCAL_HOST "Content-Length: 2\r\n\r\n{}",
    };
    enum { KINDS = sizeof requests / sizeof *requests };
    program server = serve_yard();
    for (int i = 0; i < KINDS * KINDS; i++) {
        int peer = connect_to(server.port);
        dprintf(peer, "%s%s%s", requests[i / KINDS], requests[i % KINDS], requests[i % KINDS]);
        for (int turn = 0; turn < 3; turn++)
            get(&server, "nodes/ann");
        close(peer);
    }
    stop_server(&server, SIGTERM);
}

/* Of the whole server, or of its first thread, which runs the loop. It lasts until the next call. */
static char *stat_after_name(const program *server, bool is_of_loop)
{
    static char line[1024];
    char path[64];
    if (is_of_loop)
        snprintf(path, sizeof path, "/proc/%d/task/%d/stat", (int)server->id, (int)server->id);
    else
        snprintf(path, sizeof path, "/proc/%d/stat", (int)server->id);
    read_bytes(path, line, sizeof line - 1);
    return strrchr(line, ')') + 2;
}

static long cpu_ticks(const program *server, bool is_of_loop)
{
    char *at = stat_after_name(server, is_of_loop);
    for (int field = 3; field < 14; field++)
        at = strchr(at + 1, ' ');
    long user_ticks = strtol(at, &at, 10);
    return user_ticks + strtol(at, NULL, 10);
}

TEST(the_loop_rests_while_a_client_that_has_hung_up_awaits_its_answer)
{
    enum { EDITS = 10, BALLS = 30000 };
    static char heap[BALLS * 64];
    char *end = stpcpy(heap, "{\"children\": [{}");
    for (int i = 0; i < BALLS; i++)
        end += sprintf(end, ", {\"sphere\": {\"radius\": 1}, \"translate\": [%d, 0, 0]}", i);
    stpcpy(end, "]}");
    program server = serve_yard();
    int editors[EDITS];
    for (int i = 0; i < EDITS; i++)
        send_call(editors[i] = connect_to(server.port), "PUT", "nodes/ann", heap);
    receive_answer(editors[0], 200);
    long all_ticks = cpu_ticks(&server, false), loop_ticks = cpu_ticks(&server, true);
    int peer = connect_to(server.port);
    dprintf(peer, "DELETE /api/nodes/bob HTTP/1.1\r\n" EDITOR "\r\n");
    get(&server, "events"); /* by when the loop has read that */
    close(peer);
    call(&server, "GET", "nodes/bob", "", 404);
    /* A loop that spins takes as much as the editor does. Each count is of two rounded parts. */
    assert_in_range(cpu_ticks(&server, true) - loop_ticks, 0,
                    (cpu_ticks(&server, false) - all_ticks) / 4 + 2);
    for (int i = 0; i < EDITS; i++)
        close(editors[i]);
    stop_server(&server, SIGTERM);
}

TEST(the_loop_rests_while_a_client_that_has_half_closed_does_not_read_its_answer)
{
    /* Three of these are more than a socket holds. */
    enum { NAME_BYTES = 3 << 20 };
    static char node[NAME_BYTES + 64];
    stpcpy((char *)memset(stpcpy(node, "{\"children\": [{\"name\": \""), 'x', NAME_BYTES) + NAME_BYTES,
           "\"}]}");
    program server = serve_yard();
    call(&server, "PUT", "nodes/a", node, 201);
    call(&server, "PUT", "nodes/b", node, 201);
    call(&server, "PUT", "nodes/c", node, 201);
    int peer = connect_to(server.port);
    send_call(peer, "GET", "world", "");
    assert_contains(exchange_heads(peer, ""), " 200");
    shutdown(peer, SHUT_WR);
    /* A loop that spins never sleeps, however little of the CPU it gets. */
    int sleeps = 0;
    for (int looks = 0; sleeps < 20; looks++) {
        assert_true(looks < 500);
        usleep(10000);
        sleeps += *stat_after_name(&server, true) == 'S';
    }
    close(peer);
    stop_server(&server, SIGTERM);
}

TEST(a_play_starts_now_and_fades_from_the_last_and_a_pose_stays_on_top)
{
    program server = serve_yard();
    call(&server, "POST", "play", "{\"node\": \"ann\", \"play\": {\"clip\": \"nod\", \"speed\": 3}}", 200);
    double first = json_number(get(&server, "nodes/ann"), "offset");
    assert_true(first > 0);
    call(&server, "POST", "pose", "{\"node\": \"ann\", \"pose\": {\"head\": {\"scale\": 2}}}", 200);
    call(&server, "POST", "play", "{\"node\": \"ann\", \"play\": {\"clip\": \"bow\", \"fade\": 1000}}", 200);
    const char *ann = get(&server, "nodes/ann");
    assert_true(!strstr(ann, "start") && json_number(ann, "scale") == 2);
    assert_contains(ann, "\"from\"");
    assert_true(json_number(strstr(ann, "\"from\""), "offset") == first && json_number(ann, "speed") == 3);
    call(&server, "POST", "play", "{\"node\": \"ann\", \"play\": null}", 200);
    call(&server, "POST", "pose", "{\"node\": \"ann\", \"pose\": null}", 200);
    ann = get(&server, "nodes/ann");
    assert_false(strstr(ann, "play") || strstr(ann, "pose"));
    stop_server(&server, SIGTERM);
}

/* Skips other messages, until a change has come and the view is finished. Returns the batches' size. */
static size_t receive_change(int viewer)
{
    for (size_t batch_bytes = 0;;) {
        reply next = receive_reply(viewer);
        if (strcmp(next.type, "update") != 0)
            continue;
        batch_bytes += next.batch_bytes;
        send_number(viewer, "ack", "update", next.number);
        if (next.finished && batch_bytes)
            return batch_bytes;
    }
}

/* More balls than one layer holds, with one of them at the given height. */
static void save_field(double height)
{
    static char text[1 << 18];
    char *end = stpcpy(text, "nodes:\n");
    for (int i = 0; i < 50 * 50; i++)
        end += sprintf(end, "- {name: b%d, sphere: {radius: 0.4}, translate: [%d, %d, %g]}\n", i, i % 50 - 25,
                       i / 50 - 25, i == 1275 ? height : 0);
    save_by_rename(text);
}

TEST(a_viewer_gets_only_the_difference_of_an_edit_or_a_reload)
{
    save_field(0);
    program server = serve_editable(NULL);
    int viewer = open_greeted_stream(server.port);
    send_sized_camera(viewer, 1, 50, 1000, 1000);
    size_t whole_bytes = receive_change(viewer);
    call(&server, "PUT", "nodes/b1275", "{\"sphere\": {\"radius\": 0.4}, \"translate\": [0, 0, 1]}", 200);
    size_t edit_bytes = receive_change(viewer);
    assert_in_range(edit_bytes, 1, whole_bytes / 20);
    save_field(2);
    size_t reload_bytes = receive_change(viewer);
    assert_in_range(reload_bytes, 1, whole_bytes / 20);
    close(viewer);
    stop_server(&server, SIGTERM);
}

static void await_notice(int viewer)
{
    while (strcmp(receive_reply(viewer).type, "notice") != 0) {
    }
}

TEST(a_broken_save_keeps_the_last_good_world)
{
    program server = serve_yard();
    int viewer = open_greeted_stream(server.port);
    write_text("world.yaml", "nodes:\n- {sphere: {radius: -1}}\n");
    await_output(&server, server.err, "world.yaml:2:21: radius must be positive");
    await_notice(viewer);
    get(&server, "nodes/ann");
    save_by_rename("nodes: [{name: cat}]");
    await_notice(viewer);
    get(&server, "nodes/cat");
    call(&server, "GET", "nodes/ann", "", 404);
    close(viewer);
    stop_server(&server, SIGTERM);
}

TEST(an_unknown_clip_stops_the_server)
{
    write_text("world.yaml", yard);
    program server = CONICAST("serve", "world.yaml", "--listen=127.0.0.1:0", "--clip=jig");
    assert_refused(&server, "no clip \"jig\"");
}

TEST(the_examples_of_the_manual_work_on_the_demo)
{
    static char demo[1 << 16];
    read_bytes(SOURCE_DIR "/examples/courtyard.yaml", demo, sizeof demo - 1);
    write_text("world.yaml", demo);
    program server = serve_editable(NULL);
    call(&server, "PUT", "nodes/moon", BALL, 201);
    call(&server, "PUT", "nodes/moon/pebble", "{\"box\": {\"size\": [0.2, 0.2, 0.2]}}", 201);
    call(&server, "POST", "pose", "{\"node\": \"moon\", \"pose\": {\"moon\": {\"rotate\": [0, 0, 90]}}}",
         200);
    assert_contains(get(&server, "nodes/pebble"), "box");
    assert_contains(call(&server, "POST", "play", "{\"node\": \"moon\", \"play\": \"walk\"}", 400),
                    "moves nothing");
    call(&server, "DELETE", "nodes/moon", "", 200);
    call(&server, "POST", "play", "{\"node\": \"knight\", \"play\": {\"clip\": \"patrol\", \"fade\": 0.3}}",
         200);
    assert_contains(get(&server, "nodes/beat/knight"), "patrol");
    call(&server, "PUT", "nodes/c%2Bd", BALL, 201);
    assert_contains(get(&server, "world"), "\"c+d\"");
    stop_server(&server, SIGTERM);
}

TEST(a_sign_in_a_url_does_not_edit_the_node_named_before_it)
{
    write_text("world.yaml", "nodes: [{name: a}, {name: 'a&b'}, {name: 'a;b'}, {name: 'a?b'}, {name: a+b}]");
    program server = serve_editable(NULL);
    assert_contains(call(&server, "DELETE", "nodes/a&b", "", 400), "%26");
    assert_contains(call(&server, "DELETE", "nodes/a;b", "", 400), "%3B");
    assert_contains(call(&server, "DELETE", "nodes/a?b", "", 400), "%3F");
    assert_contains(call(&server, "DELETE", "nodes/a+b", "", 404), "%2B");
    assert_contains(get(&server, "nodes/a"), "\"a\"");
    assert_contains(get(&server, "nodes/a%26b"), "a&b");
    assert_contains(get(&server, "nodes/a%3Bb"), "a;b");
    assert_contains(get(&server, "nodes/a%3Fb"), "a?b");
    assert_contains(get(&server, "nodes/a%2Bb"), "a+b");
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_are_read_replaced_added_and_deleted),
        cmocka_unit_test(a_refused_edit_gives_the_cause_and_changes_nothing),
        cmocka_unit_test(the_api_needs_its_token_and_a_body_of_known_size),
        cmocka_unit_test(a_client_may_hang_up_at_any_point_or_stay_for_more),
        cmocka_unit_test(requests_sent_without_waiting_cannot_hold_up_the_server),
        cmocka_unit_test(the_loop_rests_while_a_client_that_has_hung_up_awaits_its_answer),
        cmocka_unit_test(the_loop_rests_while_a_client_that_has_half_closed_does_not_read_its_answer),
        cmocka_unit_test(a_play_starts_now_and_fades_from_the_last_and_a_pose_stays_on_top),
        cmocka_unit_test(a_viewer_gets_only_the_difference_of_an_edit_or_a_reload),
        cmocka_unit_test(a_broken_save_keeps_the_last_good_world),
        cmocka_unit_test(a_sign_in_a_url_does_not_edit_the_node_named_before_it),
        cmocka_unit_test(an_unknown_clip_stops_the_server),
        cmocka_unit_test(the_examples_of_the_manual_work_on_the_demo),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
