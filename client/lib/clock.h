/* Follows the world's time from updates that arrive unevenly. Every `now` is seconds on one steady clock. */
#ifndef CC_CLIENT_CLOCK_H
#define CC_CLIENT_CLOCK_H

#include "proto/messages.h"

/* Start it zeroed. An offset is the world's time less `now`. */
typedef struct cc_client_clock {
    cc_wire_clock shown; /* as it read at `shown_at` */
    double shown_at;
    bool has_offset, has_round_trip;
    double offset, offset_at; /* of the update that was delayed least, and when that was last judged */
    double round_trip_seconds;
} cc_client_clock;

void cc_client_clock_note_round_trip(cc_client_clock *clock, double seconds, double now);

/* Shows what the client has asked for, until an update is followed. */
void cc_client_clock_set(cc_client_clock *clock, const cc_wire_clock *wanted, double now);

/* Takes the time of an update that has just arrived. */
void cc_client_clock_follow(cc_client_clock *clock, const cc_wire_clock *sent, double now);

cc_wire_clock cc_client_clock_read(const cc_client_clock *clock, double now);

#endif
