#include "connection.h"

#include "session.h"

enum {
    MOST_MESSAGE_BYTES = 65536,
    MOST_WAITING_PONGS = 8,
    RECEIVE_CHUNK_BYTES = 1024,
    /* libwebsockets copies and queues whatever a write has beyond this, even if the socket had room. */
    SEND_CHUNK_BYTES = 1 << 20,
    /* How long a client that has stopped reading has to collect its `error`. */
    FAREWELL_SECONDS = 10,
    CLOSE = -1,
};

typedef enum state { STATE_NEW, STATE_OWES_WELCOME, STATE_STREAMING, STATE_OWES_ERROR, STATE_CLOSING } state;

/* libwebsockets owns this memory, and zeroes it. */
typedef struct connection {
    struct lws *wsi;
    cc_service *service;
    cc_session *session; /* from the hello until a refusal */
    state state;
    cc_wire_buffer received, outgoing;
    uint64_t pings, pongs; /* a client that pings without reading is answered only its latest few */
    double ping_times[MOST_WAITING_PONGS];
    cc_wire_error refusal;
    bool may_retry;
} connection;

static void end_session(connection *self)
{
    cc_session_close(self->session);
    self->session = NULL;
}

/* Sends an `error` and then closes. Whatever else the client says is ignored. */
static void refuse(connection *self, const char *reason, bool may_retry)
{
    cc_wire_fail(&self->refusal, "%s", reason);
    self->may_retry = may_retry;
    self->state = STATE_OWES_ERROR;
    end_session(self);
    lws_set_timeout(self->wsi, PENDING_TIMEOUT_USER_OK, FAREWELL_SECONDS);
    lws_callback_on_writable(self->wsi);
}

static void on_notice(void *context)
{
    connection *self = context;
    const char *failure = cc_session_failure(self->session);
    if (failure)
        refuse(self, failure, true);
    else
        lws_callback_on_writable(self->wsi);
}

static void on_hello(connection *self)
{
    if (self->session) {
        refuse(self, "hello may be sent only once", false);
    } else if (!self->service->scene) {
        refuse(self, "the world is still loading", true);
    } else if (!(self->session = cc_session_create(self->service, LWS_PRE, on_notice, self))) {
        refuse(self, CC_OUT_OF_MEMORY_REASON, true);
    } else {
        self->state = STATE_OWES_WELCOME;
        lws_callback_on_writable(self->wsi);
    }
}

static void on_camera(connection *self, const cc_wire_camera *camera)
{
    cc_view view = cc_translate_camera(camera);
    cc_error error;
    if (cc_camera_check(&view.camera, &error))
        cc_session_set_view(self->session, &view);
    else
        refuse(self, error.message, false);
}

static void on_settings(connection *self, const cc_wire_settings *wire)
{
    cc_view_settings settings = cc_translate_settings(wire);
    cc_session_set_settings(self->session, &settings);
}

static void on_ping(connection *self, double time)
{
    if (self->pings - self->pongs == MOST_WAITING_PONGS)
        self->pongs++;
    self->ping_times[self->pings++ % MOST_WAITING_PONGS] = time;
    lws_callback_on_writable(self->wsi);
}

static void on_message(connection *self)
{
    cc_wire_message message;
    cc_wire_error error;
    if (!cc_wire_decode_from_client(self->service->decoder, self->received.bytes, self->received.size,
                                    &message, &error))
        refuse(self, error.message, false);
    else if (message.type == CC_WIRE_HELLO)
        on_hello(self);
    else if (!self->session)
        refuse(self, "the first message must be hello", false);
    else if (message.type == CC_WIRE_CAMERA)
        on_camera(self, &message.camera);
    else if (message.type == CC_WIRE_SETTINGS)
        on_settings(self, &message.settings);
    else if (message.type == CC_WIRE_PING)
        on_ping(self, message.ping_time);
    else if (message.type == CC_WIRE_ACK && !cc_session_acknowledge(self->session, message.acked_update))
        refuse(self, "an ack names an update that has not been sent", false);
}

static void on_fragment(connection *self, const void *bytes, size_t size_bytes)
{
    if (self->state >= STATE_OWES_ERROR)
        return;
    if (!lws_frame_is_binary(self->wsi)) {
        refuse(self, "messages must be binary, not text", false);
    } else if (self->received.size + size_bytes > MOST_MESSAGE_BYTES) {
        cc_wire_error error;
        cc_wire_fail(&error, "a message may be at most %d bytes long", MOST_MESSAGE_BYTES);
        refuse(self, error.message, false);
    } else if (size_bytes && !cc_wire_buffer_append(&self->received, bytes, size_bytes)) {
        refuse(self, CC_OUT_OF_MEMORY_REASON, true);
    } else if (lws_is_final_fragment(self->wsi) && !lws_remaining_packet_payload(self->wsi)) {
        on_message(self);
        cc_wire_buffer_clear(&self->received);
    }
}

/* libwebsockets keeps what the socket does not take, and calls back only when all of that has left. */
static int write_bytes(connection *self, cc_wire_buffer *message)
{
    if (lws_write(self->wsi, message->bytes, message->size, LWS_WRITE_BINARY) < 0)
        return CLOSE;
    lws_callback_on_writable(self->wsi);
    return 0;
}

static int write_message(connection *self, cc_wire_message message)
{
    return cc_wire_encode(&message, &self->outgoing) ? write_bytes(self, &self->outgoing) : CLOSE;
}

static int write_stream(connection *self)
{
    if (self->pongs < self->pings) {
        double time = self->ping_times[self->pongs++ % MOST_WAITING_PONGS];
        return write_message(self, (cc_wire_message){CC_WIRE_PONG, .ping_time = time});
    }
    cc_wire_buffer *update = cc_session_take_update(self->session);
    return update ? write_bytes(self, update) : 0;
}

static int on_writable(connection *self)
{
    switch (self->state) {
    case STATE_OWES_WELCOME:
        self->state = STATE_STREAMING;
        return write_bytes(self, &self->service->welcome);
    case STATE_STREAMING:
        return write_stream(self);
    case STATE_OWES_ERROR:
        self->state = STATE_CLOSING;
        return write_message(
            self, (cc_wire_message){CC_WIRE_ERROR,
                                    .error = {cc_wire_text_of(self->refusal.message), self->may_retry}});
    case STATE_CLOSING:
        /* On libuv, libwebsockets skips the closing handshake if told to close here, but not from its timer.
         */
        lws_set_timer_usecs(self->wsi, 1);
        return 0;
    default:
        return 0;
    }
}

static int start_closing(connection *self)
{
    lws_close_reason(
        self->wsi,
        self->may_retry ? LWS_CLOSE_STATUS_UNEXPECTED_CONDITION : LWS_CLOSE_STATUS_POLICY_VIOLATION, NULL, 0);
    return CLOSE;
}

static void on_closed(connection *self)
{
    end_session(self);
    cc_wire_buffer_free(&self->received);
    cc_wire_buffer_free(&self->outgoing);
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size_bytes)
{
    connection *self = user;
    if (!self)
        return 0;
    if (reason == LWS_CALLBACK_ESTABLISHED)
        *self = (connection){
            .wsi = wsi, .service = lws_context_user(lws_get_context(wsi)), .outgoing = {.headroom = LWS_PRE}};
    else if (reason == LWS_CALLBACK_RECEIVE)
        on_fragment(self, in, size_bytes);
    else if (reason == LWS_CALLBACK_SERVER_WRITEABLE)
        return on_writable(self);
    else if (reason == LWS_CALLBACK_TIMER)
        return start_closing(self);
    else if (reason == LWS_CALLBACK_CLOSED)
        on_closed(self);
    return 0;
}

struct lws_protocols cc_connection_protocol(void)
{
    return (struct lws_protocols){.name = CC_WIRE_SUBPROTOCOL,
                                  .callback = on_event,
                                  .per_session_data_size = sizeof(connection),
                                  .rx_buffer_size = RECEIVE_CHUNK_BYTES,
                                  .tx_packet_size = SEND_CHUNK_BYTES};
}
