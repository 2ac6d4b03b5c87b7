#include "physics/concave.h"

#include <stdlib.h>

#include "physics/concave_touches.h"

struct cc_concave {
    cc_border borders[2];
};

/* The world's axes, about a place near the pair, with the smaller one's size as the unit. */
typedef struct frame {
    cc_vec origin;
    double unit;
} frame;

cc_concave *cc_concave_create(void)
{
    return calloc(1, sizeof(cc_concave));
}

void cc_concave_free(cc_concave *concave)
{
    if (!concave)
        return;
    cc_border_free(&concave->borders[0]);
    cc_border_free(&concave->borders[1]);
    free(concave);
}

static cc_vec into(const frame *to, cc_vec point)
{
    return cc_scale(cc_sub(point, to->origin), 1 / to->unit);
}

static cc_mount mount_in(const frame *to, const cc_mount *mount)
{
    cc_mount moved;
    for (int i = 0; i < 3; i++) {
        moved.parent_from_local.axis[i] = cc_scale(mount->parent_from_local.axis[i], 1 / to->unit);
        moved.local_from_parent.axis[i] = cc_scale(mount->local_from_parent.axis[i], to->unit);
    }
    moved.parent_from_local.origin = into(to, mount->parent_from_local.origin);
    moved.local_from_parent.origin =
        cc_scale(cc_affine_direction(&moved.local_from_parent, moved.parent_from_local.origin), -1);
    return moved;
}

/* Half the diagonal of its bounds; infinite if its matter has none. */
static double size_of(const cc_collider *collider)
{
    if (!collider->shape)
        return cc_distance(collider->capsule.ends[0], collider->capsule.ends[1]) / 2 +
               collider->capsule.radius;
    const cc_box *bounds = &collider->shape->bounds;
    if (cc_box_is_empty(bounds) || !cc_box_is_finite(bounds) || collider->shape->is_cavity)
        return INFINITY;
    double square = 0;
    for (int i = 0; i < 3; i++) {
        double half = cc_box_half(bounds).at[i] * cc_length(collider->mount.parent_from_local.axis[i]);
        square += half * half;
    }
    return sqrt(square);
}

static frame frame_of(const cc_collider *small, const cc_collider *large)
{
    double size = size_of(small), other = size_of(large);
    const cc_affine *map = &small->mount.parent_from_local;
    if (small->shape && isfinite(size))
        return (frame){cc_affine_point(map, cc_box_centre(&small->shape->bounds)), size};
    if (small->shape)
        return (frame){map->origin, 4 * cc_affine_stretch(map, 3) +
                                        cc_distance(map->origin, large->mount.parent_from_local.origin)};
    if (!isfinite(other))
        other = cc_affine_stretch(&large->mount.parent_from_local, 3);
    return (frame){cc_mix(small->capsule.ends[0], small->capsule.ends[1], 0.5),
                   size > 0 ? cc_clamp(other, 1e-3 * size, size) : 1e-3 * other};
}

/* Two capsules have a closed form. */
static void meet_capsules(const cc_capsule *first, const cc_capsule *second, cc_touches *found)
{
    cc_vec u = cc_sub(first->ends[1], first->ends[0]), v = cc_sub(second->ends[1], second->ends[0]);
    cc_vec apart = cc_sub(second->ends[0], first->ends[0]), across = cc_cross(u, v);
    const double starts[3] = {cc_dot(cc_cross(apart, v), across) / cc_dot(across, across), 0, 1};
    for (int i = 0; i < 3; i++) {
        cc_vec p = cc_add_scaled(first->ends[0], u, cc_clamp(starts[i], 0, 1));
        double t = cc_clamp(cc_dot(cc_sub(p, second->ends[0]), v) / cc_dot(v, v), 0, 1);
        cc_vec q = cc_add_scaled(second->ends[0], v, t);
        p = cc_add_scaled(first->ends[0], u,
                          cc_clamp(cc_dot(cc_sub(q, first->ends[0]), u) / cc_dot(u, u), 0, 1));
        double distance = cc_distance(p, q);
        cc_vec axis = cc_largest(u) > 0 ? u : cc_largest(v) > 0 ? v : cc_vec_of(1, 0, 0);
        cc_vec normal = cc_unit(distance > 1e-14 * cc_length(axis) ? cc_sub(p, q)
                                : cc_largest(across) > 0           ? across
                                                                   : cc_perpendicular(axis));
        cc_touches_add(found, (cc_touch){cc_add_scaled(p, normal, -first->radius),
                                         cc_add_scaled(q, normal, second->radius), normal,
                                         distance - first->radius - second->radius});
    }
}

static bool search(cc_concave *concave, const frame *in, const cc_collider *small, const cc_collider *large,
                   cc_touches *found)
{
    double margin = cc_clamp(found->question.within, 0, 1) + 0.25;
    cc_mount mount = mount_in(in, &large->mount);
    cc_border *borders = concave->borders;
    if (!small->shape) {
        const cc_capsule capsule = {{into(in, small->capsule.ends[0]), into(in, small->capsule.ends[1])},
                                    small->capsule.radius / in->unit};
        cc_box focus = {capsule.ends[0], capsule.ends[0]};
        cc_box_include(&focus, capsule.ends[1]);
        focus = cc_box_grown(&focus, capsule.radius + margin + cc_distance(focus.low, focus.high) / 2);
        cc_border_open(&borders[1], large->shape, &mount, &focus);
        cc_search_capsule(&capsule, &borders[1], found);
        return !borders[1].has_failed;
    }
    cc_box focus = cc_box_grown(&(cc_box){0}, 1.5 + margin);
    cc_mount small_mount = mount_in(in, &small->mount);
    cc_border_open(&borders[0], small->shape, &small_mount, &focus);
    cc_border_open(&borders[1], large->shape, &mount, &focus);
    cc_search_borders(&borders[0], &borders[1], found);
    return !borders[0].has_failed && !borders[1].has_failed;
}

/* A round ball needs no search of its own surface. */
static cc_collider simplest(const cc_collider *collider)
{
    const cc_affine *map = &collider->mount.parent_from_local;
    if (!collider->shape || collider->shape->kind != CC_SHAPE_BALL || !cc_affine_is_round(map, 3))
        return *collider;
    return (cc_collider){.capsule = {{map->origin, map->origin}, cc_length(map->axis[0])}};
}

int cc_concave_meet(cc_concave *concave, const cc_collider *first, const cc_collider *second,
                    const cc_pair_question *question, cc_touch *touches)
{
    const cc_collider pair[2] = {simplest(first), simplest(second)};
    bool is_swapped = pair[0].shape && (!pair[1].shape || size_of(&pair[1]) < size_of(&pair[0]));
    const cc_collider *small = &pair[is_swapped], *large = &pair[!is_swapped];
    frame in = large->shape ? frame_of(small, large) : (frame){.unit = size_of(small) + size_of(large)};
    if (!(in.unit > 0))
        in.unit = 1;
    if (!isfinite(in.unit) || !cc_is_finite(in.origin))
        return 0;
    cc_touches found;
    found.question = (cc_pair_question){question->within / in.unit,
                                        cc_max(question->tolerance / in.unit, 1e-11), question->most_touches};
    found.spacing = 0.1;
    found.count = 0;
    if (!large->shape) {
        cc_capsule both[2];
        in.origin = small->capsule.ends[0];
        for (int i = 0; i < 2; i++)
            both[i] = (cc_capsule){{into(&in, pair[i].capsule.ends[0]), into(&in, pair[i].capsule.ends[1])},
                                   pair[i].capsule.radius / in.unit};
        meet_capsules(&both[0], &both[1], &found);
    } else if (!search(concave, &in, small, large, &found)) {
        return -1;
    }
    int count = cc_touches_choose(&found, touches);
    for (int i = 0; i < count && question->most_touches; i++) {
        cc_touch touch = is_swapped ? cc_touch_reversed(touches[i]) : touches[i];
        touches[i] = (cc_touch){cc_add_scaled(in.origin, touch.on_first, in.unit),
                                cc_add_scaled(in.origin, touch.on_second, in.unit), touch.normal,
                                cc_min(touch.gap * in.unit, question->within)};
    }
    return count;
}
