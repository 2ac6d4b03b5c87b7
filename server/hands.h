/* The visitors as the simulation's thread knows them: where they push, and what they carry. */
#ifndef CC_SERVER_HANDS_H
#define CC_SERVER_HANDS_H

#include "base/list.h"
#include "physics/pair.h"
#include "physics/simulation.h"
#include "proto/messages.h"

typedef struct cc_stance {
    uint64_t visitor; /* not 0 */
    char name[CC_WIRE_MAX_NAME_BYTES + 1];
    double eye_height;       /* which reach and speed are measured in */
    cc_vec eye, forward, up; /* the last is the world's */
    bool is_walking;
    cc_capsule capsule;
    cc_vec wanted_velocity;
    uint64_t grab_number; /* how many times it has reached for something */
} cc_stance;

typedef enum cc_gesture_kind {
    CC_GESTURE_MOVE,
    CC_GESTURE_GRAB,
    CC_GESTURE_THROW,
    CC_GESTURE_LEAVE,
    CC_GESTURE_REMIND /* among replicas, where others may be lost, or have gone to an earlier leader */
} cc_gesture_kind;

typedef struct cc_gesture {
    cc_gesture_kind kind;
    cc_stance stance;
    cc_vec origin, direction;          /* of a grab's ray; a throw has only the second. It has length 1 */
    double speed;                      /* of a throw; negative for the usual one */
    bool may_hold, is_told_of_holding; /* of a reminder */
} cc_gesture;

/* What a visitor now has in hand. */
typedef struct cc_holding {
    uint64_t visitor, grab_number;
    bool is_holding;
    char name[256]; /* empty for a body with none */
} cc_holding;

typedef struct cc_hand {
    cc_stance stance;
    bool is_holding, owes_news;
    bool is_inherited; /* only its id is known, so its body stays where it is */
    double heard_seconds;
} cc_hand;

/* Zeroed before its first use. */
typedef struct cc_hands {
    CC_LIST(cc_hand) hands;
    CC_LIST(cc_pusher) pushers;
    bool have_moved;
    cc_prober *prober;
} cc_hands;

/* `shown` is the steered scene, and `seconds` the time at which visitors see it. Short of memory, or with no
 * simulation, nothing is grabbed. */
void cc_hands_apply(cc_hands *hands, const cc_gesture *gesture, cc_simulation *simulation,
                    const cc_scene *shown, double seconds);

/* For a replica that begins or ceases to lead: forgets them all, and then makes one for each body that is
 * held. `simulation` may be NULL. */
void cc_hands_inherit(cc_hands *hands, const cc_simulation *simulation, double seconds);

/* Those that have made no gesture since then let go, and are forgotten. */
void cc_hands_expire(cc_hands *hands, cc_simulation *simulation, double since_seconds);

/* Before each step: tells the simulation of the pushers, and where to draw the bodies that are carried. */
void cc_hands_guide(cc_hands *hands, cc_simulation *simulation);

/* Gives one answer to a grab or a throw, or tells of a body that has slipped away; false if none is owed.
 * Without a simulation, nobody holds anything. */
bool cc_hands_take_news(cc_hands *hands, const cc_simulation *simulation, cc_holding *news);

const char *cc_hands_name_of(const cc_hands *hands, uint64_t visitor); /* NULL if there is no such visitor */

void cc_hands_free(cc_hands *hands);

#endif
