/* The view token, Host and Origin, and options from the environment. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "peer.h"

TEST(only_the_right_token_is_welcomed_and_no_token_is_logged)
{
    program server = SERVE_BALL("--view-token", "sesame & co/\xc3\xa9");
    assert_contains(server.url, "/#token=sesame%20%26%20co%2F%C3%A9");
    int peer = open_stream(server.port);
    send_number(peer, "hello", "version", 1);
    send_camera(peer, 1, 5);
    assert_turned_away(peer, receive_reply(peer), "needs a view token", false);
    const char *const wrong[] = {"", "sesame", "sesame & co/\xc3\xa8", "sesame & co/\xc3\xa9!"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        peer = open_stream(server.port);
        assert_turned_away(peer, greet(peer, wrong[i]), "view token", false);
    }
    peer = open_stream(server.port);
    send_camera(peer, 1, 5);
    assert_turned_away(peer, receive_reply(peer), "must be hello", false);

    peer = open_stream(server.port);
    reply welcome = greet(peer, "sesame & co/\xc3\xa9");
    assert_string_equal(welcome.type, "welcome");
    send_camera(peer, 1, 5);
    assert_true(receive_view(peer, 1) > 0);
    close(peer);

    assert_contains(get_with(server.port, "/?token=sesame", LOCAL_HOST), "HTTP/1.1 200");
    assert_contains(get_with(server.port, "/metrics", LOCAL_HOST), "HTTP/1.1 401");
    assert_contains(get_with(server.port, "/metrics", "Authorization: Bearer sesame\r\n"), "HTTP/1.1 401");
    const char *metrics = get_with(server.port, "/metrics", "Authorization: Bearer sesame & co/\xc3\xa9\r\n");
    assert_contains(metrics, "{cause=\"token\"} 7\n");
    assert_null(strstr(metrics, "sesame"));
    stop_server(&server, SIGTERM);
    assert_contains(server.err, "refused 127.0.0.1: the view token is wrong");
    assert_null(strstr(server.err, "sesame"));
}

TEST(a_stream_opens_only_for_our_own_names_and_pages)
{
    static const struct {
        const char *host, *origin, *status;
    } cases[] = {
        {"127.0.0.1:8080", NULL, " 101"},
        {"localhost:9000", "http://localhost:9000", " 101"},
        {"127.0.0.1:8080", "http://localhost:5173", " 101"},
        {"192.0.2.7:81", "http://192.0.2.7:81", " 101"},
        {"192.0.2.7:443", "https://192.0.2.7", " 101"},
        {"[2001:db8::1]:81", "http://[2001:db8::1]:81", " 101"},
        {"World.Example", "https://world.example", " 101"},
        {"127.0.0.1:8080", "https://world.example", " 101"}, /* a proxy that rewrites Host */
        {"127.0.0.1:8080", "https://other.example", " 403"},
        {"127.0.0.1:8080", "http://192.0.2.7:8080", " 403"},
        {"192.0.2.7:81", "http://192.0.2.7:82", " 403"},
        {"127.0.0.1:8080", "null", " 403"},
        {"127.0.0.1:8080", "http://localhost.other.example", " 403"},
        {"127.0.0.1:8080", "http://127.0.0.1.other.example", " 403"},
        {"world.example", "https://world.example.other.example", " 403"},
        {"world.example", "https://world.example:8443", " 403"},
        {"other.example:8080", "http://other.example:8080", " 403"}, /* DNS rebinding */
        {"other.example:8080", NULL, " 403"},
    };
    program server = SERVE_BALL("--public-url=https://world.example");
    assert_string_equal(server.url, "https://world.example/");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char headers[256];
        int used = snprintf(headers, sizeof headers, "Host: %s\r\n", cases[i].host);
        if (cases[i].origin)
            snprintf(headers + used, sizeof headers - used, "Origin: %s\r\n", cases[i].origin);
        int peer = connect_to(server.port);
        if (!strstr(request_stream_with(peer, "/stream", headers), cases[i].status))
            fail_msg("expected%s for %s", cases[i].status, headers);
        close(peer);
    }
    assert_contains(get_with(server.port, "/", "Host: other.example\r\n"), "--public-url");
    assert_contains(get_with(server.port, "/healthz", "Host: other.example\r\n"), "HTTP/1.1 200");
    assert_contains(get_with(server.port, "/healthz", ""), "HTTP/1.1 200");
    assert_contains(
        get_with(server.port, "/healthz",
                 LOCAL_HOST
                 "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"),
        "HTTP/1.1 200");
    stop_server(&server, SIGTERM);
}

TEST(a_bad_value_gets_one_line_that_quotes_no_secret)
{
    static const char *const cases[][2] = {
        {"--view-token=", "--view-token"},
        {"--public-url=world.example", "--public-url"},
        {"--public-url=https://world.example/#token=sesame", "--public-url"},
        {"--public-url=https://me:sesame@world.example/", "--public-url"},
        {"--public-url=https://world.example:99999/", "--public-url"},
        {"--trusted-proxy=192.0.2.1,proxy", "IP addresses"},
        {"--trusted-proxy=192.0.2.0/33", "ranges"},
        {"--trusted-proxy=2001:db8::/129", "ranges"},
        {"--trusted-proxy=192.0.2.0/", "ranges"},
        {"--trusted-proxy=192.0.2.0/8x,192.0.2.1", "ranges"},
        {"--trusted-proxy=/8", "ranges"},
        {"--view-tokn=sesame", "did you mean --view-token"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program ended = CONICAST("serve", "absent.yaml", "--listen=127.0.0.1:0", cases[i][0]);
        assert_refused(&ended, cases[i][1]);
        assert_null(strstr(ended.err, "sesame"));
    }
}

TEST(variables_fill_in_what_the_command_line_leaves_out)
{
    write_text("one.nff", "s 0 0 0 1\n");
    program server = start_program(WORDS("env", "CONICAST_WORLD=one.nff", "CONICAST_LISTEN=127.0.0.1:0",
                                         "CONICAST_MAX_VIEWERS=7", "CONICAST_WORKERS=many",
                                         "CONICAST_TLS_KEY=", "CONICAST_TOKEN=hush", conicast_path, "serve",
                                         "--workers=3"));
    await_url(&server);
    assert_contains(server.out, "one.nff");
    const char *metrics = get_with(server.port, "/metrics", LOCAL_HOST);
    assert_contains(metrics, "\nconicast_max_viewers 7\n");
    assert_contains(metrics, "\nconicast_workers 3\n");
    stop_server(&server, SIGTERM);
    assert_contains(server.err, "CONICAST_TOKEN is not an option");
    assert_null(strstr(server.err, "hush"));
    program ended = run_program(
        WORDS("env", "CONICAST_MAX_VIEWERS=0", conicast_path, "serve", "one.nff", "--listen=127.0.0.1:0"));
    assert_refused(&ended, "CONICAST_MAX_VIEWERS must be from 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_right_token_is_welcomed_and_no_token_is_logged),
        cmocka_unit_test(a_stream_opens_only_for_our_own_names_and_pages),
        cmocka_unit_test(a_bad_value_gets_one_line_that_quotes_no_secret),
        cmocka_unit_test(variables_fill_in_what_the_command_line_leaves_out),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
