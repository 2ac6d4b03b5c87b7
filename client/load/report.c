#include "client/load/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct totals {
    size_t connected, pictured, failed, delay_count, reconnections;
    uint64_t bytes, triangles, updates;
} totals;

/* In seconds; NAN when there are no samples. */
typedef struct spread {
    size_t count;
    double p50, p95, p99, max;
} spread;

enum { FIRST_PICTURE, FINISHED, UPDATE, VIEWER_MEDIAN, VIEWER_WORST, RECONNECT, MEASURES };

static const struct {
    const char *key, *title;
} measures[MEASURES] = {
    {"first_picture_ms", "First picture"},
    {"finished_ms", "Finished view"},
    {"update_ms", "Camera to update"},
    {"viewer_median_ms", "  each viewer's median"},
    {"viewer_worst_ms", "  each viewer's worst"},
    {"reconnect_ms", "Loss to new picture"},
};

static totals add_up(const cc_crowd *crowd)
{
    totals sum = {0};
    for (size_t i = 0; i < crowd->viewer_count; i++) {
        const cc_record *record = &crowd->records[i];
        sum.connected += record->has_connected;
        sum.pictured += record->first_picture_seconds > 0;
        sum.failed += cc_record_has_failed(record);
        sum.delay_count += record->answered_count;
        sum.reconnections += cc_record_reconnection_count(record);
        sum.bytes += record->bytes;
        sum.triangles += record->triangles;
        sum.updates += record->updates;
    }
    return sum;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* By nearest rank, so that each percentile is a time that really occurred. Sorts the samples. */
static spread spread_of(double *samples, size_t count)
{
    if (count == 0)
        return (spread){0, NAN, NAN, NAN, NAN};
    qsort(samples, count, sizeof *samples, compare_doubles);
    return (spread){count, samples[(count * 50 - 1) / 100], samples[(count * 95 - 1) / 100],
                    samples[(count * 99 - 1) / 100], samples[count - 1]};
}

/* A viewer's one figure for a measure, or NAN. */
static double figure_of(const cc_record *record, int measure)
{
    double seconds = measure == FIRST_PICTURE ? record->first_picture_seconds : record->finished_seconds;
    if (measure == VIEWER_MEDIAN || measure == VIEWER_WORST) {
        spread delays = spread_of((double *)record->cameras.bytes, record->answered_count);
        /* A starved viewer's longest wait is the one that never ended. */
        seconds = measure == VIEWER_MEDIAN ? delays.p50 : fmax(delays.max, record->unanswered_seconds);
    }
    return seconds > 0 ? seconds : NAN;
}

static size_t copy_samples(double *to, const cc_wire_buffer *from, size_t count)
{
    if (count)
        memcpy(to, from->bytes, count * sizeof *to);
    return count;
}

static bool find_spreads(const cc_crowd *crowd, spread spreads[MEASURES])
{
    totals sum = add_up(crowd);
    double *samples =
        malloc((sum.delay_count + sum.reconnections + crowd->viewer_count + 1) * sizeof *samples);
    if (!samples)
        return false;
    for (int measure = 0; measure < MEASURES; measure++) {
        size_t count = 0;
        for (size_t i = 0; i < crowd->viewer_count; i++) {
            const cc_record *record = &crowd->records[i];
            if (measure == UPDATE) {
                count += copy_samples(samples + count, &record->cameras, record->answered_count);
            } else if (measure == RECONNECT) {
                count +=
                    copy_samples(samples + count, &record->outages, cc_record_reconnection_count(record));
            } else {
                samples[count] = figure_of(record, measure);
                count += !isnan(samples[count]);
            }
        }
        spreads[measure] = spread_of(samples, count);
    }
    free(samples);
    return true;
}

bool cc_report_steady_p95(const cc_crowd *crowd, double *seconds)
{
    size_t count = 0;
    for (size_t i = 0; i < crowd->viewer_count; i++)
        count += cc_record_camera_count(&crowd->records[i]);
    double *samples = malloc((count + 1) * sizeof *samples);
    if (!samples)
        return false;
    count = 0;
    for (size_t i = 0; i < crowd->viewer_count; i++)
        count += cc_record_steady_delays(&crowd->records[i], samples + count);
    *seconds = spread_of(samples, count).p95;
    free(samples);
    return true;
}

static double megabits_a_second(uint64_t bytes, double seconds)
{
    return seconds > 0 ? (double)bytes * 8e-6 / seconds : 0;
}

void cc_report_progress(const cc_crowd *crowd, double seconds, FILE *out)
{
    totals sum = add_up(crowd);
    cc_report_clear_progress(out);
    fprintf(out, "%.0f/%g s  %zu connected  %zu with a picture  %zu failed  %.1f Mbit/s", seconds,
            crowd->seconds, sum.connected, sum.pictured, sum.failed, megabits_a_second(sum.bytes, seconds));
}

void cc_report_clear_progress(FILE *out)
{
    fputs("\r\033[K", out);
}

bool cc_report_text(const cc_crowd *crowd, FILE *out)
{
    spread spreads[MEASURES];
    if (!find_spreads(crowd, spreads))
        return false;
    totals sum = add_up(crowd);
    double viewers = (double)crowd->viewer_count;
    fprintf(out, "%zu viewer%s for %.1f s, %zu failed\n", crowd->viewer_count, viewers == 1 ? "" : "s",
            crowd->seconds, sum.failed);
    if (crowd->reconnects)
        fprintf(out, "Reconnected %zu time%s\n", sum.reconnections, sum.reconnections == 1 ? "" : "s");
    fprintf(out, "Received %.2f MB in %" PRIu64 " updates, %.3f Mbit/s a viewer\n", (double)sum.bytes * 1e-6,
            sum.updates, megabits_a_second(sum.bytes, crowd->seconds) / viewers);
    fprintf(out, "Held at the end: %.0f triangles a viewer\n\n", (double)sum.triangles / viewers);
    fprintf(out, "%-24s%9s%9s%9s%9s%9s\n", "Milliseconds", "p50", "p95", "p99", "max", "count");
    for (int measure = 0; measure < (crowd->reconnects ? MEASURES : RECONNECT); measure++) {
        const spread *s = &spreads[measure];
        fprintf(out, "%-24s", measures[measure].title);
        if (s->count)
            fprintf(out, "%9.1f%9.1f%9.1f%9.1f%9zu\n", s->p50 * 1e3, s->p95 * 1e3, s->p99 * 1e3, s->max * 1e3,
                    s->count);
        else
            fprintf(out, "%9s%9s%9s%9s%9d\n", "-", "-", "-", "-", 0);
    }
    return true;
}

void cc_report_json_milliseconds(const char *key, double seconds, FILE *out)
{
    if (isnan(seconds))
        fprintf(out, "\"%s\": null, ", key);
    else
        fprintf(out, "\"%s\": %.2f, ", key, seconds * 1e3);
}

/* A server's words may not be UTF-8, so anything beyond ASCII becomes a question mark. */
void cc_report_json_string(const char *text, FILE *out)
{
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc(*text >= ' ' && *text <= '~' ? *text : '?', out);
    }
    fputc('"', out);
}

static void write_viewer(const cc_record *record, FILE *out)
{
    fprintf(out, "{\"bytes\": %" PRIu64 ", \"triangles\": %" PRIu64 ", ", record->bytes, record->triangles);
    cc_report_json_milliseconds("first_picture_ms", figure_of(record, FIRST_PICTURE), out);
    cc_report_json_milliseconds("finished_ms", figure_of(record, FINISHED), out);
    cc_report_json_milliseconds("median_ms", figure_of(record, VIEWER_MEDIAN), out);
    cc_report_json_milliseconds("worst_ms", figure_of(record, VIEWER_WORST), out);
    fprintf(out, "\"reconnections\": %zu, \"error\": ", cc_record_reconnection_count(record));
    if (cc_record_has_failed(record))
        cc_report_json_string(record->failure.message, out);
    else
        fputs("null", out);
    fputc('}', out);
}

bool cc_report_json(const cc_crowd *crowd, FILE *out)
{
    spread spreads[MEASURES];
    if (!find_spreads(crowd, spreads))
        return false;
    totals sum = add_up(crowd);
    fprintf(out, "{\n  \"viewers\": %zu,\n  \"failed\": %zu,\n  \"seconds\": %.3f,\n", crowd->viewer_count,
            sum.failed, crowd->seconds);
    fprintf(out, "  \"bytes\": %" PRIu64 ",\n  \"triangles\": %" PRIu64 ",\n  \"updates\": %" PRIu64 ",\n",
            sum.bytes, sum.triangles, sum.updates);
    fprintf(out, "  \"reconnections\": %zu,\n", sum.reconnections);
    for (int measure = 0; measure < MEASURES; measure++) {
        fprintf(out, "  \"%s\": {", measures[measure].key);
        cc_report_json_milliseconds("p50", spreads[measure].p50, out);
        cc_report_json_milliseconds("p95", spreads[measure].p95, out);
        cc_report_json_milliseconds("p99", spreads[measure].p99, out);
        cc_report_json_milliseconds("max", spreads[measure].max, out);
        fprintf(out, "\"count\": %zu},\n", spreads[measure].count);
    }
    fputs("  \"per_viewer\": [", out);
    for (size_t i = 0; i < crowd->viewer_count; i++) {
        fputs(i ? ",\n    " : "\n    ", out);
        write_viewer(&crowd->records[i], out);
    }
    fputs("\n  ]\n}\n", out);
    return true;
}

/* How many viewers share the failure of viewer `first`; 0 if an earlier one has it too. */
static size_t count_alike(const cc_crowd *crowd, size_t first)
{
    size_t count = 0;
    for (size_t i = 0; i < crowd->viewer_count; i++) {
        if (strcmp(crowd->records[i].failure.message, crowd->records[first].failure.message) != 0)
            continue;
        if (i < first)
            return 0;
        count++;
    }
    return count;
}

size_t cc_report_failures(const cc_crowd *crowd, FILE *out)
{
    for (size_t i = 0; i < crowd->viewer_count; i++) {
        size_t count = cc_record_has_failed(&crowd->records[i]) ? count_alike(crowd, i) : 0;
        const char *reason = crowd->records[i].failure.message;
        if (count && crowd->viewer_count == 1)
            fprintf(out, "conicast-load: %s\n", reason);
        else if (count)
            fprintf(out, "conicast-load: %zu of %zu viewers failed: %s\n", count, crowd->viewer_count,
                    reason);
    }
    return add_up(crowd).failed;
}
