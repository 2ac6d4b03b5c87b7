#include <unistd.h>

#include "replica/bus.h"
#include "rig.h"

static void note(void *heard, const void *bytes, size_t size_bytes)
{
    snprintf(heard, 16, "%.*s", (int)size_bytes, (const char *)bytes);
}

/* Plain subjects may lose a message, so it is said until it is heard. */
static void say(uv_loop_t *loop, cc_bus *speaker, const char *text, const char *heard)
{
    for (int waited_ms = 0; strcmp(heard, text) != 0; waited_ms += 10) {
        assert_true(waited_ms < PATIENCE_MS);
        cc_bus_publish(speaker, CC_TOPIC_POSES, text, strlen(text));
        usleep(10000);
        uv_run(loop, UV_RUN_NOWAIT);
    }
}

static void only_other_replicas_of_the_world_hear_and_they_outlast_nats(void **state)
{
    (void)state;
    nats_rig nats = start_nats(1);
    kill_nats_node(&nats, 0);
    uv_loop_t loop;
    uv_loop_init(&loop);
    static const char *const worlds[] = {"yard", "yard", "hall"};
    cc_bus *buses[3];
    char heard[3][16] = {""};
    for (int i = 0; i < 3; i++) {
        buses[i] = cc_bus_open(&loop, nats.urls, worlds[i], &(cc_error){0});
        assert_non_null(buses[i]);
        assert_false(cc_bus_is_connected(buses[i]));
        cc_bus_listen(buses[i], CC_TOPIC_POSES, note, heard[i]);
    }
    start_nats_node(&nats, 0);
    say(&loop, buses[0], "first", heard[1]);
    kill_nats_node(&nats, 0);
    start_nats_node(&nats, 0);
    say(&loop, buses[0], "second", heard[1]);
    assert_string_equal(heard[0], "");
    assert_string_equal(heard[2], "");

    for (int i = 0; i < 3; i++)
        cc_bus_close(buses[i]);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
    for (int i = 0; i < 3; i++)
        cc_bus_free(buses[i]);
    stop_nats(&nats);
}

static void a_bad_address_or_name_is_refused_without_its_password(void **state)
{
    (void)state;
    write_text("ball.yaml", "nodes: [{sphere: {radius: 1}}]\n");
    program ended =
        CONICAST("serve", "ball.yaml", "--listen=127.0.0.1:0", "--nats=http://ann:sesame@127.0.0.1");
    assert_refused(&ended, "such as nats://HOST:4222");
    assert_null(strstr(ended.err, "sesame"));
    ended = CONICAST("serve", "ball.yaml", "--listen=127.0.0.1:0", "--nats=nats://ann:4222@127.0.0.1:port");
    assert_refused(&ended, "such as nats://HOST:4222");
    ended = CONICAST("serve", "ball.yaml", "--listen=127.0.0.1:0", "--nats=nats://127.0.0.1:1",
                     "--nats-world=a.b");
    assert_refused(&ended, "--nats-world takes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_other_replicas_of_the_world_hear_and_they_outlast_nats),
        cmocka_unit_test(a_bad_address_or_name_is_refused_without_its_password),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
