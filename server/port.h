/* The listening sockets. They are ours rather than libwebsockets', so that a name can stand for
 * several addresses and a failure can say why. Loop thread only. */
#ifndef CC_SERVER_PORT_H
#define CC_SERVER_PORT_H

#include <uv.h>

#include "base/error.h"

enum { CC_PORT_MOST_SOCKETS = 8 };

/* Takes over a connected, non-blocking socket. */
typedef void cc_accept_function(void *context, int socket);

typedef struct cc_port {
    char url[300]; /* for a browser on this machine */
    int sockets[CC_PORT_MOST_SOCKETS];
    uv_poll_t polls[CC_PORT_MOST_SOCKETS];
    size_t socket_count, poll_count;
    uv_timer_t pause;
    cc_accept_function *accept;
    void *context;
} cc_port;

/* Listens at `address`, which is HOST:PORT or [IPV6]:PORT; port 0 takes a free one. Whatever the
 * result, end with cc_port_close() and keep `port` until the loop has run out. */
bool cc_port_open(cc_port *port, uv_loop_t *loop, const char *address, bool is_secure,
                  cc_accept_function *accept, void *context, cc_error *error);
void cc_port_close(cc_port *port);

#endif
