/* The search for how many viewers a server holds. It chooses each step's size from the steps so far,
 * and knows no clock or socket. */
#ifndef CC_LOAD_SEARCH_H
#define CC_LOAD_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

/* Why a step broke, or why the answer is no larger. */
typedef enum cc_limit {
    CC_LIMIT_NONE,
    CC_LIMIT_DELAY,
    CC_LIMIT_FAILURES,
    CC_LIMIT_TOOL, /* the load tool was too busy for its measures to tell of the server */
    CC_LIMIT_VIEWERS,
    CC_LIMIT_TIME,
    CC_LIMIT_SIGNAL
} cc_limit;

typedef struct cc_step {
    size_t viewers, failed;
    double p95_seconds; /* NAN with no samples */
    double busy_share;  /* of the load tool's time, from 0 to 1 */
} cc_step;

/* Set the first two, and zero the rest. */
typedef struct cc_search {
    double target_seconds;
    size_t most_viewers;
    size_t held, broken; /* the largest step that held and the smallest that broke; 0 for none */
    cc_limit cause;      /* of `broken` */
} cc_search;

/* The next step's viewers, or 0 once the answer is known to within 5%. Steps double from 1 until one
 * breaks, and then halve the gap. */
size_t cc_search_next(const cc_search *search);

/* Takes in the step that cc_search_next() asked for. Returns why it broke, or CC_LIMIT_NONE. */
cc_limit cc_search_add(cc_search *search, const cc_step *step);

/* What keeps `held` from being larger; CC_LIMIT_NONE while there are steps to go. */
cc_limit cc_search_limit(const cc_search *search);

#endif
