/* Each universe of cells has a decision tree: ask which side of a wall, and go on, until the cell is known.
 * A ray or a triangle is split at each wall in turn, so nothing searches for neighbours, and no wall is too
 * thin. The tree grows when it is first walked, so it holds only the combinations of sides that exist. */
#ifndef CC_UNIVERSE_BRANCH_H
#define CC_UNIVERSE_BRANCH_H

#include <stdatomic.h>

#include "base/error.h"
#include "universe/universe.h"

#define CC_UNDECIDED (CC_NONE - 1)
#define CC_TREE_ROOM_BYTES ((size_t)256 << 20)

typedef struct cc_branch {
    /* The first two cells that hold all points here: each an index, CC_NONE, or CC_UNDECIDED. Walk on until
     * `cell` is decided; to find overlaps, until `second` is too. */
    uint32_t cell, second;
    /* What to ask next, unless both are decided: one of the universe's walls, or a plane that only sorts. */
    const cc_wall *wall;
    _Atomic(struct cc_branch *) sides[2]; /* outside and inside; read them with cc_branch_side() */
    struct cc_sprout *sprout;
} cc_branch;

/* Gives the root of a universe that has its walls and cells. The tree stops growing at `room_bytes`, and 4
 * KiB more for each term of the cells. False when memory runs out. */
bool cc_tree_plant(cc_universe *universe, size_t room_bytes);
void cc_tree_fell(cc_universe *universe); /* frees it; accepts a universe without one */

const cc_branch *cc_branch_grow(const cc_universe *universe, const cc_branch *branch, bool is_inside);

/* How often this thread has found no memory or no room for a branch. Work during which it rises has missed
 * some cells. */
uint64_t cc_branch_shortfalls(void);

/* As cc_fail_memory(), for work that walks trees: while any tree is full, it names that limit instead. */
bool cc_fail_shortfall(cc_error *error);

/* Safe on any thread. Never NULL: after a shortfall the branch has no cell, until it is asked for again. */
static inline const cc_branch *cc_branch_side(const cc_universe *universe, const cc_branch *branch,
                                              bool is_inside)
{
    const cc_branch *side = atomic_load_explicit(&branch->sides[is_inside], memory_order_acquire);
    return side ? side : cc_branch_grow(universe, branch, is_inside);
}

#endif
