/* How a simulator that is one of several reaches the others. One leads, and the rest follow. */
#ifndef CC_SERVER_RELAY_H
#define CC_SERVER_RELAY_H

#include "hands.h"

typedef struct cc_relay {
    void *context;

    /* On the leader's simulation thread: a step's news, or all bodies, and then the end of them. */
    void (*tell_body)(void *context, const cc_body_record *record);
    void (*tell_collision)(void *context, uint64_t number, const cc_collision *collision,
                           const char *visitor);
    void (*tell_end)(void *context, bool was_all, uint64_t last_event);

    /* On the loop's: the leader's answer, and a follower's gesture, which is false if it cannot be sent. */
    void (*tell_holding)(void *context, const cc_holding *holding);
    bool (*tell_gesture)(void *context, const cc_gesture *gesture);
} cc_relay;

#endif
