#include <libwebsockets.h>

#include "edits.h"

enum { REPLICAS = 3, PEERS = 30 };
static const double year_seconds = 365 * 86400;

static void send_random_edit(int peer, unsigned *seed, int number)
{
    const random_edit edit = make_random_edit(seed, number);
    char path[32];
    snprintf(path, sizeof path, "nodes/%s", edit.name);
    if (edit.kind == CC_EDIT_POSE || edit.kind == CC_EDIT_PLAY)
        send_call(peer, "POST", edit.kind == CC_EDIT_POSE ? "pose" : "play", edit.body);
    else
        send_call(peer, edit.kind == CC_EDIT_PUT ? "PUT" : "DELETE", path, edit.body);
}

static void edit_at_once(const program *replicas, int replica_count, int edit_count, unsigned seed)
{
    int peers[PEERS], done_count = 0;
    for (int i = 0; i < edit_count + PEERS; i++) {
        if (i >= PEERS) {
            int status = receive_status_and_close(peers[i % PEERS]);
            assert_in_range(status, 200, 409);
            done_count += status <= 201;
        }
        if (i < edit_count)
            send_random_edit(peers[i % PEERS] = connect_to(replicas[i % replica_count].port), &seed, i);
    }
    assert_true(done_count > edit_count / 3);
}

static double first_kept_edit(const nats_rig *nats)
{
    return json_number(ask_nats(nats, 0, "$JS.API.STREAM.INFO.conicast-world-edits", ""), "first_seq");
}

static void conflicting_edits_end_as_one_world_even_for_latecomers(void **state)
{
    (void)state;
    write_text("world.yaml", yard);
    nats_rig nats = start_nats(1);
    program replicas[REPLICAS + 1];
    for (int i = 0; i < REPLICAS; i++)
        replicas[i] = launch_replica(&nats, "world.yaml", NULL);
    for (int i = 0; i < REPLICAS; i++)
        await_url(&replicas[i]);
    assert_contains(call(&replicas[0], "PUT", "nodes/first", BALL, 201), "\"saved\": true");
    call(&replicas[1], "PUT", "nodes/second", BALL, 201);
    edit_at_once(replicas, REPLICAS, 1000, 1);
    call(&replicas[2], "PUT", "nodes/first", "{}", 200);
    assert_same_worlds(replicas, REPLICAS);

    /* One sleeps until the edits that it needs are gone. */
    kill(replicas[2].id, SIGSTOP);
    for (unsigned seed = 2; first_kept_edit(&nats) < 1100; seed++) {
        assert_true(seed < 20);
        edit_at_once(replicas, 2, 200, seed);
    }
    kill(replicas[2].id, SIGCONT);
    replicas[REPLICAS] = start_replica(&nats, "world.yaml", NULL);
    get(&replicas[REPLICAS], "nodes/second");
    assert_same_worlds(replicas, REPLICAS + 1);
    const char *kept = ask_nats(&nats, 0, "$JS.API.STREAM.INFO.conicast-world-snapshots", "");
    assert_true(json_number(kept, "bytes") < 20000);
    stop_all(replicas, REPLICAS + 1, &nats);
}

/* The record is its version, history, epoch in milliseconds, and more. */
static void backdate_world(const nats_rig *nats, double seconds)
{
    const char *answer = ask_nats(nats, 0, "$JS.API.STREAM.MSG.GET.conicast-world-snapshots",
                                  "{\"last_by_subj\": \"conicast.world.snapshots.world\"}");
    assert_contains(answer, "\"data\":\"");
    const char *data = strstr(answer, "\"data\":\"") + strlen("\"data\":\"");
    char record[256] = "", epoch[32];
    assert_true(lws_b64_decode_string_len(data, (int)strcspn(data, "\""), record, sizeof record) > 0);
    char *digits = strchr(strchr(record, ' ') + 1, ' ') + 1;
    memcpy(digits, epoch,
           (size_t)snprintf(epoch, sizeof epoch, "%.0f", strtod(digits, NULL) - 1000 * seconds));
    ask_nats(nats, 0, "conicast.world.snapshots.world", record);
}

static void a_replica_without_a_token_follows_and_keeps_the_worlds_time(void **state)
{
    (void)state;
    write_text(
        "world.yaml",
        "clips: {nod: {frames: {head: {translate: {times: [0, 1], values: [[0, 0, 0], [0, 0, 1]]}}}}}\n"
        "nodes: [{name: head, sphere: {radius: 1}}]\n");
    nats_rig nats = start_nats(1);
    program replicas[2] = {start_replica(&nats, "world.yaml", NULL)};
    stop_server(&replicas[0], SIGINT);
    backdate_world(&nats, year_seconds);
    replicas[0] = start_replica(&nats, "world.yaml", NULL);
    usleep(200000);
    replicas[1] = start_program(
        WORDS(conicast_path, "serve", "world.yaml", "--listen=127.0.0.1:0", "--workers=1", nats.option));
    await_url(&replicas[1]);
    call(&replicas[0], "PUT", "nodes/moon", BALL, 201);
    insist(&replicas[1], "POST", "query", "{\"query\": \"inside\", \"node\": \"moon\", \"point\": [0, 0, 3]}",
           200);
    double seconds[3];
    for (int i = 0; i < 3; i++) {
        int peer = open_greeted_stream(replicas[i % 2].port);
        send_camera(peer, 1, 5);
        reply update;
        while (strcmp((update = receive_reply(peer)).type, "update") != 0)
            continue;
        seconds[i] = update.time;
        close(peer);
    }
    assert_true(seconds[0] > year_seconds + 0.2 && seconds[0] < year_seconds + 600 &&
                seconds[1] > seconds[0] - 0.05 && seconds[2] > seconds[1] - 0.05);
    stop_all(replicas, 2, &nats);
}

static void assert_turned_down(program replica, const char *part)
{
    await_exit(&replica);
    assert_int_equal(replica.status, 1);
    assert_string_equal(replica.out, "");
    assert_contains(replica.err, part);
}

static void another_world_is_refused_by_name(void **state)
{
    (void)state;
    static const char hall[] = "parts: {yard: {include: part.yaml}}\nnodes: [{use: yard}]\n";
    write_text("world.yaml", hall);
    write_text("copy.yaml", hall);
    write_text("part.yaml", "nodes: [{sphere: {radius: 1}}]\n");
    write_text("yard.yaml", yard);
    nats_rig nats = start_nats(1);
    program replicas[] = {start_replica(&nats, "world.yaml", NULL), start_replica(&nats, "copy.yaml", NULL),
                          start_replica(&nats, "yard.yaml", "--nats-world=yard")};
    assert_turned_down(launch_replica(&nats, "yard.yaml", NULL), "yard.yaml is not the world.yaml");
    assert_turned_down(start_program(WORDS(conicast_path, "serve", "yard.yaml", "--listen=127.0.0.1:0",
                                           nats.option, "--nats-world=yard", "--clip=bow")),
                       "another --nats-world");
    write_text("part.yaml", "nodes: [{sphere: {radius: 2}}]\n");
    assert_turned_down(launch_replica(&nats, "world.yaml", NULL), "includes");
    assert_turned_down(launch_replica(&nats, "world.yaml", "--state=kept"),
                       "--state cannot be used with --nats");
    assert_int_equal(access("kept", F_OK), -1);

    save_by_rename(yard);
    await_output(&replicas[0], replicas[0].err, "the change is not loaded");
    call(&replicas[0], "GET", "nodes/ann", "", 404);

    ask_nats(&nats, 0, "conicast.yard.snapshots.world", "2 and whatever else");
    const char *info = "$JS.API.STREAM.INFO.conicast-yard-snapshots";
    double last = json_number(ask_nats(&nats, 0, info, ""), "last_seq");
    assert_turned_down(launch_replica(&nats, "yard.yaml", "--nats-world=yard"), "needs a newer conicast");
    assert_true(json_number(ask_nats(&nats, 0, info, ""), "last_seq") == last);
    await_exit(&replicas[2]);
    assert_int_equal(replicas[2].status, 1);
    stop_all(replicas, 2, &nats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conflicting_edits_end_as_one_world_even_for_latecomers),
        cmocka_unit_test(a_replica_without_a_token_follows_and_keeps_the_worlds_time),
        cmocka_unit_test(another_world_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
