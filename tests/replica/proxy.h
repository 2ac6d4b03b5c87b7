/* The real HAProxy on 127.0.0.1, with docker/haproxy.cfg. Only its addresses are changed. */
#ifndef TESTS_REPLICA_PROXY_H
#define TESTS_REPLICA_PROXY_H

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "rig.h"
#include "server/peer.h"

static inline program start_proxy(const program *replicas, int count)
{
    char ports[1 + 3][8];
    const char *words[2 + 3 + 1] = {SOURCE_DIR "/tests/replica/local-haproxy", ports[0]};
    assert_in_range(count, 1, 3);
    int port = unused_port();
    snprintf(ports[0], sizeof ports[0], "%d", port);
    for (int i = 0; i < count; i++) {
        snprintf(ports[1 + i], sizeof ports[0], "%d", replicas[i].port);
        words[2 + i] = ports[1 + i];
    }
    program proxy = start_program(words);
    await_output(&proxy, proxy.out, "listening\n");
    proxy.port = port;
    snprintf(proxy.url, sizeof proxy.url, "http://127.0.0.1:%d/", port);
    return proxy;
}

static inline void stop_proxy(program *proxy)
{
    kill(proxy->id, SIGKILL);
    await_exit(proxy);
}

#endif
