/* The page, the stream and /healthz, on one port. */
#ifndef CC_SERVER_SERVER_H
#define CC_SERVER_SERVER_H

#include <stdint.h>

typedef struct cc_server_options {
    const char *world_path; /* must last until the program ends */
    const char *address;    /* HOST:PORT */
    uint64_t worker_count;
} cc_server_options;

/* Serves until SIGINT or SIGTERM, reports any failure, and returns the program's exit status. */
int cc_server_run(const cc_server_options *options);

#endif
