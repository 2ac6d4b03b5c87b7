/* Says in a user's words why a connection could not be made. */
#ifndef CC_FAILURE_H
#define CC_FAILURE_H

#include "proto/messages.h"

/* `http_status` is 0 without an answer. `detail` is libwebsockets' own text, or NULL. Returns whether another
 * try may succeed. */
bool cc_client_explain_failure(const char *authority, unsigned http_status, const char *detail,
                               cc_wire_error *reason);

#endif
