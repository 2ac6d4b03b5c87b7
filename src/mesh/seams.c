#include "mesh/seams.h"

#include <stdlib.h>

/* A point on an open edge, and how far it is along some line. */
typedef struct stop {
    double along;
    uint32_t vertex;
    float aside; /* in the list of open points, how far it is across that line, in tolerances */
} stop;

typedef CC_LIST(stop) stops;

typedef struct tailor {
    cc_mesh *mesh;
    const cc_solid *solid;
    double tolerance;
    uint32_t *place;         /* for each vertex, the first one at the same point */
    CC_LIST(uint32_t) faces; /* of each vertex */
    bool is_within_faces;    /* whether this round joins the pieces of each face, or faces to each other */
    cc_map edges;
    stops open; /* in order along `sweep` */
    CC_LIST(uint32_t) corners;
} tailor;

/* Lined up with nothing that a modeller would choose. */
static const cc_vec sweep = {{0.6215, 0.5387, 0.5688}};

static double aside_of(const tailor *t, cc_vec point)
{
    const cc_vec across = {{0.6550, -0.7556, 0}};
    return cc_dot(across, cc_sub(point, t->mesh->points.items[0])) / t->tolerance;
}

static int compare_stops(const void *first, const void *second)
{
    const stop *a = first, *b = second;
    return a->along != b->along ? (a->along > b->along ? 1 : -1)
                                : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Points that differ only by rounding become one. */
static bool weld(tailor *t)
{
    cc_map first_at = {0};
    bool has_room = true;
    for (uint32_t i = 0; has_room && i < t->mesh->points.count; i++) {
        cc_vec cell = cc_add(cc_scale(t->mesh->points.items[i], 4096 / t->tolerance), sweep);
        cell = cc_vec_of(floor(cell.x) + 0.0, floor(cell.y) + 0.0, floor(cell.z) + 0.0);
        uint64_t key = cc_hash_bytes(0, &cell, sizeof cell);
        t->place[i] = cc_map_get(&first_at, key);
        if (t->place[i] == CC_NONE)
            has_room = cc_map_put(&first_at, key, t->place[i] = i);
        t->mesh->points.items[i] = t->mesh->points.items[t->place[i]];
    }
    cc_map_free(&first_at);
    return has_room;
}

static uint64_t edge_key(const tailor *t, uint32_t from, uint32_t to)
{
    return cc_hash(t->place[from], t->place[to]);
}

static uint32_t count_of(const tailor *t, uint64_t edge)
{
    uint32_t count = cc_map_get(&t->edges, edge);
    return count == CC_NONE ? 0 : count;
}

static bool is_open(const tailor *t, uint32_t from, uint32_t to)
{
    return cc_map_get(&t->edges, edge_key(t, to, from)) == CC_NONE;
}

static bool is_collapsed(const tailor *t, const uint32_t corner[3])
{
    return t->place[corner[0]] == t->place[corner[1]] || t->place[corner[1]] == t->place[corner[2]] ||
           t->place[corner[2]] == t->place[corner[0]];
}

static bool find_open_points(tailor *t)
{
    const uint32_t *corners = t->corners.items;
    for (size_t i = 0; i < t->corners.count; i++)
        if (!is_collapsed(t, &corners[i - i % 3]) &&
            !cc_map_put(&t->edges, edge_key(t, corners[i], corners[i - i % 3 + (i + 1) % 3]), 0))
            return false;
    for (size_t i = 0; i < t->corners.count; i++) {
        const uint32_t ends[2] = {corners[i], corners[i - i % 3 + (i + 1) % 3]};
        for (int j = 0; j < 2 && !is_collapsed(t, &corners[i - i % 3]) && is_open(t, ends[0], ends[1]); j++)
            if (!cc_list_push(&t->open, (stop){cc_dot(sweep, t->mesh->points.items[ends[j]]), ends[j],
                                               (float)aside_of(t, t->mesh->points.items[ends[j]])}))
                return false;
    }
    if (t->open.count)
        qsort(t->open.items, t->open.count, sizeof(stop), compare_stops);
    size_t kept = 0;
    for (size_t i = 0; i < t->open.count; i++)
        if (!kept || t->open.items[i].vertex != t->open.items[kept - 1].vertex)
            t->open.items[kept++] = t->open.items[i];
    t->open.count = kept;
    return true;
}

static bool lies_on(const tailor *t, uint32_t face, cc_vec point)
{
    const cc_quadric *q = &t->solid->surfaces[face].quadric;
    return fabs(cc_quadric_value(q, point)) <= t->tolerance / 1024 * cc_length(cc_quadric_gradient(q, point));
}

/* Whether a point of the face `other` is on the arc of an edge, given the step to it from the chord. */
static bool is_on_arc(const tailor *t, uint32_t from, uint32_t to, uint32_t other, cc_vec point, cc_vec step)
{
    uint32_t face = t->faces.items[from];
    const cc_quadric *q = &t->solid->surfaces[face].quadric;
    cc_vec a = t->mesh->points.items[from], b = t->mesh->points.items[to];
    if (cc_quadric_is_plane(q) && cc_quadric_is_plane(&t->solid->surfaces[other].quadric) &&
        cc_length(step) > t->tolerance / (face == other ? 65536 : 1024))
        return false;
    if (face != other)
        return !t->is_within_faces && lies_on(t, face, point) && lies_on(t, other, a) && lies_on(t, other, b);
    /* Within a curved face the point was lifted off the chord, and so moved little to either side. */
    cc_vec sideways = cc_unit(cc_cross(cc_quadric_gradient(q, point), cc_sub(b, a)));
    return cc_quadric_is_plane(q) ||
           (t->is_within_faces && fabs(cc_dot(step, sideways)) <= cc_length(step) / 4 + t->tolerance / 4096);
}

/* The open points that lie on the arc of an edge, in order. */
static bool find_stops(const tailor *t, uint32_t from, uint32_t to, stops *found)
{
    cc_vec a = t->mesh->points.items[from], b = t->mesh->points.items[to], chord = cc_sub(b, a);
    double reach = cc_min(2 * t->tolerance, cc_length(chord) / 2);
    double low = cc_min(cc_dot(sweep, a), cc_dot(sweep, b)) - reach,
           high = cc_max(cc_dot(sweep, a), cc_dot(sweep, b)) + reach;
    double aside = aside_of(t, cc_mix(a, b, 0.5)), width = fabs(aside_of(t, a) - aside);
    width += 2.1 + 1e-6 * (fabs(aside) + width);
    size_t first = 0;
    for (size_t last = t->open.count; first < last;) {
        size_t middle = (first + last) / 2;
        *(t->open.items[middle].along < low ? &first : &last) = middle + (t->open.items[middle].along < low);
    }
    for (size_t i = first; i < t->open.count && t->open.items[i].along <= high; i++) {
        if (fabs(t->open.items[i].aside - aside) > width)
            continue;
        uint32_t vertex = t->open.items[i].vertex, other = t->faces.items[vertex];
        cc_vec point = t->mesh->points.items[vertex];
        double share = cc_dot(cc_sub(point, a), chord) / cc_dot(chord, chord);
        cc_vec step = cc_sub(point, cc_mix(a, b, share));
        if (share > 0 && share < 1 && cc_dot(step, step) <= reach * reach && !cc_is_same(point, b) &&
            is_on_arc(t, from, to, other, point, step) &&
            !cc_list_push(found, (stop){share, t->place[vertex], 0}))
            return false;
    }
    if (found->count)
        qsort(found->items, found->count, sizeof(stop), compare_stops);
    return true;
}

/* Adds a triangle, as a fan if its first side is to be split. Bit i of `sides` marks side i as open. */
static void add_triangle(tailor *t, uint32_t a, uint32_t b, uint32_t c, unsigned sides)
{
    cc_mesh *mesh = t->mesh;
    if (sides == 0 || !cc_mesh_spend(mesh)) {
        cc_mesh_add_triangle(mesh, a, b, c);
        return;
    }
    stops found = {0};
    mesh->has_failed |= (sides & 1) && !find_stops(t, a, b, &found);
    uint32_t last = a;
    for (size_t i = 0; i < found.count && !mesh->has_failed; i++) {
        cc_vec point = mesh->points.items[found.items[i].vertex];
        if (cc_is_same(point, mesh->points.items[last]) || cc_is_same(point, mesh->points.items[c]))
            continue;
        cc_vec normal = cc_unit(cc_quadric_gradient(&t->solid->surfaces[t->faces.items[a]].quadric, point));
        uint32_t next = cc_mesh_add_vertex(
            mesh, point, cc_scale(normal, cc_dot(normal, mesh->normals.items[a]) < 0 ? -1 : 1));
        mesh->has_failed |= !cc_list_push(&t->faces, t->faces.items[a]);
        add_triangle(t, next, c, last, last == a ? (sides >> 1 & 2) : 0);
        last = next;
    }
    add_triangle(t, b, c, last, sides >> 1 & (last == a ? 3 : 1));
    free(found.items);
}

/* Zips a thin loop shut, always cutting off the corner whose neighbours are nearest to each other. */
static void fill_loop(cc_mesh *mesh, uint32_t *loop, size_t count)
{
    for (; count >= 3; count--) {
        size_t best = 0;
        double least = INFINITY;
        for (size_t i = 0; i < count; i++) {
            double gap = cc_distance(mesh->points.items[loop[(i + count - 1) % count]],
                                     mesh->points.items[loop[(i + 1) % count]]);
            if (gap < least)
                least = gap, best = i;
        }
        cc_mesh_add_triangle(mesh, loop[(best + 1) % count], loop[best], loop[(best + count - 1) % count]);
        for (size_t i = best + 1; i < count; i++)
            loop[i - 1] = loop[i];
    }
}

/* The sides of triangles that no other triangle has, as lists by the place where they start. */
static bool list_open_sides(tailor *t, cc_map *first_from, uint32_t *next)
{
    const uint32_t *corners = t->mesh->corners.items;
    cc_map_clear(&t->edges);
    for (uint32_t i = 0; i < t->mesh->corners.count; i++) {
        uint64_t key = edge_key(t, corners[i], corners[i - i % 3 + (i + 1) % 3]);
        if (!cc_map_put(&t->edges, key, count_of(t, key) + 1))
            return false;
    }
    for (uint32_t i = 0; i < t->mesh->corners.count; i++) {
        uint32_t from = corners[i], to = corners[i - i % 3 + (i + 1) % 3],
                 count = count_of(t, edge_key(t, from, to));
        next[i] = cc_map_get(first_from, t->place[from]);
        if (count > count_of(t, edge_key(t, to, from)) &&
            !(cc_map_put(&t->edges, edge_key(t, from, to), count - 1) &&
              cc_map_put(first_from, t->place[from], i)))
            return false;
    }
    return true;
}

/* Where surfaces touch or graze, two faces can disagree about a sliver narrower than the tolerance. */
static bool fill_slivers(tailor *t)
{
    cc_mesh *mesh = t->mesh;
    size_t sides = mesh->corners.count;
    uint32_t *places = realloc(t->place, (mesh->points.count + 1) * sizeof *places),
             *next = malloc((2 * sides + 1) * sizeof *next);
    cc_map first_from = {0};
    t->place = places ? places : t->place;
    bool has_room = places && next && weld(t) && list_open_sides(t, &first_from, next);
    for (uint32_t start = 0; has_room && first_from.count && start < mesh->points.count; start++) {
        uint32_t *loop = next + sides, at = start;
        size_t count = 0;
        for (uint32_t side; has_room && (side = cc_map_get(&first_from, at)) != CC_NONE;) {
            cc_map_remove(&first_from, at);
            has_room = next[side] == CC_NONE || cc_map_put(&first_from, at, next[side]);
            loop[count++] = mesh->corners.items[side];
            at = t->place[mesh->corners.items[side - side % 3 + (side + 1) % 3]];
            if (at == start) {
                fill_loop(mesh, loop, count);
                count = 0;
            }
        }
    }
    cc_map_free(&first_from);
    free(next);
    return has_room;
}

/* Gives each open edge the open points that lie on it. */
static void split_open_edges(tailor *t)
{
    cc_mesh *mesh = t->mesh;
    uint32_t *places = realloc(t->place, (mesh->points.count + 1) * sizeof *places);
    t->place = places ? places : t->place;
    free(t->corners.items);
    t->corners.items = mesh->corners.items, t->corners.count = mesh->corners.count;
    mesh->corners.items = NULL;
    mesh->corners.count = mesh->corners.capacity = t->open.count = 0;
    cc_map_clear(&t->edges);
    mesh->has_failed |= !places || !weld(t) || !find_open_points(t);
    for (size_t i = 0; i < t->corners.count && !mesh->has_failed; i += 3) {
        const uint32_t *corner = &t->corners.items[i];
        unsigned sides = 0;
        for (int j = 0; j < 3 && t->open.count; j++)
            sides |= (unsigned)is_open(t, corner[j], corner[(j + 1) % 3]) << j;
        if (!is_collapsed(t, corner))
            add_triangle(t, corner[0], corner[1], corner[2], sides);
    }
}

void cc_mesh_close_seams(cc_mesh *mesh, const cc_solid *solid, const uint32_t *face_ends, double tolerance,
                         bool has_skipped)
{
    tailor t = {mesh, solid, tolerance, .place = NULL};
    for (uint32_t i = 0, face = 0; !mesh->has_failed && i < mesh->points.count; i++) {
        while (i >= face_ends[face])
            face++;
        mesh->has_failed = !cc_list_push(&t.faces, face);
    }
    /* Borders go first, so that the far side of a thin wall is not taken for a neighbouring piece. */
    for (int round = 0; round <= has_skipped && !mesh->has_failed && mesh->corners.count; round++) {
        t.is_within_faces = round;
        split_open_edges(&t);
    }
    mesh->has_failed =
        mesh->has_failed || (solid->is_closed && mesh->corners.items && t.open.count && !fill_slivers(&t));
    free(t.place);
    free(t.faces.items);
    free(t.open.items);
    free(t.corners.items);
    cc_map_free(&t.edges);
}
