/* Shares one simulation among replicas: the holder of the lease steps it, and the others follow. For the loop
 * thread. */
#ifndef CC_SERVER_REPLICA_BODIES_H
#define CC_SERVER_REPLICA_BODIES_H

#include "replica/bus.h"
#include "service.h"

typedef struct cc_bodies cc_bodies;

/* Call before the world is loaded. NULL on failure. Close it before the bus, and free it after the stage has
 * closed and the loop has run out; both accept NULL. */
cc_bodies *cc_bodies_start(cc_service *service, cc_bus *bus, cc_error *error);
void cc_bodies_close(cc_bodies *self);
void cc_bodies_free(cc_bodies *self);

#endif
