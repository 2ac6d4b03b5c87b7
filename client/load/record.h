/* What one viewer experienced. Times are in seconds from when it started to connect. */
#ifndef CC_LOAD_RECORD_H
#define CC_LOAD_RECORD_H

#include "proto/buffer.h"
#include "proto/messages.h"

typedef struct cc_record {
    bool has_connected;
    cc_wire_error failure; /* empty unless it failed */
    uint64_t bytes, triangles, updates;
    double first_picture_seconds, finished_seconds; /* 0 until they happen */
    double unanswered_seconds; /* how long the oldest camera with no update had waited at the end */

    /* A double for each camera, in order of id: its delay for the first `answered_count` of them,
     * and when it was sent for the rest. */
    cc_wire_buffer cameras;
    size_t answered_count;
    size_t warm_up_count; /* cameras sent while the crowd warmed up */

    cc_wire_buffer outages; /* a double for each reconnection: from the loss to a new picture */
} cc_record;

/* Ids count from 1. False when memory runs out. */
bool cc_record_camera(cc_record *record, double seconds);

/* `triangles` is what is held after the update. */
void cc_record_update(cc_record *record, double seconds, uint32_t camera_id, bool is_finished,
                      uint64_t triangles);

void cc_record_end(cc_record *record, double seconds);

/* Once it has ended, and before its delays are sorted: writes the delay of each camera after the warm-up,
 * or of the last if none came after. An unanswered camera gives its wait so far. Returns how many. */
size_t cc_record_steady_delays(const cc_record *record, double *delays);

static inline size_t cc_record_camera_count(const cc_record *record)
{
    return record->cameras.size / sizeof(double);
}

static inline size_t cc_record_reconnection_count(const cc_record *record)
{
    return record->outages.size / sizeof(double);
}

static inline bool cc_record_has_failed(const cc_record *record)
{
    return record->failure.message[0] != '\0';
}

#endif
