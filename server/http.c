#include "http.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "admission.h"
#include "api.h"

enum {
    CHUNK_BYTES = 16384,
    /* A browser opens six for the page's files, and one for the stream. */
    SOCKETS_PER_VIEWER = 8,
    CHECK_US = 50000,
    CLOSE = -1,
};

typedef struct exchange {
    cc_call *call; /* of the API, until it is answered */
    cc_response answer;
    cc_drain *drain; /* set while a drain would wait for this answer */
    bool has_whole_body, is_answering;
} exchange;

static void release(exchange *current)
{
    if (!current)
        return;
    if (current->drain)
        current->drain->open_count--;
    cc_call_end(current->call);
    free(current->answer.owned);
    *current = (exchange){0};
}

static bool write_headers(struct lws *wsi, const cc_response *answer, bool has_body)
{
    const char *const headers[][2] = {
        {"cache-control:", "no-cache"},
        {"x-content-type-options:", "nosniff"},
        {answer->header_name, answer->header_value},
        {"connection:", answer->ends_connection ? "close" : NULL},
    };
    unsigned char buffer[LWS_PRE + CHUNK_BYTES], *start = buffer + LWS_PRE, *at = start,
                                                 *end = buffer + sizeof buffer;
    if (lws_add_http_common_headers(wsi, answer->status, answer->content_type, answer->body_bytes, &at, end))
        return false;
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        if (headers[i][1] && lws_add_http_header_by_name(wsi, (const unsigned char *)headers[i][0],
                                                         (const unsigned char *)headers[i][1],
                                                         (int)strlen(headers[i][1]), &at, end))
            return false;
    return !lws_finalize_http_header(wsi, &at, end) &&
           lws_write(wsi, start, (size_t)(at - start),
                     LWS_WRITE_HTTP_HEADERS | (has_body ? 0 : LWS_WRITE_H2_STREAM_END)) >= 0;
}

static int go_on(struct lws *wsi, exchange *current)
{
    if (current->answer.body_bytes || lws_partial_buffered(wsi)) {
        if (!current->is_answering)
            lws_set_timer_usecs(wsi, CHECK_US);
        current->is_answering = true;
        lws_callback_on_writable(wsi);
        return 0;
    }
    bool ends_connection = current->answer.ends_connection;
    release(current);
    return ends_connection || lws_http_transaction_completed(wsi) ? CLOSE : 0;
}

static int begin_answer(struct lws *wsi, exchange *current, bool is_head)
{
    cc_response *answer = &current->answer;
    bool has_body = !is_head && answer->status != HTTP_STATUS_NOT_MODIFIED && answer->body_bytes;
    if (!write_headers(wsi, answer, has_body))
        return CLOSE;
    if (!has_body)
        answer->body_bytes = 0;
    return go_on(wsi, current);
}

static bool announces_body(struct lws *wsi)
{
    char value[CC_REQUEST_HEADER_BYTES];
    cc_request_header(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH, value);
    return value[strspn(value, "0")] != '\0';
}

static int on_request(struct lws *wsi, exchange *current, const char *path)
{
    release(current);
    cc_response *answer = &current->answer;
    bool is_head = lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) > 0;
    const char *api_path = cc_routes_api_path(wsi, path);
    cc_drain *drain = &cc_request_service(wsi)->drain;
    if (api_path && drain->refuses_calls) {
        *answer = cc_refusal_of(HTTP_STATUS_SERVICE_UNAVAILABLE, CC_DRAINING_REASON "; try again");
    } else if (api_path) {
        /* A GET may be waiting for an event, and is safe to repeat. */
        if (!lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI)) {
            current->drain = drain;
            drain->open_count++;
        }
        if ((current->call = cc_call_begin(wsi, api_path, answer)))
            return 0;
    } else if (is_head || lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI) > 0) {
        *answer = cc_routes_answer(wsi, path);
        /* libwebsockets can loop for ever while it skips a body. */
        answer->ends_connection |= announces_body(wsi);
    } else {
        /* Closing spares us the request's body. */
        *answer = cc_response_of_text(HTTP_STATUS_METHOD_NOT_ALLOWED, "");
        answer->header_name = "allow:";
        answer->header_value = "GET, HEAD";
        answer->ends_connection = true;
    }
    return begin_answer(wsi, current, is_head);
}

static int on_body(const exchange *current, const void *bytes, size_t size_bytes)
{
    return !current || !current->call || cc_call_receive(current->call, bytes, size_bytes) ? 0 : CLOSE;
}

/* If more follows a body before it is answered, libwebsockets reports its end again and again, without ever
 * returning to the loop. */
static int on_body_end(exchange *current)
{
    if (!current || current->has_whole_body)
        return CLOSE;
    current->has_whole_body = true;
    return 0;
}

static int on_writable(struct lws *wsi, exchange *current)
{
    if (current && current->call && cc_call_take_answer(current->call, &current->answer)) {
        cc_call_end(current->call);
        current->call = NULL;
        return begin_answer(wsi, current, false);
    }
    if (!current || !current->is_answering)
        return 0;
    cc_response *answer = &current->answer;
    if (!answer->body_bytes)
        return go_on(wsi, current);
    unsigned char buffer[LWS_PRE + CHUNK_BYTES];
    size_t size_bytes = answer->body_bytes < CHUNK_BYTES ? answer->body_bytes : CHUNK_BYTES;
    memcpy(buffer + LWS_PRE, answer->body, size_bytes);
    answer->body += size_bytes;
    answer->body_bytes -= size_bytes;
    if (lws_write(wsi, buffer + LWS_PRE, size_bytes,
                  answer->body_bytes ? LWS_WRITE_HTTP : LWS_WRITE_HTTP_FINAL) < 0)
        return CLOSE;
    return go_on(wsi, current);
}

/* Until an answer has gone, libwebsockets polls for input that it does not read, and it cannot write with
 * polling off. So the loop spins while a client that is not reading has hung up or sent more. */
static int on_check(struct lws *wsi, const exchange *current)
{
    if (!current || !current->is_answering)
        return 0;
    struct pollfd state = {lws_get_socket_fd(wsi), POLLIN | POLLOUT, 0};
    /* Asked to close it, libwebsockets would first wait to send what it holds. */
    if (poll(&state, 1, 0) > 0 && state.revents == POLLIN)
        shutdown(state.fd, SHUT_RDWR);
    lws_set_timer_usecs(wsi, CHECK_US);
    return 0;
}

/* Returns 0 to let the request go ahead. */
static int on_upgrade(struct lws *wsi, char *protocol)
{
    if (strcasecmp(protocol, "websocket") != 0) {
        /* Streams over HTTP/2 would not pass through here. libwebsockets has no switch for h2c, but stays
         * with HTTP/1.1 if it no longer finds the word. */
        protocol[0] = '\0';
        return 0;
    }
    cc_response refusal = cc_response_of_text(cc_routes_judge_upgrade(wsi), "");
    if (!refusal.status)
        return 0;
    refusal.ends_connection = true;
    write_headers(wsi, &refusal, false);
    return CLOSE;
}

static void forget_peer(cc_service *service, cc_peer *peer)
{
    if (peer)
        cc_tally_remove(&service->census.sockets, peer);
    free(peer);
}

void cc_http_adopt(struct lws_vhost *host, cc_service *service, int socket)
{
    cc_peer *peer = malloc(sizeof *peer);
    bool is_known = peer && cc_census_identify(&service->census, socket, peer);
    if (!is_known || !cc_tally_add(&service->census.sockets, peer,
                                   SOCKETS_PER_VIEWER * service->options->limits.viewers_per_address)) {
        service->metrics.refusals[CC_CAUSE_ADDRESS] += is_known;
        free(peer);
        close(socket);
        return;
    }
    /* On failure this closes the socket itself. */
    struct lws *wsi = lws_adopt_socket_vhost(host, socket);
    if (wsi)
        lws_set_opaque_user_data(wsi, peer);
    else
        forget_peer(service, peer);
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size_bytes)
{
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return on_request(wsi, user, in);
    case LWS_CALLBACK_HTTP_BODY:
        return on_body(user, in, size_bytes);
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: /* the default would answer by itself */
        return on_body_end(user);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return on_writable(wsi, user);
    case LWS_CALLBACK_TIMER:
        return on_check(wsi, user);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return on_upgrade(wsi, in);
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return CLOSE; /* a WebSocket that names this protocol instead of the stream's */
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP:
        release(user);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY: /* streams end here too */
        forget_peer(cc_request_service(wsi), lws_get_opaque_user_data(wsi));
        lws_set_opaque_user_data(wsi, NULL);
        return 0;
    default:
        return lws_callback_http_dummy(wsi, reason, user, in, size_bytes);
    }
}

struct lws_protocols cc_http_protocol(void)
{
    return (struct lws_protocols){.name = "http",
                                  .callback = on_event,
                                  .per_session_data_size = sizeof(exchange),
                                  .tx_packet_size = CHUNK_BYTES};
}
