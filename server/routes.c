#include "routes.h"

#include <stdlib.h>
#include <string.h>

#include "assets.h"
#include "connection.h"

cc_response cc_response_of_text(unsigned status, const char *text)
{
    return (cc_response){.status = status,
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
    char value[CC_REQUEST_HEADER_BYTES];
    return strstr(cc_request_header(wsi, header, value), part);
}

static cc_response out_of_memory(void)
{
    return cc_response_of_text(HTTP_STATUS_SERVICE_UNAVAILABLE, CC_OUT_OF_MEMORY_REASON "\n");
}

static cc_response answer_health(struct lws *wsi)
{
    return cc_stage_scene(cc_request_service(wsi)->stage)
               ? cc_response_of_text(HTTP_STATUS_OK, "ok\n")
               : cc_response_of_text(HTTP_STATUS_SERVICE_UNAVAILABLE, "the world is loading\n");
}

static cc_response answer_readiness(struct lws *wsi)
{
    const cc_service *service = cc_request_service(wsi);
    if (service->is_draining)
        return cc_response_of_text(HTTP_STATUS_SERVICE_UNAVAILABLE, "this replica is draining\n");
    if (service->is_catching_up)
        return cc_response_of_text(HTTP_STATUS_SERVICE_UNAVAILABLE,
                                   cc_stage_scene(service->stage)
                                       ? "this replica is catching up\n"
                                       : "this replica is loading the world, and catching up\n");
    return answer_health(wsi);
}

static cc_response answer_metrics(struct lws *wsi)
{
    char *text = cc_metrics_describe(cc_request_service(wsi));
    if (!text)
        return out_of_memory();
    cc_response answer = cc_response_of_text(HTTP_STATUS_OK, text);
    answer.content_type = "text/plain; version=0.0.4; charset=utf-8";
    answer.owned = text;
    return answer;
}

static cc_response answer_stream(struct lws *wsi)
{
    (void)wsi;
    return cc_response_of_text(HTTP_STATUS_BAD_REQUEST,
                               "open this as a WebSocket, with the subprotocol " CC_WIRE_SUBPROTOCOL "\n");
}

typedef struct route {
    const char *path;
    cc_response (*answer)(struct lws *wsi);
    bool takes_any_host; /* for monitors, which use names of their own; such a route must tell nothing of the
                            world */
    bool needs_token;
} route;

static const route *find_route(const char *path)
{
    static const route routes[] = {
        {"/healthz", answer_health, .takes_any_host = true},
        {"/readyz", answer_readiness, .takes_any_host = true},
        {"/metrics", answer_metrics, .takes_any_host = true, .needs_token = true},
        {CC_STREAM_PATH, .answer = answer_stream},
    };
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (!strcmp(path, routes[i].path))
            return &routes[i];
    return NULL;
}

static const cc_asset *find_asset(const char *path)
{
    const char *name = strcmp(path, "/") ? path : "/index.html";
    for (const cc_asset *asset = cc_assets; asset->path; asset++)
        if (!strcmp(name, asset->path))
            return asset;
    return NULL;
}

static cc_response answer_asset(struct lws *wsi, const cc_asset *asset)
{
    bool is_cached = header_contains(wsi, WSI_TOKEN_HTTP_IF_NONE_MATCH, asset->etag);
    return (cc_response){.status = is_cached ? HTTP_STATUS_NOT_MODIFIED : HTTP_STATUS_OK,
                         .content_type = content_type_of(asset->path),
                         .header_name = "etag:",
                         .header_value = asset->etag,
                         .body = asset->bytes,
                         .body_bytes = asset->size_bytes};
}

/* A proxy may take the public URL's path off, or leave it on. */
static const char *without_prefix(struct lws *wsi, const char *path)
{
    const char *prefix = cc_request_service(wsi)->access.prefix;
    size_t length = strlen(prefix);
    bool has_prefix = !strncmp(path, prefix, length) && (!path[length] || path[length] == '/');
    return has_prefix && !find_route(path) && !find_asset(path) ? path + length : path;
}

const char *cc_routes_api_path(struct lws *wsi, const char *path)
{
    static const char folder[] = "/api/";
    path = without_prefix(wsi, path);
    return strncmp(path, folder, strlen(folder)) ? NULL : path + strlen(folder);
}

/* The page's links are relative, so its address must end with a slash. */
static cc_response add_last_slash(struct lws *wsi)
{
    char *location = malloc(3 * (CC_ACCESS_URL_BYTES + CC_REQUEST_HEADER_BYTES));
    if (!location)
        return out_of_memory();
    char *end = stpcpy(cc_access_escape(location, cc_request_service(wsi)->access.prefix, "/"), "/");
    char argument[CC_REQUEST_HEADER_BYTES];
    for (int i = 0; lws_hdr_copy_fragment(wsi, argument, sizeof argument, WSI_TOKEN_HTTP_URI_ARGS, i) >= 0;
         i++)
        end = cc_access_escape(stpcpy(end, i ? "&" : "?"), argument, "=,");
    cc_response answer = cc_response_of_text(HTTP_STATUS_FOUND, "");
    answer.header_name = "location:";
    answer.header_value = answer.owned = location;
    return answer;
}

static cc_response ask_for_token(void)
{
    cc_response answer = cc_response_of_text(HTTP_STATUS_UNAUTHORIZED,
                                             "send the view token as \"Authorization: Bearer TOKEN\"\n");
    answer.header_name = "www-authenticate:";
    answer.header_value = "Bearer";
    return answer;
}

cc_response cc_routes_answer(struct lws *wsi, const char *path)
{
    path = without_prefix(wsi, path);
    const route *found = find_route(path);
    if (!(found && found->takes_any_host) && !cc_request_check_host(wsi))
        return cc_response_of_text(HTTP_STATUS_FORBIDDEN, "this server does not know that name; open it by "
                                                          "its IP address, or start it with --public-url\n");
    if (found)
        return found->needs_token && !cc_request_check_bearer(wsi) ? ask_for_token() : found->answer(wsi);
    if (!*path)
        return add_last_slash(wsi);
    const cc_asset *asset = find_asset(path);
    return asset ? answer_asset(wsi, asset) : cc_response_of_text(HTTP_STATUS_NOT_FOUND, "not found\n");
}

unsigned cc_routes_judge_upgrade(struct lws *wsi)
{
    char path[CC_REQUEST_HEADER_BYTES];
    if (!cc_request_check_host(wsi) || !cc_request_check_origin(wsi))
        return HTTP_STATUS_FORBIDDEN;
    if (strcmp(without_prefix(wsi, cc_request_header(wsi, WSI_TOKEN_GET_URI, path)), CC_STREAM_PATH) != 0)
        return HTTP_STATUS_NOT_FOUND;
    return header_contains(wsi, WSI_TOKEN_PROTOCOL, CC_WIRE_SUBPROTOCOL) ? 0 : HTTP_STATUS_BAD_REQUEST;
}
