#include "world/tree.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"

enum { BINS = 16, DEEPEST_UNEVEN = 24, CACHE_LINE = 64 };

typedef struct builder {
    cc_tree *tree;
    cc_extent *extents;
    CC_LIST(cc_tree_node) nodes;
} builder;

typedef struct span {
    uint32_t first, count;
    cc_box box;
} span;

static inline void grow(cc_box *box, const cc_box *by)
{
    for (int i = 0; i < 3; i++) {
        box->low.at[i] = cc_min(box->low.at[i], by->low.at[i]);
        box->high.at[i] = cc_max(box->high.at[i], by->high.at[i]);
    }
}

static double area_of(const cc_box *box)
{
    cc_vec half = cc_box_half(box);
    return half.x * half.y + half.y * half.z + half.z * half.x;
}

static int bin_of(const cc_extent *extent, int axis, double low, double bins_per_length)
{
    return (int)((0.5 * (extent->box.low.at[axis] + extent->box.high.at[axis]) - low) * bins_per_length);
}

/* The surface area heuristic over bins, after Wald, "On fast construction of SAH-based bounding
 * volume hierarchies" (2007), along the axis where the centres spread most. */
uint32_t cc_extents_split(cc_extent *extents, uint32_t count)
{
    cc_box centres = CC_NOWHERE;
    for (uint32_t i = 0; i < count; i++)
        cc_box_include(&centres, cc_box_centre(&extents[i].box));
    cc_vec spread = cc_sub(centres.high, centres.low);
    int axis = spread.x == cc_largest(spread) ? 0 : spread.y == cc_largest(spread) ? 1 : 2;
    double low = centres.low.at[axis], bins_per_length = (BINS - 0.01) / spread.at[axis];
    if (count == 2 || !isfinite(bins_per_length))
        return count / 2;

    cc_box boxes[BINS], side = CC_NOWHERE;
    uint32_t counts[BINS] = {0}, passed = 0;
    double upper_cost[BINS], best_cost = INFINITY;
    for (int bin = 0; bin < BINS; bin++)
        boxes[bin] = CC_NOWHERE;
    for (uint32_t i = 0; i < count; i++) {
        int bin = bin_of(&extents[i], axis, low, bins_per_length);
        grow(&boxes[bin], &extents[i].box);
        counts[bin]++;
    }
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
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(&extents[i], axis, low, bins_per_length) < best_bin) {
            cc_extent moved = extents[i];
            extents[i] = extents[lower];
            extents[lower++] = moved;
        }
    }
    return lower > 0 && lower < count ? lower : count / 2;
}

static span span_of(const builder *build, uint32_t first, uint32_t count)
{
    span result = {first, count, CC_NOWHERE};
    for (uint32_t i = first; i < first + count; i++)
        grow(&result.box, &build->extents[i].box);
    return result;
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

static bool add_node(builder *build, span whole, int depth)
{
    span children[CC_TREE_WIDTH] = {whole};
    int count = 1;
    for (int at; count < CC_TREE_WIDTH && (at = widest_child(children, count)) >= 0; count++) {
        span parent = children[at];
        uint32_t lower = depth < DEEPEST_UNEVEN
                             ? cc_extents_split(build->extents + parent.first, parent.count)
                             : parent.count / 2;
        children[at] = span_of(build, parent.first, lower);
        children[count] = span_of(build, parent.first + lower, parent.count - lower);
    }
    size_t index = build->nodes.count;
    if (!cc_list_push(&build->nodes, (cc_tree_node){.radius = {-1, -1, -1, -1, -1, -1, -1, -1}}))
        return false;
    for (int i = 0; i < count; i++) {
        cc_tree_node *node = &build->nodes.items[index];
        set_child(build, node, i, &children[i]);
        node->child[i] =
            children[i].count == 1 ? CC_TREE_LEAF | children[i].first : (uint32_t)build->nodes.count;
        if (children[i].count > 1 && !add_node(build, children[i], depth + 1))
            return false;
    }
    return true;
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
    builder build = {.tree = tree, .extents = extents};
    span whole = span_of(&build, 0, count);
    tree->origin = median_centre(extents, count);
    tree->unit = cc_max(cc_largest(cc_box_half(&whole.box)), 1e-100);
    char *memory = NULL;
    if (add_node(&build, whole, 0))
        memory = cc_arena_alloc(arena, 1, build.nodes.count * sizeof(cc_tree_node) + CACHE_LINE);
    if (memory) {
        memory += -(uintptr_t)memory % CACHE_LINE;
        tree->nodes = memcpy(memory, build.nodes.items, build.nodes.count * sizeof(cc_tree_node));
    }
    free(build.nodes.items);
    return memory != NULL;
}
