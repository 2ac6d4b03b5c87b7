/* When a viewer casts rays, and what for. A changed view gets a sparse pass from where its camera is heading.
 * Once it has rested it gets full passes, and then it is finished and costs nothing. While the world moves, a
 * finished view is looked over again now and then. */
#ifndef CC_SAMPLE_SCHEDULE_H
#define CC_SAMPLE_SCHEDULE_H

#include "sample/pace.h"

typedef enum cc_pass_kind {
    CC_PASS_MOVING,  /* sparse */
    CC_PASS_QUICK,   /* sparser, so that a cutaway follows the hand that drags it */
    CC_PASS_RESTING, /* full */
    CC_PASS_GLANCE,  /* full, but only where leaves have changed, so that an edit shows sooner */
    CC_PASS_REVIEW,  /* of a finished view, for what motion uncovers */
} cc_pass_kind;

/* What has happened since the last pass began. */
typedef enum cc_pass_reason {
    CC_NEW_VIEW = 1,
    CC_NEW_SETTINGS = 2,
    CC_NEW_LEAVES = 4,
    CC_NEW_INSPECTION = 8,
    CC_NEW_DOUBT = 16, /* the last pass told too little */
} cc_pass_reason;

typedef struct cc_schedule {
    unsigned reasons;
    cc_pass_kind kind; /* of the last pass begun */
    bool is_tracing, is_finished, was_costly;
    int rest_passes, rest_passes_wanted; /* begun since the view last changed, and needed */
    int glances;                         /* since the last whole pass */
    int doubts;                          /* since the view last changed */
    double changed_seconds, begun_seconds;
    double answered_seconds;        /* when a view last got a pass, or was found to need none */
    double cycle_seconds;           /* between the last two passes of a moving camera */
    double busy_seconds;            /* until when wants come before a moving camera's next pass */
    double review_interval_seconds; /* INFINITY while nothing moves */
} cc_schedule;

#define CC_FIRST_SCHEDULE \
    ((cc_schedule){.begun_seconds = -INFINITY, .answered_seconds = -INFINITY, .busy_seconds = -INFINITY})

void cc_schedule_set_settings(cc_schedule *schedule, const cc_view_settings *settings);
void cc_schedule_note_change(cc_schedule *schedule, cc_pass_reason reason, double now_seconds);

/* Asks for another look at the same view. False if there have been too many. */
bool cc_schedule_note_doubt(cc_schedule *schedule);

/* When the next pass should begin, if one is in progress too; INFINITY if none is needed yet. */
double cc_schedule_due_seconds(const cc_schedule *schedule, bool has_wants);

/* The earliest time for a pass of a new view or inspection. */
double cc_schedule_earliest_seconds(const cc_schedule *schedule);

/* The last pass serves the new view too. */
void cc_schedule_skip(cc_schedule *schedule, double now_seconds);

/* Stops a full pass for a scene with other leaves, unless that has happened too often. */
void cc_schedule_yield_to_edit(cc_schedule *schedule);

/* Chooses the kind. `can_glance` says that the new leaves, if any, lie in a finite box. */
void cc_schedule_begin(cc_schedule *schedule, bool can_glance, double now_seconds);

/* `is_costly` says that serving the pass may take as long as tracing it did. */
void cc_schedule_end(cc_schedule *schedule, bool is_costly, double now_seconds);

static inline bool cc_schedule_is_sparse(const cc_schedule *schedule)
{
    return schedule->kind == CC_PASS_MOVING || schedule->kind == CC_PASS_QUICK;
}

bool cc_schedule_has_rested(const cc_schedule *schedule, double now_seconds);

static inline bool cc_schedule_is_last_pass(const cc_schedule *schedule)
{
    return schedule->rest_passes >= schedule->rest_passes_wanted;
}

#endif
