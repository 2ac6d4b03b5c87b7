#include "client/native/grading.h"

#include <stdlib.h>

#include "client/native/tables.h"

enum {
    LONGEST_EDGE = 16,   /* in distances to `look` */
    MOST_CUTS = 1 << 13, /* in one update, so that a forest of thin triangles cannot stall it */
    SLOT_COUNT = 2 * MOST_CUTS,
    NORMAL_FOLD = 1 << 13, /* normals further apart may lie across a fold of the octahedron */
};

typedef struct cut_edge {
    uint32_t low, high, middle; /* a middle of 0 marks an empty slot */
} cut_edge;

typedef struct cutter {
    cc_grading *grading;
    const cc_client_placement *placement;
    cc_draft *draft;
    triple anchor;   /* from the eye */
    cut_edge *edges; /* a hash table, so that the triangles on both sides of an edge share its middle */
} cutter;

cc_grading cc_grading_start(const cc_wire_pose *pose)
{
    return (cc_grading){triple_of(pose->eye), LONGEST_EDGE * cc_pose_get_axes(pose).distance, MOST_CUTS};
}

bool cc_grading_serves(const cc_grading *old, const cc_grading *wanted)
{
    return triple_distance(old->eye, wanted->eye) <= old->longest / 4 && wanted->longest < 2 * old->longest &&
           old->longest < 2 * wanted->longest;
}

static triple widen(const float v[3])
{
    return (triple){{v[0], v[1], v[2]}};
}

cc_grading_extent cc_grading_measure(const cc_client_mesh *mesh)
{
    double farthest = 0, longest = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        triple from = widen(mesh->vertices[mesh->corners[i]].position);
        triple edge =
            triple_add(widen(mesh->vertices[mesh->corners[i % 3 == 2 ? i - 2 : i + 1]].position), from, -1);
        farthest = fmax(farthest, triple_dot(from, from));
        longest = fmax(longest, triple_dot(edge, edge));
    }
    return (cc_grading_extent){sqrt(farthest), sqrt(longest)};
}

bool cc_grading_may_cut(const cc_grading *grading, const cc_client_placement *placement,
                        cc_grading_extent extent)
{
    double squares = 0;
    for (int i = 0; i < 3; i++)
        squares += cc_wire_dot(placement->axis[i], placement->axis[i]);
    double stretch = sqrt(squares);
    return extent.longest_edge * stretch > grading->longest && grading->cuts_left > 0 &&
           triple_distance(cc_tables_map_anchor(placement), grading->eye) <=
               (extent.radius + extent.longest_edge) * stretch;
}

static triple from_eye(const cutter *c, uint32_t vertex)
{
    const float *position = ARRAY_ITEMS(cc_gpu_vertex, c->draft->vertices)[vertex].position;
    triple point = c->anchor;
    for (int i = 0; i < 3; i++)
        point = triple_add(point, triple_of(c->placement->axis[i]), position[i]);
    return point;
}

/* The corner at which the longest edge that must be cut starts, or -1. Nothing but an edge decides
 * whether it must be, so its two triangles agree and no crack opens. */
static int find_worst_edge(const cutter *c, cc_triangle triangle)
{
    int worst = -1;
    double longest = c->grading->longest;
    for (int i = 0; i < 3; i++) {
        triple from = from_eye(c, triangle.corners[i]), to = from_eye(c, triangle.corners[(i + 1) % 3]);
        double span = triple_distance(from, to);
        if (span > longest && span > triple_length(triple_add(from, to, 1)) / 2) {
            longest = span;
            worst = i;
        }
    }
    return worst;
}

static cc_gpu_vertex blend(cc_gpu_vertex a, cc_gpu_vertex b)
{
    for (int i = 0; i < 3; i++)
        a.position[i] = a.position[i] / 2 + b.position[i] / 2;
    if (abs(a.normal[0] - b.normal[0]) < NORMAL_FOLD && abs(a.normal[1] - b.normal[1]) < NORMAL_FOLD)
        for (int i = 0; i < 2; i++)
            a.normal[i] = (int16_t)((a.normal[i] + b.normal[i]) / 2);
    return a;
}

/* 0 if memory runs out. */
static uint32_t find_middle(cutter *c, uint32_t a, uint32_t b)
{
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    uint32_t slot = (low * 40503U + high * 2654435761U) % SLOT_COUNT;
    for (; c->edges[slot].middle; slot = (slot + 1) % SLOT_COUNT)
        if (c->edges[slot].low == low && c->edges[slot].high == high)
            return c->edges[slot].middle;
    cc_wire_buffer *vertices = &c->draft->vertices;
    uint32_t middle = ARRAY_COUNT(cc_gpu_vertex, *vertices);
    cc_gpu_vertex made =
        blend(ARRAY_ITEMS(cc_gpu_vertex, *vertices)[a], ARRAY_ITEMS(cc_gpu_vertex, *vertices)[b]);
    if (!cc_wire_buffer_append(vertices, &made, sizeof made))
        return 0;
    c->edges[slot] = (cut_edge){low, high, middle};
    c->grading->cuts_left--;
    return middle;
}

/* One half of a cut triangle takes its place, and the other joins the end of the list. */
static bool cut_all(cutter *c)
{
    cc_wire_buffer *triangles = &c->draft->triangles;
    for (uint32_t i = 0; i < ARRAY_COUNT(cc_triangle, *triangles) && c->grading->cuts_left > 0;) {
        cc_triangle *whole = &ARRAY_ITEMS(cc_triangle, *triangles)[i];
        int start = find_worst_edge(c, *whole), end = (start + 1) % 3;
        if (start < 0) {
            i++;
            continue;
        }
        uint32_t middle = find_middle(c, whole->corners[start], whole->corners[end]);
        cc_triangle half = *whole;
        whole->corners[end] = half.corners[start] = middle;
        if (!middle || !cc_wire_buffer_append(triangles, &half, sizeof half))
            return false;
    }
    return true;
}

bool cc_grading_cut(cc_grading *grading, const cc_client_placement *placement, cc_draft *draft)
{
    cutter c = {grading, placement, draft, triple_add(cc_tables_map_anchor(placement), grading->eye, -1),
                calloc(SLOT_COUNT, sizeof(cut_edge))};
    bool is_done = c.edges && cut_all(&c);
    free(c.edges);
    return is_done;
}
