/* The latest collisions, numbered from 1. For any thread. */
#ifndef CC_SERVER_EVENTS_H
#define CC_SERVER_EVENTS_H

#include "formats/document.h"
#include "physics/simulation.h"

enum { CC_KEPT_EVENTS = 4096, CC_MOST_EVENTS_AT_ONCE = 256 };

typedef struct cc_events cc_events;

cc_events *cc_events_create(void);      /* NULL when memory runs out */
void cc_events_free(cc_events *events); /* accepts NULL */

/* Copies it, in place of the oldest. `visitor` names the walker that was hit, or is NULL. */
void cc_events_add(cc_events *events, const cc_collision *collision, const char *visitor);

/* Takes the numbers of another replica: the next is one above `last`, and any that are skipped are missed. */
void cc_events_skip_to(cc_events *events, uint64_t last);

/* The number of the newest; 0 before the first. */
uint64_t cc_events_last(cc_events *events);

/* Writes a map of the oldest few whose numbers are above `after`, as docs/api.md describes. */
void cc_events_write(cc_events *events, uint64_t after, cc_document *out);

#endif
