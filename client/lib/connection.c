/* Carries a session over a WebSocket. */
#include "client/lib/client.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/failure.h"
#include "client/lib/session.h"
#include "client/lib/trust.h"
#include "client/lib/url.h"
#include "proto/encode.h"

enum { READ_BYTES = 32 << 10, KEPT_INBOX_BYTES = 256 << 10 };

/* DEFLATE grows what it cannot shrink by far less than this margin. */
#define MAX_MESSAGE_BYTES (CC_WIRE_MAX_BATCH_BYTES + (1 << 20))

struct cc_client_hub {
    struct lws_context *context; /* libwebsockets clears this when it has let go of the loop */
    void *loops[1];
    cc_client_trust trust;
    cc_wire_decoder *decoder;
    cc_wire_buffer outbox;
};

struct cc_client {
    cc_client_hub *hub;
    struct lws *socket;
    cc_client_session session;
    cc_wire_buffer inbox; /* a message that comes in parts */
    uint64_t received_bytes;
    char authority[sizeof((cc_stream_url *)0)->authority];
    char host[sizeof((cc_stream_url *)0)->host];
    const char *certificate_fault; /* NULL unless the server's was refused */
    bool is_announced;             /* cc_client_connect() has returned it */
    bool is_open, is_over, may_retry;
    cc_wire_error reason;
};

/* Reports client->reason once, and returns the value that makes libwebsockets close. */
static int end_session(cc_client *client)
{
    if (client->socket)
        lws_set_opaque_user_data(client->socket, NULL);
    client->socket = NULL;
    client->is_open = false;
    client->is_over = true;
    /* The reason may quote the server, and is bound for a terminal. */
    for (char *at = client->reason.message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            *at = ' ';
    const cc_client_held *held = &client->session.held;
    if (client->is_announced && held->callbacks.on_close)
        held->callbacks.on_close(held->user, client->reason.message, client->may_retry);
    return -1;
}

static int fail(cc_client *client, const char *reason, bool may_retry)
{
    cc_wire_fail(&client->reason, "%s", reason);
    client->may_retry = may_retry;
    return end_session(client);
}

static int fail_to_connect(cc_client *client, unsigned http_status, const char *detail)
{
    if (client->certificate_fault) {
        cc_wire_fail(&client->reason, "cannot trust the certificate of %s: %s", client->authority,
                     client->certificate_fault);
        return end_session(client);
    }
    client->may_retry = cc_client_explain_failure(client->authority, http_status, detail, &client->reason);
    return end_session(client);
}

static void ask_to_write(const cc_client *client)
{
    if (client->is_open)
        lws_callback_on_writable(client->socket);
}

static int write_what_is_owed(cc_client *client)
{
    cc_wire_buffer *outbox = &client->hub->outbox;
    cc_wire_message message;
    while (!lws_partial_buffered(client->socket)) {
        if (!cc_client_session_next(&client->session, &message))
            return 0;
        if (!cc_wire_encode(&message, outbox))
            return fail(client, "out of memory while writing a message", false);
        if (lws_write(client->socket, outbox->bytes, outbox->size, LWS_WRITE_BINARY) < 0)
            return fail(client, "the connection was lost", true);
    }
    ask_to_write(client);
    return 0;
}

static int receive(cc_client *client, const void *bytes, size_t size)
{
    cc_wire_buffer *inbox = &client->inbox;
    client->received_bytes += size;
    if (!lws_frame_is_binary(client->socket))
        return fail(client, "the server sent a text message; is it a conicast server?", false);
    bool is_last = lws_is_final_fragment(client->socket) && lws_remaining_packet_payload(client->socket) == 0;
    if (!is_last || inbox->size) {
        if (inbox->size + size > MAX_MESSAGE_BYTES)
            return fail(client, "the server sent a message that is too large", false);
        if (!cc_wire_buffer_append(inbox, bytes, size))
            return fail(client, "out of memory while receiving a message", false);
        if (!is_last)
            return 0;
        bytes = inbox->bytes;
        size = inbox->size;
    }
    if (!cc_client_session_receive(&client->session, client->hub->decoder, bytes, size, &client->reason,
                                   &client->may_retry))
        return end_session(client);
    if (inbox->capacity > KEPT_INBOX_BYTES)
        cc_wire_buffer_free(inbox);
    cc_wire_buffer_clear(inbox);
    ask_to_write(client);
    return 0;
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *user, void *data, size_t size)
{
    cc_client *client = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (!client) {
        if (event != LWS_CALLBACK_CLIENT_WRITEABLE)
            return 0;
        lws_close_reason(socket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return -1;
    }
    client->socket = socket;
    switch (event) {
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
        if (!size) /* OpenSSL's own verdict */
            client->certificate_fault = cc_client_trust_review(user, client->host);
        return client->certificate_fault != NULL;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        client->is_open = true;
        ask_to_write(client);
        if (client->session.held.callbacks.on_open)
            client->session.held.callbacks.on_open(client->session.held.user);
        return 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_what_is_owed(client);
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return receive(client, data, size);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        return fail_to_connect(client, lws_http_client_http_response(socket), data);
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        return client->is_open ? fail(client, "the server closed the connection", true)
                               : fail_to_connect(client, 0, NULL);
    default:
        return 0;
    }
}

cc_client_hub *cc_client_hub_create(struct uv_loop_s *loop, cc_wire_error *error)
{
    static const struct lws_protocols protocols[] = {
        {.name = CC_WIRE_SUBPROTOCOL, .callback = on_event, .rx_buffer_size = READ_BYTES},
        {0},
    };
    cc_client_hub *hub = calloc(1, sizeof *hub);
    if (hub)
        *hub =
            (cc_client_hub){.loops = {loop}, .decoder = cc_wire_decoder_create(), .outbox.headroom = LWS_PRE};
    if (!hub || !hub->decoder || !cc_client_trust_init(&hub->trust)) {
        if (hub)
            cc_client_hub_free(hub);
        cc_wire_fail(error, "out of memory");
        return NULL;
    }
    const struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT,
        .provided_client_ssl_ctx = hub->trust.context,
        .foreign_loops = hub->loops,
        .pcontext = &hub->context,
        .pt_serv_buf_size = READ_BYTES,
        .http_proxy_address = "", /* else it obeys http_proxy but not no_proxy, even for loopback */
        .uid = -1,
        .gid = -1,
    };
    lws_set_log_level(0, NULL);
    hub->context = lws_create_context(&info);
    if (hub->context)
        return hub;
    cc_client_hub_free(hub);
    cc_wire_fail(error,
                 "libwebsockets did not start; is its libuv plugin (libwebsockets-evlib-uv) installed?");
    return NULL;
}

void cc_client_hub_close(cc_client_hub *hub)
{
    lws_context_destroy(hub->context);
}

void cc_client_hub_free(cc_client_hub *hub)
{
    /* On a caller's loop, the first call only closes the handles, and a second one frees the memory. */
    if (hub->context)
        lws_context_destroy(hub->context);
    cc_client_trust_free(&hub->trust);
    cc_wire_decoder_free(hub->decoder);
    cc_wire_buffer_free(&hub->outbox);
    free(hub);
}

cc_client *cc_client_connect(cc_client_hub *hub, const char *url, const cc_wire_settings *settings,
                             const cc_client_callbacks *callbacks, void *user, cc_wire_error *error)
{
    cc_stream_url stream;
    if (!cc_stream_url_of(url, &stream, error) ||
        (stream.is_secure && !cc_client_trust_load(&hub->trust, error)))
        return NULL;
    cc_client *client = calloc(1, sizeof *client);
    if (!client) {
        cc_wire_fail(error, "out of memory");
        return NULL;
    }
    client->hub = hub;
    memcpy(client->host, stream.host, sizeof stream.host);
    memcpy(client->authority, stream.authority, sizeof stream.authority);
    cc_client_session_init(&client->session, settings, callbacks, user);
    memcpy(client->session.token, stream.token, sizeof stream.token);
    const struct lws_client_connect_info info = {
        .context = hub->context,
        .address = stream.host,
        .port = stream.port,
        .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (stream.is_secure ? LCCSCF_USE_SSL : 0),
        .path = stream.path,
        .host = stream.authority,
        .protocol = CC_WIRE_SUBPROTOCOL,
        .alpn = "http/1.1",
        .opaque_user_data = client,
    };
    struct lws *socket = lws_client_connect_via_info(&info);
    if (socket && !client->is_over) {
        client->socket = socket;
        client->is_announced = true;
        return client;
    }
    client->socket = NULL;
    if (!client->is_over)
        fail_to_connect(client, 0, NULL);
    *error = client->reason;
    cc_client_free(client);
    return NULL;
}

void cc_client_free(cc_client *client)
{
    if (!client)
        return;
    if (client->socket) {
        lws_set_opaque_user_data(client->socket, NULL);
        /* An open socket says goodbye when it can next write. The timeout ends any other. */
        ask_to_write(client);
        lws_set_timeout(client->socket, PENDING_TIMEOUT_USER_OK, 1);
    }
    cc_client_session_free(&client->session);
    cc_wire_buffer_free(&client->inbox);
    free(client);
}

void cc_client_set_settings(cc_client *client, const cc_wire_settings *settings)
{
    cc_client_session_set_settings(&client->session, settings);
    ask_to_write(client);
}

void cc_client_ping(cc_client *client)
{
    client->session.owes_ping = true;
    ask_to_write(client);
}

uint32_t cc_client_set_camera(cc_client *client, const cc_wire_pose *pose, const uint32_t size[2],
                              const double gaze[2])
{
    ask_to_write(client);
    return cc_client_session_set_camera(&client->session, pose, size, gaze);
}

bool cc_client_set_clock(cc_client *client, const cc_wire_clock *clock)
{
    ask_to_write(client);
    return cc_client_session_set_clock(&client->session, clock);
}

bool cc_client_set_inspection(cc_client *client, const cc_wire_inspection *inspection, cc_wire_error *error)
{
    ask_to_write(client);
    return cc_client_session_set_inspection(&client->session, inspection, error);
}

uint32_t cc_client_pick(cc_client *client, const double origin[3], const double direction[3])
{
    ask_to_write(client);
    return cc_client_session_pick(&client->session, origin, direction);
}

bool cc_client_set_walking(cc_client *client, const double from[3])
{
    ask_to_write(client);
    return cc_client_walking_set(&client->session.walking, from);
}

cc_client_footing cc_client_walk(cc_client *client, const double move[3], bool jumps, double eye[3])
{
    cc_client_footing footing = cc_client_session_walk(&client->session, move, jumps, eye);
    if (client->session.walking.sent != client->session.walking.made)
        ask_to_write(client);
    return footing;
}

bool cc_client_grab(cc_client *client, const double origin[3], const double direction[3])
{
    ask_to_write(client);
    return cc_client_session_grab(&client->session, origin, direction);
}

bool cc_client_throw(cc_client *client, const double direction[3], double speed)
{
    ask_to_write(client);
    return cc_client_session_throw(&client->session, direction, speed);
}

cc_wire_clock cc_client_get_clock(const cc_client *client)
{
    return cc_client_session_get_clock(&client->session);
}

const cc_client_map *cc_client_pose_frames(cc_client *client, double world_seconds)
{
    return cc_client_frames_pose(&client->session.held.frames, world_seconds);
}

cc_client_state cc_client_get_state(const cc_client *client)
{
    const cc_client_held *held = &client->session.held;
    cc_client_state state = {.welcome = client->session.welcome,
                             .triangles = held->triangles,
                             .memory_bytes = held->memory_bytes,
                             .received_bytes = client->received_bytes};
    state.placements = cc_client_held_placements(held, &state.placement_count);
    return state;
}
