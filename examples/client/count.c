/* Streams a world from its own camera, and prints what the finished view holds. Build it with:
 *     cc count.c $(pkg-config --cflags --libs conicast-client) -o count */
#include <conicast/client.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

typedef struct viewer {
    cc_client *client;
    uint32_t camera_id;
    int status;
} viewer;

static void on_welcome(void *user, const cc_wire_welcome *welcome)
{
    viewer *self = user;
    const uint32_t size[2] = {1280, 720};
    const double gaze[2] = {0.5, 0.5};
    self->camera_id = cc_client_set_camera(self->client, &welcome->camera, size, gaze);
}

static void after_update(void *user, uint32_t camera_id, bool is_finished)
{
    viewer *self = user;
    if (!is_finished || camera_id != self->camera_id)
        return;
    /* A renderer would draw each of state.placements here, and after every other update too. */
    cc_client_state state = cc_client_get_state(self->client);
    printf("%zu placements, %" PRIu64 " triangles, %" PRIu64 " bytes\n", state.placement_count,
           state.triangles, state.received_bytes);
    self->status = EXIT_SUCCESS;
    uv_stop(uv_default_loop());
}

static void on_close(void *user, const char *reason, bool may_retry)
{
    (void)user;
    fprintf(stderr, "%s%s\n", reason, may_retry ? "; try again later" : "");
    uv_stop(uv_default_loop());
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: count URL\n", stderr);
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    cc_wire_error error;
    cc_client_hub *hub = cc_client_hub_create(uv_default_loop(), &error);
    if (!hub) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }

    const cc_wire_settings settings = cc_wire_profile_settings(CC_WIRE_DESKTOP);
    const cc_client_callbacks callbacks = {
        .on_welcome = on_welcome, .after_update = after_update, .on_close = on_close};
    viewer self = {.status = EXIT_FAILURE};
    self.client = cc_client_connect(hub, argv[1], &settings, &callbacks, &self, &error);
    if (self.client)
        uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    else
        fprintf(stderr, "%s\n", error.message);

    cc_client_free(self.client);
    cc_client_hub_close(hub);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    cc_client_hub_free(hub);
    return self.status;
}
