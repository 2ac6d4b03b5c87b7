/* The stream, with clients that behave and clients that do not. */
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "flow.h"
#include "peer.h"

enum { QUIET_MS = 300, CAMERA_HEIGHT = 80 };

/* A field of unequal balls, whose view takes far more bytes than a test's socket holds. */
static int write_world(void **state)
{
    FILE *file = enter_scratch_folder(state) ? NULL : fopen("field.nff", "w");
    if (!file)
        return -1;
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        double x = random_between(&seed, -60, 60), y = random_between(&seed, -45, 45);
        double z = random_between(&seed, -9, 0), radius = random_between(&seed, 0.5, 1);
        fprintf(file, "s %f %f %f %f\n", x, y, z, radius);
    }
    return fclose(file);
}

static size_t look(int peer, int id, double height)
{
    send_camera(peer, id, height);
    return receive_view(peer, id);
}

/* Updates are written in order with pongs, so this also shows that none was on its way. */
static void assert_answers_ping(int peer)
{
    send_number(peer, "ping", "time", 12.5);
    reply pong = receive_reply(peer);
    assert_string_equal(pong.type, "pong");
    assert_near(pong.time, 12.5, 0);
}

TEST(a_view_finishes_and_then_nothing_is_sent_until_something_changes)
{
    program server = start_server("field.nff", "1");
    int peer = open_greeted_stream(server.port);
    assert_true(is_silent_for(peer, QUIET_MS));
    assert_true(look(peer, 1, CAMERA_HEIGHT) > 0);
    assert_true(is_silent_for(peer, QUIET_MS));
    assert_answers_ping(peer);
    assert_true(look(peer, 2, 5) > 0);
    send_number(peer, "settings", "pixels", 0.25);
    assert_true(receive_view(peer, 2) > 0);
    assert_true(is_silent_for(peer, QUIET_MS));
    close(peer);
    stop_server(&server, SIGTERM);
}

TEST(a_message_may_come_in_fragments_and_an_unknown_one_is_ignored)
{
    program server = start_server("field.nff", "1");
    int peer = open_stream(server.port);
    static const char hello[] = "\x83\xa4type\xa5hello\xa7version\x01\xa3pad\xc5\x20\x00";
    static const char padding[0x2000];
    send_frame(peer, FRAME_BINARY, hello, 9);
    send_frame(peer, FRAME_MORE, hello + 9, sizeof hello - 1 - 9);
    send_frame(peer, FRAME_MORE, padding, sizeof padding);
    send_frame(peer, FRAME_MORE | FRAME_FINAL, "", 0);
    reply welcome = receive_reply(peer);
    assert_string_equal(welcome.name, "field.nff");
    send_number(peer, "wave", "hands", 2);
    assert_answers_ping(peer);
    close(peer);
    stop_server(&server, SIGTERM);
}

static void assert_closed_with(int peer, const char *reason)
{
    assert_turned_away(peer, receive_reply(peer), reason, false);
}

static void assert_frame_refused(int port, int kind, const char *payload, size_t size_bytes,
                                 const char *reason)
{
    int peer = open_greeted_stream(port);
    send_frame(peer, FRAME_FINAL | kind, payload, size_bytes);
    assert_closed_with(peer, reason);
}

static void assert_message_refused(int peer, const char *type, const char *key, double value,
                                   const char *reason)
{
    send_number(peer, type, key, value);
    assert_closed_with(peer, reason);
}

static void assert_camera_refused(int port, double height, const char *reason)
{
    int peer = open_greeted_stream(port);
    send_camera(peer, 1, height);
    assert_closed_with(peer, reason);
}

TEST(a_bad_message_closes_only_its_own_connection_and_says_why)
{
    program server = start_server("field.nff", "2");
    int port = server.port, bystander = open_greeted_stream(port);
    assert_frame_refused(port, FRAME_TEXT, "{}", 2, "binary");
    assert_frame_refused(port, FRAME_BINARY, "", 0, "message");
    assert_frame_refused(port, FRAME_BINARY, "\x81\xa4ty", 4, "message");
    assert_frame_refused(port, FRAME_BINARY, "\xdd\x10\x00\x00\x00", 5, "message");
    assert_message_refused(open_stream(port), "ping", "time", 0, "must be hello");
    assert_message_refused(open_stream(port), "hello", "version", 2, "version");
    assert_message_refused(open_greeted_stream(port), "hello", "version", 1, "only once");
    assert_message_refused(open_greeted_stream(port), "ack", "update", 1, "not been sent");
    assert_message_refused(open_greeted_stream(port), "settings", "pixels", 0, "pixels");
    assert_camera_refused(port, NAN, "eye");
    assert_camera_refused(port, 0, "eye");
    assert_camera_refused(port, 1e100, "origin");

    static const char half[40000];
    int peer = open_greeted_stream(port);
    send_frame(peer, FRAME_BINARY, half, sizeof half);
    send_frame(peer, FRAME_MORE, half, sizeof half);
    assert_closed_with(peer, "at most 65536 bytes");

    assert_true(look(bystander, 1, CAMERA_HEIGHT) > 0);
    close(bystander);
    stop_server(&server, SIGTERM);
}

TEST(every_viewer_finishes_when_they_outnumber_the_workers)
{
    program server = start_server("field.nff", "3");
    int peers[6];
    for (int i = 0; i < 6; i++)
        peers[i] = open_greeted_stream(server.port);
    for (int i = 0; i < 6; i++)
        send_camera(peers[i], 1 + i, 10 + 5 * i);
    for (int i = 0; i < 6; i++) {
        assert_true(receive_view(peers[i], 1 + i) > 0);
        close(peers[i]);
    }
    stop_server(&server, SIGTERM);
}

TEST(several_viewers_on_several_workers_decode_all_that_they_get)
{
    program server = start_server("field.nff", "3");
    static const char load_path[] = BIN_DIR "/conicast-load";
    program load =
        run_program(WORDS(load_path, server.url, "--viewers=4", "--seconds=3", "--size=160x120", "--json"));
    assert_succeeded(&load);
    assert_near(json_number(load.out, "viewers"), 4, 0);
    assert_near(json_number(load.out, "failed"), 0, 0);
    assert_true(json_number(load.out, "triangles") > 0);
    stop_server(&server, SIGTERM);
}

TEST(a_stalled_client_delays_nobody_and_gets_its_newest_view_when_it_wakes)
{
    program server = start_server("field.nff", "1");
    int stalled = open_greeted_stream(server.port), lively = open_greeted_stream(server.port), id = 0;
    for (int round = 1; round <= 3; round++) {
        while (id < 100 * round)
            send_camera(stalled, ++id, CAMERA_HEIGHT + round);
        assert_true(look(lively, round, CAMERA_HEIGHT >> round) > 0);
    }
    /* Three hundred cameras have left at most a window of updates waiting. */
    double latest = 0;
    for (int waiting = 0; !is_silent_for(stalled, waiting ? QUIET_MS : PATIENCE_MS); waiting++) {
        reply update = receive_reply(stalled);
        assert_in_range(update.number, 1, CC_FLOW_FIRST_UPDATES);
        latest = update.number;
    }
    send_number(stalled, "ack", "update", latest);
    look(stalled, id + 1, CAMERA_HEIGHT);
    close(stalled);
    close(lively);
    stop_server(&server, SIGTERM);
}

TEST(a_client_that_reads_but_does_not_acknowledge_gets_no_backlog)
{
    program server = start_server("field.nff", "1");
    int peer = open_greeted_stream(server.port), id = 0, updates = 0;
    /* Each new camera earns at least one update, until the window is full. */
    do {
        id++;
        send_camera(peer, id, CAMERA_HEIGHT + id);
        if (is_silent_for(peer, updates ? 3 * QUIET_MS : PATIENCE_MS))
            break;
        assert_near(receive_reply(peer).number, ++updates, 0);
    } while (updates <= CC_FLOW_FIRST_UPDATES);
    assert_in_range(updates, 1, CC_FLOW_FIRST_UPDATES);
    send_number(peer, "ack", "update", updates);
    look(peer, id + 1, CAMERA_HEIGHT);
    close(peer);
    stop_server(&server, SIGTERM);
}

/* The ways differ in whether a write is under way, and in how the client leaves. */
static void leave_abruptly(int port, int way)
{
    int peer = open_greeted_stream(port);
    char bytes[4096];
    send_camera(peer, 1, CAMERA_HEIGHT);
    if (way & 1)
        receive_bytes(peer, bytes, 1000);
    if (way & 2)
        send_frame(peer, FRAME_FINAL | FRAME_CLOSE, "\x03\xe8", 2);
    if (way & 4)
        send_frame(peer, FRAME_FINAL | FRAME_TEXT, "bye", 3);
    while (way == 3 && recv(peer, bytes, sizeof bytes, 0) > 0) {
    }
    close(peer);
}

TEST(clients_may_leave_during_a_step_or_a_large_write)
{
    program server = start_server("field.nff", "2");
    for (int i = 0; i < 240; i++)
        leave_abruptly(server.port, i % 6);
    int peer = open_greeted_stream(server.port);
    assert_true(look(peer, 1, CAMERA_HEIGHT) > 0);
    close(peer);
    stop_server(&server, SIGTERM);
}

TEST(either_signal_stops_a_busy_server_cleanly)
{
    const int signals[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        program server = start_server("field.nff", "2");
        int peers[10] = {connect_to(server.port), open_stream(server.port)};
        for (int j = 2; j < 10; j++)
            peers[j] = open_greeted_stream(server.port);
        send_camera(peers[2], 1, CAMERA_HEIGHT);
        assert_false(is_silent_for(peers[2], PATIENCE_MS));
        for (int j = 3; j < 10; j++)
            send_camera(peers[j], 1, CAMERA_HEIGHT);
        stop_server(&server, signals[i]);
        for (int j = 0; j < 10; j++)
            close(peers[j]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_finishes_and_then_nothing_is_sent_until_something_changes),
        cmocka_unit_test(a_message_may_come_in_fragments_and_an_unknown_one_is_ignored),
        cmocka_unit_test(a_bad_message_closes_only_its_own_connection_and_says_why),
        cmocka_unit_test(every_viewer_finishes_when_they_outnumber_the_workers),
        cmocka_unit_test(several_viewers_on_several_workers_decode_all_that_they_get),
        cmocka_unit_test(a_stalled_client_delays_nobody_and_gets_its_newest_view_when_it_wakes),
        cmocka_unit_test(a_client_that_reads_but_does_not_acknowledge_gets_no_backlog),
        cmocka_unit_test(clients_may_leave_during_a_step_or_a_large_write),
        cmocka_unit_test(either_signal_stops_a_busy_server_cleanly),
    };
    return cmocka_run_group_tests(tests, write_world, leave_scratch_folder);
}
