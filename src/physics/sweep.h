/* Questions about one collider and a whole scene, whose trees are the broad phase. What a viewer has hidden
 * or cut away still counts. */
#ifndef CC_PHYSICS_SWEEP_H
#define CC_PHYSICS_SWEEP_H

#include "base/effort.h"
#include "physics/pair.h"

typedef struct cc_surroundings {
    cc_prober *prober;
    const cc_scene *scene;
    bool (*is_ignored)(void *context, uint64_t leaf); /* may be NULL */
    void *context;
    /* Once it is spent, answers mean nothing. Without one, each question heeds what CC_LOCAL_EFFORT finds. */
    cc_effort *effort;
} cc_surroundings;

typedef struct cc_bump {
    uint64_t leaf;
    cc_touch touch; /* the leaf is its second */
} cc_bump;

/* Asks the question of a bounded collider and each leaf near it. Writes the `room` touches of least gap, in
 * order of gap and then of leaf, and returns how many. `within` is finite, and at least one touch is asked
 * for. */
size_t cc_bumps_of(const cc_surroundings *around, const cc_collider *collider,
                   const cc_pair_question *question, cc_bump *bumps, size_t room);

/* Moves a bounded collider along `motion`, without turning, until it first comes within `tolerance` of a
 * leaf. It passes through nothing, however thin. False if it gets all the way. A leaf that it starts in
 * contact with stops it only if the motion would take it deeper. One that it would only
 * graze, coming no nearer than a quarter of the tolerance, may not stop it.
 * Against a leaf that is not made of convex parts, a slide of over 96 steps goes on in strides of at most a
 * quarter of the collider's thickness, which can miss what only clips an edge of it; after 1,024 steps it
 * stops where it is. */
bool cc_sweep(const cc_surroundings *around, const cc_collider *collider, cc_vec motion, double tolerance,
              double *share, cc_bump *bump);

#endif
