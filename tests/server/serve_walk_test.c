/* Walking on a real server, with clients that lie or fall silent. */
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "clock.h"
#include "peer.h"
#include "proto/decode.h"
#include "proto/encode.h"

/* A red ball lies behind a wall whose near face is at x = 1. */
static const char yard[] = "conicast: 1\n"
                           "camera: {eye: [-3, 0, 2], look: [0, 0, 2]}\n"
                           "materials: {red: {color: '#ff0000'}, grey: {color: '#888888'}}\n"
                           "parts: {post: {cylinder: {radius: 0.2, height: 2}, translate: [0, 0, 1]}}\n"
                           "avatars: {use: post, eye_height: 1.7}\n"
                           "nodes:\n"
                           "  - {plane: {}, material: grey}\n"
                           "  - {box: {size: [0.1, 4000, 400]}, translate: [1.05, 0, 0], material: grey}\n"
                           "  - {sphere: {radius: 1}, translate: [9, 0, 1.7], material: red}\n";

static const char load_path[] = BIN_DIR "/conicast-load";
static cc_wire_decoder *decoder;
static uint32_t walk_number;
static bool has_seen_red;

static void say(int peer, cc_wire_message message)
{
    cc_wire_buffer bytes = {0};
    assert_true(cc_wire_encode(&message, &bytes));
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, bytes.bytes, bytes.size);
    cc_wire_buffer_free(&bytes);
}

static void order(int peer, cc_wire_walk walk)
{
    walk.number = ++walk_number;
    say(peer, (cc_wire_message){CC_WIRE_WALK, .walk = walk});
}

static void look_from(int peer, uint32_t id, double x, double z)
{
    say(peer,
        (cc_wire_message){
            CC_WIRE_CAMERA,
            .camera = {id, 1000.0 * id, {{x, 0, z}, {x + 1, 0, z}, {0, 0, 1}, 40}, 64, 64, {0.5, 0.5}}});
}

static void take_update(int peer, const cc_wire_update *update)
{
    cc_wire_decoded_batch batch;
    cc_wire_error error;
    assert_true(cc_wire_unpack_batch(decoder, update, &batch, &error));
    for (size_t i = 0; i < batch.placement_count; i++)
        has_seen_red |= batch.placements[i].material == 0;
    say(peer, (cc_wire_message){CC_WIRE_ACK, .acked_update = update->number});
}

static cc_wire_message await(int peer, cc_wire_type type)
{
    cc_wire_message message = {0};
    while (message.type != type) {
        size_t size_bytes;
        const char *bytes = receive_payload(peer, &size_bytes);
        cc_wire_error error;
        assert_true(cc_wire_decode_from_server(decoder, bytes, size_bytes, &message, &error));
        if (message.type == CC_WIRE_UPDATE)
            take_update(peer, &message.update);
    }
    return message;
}

static cc_wire_walker await_answer(int peer)
{
    for (;;) {
        cc_wire_walker walker = await(peer, CC_WIRE_WALKER).walker;
        if (walker.number == walk_number)
            return walker;
    }
}

static void await_view(int peer, uint32_t id)
{
    for (cc_wire_update update = {0}; update.camera != id || !update.is_finished;)
        update = await(peer, CC_WIRE_UPDATE).update;
}

static int start_walking(const program *server, double x)
{
    int peer = open_greeted_stream(server->port);
    order(peer, (cc_wire_walk){.kind = CC_WIRE_WALK_START, .from = {x, 0, 5}});
    cc_wire_walker walker = await_answer(peer);
    assert_true(walker.stands);
    assert_near(walker.eye[2], 1.7, 1e-3);
    return peer;
}

static program serve(const char *world)
{
    write_text("world.yaml", world);
    return start_server("world.yaml", "1");
}

static void lies_about_time_and_velocity_gain_no_speed(void **state)
{
    (void)state;
    program server = serve(yard);
    double began = cc_clock_seconds();
    int peer = start_walking(&server, 0);
    cc_wire_walker walker;
    for (int burst = 0; burst < 4; burst++) {
        for (int i = 0; i < 100; i++)
            order(peer, (cc_wire_walk){.seconds = 0.1, .move = {-1e60, 0, 1e60}});
        walker = await_answer(peer);
        assert_true(-walker.eye[0] <= 6 * (cc_clock_seconds() - began));
        assert_near(walker.eye[2], 1.7, 1e-3);
    }
    order(peer, (cc_wire_walk){.seconds = 0.1, .move = {-1e60, 0, 0}});
    assert_true(await_answer(peer).eye[0] < 0);
    stop_server(&server, SIGTERM);
    close(peer);
}

static void a_client_that_falls_silent_in_the_air_lands(void **state)
{
    (void)state;
    program server = serve(yard);
    int peer = start_walking(&server, 0);
    order(peer, (cc_wire_walk){.jumps = true});
    cc_wire_walker walker = await_answer(peer);
    double highest = 0;
    assert_false(walker.stands);
    for (; !walker.stands; walker = await_answer(peer))
        highest = fmax(highest, walker.eye[2]);
    assert_near(highest, 2.7, 0.1);
    assert_near(walker.eye[2], 1.7, 1e-3);
    assert_true(is_silent_for(peer, 200));
    close(peer);
    stop_server(&server, SIGTERM);
}

static void a_client_that_claims_to_be_behind_a_wall_is_put_back(void **state)
{
    (void)state;
    program server = serve(yard);
    int peer = start_walking(&server, 0.5), witness = open_greeted_stream(server.port);
    has_seen_red = false;
    look_from(peer, 1, 1.5, 1.7);
    await_view(peer, 1);
    look_from(peer, 2, 5, 3);
    await_view(peer, 2);
    assert_false(has_seen_red);

    look_from(witness, 1, -9, 2);
    cc_wire_visitors others = await(witness, CC_WIRE_VISITORS).visitors;
    assert_int_equal(others.count, 1);
    assert_near(others.items[0].at[0], 0.5, 1e-3);
    assert_near(others.items[0].at[2], 2.1, 1e-3); /* a twentieth of its height over the post's top */

    order(peer, (cc_wire_walk){.kind = CC_WIRE_WALK_STOP});
    assert_false(await_answer(peer).is_walking);
    look_from(peer, 3, 1.5, 1.7);
    await_view(peer, 3);
    assert_true(has_seen_red);
    close(peer);
    close(witness);
    stop_server(&server, SIGTERM);
}

static void a_resting_walker_is_moved_out_of_what_a_saved_file_puts_on_it(void **state)
{
    (void)state;
    program server = serve("conicast: 1\nnodes: [{plane: {}}]");
    int peer = start_walking(&server, 0);
    write_text("world.yaml", "conicast: 1\nnodes: [{plane: {}}, {cylinder: {radius: 2, height: 90}}]");
    cc_wire_walker walker = await_answer(peer);
    assert_true(walker.stands && hypot(walker.eye[0], walker.eye[1]) > 2.3);

    write_text("world.yaml",
               "conicast: 1\nnodes: [{plane: {}, rotate: [0, 80, 0], translate: [9, 0, 0]}]\ngravity: 0");
    assert_false(await_answer(peer).is_walking);
    close(peer);
    stop_server(&server, SIGTERM);
}

static void a_world_with_nothing_to_stand_on_says_so(void **state)
{
    (void)state;
    program server = serve("conicast: 1\nnodes: [{plane: {}, rotate: [0, 80, 0]}]");
    int peer = open_greeted_stream(server.port);
    order(peer, (cc_wire_walk){.kind = CC_WIRE_WALK_START, .from = {5, 0, 5}});
    assert_contains(receive_reply(peer).text, "nothing here to stand on");
    assert_false(await_answer(peer).is_walking);
    close(peer);
    stop_server(&server, SIGTERM);
}

static void a_walker_pushes_a_crate_along(void **state)
{
    (void)state;
    program server =
        serve("conicast: 1\nnodes:\n  - {plane: {}}\n"
              "  - {name: crate, box: {size: [0.6, 3, 0.6]}, translate: [1, 0, 0.3], body: {mass: 9}}");
    int peer = start_walking(&server, 0);
    cc_wire_walker walker = {0};
    for (int i = 0; i < PATIENCE_MS / 30 && walker.eye[0] < 1.5; i++) {
        usleep(30000);
        order(peer, (cc_wire_walk){.seconds = 0.03, .move = {3, 0, 0}});
        walker = await_answer(peer);
        assert_near(walker.eye[2], 1.7, 0.02);
    }
    assert_true(walker.eye[0] >= 1.5 && fabs(walker.eye[1]) < 0.5);
    close(peer);
    stop_server(&server, SIGTERM);
}

static void the_load_tool_walks_in_the_demo(void **state)
{
    (void)state;
    program server = start_server(SOURCE_DIR "/examples/courtyard.yaml", "1");
    program load =
        run_program(WORDS(load_path, server.url, "--walk", "--viewers=2", "--seconds=2", "--size=64x64"));
    assert_succeeded(&load);
    stop_server(&server, SIGTERM);
}

static void await_notice(int peer, const char *part)
{
    cc_wire_text notice = await(peer, CC_WIRE_NOTICE).notice;
    assert_non_null(memmem(notice.bytes, notice.size, part, strlen(part)));
}

static void a_visitor_among_a_trillion_balls_is_told_what_is_given_up(void **state)
{
    (void)state;
    char text[4096], *end = stpcpy(text, "parts:\n  p0: {sphere: {radius: 1}}\n");
    for (int i = 0; i < 40; i++)
        end += sprintf(end, "  p%d: {children: [{use: p%d}, {use: p%d}]}\n", i + 1, i, i);
    stpcpy(end, "camera: {eye: [50, 0, 2], look: [60, 0, 2]}\nnodes: [{use: p40}, {plane: {}}]");
    program server = serve(text);
    int peer = open_greeted_stream(server.port);
    order(peer, (cc_wire_walk){.kind = CC_WIRE_WALK_START, .from = {0, 0, 1}});
    assert_near(await_answer(peer).eye[0], 50, 1e-3);
    /* A saved file puts them around the walker. */
    stpcpy(end, "nodes: [{use: p40, translate: [50, 0, 1]}, {plane: {}}]");
    write_text("world.yaml", text);
    await_notice(peer, "too many shapes here to walk among");
    say(peer, (cc_wire_message){CC_WIRE_CAMERA,
                                .camera = {1, 0, {{46, 0, 1}, {50, 0, 1}, {0, 0, 1}, 40}, 4, 4, {0.5, 0.5}}});
    await_notice(peer, "was not shown");
    await_output(&server, server.err, "warning incomplete");
    close(peer);
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lies_about_time_and_velocity_gain_no_speed),
        cmocka_unit_test(a_client_that_falls_silent_in_the_air_lands),
        cmocka_unit_test(a_client_that_claims_to_be_behind_a_wall_is_put_back),
        cmocka_unit_test(a_resting_walker_is_moved_out_of_what_a_saved_file_puts_on_it),
        cmocka_unit_test(a_world_with_nothing_to_stand_on_says_so),
        cmocka_unit_test(a_visitor_among_a_trillion_balls_is_told_what_is_given_up),
        cmocka_unit_test(a_walker_pushes_a_crate_along),
        cmocka_unit_test(the_load_tool_walks_in_the_demo),
    };
    decoder = cc_wire_decoder_create();
    int failures = cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    cc_wire_decoder_free(decoder);
    return failures;
}
