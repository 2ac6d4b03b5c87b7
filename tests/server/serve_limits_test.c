/* Limits and timeouts. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "peer.h"

static void assert_welcomed(int peer)
{
    reply welcome = greet(peer, "");
    assert_string_equal(welcome.type, "welcome");
}

TEST(the_viewer_past_the_limit_is_told_why_and_a_dead_one_frees_its_place)
{
    program server = SERVE_BALL("--max-viewers=1", "--ping-interval=1");
    int asleep = open_greeted_stream(server.port), late = open_stream(server.port);
    assert_turned_away(late, greet(late, ""), "full", true);
    await_output(&server, server.err, " left ");
    await_hangup(asleep);
    close(open_greeted_stream(server.port));
    stop_server(&server, SIGTERM);
}

static int open_stream_for(int port, const char *addresses)
{
    char headers[256];
    snprintf(headers, sizeof headers, LOCAL_HOST "X-Forwarded-For: %s\r\n", addresses);
    int peer = connect_to(port);
    assert_contains(request_stream_with(peer, "/stream", headers), " 101");
    return peer;
}

TEST(this_machine_is_exempt_and_an_untrusted_header_is_ignored)
{
    program server = SERVE_BALL("--max-per-address=1");
    int peers[12];
    for (int i = 0; i < 12; i++)
        assert_welcomed(peers[i] = open_stream_for(server.port, "192.0.2.1"));
    stop_server(&server, SIGTERM);
    for (int i = 0; i < 12; i++)
        close(peers[i]);
}

TEST(a_forwarded_address_may_have_a_port)
{
    program server = SERVE_BALL("--max-per-address=1", "--trusted-proxy=127.0.0.1");
    const char *const pairs[][2] = {{"192.0.2.1:5555", "192.0.2.9, 192.0.2.1:5556"},
                                    {"[2001:db8::1]:5555", "192.0.2.9, [2001:db8::2]"}};
    for (int i = 0; i < 2; i++) {
        int first = open_stream_for(server.port, pairs[i][0]);
        assert_welcomed(first);
        int second = open_stream_for(server.port, pairs[i][1]);
        assert_turned_away(second, greet(second, ""), "share this address", true);
        close(first);
    }
    stop_server(&server, SIGTERM);
}

TEST(viewers_behind_a_trusted_proxy_are_limited_by_their_own_addresses)
{
    program server = SERVE_BALL("--max-per-address=1", "--trusted-proxy=127.0.0.1,198.51.100.9");
    const char *const distinct[] = {"192.0.2.1", "192.0.2.1, 192.0.2.2", "2001:db8::1", "2001:db8:0:1::1"};
    const char *const repeats[] = {"192.0.2.3, 192.0.2.1", "::ffff:192.0.2.2", "2001:db8::2",
                                   "192.0.2.1, 198.51.100.9"};
    int peers[4];
    for (int i = 0; i < 4; i++)
        assert_welcomed(peers[i] = open_stream_for(server.port, distinct[i]));
    for (int i = 0; i < 4; i++) {
        int peer = open_stream_for(server.port, repeats[i]);
        assert_turned_away(peer, greet(peer, ""), "share this address", true);
    }
    close(peers[0]);
    await_output(&server, server.err, "left 192.0.2.1");
    assert_welcomed(peers[0] = open_stream_for(server.port, distinct[0]));
    stop_server(&server, SIGTERM);
    for (int i = 0; i < 4; i++)
        close(peers[i]);
}

TEST(the_defaults_leave_room_for_real_use)
{
    program server = SERVE_BALL(NULL);
    int peer = open_greeted_stream(server.port), id = 0;
    send_number(peer, "settings", "triangles", 16e6);
    /* Ten seconds of a headset's messages, all at once. The ball is out of sight, which saves time. */
    while (id < 1200) {
        send_sized_camera(peer, ++id, 1e9, 5120, 2880);
        send_number(peer, "ack", "update", 0);
    }
    send_camera(peer, ++id, 5);
    receive_view(peer, id);
    send_sized_camera(peer, ++id, 5, 16384, 16384);
    reply refusal;
    do
        refusal = receive_reply(peer);
    while (!strcmp(refusal.type, "update"));
    assert_turned_away(peer, refusal, "16384x16384", false);
    stop_server(&server, SIGTERM);
}

static size_t bytes_of_view(int port)
{
    int peer = open_greeted_stream(port);
    send_number(peer, "settings", "pixels", 0.25);
    send_sized_camera(peer, 1, 2.1, 1000, 1000);
    size_t size_bytes = receive_view(peer, 1);
    close(peer);
    return size_bytes;
}

TEST(a_viewer_that_asks_too_much_is_told_the_limit)
{
    program server = SERVE_BALL("--max-pixels=1e6", "--max-triangles=1000", "--max-message-rate=20");
    int peer = open_greeted_stream(server.port);
    send_sized_camera(peer, 1, 5, 1001, 1000);
    assert_turned_away(peer, receive_reply(peer), "limit of 1000000 pixels", false);
    peer = open_greeted_stream(server.port);
    send_number(peer, "settings", "triangles", 1001);
    assert_turned_away(peer, receive_reply(peer), "limit of 1000", false);
    peer = open_greeted_stream(server.port);
    /* In one write, which the server's hanging up cannot cut short. */
    static const char frame[] = "\x82\x8b\0\0\0\0\x81\xa4type\xa4wave";
    char flood[400][sizeof frame - 1];
    for (size_t i = 0; i < sizeof flood / sizeof *flood; i++)
        memcpy(flood[i], frame, sizeof *flood);
    send_bytes(peer, flood, sizeof flood);
    assert_turned_away(peer, receive_reply(peer), "20 a second", false);

    /* The default budget is cut, not refused. */
    program unlimited = SERVE_BALL(NULL);
    assert_true(bytes_of_view(server.port) < bytes_of_view(unlimited.port));
    stop_server(&unlimited, SIGTERM);
    stop_server(&server, SIGTERM);
}

TEST(connections_that_never_finish_their_handshakes_are_closed)
{
    program server = SERVE_BALL("--handshake-timeout=2");
    int viewer = open_greeted_stream(server.port), mute = open_stream(server.port);
    int silent = connect_to(server.port), halting = connect_to(server.port);
    send_bytes(halting, "GET / HTTP/1.1\r\nHo", 18);
    assert_turned_away(mute, receive_reply(mute), "no hello", true);
    await_hangup(silent);
    await_hangup(halting);
    send_camera(viewer, 1, 5);
    assert_true(receive_view(viewer, 1) > 0);
    close(viewer);
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_viewer_past_the_limit_is_told_why_and_a_dead_one_frees_its_place),
        cmocka_unit_test(this_machine_is_exempt_and_an_untrusted_header_is_ignored),
        cmocka_unit_test(a_forwarded_address_may_have_a_port),
        cmocka_unit_test(viewers_behind_a_trusted_proxy_are_limited_by_their_own_addresses),
        cmocka_unit_test(the_defaults_leave_room_for_real_use),
        cmocka_unit_test(a_viewer_that_asks_too_much_is_told_the_limit),
        cmocka_unit_test(connections_that_never_finish_their_handshakes_are_closed),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
