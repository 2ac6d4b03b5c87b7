/* A chart lays coordinates (u, v) over a sheet of a quadric: a sixth of an ellipsoid, one half of a
 * cone, the whole of a saddle. Lines of constant u or v are flat curves, which is what lets
 * neighbouring cells be sealed against each other. */
#ifndef CC_MESH_CHART_H
#define CC_MESH_CHART_H

#include "base/list.h"
#include "geometry/canonical.h"

typedef struct cc_chart {
    cc_canonical form;
    int sheet;
} cc_chart;

/* A range of u and of v. An end may be infinite only in a domain. */
typedef struct cc_cell {
    double low[2], high[2];
} cc_cell;

typedef CC_LIST(double) cc_breaks;

int cc_chart_sheet_count(cc_family family);
bool cc_chart_is_angle(const cc_chart *chart, int axis); /* axis 0 is u */

/* Points are in the quadric's own space. */
cc_vec cc_chart_point(const cc_chart *chart, double u, double v);

/* Moves a point that is near the sheet onto it, keeping it in the plane of any grid line it is in. */
cc_vec cc_chart_lift(const cc_chart *chart, cc_vec point);

/* A cell that covers all of the sheet that lies in `bounds`. False if it is sure that none does. */
bool cc_chart_domain(const cc_chart *chart, const cc_box *bounds, cc_cell *domain);

/* A box around a cell, in the standard surface's space. */
cc_box cc_chart_standard_box(const cc_chart *chart, const cc_cell *cell);

/* Chooses grid lines for u and for v, ends included, so that the grid's triangles stray no more than
 * `tolerance`. With `is_aligned` the cell grows to lines that the other sheets share. False when the
 * grid would have more than `most_squares`, or when memory runs out. */
bool cc_chart_grid(const cc_chart *chart, const cc_cell *cell, double tolerance, bool is_aligned,
                   double most_squares, cc_breaks lines[2]);

#endif
