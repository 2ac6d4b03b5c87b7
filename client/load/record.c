#include "client/load/record.h"

bool cc_record_camera(cc_record *record, double seconds)
{
    return cc_wire_buffer_append(&record->cameras, &seconds, sizeof seconds);
}

static bool is_waiting(const cc_record *record)
{
    return record->answered_count < cc_record_camera_count(record);
}

void cc_record_update(cc_record *record, double seconds, uint32_t camera_id, bool is_finished,
                      uint64_t triangles)
{
    record->updates++;
    record->triangles = triangles;
    if (triangles && record->first_picture_seconds == 0)
        record->first_picture_seconds = seconds;
    if (is_finished && record->finished_seconds == 0)
        record->finished_seconds = seconds;
    double *cameras = (double *)record->cameras.bytes;
    for (; is_waiting(record) && record->answered_count < camera_id; record->answered_count++)
        cameras[record->answered_count] = seconds - cameras[record->answered_count];
}

void cc_record_end(cc_record *record, double seconds)
{
    if (is_waiting(record))
        record->unanswered_seconds =
            seconds - ((const double *)record->cameras.bytes)[record->answered_count];
}

size_t cc_record_steady_delays(const cc_record *record, double *delays)
{
    const double *cameras = (const double *)record->cameras.bytes;
    size_t count = cc_record_camera_count(record), answered = record->answered_count;
    size_t first = count > 0 && record->warm_up_count >= count ? count - 1 : record->warm_up_count;
    size_t written = 0;
    for (size_t i = first; i < count; i++)
        delays[written++] =
            i < answered ? cameras[i] : record->unanswered_seconds - (cameras[i] - cameras[answered]);
    return written;
}
