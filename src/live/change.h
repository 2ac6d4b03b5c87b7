/* From an edit to the branch that it makes. Nothing here alters the world. */
#ifndef CC_LIVE_CHANGE_H
#define CC_LIVE_CHANGE_H

#include "live/edit.h"
#include "live/index.h"

typedef struct cc_change {
    cc_branch *old, *new;   /* with all below them; NULL for none: when a branch is added, or is deleted */
    cc_bytes path;          /* exact and terminated */
    const cc_node *subject; /* the node of `new` that is put, posed or played; NULL for a deletion */
    const cc_spot *target;  /* the spot of `old` that is replaced or deleted with all below it, or NULL */
    bool is_addition;
    cc_fade_source fade_source;

    /* A pose of a fork has no `old` or `new`, unless the caller sets `replaces_forks`. */
    bool replaces_forks;
    cc_branch *fork, *posed; /* the fork, and a childless copy of it with the new pose */
    cc_branches reached;     /* the branches that either pose may move */
} cc_change;

/* Fills a zeroed `change`, whose new branch is never a fork. Whatever the outcome, the caller frees that,
 * the path, `posed` and the list `reached`. */
cc_outcome cc_change_work_out(cc_change *change, const cc_world *world, cc_branch *trunk,
                              const cc_index *index, const cc_edit *edit, cc_error *error);

/* Finds the one node that `name` means. */
cc_outcome cc_spot_find(const cc_index *index, const char *name, size_t length, char joint,
                        const cc_spot **spot, cc_error *error);

/* A name or path, fit for a message. */
cc_excerpt cc_path_excerpt(const char *path, size_t length);

#endif
