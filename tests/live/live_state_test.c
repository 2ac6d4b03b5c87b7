/* Edits that outlast the server. */
#include <fcntl.h>

#include "calls.h"
#include "state.h"

static void count_edit(void *count, const cc_edit *edit)
{
    (void)edit;
    ++*(int *)count;
}

static int count_edits(const char *folder)
{
    int count = 0;
    cc_error error;
    cc_state *kept = cc_state_open(folder, &error);
    assert_non_null(kept);
    assert_true(cc_state_read(kept, count_edit, &count, &error));
    cc_state_close(kept);
    return count;
}

TEST(superseded_edits_are_forgotten_and_the_rest_make_the_same_world)
{
    write_text("world.yaml", yard);
    program server = serve_editable("--state=compact");
    call(&server, "DELETE", "nodes/ann/head", "", 200);
    call(&server, "PUT", "nodes/ann/head", BALL, 201);
    for (int i = 0; i < 3; i++) {
        call(&server, "PUT", "nodes/bob/hat/plume", BALL, i ? 200 : 201);
        call(&server, "POST", "pose", "{\"node\": \"bob\", \"pose\": {\"plume\": {\"scale\": 2}}}", 200);
        call(&server, "PUT", "nodes/hat", "{\"children\": [{\"name\": \"plume\"}]}", 200);
        call(&server, "PUT", "nodes/spark", BALL, 201);
        call(&server, "DELETE", "nodes/spark", "", 200);
    }
    char *before = strdup(get(&server, "world"));
    stop_server(&server, SIGTERM);
    assert_int_equal(count_edits("compact"), 4); /* the first two, the last pose and the last hat */
    server = serve_editable("--state=compact");
    assert_string_equal(get(&server, "world"), before);
    free(before);
    stop_server(&server, SIGTERM);
}

TEST(siblings_keep_their_order_after_a_restart)
{
    static const char *const paths[] = {"nodes/a", "nodes/b", "nodes/bob/a", "nodes/bob/b", "nodes/bob/c"};
    write_text("world.yaml", yard);
    program server = serve_editable("--state=ordered");
    call(&server, "DELETE", "nodes/ann", "", 200);
    call(&server, "PUT", "nodes/ann", "{}", 201);
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        call(&server, "PUT", paths[i], "{}", 201);
    /* A node that is replaced stays where it is, and one that was deleted first goes last. */
    call(&server, "PUT", "nodes/a", BALL, 200);
    call(&server, "PUT", "nodes/ann", BALL, 200);
    call(&server, "PUT", "nodes/bob/b", BALL, 200);
    call(&server, "DELETE", "nodes/bob/a", "", 200);
    call(&server, "PUT", "nodes/bob/a", BALL, 201);
    char *before = strdup(get(&server, "world"));
    stop_server(&server, SIGTERM);
    assert_int_equal(count_edits("ordered"), 7); /* the first deletion, and a PUT for each node */
    server = serve_editable("--state=ordered");
    assert_string_equal(get(&server, "world"), before);
    free(before);
    stop_server(&server, SIGTERM);
}

TEST(edits_apply_over_a_changed_file_and_those_that_cannot_are_kept)
{
    write_text("world.yaml", yard);
    program server = serve_editable("--state=changed");
    call(&server, "PUT", "nodes/hat", BALL, 200);
    call(&server, "PUT", "nodes/moon", BALL, 201);
    save_by_rename("nodes: [{name: cat, children: [{name: moon}]}]");
    await_output(&server, server.err, "PUT of \"bob/hat\" does not apply");
    assert_contains(get(&server, "nodes/moon"), "sphere");
    assert_null(strstr(get(&server, "nodes/cat"), "sphere"));
    stop_server(&server, SIGTERM);
    save_by_rename(yard);
    server = serve_editable("--state=changed");
    assert_contains(get(&server, "nodes/hat"), "sphere");
    stop_server(&server, SIGTERM);
}

TEST(a_state_in_use_or_from_a_newer_version_is_refused_untouched)
{
    write_text("world.yaml", yard);
    program server = serve_editable("--state=guarded");
    program second = CONICAST("serve", "world.yaml", "--listen=127.0.0.1:0", "--state=guarded");
    assert_refused(&second, "another server");
    stop_server(&server, SIGTERM);

    /* SQLite's file format has the user version at offset 60, big-endian. */
    int file = open("guarded/edits.sqlite", O_WRONLY);
    assert_int_equal(pwrite(file, "\0\0\0\2", 4, 60), 4);
    close(file);
    static char before[1 << 16], after[1 << 16];
    size_t size_bytes = read_bytes("guarded/edits.sqlite", before, sizeof before);
    second = CONICAST("serve", "world.yaml", "--listen=127.0.0.1:0", "--state=guarded");
    assert_refused(&second, "newer conicast");
    assert_int_equal(read_bytes("guarded/edits.sqlite", after, sizeof after), size_bytes);
    assert_memory_equal(before, after, size_bytes);
}

static void send_numbered(int peer, int number)
{
    char path[32], body[64];
    snprintf(path, sizeof path, "nodes/n%d", number);
    snprintf(body, sizeof body, "{\"sphere\": {\"radius\": %d}}", number + 1);
    send_call(peer, "PUT", path, body);
}

TEST(every_acknowledged_edit_survives_a_hundred_kills)
{
    enum { ROUNDS = 100, PEERS = 4 };
    write_text("world.yaml", "nodes: []");
    for (int round = 0; round < ROUNDS; round++) {
        program server = serve_editable("--state=killed");
        int peers[PEERS];
        for (int i = 0; i < PEERS; i++)
            send_numbered(peers[i] = connect_to(server.port), round * PEERS + i);
        /* Each acknowledgement is followed by another edit, so some are under way at the kill. */
        for (int i = 0; i <= round % PEERS; i++) {
            receive_answer(peers[i], 201);
            send_numbered(peers[i], ROUNDS * PEERS + i);
        }
        usleep(round % 7 * 100);
        assert_int_equal(kill(server.id, SIGKILL), 0);
        await_exit(&server);
        for (int i = 0; i < PEERS; i++)
            close(peers[i]);
    }
    program server = serve_editable("--state=killed");
    for (int number = 0; number < ROUNDS * PEERS; number++) {
        char path[32];
        snprintf(path, sizeof path, "nodes/n%d", number);
        if (number % PEERS <= number / PEERS % PEERS)
            assert_true(json_number(get(&server, path), "radius") == number + 1);
    }
    stop_server(&server, SIGTERM);
}

TEST(deleting_an_added_child_leaves_no_row)
{
    write_text("world.yaml", yard);
    program server = serve_editable("--state=nested");
    call(&server, "PUT", "nodes/bob/a", BALL, 201);
    call(&server, "PUT", "nodes/bob/b", BALL, 201);
    call(&server, "PUT", "nodes/bob/a", BALL, 200);
    call(&server, "DELETE", "nodes/bob/a", "", 200);
    call(&server, "PUT", "nodes/ann/c", BALL, 201);
    call(&server, "PUT", "nodes/ann", "{\"children\": [{\"name\": \"c\"}]}", 200);
    call(&server, "DELETE", "nodes/ann/c", "", 200);
    stop_server(&server, SIGTERM);
    server = serve_editable("--state=nested");
    call(&server, "GET", "nodes/ann/c", "", 404);
    call(&server, "DELETE", "nodes/bob/b", "", 200);
    stop_server(&server, SIGTERM);
    assert_int_equal(count_edits("nested"), 2); /* ann, and the deletion of the child that came with her */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(superseded_edits_are_forgotten_and_the_rest_make_the_same_world),
        cmocka_unit_test(siblings_keep_their_order_after_a_restart),
        cmocka_unit_test(edits_apply_over_a_changed_file_and_those_that_cannot_are_kept),
        cmocka_unit_test(a_state_in_use_or_from_a_newer_version_is_refused_untouched),
        cmocka_unit_test(every_acknowledged_edit_survives_a_hundred_kills),
        cmocka_unit_test(deleting_an_added_child_leaves_no_row),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
