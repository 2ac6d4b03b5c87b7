#include "http.h"

#include <string.h>
#include <strings.h>

#include "assets.h"
#include "connection.h"
#include "service.h"

enum { CHUNK_BYTES = 16384, CLOSE = -1 };

typedef struct response {
    unsigned status;
    const char *content_type, *etag;
    const unsigned char *body; /* what is still to be written; it lasts as long as the program */
    size_t body_bytes;
    bool ends_connection;
} response;

static response plain_text(unsigned status, const char *text)
{
    return (response){.status = status,
                      .content_type = "text/plain; charset=utf-8",
                      .body = (const unsigned char *)text,
                      .body_bytes = strlen(text)};
}

static const char *content_type_of(const char *path)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".mjs", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".json", "application/json"},
        {".webmanifest", "application/manifest+json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".ico", "image/x-icon"},
        {".woff2", "font/woff2"},
        {".glsl", "text/plain; charset=utf-8"},
        {".vert", "text/plain; charset=utf-8"},
        {".frag", "text/plain; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof types / sizeof *types; i++)
        if (!strcmp(extension, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

static bool header_contains(struct lws *wsi, enum lws_token_indexes header, const char *part)
{
    char value[512];
    return lws_hdr_copy(wsi, value, sizeof value, header) > 0 && strstr(value, part);
}

static response route(struct lws *wsi, const char *path)
{
    const cc_service *service = lws_context_user(lws_get_context(wsi));
    if (!strcmp(path, "/healthz"))
        return service->scene ? plain_text(HTTP_STATUS_OK, "ok\n")
                              : plain_text(HTTP_STATUS_SERVICE_UNAVAILABLE, "the world is loading\n");
    if (!strcmp(path, CC_STREAM_PATH))
        return plain_text(HTTP_STATUS_BAD_REQUEST,
                          "open this as a WebSocket, with the subprotocol " CC_WIRE_SUBPROTOCOL "\n");
    const char *name = strcmp(path, "/") ? path : "/index.html";
    for (const cc_asset *asset = cc_assets; asset->path; asset++) {
        if (strcmp(name, asset->path) != 0)
            continue;
        bool is_cached = header_contains(wsi, WSI_TOKEN_HTTP_IF_NONE_MATCH, asset->etag);
        return (response){.status = is_cached ? HTTP_STATUS_NOT_MODIFIED : HTTP_STATUS_OK,
                          .content_type = content_type_of(name),
                          .etag = asset->etag,
                          .body = asset->bytes,
                          .body_bytes = asset->size_bytes};
    }
    return plain_text(HTTP_STATUS_NOT_FOUND, "not found\n");
}

static bool write_headers(struct lws *wsi, const response *answer, bool has_body)
{
    const char *const headers[][2] = {
        {"cache-control:", "no-cache"},
        {"x-content-type-options:", "nosniff"},
        {"etag:", answer->etag},
        {"allow:", answer->status == HTTP_STATUS_METHOD_NOT_ALLOWED ? "GET, HEAD" : NULL},
        {"connection:", answer->ends_connection ? "close" : NULL},
    };
    unsigned char buffer[LWS_PRE + 1024], *start = buffer + LWS_PRE, *at = start,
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

static int go_on(struct lws *wsi, const response *answer)
{
    if (answer->body_bytes) {
        lws_callback_on_writable(wsi);
        return 0;
    }
    return answer->ends_connection || lws_http_transaction_completed(wsi) ? CLOSE : 0;
}

static int on_request(struct lws *wsi, response *answer, const char *path)
{
    bool is_get = lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI) > 0;
    if (is_get || lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) > 0) {
        *answer = route(wsi, path);
    } else {
        /* Closing spares us the request's body. */
        *answer = plain_text(HTTP_STATUS_METHOD_NOT_ALLOWED, "");
        answer->ends_connection = true;
    }
    bool has_body = is_get && answer->status != HTTP_STATUS_NOT_MODIFIED && answer->body_bytes;
    if (!write_headers(wsi, answer, has_body))
        return CLOSE;
    if (!has_body)
        answer->body_bytes = 0;
    return go_on(wsi, answer);
}

static int on_writable(struct lws *wsi, response *answer)
{
    if (!answer || !answer->body_bytes)
        return 0;
    unsigned char buffer[LWS_PRE + CHUNK_BYTES];
    size_t size_bytes = answer->body_bytes < CHUNK_BYTES ? answer->body_bytes : CHUNK_BYTES;
    memcpy(buffer + LWS_PRE, answer->body, size_bytes);
    answer->body += size_bytes;
    answer->body_bytes -= size_bytes;
    if (lws_write(wsi, buffer + LWS_PRE, size_bytes,
                  answer->body_bytes ? LWS_WRITE_HTTP : LWS_WRITE_HTTP_FINAL) < 0)
        return CLOSE;
    return go_on(wsi, answer);
}

/* Returns 0 to let the upgrade go ahead. */
static int on_upgrade(struct lws *wsi, const char *protocol)
{
    if (strcasecmp(protocol, "websocket") != 0)
        return 0;
    char path[sizeof CC_STREAM_PATH];
    bool is_stream =
        lws_hdr_copy(wsi, path, sizeof path, WSI_TOKEN_GET_URI) > 0 && !strcmp(path, CC_STREAM_PATH);
    if (is_stream && header_contains(wsi, WSI_TOKEN_PROTOCOL, CC_WIRE_SUBPROTOCOL))
        return 0;
    response refusal = plain_text(is_stream ? HTTP_STATUS_BAD_REQUEST : HTTP_STATUS_NOT_FOUND, "");
    refusal.ends_connection = true;
    write_headers(wsi, &refusal, false);
    return CLOSE;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size_bytes)
{
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return on_request(wsi, user, in);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return on_writable(wsi, user);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return on_upgrade(wsi, in);
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return CLOSE; /* a WebSocket that names this protocol instead of the stream's */
    default:
        return lws_callback_http_dummy(wsi, reason, user, in, size_bytes);
    }
}

struct lws_protocols cc_http_protocol(void)
{
    return (struct lws_protocols){.name = "http",
                                  .callback = on_event,
                                  .per_session_data_size = sizeof(response),
                                  .tx_packet_size = CHUNK_BYTES};
}
