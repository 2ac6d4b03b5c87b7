/* Moves the bodies of a scene in fixed steps. For one thread at a time. The same calls give the same bytes,
 * whatever other simulations are doing. Times are the world's, which clips play by. */
#ifndef CC_PHYSICS_SIMULATION_H
#define CC_PHYSICS_SIMULATION_H

#include "physics/collider.h"

#define CC_STEP_SECONDS (1.0 / 60)
enum { CC_KEPT_STEPS = 32 }; /* how far back poses are remembered */

typedef struct cc_simulation cc_simulation;

/* Retains the scene, which is as it was built or joined, and never one that a simulation has steered. Its
 * facts have `body_count`, which may be 0. NULL on failure, as in a build without ODE; `error` says why. */
cc_simulation *cc_simulation_create(const cc_scene *scene, double seconds, cc_error *error);
void cc_simulation_free(cc_simulation *simulation); /* accepts NULL */

/* Moves on to the snapshot after an edit or a reload. A body with the same name, written place, shapes and
 * keys carries on, and wakes if what is around it has changed. Others start afresh. When memory runs out it
 * returns false, and nothing has changed. */
bool cc_simulation_take(cc_simulation *simulation, const cc_scene *scene, cc_error *error);

/* Advances by CC_STEP_SECONDS. False if memory ran out; the bodies have then lost some of that time. */
bool cc_simulation_step(cc_simulation *simulation);
double cc_simulation_seconds(const cc_simulation *simulation); /* of the newest poses */

/* Stops bodies from falling asleep, for measurements. */
void cc_simulation_keep_awake(cc_simulation *simulation);
size_t cc_simulation_awake_count(const cc_simulation *simulation);
/* Whether steps would change nothing: no body is awake, no pusher is near one, and no clip could wake one. */
bool cc_simulation_is_idle(const cc_simulation *simulation);
/* Sets the clock forward without moving anything: after a spell of idleness, or when steps cannot keep up. */
void cc_simulation_skip_to(cc_simulation *simulation, double seconds);

/* The newest snapshot, with its leaves' numbers, for the caller to free. Its bodies are at their newest
 * poses. Each body's mover has tracks through its kept poses from `since_seconds` on, timed from
 * `playing[0].start`, and holds the first before them and the last after. A mover's `steering` changes only
 * when its body has moved, and so does the address of a layer. NULL when memory runs out. */
cc_scene *cc_simulation_scene(cc_simulation *simulation, double since_seconds);

/* A walker, which pushes bodies and is not moved by them. */
typedef struct cc_pusher {
    uint64_t id; /* the caller's, and not 0 */
    cc_capsule capsule;
    cc_vec velocity; /* that it wants, even if a body is in its way */
} cc_pusher;

/* Replaces them all. They stay where they are put. False when memory runs out. */
bool cc_simulation_set_pushers(cc_simulation *simulation, const cc_pusher *pushers, size_t count);

typedef struct cc_body_state {
    const char *name;          /* the path of names down to it; NULL if there are none. See cc_collision. */
    cc_affine world_from_node; /* with the scale that it was written with */
    cc_value4 rotation;        /* the turn in that */
    cc_vec centre, velocity;   /* of its mass */
    cc_vec spin;               /* radians a second, about the world's axes */
    double mass, radius;       /* the second is how far it reaches from its centre */
    bool is_awake;
    bool is_lost; /* it left the world, or ODE could not move it, and was put to rest */
} cc_body_state;

/* Indices last until the next snapshot is taken. */
size_t cc_simulation_body_count(const cc_simulation *simulation);
cc_body_state cc_simulation_body(const cc_simulation *simulation, size_t index);
/* By its whole path, or else by an ending of one. Returns how many match, and gives the first. */
size_t cc_simulation_find(const cc_simulation *simulation, const char *name, size_t *index);

/* All that another simulation needs to show a body, and to carry on with it. Its numbers are within
 * CC_FARTHEST of 0. */
typedef struct cc_body_record {
    uint64_t key; /* the same for the same body in any snapshot, and in any process */
    double seconds;
    cc_vec centre, velocity, spin;
    cc_value4 rotation;
    bool is_awake, is_lost;
    uint64_t holder, island; /* the second is shared by those that fell asleep together */
} cc_body_record;

cc_body_record cc_simulation_record(const cc_simulation *simulation, size_t index);
bool cc_simulation_has_just_moved(const cc_simulation *simulation, size_t index); /* in the last step */
/* In place of a step: sets the clock forward to the record's, and the body to its state. True if that moved
 * it. A record with an unknown key, or whose rotation is not a unit, changes nothing. */
bool cc_simulation_adopt(cc_simulation *simulation, const cc_body_record *record);

/* A holder has one body at most, and a body one holder. A holder's id is that of its pusher, if it has one,
 * which then leaves that body alone. Grabbing fails if the leaf is not a body's, or someone else has it. */
bool cc_simulation_grab(cc_simulation *simulation, uint64_t holder, uint64_t leaf);
/* Where the body's centre is drawn to from now on. It still bumps into things on the way. */
void cc_simulation_carry(cc_simulation *simulation, uint64_t holder, cc_vec target);
/* Lets go, with the given velocity, or if that is NULL with the one that it has. */
void cc_simulation_throw(cc_simulation *simulation, uint64_t holder, const cc_vec *velocity);
/* False if it holds nothing, as after its body was edited or lost. */
bool cc_simulation_held(const cc_simulation *simulation, uint64_t holder, size_t *index);

/* A body has hit something. Resting and rolling are not reported. */
typedef struct cc_collision {
    /* The body's path, and the other body's, or else the nearest name of the leaf that it hit. Either may be
     * NULL. They last until the next snapshot is taken. */
    const char *names[2];
    uint64_t pusher; /* the id of the one that it hit, or 0 */
    double seconds;
    cc_vec point, normal; /* the normal points towards the first */
    double speed;         /* at which they closed, along the normal */
} cc_collision;

/* Those of the last step, one for each pair. They last until the next step or snapshot. */
const cc_collision *cc_simulation_collisions(const cc_simulation *simulation, size_t *count);

#endif
