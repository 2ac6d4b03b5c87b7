/* The thread that joins the shared world and reads its edits, in order, with no gap or repeat. It asks for
 * each by its number, so a new connection or a new leader changes nothing. */
#ifndef CC_SERVER_REPLICA_FOLLOWER_H
#define CC_SERVER_REPLICA_FOLLOWER_H

#include "replica/archive.h"
#include "replica/bell.h"
#include "replica/logbook.h"

enum { CC_MOST_BATCH_ENTRIES = 64 };

/* What the follower hands to the loop. It waits until `is_done`, and until then lends its logbook too. */
typedef struct cc_batch {
    enum { CC_BATCH_EDITS, CC_BATCH_STANDSTILL, CC_BATCH_REFUSAL } kind; /* the last has only `error` */
    bool begins_anew;  /* from the file, and then `snapshot` */
    bool is_caught_up; /* afterwards */
    cc_bytes snapshot;
    cc_entry entries[CC_MOST_BATCH_ENTRIES];
    size_t count;
    uint64_t history, epoch_ms;

    /* The loop's answer. It applies fewer than `count` only for want of memory. */
    size_t applied_count;
    cc_error error;
    atomic_bool is_done;
} cc_batch;

/* Fill in the first three of a zeroed one, and ready its bell. */
typedef struct cc_follower {
    cc_archive archive;
    cc_record record; /* the fingerprint and the file's name */
    uv_async_t *news; /* sent when there is a `batch` */

    cc_bell bell; /* ring it when there may be a new edit, or the batch is done */
    cc_batch *_Atomic batch;
    cc_batch storage;
    cc_logbook logbook;

    /* The thread's own. */
    natsMsg *messages[CC_MOST_BATCH_ENTRIES]; /* that the batch's entries borrow */
    cc_mark applied, last;
    bool has_caught_up, must_begin_anew, is_behind;
    uint64_t snapshot_sequence, connection_count;
    size_t bytes_since_snapshot, snapshot_bytes, snapshot_count;
    double checked_seconds;
    cc_error reported;
} cc_follower;

/* The thread's function. It returns once the bell is closed. */
void cc_follower_run(void *follower);

/* Once the thread and the editor have ended. */
void cc_follower_free(cc_follower *follower);

#endif
