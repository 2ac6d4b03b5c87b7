/* The thread that loads and edits the world, one job at a time, so that the loop never waits for either. */
#ifndef CC_SERVER_EDITOR_H
#define CC_SERVER_EDITOR_H

#include <uv.h>

#include "live/live.h"
#include "state.h"

/* What jobs work on. Only the editor's thread touches it, and it is freed with the editor. */
typedef struct cc_desk {
    cc_live *live;   /* NULL unless the world can be edited */
    cc_state *state; /* NULL without --state */
    uint64_t next_leaf;
} cc_desk;

/* The first member of a larger struct. */
typedef struct cc_editor_job {
    void (*run)(struct cc_editor_job *job, cc_desk *desk); /* on the editor's thread */
    void (*finish)(struct cc_editor_job *job);             /* then on the loop's, unless it is stopping */
    void (*release)(struct cc_editor_job *job);            /* always, and last */
    bool may_be_abandoned; /* stopping does not wait for it, so `release` may be called on either thread */
    struct cc_editor_job *next;
} cc_editor_job;

typedef struct cc_editor cc_editor;

/* Takes over `state`, which may be NULL, even on failure. NULL on failure. */
cc_editor *cc_editor_start(uv_loop_t *loop, cc_state *state, cc_error *error);

/* Jobs run, and finish, in the order that they are given. */
void cc_editor_submit(cc_editor *editor, cc_editor_job *job);
size_t cc_editor_job_count(const cc_editor *editor);

/* Releases all jobs, and frees the editor. A job's `finish` may call it. Accepts NULL. */
void cc_editor_stop(cc_editor *editor);

#endif
