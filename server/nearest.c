#include "nearest.h"

#include <stdlib.h>

enum { LEAF_SPOTS = 16, MOST_DEPTH = 48 };

typedef struct cc_spot_node {
    cc_box box;
    size_t first, end;
    size_t children; /* the first of two; 0 until it is split */
} node;

static node node_over(const cc_spot *spots, size_t first, size_t end)
{
    cc_box box = CC_NOWHERE;
    for (size_t i = first; i < end; i++)
        cc_box_include(&box, spots[i].at);
    return (node){box, first, end, 0};
}

bool cc_spot_tree_plant(cc_spot_tree *tree)
{
    tree->nodes.count = 0;
    return cc_list_push(&tree->nodes, node_over(tree->spots.items, 0, tree->spots.count));
}

void cc_spot_tree_free(cc_spot_tree *tree)
{
    free(tree->spots.items);
    free(tree->nodes.items);
}

/* Halves its longest side. False if that parts nothing, or memory runs out. */
static bool split(cc_spot_tree *tree, size_t index)
{
    const node whole = tree->nodes.items[index];
    cc_vec size = cc_sub(whole.box.high, whole.box.low);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double middle = whole.box.low.at[axis] / 2 + whole.box.high.at[axis] / 2;
    cc_spot *spots = tree->spots.items;
    size_t border = whole.first;
    for (size_t i = whole.first; i < whole.end; i++) {
        if (spots[i].at.at[axis] < middle) {
            const cc_spot lower = spots[i];
            spots[i] = spots[border];
            spots[border++] = lower;
        }
    }
    if (border == whole.first || border == whole.end || !cc_list_reserve(&tree->nodes, 2))
        return false;
    tree->nodes.items[index].children = tree->nodes.count;
    tree->nodes.items[tree->nodes.count++] = node_over(spots, whole.first, border);
    tree->nodes.items[tree->nodes.count++] = node_over(spots, border, whole.end);
    return true;
}

static bool is_too_far(const cc_nearest *nearest, double distance)
{
    return nearest->count == CC_MOST_NEAREST && distance >= nearest->distances[CC_MOST_NEAREST - 1];
}

void cc_nearest_offer(cc_nearest *nearest, const cc_spot *spot)
{
    double distance = cc_distance(spot->at, nearest->from);
    if (spot->owner == nearest->ignored || distance < nearest->least_distance ||
        is_too_far(nearest, distance))
        return;
    for (size_t i = 0; i < nearest->count; i++)
        if (nearest->owners[i] == spot->owner)
            return;
    size_t at = nearest->count;
    for (; at > 0 && nearest->distances[at - 1] > distance; at--) {
        nearest->owners[at] = nearest->owners[at - 1];
        nearest->distances[at] = nearest->distances[at - 1];
    }
    nearest->owners[at] = spot->owner;
    nearest->distances[at] = distance;
    nearest->count += nearest->count < CC_MOST_NEAREST;
}

/* INFINITY if all of the box is too near, as when a crowd stands at the world's first camera. */
static double distance_to(const cc_nearest *nearest, const cc_box *box)
{
    cc_vec gap, reach;
    for (int i = 0; i < 3; i++) {
        double below = box->low.at[i] - nearest->from.at[i], above = nearest->from.at[i] - box->high.at[i];
        gap.at[i] = cc_max(cc_max(below, above), 0);
        reach.at[i] = cc_min(below, above);
    }
    return cc_length(reach) < nearest->least_distance ? INFINITY : cc_length(gap);
}

static void search(cc_nearest *nearest, cc_spot_tree *tree, size_t index, double distance, int depth)
{
    if (distance == INFINITY || is_too_far(nearest, distance))
        return;
    const node here = tree->nodes.items[index];
    if (!here.children &&
        (here.end - here.first <= LEAF_SPOTS || depth == MOST_DEPTH || !split(tree, index))) {
        for (size_t i = here.first; i < here.end; i++)
            cc_nearest_offer(nearest, &tree->spots.items[i]);
        return;
    }
    size_t children = tree->nodes.items[index].children;
    const double distances[2] = {distance_to(nearest, &tree->nodes.items[children].box),
                                 distance_to(nearest, &tree->nodes.items[children + 1].box)};
    size_t nearer = distances[1] < distances[0];
    search(nearest, tree, children + nearer, distances[nearer], depth + 1);
    search(nearest, tree, children + 1 - nearer, distances[1 - nearer], depth + 1);
}

void cc_nearest_search(cc_nearest *nearest, cc_spot_tree *tree)
{
    search(nearest, tree, 0, distance_to(nearest, &tree->nodes.items[0].box), 0);
}
