/* Runs crowds of the sizes that a search asks for, and says how many viewers the server holds. */
#ifndef CC_LOAD_RAMP_H
#define CC_LOAD_RAMP_H

#include "client/load/crowd.h"
#include "client/load/search.h"

enum { CC_RAMP_MAX_STEPS = 128 }; /* doubling and halving each take at most one for each bit of a count */

typedef struct cc_ramp {
    cc_search search;
    double most_seconds; /* for all steps together */
    FILE *table;         /* gets a line as each step ends; may be NULL */

    /* Results; zero them first. */
    cc_limit limit;
    cc_wire_error failure; /* a viewer's in the smallest step that broke; may be empty */
    double seconds;
    cc_step steps[CC_RAMP_MAX_STEPS];
    size_t step_count;
} cc_ramp;

/* Each step is like `pattern`, whose records and viewer count are not used. SIGINT or SIGTERM ends the
 * ramp early. False only when a step could not run. */
bool cc_ramp_run(cc_ramp *ramp, const cc_crowd *pattern, cc_wire_error *error);

void cc_ramp_print_answer(const cc_ramp *ramp, FILE *out);
void cc_ramp_print_json(const cc_ramp *ramp, FILE *out);

#endif
