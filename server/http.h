/* A socket's life as plain HTTP: it writes the answers that routes.h chooses. */
#ifndef CC_SERVER_HTTP_H
#define CC_SERVER_HTTP_H

#include <libwebsockets.h>

#include "service.h"

/* Takes over an accepted socket. It is closed at once if its address has too many. */
void cc_http_adopt(struct lws_vhost *host, cc_service *service, int socket);

/* Must come first among the context's protocols. */
struct lws_protocols cc_http_protocol(void);

#endif
