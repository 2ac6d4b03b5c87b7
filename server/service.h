/* What every connection shares. It is libwebsockets' context's user pointer. */
#ifndef CC_SERVER_SERVICE_H
#define CC_SERVER_SERVICE_H

#include "access.h"
#include "census.h"
#include "drain.h"
#include "editor.h"
#include "metrics.h"
#include "physics/query.h"
#include "pool.h"
#include "proto/decode.h"
#include "sharing.h"
#include "stage.h"
#include "turns.h"
#include "walkway.h"

/* Workers use the cache and the asker. The rest is the loop's. */
typedef struct cc_service {
    const cc_server_options *options;
    cc_access access;
    cc_census census;
    cc_drain drain;
    cc_metrics metrics;
    uv_loop_t *loop;
    cc_pool *pool;
    cc_walkway *walkway;
    cc_mesh_cache *cache;
    cc_wire_decoder *decoder;
    cc_stage *stage;
    cc_sharing sharing;
    cc_turns queries;
    cc_asker asker;                   /* for the query whose turn it is */
    cc_editor *editor;                /* NULL once the server is stopping */
    bool is_catching_up, is_draining; /* either makes /readyz fail */
} cc_service;

#endif
