#include "sample/pace.h"

static const double idle_interval_seconds = 0.2, busy_interval_seconds = 0.3; /* at most */
static const double most_growth = 1.5;
/* What a pass should find missing, as a share of all that it sees, on an idle server and on a busy one. Most
 * of that arrives before it shows. */
static const double idle_share = 0.0006, busy_share = 0.02;
static const double idle_load = 0.1, busy_load = 0.2;
/* In heights of the screen: between two passes, and between a camera and where it was expected. */
static const double most_turn = 0.25, most_drift = 0.06;
/* The gap between these two keeps the density from hunting. */
static const double long_wait_seconds = 0.04, short_wait_seconds = 0.015;
static const double thinning_step = 1.25, most_steady_thinning = 3, most_thinning = 6;

/* About how far the picture moves between two views, in heights of the screen, for things at a depth. */
static double shift_between(const cc_view *a, const cc_view *b, double depth)
{
    if (a->width != b->width || a->height != b->height)
        return INFINITY;
    cc_lens from = cc_lens_of(&a->camera, a->width, a->height),
            to = cc_lens_of(&b->camera, b->width, b->height);
    double radians = cc_max(cc_distance(from.forward, to.forward), cc_distance(from.right, to.right)) +
                     cc_distance(from.eye, to.eye) / depth;
    return radians / (from.pixel * a->height) + fabs(to.pixel / from.pixel - 1);
}

void cc_pace_hurry(cc_pace *pace)
{
    pace->interval_seconds = CC_PASS_INTERVAL_SECONDS;
    pace->end_seconds = -INFINITY;
}

void cc_pace_begin(cc_pace *pace, const cc_view *view, double lead_seconds, const cc_step_input *input)
{
    double now_seconds = input->now_seconds;
    /* A rush cannot wait for the density to come down step by step. */
    pace->thinning = cc_clamp(sqrt(input->waited_seconds / long_wait_seconds), pace->thinning, most_thinning);
    pace->gap_seconds = now_seconds - pace->begun_seconds;
    pace->turn = shift_between(view, &pace->view, INFINITY);
    pace->view = *view;
    pace->waited_seconds = 0;
    pace->begun_seconds = now_seconds;
    pace->aimed_seconds = now_seconds + lead_seconds;
    /* Cameras are looked at only once in the least interval, so this rounds to the nearest look. */
    pace->end_seconds = now_seconds + pace->interval_seconds - CC_PASS_INTERVAL_SECONDS / 2;
}

void cc_pace_end(cc_pace *pace, double missing_share, double load)
{
    double strain = cc_clamp((load - idle_load) / (busy_load - idle_load), 0, 1);
    double wanted_share = idle_share * pow(busy_share / idle_share, strain);
    double longest_interval_seconds =
        idle_interval_seconds + strain * (busy_interval_seconds - idle_interval_seconds);
    /* What goes missing, and how far the view turns, both grow with the time between passes. */
    double excess = cc_max(cc_max(missing_share / wanted_share, pace->turn / most_turn), 1e-3);
    pace->interval_seconds =
        cc_clamp(cc_min(pace->gap_seconds, longest_interval_seconds) / excess, CC_PASS_INTERVAL_SECONDS,
                 cc_min(pace->interval_seconds * most_growth, longest_interval_seconds));
    pace->end_seconds = cc_min(pace->end_seconds,
                               pace->begun_seconds + pace->interval_seconds - CC_PASS_INTERVAL_SECONDS / 2);

    if (pace->waited_seconds > long_wait_seconds)
        pace->thinning = cc_min(pace->thinning * thinning_step, most_steady_thinning);
    else if (pace->waited_seconds < short_wait_seconds)
        pace->thinning = cc_max(pace->thinning / thinning_step, 1);
    pace->delay_seconds = pace->waited_seconds;
}

bool cc_pace_still_serves(const cc_pace *pace, const cc_view *view, double clearance, double now_seconds)
{
    return now_seconds < pace->end_seconds && shift_between(&pace->view, view, clearance) <= most_drift &&
           hypot(view->gaze[0] - pace->view.gaze[0], view->gaze[1] - pace->view.gaze[1]) <= most_drift;
}
