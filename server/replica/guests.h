/* Tells other replicas of this one's visitors, and gives theirs figures here. For the loop thread. */
#ifndef CC_SERVER_REPLICA_GUESTS_H
#define CC_SERVER_REPLICA_GUESTS_H

#include "crowd.h"
#include "replica/bus.h"

/* Further ones go unseen until others leave. */
enum { CC_MOST_GUESTS = 20000 };

typedef struct cc_guests cc_guests;

/* NULL when memory runs out. Close it, let the loop run out, and then free it; both accept NULL. */
cc_guests *cc_guests_start(uv_loop_t *loop, cc_bus *bus, cc_crowd *crowd);
void cc_guests_close(cc_guests *self);
void cc_guests_free(cc_guests *self);

#endif
