/* One replica's connection to NATS, and the plain subjects on which it talks to the others. */
#ifndef CC_SERVER_REPLICA_BUS_H
#define CC_SERVER_REPLICA_BUS_H

#include <uv.h>

#include "base/error.h"

typedef struct cc_bus cc_bus;

/* Each is the subject conicast.NAME.v1.TOPIC. Messages may be lost, and a replica does not hear its own. */
typedef enum cc_topic {
    CC_TOPIC_VISITORS,
    CC_TOPIC_POSES,
    CC_TOPIC_GESTURES,
    CC_TOPIC_EDITS,
    CC_TOPIC_COUNT
} cc_topic;

/* Called on the loop thread. The bytes come from the network, and last until it returns. */
typedef void cc_bus_listener(void *context, const void *bytes, size_t size_bytes);

/* `urls` are separated by commas. `name` is the shared world's. Both must outlast the bus. It connects in the
 * background, and keeps trying. NULL if either is malformed, or in a build without NATS.
 * Close it, let the loop run out, and then free it; both accept NULL. Close every user first. */
cc_bus *cc_bus_open(uv_loop_t *loop, const char *urls, const char *name, cc_error *error);
void cc_bus_close(cc_bus *bus);
void cc_bus_free(cc_bus *bus);

/* For the loop thread. A topic has one listener. */
void cc_bus_listen(cc_bus *bus, cc_topic topic, cc_bus_listener *listener, void *context);

/* The rest are for any thread, and never wait for the network. */

/* Copies the bytes. They are dropped while NATS is away, or far behind. */
enum { CC_BUS_MOST_BYTES = 256 * 1024 };
void cc_bus_publish(cc_bus *bus, cc_topic topic, const void *bytes, size_t size_bytes);

const char *cc_bus_name(const cc_bus *bus);
uint32_t cc_bus_replica_id(const cc_bus *bus); /* random, and never 0 */
bool cc_bus_is_connected(cc_bus *bus);

/* A natsConnection, which lasts until the bus is closed; NULL before the first connection. */
void *cc_bus_connection(cc_bus *bus);

#endif
