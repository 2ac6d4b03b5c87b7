/* The records in which replicas speak of bodies. Each `put` begins one. Each `read` follows the reading of
 * its kind, and is false if the record is unsound. */
#ifndef CC_SERVER_REPLICA_TIDINGS_H
#define CC_SERVER_REPLICA_TIDINGS_H

#include "hands.h"
#include "replica/letter.h"

/* The kinds on CC_TOPIC_POSES, from the leader. An end has the last event's number. On CC_TOPIC_GESTURES,
 * to the leader, the kinds are those of gestures. */
enum { CC_TIDING_BODY, CC_TIDING_COLLISION, CC_TIDING_END_OF_STEP, CC_TIDING_END_OF_ALL, CC_TIDING_HOLDING };

/* JSON carries it exactly. */
#define CC_MOST_EVENT_NUMBER (UINT64_C(1) << 52)

void cc_tidings_put_body(cc_letter *out, const cc_body_record *record);
bool cc_tidings_read_body(cc_reading *in, cc_body_record *record);

typedef struct cc_heard_collision {
    uint64_t number;
    cc_collision collision;
    const char *visitor;
    char texts[3][CC_LETTER_TEXT_BYTES + 1]; /* which the names point into */
} cc_heard_collision;

void cc_tidings_put_collision(cc_letter *out, uint64_t number, const cc_collision *collision,
                              const char *visitor);
bool cc_tidings_read_collision(cc_reading *in, cc_heard_collision *heard);

void cc_tidings_put_holding(cc_letter *out, const cc_holding *holding);
bool cc_tidings_read_holding(cc_reading *in, cc_holding *holding);

void cc_tidings_put_gesture(cc_letter *out, const cc_gesture *gesture);
bool cc_tidings_read_gesture(cc_reading *in, cc_gesture_kind kind, cc_gesture *gesture);

#endif
