/* A change to a world, as it is asked for and as it is kept. docs/api.md gives the rules. */
#ifndef CC_LIVE_EDIT_H
#define CC_LIVE_EDIT_H

#include "formats/text.h"

/* The numbers are stored. */
typedef enum cc_edit_kind {
    CC_EDIT_PUT = 0,
    CC_EDIT_DELETE = 1,
    CC_EDIT_POSE = 2,
    CC_EDIT_PLAY = 3
} cc_edit_kind;

/* What a play fades from, if it does not say. The numbers are stored. */
typedef enum cc_fade_source {
    CC_FADE_AS_FOUND = 0,
    CC_FADE_FROM_NODE = 1,
    CC_FADE_FROM_WORLD = 2
} cc_fade_source;

typedef struct cc_edit {
    cc_edit_kind kind;
    const char *name; /* a request to pose or play has it in the body instead */
    cc_text body;     /* JSON; empty for a deletion */
    double seconds;   /* the world's time */
    /* `name` is the node's whole path, joined by CC_PATH_JOINT, so it means the same node whatever names
     * come and go. */
    bool is_exact;
    bool undoes_addition;       /* it deletes a node that the file does not have */
    cc_fade_source fade_source; /* settled in the exact form, since it depends on other nodes' plays */
} cc_edit;

typedef enum cc_outcome {
    CC_OUTCOME_DONE,
    CC_OUTCOME_ADDED,
    CC_OUTCOME_INVALID,
    CC_OUTCOME_MISSING,
    CC_OUTCOME_AMBIGUOUS,
    CC_OUTCOME_FAILED, /* through no fault of the request */
} cc_outcome;

static inline bool cc_outcome_is_success(cc_outcome outcome)
{
    return outcome <= CC_OUTCOME_ADDED;
}

#endif
