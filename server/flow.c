/* What was in flight when an update left has all arrived by its acknowledgement, which gives a rate. If the
 * update had to queue, that is the link's rate. If not, there was too little to send, and it is only a lower
 * bound. */
#include "flow.h"

#include <assert.h>
#include <math.h>

static const double assumed_round_trip_seconds = 0.1;
/* A slower answer comes from a paused client, and says nothing of where its camera will be. */
static const double longest_round_trip_seconds = 1;
/* An update shows nothing until all of it has come, so it gets the link for little longer than a pass. */
static const double update_seconds = 0.06, large_update_seconds = 0.025;

enum {
    /* Smaller updates compress badly. */
    LEAST_ROOM_BYTES = 4000,
    USUAL_ROOM_BYTES = 64000,
    LEAST_WINDOW_BYTES = 2 * LEAST_ROOM_BYTES,
    LEAST_WINDOW_UPDATES = 3,
};

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

double cc_flow_round_trip_seconds(const cc_flow *flow)
{
    if (!flow->acknowledged)
        return assumed_round_trip_seconds;
    return fmin(fmin(flow->least_seconds, flow->earlier_least_seconds), longest_round_trip_seconds);
}

/* The wait to aim for. It outlasts a few of the client's frames, and is how a link shows that it has become
 * faster. */
static double allowed_wait_seconds(const cc_flow *flow)
{
    return 0.08 + cc_flow_round_trip_seconds(flow) / 8;
}

static cc_flow_amount window_of(const cc_flow *flow)
{
    return flow->acknowledged ? flow->window : (cc_flow_amount){CC_FLOW_FIRST_BYTES, CC_FLOW_FIRST_UPDATES};
}

double cc_flow_bytes_a_second(const cc_flow *flow)
{
    return (double)window_of(flow).bytes / (cc_flow_round_trip_seconds(flow) + allowed_wait_seconds(flow));
}

static size_t probe_room_bytes(const cc_flow *flow)
{
    size_t ahead = flow->unacknowledged_bytes;
    return !ahead || ahead + LEAST_ROOM_BYTES <= flow->probe_flight_bytes ? LEAST_ROOM_BYTES : 0;
}

size_t cc_flow_room_bytes(const cc_flow *flow)
{
    cc_flow_amount window = window_of(flow);
    if (flow->sent - flow->acknowledged >= window.updates)
        return 0;
    if (flow->probe > flow->sent)
        return probe_room_bytes(flow);
    double free_bytes = (double)window.bytes - (double)flow->unacknowledged_bytes;
    double bytes_a_second = cc_flow_bytes_a_second(flow);
    double most_bytes = fmax(USUAL_ROOM_BYTES, bytes_a_second * large_update_seconds);
    double size_bytes = clamp(bytes_a_second * update_seconds, LEAST_ROOM_BYTES, most_bytes);
    return free_bytes < size_bytes / 2 ? 0 : (size_t)clamp(free_bytes, LEAST_ROOM_BYTES, size_bytes);
}

void cc_flow_send(cc_flow *flow, size_t size_bytes, double now_seconds)
{
    assert(flow->sent - flow->acknowledged < CC_FLOW_MOST_UPDATES);
    /* This one was begun before the probe was called for. */
    if (flow->probe > flow->sent && !probe_room_bytes(flow))
        flow->probe++;
    flow->sent++;
    flow->unacknowledged_bytes += size_bytes;
    flow->updates[flow->sent % CC_FLOW_MOST_UPDATES] = (cc_flow_update){
        size_bytes, {flow->unacknowledged_bytes, (size_t)(flow->sent - flow->acknowledged)}, now_seconds};
}

static void note_round_trip(cc_flow *flow, size_t flight_bytes, double seconds, double now_seconds)
{
    flow->least_seconds = fmin(flow->least_seconds, seconds);
    double round_trip = cc_flow_round_trip_seconds(flow);
    bool has_queued = seconds > round_trip + allowed_wait_seconds(flow) / 4;
    if (has_queued)
        flow->queued_seconds = now_seconds;
    if (flow->probe >= flow->acknowledged) {
        flow->period_start_seconds = now_seconds;
    } else if (now_seconds - flow->period_start_seconds >= fmax(2, 6 * round_trip)) {
        flow->earlier_least_seconds = flow->least_seconds;
        flow->least_seconds = seconds;
        flow->period_start_seconds = now_seconds;
        /* A queue that never emptied would come to pass for part of the round trip, and so grow without end.
         */
        if (has_queued) {
            flow->probe = flow->sent + 1;
            flow->probe_flight_bytes = (size_t)(0.8 * (double)flight_bytes * round_trip / seconds);
        }
    }
}

/* `flight` took `seconds` to arrive, and `answered` is the part of it that this acknowledgement was for. */
static void resize_window(cc_flow *flow, cc_flow_amount flight, cc_flow_amount answered, double seconds,
                          double now_seconds)
{
    double round_trip = cc_flow_round_trip_seconds(flow), wait = allowed_wait_seconds(flow);
    bool is_late = seconds > round_trip + wait, is_very_late = seconds > round_trip + 2 * wait;
    bool is_far_from_full = now_seconds - flow->queued_seconds > 2 * (round_trip + wait);
    double gain = clamp((round_trip + wait) / fmax(seconds, 1e-6), is_far_from_full ? 2 : 0, 4);

    double bytes = (double)flow->window.bytes, fitting_bytes = gain * (double)flight.bytes;
    if (!is_late)
        bytes = fmax(bytes, fitting_bytes);
    else if (flight.bytes >= LEAST_WINDOW_BYTES) /* Fewer are not to blame. */
        bytes = is_very_late ? fitting_bytes : fmax(bytes - (double)answered.bytes, fitting_bytes);
    flow->window.bytes = (size_t)clamp(bytes, LEAST_WINDOW_BYTES, CC_FLOW_MOST_BYTES);

    /* A client may be slow over each update, however small. */
    double updates = (double)flow->window.updates, fitting_updates = ceil(gain * (double)flight.updates);
    if (is_very_late)
        updates = fitting_updates;
    else if (!is_late)
        updates = fmax(updates, fmin(updates + (double)answered.updates,
                                     fmax(2 * (double)flight.updates, CC_FLOW_FIRST_UPDATES)));
    flow->window.updates = (size_t)clamp(updates, LEAST_WINDOW_UPDATES, CC_FLOW_MOST_UPDATES);
}

bool cc_flow_acknowledge(cc_flow *flow, uint64_t number, double now_seconds)
{
    if (number > flow->sent)
        return false;
    if (number <= flow->acknowledged)
        return true;
    const cc_flow_update *update = &flow->updates[number % CC_FLOW_MOST_UPDATES];
    double seconds = now_seconds - update->sent_seconds;
    if (!flow->acknowledged) {
        flow->window = window_of(flow);
        flow->least_seconds = flow->earlier_least_seconds = seconds;
        flow->period_start_seconds = now_seconds;
        flow->queued_seconds = -INFINITY;
    }
    cc_flow_amount answered = {0, (size_t)(number - flow->acknowledged)};
    while (flow->acknowledged < number)
        answered.bytes += flow->updates[++flow->acknowledged % CC_FLOW_MOST_UPDATES].size_bytes;
    flow->unacknowledged_bytes -= answered.bytes;
    note_round_trip(flow, update->flight.bytes, seconds, now_seconds);
    resize_window(flow, update->flight, answered, seconds, now_seconds);
    return true;
}
