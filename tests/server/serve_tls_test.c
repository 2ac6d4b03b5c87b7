/* TLS, and life behind HAProxy. The bare client reaches TLS through a tunnel, also HAProxy's, that verifies
 * the certificate. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "peer.h"

#define PUBLIC_HOST "Host: world.example\r\n"

static int make_certificates(void **state)
{
    if (enter_scratch_folder(state))
        return -1;
    program made =
        run_program(WORDS("sh", "-ec",
                          "for name in site other; do openssl req -x509 -newkey ec -pkeyopt "
                          "ec_paramgen_curve:prime256v1 -nodes "
                          "-days 2 -subj /CN=world.example -keyout $name.key -out $name.crt; done; cat "
                          "site.crt site.key >site.pem; "
                          "openssl pkey -in site.key -aes128 -passout pass:secret -out locked.key"));
    assert_succeeded(&made);
    return 0;
}

typedef struct listener {
    int socket, port;
} listener;

/* HAProxy inherits the socket, so the port is ours and takes connections from the start. */
static listener listen_on_loopback(void)
{
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_true(fd >= 0);
    assert_int_equal(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(fd, 16), 0);
    assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    return (listener){fd, ntohs(address.sin_port)};
}

/* Its `port` is the tunnel's, which leads to `secure_port`. */
static program start_haproxy(int secure_port, const char *more)
{
    listener tunnel = listen_on_loopback();
    char text[2048];
    snprintf(text, sizeof text,
             "global\n maxconn 50\n nbthread 1\n"
             "defaults\n timeout connect 60s\n timeout client 60s\n timeout server 60s\n"
             "listen tunnel\n bind fd@%d\n"
             " server far 127.0.0.1:%d ssl verify required ca-file site.crt verifyhost world.example\n%s",
             tunnel.socket, secure_port, more);
    write_text("haproxy.cfg", text);
    program proxy = start_program(WORDS("sh", "-c", "PATH=$PATH:/usr/sbin exec haproxy -db -f haproxy.cfg"));
    close(tunnel.socket);
    proxy.port = tunnel.port;
    return proxy;
}

static void stop_both(program *proxy, program *server)
{
    stop_server(server, SIGTERM);
    assert_int_equal(kill(proxy->id, SIGTERM), 0);
    await_exit(proxy);
}

/* Returns the stream, with a finished view. */
static int view_through(int port, const char *path)
{
    int peer = connect_to(port);
    assert_contains(request_stream_with(peer, path, PUBLIC_HOST "Origin: https://world.example\r\n"), " 101");
    reply welcome = greet(peer, "sesame");
    assert_string_equal(welcome.type, "welcome");
    send_camera(peer, 1, 5);
    assert_true(receive_view(peer, 1) > 0);
    return peer;
}

TEST(it_streams_over_tls_and_drops_a_handshake_that_stops)
{
    program server = SERVE_BALL("--tls-cert=site.crt", "--tls-key=site.key", "--handshake-timeout=3",
                                "--public-url=https://world.example");
    assert_contains(server.err, "https://127.0.0.1:");
    int silent = connect_to(server.port), halting = connect_to(server.port);
    send_bytes(halting, "\x16\x03\x01\x02\x00\x01", 6); /* the start of a ClientHello */
    program proxy = start_haproxy(server.port, "");
    assert_contains(get_with(proxy.port, "/", PUBLIC_HOST), "<canvas");
    close(view_through(proxy.port, "/stream"));
    await_hangup(silent);
    await_hangup(halting);
    stop_both(&proxy, &server);
}

/* As docs/hosting.md has it, but for an idle limit of two pings and the address that is forwarded. */
static program start_reverse_proxy(int server_port, const char *rule)
{
    listener front = listen_on_loopback();
    char text[1024];
    snprintf(text, sizeof text,
             "frontend site\n mode http\n bind fd@%d ssl crt site.pem\n"
             " use_backend conicast if { path /lab/view } || { path_beg /lab/view/ }\n"
             "backend conicast\n mode http\n timeout tunnel 4s\n http-request set-header X-Forwarded-For "
             "192.0.2.5\n"
             "%s server one 127.0.0.1:%d\n",
             front.socket, rule, server_port);
    program proxy = start_haproxy(front.port, text);
    close(front.socket);
    return proxy;
}

static program serve_under_path(void)
{
    program server = SERVE_BALL("--public-url=https://world.example/lab/view", "--view-token=sesame",
                                "--trusted-proxy=127.0.0.1", "--ping-interval=2");
    assert_string_equal(server.url, "https://world.example/lab/view/#token=sesame");
    return server;
}

static void assert_serves_page(int port)
{
    assert_contains(get_with(port, "/lab/view/", PUBLIC_HOST), "<canvas");
    assert_contains(get_with(port, "/lab/view/main.js", PUBLIC_HOST), "text/javascript");
    assert_contains(get_with(port, "/lab/view/healthz", PUBLIC_HOST), "HTTP/1.1 200");
}

TEST(a_proxy_may_leave_the_path_on_and_pings_keep_a_still_view_open)
{
    program server = serve_under_path(), proxy = start_reverse_proxy(server.port, "");
    assert_serves_page(proxy.port);
    assert_contains(get_with(proxy.port, "/lab/view?eye=1,2,3&token=a%26b", PUBLIC_HOST),
                    "location: /lab/view/?eye=1,2,3&token=a%26b\r\n");
    int peer = view_through(proxy.port, "/lab/view/stream");
    answer_pings(peer, 3);
    send_camera(peer, 2, 3);
    receive_view(peer, 2);
    close(peer);
    stop_both(&proxy, &server);
    assert_contains(server.err, "joined 192.0.2.5");
}

TEST(a_proxy_may_take_the_path_off)
{
    program server = serve_under_path();
    program proxy = start_reverse_proxy(server.port, " http-request replace-path /lab/view/?(.*) /\\1\n");
    assert_serves_page(proxy.port);
    close(view_through(proxy.port, "/lab/view/stream"));
    stop_both(&proxy, &server);
}

TEST(a_certificate_that_is_of_no_use_gets_one_line)
{
    static const char *const cases[][3] = {
        {"--tls-cert=site.crt", "--workers=1", "together"},
        {"--tls-cert=absent.crt", "--tls-key=site.key", "absent.crt: No such file"},
        {"--tls-cert=site.crt", "--tls-key=absent.key", "absent.key: No such file"},
        {"--tls-cert=other.key", "--tls-key=site.key", "other.key is not a usable PEM certificate"},
        {"--tls-cert=site.crt", "--tls-key=locked.key", "without a passphrase"},
        {"--tls-cert=site.crt", "--tls-key=other.key", "does not belong"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program ended = CONICAST("serve", "absent.yaml", "--listen=127.0.0.1:0", cases[i][0], cases[i][1]);
        assert_refused(&ended, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_streams_over_tls_and_drops_a_handshake_that_stops),
        cmocka_unit_test(a_proxy_may_leave_the_path_on_and_pings_keep_a_still_view_open),
        cmocka_unit_test(a_proxy_may_take_the_path_off),
        cmocka_unit_test(a_certificate_that_is_of_no_use_gets_one_line),
    };
    return cmocka_run_group_tests(tests, make_certificates, leave_scratch_folder);
}
