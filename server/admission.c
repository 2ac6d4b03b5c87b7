#include "admission.h"

#include <stdlib.h>
#include <string.h>

#include "json_response.h"

enum { MOST_BODY_BYTES = 4 << 20, MOST_QUERY_BYTES = 64 << 10 };

/* The one for the method, or else any for the path, or NULL. */
static const cc_api_operation *find_operation(const char *path, int method)
{
    static const cc_api_operation operations[] = {
        {"world", "GET", .method = LWSHUMETH_GET},
        {"nodes/", "GET, PUT, DELETE", .method = LWSHUMETH_GET},
        {"nodes/", "GET, PUT, DELETE", LWSHUMETH_PUT, true, .kind = CC_EDIT_PUT},
        {"nodes/", "GET, PUT, DELETE", LWSHUMETH_DELETE, true, .kind = CC_EDIT_DELETE},
        {"pose", "POST", LWSHUMETH_POST, true, .kind = CC_EDIT_POSE},
        {"play", "POST", LWSHUMETH_POST, true, .kind = CC_EDIT_PLAY},
        {"query", "POST", LWSHUMETH_POST, .is_query = true},
        {"events", "GET", LWSHUMETH_GET, .is_report = true},
        {"bodies", "GET", LWSHUMETH_GET, .is_report = true},
        {"bodies/", "GET", LWSHUMETH_GET, .is_report = true},
    };
    const cc_api_operation *found = NULL;
    for (const cc_api_operation *one = operations; one < operations + sizeof operations / sizeof *operations;
         one++) {
        size_t length = strlen(one->path);
        if (!strncmp(path, one->path, length) && (one->path[length - 1] == '/') == (path[length] != '\0') &&
            (!found || one->method == method))
            found = one;
    }
    return found;
}

cc_response cc_refusal_of(unsigned status, const char *cause)
{
    cc_error error;
    cc_fail(&error, "%s", cause);
    cc_response refusal = cc_response_of_error(status, error);
    refusal.ends_connection = true;
    return refusal;
}

static const cc_api_operation *refuse(cc_response *refusal, unsigned status, const char *cause)
{
    *refusal = cc_refusal_of(status, cause);
    return NULL;
}

static bool check_access(struct lws *wsi, bool is_query, cc_response *refusal)
{
    const cc_service *service = cc_request_service(wsi);
    if (!cc_request_check_host(wsi))
        return refuse(refusal, HTTP_STATUS_FORBIDDEN,
                      "this server does not know that name; start it with --public-url");
    /* There may be no token to keep other sites' pages from setting the workers to work. */
    if (is_query && !cc_request_check_origin(wsi))
        return refuse(refusal, HTTP_STATUS_FORBIDDEN, "this server takes no queries from other sites' pages");
    if (!is_query && !service->options->edit_token)
        return refuse(refusal, HTTP_STATUS_FORBIDDEN, "edits are off; start the server with --edit-token");
    if (!(is_query ? cc_request_check_reader(wsi) : cc_request_check_editor(wsi))) {
        refuse(refusal, HTTP_STATUS_UNAUTHORIZED,
               is_query ? "send the view token as \"Authorization: Bearer TOKEN\""
                        : "send the edit token as \"Authorization: Bearer TOKEN\"");
        refusal->header_name = "www-authenticate:";
        refusal->header_value = "Bearer";
        return false;
    }
    if (service->is_catching_up)
        return refuse(refusal, HTTP_STATUS_SERVICE_UNAVAILABLE,
                      "this replica is catching up; nothing was done");
    return cc_stage_scene(service->stage) ||
           refuse(refusal, HTTP_STATUS_SERVICE_UNAVAILABLE, "the world is loading");
}

static bool read_length(struct lws *wsi, const cc_api_operation *asked, size_t *size_bytes,
                        cc_response *refusal)
{
    char value[CC_REQUEST_HEADER_BYTES];
    cc_request_header(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH, value);
    *size_bytes = strtoul(value, NULL, 10);
    bool takes_body = asked->is_query || (asked->is_edit && asked->kind != CC_EDIT_DELETE);
    if (lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_TRANSFER_ENCODING) || value[strspn(value, "0123456789")] ||
        (takes_body && !*value))
        return refuse(refusal, HTTP_STATUS_LENGTH_REQUIRED, "send the body whole, with a Content-Length");
    if (asked->is_query && *size_bytes > MOST_QUERY_BYTES)
        return refuse(refusal, HTTP_STATUS_REQ_ENTITY_TOO_LARGE,
                      "the query is too large: the limit is 64 KiB");
    if (*size_bytes > MOST_BODY_BYTES)
        return refuse(refusal, HTTP_STATUS_REQ_ENTITY_TOO_LARGE, "the body is too large: the limit is 4 MiB");
    return takes_body == (*size_bytes > 0) ||
           refuse(refusal, HTTP_STATUS_BAD_REQUEST,
                  takes_body ? "the body is empty" : "this request takes no body");
}

const cc_api_operation *cc_admit(struct lws *wsi, const char *path, size_t *size_bytes, cc_response *refusal)
{
    char *uri;
    int uri_length, method = lws_http_get_uri_and_method(wsi, &uri, &uri_length);
    const cc_api_operation *asked = find_operation(path, method);
    if (!check_access(wsi, asked && (asked->is_query || asked->is_report), refusal))
        return NULL;
    if (!asked)
        return refuse(refusal, HTTP_STATUS_NOT_FOUND,
                      "the API has /api/nodes/NAME, /api/pose, /api/play, /api/query, /api/events, "
                      "/api/bodies and /api/world");
    if (asked->method != method) {
        refuse(refusal, HTTP_STATUS_METHOD_NOT_ALLOWED, "this path does not take that method");
        refusal->header_name = "allow:";
        refusal->header_value = asked->allowed;
        return NULL;
    }
    const char *name = path + strlen(asked->path);
    /* libwebsockets ends the path at any of these, and what is left may be another node's name. */
    if (*name && ((size_t)uri_length != strlen(uri) || lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_URI_ARGS)))
        return refuse(refusal, HTTP_STATUS_BAD_REQUEST, "in a name, write & as %26, ; as %3B and ? as %3F");
    return read_length(wsi, asked, size_bytes, refusal) ? asked : NULL;
}
