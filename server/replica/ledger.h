/* Keeps this replica's world the same as the others': every edit goes to NATS, and is applied when it comes
 * back. For the loop thread. */
#ifndef CC_SERVER_REPLICA_LEDGER_H
#define CC_SERVER_REPLICA_LEDGER_H

#include "replica/bus.h"
#include "service.h"

typedef struct cc_ledger cc_ledger;

/* Fills in the service's `sharing`. Even on failure, close `*ledger` before the bus and the editor, and free
 * it after the editor has stopped and before the bus. Both accept NULL. */
bool cc_ledger_start(cc_ledger **ledger, cc_service *service, cc_bus *bus, cc_error *error);
void cc_ledger_close(cc_ledger *ledger);
void cc_ledger_free(cc_ledger *ledger);

#endif
