/* A small group whose items are groups that exist already, such as movers' or layers'. It is cheap to
 * make anew, and the groups under it are never touched. */
#ifndef CC_WORLD_ROOTS_H
#define CC_WORLD_ROOTS_H

#include "world/layout.h"

/* The bounded items fill `items` from the front, and the others from the back. */
typedef struct cc_root_draft {
    cc_group group;
    cc_item *items;
    cc_extent *extents;
    uint32_t room;
    bool is_in_arena;
} cc_root_draft;

/* False when memory runs out. Either way, end it. */
bool cc_root_begin(cc_root_draft *draft, uint32_t most_groups);
/* The same, with the draft's own memory from an arena. */
bool cc_root_begin_in(cc_root_draft *draft, uint32_t most_groups, cc_arena *arena);

/* In order of `first_leaf`. Fills in the mount's inverse; the mount must outlive the root. */
void cc_root_add(cc_root_draft *draft, const cc_group *group, cc_mount *mount, uint64_t first_leaf);

/* Any item, in any order. It leaves the root's `leaf_count` to the caller. */
void cc_root_add_item(cc_root_draft *draft, const cc_item *item);

/* NULL when memory runs out, or with a NULL arena, which abandons the draft. */
const cc_group *cc_root_end(cc_root_draft *draft, cc_arena *arena);

#endif
