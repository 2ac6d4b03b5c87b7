/* NATS 2.9.10 crashes, now and then, if it is asked for a message of a stream that is still being made. */
#include <nats/nats.h>
#include <signal.h>
#include <time.h>

#include "live/calls.h"
#include "rig.h"

enum { REPLICAS = 3 };

TEST(replicas_that_start_together_read_no_stream_before_it_is_written)
{
    write_text("world.yaml",
               "nodes: [{sphere: {radius: 1}, body: true}, {plane: {}, translate: [0, 0, -2]}]\n");
    nats_rig nats = start_nats(1);
    natsConnection *watcher;
    natsSubscription *traffic;
    assert_int_equal(natsConnection_ConnectTo(&watcher, nats.urls), NATS_OK);
    assert_int_equal(natsConnection_SubscribeSync(&traffic, watcher, ">"), NATS_OK);
    assert_int_equal(natsConnection_Flush(watcher), NATS_OK);
    program replicas[REPLICAS];
    for (int i = 0; i < REPLICAS; i++)
        replicas[i] = launch_replica(&nats, "world.yaml", NULL);
    for (int i = 0; i < REPLICAS; i++)
        await_url(&replicas[i]);
    call(&replicas[0], "PUT", "nodes/moon", BALL, 201);

    struct {
        const char *write, *read;
        int writes, reads;
    } streams[] = {{"conicast.world.edits.", "GET.conicast-world-edits", 0, 0},
                   {"conicast.world.snapshots.", "GET.conicast-world-snapshots", 0, 0},
                   {"$KV.conicast-world-physics.", "GET.KV_conicast-world-physics", 0, 0}};
    time_t start = time(NULL);
    for (natsMsg *message; !streams[0].reads || !streams[1].reads || !streams[2].reads;
         natsMsg_Destroy(message)) {
        assert_true(time(NULL) - start < PATIENCE_MS / 1000);
        assert_int_equal(natsSubscription_NextMsg(&message, traffic, PATIENCE_MS), NATS_OK);
        for (int i = 0; i < 3; i++) {
            streams[i].writes += strstr(natsMsg_GetSubject(message), streams[i].write) != NULL;
            streams[i].reads += strstr(natsMsg_GetSubject(message), streams[i].read) != NULL;
            assert_true(streams[i].writes || !streams[i].reads);
        }
    }

    natsSubscription_Destroy(traffic);
    natsConnection_Destroy(watcher);
    nats_CloseAndWait(PATIENCE_MS);
    for (int i = 0; i < REPLICAS; i++)
        stop_server(&replicas[i], SIGINT);
    stop_nats(&nats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_that_start_together_read_no_stream_before_it_is_written),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
