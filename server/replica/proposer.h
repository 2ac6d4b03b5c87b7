/* This replica's own edits, from their request until their answer. A thread stores them in NATS, in the order
 * that they came. The calls are for the loop thread. */
#ifndef CC_SERVER_REPLICA_PROPOSER_H
#define CC_SERVER_REPLICA_PROPOSER_H

#include "replica/bell.h"
#include "replica/bus.h"
#include "sharing.h"

typedef struct cc_proposer cc_proposer;

/* Rings `stored`, and tells the other replicas, after each edit. NULL on failure. Close it before the bus,
 * which answers what is waiting, and free it before the bus. Both accept NULL. */
cc_proposer *cc_proposer_start(uv_loop_t *loop, cc_bus *bus, cc_bell *stored, cc_error *error);
void cc_proposer_close(cc_proposer *proposer);
void cc_proposer_free(cc_proposer *proposer);

/* `history` is the record's. The listener is called once, perhaps at once. */
void cc_proposer_submit(cc_proposer *proposer, uint64_t history, const cc_edit *edit,
                        cc_verdict_listener *listener, void *context);

/* Answers a request that has come back from the stream, if it is still waiting. */
void cc_proposer_settle(cc_proposer *proposer, uint64_t request, const cc_verdict *verdict);

#endif
