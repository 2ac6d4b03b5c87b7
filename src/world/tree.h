/* A bounding volume tree with eight children to a node, laid out for SIMD. */
#ifndef CC_WORLD_TREE_H
#define CC_WORLD_TREE_H

#include <stdint.h>

#include "base/arena.h"
#include "geometry/vector.h"

enum { CC_TREE_WIDTH = 8 };
#define CC_TREE_LEAF 0x80000000U

/* A child lies within both its box and its ball, which share a centre. Lengths are in the tree's units. */
typedef struct cc_tree_node {
    float centre[3][CC_TREE_WIDTH], half[3][CC_TREE_WIDTH];
    float radius[CC_TREE_WIDTH];   /* negative for an unused child */
    uint32_t child[CC_TREE_WIDTH]; /* a node's index, or CC_TREE_LEAF plus a leaf's position in tree order */
} cc_tree_node;

typedef struct cc_tree {
    const cc_tree_node *nodes; /* the root is first; NULL without leaves */
    cc_vec origin;
    double unit;
} cc_tree;

/* What the tree needs to know of one leaf. Everything is finite. */
typedef struct cc_extent {
    cc_box box;
    double radius;  /* about the box's centre */
    uint32_t index; /* the caller's own, carried along */
} cc_extent;

/* Puts `extents` into tree order. The nodes live in `arena`. A large tree takes the threads that
 * cc_parallel_allow() allows, and is the same for any number of them. False when memory runs out. */
bool cc_tree_build(cc_tree *tree, cc_extent *extents, uint32_t count, cc_arena *arena);

/* Reorders two or more extents into two compact groups, and returns the size of the first. */
uint32_t cc_extents_split(cc_extent *extents, uint32_t count);

#endif
