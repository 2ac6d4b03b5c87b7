/* Makes a server one of the replicas of a shared world. The rest of the server knows nothing else of this
 * folder, which reaches it through listeners. For the loop thread. */
#ifndef CC_SERVER_REPLICA_REPLICA_H
#define CC_SERVER_REPLICA_REPLICA_H

#include "service.h"

typedef struct cc_replica cc_replica;

/* Call before the world is loaded. Even on failure, close `*replica`, let the loop run out, and then free
 * it; both accept NULL. */
bool cc_replica_start(cc_replica **replica, cc_service *service, cc_error *error);
void cc_replica_close(cc_replica *replica);
void cc_replica_free(cc_replica *replica);

#endif
