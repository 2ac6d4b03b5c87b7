/* Finds the few points nearest to a place, with a k-d tree that is split only where it is searched. */
#ifndef CC_SERVER_NEAREST_H
#define CC_SERVER_NEAREST_H

#include "base/list.h"
#include "world/scene.h"

enum { CC_MOST_NEAREST = 16 };

typedef struct cc_spot {
    cc_vec at;
    void *owner;
} cc_spot;

/* Zeroed before its first use. Fill `spots`, plant it, and then search; searches reorder them. */
typedef struct cc_spot_tree {
    CC_LIST(cc_spot) spots;
    CC_LIST(struct cc_spot_node) nodes;
} cc_spot_tree;

/* The caller sets the first three, and zeroes the rest. */
typedef struct cc_nearest {
    cc_vec from;
    double least_distance;
    const void *ignored;
    size_t count;
    void *owners[CC_MOST_NEAREST + 1]; /* nearest first */
    double distances[CC_MOST_NEAREST + 1];
} cc_nearest;

bool cc_spot_tree_plant(cc_spot_tree *tree); /* false when memory runs out */
void cc_spot_tree_free(cc_spot_tree *tree);

/* Of two at the same distance, the one offered first wins. None is listed twice. */
void cc_nearest_offer(cc_nearest *nearest, const cc_spot *spot);
void cc_nearest_search(cc_nearest *nearest, cc_spot_tree *tree);

#endif
