/* Clients that fall behind for long, and that leave again and again in the middle of a write. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "clock.h"
#include "flow.h"
#include "peer.h"

enum { HEIGHT = 80, AT_ONCE = 25 };

/* Scattered triangles, which are cheap to find and do not compress. */
static program serve_field(void)
{
    FILE *file = fopen("field.nff", "w");
    assert_non_null(file);
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        double x = random_between(&seed, -40, 40), y = random_between(&seed, -30, 30);
        fputs("p 3\n", file);
        for (int corner = 0; corner < 9; corner++)
            fprintf(file, "%f\n",
                    (corner % 3 == 0   ? x
                     : corner % 3 == 1 ? y
                                       : 0) +
                        random_between(&seed, -1, 1));
    }
    fclose(file);
    return start_server("field.nff", "2");
}

static double resident_bytes(const program *server)
{
    char path[64], text[256];
    snprintf(path, sizeof path, "/proc/%d/statm", (int)server->id);
    read_bytes(path, text, sizeof text);
    return strtod(strchr(text, ' '), NULL) * (double)sysconf(_SC_PAGESIZE);
}

/* Returns how many updates for earlier cameras came first. */
static int catch_up(int peer, int id)
{
    for (int stale = 0;; stale++) {
        reply update = receive_reply(peer);
        send_number(peer, "ack", "update", update.number);
        if (update.camera == id)
            return stale;
    }
}

TEST(five_seconds_of_not_reading_or_of_slow_drawing_cost_no_memory_and_nobody_else_a_frame)
{
    program server = serve_field();
    int stalled = open_greeted_stream(server.port), slow = open_greeted_stream(server.port);
    int lively = open_greeted_stream(server.port), id = 0;
    double first_bytes = 0;
    for (double end = cc_clock_seconds() + 5; id < 20 || cc_clock_seconds() < end; usleep(30000)) {
        id++;
        const int peers[] = {stalled, slow, lively};
        for (int i = 0; i < 3; i++)
            send_camera(peers[i], id, HEIGHT + id % 2);
        catch_up(lively, id); /* each of its cameras is answered */
        if (id % 10 == 0)
            send_number(slow, "ack", "update", receive_reply(slow).number);
        if (id == 15)
            first_bytes = resident_bytes(&server);
    }
#ifndef IS_SANITIZED /* which holds on to freed memory */
    assert_at_most(resident_bytes(&server) - first_bytes, 4 << 20);
#endif
    (void)first_bytes;
    /* Each may also have had an update in the making. */
    assert_at_most(catch_up(stalled, id), CC_FLOW_FIRST_UPDATES + 1);
    assert_at_most(catch_up(slow, id), CC_FLOW_FIRST_UPDATES + 1);
    stop_server(&server, SIGTERM);
}

/* A pitted plate is one mesh, so its update is large however little a slow machine does in a step. */
static program serve_plate(void)
{
    FILE *file = fopen("plate.yaml", "w");
    assert_non_null(file);
    uint64_t seed = 1;
    fputs("nodes:\n- difference:\n  - box: {size: [80, 80, 8]}\n", file);
    for (int i = 0; i < 100; i++)
        fprintf(file, "  - {sphere: {radius: %f}, translate: [%d, %d, 4]}\n", random_between(&seed, 3, 3.9),
                i % 10 * 8 - 36, i / 10 * 8 - 36);
    fclose(file);
    return start_server("plate.yaml", "2");
}

/* While one viewer's worker meshes the plate, the others get updates without it. */
static void skip_to_large_update(int peer)
{
    for (;;) {
        uint8_t head[3];
        assert_false(is_silent_for(peer, PATIENCE_MS));
        assert_int_equal(recv(peer, head, sizeof head, MSG_PEEK | MSG_WAITALL), sizeof head);
        /* By the frame's length, more is left than both sockets hold. */
        if (head[1] == 127 || (head[1] == 126 && head[2] << 8 > 32768))
            return;
        reply small = receive_reply(peer);
        assert_string_equal(small.type, "update");
        assert_false(small.finished);
        send_number(peer, "ack", "update", small.number);
    }
}

static void close_during_writes(int port)
{
    static const char patches_only[] = "\x82\xa4type\xa8settings\xa4mesh\xa7patches";
    int peers[AT_ONCE];
    for (int i = 0; i < AT_ONCE; i++) {
        peers[i] = open_stream(port);
        send_number(peers[i], "hello", "version", 1);
    }
    for (int i = 0; i < AT_ONCE; i++) {
        receive_reply(peers[i]);
        send_frame(peers[i], FRAME_FINAL | FRAME_BINARY, patches_only, sizeof patches_only - 1);
        send_sized_camera(peers[i], 1, HEIGHT, 200, 200);
    }
    for (int i = 0; i < AT_ONCE; i++) {
        uint8_t start[1024];
        skip_to_large_update(peers[i]);
        receive_bytes(peers[i], start, sizeof start);
        send_sized_camera(peers[i], 2, HEIGHT / 2.0, 200, 200);
        send_frame(peers[i], FRAME_FINAL | FRAME_CLOSE, "\x03\xe8", 2);
    }
    for (int i = 0; i < AT_ONCE; i++)
        await_hangup(peers[i]);
}

TEST(a_thousand_clients_may_close_during_a_write_while_their_next_frame_is_made)
{
    program server = serve_plate();
    for (int i = 0; i < 1000; i += AT_ONCE)
        close_during_writes(server.port);
    int peer = open_greeted_stream(server.port);
    send_camera(peer, 1, HEIGHT);
    assert_true(receive_view(peer, 1) > 0);
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            five_seconds_of_not_reading_or_of_slow_drawing_cost_no_memory_and_nobody_else_a_frame),
        cmocka_unit_test(a_thousand_clients_may_close_during_a_write_while_their_next_frame_is_made),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
