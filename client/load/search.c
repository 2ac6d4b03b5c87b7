#include "client/load/search.h"

/* Beyond this, messages queue in the load tool for long enough to show in the delays. */
static const double SATURATED_SHARE = 0.85;

/* Two runs of one size differ by more than one part in this many. */
enum { RESOLUTION = 20 };

size_t cc_search_next(const cc_search *search)
{
    size_t held = search->held;
    if (search->broken) {
        size_t gap = search->broken - held;
        return gap > 1 && gap > held / RESOLUTION ? held + gap / 2 : 0;
    }
    if (held >= search->most_viewers)
        return 0;
    size_t doubled = held ? 2 * held : 1;
    return doubled < search->most_viewers ? doubled : search->most_viewers;
}

static cc_limit judge(const cc_step *step, double target_seconds)
{
    if (step->failed == 0 && step->p95_seconds <= target_seconds)
        return CC_LIMIT_NONE;
    if (step->failed > 0)
        return CC_LIMIT_FAILURES;
    return step->busy_share >= SATURATED_SHARE ? CC_LIMIT_TOOL : CC_LIMIT_DELAY;
}

cc_limit cc_search_add(cc_search *search, const cc_step *step)
{
    cc_limit cause = judge(step, search->target_seconds);
    if (cause == CC_LIMIT_NONE) {
        search->held = step->viewers;
    } else {
        search->broken = step->viewers;
        search->cause = cause;
    }
    return cause;
}

cc_limit cc_search_limit(const cc_search *search)
{
    if (cc_search_next(search))
        return CC_LIMIT_NONE;
    return search->broken ? search->cause : CC_LIMIT_VIEWERS;
}
