/* The exact edits that lead from the world file to the world as it is: what a snapshot holds. */
#ifndef CC_SERVER_REPLICA_LOGBOOK_H
#define CC_SERVER_REPLICA_LOGBOOK_H

#include "replica/entry.h"

/* Zeroed, it is empty. */
typedef CC_LIST(cc_edit *) cc_logbook;

/* A cc_keeper's function. Copies the edit. */
bool cc_logbook_keep(void *logbook, const cc_edit *edit, cc_error *error);

/* Forgets the edits that later ones make pointless, and appends the rest as entries. Replaying those gives
 * the same nodes in the same order. False when memory runs out. */
bool cc_logbook_write(cc_logbook *logbook, cc_bytes *out);

void cc_logbook_clear(cc_logbook *logbook);

#endif
