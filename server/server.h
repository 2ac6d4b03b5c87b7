/* The page, the stream, /healthz, /readyz and /metrics, on one port. */
#ifndef CC_SERVER_SERVER_H
#define CC_SERVER_SERVER_H

#include <stdbool.h>
#include <stdint.h>

#include "formats/molecule_options.h"

typedef struct cc_limits {
    uint64_t viewers, viewers_per_address;
    uint64_t messages_per_second, pixels, triangles; /* of one viewer */
    uint64_t handshake_seconds, ping_seconds;
} cc_limits;

/* The texts must last until the program ends. All but the first two may be NULL. */
typedef struct cc_server_options {
    const char *world_path;
    const char *address; /* HOST:PORT */
    const char *clip, *state_path;
    cc_molecule_options molecule;
    const char *view_token, *edit_token, *public_url, *trusted_proxies;
    const char *certificate_path, *key_path;
    const char *nats_urls, *nats_world;
    uint64_t worker_count;
    bool forbids_grabbing;
    cc_limits limits;
} cc_server_options;

/* Serves until SIGINT or SIGTERM, reports any failure, and returns the program's exit status. On a first
 * SIGTERM, a replica drains before it stops. */
int cc_server_run(const cc_server_options *options);

#endif
