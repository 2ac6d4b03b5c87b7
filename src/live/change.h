/* From an edit to the branch that it makes. Nothing here alters the world. */
#ifndef CC_LIVE_CHANGE_H
#define CC_LIVE_CHANGE_H

#include "live/edit.h"
#include "live/index.h"

typedef struct cc_change {
    cc_branch *old, *new;   /* NULL for none: when a top-level node is added, or is deleted */
    cc_bytes path;          /* exact and terminated */
    const cc_node *subject; /* the node of `new` that is put, posed or played; NULL for a deletion */
    const cc_spot *target;  /* the spot of `old` that is replaced or deleted with all below it, or NULL */
    size_t added_count;     /* nodes in a row, from `subject` */

    /* If the caller sets `may_defer`, an added child is made a branch by itself, and `parent` is set. */
    bool may_defer;
    const cc_spot *parent;
} cc_change;

/* Fills a `change` that is zeroed but for `may_defer`. Whatever the outcome, the caller frees its path and
 * its new branch. */
cc_outcome cc_change_work_out(cc_change *change, const cc_world *world, const cc_index *index,
                              const cc_edit *edit, cc_error *error);

/* Finds the one node that `name` means. */
cc_outcome cc_spot_find(const cc_index *index, const char *name, size_t length, char joint,
                        const cc_spot **spot, cc_error *error);

/* A name or path, fit for a message. */
cc_excerpt cc_path_excerpt(const char *path, size_t length);

#endif
