/* Starting, stopping, and plain HTTP. */
#include <arpa/inet.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "peer.h"

static const char ball[] = "conicast: 1\nnodes: [{sphere: {radius: 1}}]\n";

static program serve_ball(void)
{
    write_text("ball.yaml", ball);
    return start_server("ball.yaml", "1");
}

static const char *ask(int peer, const char *method, const char *path, const char *more_headers)
{
    char request[512];
    snprintf(request, sizeof request, "%s %s HTTP/1.1\r\nHost: 127.0.0.1\r\n%s\r\n", method, path,
             more_headers);
    return exchange_heads(peer, request);
}

static void assert_status(int port, const char *path, const char *status)
{
    int peer = connect_to(port);
    assert_contains(ask(peer, "GET", path, ""), status);
    close(peer);
}

static void assert_serves_file(int peer, const char *path, const char *file, const char *content_type)
{
    static char expected[1 << 20], body[1 << 20];
    char length[64];
    size_t size_bytes = read_bytes(file, expected, sizeof expected);
    snprintf(length, sizeof length, "content-length: %zu\r\n", size_bytes);
    /* Were HEAD answered with a body, the next response would be out of step. */
    assert_contains(ask(peer, "HEAD", path, ""), length);
    const char *head = ask(peer, "GET", path, "");
    assert_memory_equal(head, "HTTP/1.1 200", 12);
    assert_contains(head, content_type);
    assert_contains(head, length);
    receive_bytes(peer, body, size_bytes);
    assert_memory_equal(body, expected, size_bytes);
}

static void assert_serves_folder(int peer, const char *pattern, const char *prefix, const char *content_type)
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char path[256];
        snprintf(path, sizeof path, "%s%s", prefix, basename(found.gl_pathv[i]));
        assert_serves_file(peer, path, found.gl_pathv[i], content_type);
    }
    globfree(&found);
}

TEST(the_page_is_served_whole_on_one_connection)
{
    program server = serve_ball();
    int peer = connect_to(server.port);
    assert_serves_file(peer, "/?eye=1,2,3", SOURCE_DIR "/client/web/index.html", "text/html");
    assert_serves_folder(peer, SOURCE_DIR "/client/web/*.js", "/", "text/javascript");
    assert_serves_folder(peer, SOURCE_DIR "/client/web/*.css", "/", "text/css");
    assert_serves_folder(peer, SOURCE_DIR "/client/shaders/*", "/shaders/", "text/plain");
    close(peer);
    stop_server(&server, SIGTERM);
}

TEST(an_unchanged_file_is_not_sent_again)
{
    program server = serve_ball();
    int peer = connect_to(server.port);
    const char *head = ask(peer, "HEAD", "/", "");
    assert_contains(head, "cache-control: no-cache");
    assert_contains(head, "etag: \"");
    const char *etag = strstr(head, "etag: ") + strlen("etag: ");
    char condition[128];
    snprintf(condition, sizeof condition, "If-None-Match: %.*s\r\n", (int)strcspn(etag, "\r"), etag);
    assert_memory_equal(ask(peer, "GET", "/", condition), "HTTP/1.1 304", 12);
    assert_memory_equal(ask(peer, "GET", "/", "If-None-Match: \"other\"\r\n"), "HTTP/1.1 200", 12);
    close(peer);
    stop_server(&server, SIGTERM);
}

TEST(nothing_else_is_served)
{
    program server = serve_ball();
    const char *const paths[] = {"/absent", "/ball.yaml", "/shaders/", "/shaders/../ball.yaml",
                                 "/%2e/ball.yaml"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        assert_status(server.port, paths[i], "HTTP/1.1 404");
    assert_status(server.port, "/stream", "HTTP/1.1 400");
    int peers[] = {connect_to(server.port), connect_to(server.port), connect_to(server.port)};
    assert_contains(ask(peers[0], "POST", "/", "Content-Length: 0\r\n"), "HTTP/1.1 405");
    assert_contains(request_upgrade(peers[1], "/streams", "conicast"), " 404");
    assert_contains(request_upgrade(peers[2], "/stream", "chat"), " 400");
    for (int i = 0; i < 3; i++)
        close(peers[i]);
    stop_server(&server, SIGTERM);
}

/* Keeps a free port of 127.0.0.1 from other programs, yet lets the server listen on it. */
static int reserve_port(int *port)
{
    int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)), 0);
    assert_int_equal(bind(holder, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(holder, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    *port = ntohs(address.sin_port);
    return holder;
}

/* The world is a pipe, so the load lasts until the test writes to it. */
static program start_slow_load(const char *path)
{
    int port, holder = reserve_port(&port);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", port);
    assert_int_equal(mkfifo(path, 0600), 0);
    program server = start_program(WORDS(conicast_path, "serve", path, "--listen", address));
    await_output(&server, server.err, "reading");
    close(holder);
    server.port = port;
    return server;
}

TEST(it_is_healthy_only_once_the_world_has_loaded)
{
    program server = start_slow_load("slow.yaml");
    assert_status(server.port, "/healthz", "HTTP/1.1 503");
    assert_status(server.port, "/", "HTTP/1.1 200");
    int peer = open_stream(server.port);
    send_number(peer, "hello", "version", 1);
    reply refusal = receive_reply(peer);
    assert_contains(refusal.reason, "loading");
    assert_true(refusal.retry);
    close(peer);
    assert_string_equal(server.out, "");

    write_text("slow.yaml", ball);
    await_url(&server);
    assert_status(server.port, "/healthz", "HTTP/1.1 200");
    stop_server(&server, SIGINT);
}

TEST(a_signal_cuts_a_long_load_short)
{
    program server = start_slow_load("endless.yaml");
    stop_server(&server, SIGINT);
}

TEST(a_port_in_use_is_reported_before_the_world_is_read)
{
    program server = serve_ball();
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", server.port);
    program second = CONICAST("serve", "absent.yaml", "--listen", address);
    assert_refused(&second, "already in use");
    assert_contains(second.err, address);
    stop_server(&server, SIGTERM);
}

TEST(a_bad_address_is_refused)
{
    const char *const addresses[] = {"8080",         "127.0.0.1:", "127.0.0.1:65536",
                                     "127.0.0.1:-1", "::1:80",     "[]:80"};
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
        program ended = CONICAST("serve", "absent.yaml", "--listen", addresses[i]);
        assert_refused(&ended, "--listen (CONICAST_LISTEN) takes");
    }
}

TEST(it_listens_by_name)
{
    write_text("ball.yaml", ball);
    program server = start_program(WORDS(conicast_path, "serve", "ball.yaml", "--listen=localhost:0"));
    await_url(&server);
    assert_contains(server.url, "http://localhost:");
    assert_status(server.port, "/healthz", "HTTP/1.1 200");
    stop_server(&server, SIGTERM);
}

TEST(it_listens_on_ipv6)
{
    struct sockaddr_in6 address = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    int peer = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (peer < 0 || bind(peer, (struct sockaddr *)&address, sizeof address))
        skip();
    write_text("ball.yaml", ball);
    program server = start_program(WORDS(conicast_path, "serve", "ball.yaml", "--listen=[::1]:0"));
    await_url(&server);
    assert_contains(server.url, "http://[::1]:");
    address.sin6_port = htons((uint16_t)server.port);
    assert_int_equal(connect(peer, (struct sockaddr *)&address, sizeof address), 0);
    assert_contains(ask(peer, "GET", "/healthz", ""), "HTTP/1.1 200");
    close(peer);
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_is_served_whole_on_one_connection),
        cmocka_unit_test(an_unchanged_file_is_not_sent_again),
        cmocka_unit_test(nothing_else_is_served),
        cmocka_unit_test(it_is_healthy_only_once_the_world_has_loaded),
        cmocka_unit_test(a_signal_cuts_a_long_load_short),
        cmocka_unit_test(a_port_in_use_is_reported_before_the_world_is_read),
        cmocka_unit_test(a_bad_address_is_refused),
        cmocka_unit_test(it_listens_by_name),
        cmocka_unit_test(it_listens_on_ipv6),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
