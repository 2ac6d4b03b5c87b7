#include "client/lib/clock.h"

#include <math.h>

#define SLEW 0.05         /* the share by which time runs fast or slow while it is corrected */
#define JUMP_SECONDS 0.25 /* a larger error would take too long to correct that way */
#define DRIFT 0.005       /* how fast an early update is forgotten, in case the two clocks' rates differ */

static double best_seconds(const cc_client_clock *clock, double now)
{
    return now + clock->offset + clock->round_trip_seconds / 2;
}

cc_wire_clock cc_client_clock_read(const cc_client_clock *clock, double now)
{
    cc_wire_clock read = clock->shown;
    if (!read.has_seconds || read.is_paused)
        return read;
    double elapsed = now - clock->shown_at, most = SLEW * elapsed;
    read.seconds += elapsed;
    if (clock->has_offset)
        read.seconds += fmin(fmax(best_seconds(clock, now) - read.seconds, -most), most);
    return read;
}

/* Comes before any change of aim, so that the change does not reach back in time. */
static void advance(cc_client_clock *clock, double now)
{
    clock->shown = cc_client_clock_read(clock, now);
    clock->shown_at = now;
}

void cc_client_clock_note_round_trip(cc_client_clock *clock, double seconds, double now)
{
    if (!(seconds >= 0))
        return;
    advance(clock, now);
    /* A long one has most likely waited behind an update. */
    double known = clock->has_round_trip ? clock->round_trip_seconds : seconds;
    clock->round_trip_seconds = fmin(seconds, known + (seconds - known) / 16);
    clock->has_round_trip = true;
}

void cc_client_clock_set(cc_client_clock *clock, const cc_wire_clock *wanted, double now)
{
    advance(clock, now);
    if (wanted->has_seconds)
        clock->shown = *wanted;
    clock->has_offset = false;
}

void cc_client_clock_follow(cc_client_clock *clock, const cc_wire_clock *sent, double now)
{
    advance(clock, now);
    if (!sent->has_seconds || sent->is_paused) {
        clock->shown = *sent;
        clock->has_offset = false;
        return;
    }
    /* An update can be late but never early, so the largest offset is the truest. */
    double earlier = clock->has_offset ? clock->offset - DRIFT * (now - clock->offset_at) : -INFINITY;
    clock->offset = fmax(sent->seconds - now, earlier);
    clock->offset_at = now;
    clock->has_offset = true;
    double best = best_seconds(clock, now);
    if (!clock->shown.has_seconds || clock->shown.is_paused ||
        fabs(best - clock->shown.seconds) > JUMP_SECONDS)
        clock->shown = (cc_wire_clock){.has_seconds = true, .seconds = best};
}
