#include "replica/follower.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "log.h"

enum { CHECK_MS = 1000, RETRY_MS = 200, MOST_BATCH_BYTES = 4 << 20 };
/* A snapshot is due after either. Larger ones come less often, so that the cost for each edit is bounded. */
enum { SNAPSHOT_EDITS = 256, SNAPSHOT_BYTES = 16 << 20, KEPT_FOR_EACH_NEW = 16 };

static cc_batch *new_batch(cc_follower *self)
{
    for (size_t i = 0; i < self->storage.count; i++)
        natsMsg_Destroy(self->messages[i]);
    free(self->storage.snapshot.items);
    self->storage = (cc_batch){.history = self->archive.history, .epoch_ms = self->record.epoch_ms};
    return &self->storage;
}

/* False if the replica is closing. The editor may then still have the batch. */
static bool hand_over(cc_follower *self)
{
    uv_mutex_lock(&self->bell.lock);
    self->batch = &self->storage;
    if (!self->bell.is_closing)
        uv_async_send(self->news);
    while (!self->storage.is_done && !self->bell.is_closing)
        uv_cond_wait(&self->bell.sound, &self->bell.lock);
    uv_mutex_unlock(&self->bell.lock);
    return !self->bell.is_closing;
}

/* Ends the server, with the archive's trouble as the cause. */
static bool refuse(cc_follower *self)
{
    new_batch(self)->kind = CC_BATCH_REFUSAL;
    self->storage.error = self->archive.trouble;
    hand_over(self);
    return false;
}

static bool refuse_version(cc_follower *self)
{
    cc_fail(&self->archive.trouble,
            "the shared world \"%s\" needs a newer conicast; this one reads version %d",
            cc_bus_name(self->archive.bus), CC_SHARED_VERSION);
    return refuse(self);
}

/* For when others may have edits that this replica cannot get yet. */
static bool fall_behind(cc_follower *self)
{
    if (!self->is_behind) {
        self->is_behind = true;
        new_batch(self)->kind = CC_BATCH_STANDSTILL;
        hand_over(self);
    }
    return false;
}

/* Gives NATS a world: this replica's, if it has been serving one that NATS has lost. The snapshot goes first,
 * so that there is never a record without one. */
static cc_answer found_world(cc_follower *self, cc_record *record)
{
    cc_archive *archive = &self->archive;
    *record = self->record;
    record->version = CC_SHARED_VERSION;
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    if (!self->has_caught_up)
        record->epoch_ms = (uint64_t)(now.tv_sec * 1000 + now.tv_usec / 1000);
    cc_bytes entries = {0};
    cc_answer answer = CC_ANSWER_FAILED;
    if (uv_random(NULL, NULL, &record->history, sizeof record->history, 0, NULL) ||
        (self->has_caught_up && !cc_logbook_write(&self->logbook, &entries))) {
        cc_fail_memory(&archive->trouble);
    } else {
        archive->history = record->history;
        answer = cc_archive_write_snapshot(archive, &(cc_snapshot_head){0},
                                           (cc_mark){.sequence = self->last.sequence}, &entries);
        archive->history = self->record.history;
    }
    free(entries.items);
    return answer == CC_ANSWER_YES ? cc_archive_create_record(archive, record) : answer;
}

static bool join(cc_follower *self, const cc_record *record)
{
    cc_error *error = &self->archive.trouble;
    const char *name = cc_bus_name(self->archive.bus);
    if (strcmp(record->fingerprint.text, self->record.fingerprint.text) != 0)
        return cc_fail(error,
                       "%s is not the %s that the shared world \"%.32s\" began with: its content, includes, "
                       "--clip or --molecule differ; serve that one, or choose another --nats-world",
                       self->record.file_name, record->file_name, name) ||
               refuse(self);
    if (self->has_caught_up && record->epoch_ms != self->record.epoch_ms)
        return cc_fail(
                   error,
                   "NATS has lost the shared world \"%s\", and a new replica has begun it again without its "
                   "edits; restart this one to join it",
                   name) ||
               refuse(self);
    if (self->has_caught_up)
        cc_log_event(CC_LOG_WARNING, "nats", NULL,
                     "NATS had lost the shared world; it goes on from one replica's copy");
    self->archive.history = self->record.history = record->history;
    self->record.epoch_ms = record->epoch_ms;
    self->must_begin_anew = true;
    return true;
}

/* Whether the stream still has that very edit. */
static cc_answer verify(cc_follower *self, cc_mark mark)
{
    if (mark.sequence > self->last.sequence)
        return CC_ANSWER_NO;
    if (!mark.stamp_ns || (mark.sequence == self->last.sequence && mark.stamp_ns == self->last.stamp_ns))
        return CC_ANSWER_YES;
    natsMsg *message = NULL;
    cc_answer answer = cc_archive_fetch_edit(&self->archive, mark.sequence, &message);
    if (message && (uint64_t)natsMsg_GetTime(message) != mark.stamp_ns)
        answer = CC_ANSWER_NO;
    natsMsg_Destroy(message);
    return answer;
}

/* Makes sure that NATS holds the world that this replica has, and learns how far that goes. */
static bool check(cc_follower *self)
{
    cc_record record;
    cc_answer answer = cc_archive_read_record(&self->archive, &record);
    if (answer == CC_ANSWER_YES && record.version > CC_SHARED_VERSION)
        return refuse_version(self);
    if (answer > CC_ANSWER_NO || cc_archive_open(&self->archive, &self->last) != CC_ANSWER_YES)
        return false;
    if (answer == CC_ANSWER_NO && (answer = found_world(self, &record)) == CC_ANSWER_NO)
        answer = cc_archive_read_record(&self->archive, &record);
    if (answer != CC_ANSWER_YES ||
        ((!self->record.history || record.history != self->record.history) && !join(self, &record)))
        return false;
    answer = self->must_begin_anew ? CC_ANSWER_YES : verify(self, self->applied);
    if (answer == CC_ANSWER_NO) {
        cc_log_event(CC_LOG_WARNING, "nats", NULL,
                     "NATS no longer has edit %" PRIu64 "; loading its snapshot", self->applied.sequence);
        self->must_begin_anew = true;
    }
    return answer <= CC_ANSWER_NO;
}

static bool report_loss(cc_follower *self, uint64_t sequence)
{
    return cc_fail(&self->archive.trouble,
                   "NATS has lost edit %" PRIu64 "; remove the stream conicast-%s-snapshots to go on from a "
                   "running replica's copy",
                   sequence, cc_bus_name(self->archive.bus));
}

static bool begin_anew(cc_follower *self)
{
    fall_behind(self);
    cc_archive *archive = &self->archive;
    cc_snapshot_head head = {0};
    if (self->bell.is_closing || cc_archive_read_head(archive, &head) != CC_ANSWER_YES ||
        cc_archive_open(archive, &self->last) != CC_ANSWER_YES)
        return false;
    cc_answer answer = verify(self, head.mark);
    if (answer != CC_ANSWER_YES)
        return answer == CC_ANSWER_NO && report_loss(self, head.mark.sequence);
    cc_batch *batch = new_batch(self);
    batch->begins_anew = true;
    if (cc_archive_read_snapshot(archive, &head, &batch->snapshot) != CC_ANSWER_YES || !hand_over(self))
        return false;
    self->applied = head.mark;
    self->snapshot_sequence = head.mark.sequence;
    self->snapshot_bytes = batch->snapshot.count;
    self->snapshot_count = self->logbook.count;
    self->must_begin_anew = false;
    return true;
}

/* The replica that took the last edit has the first turn, so that they seldom write at once. */
static void snapshot_if_due(cc_follower *self, bool has_first_turn)
{
    size_t patience = has_first_turn ? 1 : 2;
    uint64_t interval = patience * (SNAPSHOT_EDITS + self->snapshot_count / KEPT_FOR_EACH_NEW);
    if (self->applied.sequence - self->snapshot_sequence < interval &&
        self->bytes_since_snapshot < patience * (SNAPSHOT_BYTES + self->snapshot_bytes / KEPT_FOR_EACH_NEW))
        return;
    cc_snapshot_head head;
    cc_bytes entries = {0};
    if (cc_archive_read_head(&self->archive, &head) != CC_ANSWER_YES)
        return;
    bool is_written = head.mark.sequence > self->snapshot_sequence;
    if (cc_logbook_write(&self->logbook, &entries) &&
        (is_written ||
         cc_archive_write_snapshot(&self->archive, &head, self->applied, &entries) == CC_ANSWER_YES)) {
        self->snapshot_sequence = is_written ? head.mark.sequence : self->applied.sequence;
        self->snapshot_bytes = entries.count;
        self->snapshot_count = self->logbook.count;
        self->bytes_since_snapshot = 0;
    }
    free(entries.items);
}

typedef struct haul {
    size_t size_bytes;
    cc_mark end;
    cc_answer answer; /* to the last request */
    cc_reading reading;
} haul;

static void gather(cc_follower *self, cc_batch *batch, haul *got)
{
    while (batch->count < CC_MOST_BATCH_ENTRIES && got->size_bytes < MOST_BATCH_BYTES) {
        natsMsg *message = NULL;
        got->answer = cc_archive_fetch_edit(&self->archive, got->end.sequence + 1, &message);
        if (got->answer != CC_ANSWER_YES)
            return;
        size_t size_bytes = (size_t)natsMsg_GetDataLength(message);
        const char *bytes = size_bytes ? natsMsg_GetData(message) : "";
        got->reading =
            cc_archive_owns(&self->archive, message)
                ? cc_entry_read(&(cc_text){bytes, bytes + size_bytes}, &batch->entries[batch->count])
                : CC_READ_GARBAGE;
        if (got->reading <= CC_READ_GARBAGE)
            got->end = (cc_mark){got->end.sequence + 1, (uint64_t)natsMsg_GetTime(message)};
        if (got->reading != CC_READ_WHOLE) {
            natsMsg_Destroy(message);
            return;
        }
        self->messages[batch->count++] = message;
        got->size_bytes += size_bytes;
    }
}

/* The stream has been trimmed past this replica, unless NATS has lost something. */
static bool bridge_gap(cc_follower *self)
{
    cc_snapshot_head head;
    if (cc_archive_read_head(&self->archive, &head) != CC_ANSWER_YES)
        return false;
    self->must_begin_anew = head.mark.sequence > self->applied.sequence;
    return self->must_begin_anew || report_loss(self, self->applied.sequence + 1) || fall_behind(self);
}

static bool stall_for_memory(cc_follower *self)
{
    cc_fail(&self->archive.trouble, "this replica has no memory for edit %" PRIu64,
            self->applied.sequence + 1);
    return fall_behind(self);
}

/* Applies the next few edits. Sets `*is_idle` if there are no more. */
static bool advance(cc_follower *self, bool *is_idle)
{
    cc_batch *batch = new_batch(self);
    haul got = {.end = self->applied};
    gather(self, batch, &got);
    /* What came over a new connection may be of another history. */
    if (cc_archive_connection_count(&self->archive) != self->connection_count)
        return cc_fail(&self->archive.trouble, "the connection to NATS was lost");
    batch->is_caught_up = !self->is_behind || got.end.sequence >= self->last.sequence;
    if ((batch->count || (self->is_behind && batch->is_caught_up)) && !hand_over(self))
        return false;
    if (batch->applied_count < batch->count) {
        natsMsg *last = batch->applied_count ? self->messages[batch->applied_count - 1] : NULL;
        if (last)
            self->applied = (cc_mark){natsMsg_GetSequence(last), (uint64_t)natsMsg_GetTime(last)};
        return stall_for_memory(self);
    }
    self->applied = got.end;
    self->bytes_since_snapshot += got.size_bytes;
    self->is_behind = !batch->is_caught_up;
    self->has_caught_up |= batch->is_caught_up;
    if (batch->count && batch->is_caught_up)
        snapshot_if_due(self,
                        batch->entries[batch->count - 1].origin == cc_bus_replica_id(self->archive.bus));
    if (got.reading == CC_READ_NEWER)
        return refuse_version(self);
    if (got.reading == CC_READ_NO_MEMORY)
        return stall_for_memory(self);
    if (got.reading == CC_READ_GARBAGE) {
        cc_log_event(CC_LOG_WARNING, "skipped", NULL, "message %" PRIu64 " in NATS is no edit of this world",
                     got.end.sequence);
        self->checked_seconds = 0;
    }
    if (got.answer == CC_ANSWER_NO && self->applied.sequence < self->last.sequence)
        return bridge_gap(self);
    *is_idle = got.answer == CC_ANSWER_NO;
    return got.answer <= CC_ANSWER_NO;
}

static bool step(cc_follower *self, bool *is_idle)
{
    uint64_t connection_count = cc_archive_connection_count(&self->archive);
    if (!self->checked_seconds || cc_clock_seconds() - self->checked_seconds >= CHECK_MS / 1000.0 ||
        connection_count != self->connection_count) {
        self->connection_count = connection_count;
        if (!check(self))
            return false;
        self->checked_seconds = cc_clock_seconds();
    }
    return (!self->must_begin_anew || begin_anew(self)) && advance(self, is_idle);
}

static void report(cc_follower *self, const cc_error *trouble)
{
    if (self->bell.is_closing || !strcmp(self->reported.message, trouble->message))
        return;
    self->reported = *trouble;
    if (*trouble->message)
        cc_log_event(CC_LOG_WARNING, "nats", NULL, "cannot follow the edits: %s", trouble->message);
    else
        cc_log_event(CC_LOG_INFO, "nats", NULL, "following the edits");
}

void cc_follower_run(void *follower)
{
    cc_follower *self = follower;
    self->is_behind = true;
    while (!self->bell.is_closing) {
        bool is_idle = false;
        if (step(self, &is_idle)) {
            report(self, &(cc_error){0});
            cc_bell_wait(&self->bell, is_idle ? CHECK_MS : 0);
        } else if (!self->bell.is_closing) { /* else the editor may still have the batch */
            bool is_cut_off = cc_archive_is_cut_off(&self->archive);
            if (is_cut_off || cc_bus_is_connected(self->archive.bus)) /* else the bus has said why */
                report(self, &self->archive.trouble);
            if (is_cut_off)
                fall_behind(self);
            self->checked_seconds = 0;
            cc_bell_wait(&self->bell, RETRY_MS);
        }
    }
}

void cc_follower_free(cc_follower *follower)
{
    new_batch(follower);
    cc_logbook_clear(&follower->logbook);
    cc_archive_free(&follower->archive);
    cc_bell_destroy(&follower->bell);
}
