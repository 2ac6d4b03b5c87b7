/* Arithmetic on affine maps. */
#ifndef CC_CLIENT_MAP_H
#define CC_CLIENT_MAP_H

#include <string.h>

#include "client/lib/client.h"
#include "proto/vector.h"

static inline cc_client_map cc_client_map_of(const double axis[3][3], const double origin[3])
{
    cc_client_map map;
    memcpy(map.axis, axis, sizeof map.axis);
    memcpy(map.origin, origin, sizeof map.origin);
    return map;
}

/* `inner`, and then `outer`. */
static inline cc_client_map cc_client_map_compose(const cc_client_map *outer, const cc_client_map *inner)
{
    cc_client_map map = {0};
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            map.origin[i] += outer->axis[k][i] * inner->origin[k];
            for (int axis = 0; axis < 3; axis++)
                map.axis[axis][i] += outer->axis[k][i] * inner->axis[axis][k];
        }
        map.origin[i] += outer->origin[i];
    }
    return map;
}

/* True also of a map that has overflowed. The axes' lengths do not count, only their directions. */
static inline bool cc_client_map_is_flat(const cc_client_map *map)
{
    cc_client_map unit = *map;
    double across[3];
    for (int axis = 0; axis < 3; axis++)
        cc_wire_normalize(unit.axis[axis]);
    cc_wire_cross(unit.axis[0], unit.axis[1], across);
    return !(fabs(cc_wire_dot(across, unit.axis[2])) > 1e-14) || !isfinite(cc_wire_length(map->origin));
}

#endif
