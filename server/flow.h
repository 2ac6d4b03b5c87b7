/* What one client has been sent but has not acknowledged, and how long it takes to answer. */
#ifndef CC_SERVER_FLOW_H
#define CC_SERVER_FLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Together these keep a link of 20 Mbit/s with a round trip of 100 ms full. */
    CC_FLOW_WINDOW_BYTES = 400000,
    CC_FLOW_WINDOW_UPDATES = 16,
    /* A new camera waits behind at most about one update, so they are kept small. */
    CC_FLOW_MOST_ROOM_BYTES = 64000,
};

/* Starts zeroed. */
typedef struct cc_flow {
    uint64_t sent, acknowledged; /* the numbers of the latest updates */
    size_t unacknowledged_bytes;
    struct {
        size_t size_bytes;
        double sent_seconds;
    } updates[CC_FLOW_WINDOW_UPDATES];
    bool has_round_trip;
    double least_seconds, earlier_least_seconds; /* of the round trips in this period and the one before */
    double period_start_seconds;
} cc_flow;

/* About how large the next update may be; 0 while the window is full. */
size_t cc_flow_room_bytes(const cc_flow *flow);

/* Counts the next update as sent. There must have been room, but the update may exceed it. */
void cc_flow_send(cc_flow *flow, size_t size_bytes, double now_seconds);

/* Acknowledges every update up to `number`. False if that one was never sent. */
bool cc_flow_acknowledge(cc_flow *flow, uint64_t number, double now_seconds);

/* The least recent time from an update to its acknowledgement, which leaves out time spent in queues. */
double cc_flow_round_trip_seconds(const cc_flow *flow);

#endif
