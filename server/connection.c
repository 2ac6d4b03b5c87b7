#include "connection.h"

#include <inttypes.h>
#include <stdarg.h>

#include "clock.h"
#include "log.h"
#include "request.h"
#include "session.h"

enum {
    MOST_WAITING_PONGS = 8,
    RECEIVE_CHUNK_BYTES = 1024,
    /* libwebsockets copies and queues whatever a write has beyond this, even if the socket had room. */
    SEND_CHUNK_BYTES = 1 << 20,
    /* How long a client that has stopped reading has to collect its `error`. */
    FAREWELL_SECONDS = 10,
    LINGER_MICROSECONDS = 250000,
    /* When a link comes back, all that queued up behind it arrives at once. */
    BURST_SECONDS = 10,
    CLOSE = -1,
};

typedef enum state { STATE_NEW, STATE_STREAMING, STATE_OWES_ERROR, STATE_CLOSING } state;

/* libwebsockets owns this memory, and zeroes it. */
typedef struct connection {
    struct lws *wsi;
    cc_service *service;
    cc_session *session; /* from the hello until a refusal */
    state state;
    const cc_limits *limits;
    cc_peer peer;
    double opened_seconds;
    double paid_seconds; /* when the messages so far would have ended, at the highest rate allowed */
    uint64_t sent_bytes;
    cc_wire_buffer received, outgoing;
    uint64_t pings, pongs; /* a client that pings without reading is answered only its latest few */
    double ping_times[MOST_WAITING_PONGS];
    cc_wire_error refusal;
    bool may_retry, has_said_hello;
    cc_waiter handover;
} connection;

static void end_session(connection *self)
{
    if (!self->session)
        return;
    cc_waiter_cancel(&self->handover);
    cc_session_close(self->session);
    self->session = NULL;
    cc_tally_remove(&self->service->census.viewers, &self->peer);
    cc_log_event(CC_LOG_INFO, "left", self->peer.name, "after %.1f s and %" PRIu64 " bytes",
                 cc_clock_seconds() - self->opened_seconds, self->sent_bytes);
}

/* Sends the refusal as an `error` and then closes. Whatever else the client says is ignored. */
static void dismiss(connection *self, bool may_retry)
{
    self->may_retry = may_retry;
    self->state = STATE_OWES_ERROR;
    end_session(self);
    lws_set_timeout(self->wsi, PENDING_TIMEOUT_USER_OK, FAREWELL_SECONDS);
    lws_callback_on_writable(self->wsi);
}

static void hand_back(void *context)
{
    connection *self = context;
    cc_wire_fail(&self->refusal, CC_DRAINING_REASON);
    dismiss(self, true);
}

__attribute__((format(printf, 3, 4))) static void refuse(connection *self, cc_cause cause, const char *format,
                                                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->refusal.message, sizeof self->refusal.message, format, arguments);
    va_end(arguments);
    cc_metrics_note_refusal(&self->service->metrics, cause, self->peer.name, self->refusal.message);
    dismiss(self, cause == CC_CAUSE_VIEWERS || cause == CC_CAUSE_ADDRESS || cause == CC_CAUSE_TIMEOUT ||
                      cause == CC_CAUSE_SERVER);
}

static void on_notice(void *context)
{
    connection *self = context;
    const char *failure = cc_session_failure(self->session);
    if (failure)
        refuse(self, CC_CAUSE_SERVER, "%s", failure);
    else
        lws_callback_on_writable(self->wsi);
}

static void admit(connection *self, cc_wire_text name)
{
    cc_tally *viewers = &self->service->census.viewers;
    if (viewers->total >= self->limits->viewers) {
        refuse(self, CC_CAUSE_VIEWERS, "the server is full: its limit on viewers is %" PRIu64,
               self->limits->viewers);
    } else if (!cc_tally_add(viewers, &self->peer, self->limits->viewers_per_address)) {
        refuse(self, CC_CAUSE_ADDRESS, "too many viewers share this address: the limit is %" PRIu64,
               self->limits->viewers_per_address);
    } else if (!(self->session = cc_session_create(self->service, name, LWS_PRE, on_notice, self))) {
        cc_tally_remove(viewers, &self->peer);
        refuse(self, CC_CAUSE_SERVER, CC_OUT_OF_MEMORY_REASON);
    } else {
        cc_log_event(CC_LOG_INFO, "joined", self->peer.name, "%" PRIu64 " viewing", viewers->total);
        self->state = STATE_STREAMING;
        self->handover = (cc_waiter){hand_back, .context = self};
        cc_waiter_add(&self->service->drain.viewers, &self->handover, 0);
        lws_callback_on_writable(self->wsi);
    }
}

static void on_hello(connection *self, cc_wire_text token, cc_wire_text name)
{
    self->service->drain.open_count += !self->has_said_hello;
    self->has_said_hello = true;
    if (self->session)
        refuse(self, CC_CAUSE_PROTOCOL, "hello may be sent only once");
    else if (!cc_access_allows_token(&self->service->access, token.bytes, (size_t)token.size))
        refuse(self, CC_CAUSE_TOKEN, "%s; ask for the whole link",
               token.size ? "the view token is wrong" : "this world needs a view token");
    else if (!cc_stage_scene(self->service->stage))
        refuse(self, CC_CAUSE_SERVER, "the world is still loading");
    else if (self->service->is_draining)
        refuse(self, CC_CAUSE_SERVER, CC_DRAINING_REASON);
    else
        admit(self, name);
}

static void on_camera(connection *self, const cc_wire_camera *camera)
{
    cc_view view = cc_translate_camera(camera);
    cc_error error;
    if ((uint64_t)view.width * view.height > self->limits->pixels)
        refuse(self, CC_CAUSE_SIZE,
               "a screen of %" PRIu32 "x%" PRIu32 " is over this server's limit of %" PRIu64 " pixels",
               view.width, view.height, self->limits->pixels);
    else if (!cc_camera_check(&view.camera, &error))
        refuse(self, CC_CAUSE_PROTOCOL, "%s", error.message);
    else
        cc_session_set_view(self->session, &view);
}

static void on_settings(connection *self, const cc_wire_settings *wire)
{
    cc_view_settings settings = cc_translate_settings(wire);
    /* The default budget is nobody's choice, so a low limit cuts it rather than shut everyone out. */
    bool is_default = wire->triangles == cc_wire_profile_settings(CC_WIRE_DESKTOP).triangles;
    if (wire->triangles > self->limits->triangles && !is_default)
        refuse(self, CC_CAUSE_SIZE,
               "a budget of %" PRIu64 " triangles is over this server's limit of %" PRIu64, wire->triangles,
               self->limits->triangles);
    else
        cc_session_set_settings(self->session, &settings);
}

static void on_inspect(connection *self, const cc_wire_inspection *wire)
{
    cc_inspection inspection = cc_translate_inspection(wire);
    if (!cc_session_set_inspection(self->session, &inspection))
        refuse(self, CC_CAUSE_SERVER, CC_OUT_OF_MEMORY_REASON);
}

static void on_walk(connection *self, const cc_wire_walk *walk)
{
    if (!cc_session_walk(self->session, walk))
        refuse(self, CC_CAUSE_SERVER, CC_OUT_OF_MEMORY_REASON);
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
        refuse(self, CC_CAUSE_PROTOCOL, "%s", error.message);
    else if (message.type == CC_WIRE_HELLO)
        on_hello(self, message.token, message.name);
    else if (!self->session)
        refuse(self, CC_CAUSE_PROTOCOL, "the first message must be hello");
    else if (message.type == CC_WIRE_CAMERA)
        on_camera(self, &message.camera);
    else if (message.type == CC_WIRE_SETTINGS)
        on_settings(self, &message.settings);
    else if (message.type == CC_WIRE_CLOCK)
        cc_session_set_clock(self->session, &message.clock);
    else if (message.type == CC_WIRE_INSPECT)
        on_inspect(self, &message.inspection);
    else if (message.type == CC_WIRE_PICK)
        cc_session_pick(self->session, &message.pick);
    else if (message.type == CC_WIRE_GRAB)
        cc_session_grab(self->session, &message.grab);
    else if (message.type == CC_WIRE_THROW)
        cc_session_throw(self->session, &message.toss);
    else if (message.type == CC_WIRE_WALK)
        on_walk(self, &message.walk);
    else if (message.type == CC_WIRE_PING)
        on_ping(self, message.ping_time);
    else if (message.type == CC_WIRE_ACK && !cc_session_acknowledge(self->session, message.acked_update))
        refuse(self, CC_CAUSE_PROTOCOL, "an ack names an update that has not been sent");
}

/* Each fragment counts, and each chunk of a long one, so this bounds the bytes too. */
static bool is_within_rate(connection *self)
{
    double now_seconds = cc_clock_seconds();
    self->paid_seconds = fmax(self->paid_seconds, now_seconds) + 1.0 / self->limits->messages_per_second;
    return self->paid_seconds <= now_seconds + BURST_SECONDS;
}

static void on_fragment(connection *self, const void *bytes, size_t size_bytes)
{
    if (self->state >= STATE_OWES_ERROR)
        return;
    self->service->metrics.received_bytes += size_bytes;
    if (!is_within_rate(self)) {
        refuse(self, CC_CAUSE_RATE, "too many messages: this server's limit is %" PRIu64 " a second",
               self->limits->messages_per_second);
    } else if (!lws_frame_is_binary(self->wsi)) {
        refuse(self, CC_CAUSE_PROTOCOL, "messages must be binary, not text");
    } else if (self->received.size + size_bytes > CC_WIRE_MAX_MESSAGE_BYTES) {
        refuse(self, CC_CAUSE_SIZE, "a message may be at most %d bytes long", CC_WIRE_MAX_MESSAGE_BYTES);
    } else if (size_bytes && !cc_wire_buffer_append(&self->received, bytes, size_bytes)) {
        refuse(self, CC_CAUSE_SERVER, CC_OUT_OF_MEMORY_REASON);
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
    self->sent_bytes += message->size;
    self->service->metrics.sent_bytes += message->size;
    lws_callback_on_writable(self->wsi);
    return 0;
}

static int write_message(connection *self, cc_wire_message message)
{
    return cc_wire_encode(&message, &self->outgoing) ? write_bytes(self, &self->outgoing) : CLOSE;
}

static int write_stream(connection *self)
{
    cc_wire_buffer *message = cc_session_take_message(self->session);
    if (message)
        return write_bytes(self, message);
    if (self->pongs < self->pings) {
        double time = self->ping_times[self->pongs++ % MOST_WAITING_PONGS];
        return write_message(self, (cc_wire_message){CC_WIRE_PONG, .ping_time = time});
    }
    cc_wire_buffer *update = cc_session_take_update(self->session);
    self->service->metrics.updates += update != NULL;
    return update ? write_bytes(self, update) : 0;
}

static int on_writable(connection *self)
{
    switch (self->state) {
    case STATE_STREAMING:
        return write_stream(self);
    case STATE_OWES_ERROR:
        self->state = STATE_CLOSING;
        return write_message(
            self, (cc_wire_message){CC_WIRE_ERROR,
                                    .error = {cc_wire_text_of(self->refusal.message), self->may_retry}});
    case STATE_CLOSING:
        /* On libuv, libwebsockets skips the closing handshake if told to close here, but not from its timer.
         * The wait lets the client's last messages in: closing with some unread resets the connection, and
         * the client loses the reason. */
        lws_set_timer_usecs(self->wsi, LINGER_MICROSECONDS);
        return 0;
    default:
        return 0;
    }
}

static int on_timer(connection *self)
{
    if (self->state == STATE_NEW)
        refuse(self, CC_CAUSE_TIMEOUT, "no hello came within %" PRIu64 " s", self->limits->handshake_seconds);
    if (self->state != STATE_CLOSING)
        return 0;
    lws_close_reason(
        self->wsi,
        self->may_retry ? LWS_CLOSE_STATUS_UNEXPECTED_CONDITION : LWS_CLOSE_STATUS_POLICY_VIOLATION, NULL, 0);
    return CLOSE;
}

static void on_opened(connection *self, struct lws *wsi)
{
    cc_service *service = cc_request_service(wsi);
    *self = (connection){.wsi = wsi,
                         .service = service,
                         .limits = &service->options->limits,
                         .peer = cc_request_peer(wsi),
                         .opened_seconds = cc_clock_seconds(),
                         .outgoing = {.headroom = LWS_PRE}};
    lws_set_timer_usecs(wsi, (lws_usec_t)self->limits->handshake_seconds * LWS_USEC_PER_SEC);
}

static void on_closed(connection *self)
{
    end_session(self);
    if (self->has_said_hello)
        self->service->drain.open_count--;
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
        on_opened(self, wsi);
    else if (reason == LWS_CALLBACK_RECEIVE)
        on_fragment(self, in, size_bytes);
    else if (reason == LWS_CALLBACK_SERVER_WRITEABLE)
        return on_writable(self);
    else if (reason == LWS_CALLBACK_TIMER)
        return on_timer(self);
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
