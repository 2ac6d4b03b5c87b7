#include "rig.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int unused_port(void)
{
    enum { FIRST = 12000, SPAN = 20000, SHARE = 100 };
    static int taken;
    for (int tries = 0; tries < SPAN; tries++) {
        int port = FIRST + (getpid() % SPAN * SHARE + taken++) % SPAN;
        const struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
        int probe = socket(AF_INET, SOCK_STREAM, 0);
        bool is_free = !bind(probe, (const struct sockaddr *)&address, sizeof address);
        close(probe);
        if (is_free)
            return port;
    }
    fail_msg("no port is free");
    return 0;
}

program start_nats_with(const char *config_path)
{
    /* Debian puts it in /usr/sbin, which is not on every PATH. */
    const char *server = access("/usr/sbin/nats-server", X_OK) ? "nats-server" : "/usr/sbin/nats-server";
    program running = start_program(WORDS(server, "--config", config_path));
    await_output(&running, running.err, "Server is ready");
    return running;
}

void start_nats_node(nats_rig *rig, int node)
{
    char path[64], cluster[256] = "", text[512];
    if (rig->node_count > 1)
        snprintf(cluster, sizeof cluster,
                 "cluster {name: rig, listen: '127.0.0.1:%d', routes: ['nats://127.0.0.1:%d', "
                 "'nats://127.0.0.1:%d', 'nats://127.0.0.1:%d']}\n",
                 rig->route_ports[node], rig->route_ports[0], rig->route_ports[1], rig->route_ports[2]);
    snprintf(
        text, sizeof text,
        "server_name: n%d\nlisten: '127.0.0.1:%d'\nmax_payload: %dMB\njetstream {store_dir: '%s/%d'}\n%s",
        node, rig->ports[node], rig->payload_mb, rig->folder, node, cluster);
    snprintf(path, sizeof path, "%s/%d.conf", rig->folder, node);
    write_text(path, text);
    rig->nodes[node] = start_nats_with(path);
}

nats_rig start_nats(int node_count)
{
    return start_limited_nats(node_count, 8);
}

nats_rig start_limited_nats(int node_count, int payload_mb)
{
    nats_rig rig = {node_count, .payload_mb = payload_mb, .folder = "nats-XXXXXX"};
    assert_non_null(mkdtemp(rig.folder));
    for (int i = 0; i < node_count; i++) {
        rig.ports[i] = unused_port();
        rig.route_ports[i] = unused_port();
        size_t used = strlen(rig.urls);
        snprintf(rig.urls + used, sizeof rig.urls - used, "%snats://127.0.0.1:%d", i ? "," : "",
                 rig.ports[i]);
    }
    snprintf(rig.option, sizeof rig.option, "--nats=%s", rig.urls);
    for (int i = 0; i < node_count; i++)
        start_nats_node(&rig, i);
    return rig;
}

void kill_nats_node(nats_rig *rig, int node)
{
    program *running = &rig->nodes[node];
    if (!running->id)
        return;
    kill(running->id, SIGKILL);
    await_exit(running);
    running->id = 0;
}

void stop_nats(nats_rig *rig)
{
    for (int i = 0; i < rig->node_count; i++)
        kill_nats_node(rig, i);
}

program launch_replica(const nats_rig *rig, const char *world, const char *option)
{
    return start_program(WORDS(conicast_path, "serve", world, "--listen=127.0.0.1:0", "--workers=1",
                               "--edit-token=sesame", rig->option, option));
}

program start_replica(const nats_rig *rig, const char *world, const char *option)
{
    program replica = launch_replica(rig, world, option);
    await_url(&replica);
    return replica;
}
