/* How much one client may be sent: what its link delivers in a round trip and a short wait. Both are learnt
 * from acknowledgements, so a client that is slow to draw counts as a slow link. */
#ifndef CC_SERVER_FLOW_H
#define CC_SERVER_FLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* The window until a client has answered. */
    CC_FLOW_FIRST_BYTES = 64000,
    CC_FLOW_FIRST_UPDATES = 16,
    /* These keep a link of 200 Mbit/s with a round trip of 600 ms full. */
    CC_FLOW_MOST_BYTES = 20000000,
    CC_FLOW_MOST_UPDATES = 128,
};

typedef struct cc_flow_amount {
    size_t bytes, updates;
} cc_flow_amount;

typedef struct cc_flow_update {
    size_t size_bytes;
    cc_flow_amount flight; /* what was unacknowledged, with this one */
    double sent_seconds;
} cc_flow_update;

/* Starts zeroed. */
typedef struct cc_flow {
    uint64_t sent, acknowledged; /* the numbers of the latest updates */
    size_t unacknowledged_bytes;
    cc_flow_update updates[CC_FLOW_MOST_UPDATES];
    /* The rest holds once something is acknowledged. */
    cc_flow_amount window;
    double least_seconds, earlier_least_seconds; /* of the round trips in this period and the one before */
    double period_start_seconds;
    double queued_seconds;     /* when an answer last showed a queue */
    uint64_t probe;            /* the number of the latest update that had to wait for the queue to empty */
    size_t probe_flight_bytes; /* the most that may be in flight with it */
} cc_flow;

/* About how large the next update may be; 0 while the window is full. */
size_t cc_flow_room_bytes(const cc_flow *flow);

/* Counts the next update as sent. There must have been room since the last, but the update may exceed it. */
void cc_flow_send(cc_flow *flow, size_t size_bytes, double now_seconds);

/* Acknowledges every update up to `number`. False if that one was never sent. */
bool cc_flow_acknowledge(cc_flow *flow, uint64_t number, double now_seconds);

/* The least recent time from an update to its acknowledgement, which leaves out time spent in queues. */
double cc_flow_round_trip_seconds(const cc_flow *flow);

/* The rate that the window is sized for. The link may be faster, if it has never been filled. */
double cc_flow_bytes_a_second(const cc_flow *flow);

#endif
