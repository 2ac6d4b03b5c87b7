/* The right to step a shared world's bodies, kept in a NATS key-value bucket by a thread of its own. */
#ifndef CC_SERVER_REPLICA_LEASE_H
#define CC_SERVER_REPLICA_LEASE_H

#include "replica/bus.h"

typedef struct cc_lease cc_lease;

typedef enum cc_wish {
    CC_WISH_NONE,        /* gives the lease back, if it has it */
    CC_WISH_LAST_RESORT, /* takes it if it is new, or if no other has for some seconds */
    CC_WISH_EAGER
} cc_wish;

/* Called on that thread. No other replica has the lease before that time of the steady clock; 0 ends it. */
typedef void cc_lease_listener(void *context, double until_seconds);

/* NULL on failure. Stopping gives the lease back and frees it; do that before the bus is closed. */
cc_lease *cc_lease_start(cc_bus *bus, cc_lease_listener *listener, void *context, cc_error *error);
void cc_lease_stop(cc_lease *self); /* accepts NULL */

void cc_lease_wish(cc_lease *self, cc_wish wish);

#endif
