#include "port.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without this a stalled client hides megabytes of stale updates in the kernel. */
static const int most_unsent_bytes = 16384;
static const uint64_t pause_ms = 100;
static const int accepts_per_turn = 64;

typedef struct endpoint {
    char host[256];
    uint16_t number;
} endpoint;

static bool parse_endpoint(const char *address, endpoint *out, cc_error *error)
{
    const char *colon = strrchr(address, ':'), *host = address;
    size_t length = colon ? (size_t)(colon - address) : 0;
    bool is_bracketed = length >= 2 && host[0] == '[' && host[length - 1] == ']';
    if (is_bracketed) {
        host++;
        length -= 2;
    }
    if (length == 0 || length >= sizeof out->host || (!is_bracketed && memchr(host, ':', length)))
        return cc_fail(
            error,
            "--listen (CONICAST_LISTEN) takes HOST:PORT, such as 0.0.0.0:8080 or [::1]:8080, got \"%s\"",
            address);
    char *end;
    unsigned long number = strtoul(colon + 1, &end, 10);
    if (colon[1] < '0' || colon[1] > '9' || *end || number > UINT16_MAX)
        return cc_fail(error, "--listen (CONICAST_LISTEN) takes a port from 0 to 65535, got \"%s\"",
                       colon + 1);
    memcpy(out->host, host, length);
    out->host[length] = '\0';
    out->number = (uint16_t)number;
    return true;
}

static void set_option(int socket, int level, int name, int value)
{
    /* Each option only tunes a socket that works without it. */
    (void)setsockopt(socket, level, name, &value, sizeof value);
}

/* Returns the socket, or minus the error number. Replaces a `number` of 0 by the port that was given. */
static int listen_at(const struct addrinfo *info, uint16_t *number)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {.v6 = {0}};
    socklen_t size_bytes = info->ai_addrlen;
    if (size_bytes > sizeof address)
        return -EAFNOSUPPORT;
    memcpy(&address, info->ai_addr, size_bytes);
    in_port_t *field = info->ai_family == AF_INET6 ? &address.v6.sin6_port : &address.v4.sin_port;
    *field = htons(*number);

    int fd = socket(info->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    if (info->ai_family == AF_INET6)
        set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(fd, &address.any, size_bytes) || listen(fd, SOMAXCONN) ||
        getsockname(fd, &address.any, &size_bytes)) {
        int cause = errno;
        close(fd);
        return -cause;
    }
    *number = ntohs(*field);
    return fd;
}

/* A hosts file may list one address twice. */
static bool is_repeat(const struct addrinfo *first, const struct addrinfo *info)
{
    for (; first != info; first = first->ai_next)
        if (first->ai_addrlen == info->ai_addrlen && !memcmp(first->ai_addr, info->ai_addr, info->ai_addrlen))
            return true;
    return false;
}

/* Returns 0 or an error number. Addresses that this machine lacks are passed over if another works. */
static int listen_at_all(cc_port *port, const struct addrinfo *first, uint16_t *number)
{
    int cause = EADDRNOTAVAIL;
    for (const struct addrinfo *info = first; info && port->socket_count < CC_PORT_MOST_SOCKETS;
         info = info->ai_next) {
        if (is_repeat(first, info))
            continue;
        int fd = listen_at(info, number);
        if (fd >= 0)
            port->sockets[port->socket_count++] = fd;
        else if (fd == -EADDRNOTAVAIL || fd == -EAFNOSUPPORT)
            cause = -fd;
        else
            return -fd;
    }
    return port->socket_count ? 0 : cause;
}

static void write_url(cc_port *port, const endpoint *where, bool is_secure)
{
    const char *host = where->host;
    if (!strcmp(host, "0.0.0.0"))
        host = "127.0.0.1";
    else if (!strcmp(host, "::"))
        host = "::1";
    snprintf(port->url, sizeof port->url, strchr(host, ':') ? "%s://[%s]:%d/" : "%s://%s:%d/",
             is_secure ? "https" : "http", host, where->number);
}

static void on_readable(uv_poll_t *poll, int status, int events);

static void start_accepting(uv_timer_t *pause)
{
    cc_port *port = pause->data;
    for (size_t i = 0; i < port->poll_count; i++)
        uv_poll_start(&port->polls[i], UV_READABLE, on_readable);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    cc_port *port = poll->data;
    for (int i = 0; i < accepts_per_turn; i++) {
        int fd = accept4(port->sockets[poll - port->polls], NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0) {
            /* Out of descriptors, the socket stays readable and the loop would spin. */
            if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) {
                uv_poll_stop(poll);
                uv_timer_start(&port->pause, start_accepting, pause_ms, 0);
            }
            return;
        }
        set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
        set_option(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, most_unsent_bytes);
        port->accept(port->context, fd);
    }
}

bool cc_port_open(cc_port *port, uv_loop_t *loop, const char *address, bool is_secure,
                  cc_accept_function *accept, void *context, cc_error *error)
{
    *port = (cc_port){.accept = accept, .context = context};
    uv_timer_init(loop, &port->pause);
    port->pause.data = port;

    endpoint where = {0};
    if (!parse_endpoint(address, &where, error))
        return false;
    struct addrinfo *found;
    int cause = getaddrinfo(where.host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (cause)
        return cc_fail(error, "cannot listen on %s: %s", address, gai_strerror(cause));
    cause = listen_at_all(port, found, &where.number);
    freeaddrinfo(found);
    while (!cause && port->poll_count < port->socket_count) {
        cause = -uv_poll_init_socket(loop, &port->polls[port->poll_count], port->sockets[port->poll_count]);
        if (!cause)
            port->polls[port->poll_count++].data = port;
    }
    if (cause)
        return cc_fail(error, "cannot listen on %s: %s%s", address, uv_strerror(-cause),
                       cause == EADDRINUSE ? "; choose another port with --listen" : "");
    write_url(port, &where, is_secure);
    start_accepting(&port->pause);
    return true;
}

void cc_port_close(cc_port *port)
{
    uv_close((uv_handle_t *)&port->pause, NULL);
    for (size_t i = 0; i < port->poll_count; i++)
        uv_close((uv_handle_t *)&port->polls[i], NULL);
    for (size_t i = 0; i < port->socket_count; i++)
        close(port->sockets[i]);
}
