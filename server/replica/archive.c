#include "replica/archive.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "replica/entry.h"

enum { WAIT_MS = 1500, HEADER_BYTES = 256, MOST_CHUNK_BYTES = 256 << 10, CLUSTER_COPIES = 3 };

/* Each names a stream, conicast-WORLD-SHELF, and its subjects, conicast.WORLD.SHELF.> */
static const char edits[] = "edits", snapshots[] = "snapshots";

typedef struct label {
    char text[192];
} label;

static label stream_of(const cc_archive *archive, const char *shelf)
{
    label name;
    snprintf(name.text, sizeof name.text, "conicast-%s-%s", cc_bus_name(archive->bus), shelf);
    return name;
}

__attribute__((format(printf, 3, 4))) static label subject_of(const cc_archive *archive, const char *shelf,
                                                              const char *format, ...)
{
    label subject;
    int used =
        snprintf(subject.text, sizeof subject.text, "conicast.%s.%s.", cc_bus_name(archive->bus), shelf);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject.text + used, sizeof subject.text - (size_t)used, format, arguments);
    va_end(arguments);
    return subject;
}

static label edit_subject(const cc_archive *archive)
{
    return subject_of(archive, edits, "%" PRIu64, archive->history);
}

static label head_subject(const cc_archive *archive)
{
    return subject_of(archive, snapshots, "%" PRIu64 ".head", archive->history);
}

static label chunk_subject(const cc_archive *archive, const cc_snapshot_head *head, uint64_t index)
{
    return subject_of(archive, snapshots, "%" PRIu64 ".%" PRIu64 "-%" PRIu64, archive->history, head->id,
                      index);
}

static bool reach(cc_archive *archive)
{
    natsConnection *connection = cc_bus_connection(archive->bus);
    if (natsConnection_Status(connection) != NATS_CONN_STATUS_CONNECTED)
        return cc_fail(&archive->trouble, "there is no connection to NATS");
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = WAIT_MS;
    return archive->stream || natsConnection_JetStream(&archive->stream, connection, &options) == NATS_OK ||
           cc_fail_memory(&archive->trouble);
}

static cc_answer judge(cc_archive *archive, natsStatus status, jsErrCode code)
{
    if (status == NATS_OK)
        return CC_ANSWER_YES;
    if (code == JSNoMessageFoundErr || code == JSStreamNotFoundErr || code == JSStreamWrongLastSequenceErr ||
        status == NATS_NOT_FOUND) {
        cc_fail(&archive->trouble, "NATS has changed meanwhile");
        return CC_ANSWER_NO;
    }
    if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr || code == JSNotEnabledForAccountErr) {
        cc_fail(&archive->trouble,
                "JetStream is off in NATS (see nats-server --jetstream), or has no leader");
        return CC_ANSWER_FAILED;
    }
    const char *detail = code ? nats_GetLastError(NULL) : NULL;
    if (status == NATS_TIMEOUT || code == JSClusterNotAvailErr)
        cc_fail(&archive->trouble, "NATS does not answer, or has no quorum");
    else
        cc_fail(&archive->trouble, "NATS failed: %.120s", detail ? detail : natsStatus_GetText(status));
    return CC_ANSWER_UNKNOWN;
}

static cc_answer fail_memory(cc_archive *archive)
{
    cc_fail_memory(&archive->trouble);
    return CC_ANSWER_FAILED;
}

void cc_archive_free(cc_archive *archive)
{
    jsCtx_Destroy(archive->stream);
}

uint64_t cc_archive_connection_count(cc_archive *archive)
{
    natsStatistics *statistics = NULL;
    uint64_t count = UINT64_MAX;
    if (reach(archive) && natsStatistics_Create(&statistics) == NATS_OK &&
        natsConnection_GetStats(cc_bus_connection(archive->bus), statistics) == NATS_OK)
        natsStatistics_GetCounts(statistics, NULL, NULL, NULL, NULL, &count);
    natsStatistics_Destroy(statistics);
    return count;
}

bool cc_archive_is_cut_off(cc_archive *archive)
{
    natsConnection *connection = cc_bus_connection(archive->bus);
    return connection && natsConnection_IsClosed(connection) &&
           !cc_fail(&archive->trouble,
                    "NATS has closed the connection for good, as it does when it refuses the "
                    "user, password or token; restart this replica");
}

size_t cc_archive_most_bytes(cc_archive *archive)
{
    int64_t limit = reach(archive) ? natsConnection_GetMaxPayload(cc_bus_connection(archive->bus)) : 0;
    return limit > HEADER_BYTES ? (size_t)limit - HEADER_BYTES : 0;
}

/* Every replica asks for the same, so it does not matter which comes first. */
static natsStatus add_stream(cc_archive *archive, const char *shelf, jsStreamInfo **info, jsErrCode *code)
{
    const label name = stream_of(archive, shelf), subjects = subject_of(archive, shelf, ">");
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = name.text;
    config.Subjects = (const char *[]){subjects.text};
    config.SubjectsLen = 1;
    config.Storage = js_FileStorage;
    config.Replicas = CLUSTER_COPIES;
    natsStatus status = js_AddStream(info, archive->stream, &config, NULL, code);
    if (*code != JSStreamReplicasNotSupportedErr)
        return status;
    config.Replicas = 1;
    return js_AddStream(info, archive->stream, &config, NULL, code);
}

/* NATS 2.9.10 crashes if it is asked for a message of a stream that another replica is still making. So no
 * stream is read until this has shown that something was stored in it. */
static cc_answer open_stream(cc_archive *archive, const char *shelf, cc_mark *last)
{
    if (!reach(archive))
        return CC_ANSWER_FAILED;
    jsStreamInfo *info = NULL;
    jsErrCode code = 0;
    natsStatus status = js_GetStreamInfo(&info, archive->stream, stream_of(archive, shelf).text, NULL, &code);
    if (code == JSStreamNotFoundErr)
        status = add_stream(archive, shelf, &info, &code);
    cc_answer answer = judge(archive, status, code);
    if (info && info->Cluster && info->Cluster->ReplicasLen && !info->Cluster->Leader)
        answer = judge(archive, NATS_TIMEOUT, 0); /* a follower has answered, and may be behind */
    else if (info)
        *last = (cc_mark){info->State.LastSeq, (uint64_t)info->State.LastTime};
    jsStreamInfo_Destroy(info);
    return answer;
}

cc_answer cc_archive_open(cc_archive *archive, cc_mark *last)
{
    cc_answer answer = open_stream(archive, edits, last);
    archive->has_edits = answer == CC_ANSWER_YES && last->sequence > 0;
    return answer;
}

static cc_answer store(cc_archive *archive, label subject, cc_text bytes, jsPubOptions options,
                       uint64_t *sequence)
{
    if (!reach(archive))
        return CC_ANSWER_FAILED;
    jsPubAck *receipt = NULL;
    jsErrCode code = 0;
    natsStatus status = js_Publish(&receipt, archive->stream, subject.text, bytes.start,
                                   (int)(bytes.end - bytes.start), &options, &code);
    if (receipt && sequence)
        *sequence = receipt->Sequence;
    jsPubAck_Destroy(receipt);
    return judge(archive, status, code);
}

/* Only if the subject's last message is `revision`, or with 0 if it has none. */
static cc_answer store_line(cc_archive *archive, label subject, const char *line, uint64_t revision)
{
    return store(archive, subject, (cc_text){line, line + strlen(line)},
                 (jsPubOptions){.ExpectLastSubjectSeq = revision, .ExpectNoMessage = !revision}, NULL);
}

/* Appends the subject's last message. */
static cc_answer fetch(cc_archive *archive, label subject, cc_bytes *out, uint64_t *revision)
{
    if (!reach(archive))
        return CC_ANSWER_FAILED;
    natsMsg *message = NULL;
    jsErrCode code = 0;
    natsStatus status = js_GetLastMsg(&message, archive->stream, stream_of(archive, snapshots).text,
                                      subject.text, NULL, &code);
    if (message && natsMsg_GetDataLength(message))
        cc_bytes_add(out, natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message));
    if (message && revision)
        *revision = natsMsg_GetSequence(message);
    natsMsg_Destroy(message);
    return out->is_short ? fail_memory(archive) : judge(archive, status, code);
}

/* The record and a head are each a line that starts with numbers. Gives those, and the rest. */
static cc_answer fetch_line(cc_archive *archive, label subject, uint64_t *const *numbers, label *rest,
                            uint64_t *revision)
{
    cc_bytes line = {0};
    cc_answer answer = fetch(archive, subject, &line, revision);
    cc_bytes_add(&line, "", 1);
    if (line.is_short)
        answer = fail_memory(archive);
    if (answer == CC_ANSWER_YES) {
        char *next = line.items;
        for (; *numbers; numbers++)
            **numbers = strtoull(next, &next, 10);
        snprintf(rest->text, sizeof rest->text, "%s", next + (*next == ' '));
    }
    free(line.items);
    return answer;
}

/* With a `first_kept` of 0 or 1, NATS removes all that have the subjects. A failure only wastes room. */
static void trim(cc_archive *archive, const char *shelf, const char *subjects, uint64_t first_kept)
{
    jsOptions options;
    jsOptions_Init(&options);
    options.Stream.Purge.Subject = subjects;
    options.Stream.Purge.Sequence = first_kept;
    js_PurgeStream(archive->stream, stream_of(archive, shelf).text, &options, NULL);
}

cc_answer cc_archive_read_record(cc_archive *archive, cc_record *record)
{
    cc_mark last = {0};
    if (open_stream(archive, snapshots, &last) != CC_ANSWER_YES)
        return CC_ANSWER_FAILED;
    if (!last.sequence)
        return judge(archive, NATS_NOT_FOUND, 0);
    label rest = {""};
    uint64_t *const numbers[] = {&record->version, &record->history, &record->epoch_ms, NULL};
    cc_answer answer = fetch_line(archive, subject_of(archive, snapshots, "world"), numbers, &rest, NULL);
    if (answer == CC_ANSWER_NO)
        return answer;
    snprintf(record->fingerprint.text, sizeof record->fingerprint.text, "%.64s", rest.text);
    snprintf(record->file_name, sizeof record->file_name, "%.63s",
             rest.text + sizeof record->fingerprint.text);
    return answer;
}

cc_answer cc_archive_create_record(cc_archive *archive, const cc_record *record)
{
    char line[256];
    snprintf(line, sizeof line, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %s %s", record->version, record->history,
             record->epoch_ms, record->fingerprint.text, record->file_name);
    cc_answer answer = store_line(archive, subject_of(archive, snapshots, "world"), line, 0);
    if (answer == CC_ANSWER_NO)
        trim(archive, snapshots, subject_of(archive, snapshots, "%" PRIu64 ".*", record->history).text, 0);
    return answer;
}

cc_answer cc_archive_store_edit(cc_archive *archive, const char *id, const cc_bytes *entry)
{
    return store(archive, edit_subject(archive), (cc_text){entry->items, entry->items + entry->count},
                 (jsPubOptions){.MsgId = id}, NULL);
}

cc_answer cc_archive_fetch_edit(cc_archive *archive, uint64_t sequence, natsMsg **message)
{
    if (!reach(archive) || (!archive->has_edits && cc_archive_open(archive, &(cc_mark){0}) != CC_ANSWER_YES))
        return CC_ANSWER_FAILED;
    if (!archive->has_edits)
        return judge(archive, NATS_NOT_FOUND, 0);
    jsErrCode code = 0;
    natsStatus status =
        js_GetMsg(message, archive->stream, stream_of(archive, edits).text, sequence, NULL, &code);
    return judge(archive, status, code);
}

bool cc_archive_owns(const cc_archive *archive, const natsMsg *edit)
{
    return !strcmp(natsMsg_GetSubject(edit), edit_subject(archive).text);
}

cc_answer cc_archive_read_head(cc_archive *archive, cc_snapshot_head *head)
{
    uint64_t *const numbers[] = {&head->mark.sequence, &head->mark.stamp_ns, &head->id, &head->chunk_count,
                                 NULL};
    return fetch_line(archive, head_subject(archive), numbers, &(label){""}, &head->revision);
}

cc_answer cc_archive_read_snapshot(cc_archive *archive, const cc_snapshot_head *head, cc_bytes *out)
{
    cc_answer answer = CC_ANSWER_YES;
    for (uint64_t i = 0; answer == CC_ANSWER_YES && i < head->chunk_count; i++)
        answer = fetch(archive, chunk_subject(archive, head, i), out, NULL);
    return answer;
}

/* The head goes last, and only if no other has come since `previous`. So whoever writes a head may remove all
 * that is older than its own first chunk: any snapshot begun before that can no longer succeed. */
cc_answer cc_archive_write_snapshot(cc_archive *archive, const cc_snapshot_head *previous, cc_mark mark,
                                    const cc_bytes *entries)
{
    cc_snapshot_head head = {.mark = mark};
    size_t chunk_bytes = cc_archive_most_bytes(archive);
    if (!chunk_bytes || uv_random(NULL, NULL, &head.id, sizeof head.id, 0, NULL))
        return CC_ANSWER_FAILED;
    chunk_bytes = chunk_bytes < MOST_CHUNK_BYTES ? chunk_bytes : MOST_CHUNK_BYTES;
    uint64_t first_chunk = 0;
    for (size_t done = 0; done < entries->count; done += chunk_bytes) {
        size_t left = entries->count - done;
        const char *start = entries->items + done;
        cc_answer answer = store(archive, chunk_subject(archive, &head, head.chunk_count++),
                                 (cc_text){start, start + (left < chunk_bytes ? left : chunk_bytes)},
                                 (jsPubOptions){0}, done ? NULL : &first_chunk);
        if (answer != CC_ANSWER_YES)
            return answer;
    }
    char line[128];
    snprintf(line, sizeof line, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, mark.sequence, mark.stamp_ns,
             head.id, head.chunk_count);
    cc_answer answer = store_line(archive, head_subject(archive), line, previous->revision);
    uint64_t first_kept = first_chunk ? first_chunk : previous->revision;
    if (answer == CC_ANSWER_YES && previous->revision && first_kept > 1)
        trim(archive, snapshots, subject_of(archive, snapshots, "%" PRIu64 ".*", archive->history).text,
             first_kept);
    if (answer == CC_ANSWER_YES && previous->mark.sequence > 1)
        trim(archive, edits, NULL, previous->mark.sequence);
    return answer;
}
