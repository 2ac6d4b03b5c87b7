/* A recorded conversation about room.yaml. Today's client hears the recorded server, and today's server hears
 * the recorded client; both must come to what the world's numbers say. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "client/lib/session.h"
#include "frozen.h"
#include "proto/vector.h"
#include "server/peer.h"

enum { FLOOR, RED, BLUE, GREEN, MATERIALS };

/* Today's client, made to say what the recorded one said so that it expects the answers. */
typedef struct listener {
    cc_client_session session;
    cc_wire_decoder *decoder;
    uint32_t finished_camera;
    int checked; /* answers */
} listener;

typedef struct line {
    bool is_from_client;
    size_t size;
    uint8_t bytes[1 << 16];
} line;

static bool read_line(FILE *file, line *out)
{
    static char text[2 * sizeof out->bytes];
    if (!fgets(text, sizeof text, file))
        return false;
    out->is_from_client = text[0] == '>';
    out->size = 0;
    for (const char *hex = strrchr(text, ' ') + 1; *hex != '\n'; hex += 2)
        out->bytes[out->size++] = (uint8_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16);
    return true;
}

static void assert_text(cc_wire_text text, const char *expected)
{
    assert_int_equal(text.size, strlen(expected));
    assert_memory_equal(text.bytes, expected, strlen(expected));
}

static void check_welcome(const cc_wire_welcome *welcome)
{
    assert_text(welcome->name, "Room");
    assert_point(welcome->up, XYZ(0, 0, 1), 0);
    assert_point(welcome->camera.eye, XYZ(0, -9, 6), 0);
    assert_near(welcome->duration_seconds, 4, 0);
    const cc_wire_material *red = &welcome->materials[RED];
    assert_text(red->name, "red");
    assert_memory_equal(red->color, "\xff\0\0", 3);
    assert_true(red->metal == 0.5 && red->id == 7);
    assert_point(XYZ(welcome->gait.eye_height, welcome->gait.speed, welcome->gait.gravity), XYZ(1.7, 3, 9.81),
                 1e-9);
}

/* How far a point is outside the shape of a material, with the clock paused at one second. */
static double distance_from(uint32_t material, const double p[3])
{
    if (material == RED)
        return cc_wire_length(XYZ(p[0], p[1], p[2] - 1)) - 1;
    if (material == GREEN)
        return cc_wire_length(XYZ(p[0] + 3, p[1] - 1, p[2] - 0.5)) - 0.5;
    return material == BLUE ? fmax(fmax(fabs(p[0] - 4), fabs(p[1])), fabs(p[2] - 0.5)) - 0.5 : p[2];
}

static void apply(const double axis[3][3], const double origin[3], double p[3])
{
    const double x = p[0], y = p[1], z = p[2];
    for (int i = 0; i < 3; i++)
        p[i] = origin[i] + x * axis[0][i] + y * axis[1][i] + z * axis[2][i];
}

typedef struct survey {
    double area[MATERIALS], cut_area; /* the second is of the face at z = 1.5 */
    int corners, strays, view_meshes; /* a stray is over two pixels from its surface */
} survey;

static void add_triangle(survey *found, const cc_client_placement *placed, const cc_client_map *frame,
                         const uint32_t corners[3])
{
    const cc_client_mesh *mesh = placed->mesh;
    uint32_t material = mesh->materials ? mesh->materials[corners[0]] : placed->material;
    assert_true(material < MATERIALS);
    double p[3][3], across[3];
    bool is_cut_face = mesh->is_uncut && !mesh->is_perspective;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            p[i][j] = mesh->anchor[j] + mesh->vertices[corners[i]].position[j];
        apply(placed->axis, placed->origin, p[i]);
        apply(frame->axis, frame->origin, p[i]);
        double pixel = cc_wire_length(XYZ(p[i][0], p[i][1] + 9, p[i][2] - 6)) * 2 * tan(M_PI / 6) / 240;
        found->corners++;
        found->strays += !(fabs(is_cut_face ? p[i][2] - 1.5 : distance_from(material, p[i])) < 2 * pixel);
    }
    cc_wire_cross(XYZ(p[1][0] - p[0][0], p[1][1] - p[0][1], p[1][2] - p[0][2]),
                  XYZ(p[2][0] - p[0][0], p[2][1] - p[0][1], p[2][2] - p[0][2]), across);
    *(is_cut_face ? &found->cut_area : &found->area[material]) += cc_wire_length(across) / 2;
}

static survey survey_held(cc_client_held *held)
{
    survey found = {0};
    size_t count;
    const cc_client_placement *placed = cc_client_held_placements(held, &count);
    const cc_client_map *frames = cc_client_frames_pose(&held->frames, 1);
    for (; count--; placed++) {
        found.view_meshes += placed->mesh->is_perspective;
        for (size_t i = 0; i < placed->mesh->triangle_count; i++)
            add_triangle(&found, placed, &frames[placed->frame], placed->mesh->corners + 3 * i);
    }
    return found;
}

/* The first camera has patches, the second view meshes, and the third a cut, with blue hidden. */
static void check_view(cc_client_held *held, uint32_t camera)
{
    const double pixel_at_ball = 0.05;
    survey found = survey_held(held);
    assert_true(found.area[FLOOR] > 100);
    assert_int_equal(found.view_meshes > 0, camera == 2);
    /* A view mesh runs on past an outline, and has only the side that is seen. */
    assert_at_most(found.strays, camera == 2 ? 0.1 * found.corners : 0);
    if (camera == 2) {
        assert_near(found.area[RED], 2 * M_PI, M_PI);
        return;
    }
    assert_near(found.area[RED], 4 * M_PI, 0.1 * 4 * M_PI);
    assert_near(found.area[GREEN], M_PI, 0.2 * M_PI);
    assert_near(found.area[BLUE], camera == 1 ? 6 : 0, 0.1);
    assert_near(found.cut_area, camera == 3 ? 0.75 * M_PI : 0, 2 * M_PI * sqrt(0.75) * pixel_at_ball);
}

static void check_picked(const cc_wire_picked *picked)
{
    assert_true(picked->id == 1 && picked->is_hit);
    assert_point(picked->point, XYZ(0.3, 0, 1.5), 1e-6);
    assert_point(picked->normal, XYZ(0, 0, 1), 1e-9);
    assert_text(picked->material, "red");
    assert_text(picked->name, "ball");
}

/* It starts, goes at 2 a second for 0.05 s, and stops. It stands 0.005 above the ground. */
static void check_walker(const cc_wire_walker *walker)
{
    assert_int_equal(walker->is_walking, walker->number < 3);
    if (walker->is_walking) {
        assert_point(walker->eye, XYZ(walker->number == 2 ? 0.1 : 0, -5, 1.705), 0.006);
        assert_point(walker->ground, XYZ(0, 0, 1), 1e-9);
    }
}

/* Returns whether the message answers the last request. */
static bool check(listener *self, const cc_wire_message *message)
{
    if (message->type == CC_WIRE_WELCOME) {
        check_welcome(self->session.welcome);
    } else if (message->type == CC_WIRE_UPDATE && message->update.is_finished &&
               message->update.camera > self->finished_camera) {
        assert_true(message->update.clock.is_paused && message->update.clock.seconds == 1);
        check_view(&self->session.held, self->finished_camera = message->update.camera);
    } else if (message->type == CC_WIRE_PICKED) {
        check_picked(&message->picked);
    } else if (message->type == CC_WIRE_WALKER) {
        check_walker(&message->walker);
        return message->walker.number == self->session.walking.sent;
    } else if (message->type == CC_WIRE_HOLDING) {
        assert_false(message->holding.is_holding);
    } else if (message->type == CC_WIRE_PONG) {
        assert_near(message->ping_time, 12.5, 0);
    } else {
        return false;
    }
    return true;
}

static bool hear(listener *self, const void *bytes, size_t size)
{
    cc_wire_message message = {0};
    cc_wire_error error;
    if (!cc_client_session_receive(&self->session, self->decoder, bytes, size, &error, &(bool){0}) ||
        !cc_wire_decode_from_server(self->decoder, bytes, size, &message, &error))
        fail_msg("%s", error.message);
    return check(self, &message);
}

static void repeat_walk(cc_client_walking *walking, const cc_wire_walk *walk)
{
    if (walk->kind != CC_WIRE_WALK_INPUT)
        cc_client_walking_set(walking, walk->kind == CC_WIRE_WALK_START ? walk->from : NULL);
    for (int i = 0; i < 100 && walking->made < walk->number; i++)
        cc_client_walking_advance(walking, walk->move, false, walking->advanced_at + 0.01, (double[3]){0});
}

/* Returns the message's type. */
static cc_wire_type repeat(listener *self, const line *said)
{
    cc_wire_message message = {0};
    cc_wire_error error;
    if (!cc_wire_decode_from_client(self->decoder, said->bytes, said->size, &message, &error))
        fail_msg("%s", error.message);
    const cc_wire_camera *camera = &message.camera;
    if (message.type == CC_WIRE_CAMERA)
        cc_client_session_set_camera(&self->session, &camera->pose,
                                     (uint32_t[]){camera->width, camera->height}, camera->gaze);
    else if (message.type == CC_WIRE_PICK)
        cc_client_session_pick(&self->session, message.pick.origin, message.pick.direction);
    else if (message.type == CC_WIRE_WALK)
        repeat_walk(&self->session.walking, &message.walk);
    while (cc_client_session_next(&self->session, &(cc_wire_message){0})) {
    }
    return message.type;
}

static void await_answer(listener *self, int peer)
{
    for (bool is_answered = false; !is_answered;) {
        size_t size;
        const char *bytes = receive_payload(peer, &size);
        uint64_t applied = self->session.applied_update;
        is_answered = hear(self, bytes, size);
        if (self->session.applied_update > applied)
            send_number(peer, "ack", "update", (double)self->session.applied_update);
    }
}

/* A recorded acknowledgement goes only once it is true, since today's updates may be fewer. */
static void say_to_server(listener *self, int peer, const line *said, uint64_t *recorded_acks)
{
    cc_wire_type type = repeat(self, said);
    if (type == CC_WIRE_ACK && ++*recorded_acks > self->session.applied_update)
        return;
    if (type == CC_WIRE_WALK)
        usleep(60000); /* an input may not take more time than has passed */
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, said->bytes, said->size);
    if (type != CC_WIRE_ACK && type != CC_WIRE_SETTINGS && type != CC_WIRE_CLOCK && type != CC_WIRE_INSPECT) {
        await_answer(self, peer);
        self->checked++;
    }
}

/* Without a peer, the server's side comes from the file too. */
static void replay(const char *path, int peer)
{
    static line said;
    listener self = {.decoder = cc_wire_decoder_create()};
    const cc_wire_settings settings = cc_wire_profile_settings(CC_WIRE_UNIFORM);
    cc_client_session_init(&self.session, &settings, &(cc_client_callbacks){0}, NULL);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    for (uint64_t acks = 0; read_line(file, &said);) {
        if (peer >= 0 && said.is_from_client)
            say_to_server(&self, peer, &said, &acks);
        else if (said.is_from_client)
            repeat(&self, &said);
        else if (peer < 0)
            self.checked += hear(&self, said.bytes, said.size);
    }
    assert_int_equal(self.checked, 11); /* hello, 3 cameras, pick, ping, grab, throw and 3 walks */
    fclose(file);
    cc_client_session_free(&self.session);
    cc_wire_decoder_free(self.decoder);
}

TEST(the_client_understands_the_recorded_server)
{
    replay(FROZEN "1/conversation.txt", -1);
}

TEST(the_server_understands_the_recorded_client)
{
    program server = start_server(FROZEN "1/room.yaml", "1");
    int peer = open_stream(server.port);
    replay(FROZEN "1/conversation.txt", peer);
    close(peer);
    stop_server(&server, SIGTERM);
}

TEST(a_newer_hello_is_refused_for_its_version_whatever_else_it_holds)
{
    static const char hello[] = "\x84\xa5token\x90\xa4name\x07\xa4type\xa5hello\xa7version\x02";
    program server = start_server(FROZEN "1/room.yaml", "1");
    int peer = open_stream(server.port);
    send_frame(peer, FRAME_FINAL | FRAME_BINARY, hello, sizeof hello - 1);
    assert_turned_away(peer, receive_reply(peer), "protocol version 2, but only version 1", false);
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_client_understands_the_recorded_server),
        cmocka_unit_test(the_server_understands_the_recorded_client),
        cmocka_unit_test(a_newer_hello_is_refused_for_its_version_whatever_else_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
