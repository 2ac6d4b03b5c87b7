/* Real NATS servers and replicas on 127.0.0.1, with their files in the current folder. */
#ifndef TESTS_REPLICA_RIG_H
#define TESTS_REPLICA_RIG_H

#include "server/programs.h"

enum { MOST_NATS_NODES = 3 };

typedef struct nats_rig {
    int node_count;
    program nodes[MOST_NATS_NODES];
    int ports[MOST_NATS_NODES], route_ports[MOST_NATS_NODES];
    int payload_mb;
    char folder[32];
    char urls[128], option[160]; /* the second is --nats=URLS */
} nats_rig;

/* One that nothing listens on, below the range that the system hands out. */
int unused_port(void);

/* Starts one node or three, with JetStream and an empty store, and waits until each listens. */
nats_rig start_nats(int node_count);
nats_rig start_limited_nats(int node_count, int payload_mb); /* its max_payload, which is otherwise 8 */
void kill_nats_node(nats_rig *rig, int node);
void start_nats_node(nats_rig *rig, int node); /* on its old port and store */
void stop_nats(nats_rig *rig);
program start_nats_with(const char *config_path);

/* Serves a world with one worker and the edit token "sesame". `option` may be NULL. The second also waits
 * until it can stream. */
program launch_replica(const nats_rig *rig, const char *world, const char *option);
program start_replica(const nats_rig *rig, const char *world, const char *option);

#endif
