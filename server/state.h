/* The edits of --state, in SQLite. For one thread at a time. */
#ifndef CC_SERVER_STATE_H
#define CC_SERVER_STATE_H

#include "live/edit.h"

typedef struct cc_state cc_state;

/* Makes the folder if need be, and locks it until the state is closed. NULL on failure. */
cc_state *cc_state_open(const char *folder, cc_error *error);
void cc_state_close(cc_state *state); /* accepts NULL */

/* Adds an exact edit, and forgets those that it supersedes. True once that is on the disk. */
bool cc_state_keep(cc_state *state, const cc_edit *edit, cc_error *error);

/* Visits the edits, oldest first. Those of an earlier run have the time 0, since the clock starts anew. */
bool cc_state_read(cc_state *state, void (*visit)(void *context, const cc_edit *edit), void *context,
                   cc_error *error);

#endif
