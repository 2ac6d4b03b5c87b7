#include <signal.h>
#include <stdlib.h>

#include "intruder.h"
#include "nearest.h"
#include "proto/decode.h"
#include "server/peer.h"

static const char world[] = "parts: {pawn: {sphere: {radius: 0.25}, translate: [0, 0, 1.5]}}\n"
                            "avatars: {use: pawn}\n"
                            "nodes: [{sphere: {radius: 1}}]\n";

typedef struct labels {
    char names[CC_MOST_NEAREST][CC_WIRE_MAX_NAME_BYTES + 1];
    double heights[CC_MOST_NEAREST];
} labels;

/* Reads on until there are so many, and the nearest is within 1 of that height. */
static labels await_labels(int peer, size_t count, double height)
{
    cc_wire_decoder *decoder = cc_wire_decoder_create();
    cc_wire_message message = {0};
    while (message.type != CC_WIRE_VISITORS || message.visitors.count != count ||
           (count && fabs(message.visitors.items[0].at[2] - height) > 1)) {
        size_t size_bytes;
        const char *payload = receive_payload(peer, &size_bytes);
        assert_true(cc_wire_decode_from_server(decoder, payload, size_bytes, &message, &(cc_wire_error){0}));
    }
    labels seen = {0};
    for (size_t i = 0; i < count; i++) {
        cc_wire_copy_text(seen.names[i], sizeof seen.names[i], message.visitors.items[i].name);
        seen.heights[i] = message.visitors.items[i].at[2];
    }
    cc_wire_decoder_free(decoder);
    return seen;
}

static int visit(const program *replica, double height)
{
    int peer = open_greeted_stream(replica->port);
    send_camera(peer, 1, height);
    return peer;
}

TEST(visitors_of_two_replicas_see_each_other_come_move_and_go)
{
    write_text("world.yaml", world);
    nats_rig nats = start_nats(1);
    program near = start_replica(&nats, "world.yaml", SHARED_WORLD);
    int ann = visit(&near, 10);
    program far = start_replica(&nats, "world.yaml", SHARED_WORLD);
    int bob = visit(&far, 20);
    labels of_bob = await_labels(ann, 1, 20), of_ann = await_labels(bob, 1, 10);
    assert_contains(of_bob.names[0], "Visitor 1");
    assert_string_not_equal(of_bob.names[0], of_ann.names[0]);
    /* The ball's top is 0.05 over the eye, and a label is a twentieth of the figure's height over that. */
    assert_near(of_bob.heights[0], 20 + 0.05 + 0.5 / 20, 1e-3);

    send_camera(bob, 2, 30);
    await_labels(ann, 1, 30);
    int cat = visit(&far, 15);
    await_labels(ann, 2, 15);
    close(cat);
    await_labels(ann, 1, 30);

    kill(far.id, SIGKILL);
    await_exit(&far);
    await_labels(ann, 0, 0);
    close(ann);
    close(bob);
    stop_server(&near, SIGTERM);
    stop_nats(&nats);
}

TEST(garbled_news_of_visitors_is_soon_forgotten)
{
    write_text("world.yaml", world);
    nats_rig nats = start_nats(1);
    program replica = start_replica(&nats, "world.yaml", SHARED_WORLD);
    int ann = visit(&replica, 10);
    intruder stranger;
    open_intruder(&stranger, &nats);
    garble(&stranger, CC_TOPIC_VISITORS);
    /* Kind 2, id 7, at (0, 0, 10.3), facing along x, and a name with a line break. */
    static const char eve[] = "\x02\x07\x00\x00\xca\x41\x24\xcc\xcd\x01\x00\x00\xa3"
                              "E\ne";
    cc_bus_publish(stranger.bus, CC_TOPIC_VISITORS, eve, sizeof eve - 1);
    size_t size_bytes = 0;
    for (const char *payload = ""; !memmem(payload, size_bytes, "E?e", 3);)
        payload = receive_payload(ann, &size_bytes);
    close_intruder(&stranger); /* no sooner, or NATS may drop what it has not read yet */
    await_labels(ann, 0, 0);
    close(ann);
    stop_server(&replica, SIGTERM);
    stop_nats(&nats);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(the_nearest_are_those_that_sorting_everyone_finds)
{
    enum { COUNT = 2000 };
    static cc_vec places[COUNT];
    unsigned short seed[3] = {1, 2, 3};
    cc_spot_tree tree = {0};
    /* A quarter stand in one place, and some very far off. */
    for (size_t i = 0; i < COUNT; i++) {
        double scale = i % 4 == 0 ? 0 : i % 9 == 0 ? pow(10, 40 * erand48(seed)) : 30;
        places[i] = cc_scale(cc_vec_of(erand48(seed), erand48(seed), erand48(seed) / 10), scale);
        assert_true(cc_list_push(&tree.spots, (cc_spot){places[i], &places[i]}));
    }
    assert_true(cc_spot_tree_plant(&tree));
    for (size_t i = 0; i < 100; i++) {
        double distances[COUNT];
        for (size_t j = 0; j < COUNT; j++)
            distances[j] =
                cc_distance(places[i], places[j]) < 1 ? INFINITY : cc_distance(places[i], places[j]);
        qsort(distances, COUNT, sizeof *distances, compare_numbers);
        cc_nearest nearest = {places[i], 1, .ignored = &places[i]};
        cc_nearest_search(&nearest, &tree);
        assert_int_equal(nearest.count, CC_MOST_NEAREST);
        for (size_t j = 0; j < CC_MOST_NEAREST; j++)
            assert_near(cc_distance(*(cc_vec *)nearest.owners[j], places[i]), distances[j], 0);
    }
    cc_spot_tree_free(&tree);
}

int main(void)
{
    alarm(2 * PATIENCE_MS / 1000); /* pings would keep a wait for labels going for ever */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(visitors_of_two_replicas_see_each_other_come_move_and_go),
        cmocka_unit_test(garbled_news_of_visitors_is_soon_forgotten),
        cmocka_unit_test(the_nearest_are_those_that_sorting_everyone_finds),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
