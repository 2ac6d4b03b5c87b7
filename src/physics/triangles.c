/* What two triangles share is convex, and each of its corners is one of three things: a corner of one
 * triangle that lies in the other, an edge of one that pierces the other, or two edges that cross within a
 * plane. */
#include "physics/triangles.h"

#include "physics/exact.h"

enum { MOST_POINTS = 6 + 6 + 9 };

typedef struct triangle {
    cc_vec corners[4]; /* the first again at the end, so that each edge is two neighbours */
    int edge_count;    /* 1 if it has no area, and then that edge is all of it */
    int sides[4];      /* of the other's plane; all 0 if the other has no area */
    cc_box box;
} triangle;

typedef struct points {
    cc_vec items[MOST_POINTS];
    int count;
} points;

static cc_box box_of(const cc_vec corners[3])
{
    cc_box box = {corners[0], corners[0]};
    cc_box_include(&box, corners[1]);
    cc_box_include(&box, corners[2]);
    return box;
}

static triangle triangle_of(const cc_vec corners[3], cc_box box)
{
    for (int axis = 0; axis < 3; axis++)
        if (cc_side_of_line(corners, corners[2], axis))
            return (triangle){{corners[0], corners[1], corners[2], corners[0]}, 3, .box = box};
    cc_vec start = corners[0], end = corners[0];
    for (int i = 1; i < 3; i++) {
        start = cc_comes_before(corners[i], start) ? corners[i] : start;
        end = cc_comes_before(end, corners[i]) ? corners[i] : end;
    }
    return (triangle){{start, end, end, start}, 1, .box = box};
}

/* False if it lies wholly to one side. */
static bool find_sides(triangle *own, const triangle *other)
{
    for (int i = 0; other->edge_count == 3 && i < 3; i++)
        own->sides[i] = cc_side_of_plane(other->corners, own->corners[i]);
    own->sides[3] = own->sides[0];
    return !own->sides[0] || own->sides[0] != own->sides[1] || own->sides[0] != own->sides[2];
}

static bool disagree(const int signs[3])
{
    return signs[0] * signs[1] < 0 || signs[1] * signs[2] < 0 || signs[2] * signs[0] < 0;
}

/* For a point in its plane. Seen along an axis it may be a line, but not along all three unless it is one. */
static bool holds(const triangle *own, cc_vec point)
{
    for (int axis = 0; axis < 3; axis++)
        if (point.at[axis] < own->box.low.at[axis] || point.at[axis] > own->box.high.at[axis])
            return false;
    for (int axis = 0; axis < 3; axis++) {
        int signs[3];
        for (int i = 0; i < 3; i++)
            signs[i] = cc_side_of_line(&own->corners[i], point, axis);
        if (disagree(signs))
            return false;
    }
    return true;
}

static void add_corners(const triangle *own, const triangle *other, points *found)
{
    for (int i = 0; i < 3; i++)
        if (!own->sides[i] && holds(other, own->corners[i]))
            found->items[found->count++] = own->corners[i];
}

static bool spans_plane(const triangle *own, int edge)
{
    return own->sides[edge] * own->sides[edge + 1] < 0;
}

static int twist_of(const cc_vec edge[2], const cc_vec other[2])
{
    return cc_side_of_plane((cc_vec[]){edge[0], edge[1], other[0]}, other[1]);
}

/* No point is added in two ways, which might round differently and turn a touch into a segment. So a corner
 * of the other is left to add_corners(), and on the second turn an edge that pierces is left to the first. */
static void add_piercings(const triangle *own, const triangle *other, bool is_second_turn, points *found)
{
    for (int edge = 0; edge < own->edge_count; edge++) {
        if (!spans_plane(own, edge))
            continue;
        int twists[3], edges_met = 0;
        bool is_known = false;
        for (int i = 0; i < 3; i++) {
            twists[i] = twist_of(&own->corners[edge], &other->corners[i]);
            edges_met += !twists[i];
            is_known |= is_second_turn && !twists[i] && spans_plane(other, i);
        }
        if (!disagree(twists) && edges_met < 2 && !is_known)
            found->items[found->count++] = cc_crossing_of_plane(other->corners, &own->corners[edge]);
    }
}

static bool straddles(const cc_vec edge[2], const cc_vec line[2], int axis)
{
    return cc_side_of_line(line, edge[0], axis) * cc_side_of_line(line, edge[1], axis) < 0;
}

static void add_edge_crossing(const cc_vec edge[2], const cc_vec other[2], points *found)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!straddles(edge, other, axis) || !straddles(other, edge, axis))
            continue;
        if (!twist_of(edge, other))
            found->items[found->count++] = cc_crossing_of_line(other, edge, axis);
        return;
    }
}

static void add_edge_crossings(const triangle *first, const triangle *second, points *found)
{
    for (int i = 0; i < first->edge_count; i++)
        for (int j = 0; j < second->edge_count; j++)
            if (!first->sides[i] && !first->sides[i + 1] && !second->sides[j] && !second->sides[j + 1])
                add_edge_crossing(&first->corners[i], &second->corners[j], found);
}

static cc_segment widest_of(const points *found, const cc_box *box)
{
    /* Neither the differences nor their lengths may overflow. */
    double scale = cc_largest(cc_sub(box->high, box->low)) < 1e300 ? 1 : 0.125, widest = 0;
    cc_segment best = {{found->items[0], found->items[0]}};
    for (int i = 0; i < found->count; i++) {
        for (int j = 0; j < i; j++) {
            cc_vec step = cc_sub(cc_scale(found->items[i], scale), cc_scale(found->items[j], scale));
            double width = hypot(hypot(step.x, step.y), step.z);
            if (width > widest) {
                widest = width;
                best = (cc_segment){{found->items[j], found->items[i]}};
            }
        }
    }
    return best;
}

bool cc_triangles_cross(const cc_vec first[3], const cc_vec second[3], cc_segment *shared)
{
    const cc_box boxes[2] = {box_of(first), box_of(second)}, both = cc_box_intersection(&boxes[0], &boxes[1]);
    if (cc_box_is_empty(&both))
        return false;
    triangle a = triangle_of(first, boxes[0]), b = triangle_of(second, boxes[1]);
    if (!find_sides(&a, &b) || !find_sides(&b, &a))
        return false;
    points found;
    found.count = 0;
    add_corners(&a, &b, &found);
    add_corners(&b, &a, &found);
    add_piercings(&a, &b, false, &found);
    add_piercings(&b, &a, true, &found);
    add_edge_crossings(&a, &b, &found);
    if (found.count)
        *shared = widest_of(&found, &both);
    return found.count > 0;
}
