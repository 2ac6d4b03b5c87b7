#include "formats/polygon.h"

#include <stdlib.h>

typedef struct vertex {
    double x, y; /* in a projection where the polygon runs anticlockwise */
    uint32_t previous, next;
    bool is_cut;
} vertex;

typedef struct outline {
    vertex *vertices;
    cc_indices dents; /* the corners that were not convex at first; only these can spoil an ear */
} outline;

static double turn(const vertex *a, const vertex *b, const vertex *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const outline *shape, const vertex *corner)
{
    return turn(&shape->vertices[corner->previous], corner, &shape->vertices[corner->next]);
}

static bool coincide(const vertex *a, const vertex *b)
{
    return a->x == b->x && a->y == b->y;
}

/* Whether the corner can be cut off with a diagonal that stays inside the polygon. */
static bool is_ear(const outline *shape, const vertex *b)
{
    const vertex *a = &shape->vertices[b->previous], *c = &shape->vertices[b->next];
    if (turn(a, b, c) <= 0)
        return turn(a, b, c) == 0;
    for (size_t i = 0; i < shape->dents.count; i++) {
        const vertex *p = &shape->vertices[shape->dents.items[i]];
        if (!p->is_cut && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) &&
            !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

static void clip_ears(outline *shape, uint32_t count, cc_indices *corners)
{
    enum { MOST_DEAD_ENDS = 16 };
    uint32_t at = 1, misses = 0, dead_ends = 0;
    while (count >= 3) {
        vertex *corner = &shape->vertices[at];
        /* An outline that crosses itself can run out of ears; then any corner will do. After a few such
         * dead ends the search stops, or its time would grow with the cube of the count. */
        dead_ends += misses == count;
        if (misses < count && dead_ends < MOST_DEAD_ENDS && !is_ear(shape, corner)) {
            misses++;
            at = corner->next;
            continue;
        }
        if (turn_at(shape, corner) != 0) {
            corners->items[corners->count++] = corner->previous;
            corners->items[corners->count++] = at;
            corners->items[corners->count++] = corner->next;
        }
        corner->is_cut = true;
        shape->vertices[corner->previous].next = corner->next;
        shape->vertices[corner->next].previous = corner->previous;
        at = shape->vertices[corner->next].next; /* skipping one avoids a fan of slivers */
        misses = 0;
        count--;
    }
}

/* Drops the coordinate along which the polygon's area vector is longest. */
static void project(const cc_vec *points, uint32_t count, vertex *vertices)
{
    cc_vec area = {{0, 0, 0}};
    for (uint32_t i = 2; i < count; i++)
        area = cc_add(area, cc_cross(cc_sub(points[i - 1], points[0]), cc_sub(points[i], points[0])));
    int axis = 0;
    while (axis < 2 && fabs(area.at[axis]) < cc_largest(area))
        axis++;
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = (vertex){.x = points[i].at[(axis + 1) % 3],
                               .y = points[i].at[(axis + 2) % 3] * copysign(1, area.at[axis]),
                               .previous = (i + count - 1) % count,
                               .next = (i + 1) % count};
}

bool cc_polygon_triangulate(const cc_vec *points, uint32_t count, cc_indices *corners)
{
    if (count < 3)
        return true;
    outline shape = {.vertices = calloc(count, sizeof(vertex))};
    bool ok = shape.vertices && cc_list_reserve(corners, 3 * (size_t)count);
    if (ok)
        project(points, count, shape.vertices);
    for (uint32_t i = 0; ok && i < count; i++)
        if (turn_at(&shape, &shape.vertices[i]) <= 0)
            ok = cc_list_push(&shape.dents, i);
    if (ok)
        clip_ears(&shape, count, corners);
    free(shape.vertices);
    free(shape.dents.items);
    return ok;
}
