#include "guest.h"

#include "proto/encode.h"

static const double tick_seconds = 0.05, longest_stay_seconds = 4;

static void say(guest *viewer, cc_wire_message message)
{
    cc_wire_buffer bytes = {0};
    assert_true(cc_wire_encode(&message, &bytes));
    /* A babbler's messages are nearly right, and so get deep into the decoder, or through it. */
    if (viewer->habit == BABBLES && one_in(&viewer->seed, 8))
        bytes.bytes[random_index(&viewer->seed, (int)bytes.size)] ^= 1 << random_index(&viewer->seed, 8);
    line_queue_frame(&viewer->line, FRAME_FINAL | FRAME_BINARY, bytes.bytes, bytes.size);
    cc_wire_buffer_free(&bytes);
}

static double within(guest *viewer, double reach)
{
    return random_between(&viewer->seed, -reach, reach);
}

static void look(guest *viewer, const run *soak, double distance, double fov_degrees)
{
    cc_wire_pose pose = {{distance * cos(viewer->angle), distance * sin(viewer->angle), 1 + distance / 3},
                         {0, 0, 1},
                         {0, 0, 1},
                         fov_degrees};
    say(viewer,
        (cc_wire_message){CC_WIRE_CAMERA,
                          .camera = {++viewer->camera_id, soak->now_seconds, pose, 160, 120, {0.5, 0.5}}});
}

static void walk(guest *viewer)
{
    cc_wire_walk order = {.number = ++viewer->walk_number};
    if (order.number == 1 || one_in(&viewer->seed, 30)) {
        order.kind = one_in(&viewer->seed, 4) ? CC_WIRE_WALK_STOP : CC_WIRE_WALK_START;
        for (int i = 0; i < 3 && order.kind == CC_WIRE_WALK_START; i++)
            order.from[i] = within(viewer, 3) + (i == 2 ? 3 : 0);
    } else {
        order.seconds = tick_seconds;
        order.move[0] = 4 * cos(viewer->angle);
        order.move[1] = 4 * sin(viewer->angle);
        order.jumps = one_in(&viewer->seed, 10);
    }
    say(viewer, (cc_wire_message){CC_WIRE_WALK, .walk = order});
}

static void cut(guest *viewer)
{
    static const char *const names[] = {"steel", "fuel", "no such material"};
    cc_wire_inspection inspection = {.hidden = names};
    inspection.hidden_count = (size_t)random_index(&viewer->seed, 4);
    inspection.is_by_cell = one_in(&viewer->seed, 3);
    inspection.is_only = one_in(&viewer->seed, 5);
    inspection.cut.kind = (cc_wire_cut_kind)random_index(&viewer->seed, CC_WIRE_CUT_SPHERE + 1);
    for (int i = 0; i < cc_wire_cut_number_count(inspection.cut.kind); i++)
        inspection.cut.numbers[i] = i == 3 ? 2 + within(viewer, 1.9) : within(viewer, 3);
    say(viewer, (cc_wire_message){CC_WIRE_INSPECT, .inspection = inspection});
}

static void pick(guest *viewer)
{
    for (int left = one_in(&viewer->seed, 20) ? 2 * CC_WIRE_MAX_PICKS : 1; left; left--)
        say(viewer, (cc_wire_message){CC_WIRE_PICK,
                                      .pick = {viewer->camera_id, {0, 0, 6}, {within(viewer, 1), 0, -1}}});
    if (one_in(&viewer->seed, 5))
        say(viewer, (cc_wire_message){CC_WIRE_GRAB, .grab = {{within(viewer, 0.5), 0, 2}, {0, 0, -1}}});
    if (one_in(&viewer->seed, 10))
        say(viewer, (cc_wire_message){CC_WIRE_THROW, .toss = {{within(viewer, 0.2), 0, 1}, true, 3}});
}

static void leap(guest *viewer, const run *soak)
{
    cc_wire_settings settings = cc_wire_profile_settings((cc_wire_profile)random_index(&viewer->seed, 3));
    settings.mesh = (cc_wire_mesh_mode)random_index(&viewer->seed, 3);
    settings.pixels = exp2(1 + within(viewer, 3));
    settings.triangles = (uint64_t)CC_WIRE_MIN_TRIANGLES << random_index(&viewer->seed, 8);
    say(viewer, (cc_wire_message){CC_WIRE_SETTINGS, .settings = settings});
    cc_wire_clock clock = {.has_seconds = one_in(&viewer->seed, 2)};
    clock.is_paused = clock.has_seconds && one_in(&viewer->seed, 2);
    clock.seconds = exp2(10 + within(viewer, 15));
    say(viewer, (cc_wire_message){CC_WIRE_CLOCK, .clock = clock});
    double distance = exp2(6 + within(viewer, 14));
    look(viewer, soak, distance, fmin(179, exp2(within(viewer, 3)) * 300 / distance));
}

/* As a frame of any kind, or as no frame at all. */
static void send_noise(guest *viewer)
{
    uint8_t noise[300] = {0};
    size_t size_bytes = 1 + (size_t)random_index(&viewer->seed, sizeof noise);
    for (size_t i = 0; i < size_bytes; i++)
        noise[i] = (uint8_t)random_index(&viewer->seed, 256);
    if (one_in(&viewer->seed, 2))
        line_queue(&viewer->line, noise, size_bytes);
    else
        line_queue_frame(&viewer->line, noise[0] & (FRAME_FINAL | 11), noise, size_bytes);
}

static void follow_habit(guest *viewer, const run *soak)
{
    bool babbles = viewer->habit == BABBLES;
    habit now = babbles ? (habit)random_index(&viewer->seed, STALLS) : viewer->habit;
    viewer->angle += 0.05;
    /* Now and then it rests, so that its view is refined. */
    viewer->act_seconds = soak->now_seconds + (one_in(&viewer->seed, 15) ? 0.6 : tick_seconds);
    if (now == WALKS)
        walk(viewer);
    else if (now == CUTS && one_in(&viewer->seed, 4))
        cut(viewer);
    else if (now == PICKS)
        pick(viewer);
    if (now == LEAPS && one_in(&viewer->seed, 4))
        leap(viewer, soak);
    else if (now != LEAPS)
        look(viewer, soak, 8, 50);
    if (babbles && one_in(&viewer->seed, 10))
        send_noise(viewer);
}

static void take_update(guest *viewer, run *soak, const cc_wire_update *update)
{
    cc_wire_decoded_batch batch;
    cc_wire_error error;
    if (!cc_wire_unpack_batch(soak->decoder, update, &batch, &error))
        fail_msg("a batch is not valid: %s", error.message);
    soak->updates++;
    say(viewer, (cc_wire_message){CC_WIRE_ACK, .acked_update = update->number});
    if (viewer->awaits_view && update->is_finished && update->camera == viewer->camera_id) {
        viewer->awaits_view = false;
        viewer->act_seconds = soak->now_seconds + 0.2;
        soak->views++;
        soak->slowest_view_seconds =
            fmax(soak->slowest_view_seconds, soak->now_seconds - viewer->asked_seconds);
    }
}

static void take_message(guest *viewer, run *soak, const uint8_t *bytes, size_t size_bytes)
{
    cc_wire_message message;
    cc_wire_error error;
    if (!cc_wire_decode_from_server(soak->decoder, bytes, size_bytes, &message, &error))
        fail_msg("a message is not valid: %s", error.message);
    if (message.type == CC_WIRE_UPDATE)
        take_update(viewer, soak, &message.update);
    if (message.type == CC_WIRE_ERROR && viewer->habit != BABBLES && !message.error.may_retry)
        fail_msg("a viewer was turned away: %.*s", message.error.reason.size, message.error.reason.bytes);
}

static void listen_to_server(guest *viewer, run *soak)
{
    line *from = &viewer->line;
    line_receive(from);
    if (!viewer->is_upgraded && line_head_bytes(from)) {
        line_discard(from, line_head_bytes(from));
        viewer->is_upgraded = true;
        say(viewer, (cc_wire_message){CC_WIRE_HELLO, .name = cc_wire_text_of("Zoë")});
    }
    size_t frame_bytes, payload_bytes;
    while (viewer->is_upgraded && (frame_bytes = line_frame_bytes(from, &payload_bytes))) {
        const uint8_t *payload = from->in.bytes + frame_bytes - payload_bytes;
        if (from->in.bytes[0] == (FRAME_FINAL | FRAME_BINARY))
            take_message(viewer, soak, payload, payload_bytes);
        else if (from->in.bytes[0] == (FRAME_FINAL | FRAME_PING))
            line_queue_frame(from, FRAME_FINAL | (FRAME_PING + 1), payload, payload_bytes);
        line_discard(from, frame_bytes);
    }
}

static void leave(guest *viewer, const run *soak)
{
    line *to = &viewer->line;
    if (one_in(&viewer->seed, 3)) {
        look(viewer, soak, 8, 50);
        to->out.size -= 1 + (size_t)random_index(&viewer->seed, 60);
    } else if (one_in(&viewer->seed, 3)) {
        line_queue_frame(to, FRAME_FINAL | FRAME_CLOSE, "\x03\xe8", 2);
    }
    line_send(to);
    if (!viewer->is_half_closed && one_in(&viewer->seed, 3)) {
        line_half_close(to);
        viewer->is_half_closed = true;
        viewer->leave_seconds = soak->now_seconds + 0.5;
    } else {
        line_close(to, one_in(&viewer->seed, 2));
    }
}

static void keep_steady(guest *viewer, const run *soak)
{
    if (viewer->line.has_ended)
        fail_msg("the server hung up on the steady viewer");
    if (soak->now_seconds - viewer->asked_seconds > PATIENCE_MS / 1000.0)
        fail_msg("the steady viewer's view was never finished");
    if (viewer->is_upgraded && !viewer->awaits_view && soak->now_seconds >= viewer->act_seconds) {
        viewer->angle += 1;
        viewer->awaits_view = true;
        viewer->asked_seconds = soak->now_seconds;
        look(viewer, soak, 10, 45);
    }
}

void guest_join(guest *viewer, run *soak, habit chosen, uint64_t seed)
{
    *viewer = (guest){.habit = chosen, .seed = seed, .asked_seconds = soak->now_seconds};
    viewer->angle = within(viewer, M_PI);
    /* Some go before their handshakes end. */
    viewer->leave_seconds =
        soak->now_seconds + longest_stay_seconds * pow(random_between(&viewer->seed, 0, 1), 2);
    line_open(&viewer->line, soak->port);
    const char *request = upgrade_request("/stream", "conicast", LOCAL_HOST);
    line_queue(&viewer->line, request, strlen(request));
    soak->guests++;
}

void guest_act(guest *viewer, run *soak)
{
    if (viewer->habit != STALLS || !viewer->is_upgraded)
        listen_to_server(viewer, soak);
    if (viewer->habit == STEADY)
        keep_steady(viewer, soak);
    else if (viewer->line.has_ended)
        line_close(&viewer->line, false);
    else if (soak->now_seconds >= viewer->leave_seconds)
        leave(viewer, soak);
    else if (viewer->is_upgraded && soak->now_seconds >= viewer->act_seconds)
        follow_habit(viewer, soak);
    line_send(&viewer->line);
}
