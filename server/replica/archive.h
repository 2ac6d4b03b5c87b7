/* What JetStream keeps of a shared world: a stream of edits, and one for its record and snapshots. Every call
 * may wait a second or two for NATS, so each thread has an archive of its own, and the loop has none. */
#ifndef CC_SERVER_REPLICA_ARCHIVE_H
#define CC_SERVER_REPLICA_ARCHIVE_H

#include <nats/nats.h>

#include "fingerprint.h"
#include "formats/bytes.h"
#include "formats/text.h"
#include "replica/bus.h"

/* Start it zeroed but for the bus. */
typedef struct cc_archive {
    cc_bus *bus;
    jsCtx *stream;
    uint64_t history; /* the record's; edits and snapshots of any other are not this world's */
    bool has_edits;   /* the stream is known to have had one */
    cc_error trouble; /* why the last call failed */
} cc_archive;

typedef enum cc_answer {
    CC_ANSWER_YES,
    CC_ANSWER_NO,      /* it is not there, or another replica came first */
    CC_ANSWER_FAILED,  /* nothing was stored */
    CC_ANSWER_UNKNOWN, /* something may have been */
} cc_answer;

typedef struct cc_record {
    uint64_t version;  /* the rest is not read from a newer one */
    uint64_t history;  /* random, and new whenever NATS has lost the record */
    uint64_t epoch_ms; /* the Unix time at which the world's clock was 0 */
    cc_fingerprint fingerprint;
    char file_name[64];
} cc_record;

/* An edit's place in the stream. The time tells it from another that has its number after NATS has lost data,
 * and is 0 where a history begins. */
typedef struct cc_mark {
    uint64_t sequence, stamp_ns;
} cc_mark;

typedef struct cc_snapshot_head {
    cc_mark mark;
    uint64_t id, chunk_count;
    uint64_t revision; /* of the head itself */
} cc_snapshot_head;

void cc_archive_free(cc_archive *archive);

/* Changes whenever the connection has been made anew. */
uint64_t cc_archive_connection_count(cc_archive *archive);
/* libnats stops trying once its credentials have been refused twice. */
bool cc_archive_is_cut_off(cc_archive *archive);
/* The largest message that can be stored, or 0 while NATS is away. */
size_t cc_archive_most_bytes(cc_archive *archive);

/* Makes whichever stream is missing, and gives the last edit's place. */
cc_answer cc_archive_open(cc_archive *archive, cc_mark *last);

cc_answer cc_archive_read_record(cc_archive *archive, cc_record *record);
/* If another has come first, it removes the snapshot of this one's history. */
cc_answer cc_archive_create_record(cc_archive *archive, const cc_record *record);

/* Storing the same `id` again within two minutes adds nothing. */
cc_answer cc_archive_store_edit(cc_archive *archive, const char *id, const cc_bytes *entry);
/* The caller destroys the message. */
cc_answer cc_archive_fetch_edit(cc_archive *archive, uint64_t sequence, natsMsg **message);
bool cc_archive_owns(const cc_archive *archive, const natsMsg *edit);

cc_answer cc_archive_read_head(cc_archive *archive, cc_snapshot_head *head);
/* Appends. The answer is no if a newer snapshot has taken its place. */
cc_answer cc_archive_read_snapshot(cc_archive *archive, const cc_snapshot_head *head, cc_bytes *out);
/* Replaces `previous`, which is zeroed for the first, and then trims the edits before that one's mark. */
cc_answer cc_archive_write_snapshot(cc_archive *archive, const cc_snapshot_head *previous, cc_mark mark,
                                    const cc_bytes *entries);

#endif
