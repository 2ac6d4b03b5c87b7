/* Cutting a flat polygon, convex or not, into triangles. */
#ifndef CC_FORMATS_POLYGON_H
#define CC_FORMATS_POLYGON_H

#include "base/list.h"
#include "geometry/vector.h"

#include <stdint.h>

typedef CC_LIST(uint32_t) cc_indices;

enum { CC_MOST_POLYGON_POINTS = 10000 }; /* the time grows faster than their square */

/* Appends three indices of `points` for each triangle, wound as the polygon is. A polygon with
 * no area gives none. False when memory runs out. */
bool cc_polygon_triangulate(const cc_vec *points, uint32_t count, cc_indices *corners);

#endif
