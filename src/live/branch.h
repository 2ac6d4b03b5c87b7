/* A top-level node with all below it: the unit that an edit replaces. It never changes. */
#ifndef CC_LIVE_BRANCH_H
#define CC_LIVE_BRANCH_H

#include "base/list.h"
#include "world/world.h"

/* Joins the names of an exact path. No UTF-8 text has this byte, whereas a name may hold a slash. */
#define CC_PATH_JOINT '\xff'

/* A place in one of the index's chains. */
typedef struct cc_listing {
    struct cc_listing *next, **back;
    uint64_t hash;
    const struct cc_spot *spot;
} cc_listing;

/* Where a named node stands. The nodes inside parts and solids have none. */
typedef struct cc_spot {
    const cc_node *node;
    const cc_node *parent;       /* NULL at the top */
    const struct cc_spot *above; /* the nearest named node above, or NULL */
    struct cc_branch *branch;
    uint32_t depth; /* 1 at the top */
    bool is_added;  /* by a PUT of its own, so neither the file nor a parent's body has it */
    cc_listing by_path, by_ending;
} cc_spot;

typedef struct cc_branch {
    const cc_node *root;
    const cc_node *replaced; /* in a copy, the node that stands for `old` */
    struct cc_piece *pieces; /* its own memory; NULL while the nodes are the file's */
    cc_spot *spots;
    size_t spot_count;
    size_t weight;     /* nodes and triangles, as a measure of the time to build it */
    bool has_own_play; /* it is edited and has a `play`, which the world's clip must not override */

    /* For its keepers. */
    struct cc_branch *previous, *next;
    struct cc_stratum *stratum;
} cc_branch;

typedef CC_LIST(cc_branch *) cc_branches;

/* Each returns NULL when memory runs out. The first borrows the nodes. The second copies them all, with
 * `replacement` in the place of `old`, which is `root` or one of its descendants. */
cc_branch *cc_branch_borrow(const cc_node *root);
cc_branch *cc_branch_copy(const cc_node *root, const cc_node *old, const cc_node *replacement);

/* A copy for a clock that begins again: plays that have started by `seconds` start at 0, and fades that have
 * ended are gone. NULL when memory runs out. */
cc_branch *cc_branch_rewind(const cc_node *root, const cc_world *world, double seconds);

void cc_branch_free(cc_branch *branch); /* accepts NULL */

#endif
