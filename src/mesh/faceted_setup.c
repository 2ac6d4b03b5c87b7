/* Chooses a wall's standard space, and how many facets it gets. */
#include "geometry/canonical.h"
#include "mesh/faceted.h"

static double swell_of(double angle)
{
    return sqrt(angle / sin(angle));
}

static void set_sectors(cc_faceted *facets, int64_t count)
{
    facets->sector_count = count;
    facets->sector_angle = 2 * M_PI / (double)count;
    facets->corner = count == 2 ? 1 : swell_of(facets->sector_angle);
    facets->flat = count == 2 ? 1 : facets->corner * cos(facets->sector_angle / 2);
}

static void set_round_profile(cc_faceted *facets, int64_t sides)
{
    facets->last_slab = sides / 2;
    facets->step = 2 * M_PI / (double)sides;
    facets->swell = swell_of(facets->step);
}

/* A round wall's axes depend on nothing but the wall. */
static void settle_axes(cc_affine *map, bool is_ball)
{
    double radius = cc_length(map->axis[0]);
    if (is_ball && cc_affine_is_round(map, 3)) {
        for (int i = 0; i < 3; i++)
            map->axis[i] = cc_scale(CC_IDENTITY.axis[i], radius);
    } else if (cc_affine_is_round(map, 2)) {
        map->axis[0] = cc_scale(cc_perpendicular(map->axis[2]), radius);
        map->axis[1] = cc_cross(cc_unit(map->axis[2]), map->axis[0]);
    }
}

static cc_profile profile_of(cc_family family)
{
    static const cc_profile profiles[] = {
        [CC_FAMILY_PARALLEL_PLANES] = CC_PROFILE_STRAIGHT,
        [CC_FAMILY_CROSSED_PLANES] = CC_PROFILE_CONE,
        [CC_FAMILY_SPHERE] = CC_PROFILE_BALL,
        [CC_FAMILY_CYLINDER] = CC_PROFILE_STRAIGHT,
        [CC_FAMILY_CONE] = CC_PROFILE_CONE,
        [CC_FAMILY_PARABOLOID] = CC_PROFILE_PARABOLA,
        [CC_FAMILY_ONE_SHEET] = CC_PROFILE_WAIST,
        [CC_FAMILY_TWO_SHEETS] = CC_PROFILE_TWO_SHEETS,
        [CC_FAMILY_SADDLE] = CC_PROFILE_SADDLE,
        [CC_FAMILY_PARABOLIC_CYLINDER] = CC_PROFILE_PARABOLA,
        [CC_FAMILY_HYPERBOLIC_CYLINDER] = CC_PROFILE_TWO_SHEETS,
    };
    return profiles[family];
}

/* Returns the map from the standard space. */
static cc_affine shape_quadric(cc_faceted *facets, const cc_quadric *q, const cc_gauge *gauge, double radius)
{
    cc_canonical form = cc_canonical_of(q);
    cc_affine map = form.from_standard;
    facets->profile = profile_of(form.family);
    facets->is_inverted = form.is_inverted;
    if (form.family >= CC_FAMILY_SPHERE && form.family <= CC_FAMILY_TWO_SHEETS) {
        settle_axes(&map, form.family == CC_FAMILY_SPHERE);
        set_sectors(facets, cc_gauge_sides(gauge, radius > 0 ? radius : gauge->reach));
    } else {
        cc_vec x = map.axis[0], y = map.axis[1];
        map.axis[1] = map.axis[2];
        map.axis[0] = form.family == CC_FAMILY_SADDLE ? cc_add(x, y) : x;
        map.axis[2] = form.family == CC_FAMILY_SADDLE ? cc_sub(x, y) : y;
        set_sectors(facets, 2);
    }
    double size = cc_max(cc_length(map.axis[0]), cc_length(map.axis[2]));
    if (facets->sector_count > 2 || form.family == CC_FAMILY_SADDLE)
        size = cc_max(size, cc_length(map.axis[1]));
    facets->step = cc_clamp(sqrt(gauge->tolerance / 2 / size), 1e-8, 0.25);
    if (form.family == CC_FAMILY_SPHERE)
        set_round_profile(facets, facets->sector_count);
    return map;
}

cc_faceted cc_faceted_of(const cc_wall *wall, const cc_gauge *gauge)
{
    cc_faceted facets = {.across = 1, .along = 1};
    cc_affine map = CC_IDENTITY;
    double radii[2];
    cc_wall_radii(wall, radii);
    if (wall->kind != CC_WALL_TORUS) {
        map = shape_quadric(&facets, &wall->quadric, gauge, radii[0]);
    } else if (cc_affine_invert(&wall->torus.own_from_outer, &map)) {
        facets = (cc_faceted){CC_PROFILE_RING, .radius = wall->torus.radius, .across = wall->torus.across,
                              .along = wall->torus.along};
        settle_axes(&map, false);
        set_sectors(&facets, cc_gauge_sides(gauge, radii[0]));
        set_round_profile(&facets, cc_gauge_sides(gauge, radii[1]));
    }
    facets.origin = map.origin;
    map.origin = cc_vec_of(0, 0, 0);
    if (!cc_affine_invert(&map, &facets.own_from_space))
        facets.profile = CC_PROFILE_NONE;
    return facets;
}

cc_faceted cc_faceted_mapped(const cc_faceted *in_a, const cc_affine *b_from_a, const cc_affine *a_from_b)
{
    cc_faceted in_b = *in_a;
    in_b.own_from_space = cc_affine_compose(&in_a->own_from_space, a_from_b);
    in_b.origin = cc_affine_point(b_from_a, in_a->origin);
    return in_b;
}

void cc_faceted_sharpen(cc_faceted *facets, cc_vec normal)
{
    if (facets->profile != CC_PROFILE_STRAIGHT || facets->sector_count == 2 || facets->sector_count > 12)
        return;
    cc_vec axis = cc_cross(cc_affine_gradient(&facets->own_from_space, cc_vec_of(1, 0, 0)),
                           cc_affine_gradient(&facets->own_from_space, cc_vec_of(0, 1, 0)));
    if (fabs(cc_dot(cc_unit(axis), normal)) < 1e-3)
        set_sectors(facets, 96);
}
