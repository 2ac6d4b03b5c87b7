#include "clock.h"
#include "intruder.h"
#include "live/calls.h"

#define GROUND "nodes:\n  - {name: ground, plane: {}}\n"
#define BALL_AT(place) "  - {name: ball, sphere: {radius: 0.5}, body: {bounce: 0}, translate: [" place "]}\n"

#define AWAIT(condition)                                                                        \
    for (double until = cc_clock_seconds() + PATIENCE_MS / 1000.0; !(condition); usleep(20000)) \
    assert_true(cc_clock_seconds() < until)

static double metric(const program *server, const char *name)
{
    char label[128];
    snprintf(label, sizeof label, "\nconicast_%s ", name);
    return strtod(strstr(get_with(server->port, "/metrics", LOCAL_HOST), label) + strlen(label), NULL);
}

static double upward(const char *json, const char *key)
{
    const char *list = strchr(strstr(json, key), '[');
    return strtod(strchr(strchr(list, ',') + 1, ',') + 1, NULL);
}

static double height(const program *server)
{
    return upward(get(server, "bodies/ball"), "\"position\"");
}

static bool rests_on_the_ground(const program *server)
{
    const char *ball = get(server, "bodies/ball");
    return strstr(ball, "\"asleep\"") && fabs(upward(ball, "\"position\"") - 0.5) < 0.01;
}

static bool leads(const program *server)
{
    return metric(server, "physics_leader") == 1;
}

static program start_leader(const nats_rig *nats, const char *world)
{
    write_text("world.yaml", world);
    program leader = start_replica(nats, "world.yaml", SHARED_WORLD);
    AWAIT(leads(&leader));
    return leader;
}

static void kill_replica(program *replica)
{
    kill(replica->id, SIGKILL);
    await_exit(replica);
}

TEST(a_fall_outlasts_its_leader_and_nats)
{
    nats_rig nats = start_nats(1);
    program first = start_leader(&nats, GROUND BALL_AT("0, 0, 100000"));
    program heirs[] = {start_replica(&nats, "world.yaml", SHARED_WORLD),
                       start_replica(&nats, "world.yaml", SHARED_WORLD)};
    for (int i = 0; i < 2; i++) {
        AWAIT(height(&heirs[i]) < 100000 - 5);
        assert_false(leads(&heirs[i]));
        assert_near(metric(&heirs[i], "physics_steps_total"), 0, 0);
    }
    kill_replica(&first);
    double last_height = height(&heirs[0]);
    AWAIT(leads(&heirs[0]) || leads(&heirs[1]));
    program *leader = &heirs[leads(&heirs[1])], *follower = &heirs[leader == heirs];
    AWAIT(metric(leader, "physics_steps_total") > 0 && height(follower) < last_height - 5);
    assert_false(leads(follower));
    /* It fell on, with the speed of its whole fall: the root of 2gh. */
    for (int i = 0; i < 2; i++) {
        const char *ball = get(&heirs[i], "bodies/ball");
        double fall = 100000 - upward(ball, "\"position\"");
        assert_true(fall > 10);
        assert_near(upward(ball, "\"velocity\""), -sqrt(2 * 9.81 * fall), 0.01);
    }

    kill_nats_node(&nats, 0);
    await_output(leader, leader->err, "could not renew");
    double stopped_height = height(leader);
    int viewer = open_greeted_stream(leader->port);
    close(viewer);
    usleep(100000);
    assert_near(height(leader), stopped_height, 0);
    start_nats_node(&nats, 0);
    for (int i = 0; i < 2; i++)
        AWAIT(height(&heirs[i]) < stopped_height - 1);
    for (int i = 0; i < 2; i++)
        stop_server(&heirs[i], SIGTERM);
    stop_nats(&nats);
}

/* From (0, 0, 5), straight down. */
static void grab(int peer)
{
    static const char message[] = "\x83\xa4type\xa4grab\xa6origin\x93\x00\x00\x05\xa9"
                                  "direction\x93\x00\x00\xff";
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, message, sizeof message - 1);
}

static reply await_holding(int peer)
{
    reply answer = receive_reply(peer);
    while (strcmp(answer.type, "holding") != 0)
        answer = receive_reply(peer);
    return answer;
}

static int pick_up_ball(const program *replica)
{
    int peer = open_greeted_stream(replica->port);
    grab(peer);
    assert_string_equal(await_holding(peer).name, "ball");
    return peer;
}

/* Under an eye at 5 by an arm of 0.7 eye heights, and three radii. */
static bool is_carried(const program *server)
{
    return fabs(height(server) - (5 - 0.7 * 1.7 - 3 * 0.5)) < 0.05;
}

TEST(a_late_follower_finds_the_ball_at_rest_and_carries_it_until_it_dies)
{
    nats_rig nats = start_nats(1);
    program leader = start_leader(&nats, GROUND BALL_AT("0, 0, 1.5"));
    AWAIT(rests_on_the_ground(&leader));
    program late = start_replica(&nats, "world.yaml", SHARED_WORLD);
    AWAIT(rests_on_the_ground(&late));
    assert_near(height(&late), height(&leader), 0);
    assert_near(json_number(get(&late, "events"), "missed"), 1, 0);

    int peer = pick_up_ball(&late);
    AWAIT(is_carried(&leader) && is_carried(&late));
    send_frame(peer, FRAME_FINAL | FRAME_BINARY,
               "\x83\xa4type\xa5throw\xa5speed\x03\xa9"
               "direction\x93\x00\x00\xff",
               33);
    assert_string_equal(await_holding(peer).name, "");
    const char *event = get(&late, "events?after=1&wait=50");
    assert_contains(event, "\"ground\"");
    assert_near(json_number(event, "number"), 2, 0);
    assert_near(json_number(event, "speed"), sqrt(3 * 3 + 2 * 9.81 * (5 - 0.7 * 1.7 - 4 * 0.5)), 0.3);
    close(peer);

    peer = pick_up_ball(&late);
    AWAIT(is_carried(&leader));
    kill_replica(&late);
    AWAIT(height(&leader) < 1);
    close(peer);
    stop_server(&leader, SIGTERM);
    stop_nats(&nats);
}

TEST(a_carried_ball_outlasts_garbled_news_and_a_leader_that_stops)
{
    nats_rig nats = start_nats(1);
    program leader = start_leader(&nats, GROUND BALL_AT("0, 0, 0.5"));
    program follower = start_replica(&nats, "world.yaml", SHARED_WORLD);
    int peer = pick_up_ball(&follower);
    intruder stranger;
    open_intruder(&stranger, &nats);
    garble(&stranger, CC_TOPIC_POSES);
    AWAIT(is_carried(&leader) && is_carried(&follower));
    usleep(1000000); /* for the next telling of all bodies */
    stop_server(&leader, SIGTERM);
    assert_contains(leader.err, "gave the lease back");
    AWAIT(metric(&follower, "physics_steps_total") > 10);
    assert_true(is_carried(&follower));

    program last = start_replica(&nats, "world.yaml", SHARED_WORLD);
    close(peer);
    AWAIT(rests_on_the_ground(&last));
    peer = pick_up_ball(&last);
    garble(&stranger, CC_TOPIC_GESTURES);
    close_intruder(&stranger);
    close(peer);
    double steps = metric(&follower, "physics_steps_total");
    AWAIT(metric(&follower, "physics_steps_total") > steps + 10 || !metric(&follower, "awake_bodies"));
    stop_server(&last, SIGTERM);
    stop_server(&follower, SIGTERM);
    stop_nats(&nats);
}

/* Number 1 starts at (-2, 0, 2), and each later one walks along x at 2 for 0.03125 s. */
static void walk(int peer, int number)
{
    char start[] = "\x83\xa4type\xa4walk\xa4"
                   "from\x93\xfe\x00\x02\xa6number\xcd##";
    char step[] =
        "\x84\xa4type\xa4walk\xa7seconds\xca\x3d\x00\x00\x00\xa4move\x93\x02\x00\x00\xa6number\xcd##";
    char *message = number == 1 ? start : step;
    size_t size_bytes = (number == 1 ? sizeof start : sizeof step) - 1;
    message[size_bytes - 2] = (char)(number >> 8);
    message[size_bytes - 1] = (char)number;
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, message, size_bytes);
}

static bool has_rolled_on(const program *server)
{
    return strtod(strchr(strstr(get(server, "bodies/ball"), "\"position\""), '[') + 1, NULL) > 0.2;
}

TEST(a_walker_on_a_follower_pushes_the_ball)
{
    nats_rig nats = start_nats(1);
    program leader = start_leader(&nats, GROUND BALL_AT("0, 0, 0.5"));
    program follower = start_replica(&nats, "world.yaml", SHARED_WORLD);
    int peer = open_greeted_stream(follower.port), number = 0;
    AWAIT((walk(peer, ++number), has_rolled_on(&follower)));
    assert_true(has_rolled_on(&leader));
    close(peer);
    stop_server(&follower, SIGTERM);
    stop_server(&leader, SIGTERM);
    stop_nats(&nats);
}

int main(void)
{
    alarm(3 * PATIENCE_MS / 1000); /* pings would keep a wait for an answer going for ever */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_outlasts_its_leader_and_nats),
        cmocka_unit_test(a_late_follower_finds_the_ball_at_rest_and_carries_it_until_it_dies),
        cmocka_unit_test(a_walker_on_a_follower_pushes_the_ball),
        cmocka_unit_test(a_carried_ball_outlasts_garbled_news_and_a_leader_that_stops),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
