#include <arpa/inet.h>
#include <time.h>

#include "live/calls.h"
#include "proxy.h"

enum { REPLICAS = 3, CROWD = 9 };

static const char load_path[] = BIN_DIR "/conicast-load";

static const char world[] =
    "parts: {pawn: {sphere: {radius: 0.25}, translate: [0, 0, 1.5]}}\n"
    "avatars: {use: pawn}\n"
    "camera: {eye: [0, -5, 2], look: [0, 0, 1]}\n"
    "nodes:\n"
    "  - {box: {size: [200, 200, 1]}, translate: [0, 0, -0.5]}\n"
    "  - {name: ball, sphere: {radius: 0.5}, translate: [0, 0, 2], body: {mass: 1}}\n";

typedef struct site {
    nats_rig nats;
    program replicas[REPLICAS], proxy;
} site;

static void rest(time_t start)
{
    assert_true(time(NULL) - start < PATIENCE_MS / 1000);
    usleep(20000);
}

static void await_readiness(const program *server, const char *part)
{
    for (time_t start = time(NULL); !strstr(get_with(server->port, "/readyz", "Host: monitor\r\n"), part);)
        rest(start);
}

static long metric(const program *replica, const char *name)
{
    char label[64];
    snprintf(label, sizeof label, "\n%s ", name);
    const char *text = get_with(replica->port, "/metrics", LOCAL_HOST);
    assert_contains(text, label);
    return strtol(strstr(text, label) + strlen(label), NULL, 10);
}

/* Over the replicas that still run. */
static void await_total(const site *all, const char *name, long wanted)
{
    for (time_t start = time(NULL);; rest(start)) {
        long total = 0;
        for (int i = 0; i < REPLICAS; i++)
            total += all->replicas[i].id ? metric(&all->replicas[i], name) : 0;
        if (total == wanted)
            return;
    }
}

static site *open_site(void)
{
    static site all;
    write_text("world.yaml", world);
    all.nats = start_nats(1);
    for (int i = 0; i < REPLICAS; i++)
        all.replicas[i] = launch_replica(&all.nats, "world.yaml", "--trusted-proxy=127.0.0.0/8");
    for (int i = 0; i < REPLICAS; i++) {
        await_url(&all.replicas[i]);
        await_readiness(&all.replicas[i], "HTTP/1.1 200");
    }
    all.proxy = start_proxy(all.replicas, REPLICAS);
    return &all;
}

static void close_site(site *all)
{
    stop_proxy(&all->proxy);
    for (int i = 0; i < REPLICAS; i++)
        if (all->replicas[i].id)
            stop_server(&all->replicas[i], SIGINT);
    stop_nats(&all->nats);
}

static reply await_reply(int peer, const char *type)
{
    reply latest;
    do
        latest = receive_reply(peer);
    while (strcmp(latest.type, type) != 0);
    return latest;
}

TEST(a_draining_replica_refuses_viewers_hands_its_own_back_and_finishes_an_edit)
{
    write_text("world.yaml", world);
    nats_rig nats = start_nats(1);
    program replica = start_replica(&nats, "world.yaml", NULL);
    await_readiness(&replica, "HTTP/1.1 200");
    int viewer = open_greeted_stream(replica.port), latecomer = open_stream(replica.port);
    int editor = connect_to(replica.port);
    char head[256];
    snprintf(head, sizeof head,
             "PUT /api/nodes/moon HTTP/1.1\r\n" EDITOR "Expect: 100-continue\r\nContent-Length: %zu\r\n\r\n",
             strlen(BALL));
    assert_contains(exchange_heads(editor, head), "100 Continue");

    kill(replica.id, SIGTERM);
    await_readiness(&replica, "HTTP/1.1 503");
    assert_contains(get_with(replica.port, "/readyz", LOCAL_HOST), "draining");
    assert_contains(get_with(replica.port, "/healthz", LOCAL_HOST), "HTTP/1.1 200");
    assert_turned_away(latecomer, greet(latecomer, ""), "stopping", true);
    assert_turned_away(viewer, await_reply(viewer, "error"), "stopping", true);
    assert_contains(call(&replica, "DELETE", "nodes/ball", "", 503), "stopping");
    send_bytes(editor, BALL, strlen(BALL));
    receive_answer(editor, 201);
    await_exit(&replica);
    assert_succeeded(&replica);
    close(editor);

    program next = start_replica(&nats, "world.yaml", NULL);
    await_readiness(&next, "HTTP/1.1 200");
    get(&next, "nodes/moon");
    get(&next, "nodes/ball");
    stop_server(&next, SIGINT);
    stop_nats(&nats);
}

TEST(a_replica_is_ready_once_it_has_caught_up_and_a_second_signal_stops_it)
{
    write_text("world.yaml", world);
    nats_rig nats = start_nats(1);
    kill_nats_node(&nats, 0);
    char listen[32];
    int port = unused_port();
    snprintf(listen, sizeof listen, "--listen=127.0.0.1:%d", port);
    program replica = start_program(WORDS(conicast_path, "serve", "world.yaml", listen, nats.option));
    await_output(&replica, replica.err, "cannot connect");
    assert_contains(get_with(port, "/readyz", LOCAL_HOST), "catching up");
    start_nats_node(&nats, 0);
    await_url(&replica);
    await_readiness(&replica, "HTTP/1.1 200");
    stop_nats(&nats);
    await_output(&replica, replica.err, "connection is lost");
    assert_contains(get_with(port, "/readyz", LOCAL_HOST), "HTTP/1.1 200");

    int stalled = open_greeted_stream(port);
    kill(replica.id, SIGTERM);
    await_output(&replica, replica.err, "draining");
    stop_server(&replica, SIGTERM);
    assert_contains(replica.err, "stopping: on SIGTERM");
    close(stalled);
}

TEST(a_lone_server_is_ready_under_any_name_and_does_not_drain)
{
    program server = SERVE_BALL("--view-token=sesame");
    assert_contains(get_with(server.port, "/readyz", "Host: monitor\r\n"), "HTTP/1.1 200");
    stop_server(&server, SIGTERM);
    assert_null(strstr(server.err, "draining"));
}

static void await_visitor(int peer)
{
    size_t size_bytes = 0;
    time_t start = time(NULL);
    for (const char *payload = ""; !memmem(payload, size_bytes, "Visitor ", 8); rest(start))
        payload = receive_payload(peer, &size_bytes);
}

TEST(visitors_that_the_proxy_parts_see_each_other_and_cannot_choose_their_address)
{
    site *all = open_site();
    int peers[REPLICAS];
    for (int i = 0; i < REPLICAS; i++) {
        peers[i] = connect_to(all->proxy.port);
        assert_contains(request_stream_with(peers[i], "/stream", LOCAL_HOST "X-Forwarded-For: 192.0.2.1\r\n"),
                        "HTTP/1.1 101");
        reply welcome = greet(peers[i], "");
        assert_string_equal(welcome.type, "welcome");
        send_camera(peers[i], 1, 5 + i);
    }
    for (int i = 0; i < REPLICAS; i++) {
        assert_int_equal(metric(&all->replicas[i], "conicast_viewers"), 1);
        await_output(&all->replicas[i], all->replicas[i].err, "joined 127.0.0.1");
        await_visitor(peers[i]);
    }
    close_site(all);
    for (int i = 0; i < REPLICAS; i++)
        close(peers[i]);
}

/* Viewers take turns, so each has had an update once its replica has sent several for each. */
static void await_streaming(const site *all)
{
    await_total(all, "conicast_viewers", CROWD);
    for (const program *one = all->replicas; one < all->replicas + REPLICAS; one++) {
        long wanted = one->id ? metric(one, "conicast_updates_total") + 5L * CROWD : 0;
        for (time_t start = time(NULL); one->id && metric(one, "conicast_updates_total") < wanted;)
            rest(start);
    }
}

/* Returns how many viewers it had. */
static long end_replica(program *replica, int signal)
{
    long viewers = metric(replica, "conicast_viewers");
    assert_true(viewers > 0);
    kill(replica->id, signal);
    await_exit(replica);
    assert_int_equal(replica->status, signal == SIGKILL ? 128 + SIGKILL : 0);
    replica->id = 0;
    return viewers;
}

static program *find_replica(site *all, bool is_leader)
{
    for (time_t start = time(NULL);; rest(start))
        for (program *one = all->replicas; one < all->replicas + REPLICAS; one++)
            if (one->id && metric(one, "conicast_physics_leader") == is_leader)
                return one;
}

TEST(every_walker_is_back_after_one_replica_stops_and_the_physics_leader_is_killed)
{
    site *all = open_site();
    program load = start_program(WORDS(load_path, all->proxy.url, "--viewers=9", "--walk", "--size=160x120",
                                       "--seconds=600", "--reconnect", "--json"));
    await_total(all, "conicast_physics_leader", 1);
    await_streaming(all);
    long moved = end_replica(find_replica(all, false), SIGTERM);
    await_streaming(all);
    moved += end_replica(find_replica(all, true), SIGKILL);
    await_streaming(all);
    await_total(all, "conicast_physics_leader", 1);

    stop_server(&load, SIGTERM);
    assert_near(json_number(load.out, "failed"), 0, 0);
    assert_near(json_number(load.out, "reconnections"), (double)moved, 0);
    assert_near(json_number(strstr(load.out, "reconnect_ms"), "count"), (double)moved, 0);
    assert_true(json_number(strstr(load.out, "reconnect_ms"), "p50") > 0);
    close_site(all);
}

TEST(a_viewer_that_is_not_back_at_the_end_has_failed)
{
    program server = SERVE_BALL("--max-viewers=1");
    program load = start_program(WORDS(load_path, server.url, "--seconds=600", "--reconnect"));
    for (time_t start = time(NULL); metric(&server, "conicast_updates_total") < 1;)
        rest(start);
    stop_server(&server, SIGTERM);
    /* In the server's place, a port that never answers. */
    int mute = socket(AF_INET, SOCK_STREAM, 0);
    const struct sockaddr_in address = {AF_INET, htons((uint16_t)server.port), {htonl(INADDR_LOOPBACK)}, {0}};
    setsockopt(mute, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    assert_int_equal(bind(mute, (const struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(mute, 1), 0);
    assert_false(is_silent_for(mute, PATIENCE_MS));
    kill(load.id, SIGTERM);
    await_exit(&load);
    close(mute);
    assert_int_equal(load.status, 1);
    assert_contains(load.err, "not back when the run ended");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draining_replica_refuses_viewers_hands_its_own_back_and_finishes_an_edit),
        cmocka_unit_test(a_replica_is_ready_once_it_has_caught_up_and_a_second_signal_stops_it),
        cmocka_unit_test(a_lone_server_is_ready_under_any_name_and_does_not_drain),
        cmocka_unit_test(visitors_that_the_proxy_parts_see_each_other_and_cannot_choose_their_address),
        cmocka_unit_test(every_walker_is_back_after_one_replica_stops_and_the_physics_leader_is_killed),
        cmocka_unit_test(a_viewer_that_is_not_back_at_the_end_has_failed),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
