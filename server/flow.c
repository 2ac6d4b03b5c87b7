#include "flow.h"

#include <assert.h>
#include <math.h>

static const double period_seconds = 5;
static const double assumed_round_trip_seconds = 0.1;
/* A slower answer comes from a paused client, and says nothing of where its camera will be. */
static const double longest_round_trip_seconds = 1;
/* Smaller updates compress badly. */
static const size_t least_room_bytes = 8000;

size_t cc_flow_room_bytes(const cc_flow *flow)
{
    if (flow->sent - flow->acknowledged >= CC_FLOW_WINDOW_UPDATES ||
        flow->unacknowledged_bytes + least_room_bytes > CC_FLOW_WINDOW_BYTES)
        return 0;
    size_t room_bytes = CC_FLOW_WINDOW_BYTES - flow->unacknowledged_bytes;
    return room_bytes < CC_FLOW_MOST_ROOM_BYTES ? room_bytes : CC_FLOW_MOST_ROOM_BYTES;
}

void cc_flow_send(cc_flow *flow, size_t size_bytes, double now_seconds)
{
    assert(flow->sent - flow->acknowledged < CC_FLOW_WINDOW_UPDATES);
    size_t slot = ++flow->sent % CC_FLOW_WINDOW_UPDATES;
    flow->updates[slot].size_bytes = size_bytes;
    flow->updates[slot].sent_seconds = now_seconds;
    flow->unacknowledged_bytes += size_bytes;
}

static void note_round_trip(cc_flow *flow, double seconds, double now_seconds)
{
    if (flow->has_round_trip && now_seconds - flow->period_start_seconds < period_seconds) {
        flow->least_seconds = fmin(flow->least_seconds, seconds);
        return;
    }
    flow->earlier_least_seconds = flow->has_round_trip ? flow->least_seconds : seconds;
    flow->least_seconds = seconds;
    flow->period_start_seconds = now_seconds;
    flow->has_round_trip = true;
}

bool cc_flow_acknowledge(cc_flow *flow, uint64_t number, double now_seconds)
{
    if (number > flow->sent)
        return false;
    if (number <= flow->acknowledged)
        return true;
    while (flow->acknowledged < number)
        flow->unacknowledged_bytes -= flow->updates[++flow->acknowledged % CC_FLOW_WINDOW_UPDATES].size_bytes;
    note_round_trip(flow, now_seconds - flow->updates[number % CC_FLOW_WINDOW_UPDATES].sent_seconds,
                    now_seconds);
    return true;
}

double cc_flow_round_trip_seconds(const cc_flow *flow)
{
    if (!flow->has_round_trip)
        return assumed_round_trip_seconds;
    return fmin(fmin(flow->least_seconds, flow->earlier_least_seconds), longest_round_trip_seconds);
}
