#include "mesh/faceted.h"

#include <string.h>

/* A corner of the profile. */
typedef struct knot {
    double z, radius;
} knot;

/* Knots along a parabola spread out as it straightens. */
static double spread(const cc_faceted *facets, int64_t index)
{
    double t = (double)index * facets->step;
    return t * (1 + fabs(t));
}

static double unspread(const cc_faceted *facets, double x)
{
    return 2 * x / (1 + sqrt(1 + 4 * fabs(x))) / facets->step;
}

/* The one at the bottom of a slab. */
static knot knot_of(const cc_faceted *facets, int64_t slab, bool is_bore)
{
    double t = (double)slab * facets->step;
    switch (facets->profile) {
    case CC_PROFILE_CONE:
        return (knot){(double)slab, fabs((double)slab)};
    case CC_PROFILE_PARABOLA:
        return (knot){spread(facets, slab) * spread(facets, slab), spread(facets, slab)};
    case CC_PROFILE_WAIST:
        return (knot){sinh(t), cosh(t)};
    case CC_PROFILE_TWO_SHEETS:
        t = slab < 0 ? (double)(-1 - slab) * facets->step : t;
        return (knot){slab < 0 ? -cosh(t) : cosh(t), sinh(t)};
    case CC_PROFILE_SADDLE:
        return (knot){spread(facets, slab), 0};
    case CC_PROFILE_BALL:
    case CC_PROFILE_RING:
        if (slab == 0 || slab > facets->last_slab)
            return (knot){slab ? facets->along : -facets->along, facets->radius};
        t -= facets->step / 2;
        return (knot){-facets->along * facets->swell * cos(t),
                      facets->radius + (is_bore ? -1 : 1) * facets->across * facets->swell * sin(t)};
    default:
        return (knot){(double)slab, 1};
    }
}

static int64_t index_below(double value)
{
    return (int64_t)floor(cc_clamp(value, -1e15, 1e15));
}

/* The first and last slabs go on for ever, though the polyhedron may close within them. */
static int64_t slab_at(const cc_faceted *facets, double z, double nudge)
{
    switch (facets->profile) {
    case CC_PROFILE_CONE:
        return z + nudge < 0 ? -1 : 0;
    case CC_PROFILE_PARABOLA:
        return index_below(cc_max(unspread(facets, sqrt(cc_max(z, 0))) + nudge, 0));
    case CC_PROFILE_WAIST:
        return index_below(asinh(z) / facets->step + nudge);
    case CC_PROFILE_TWO_SHEETS:
        return fabs(z) < 1 ? -1
               : z > 0     ? index_below(acosh(z) / facets->step + nudge)
                           : index_below(-1 - acosh(-z) / facets->step + nudge);
    case CC_PROFILE_SADDLE:
        return index_below(unspread(facets, z) + nudge);
    case CC_PROFILE_BALL:
    case CC_PROFILE_RING:
        return index_below(
            cc_clamp(acos(cc_clamp(-z / facets->along / facets->swell, -1, 1)) / facets->step + 0.5 + nudge,
                     0, (double)facets->last_slab));
    default:
        return 0;
    }
}

static bool is_between_sheets(const cc_faceted *facets, int64_t slab)
{
    return facets->profile == CC_PROFILE_TWO_SHEETS && slab == -1;
}

static cc_plane plane_of(const cc_faceted *facets, cc_vec slope, double level)
{
    return cc_plane_placed(slope, level, &facets->own_from_space, facets->origin);
}

cc_plane cc_faceted_floor(const cc_faceted *facets, int64_t slab)
{
    return plane_of(facets, cc_vec_of(0, 0, 1), knot_of(facets, slab, false).z);
}

static cc_plane facet_plane(const cc_faceted *facets, knot low, knot high, int64_t sector)
{
    if (facets->profile == CC_PROFILE_SADDLE) {
        double left = spread(facets, sector), right = spread(facets, sector + 1);
        return plane_of(facets, cc_vec_of(left + right, -1, -low.z - high.z), left * right - low.z * high.z);
    }
    double angle = (double)sector * facets->sector_angle;
    double flare = facets->flat * (high.radius - low.radius) / (high.z - low.z);
    return plane_of(facets, cc_vec_of(cos(angle), sin(angle), -flare),
                    facets->flat * low.radius - flare * low.z);
}

/* What lies before a sector is inside this. */
static cc_plane sector_start(const cc_faceted *facets, int64_t sector)
{
    double angle = ((double)sector - 0.5) * facets->sector_angle;
    return facets->profile == CC_PROFILE_SADDLE ? plane_of(facets, cc_vec_of(1, 0, 0), spread(facets, sector))
                                                : plane_of(facets, cc_vec_of(-sin(angle), cos(angle), 0), 0);
}

/* Some points in the standard space. */
typedef struct hull {
    cc_box box;
    cc_vec gap;              /* from the origin to the box, along each axis */
    double widest, farthest; /* the squares of the most distance from the axis, and from the origin */
    double turns[2];         /* the least and most tangents of angles from the first point */
    cc_vec first;
    bool is_narrow; /* all are within a quarter turn of the first */
} hull;

static hull hull_of(const cc_faceted *facets, const cc_vec *points, uint32_t count)
{
    hull all = {CC_NOWHERE, .is_narrow = true};
    for (uint32_t i = 0; i < count; i++) {
        cc_vec p = cc_affine_direction(&facets->own_from_space, cc_sub(points[i], facets->origin));
        p.y = facets->sector_count == 2 ? 0 : p.y; /* extruded along y */
        all.first = i ? all.first : p;
        cc_box_include(&all.box, p);
        all.widest = cc_max(all.widest, p.x * p.x + p.y * p.y);
        all.farthest = cc_max(all.farthest, cc_dot(p, p));
        double ahead = all.first.x * p.x + all.first.y * p.y, aside = all.first.x * p.y - all.first.y * p.x;
        all.is_narrow &= ahead > 0;
        if (all.is_narrow) {
            all.turns[0] = cc_min(all.turns[0], aside / ahead);
            all.turns[1] = cc_max(all.turns[1], aside / ahead);
        }
    }
    for (int i = 0; i < 3; i++)
        all.gap.at[i] = cc_max(0, cc_max(all.box.low.at[i], -all.box.high.at[i]));
    return all;
}

/* Leaves room for a hair. */
static const double caution = 1e-4;

static cc_truth side_in_slab(const cc_faceted *facets, const hull *all, int64_t slab, bool is_bore)
{
    knot low = knot_of(facets, slab, is_bore), high = knot_of(facets, slab + 1, is_bore);
    double flare = (high.radius - low.radius) / (high.z - low.z);
    double bottom = low.radius + flare * (all->box.low.z - low.z),
           top = low.radius + flare * (all->box.high.z - low.z);
    if (is_between_sheets(facets, slab) || sqrt(all->gap.x * all->gap.x + all->gap.y * all->gap.y) >
                                               cc_max(bottom, top) * facets->corner * (1 + caution))
        return CC_NO;
    return sqrt(all->widest) < cc_min(bottom, top) * facets->flat * (1 - caution) ? CC_YES : CC_MAYBE;
}

static cc_truth side_of_round(const cc_faceted *facets, const hull *all)
{
    double most = facets->corner * facets->swell * (1 + caution);
    if (facets->profile == CC_PROFILE_RING)
        return cc_max(all->gap.x, all->gap.y) > (facets->radius + facets->across) * most ||
                       all->gap.z > facets->along * most
                   ? CC_NO
                   : CC_MAYBE;
    return cc_length(all->gap) > most                                          ? CC_NO
           : sqrt(all->farthest) < facets->flat * facets->flat * (1 - caution) ? CC_YES
                                                                               : CC_MAYBE;
}

static void find_sectors(const cc_faceted *facets, const hull *all, int64_t sectors[2])
{
    sectors[0] = 0;
    sectors[1] = facets->sector_count - 1;
    if (facets->profile == CC_PROFILE_SADDLE) {
        sectors[0] = index_below(unspread(facets, all->box.low.x));
        sectors[1] = index_below(unspread(facets, all->box.high.x));
    } else if (all->is_narrow) {
        double angle = atan2(all->first.y, all->first.x);
        for (int end = 0; end < 2; end++)
            sectors[end] = index_below((angle + atan(all->turns[end])) / facets->sector_angle +
                                       (end ? 0.4999999 : 0.5000001));
        sectors[1] = sectors[1] < sectors[0] ? sectors[0] : sectors[1];
    }
}

/* `slab` is NULL unless the points are known to lie in one. */
static cc_truth find_range(const cc_faceted *facets, const hull *all, const int64_t *slab, bool is_bore,
                           cc_facet_range *range)
{
    cc_truth side = facets->profile == CC_PROFILE_NONE               ? CC_NO
                    : facets->profile >= CC_PROFILE_BALL && !is_bore ? side_of_round(facets, all)
                                                                     : CC_MAYBE;
    if (side != CC_MAYBE)
        return side;
    range->slabs[0] = slab ? *slab : slab_at(facets, all->box.low.z, -caution);
    range->slabs[1] = slab ? *slab : slab_at(facets, all->box.high.z, caution);
    if (range->slabs[0] == range->slabs[1] && facets->profile != CC_PROFILE_SADDLE)
        side = side_in_slab(facets, all, range->slabs[0], is_bore);
    if (side == CC_MAYBE)
        find_sectors(facets, all, range->sectors);
    return side;
}

cc_truth cc_faceted_near(const cc_faceted *facets, const cc_vec *points, uint32_t count, bool is_bore,
                         cc_facet_range *range)
{
    hull all = hull_of(facets, points, count);
    return find_range(facets, &all, NULL, is_bore, range);
}

cc_polygon cc_faceted_clip(const cc_faceted *facets, cc_polygons *pool, cc_polygon polygon, int64_t slab,
                           bool is_bore)
{
    hull all = hull_of(facets, cc_polygon_points(pool, polygon), polygon.count);
    cc_facet_range range;
    pool->work += 2;
    cc_truth side =
        find_range(facets, &all, facets->profile == CC_PROFILE_BALL ? NULL : &slab, is_bore, &range);
    if (side != CC_MAYBE)
        return side == CC_YES ? polygon : (cc_polygon){0};
    size_t mark = pool->points.count;
    for (slab = range.slabs[0]; slab <= range.slabs[1] && polygon.count; slab++) {
        knot low = knot_of(facets, slab, is_bore), high = knot_of(facets, slab + 1, is_bore);
        for (int64_t sector = range.sectors[0]; sector <= range.sectors[1] && polygon.count; sector++) {
            polygon = cc_polygon_clip(pool, polygon, facet_plane(facets, low, high, sector));
            /* Only the newest of the steps is kept. */
            if (polygon.first > mark) {
                memmove(pool->points.items + mark, cc_polygon_points(pool, polygon),
                        polygon.count * sizeof(cc_vec));
                polygon.first = (uint32_t)mark;
                pool->points.count = mark + polygon.count;
            }
        }
    }
    return polygon;
}

static cc_polygon begin_facet(const cc_faceted *facets, cc_polygons *pool, int64_t slab, int64_t sector,
                              bool is_bore, const cc_box *box)
{
    if (is_between_sheets(facets, slab))
        return (cc_polygon){0};
    cc_plane plane =
        facet_plane(facets, knot_of(facets, slab, is_bore), knot_of(facets, slab + 1, is_bore), sector);
    cc_polygon polygon = cc_polygon_begin(pool, plane, box);
    if (!polygon.count)
        return polygon;
    polygon = cc_polygon_clip(pool, polygon, cc_plane_flipped(sector_start(facets, sector)));
    polygon = cc_polygon_clip(pool, polygon, sector_start(facets, sector + 1));
    if (facets->profile > CC_PROFILE_CONE) {
        polygon = cc_polygon_clip(pool, polygon, cc_plane_flipped(cc_faceted_floor(facets, slab)));
        polygon = cc_polygon_clip(pool, polygon, cc_faceted_floor(facets, slab + 1));
    }
    return polygon;
}

void cc_faceted_each(const cc_faceted *facets, cc_polygons *pool, const cc_box *box,
                     void (*take)(void *context, cc_polygon facet), void *context)
{
    cc_vec corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = cc_box_corner(box, i);
    for (int is_bore = 0; is_bore <= (facets->profile == CC_PROFILE_RING); is_bore++) {
        cc_facet_range range;
        if (cc_faceted_near(facets, corners, 8, is_bore, &range) != CC_MAYBE)
            continue;
        for (int64_t slab = range.slabs[0]; slab <= range.slabs[1]; slab++) {
            for (int64_t sector = range.sectors[0]; sector <= range.sectors[1]; sector++) {
                cc_polygon facet = begin_facet(facets, pool, slab, sector, is_bore, box);
                if (cc_polygons_have_failed(pool))
                    return;
                if (facet.count)
                    take(context, facet);
            }
        }
    }
}
