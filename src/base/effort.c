#include "base/effort.h"

#include <time.h>

static double thread_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

cc_effort cc_effort_of(double seconds)
{
    return (cc_effort){.deadline = seconds > 0 ? thread_seconds() + seconds : 0};
}

bool cc_effort_spend(cc_effort *effort, int steps)
{
    if (effort->most_steps && !effort->is_spent)
        effort->is_spent = (effort->steps += steps) > effort->most_steps;
    if (effort->deadline > 0 && !effort->is_spent && (effort->steps += steps) >= CC_LARGE_STEP) {
        effort->steps = 0;
        effort->is_spent = thread_seconds() > effort->deadline;
    }
    return !effort->is_spent;
}
