/* The server's end of a stream's WebSocket, as proto/PROTOCOL.md describes it. */
#ifndef CC_SERVER_CONNECTION_H
#define CC_SERVER_CONNECTION_H

#include <libwebsockets.h>

#define CC_STREAM_PATH "/stream"

struct lws_protocols cc_connection_protocol(void);

#endif
