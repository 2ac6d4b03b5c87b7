#include "world/tree.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"

enum { BINS = 16, DEEPEST_UNEVEN = 24, CACHE_LINE = 64 };

/* Below this many leaves, a thread costs more to start than it saves. */
enum { FEWEST_SHARED = 8192 };

/* The leaves are sorted first, so that the nodes can then be counted and written in place. In both stages,
 * subtrees touch only their own leaves and nodes, so threads cannot change the result. */
typedef struct builder {
    const cc_tree *tree;
    cc_extent *extents;
    uint8_t *parted_at; /* for each leaf, the depth of the node that parts it from the one before, from 1 */
    cc_tree_node *nodes;
} builder;

typedef struct span {
    uint32_t first, count;
    cc_box box;
} span;

/* The children of one node. */
typedef struct family {
    const builder *build;
    int depth, count;
    span children[CC_TREE_WIDTH];
    uint32_t node_counts[CC_TREE_WIDTH]; /* of each child's subtree */
    uint32_t node, first_nodes[CC_TREE_WIDTH];
} family;

static inline void grow(cc_box *box, const cc_box *by)
{
    for (int i = 0; i < 3; i++) {
        box->low.at[i] = cc_min(box->low.at[i], by->low.at[i]);
        box->high.at[i] = cc_max(box->high.at[i], by->high.at[i]);
    }
}

static inline double area_of(const cc_box *box)
{
    cc_vec half = cc_box_half(box);
    return half.x * half.y + half.y * half.z + half.z * half.x;
}

static int bin_of(const cc_extent *extent, int axis, double low, double bins_per_length)
{
    return (int)((0.5 * (extent->box.low.at[axis] + extent->box.high.at[axis]) - low) * bins_per_length);
}

static cc_box box_of(const cc_extent *extents, uint32_t count)
{
    cc_box box = CC_NOWHERE;
    for (uint32_t i = 0; i < count; i++)
        grow(&box, &extents[i].box);
    return box;
}

static uint32_t halve(cc_extent *extents, uint32_t count, cc_box sides[2])
{
    sides[0] = box_of(extents, count / 2);
    sides[1] = box_of(extents + count / 2, count - count / 2);
    return count / 2;
}

/* The first bin of the upper side. */
static int cheapest_cut(const cc_box boxes[BINS], const uint32_t counts[BINS])
{
    double upper_cost[BINS], best_cost = INFINITY;
    cc_box side = CC_NOWHERE;
    uint32_t passed = 0;
    for (int bin = BINS - 1; bin > 0; bin--) {
        grow(&side, &boxes[bin]);
        passed += counts[bin];
        upper_cost[bin] = area_of(&side) * passed;
    }
    int best_bin = BINS / 2;
    side = CC_NOWHERE;
    passed = 0;
    for (int bin = 1; bin < BINS; bin++) {
        grow(&side, &boxes[bin - 1]);
        passed += counts[bin - 1];
        /* Among equal costs, such as those of points on a line, the most even split wins. */
        double cost = (area_of(&side) * passed + upper_cost[bin] + 1e-300) * (1 + 1e-9 * abs(bin - BINS / 2));
        if (cost < best_cost)
            best_cost = cost, best_bin = bin;
    }
    return best_bin;
}

/* The surface area heuristic over bins, after Wald, "On fast construction of SAH-based bounding
 * volume hierarchies" (2007), along the axis where the centres spread most. */
static uint32_t split(cc_extent *extents, uint32_t count, cc_box sides[2])
{
    cc_box centres = CC_NOWHERE;
    for (uint32_t i = 0; i < count; i++) {
        cc_vec centre = cc_box_centre(&extents[i].box);
        grow(&centres, &(cc_box){centre, centre});
    }
    cc_vec spread = cc_sub(centres.high, centres.low);
    int axis = spread.x == cc_largest(spread) ? 0 : spread.y == cc_largest(spread) ? 1 : 2;
    double low = centres.low.at[axis], bins_per_length = (BINS - 0.01) / spread.at[axis];
    if (count == 2 || !isfinite(bins_per_length))
        return halve(extents, count, sides);

    cc_box boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++)
        boxes[bin] = CC_NOWHERE;
    for (uint32_t i = 0; i < count; i++) {
        int bin = bin_of(&extents[i], axis, low, bins_per_length);
        grow(&boxes[bin], &extents[i].box);
        counts[bin]++;
    }
    int cut = cheapest_cut(boxes, counts);
    sides[0] = sides[1] = CC_NOWHERE;
    for (int bin = 0; bin < BINS; bin++)
        grow(&sides[bin >= cut], &boxes[bin]);
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(&extents[i], axis, low, bins_per_length) < cut) {
            cc_extent moved = extents[i];
            extents[i] = extents[lower];
            extents[lower++] = moved;
        }
    }
    return lower > 0 && lower < count ? lower : halve(extents, count, sides);
}

uint32_t cc_extents_split(cc_extent *extents, uint32_t count)
{
    cc_box sides[2];
    return split(extents, count, sides);
}

static void set_child(const builder *build, cc_tree_node *node, int slot, const span *child)
{
    cc_vec centre = cc_box_centre(&child->box), half = cc_box_half(&child->box);
    double radius = 0, unit = build->tree->unit;
    for (const cc_extent *leaf = build->extents + child->first;
         leaf < build->extents + child->first + child->count; leaf++)
        radius = cc_max(radius, cc_distance(centre, cc_box_centre(&leaf->box)) + leaf->radius);
    cc_vec offset = cc_scale(cc_sub(centre, build->tree->origin), 1 / unit);
    /* Room for the rounding of these numbers, and of the float arithmetic done with them. */
    double pad =
        1e-6 * (cc_largest(offset) + cc_largest(half) / unit) + 1e-15 * cc_largest(centre) / unit + 1e-30;
    for (int i = 0; i < 3; i++) {
        node->centre[i][slot] = (float)offset.at[i];
        node->half[i][slot] = (float)(half.at[i] / unit + pad);
    }
    node->radius[slot] = (float)(radius / unit + 2 * pad);
}

/* The child to split next, or -1. Spans that fit a node of their own are left whole while others
 * do not, which keeps the lowest nodes full. */
static int widest_child(const span *children, int count)
{
    int best = -1;
    double best_score = -1;
    for (int i = 0; i < count; i++) {
        bool can_dissolve = children[i].count > 1 && children[i].count - 1 + count <= CC_TREE_WIDTH;
        if ((children[i].count > CC_TREE_WIDTH || can_dissolve) && area_of(&children[i].box) > best_score)
            best = i, best_score = area_of(&children[i].box);
    }
    return best;
}

static void for_each_child(family *own, uint32_t leaf_count, void (*step)(void *, size_t))
{
    if (leaf_count >= FEWEST_SHARED)
        cc_parallel_for((size_t)own->count, step, own);
    else
        for (int i = 0; i < own->count; i++)
            step(own, (size_t)i);
}

static uint32_t sort_leaves(const builder *build, const span *whole, int depth);

static void sort_child(void *context, size_t i)
{
    family *own = context;
    own->node_counts[i] =
        own->children[i].count > 1 ? sort_leaves(own->build, &own->children[i], own->depth + 1) : 0;
}

/* Returns how many nodes they need. */
static uint32_t sort_leaves(const builder *build, const span *whole, int depth)
{
    if (whole->count <= CC_TREE_WIDTH) {
        memset(build->parted_at + whole->first + 1, depth, whole->count - 1);
        return 1;
    }
    family own = {build, depth, 1, .children = {*whole}};
    for (int at; own.count < CC_TREE_WIDTH && (at = widest_child(own.children, own.count)) >= 0;
         own.count++) {
        span parent = own.children[at];
        cc_box sides[2];
        uint32_t lower =
            (depth <= DEEPEST_UNEVEN ? split : halve)(build->extents + parent.first, parent.count, sides);
        own.children[at] = (span){parent.first, lower, sides[0]};
        own.children[own.count] = (span){parent.first + lower, parent.count - lower, sides[1]};
        build->parted_at[parent.first + lower] = (uint8_t)depth;
    }
    for_each_child(&own, whole->count, sort_child);
    uint32_t node_count = 1;
    for (int i = 0; i < own.count; i++)
        node_count += own.node_counts[i];
    return node_count;
}

/* Partings of one depth belong to one node until a shallower one comes between them. No tree is 64 deep,
 * since past DEEPEST_UNEVEN each level halves its leaves. */
static uint32_t count_nodes(const builder *build, const span *whole)
{
    uint64_t open = 0; /* a bit for each depth that has a node under way */
    uint32_t count = 0;
    for (uint32_t i = whole->first + 1; i < whole->first + whole->count; i++) {
        uint64_t own = (uint64_t)1 << build->parted_at[i];
        count += !(open & own);
        open = (open & (own - 1)) | own;
    }
    return count;
}

static void write_node(const builder *build, span *whole, int depth, uint32_t node);

static void write_child(void *context, size_t i)
{
    family *own = context;
    span *child = &own->children[i];
    cc_tree_node *node = &own->build->nodes[own->node];
    if (child->count > 1)
        write_node(own->build, child, own->depth + 1, own->first_nodes[i]);
    else
        child->box = own->build->extents[child->first].box;
    node->child[i] = child->count > 1 ? own->first_nodes[i] : CC_TREE_LEAF | child->first;
    set_child(own->build, node, (int)i, child);
}

/* Writes a subtree, parents before children, and finds its box. */
static void write_node(const builder *build, span *whole, int depth, uint32_t node)
{
    family own = {build, depth, .node = node};
    uint32_t end = whole->first + whole->count, next_node = node + 1;
    for (uint32_t first = whole->first; first < end; own.count++) {
        const uint8_t *parting = memchr(build->parted_at + first + 1, depth, end - first - 1);
        uint32_t next = parting ? (uint32_t)(parting - build->parted_at) : end;
        own.children[own.count] = (span){first, .count = next - first};
        own.first_nodes[own.count] = next_node;
        next_node += count_nodes(build, &own.children[own.count]);
        first = next;
    }
    for (int i = own.count; i < CC_TREE_WIDTH; i++)
        build->nodes[node].radius[i] = -1;
    for_each_child(&own, whole->count, write_child);
    whole->box = CC_NOWHERE;
    for (int i = 0; i < own.count; i++)
        grow(&whole->box, &own.children[i].box);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Floats are finest near the origin, so put it among the leaves: on a planet's pebbles, not at its core. */
static cc_vec median_centre(const cc_extent *extents, uint32_t count)
{
    enum { SAMPLES = 31 };
    uint32_t taken = count < SAMPLES ? count : SAMPLES;
    cc_vec median;
    for (int axis = 0; axis < 3; axis++) {
        double values[SAMPLES];
        for (uint32_t i = 0; i < taken; i++)
            values[i] = cc_box_centre(&extents[(uint64_t)i * count / taken].box).at[axis];
        qsort(values, taken, sizeof *values, compare_doubles);
        median.at[axis] = values[taken / 2];
    }
    return median;
}

bool cc_tree_build(cc_tree *tree, cc_extent *extents, uint32_t count, cc_arena *arena)
{
    *tree = (cc_tree){.unit = 1};
    if (count == 0)
        return true;
    /* The small trees over movers are built for every pass, which must not allocate. */
    uint8_t few[FEWEST_SHARED];
    builder build = {tree, extents,
                     .parted_at = count <= sizeof few ? memset(few, 0, count) : calloc(count, 1)};
    if (!build.parted_at)
        return false;
    span whole = {0, count, box_of(extents, count)};
    tree->origin = median_centre(extents, count);
    tree->unit = cc_max(cc_largest(cc_box_half(&whole.box)), 1e-100);
    size_t node_count = sort_leaves(&build, &whole, 1);
    char *memory = cc_arena_alloc(arena, 1, node_count * sizeof(cc_tree_node) + CACHE_LINE);
    if (memory) {
        tree->nodes = build.nodes = (cc_tree_node *)(memory + -(uintptr_t)memory % CACHE_LINE);
        write_node(&build, &whole, 1, 0);
    }
    if (build.parted_at != few)
        free(build.parted_at);
    return memory != NULL;
}
