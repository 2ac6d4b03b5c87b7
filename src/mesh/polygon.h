/* Flat convex polygons, cut by planes. Their corners lie in one pool, which only grows while they are in use.
 */
#ifndef CC_MESH_POLYGON_H
#define CC_MESH_POLYGON_H

#include <stdint.h>

#include "base/list.h"
#include "geometry/vector.h"

/* Its inside is where normal.p <= level. The normal has unit length. */
typedef struct cc_plane {
    cc_vec normal;
    double level;
} cc_plane;

/* Empty when `count` is 0. A cut that removes nothing returns the same `first`. */
typedef struct cc_polygon {
    uint32_t first, count;
} cc_polygon;

typedef struct cc_polygons {
    CC_LIST(cc_vec) points;
    cc_vec normal; /* all run anticlockwise about it */
    double lean;   /* 1 or -1: they stand for the points a hair in front, or a hair behind */
    double hair;   /* anything nearer than this to a plane is in it */
    uint64_t work, most_work, most_points;
    bool lacks_memory;
} cc_polygons;

/* After this, cuts give nothing. */
static inline bool cc_polygons_have_failed(const cc_polygons *pool)
{
    return pool->lacks_memory || pool->work > pool->most_work;
}

/* Valid until the pool next grows. */
static inline cc_vec *cc_polygon_points(const cc_polygons *pool, cc_polygon polygon)
{
    return pool->points.items + polygon.first;
}

static inline cc_plane cc_plane_flipped(cc_plane plane)
{
    return (cc_plane){cc_scale(plane.normal, -1), -plane.level};
}

/* The plane slope.p <= level of a space whose origin is at `origin`. Only the map's linear part is used. */
static inline cc_plane cc_plane_placed(cc_vec slope, double level, const cc_affine *own_from_space,
                                       cc_vec origin)
{
    cc_vec normal = cc_affine_gradient(own_from_space, slope);
    double shrink = 1 / cc_length(normal);
    normal = cc_scale(normal, shrink);
    return (cc_plane){normal, level * shrink + cc_dot(normal, origin)};
}

/* Side 2n is the low one on axis n, and the box is inside each. */
static inline cc_plane cc_plane_of_box(const cc_box *box, int side)
{
    cc_plane plane = {.level = side % 2 ? box->high.at[side / 2] : -box->low.at[side / 2]};
    plane.normal.at[side / 2] = side % 2 ? 1 : -1;
    return plane;
}

static inline bool cc_boxes_meet(const cc_box *a, const cc_box *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y &&
           a->low.z <= b->high.z && b->low.z <= a->high.z;
}

static inline cc_vec cc_box_corner(const cc_box *box, int corner)
{
    return cc_vec_of((corner & 1 ? box->high : box->low).x, (corner & 2 ? box->high : box->low).y,
                     (corner & 4 ? box->high : box->low).z);
}

/* `points` must not lie in the pool. */
cc_polygon cc_polygon_add(cc_polygons *pool, const cc_vec *points, uint32_t count, cc_vec offset);

/* Empties the pool, takes the plane's normal, and gives what a finite box has of the plane. */
cc_polygon cc_polygon_begin(cc_polygons *pool, cc_plane plane, const cc_box *box);

/* parts[1] is inside. */
void cc_polygon_split(cc_polygons *pool, cc_polygon polygon, cc_plane plane, cc_polygon parts[static 2]);
cc_polygon cc_polygon_clip(cc_polygons *pool, cc_polygon polygon, cc_plane plane);
bool cc_polygon_lies_in(const cc_polygons *pool, cc_polygon polygon, cc_plane plane);

cc_box cc_polygon_box(const cc_polygons *pool, cc_polygon polygon);
cc_vec cc_polygon_centre(const cc_polygons *pool, cc_polygon polygon);

/* The union of two polygons if they share a whole edge and it is convex; otherwise empty. */
cc_polygon cc_polygon_merge(cc_polygons *pool, cc_polygon a, cc_polygon b);

/* Hands over triangles that fill `outer` around a hole within it. They have no new corners. */
void cc_polygon_surround(cc_polygons *pool, cc_polygon outer, cc_polygon hole,
                         void (*take)(void *context, cc_polygon triangle), void *context);

#endif
