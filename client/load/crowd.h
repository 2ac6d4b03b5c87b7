/* Runs many viewers against one server, on one thread. */
#ifndef CC_LOAD_CROWD_H
#define CC_LOAD_CROWD_H

#include "client/lib/view_options.h"
#include "client/load/path.h"
#include "client/load/record.h"
#include "client/load/snapshot.h"

/* A time at which to keep what viewer 0 holds. */
typedef struct cc_moment {
    cc_wire_text label; /* as typed */
    double seconds;
    bool is_taken;
    cc_snapshot snapshot;
} cc_moment;

enum { CC_CROWD_LEAST_WARM_UP_SECONDS = 1 };

typedef struct cc_crowd {
    cc_view_options view;
    const cc_path *path; /* NULL sends each viewer on a tour of its own */
    bool walks;          /* at random, in place of a tour */
    bool reconnects;     /* when a viewer is lost in a way that may pass */
    double seconds;      /* how long to run; afterwards, how long it ran */

    /* Unless this is 0, `seconds` count from the end of a warm-up, which lasts until every viewer has had
     * an update or failed, within this bound and the least. */
    double most_warm_up_seconds;
    double busy_share; /* afterwards: how much of the time after the warm-up this thread was not idle */
    bool was_signalled;
    bool shows_progress;
    cc_record *records; /* one for each viewer, zeroed */
    size_t viewer_count;
    cc_moment *moments; /* in order of time */
    size_t moment_count;
} cc_crowd;

/* Fills the records and the moments. It ends early on SIGINT or SIGTERM, or when every viewer has failed.
 * False only when it could not start. */
bool cc_crowd_run(cc_crowd *crowd, cc_wire_error *error);

void cc_crowd_free_records(cc_crowd *crowd);

#endif
