/* Plain HTTP: the page's files and /healthz. It also decides which requests may become streams. */
#ifndef CC_SERVER_HTTP_H
#define CC_SERVER_HTTP_H

#include <libwebsockets.h>

/* Must come first among the context's protocols. */
struct lws_protocols cc_http_protocol(void);

#endif
