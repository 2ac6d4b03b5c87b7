/* /metrics and the log. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "peer.h"

static double metric(int port, const char *name)
{
    char label[128];
    snprintf(label, sizeof label, "\n%s ", name);
    const char *text = get_with(port, "/metrics", "Host: a-name-that-the-monitor-uses\r\n");
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

TEST(the_metrics_agree_with_what_a_viewer_received)
{
    program server = SERVE_BALL(NULL);
    int port = server.port, peer = open_stream(port);
    assert_near(metric(port, "conicast_viewers"), 0, 0);
    assert_near(metric(port, "conicast_rays_total"), 0, 0);
    reply last = greet(peer, "");
    size_t size_bytes = last.size_bytes;
    send_camera(peer, 1, 5);
    while (!last.finished) {
        last = receive_reply(peer);
        size_bytes += last.size_bytes;
        send_number(peer, "ack", "update", last.number);
    }
    assert_near(metric(port, "conicast_viewers"), 1, 0);
    assert_near(metric(port, "conicast_sent_bytes_total"), size_bytes, 0);
    assert_near(metric(port, "conicast_updates_total"), last.number, 0);
    assert_true(metric(port, "conicast_queue_delay_seconds_bucket{le=\"+Inf\"}") >= last.number);
    const char *const positive[] = {"conicast_rays_total", "conicast_cache_bytes",
                                    "conicast_cache_misses_total", "conicast_received_bytes_total",
                                    "conicast_queue_delay_seconds_sum"};
    for (size_t i = 0; i < sizeof positive / sizeof *positive; i++)
        assert_true(metric(port, positive[i]) > 0);
    close(peer);
    await_output(&server, server.err, " left ");
    assert_near(metric(port, "conicast_viewers"), 0, 0);
    /* Only the asker remains, once the server has seen the others go. */
    for (int waited_ms = 0; metric(port, "conicast_connections") != 1; waited_ms += 50) {
        assert_true(waited_ms < PATIENCE_MS);
        usleep(50000);
    }
    stop_server(&server, SIGTERM);
}

TEST(a_json_log_stays_json_whatever_a_peer_says)
{
    program server = SERVE_BALL("--log-format=json");
    get_with(server.port, "/", "Host: a\\\x1b\xff\xc3\xa9\r\n");
    close(open_greeted_stream(server.port));
    stop_server(&server, SIGTERM);
    assert_contains(server.err, "\"level\":\"warning\",\"event\":\"refused\",\"peer\":\"127.0.0.1\","
                                "\"message\":\"the Host \\\"a\\\\ ?\xc3\xa9\\\" is");
    assert_contains(server.err, "\"event\":\"joined\"");
    for (char *rest = server.err, *line; *(line = strsep(&rest, "\n"));) {
        assert_memory_equal(line, "{\"time\":\"", 9);
        assert_string_equal(line + strlen(line) - 2, "\"}");
    }
    program ended = CONICAST("serve", "absent.yaml", "--listen=127.0.0.1:0", "--log-format=json");
    assert_refused(&ended, "\"level\":\"error\",\"event\":\"failed\",\"message\":\"absent.yaml: ");
}

TEST(a_log_that_nobody_reads_does_not_stop_the_server)
{
    program server = SERVE_BALL(NULL);
    int capacity = fcntl(server.pipes[1], F_SETPIPE_SZ, 4096);
    assert_true(capacity > 0);
    for (int i = 0; i < capacity / 64; i++)
        get_with(server.port, "/", "Host: other.example\r\n");
    assert_true(metric(server.port, "conicast_dropped_log_lines_total") > 0);
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_metrics_agree_with_what_a_viewer_received),
        cmocka_unit_test(a_json_log_stays_json_whatever_a_peer_says),
        cmocka_unit_test(a_log_that_nobody_reads_does_not_stop_the_server),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
