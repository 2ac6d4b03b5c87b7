#include <sys/wait.h>

#include "edits.h"

static void name_node(char path[static 32], int number)
{
    snprintf(path, 32, "nodes/n%d", number);
}

/* With the body padded to that size. */
static const char *put_large(const program *replica, const char *path, size_t size_bytes, int status)
{
    char *body;
    assert_true(asprintf(&body, "%*s", (int)size_bytes, BALL) > 0);
    const char *answer = call(replica, "PUT", path, body, status);
    free(body);
    return answer;
}

/* On a busy machine, a program's other threads may run on for a while after kill() has returned. */
static void suspend(const program *running)
{
    assert_int_equal(kill(running->id, SIGSTOP), 0);
    assert_int_equal(waitid(P_PID, (id_t)running->id, &(siginfo_t){0}, WSTOPPED), 0);
}

static void killing_the_leader_loses_no_acknowledged_edit(void **state)
{
    (void)state;
    enum { EDITS = 120, PEERS = 8 };
    write_text("world.yaml", yard);
    nats_rig nats = start_limited_nats(3, 1);
    program replicas[3] = {launch_replica(&nats, "world.yaml", NULL),
                           launch_replica(&nats, "world.yaml", NULL)};
    await_url(&replicas[0]);
    await_url(&replicas[1]);
    put_large(&replicas[0], "nodes/large", 1000000, 201);
    const char *info = ask_nats(&nats, 0, "$JS.API.STREAM.INFO.conicast-world-edits", "");
    assert_contains(info, "\"num_replicas\":3");
    assert_contains(info, "\"storage\":\"file\"");
    assert_contains(info, "\"leader\":\"n");
    int leader = strstr(info, "\"leader\":\"n")[strlen("\"leader\":\"n")] - '0';

    int peers[PEERS], statuses[EDITS];
    char path[32];
    /* Each has a new connection, since the server would close one that was idle during the election. */
    for (int i = 0; i < EDITS + PEERS; i++) {
        if (i >= PEERS)
            statuses[i - PEERS] = receive_status_and_close(peers[i % PEERS]);
        name_node(path, i);
        if (i < EDITS)
            send_call(peers[i % PEERS] = connect_to(replicas[i % 2].port), "PUT", path, BALL);
        if (i == EDITS / 2)
            kill_nats_node(&nats, leader);
    }
    replicas[2] = start_replica(&nats, "world.yaml", NULL);
    assert_same_worlds(replicas, 3);
    for (int i = 0; i < EDITS; i++) {
        name_node(path, i);
        if (statuses[i] == 503)
            continue;
        assert_int_equal(statuses[i], 201);
        get(&replicas[2], path);
    }
    assert_int_equal(statuses[0], 201);
    assert_int_equal(statuses[EDITS - 1], 201);

    /* One node of three is no quorum, so it must acknowledge nothing. */
    kill_nats_node(&nats, (leader + 1) % 3);
    assert_contains(call(&replicas[0], "PUT", "nodes/moon", BALL, 503), "NATS");
    call(&replicas[0], "GET", "nodes/moon", "", 404);
    assert_contains(get_with(replicas[0].port, "/readyz", LOCAL_HOST), "HTTP/1.1 200");
    stop_all(replicas, 3, &nats);
}

static void viewing_goes_on_while_edits_are_refused(void **state)
{
    (void)state;
    write_text("world.yaml", yard);
    nats_rig nats[] = {start_limited_nats(1, 1), start_nats(1)};
    program replicas[] = {start_replica(&nats[0], "world.yaml", NULL),
                          start_replica(&nats[1], "world.yaml", NULL)};
    assert_contains(put_large(&replicas[0], "nodes/large", 1 << 20, 413), "max_payload");

    /* One NATS is gone, and the other is stalled. */
    kill_nats_node(&nats[0], 0);
    await_output(&replicas[0], replicas[0].err, "the connection is lost");
    suspend(&nats[1].nodes[0]);
    int peers[2];
    for (int i = 0; i < 2; i++) /* at once, before the stalled one is given up for lost */
        send_call(peers[i] = connect_to(replicas[i].port), "PUT", "nodes/moon", BALL);
    for (int i = 0; i < 2; i++) {
        int viewer = open_greeted_stream(replicas[i].port);
        send_camera(viewer, 1, 5);
        assert_true(receive_view(viewer, 1) > 0);
        close(viewer);
    }
    assert_contains(receive_answer(peers[0], 503), "no connection to NATS; the edit was not applied");
    assert_contains(receive_answer(peers[1], 503), "the edit may still apply");
    for (int i = 0; i < 2; i++) {
        close(peers[i]);
        get(&replicas[i], "world");
    }
    stop_all(&replicas[1], 1, &nats[1]);

    start_nats_node(&nats[0], 0);
    assert_int_equal(insist(&replicas[0], "PUT", "nodes/moon", BALL, 0), 201);
    stop_all(replicas, 1, nats);
}

static void restart_empty(nats_rig *nats)
{
    kill_nats_node(nats, 0);
    strcpy(nats->folder, "nats-XXXXXX");
    assert_non_null(mkdtemp(nats->folder));
    start_nats_node(nats, 0);
}

static void a_world_that_nats_has_lost_is_given_back(void **state)
{
    (void)state;
    write_text("world.yaml", yard);
    nats_rig nats = start_nats(1);
    program replicas[3] = {start_replica(&nats, "world.yaml", NULL),
                           start_replica(&nats, "world.yaml", NULL)};
    put_large(&replicas[0], "nodes/large", 700000, 201); /* several chunks of a snapshot */
    call(&replicas[1], "PUT", "nodes/moon", BALL, 201);
    assert_same_worlds(replicas, 2);
    restart_empty(&nats);
    for (int i = 0; i < 2; i++)
        await_output(&replicas[i], replicas[i].err, "NATS had lost the shared world");
    insist(&replicas[0], "PUT", "nodes/moon/pebble", BALL, 0);
    replicas[2] = start_replica(&nats, "world.yaml", NULL);
    get(&replicas[2], "nodes/large");
    get(&replicas[2], "nodes/moon/pebble");
    assert_same_worlds(replicas, 3);

    /* If a new replica comes first, the old one does not go on with a world of its own. */
    stop_all(&replicas[1], 2, &nats);
    suspend(&replicas[0]);
    restart_empty(&nats);
    replicas[1] = start_replica(&nats, "world.yaml", NULL);
    kill(replicas[0].id, SIGCONT);
    await_exit(&replicas[0]);
    assert_int_equal(replicas[0].status, 1);
    assert_contains(replicas[0].err, "has begun it again");
    stop_all(&replicas[1], 1, &nats);
}

static void an_edit_that_nats_has_lost_is_given_up_by_all(void **state)
{
    (void)state;
    write_text("world.yaml", yard);
    nats_rig nats = start_nats(1);
    program replicas[2] = {start_replica(&nats, "world.yaml", NULL),
                           start_replica(&nats, "world.yaml", NULL)};
    call(&replicas[0], "PUT", "nodes/lost", BALL, 201);
    assert_same_worlds(replicas, 2);
    /* While one sleeps, other edits take the numbers of those that it has. */
    suspend(&replicas[1]);
    assert_contains(ask_nats(&nats, 0, "$JS.API.STREAM.DELETE.conicast-world-edits", ""), "\"success\":true");
    insist(&replicas[0], "GET", "nodes/lost", "", 404);
    for (int i = 0; i < 5; i++)
        insist(&replicas[0], "PUT", "nodes/new", BALL, 0);
    kill(replicas[1].id, SIGCONT);
    await_output(&replicas[1], replicas[1].err, "NATS no longer has edit");
    assert_same_worlds(replicas, 2);
    stop_all(replicas, 2, &nats);
}

static void assert_waits_and_says(const char *settings, const char *cause)
{
    char text[256];
    nats_rig nats = {1, .ports = {unused_port()}};
    snprintf(text, sizeof text, "listen: '127.0.0.1:%d'\n%s\n", nats.ports[0], settings);
    write_text("plain.conf", text);
    snprintf(nats.option, sizeof nats.option, "--nats=nats://ann:hunter2@127.0.0.1:%d", nats.ports[0]);
    nats.nodes[0] = start_nats_with("plain.conf");
    program replica = launch_replica(&nats, "world.yaml", NULL);
    await_output(&replica, replica.err, cause);
    stop_all(&replica, 1, &nats);
    assert_string_equal(replica.out, "");
    assert_null(strstr(replica.err, "hunter2"));
}

static void a_nats_that_will_not_do_is_named(void **state)
{
    (void)state;
    write_text("world.yaml", yard);
    assert_waits_and_says("", "JetStream is off");
    assert_waits_and_says("authorization {user: ann, password: other}", "the user, password or token");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(killing_the_leader_loses_no_acknowledged_edit),
        cmocka_unit_test(viewing_goes_on_while_edits_are_refused),
        cmocka_unit_test(a_world_that_nats_has_lost_is_given_back),
        cmocka_unit_test(an_edit_that_nats_has_lost_is_given_up_by_all),
        cmocka_unit_test(a_nats_that_will_not_do_is_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
