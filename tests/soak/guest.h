/* A viewer, with one way to behave and one way to go. All that the server says to it must decode. */
#ifndef TESTS_SOAK_GUEST_H
#define TESTS_SOAK_GUEST_H

#include "line.h"
#include "run.h"

typedef enum habit { ORBITS, WALKS, CUTS, PICKS, LEAPS, STALLS, BABBLES, HABIT_COUNT, STEADY } habit;

typedef struct guest {
    line line;
    habit habit;
    uint64_t seed;
    bool is_upgraded, is_half_closed, awaits_view;
    uint32_t camera_id, walk_number;
    double angle, act_seconds, leave_seconds, asked_seconds;
} guest;

/* The steady one never leaves, and fails the test unless each of its views is finished. */
void guest_join(guest *viewer, run *soak, habit chosen, uint64_t seed);
/* Does what is due, which may be to close its line. */
void guest_act(guest *viewer, run *soak);

#endif
