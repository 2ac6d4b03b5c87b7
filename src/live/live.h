/* A world that is edited while it is shown. For one thread at a time; its snapshots are for any. */
#ifndef CC_LIVE_LIVE_H
#define CC_LIVE_LIVE_H

#include "live/edit.h"
#include "world/scene.h"

typedef struct cc_live cc_live;

/* Takes over `world`, even on failure, when it returns NULL. Leaves are numbered from `*next_leaf`, which is
 * borrowed, and is shared by all the worlds that follow one another before the same viewers. */
cc_live *cc_live_create(cc_world *world, uint64_t *next_leaf, cc_error *error);
void cc_live_free(cc_live *live); /* accepts NULL */

/* Frees `live`, and returns its world with no edits, as cc_live_create() does. */
cc_live *cc_live_restart(cc_live *live, cc_error *error);

/* Applies a kept edit, before cc_live_build(). On failure nothing has changed. Deleting a child with no name
 * only makes its parent count as edited. */
bool cc_live_replay(cc_live *live, const cc_edit *edit, cc_error *error);

/* Call once. Returns the first snapshot, which is the caller's, or NULL. */
cc_scene *cc_live_build(cc_live *live, cc_error *error);

/* Given the exact form of an edit that has passed every check. The edit is applied only if this succeeds. */
typedef struct cc_keeper {
    bool (*keep)(void *context, const cc_edit *edit, cc_error *error); /* may be NULL */
    void *context;
} cc_keeper;

/* Applies the edit whole and gives the caller the next snapshot, or changes nothing and fills `error`. */
cc_outcome cc_live_edit(cc_live *live, const cc_edit *edit, cc_keeper keeper, cc_scene **snapshot,
                        cc_error *error);

/* Appends a node as JSON, or with a NULL `name` the whole world. Edited plays are rewound from the world's
 * time, `seconds`, as by cc_branch_rewind(). */
cc_outcome cc_live_write(const cc_live *live, const char *name, double seconds, cc_bytes *out,
                         cc_error *error);

#endif
