#include "client/lib/failure.h"

#include <libwebsockets.h>
#include <string.h>

/* libwebsockets words a failed connection for its own developers, and differently in each version. */
static const char *explain(const char *detail)
{
    static const char closed[] = "it refused or closed the connection; is it down, or does it want https?";
    static const char *const phrases[][2] = {
        {"getaddrinfo", "no such host"},
        {"ipv6 lws_getaddrinfo", "no such host"},
        {"DNS", "no such host"},
        {"conn fail", "connection refused, or no route to it"},
        {"Unable to connect", "connection refused, or no route to it"},
        {"Closed before conn", closed},
        {"closed before established", closed},
        {"read failed", closed},
        {"Timed out", "it did not answer in time"},
        {"tls", "the TLS handshake failed; does it serve https?"},
        {"SSL", "the TLS handshake failed; does it serve https?"},
    };
    for (size_t i = 0; i < sizeof phrases / sizeof *phrases; i++)
        if (strcasestr(detail, phrases[i][0]))
            return phrases[i][1];
    return detail;
}

bool cc_client_explain_failure(const char *authority, unsigned http_status, const char *detail,
                               cc_wire_error *reason)
{
    if (http_status == HTTP_STATUS_FORBIDDEN)
        cc_wire_fail(reason,
                     "%s does not answer to that address (HTTP status 403); its --public-url must name it",
                     authority);
    else if (http_status >= HTTP_STATUS_INTERNAL_SERVER_ERROR)
        cc_wire_fail(reason, "%s has no server ready (HTTP status %u)", authority, http_status);
    else if (http_status >= HTTP_STATUS_OK)
        cc_wire_fail(reason, "%s has no conicast stream at that URL (HTTP status %u)", authority,
                     http_status);
    else
        cc_wire_fail(reason, "cannot connect to %s: %s", authority,
                     explain(detail ? detail : "Closed before conn"));
    return http_status < HTTP_STATUS_OK || http_status >= HTTP_STATUS_INTERNAL_SERVER_ERROR;
}
