/* Prints a conversation between today's encoder and a server of the world that is named. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "proto/decode.h"
#include "proto/encode.h"
#include "server/peer.h"

static void print_line(char direction, cc_wire_type type, const void *bytes, size_t size)
{
    printf("%c %s ", direction, cc_wire_type_names[type]);
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const uint8_t *)bytes)[i]);
    putchar('\n');
}

static void say(int peer, cc_wire_message message)
{
    cc_wire_buffer out = {0};
    assert_true(cc_wire_encode(&message, &out));
    print_line('>', message.type, out.bytes, out.size);
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, out.bytes, out.size);
    cc_wire_buffer_free(&out);
}

static void ask(int peer, cc_wire_message request, cc_wire_type answer)
{
    cc_wire_decoder *decoder = cc_wire_decoder_create();
    usleep(100000); /* for a walker's input to spend */
    say(peer, request);
    cc_wire_message heard;
    do {
        size_t size;
        const char *bytes = receive_payload(peer, &size);
        assert_true(cc_wire_decode_from_server(decoder, bytes, size, &heard, &(cc_wire_error){0}));
        print_line('<', heard.type, bytes, size);
        if (heard.type == CC_WIRE_UPDATE)
            say(peer, (cc_wire_message){CC_WIRE_ACK, .acked_update = heard.update.number});
    } while (heard.type != answer ||
             (answer == CC_WIRE_UPDATE &&
              !(heard.update.is_finished && heard.update.camera == request.camera.id)));
    cc_wire_decoder_free(decoder);
}

static void look(int peer, uint32_t id, cc_wire_mesh_mode mode)
{
    cc_wire_message settings = {CC_WIRE_SETTINGS, .settings = cc_wire_profile_settings(CC_WIRE_UNIFORM)};
    settings.settings.mesh = mode;
    say(peer, settings);
    const cc_wire_camera camera = {id, id, {{0, -9, 6}, {0, 0, 0}, {0, 0, 1}, 60}, 320, 240, {0.5, 0.5}};
    ask(peer, (cc_wire_message){CC_WIRE_CAMERA, .camera = camera}, CC_WIRE_UPDATE);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: conicast-record room.yaml >conversation.txt\n", stderr);
        return 2;
    }
    program server = start_server(argv[1], "1");
    int peer = open_stream(server.port);
    ask(peer, (cc_wire_message){CC_WIRE_HELLO, .token = {"unused", 6}, .name = {"guest", 5}},
        CC_WIRE_WELCOME);
    say(peer, (cc_wire_message){CC_WIRE_CLOCK, .clock = {true, true, 1}});
    look(peer, 1, CC_WIRE_MESH_AUTO);
    look(peer, 2, CC_WIRE_MESH_VIEW);
    const cc_wire_inspection opened = {{CC_WIRE_CUT_PLANE, {0, 0, 1, 1.5}}, WORDS("blue"), .hidden_count = 1};
    say(peer, (cc_wire_message){CC_WIRE_INSPECT, .inspection = opened});
    look(peer, 3, CC_WIRE_MESH_PATCHES);
    ask(peer, (cc_wire_message){CC_WIRE_PICK, .pick = {1, {0.3, 0, 5}, {0, 0, -1}}}, CC_WIRE_PICKED);
    ask(peer, (cc_wire_message){CC_WIRE_PING, .ping_time = 12.5}, CC_WIRE_PONG);
    ask(peer, (cc_wire_message){CC_WIRE_GRAB, .grab = {{0, 0, 5}, {0, 0, -1}}}, CC_WIRE_HOLDING);
    ask(peer, (cc_wire_message){CC_WIRE_THROW, .toss = {{1, 0, 0}, true, 2}}, CC_WIRE_HOLDING);
    const cc_wire_walk walks[] = {{1, CC_WIRE_WALK_START, .from = {0, -5, 1.7}},
                                  {2, CC_WIRE_WALK_INPUT, .seconds = 0.05, .move = {2, 0, 0}},
                                  {3, .kind = CC_WIRE_WALK_STOP}};
    for (int i = 0; i < 3; i++)
        ask(peer, (cc_wire_message){CC_WIRE_WALK, .walk = walks[i]}, CC_WIRE_WALKER);
    close(peer);
    stop_server(&server, SIGTERM);
    return 0;
}
