#include "world/layout.h"

cc_extent cc_extent_of_box(const cc_box *box, const cc_affine *map)
{
    cc_extent extent = {.box = cc_box_mapped(box, map)};
    extent.radius =
        cc_min(cc_length(cc_box_half(&extent.box)), cc_length(cc_box_half(box)) * cc_affine_stretch(map, 3));
    return extent;
}

cc_extent cc_extent_of_shape(const cc_shape *shape, const cc_affine *map)
{
    if (shape->kind != CC_SHAPE_BALL && !shape->is_rod)
        return cc_extent_of_box(&shape->bounds, map);
    cc_vec reach;
    for (int i = 0; i < 3; i++)
        reach.at[i] = cc_length(
            cc_vec_of(map->axis[0].at[i], map->axis[1].at[i], shape->is_rod ? 0 : map->axis[2].at[i]));
    if (!shape->is_rod)
        return (cc_extent){.box = cc_box_around(map->origin, reach), .radius = cc_affine_stretch(map, 3)};
    cc_extent extent = {.box = CC_NOWHERE};
    cc_vec ends[2] = {cc_affine_point(map, cc_vec_of(0, 0, -0.5)),
                      cc_affine_point(map, cc_vec_of(0, 0, 0.5))};
    for (int i = 0; i < 2; i++) {
        cc_box disc = cc_box_around(ends[i], cc_scale(reach, shape->end_radii[i]));
        extent.box = cc_box_union(&extent.box, &disc);
    }
    for (int i = 0; i < 2; i++)
        extent.radius = cc_max(extent.radius, cc_distance(ends[i], cc_box_centre(&extent.box)) +
                                                  shape->end_radii[i] * cc_affine_stretch(map, 2));
    return extent;
}
