#include "physics/concave_border.h"

#include <stdlib.h>

enum { FEW_WALLS = 12, MOST_NODES = 30000, DEEPEST = 90, GATHERING_WORK = 200, MOST_WORK = 20000000 };

typedef struct cc_border_node {
    cc_box box;
    cc_gathering content;
    bool is_gathered;
    cc_truth needs_iteration; /* CC_MAYBE until that is asked */
    uint32_t halves;          /* the first of two; 0 until it is halved */
    uint32_t first_wall, wall_count, first_term, term_count;
} node;

typedef struct cc_border_triangle {
    cc_vec corners[3];
    cc_box box, run_box; /* the second is around the run that it starts, if it starts one */
} triangle;

enum { RUN = 8 }; /* triangles come in tree order, so those of a run are neighbours */

static void list_triangles(cc_border *border, const cc_cluster *cluster)
{
    border->has_failed = !cc_list_reserve(&border->triangles, cluster->triangle_count);
    for (size_t i = 0; i < cluster->triangle_count && !border->has_failed; i++) {
        triangle *to = &border->triangles.items[border->triangles.count++];
        to->box = CC_NOWHERE;
        for (size_t j = 0; j < 3; j++) {
            to->corners[j] = cc_affine_point(&border->mount.parent_from_local, cluster->points[3 * i + j]);
            cc_box_include(&to->box, to->corners[j]);
        }
        triangle *first = to - i % RUN;
        first->run_box = first == to ? to->box : cc_box_union(&first->run_box, &to->box);
    }
}

void cc_border_open(cc_border *border, const cc_shape *shape, const cc_mount *mount, const cc_box *focus)
{
    border->shape = shape;
    border->mount = *mount;
    border->bounds = shape->bounds;
    if (!cc_box_is_empty(&shape->bounds))
        border->bounds = cc_box_mapped(&shape->bounds, &mount->parent_from_local);
    border->bounds = cc_box_padded(&border->bounds);
    border->focus = *focus;
    border->is_closed =
        shape->kind == CC_SHAPE_MODEL || (shape->kind != CC_SHAPE_CLUSTER && shape->solid.is_closed);
    border->has_failed = false;
    border->work = 0;
    for (int i = 0; i < CC_BORDER_TIERS; i++)
        border->tiers[i] = CC_NONE;
    border->nodes.count = border->walls.count = border->terms.count = border->triangles.count = 0;
    if (shape->kind == CC_SHAPE_CLUSTER)
        list_triangles(border, &shape->cluster);
}

void cc_border_free(cc_border *border)
{
    free(border->nodes.items);
    free(border->walls.items);
    free(border->terms.items);
    free(border->triangles.items);
}

bool cc_border_is_spent(const cc_border *border)
{
    return border->has_failed || border->work > MOST_WORK || border->nodes.count >= MOST_NODES;
}

static void hunt_run(const cc_border *border, size_t first, cc_hunt *hunt)
{
    for (size_t i = first; i < first + RUN && i < border->triangles.count; i++) {
        const cc_vec *corners = border->triangles.items[i].corners;
        hunt->work++;
        if (!(cc_box_distance_to(&border->triangles.items[i].box, hunt->point) < hunt->reach))
            continue;
        cc_foot foot = {cc_triangle_foot(corners, hunt->point), .wall_count = 2};
        foot.distance = cc_distance(foot.point, hunt->point);
        if (!(foot.distance < hunt->reach))
            continue;
        foot.facing = cc_unit(cc_cross(cc_sub(corners[1], corners[0]), cc_sub(corners[2], corners[0])));
        cc_vec away = cc_sub(hunt->point, foot.point);
        if (cc_largest(cc_cross(away, foot.facing)) <= 1e-12 + 1e-9 * foot.distance)
            foot.wall_count = 1;
        cc_hunt_add(hunt, &foot);
    }
}

static void hunt_triangles(const cc_border *border, cc_hunt *hunt)
{
    double distances[CC_CLUSTER_TRIANGLES / RUN + 1] = {0};
    size_t runs = (border->triangles.count + RUN - 1) / RUN, nearest = 0;
    for (size_t i = 0; i < runs; i++) {
        distances[i] = cc_box_distance_to(&border->triangles.items[i * RUN].run_box, hunt->point);
        nearest = distances[i] < distances[nearest] ? i : nearest;
    }
    for (size_t i = 0; i < runs; i++)
        if (distances[(nearest + i) % runs] < hunt->reach)
            hunt_run(border, (nearest + i) % runs * RUN, hunt);
}

static uint32_t add_node(cc_border *border, cc_box box)
{
    border->has_failed |= !cc_list_push(&border->nodes, (node){.box = box, .needs_iteration = CC_MAYBE});
    return border->has_failed ? CC_NONE : (uint32_t)border->nodes.count - 1;
}

static void gather(cc_border *border, node *at, uint32_t most_walls)
{
    border->has_failed |=
        !cc_list_reserve(&border->walls, CC_PIECE_WALLS) || !cc_list_reserve(&border->terms, CC_PIECE_TERMS);
    if (border->has_failed)
        return;
    at->first_wall = (uint32_t)border->walls.count;
    at->first_term = (uint32_t)border->terms.count;
    cc_piece piece = {border->walls.items + at->first_wall, border->terms.items + at->first_term,
                      .box = at->box};
    at->content = cc_piece_gather(&piece, border->shape, &border->mount, most_walls);
    at->is_gathered = true;
    if (at->content != CC_GATHERED)
        return;
    border->walls.count += at->wall_count = piece.wall_count;
    border->terms.count += at->term_count = piece.term_count;
}

static bool halve(cc_border *border, uint32_t index)
{
    cc_box low = border->nodes.items[index].box, high = low;
    cc_vec half = cc_box_half(&low);
    int axis = half.x == cc_largest(half) ? 0 : half.y == cc_largest(half) ? 1 : 2;
    /* A little off the middle, where a model is likely to have a face. */
    low.high.at[axis] = high.low.at[axis] = low.low.at[axis] + 0.9843 * half.at[axis];
    uint32_t first = add_node(border, low);
    if (add_node(border, high) == CC_NONE)
        return false;
    border->nodes.items[index].halves = first;
    return true;
}

/* A box that cannot be looked into counts as having a face at its nearest point. */
static void give_up(const cc_box *box, bool is_guess, cc_hunt *hunt)
{
    cc_foot foot = {.wall_count = 3, .is_guess = is_guess};
    for (int i = 0; i < 3; i++)
        foot.point.at[i] = cc_clamp(hunt->point.at[i], box->low.at[i], box->high.at[i]);
    foot.distance = cc_distance(foot.point, hunt->point);
    foot.facing = foot.distance > 0 ? cc_unit(cc_sub(hunt->point, foot.point)) : cc_vec_of(0, 0, 1);
    hunt->wall = NULL;
    cc_hunt_add(hunt, &foot);
}

static void hunt_node(cc_border *border, uint32_t index, int depth, bool iterates_only, cc_hunt *hunt);

static void hunt_halves(cc_border *border, uint32_t index, int depth, bool iterates_only, cc_hunt *hunt)
{
    uint32_t first = border->nodes.items[index].halves;
    const node *halves = &border->nodes.items[first];
    uint32_t nearer =
        cc_box_distance_to(&halves[1].box, hunt->point) < cc_box_distance_to(&halves[0].box, hunt->point);
    hunt_node(border, first + nearer, depth + 1, iterates_only, hunt);
    hunt_node(border, first + 1 - nearer, depth + 1, iterates_only, hunt);
    node *nodes = border->nodes.items;
    if (nodes[first].needs_iteration == CC_NO && nodes[first + 1].needs_iteration == CC_NO)
        nodes[index].needs_iteration = CC_NO;
    hunt->work += 4;
}

static void hunt_node(cc_border *border, uint32_t index, int depth, bool iterates_only, cc_hunt *hunt)
{
    node *at = &border->nodes.items[index];
    if (border->has_failed || (iterates_only && at->needs_iteration == CC_NO) ||
        !(cc_box_distance_to(&at->box, hunt->point) < hunt->reach))
        return;
    double size = cc_largest(cc_box_half(&at->box));
    /* Well before the work runs out, small boxes are given up, to leave some for the large ones. */
    bool is_hurried = hunt->work > hunt->most_work / 4 || border->nodes.count > MOST_NODES / 4;
    double finest = cc_max(1e-6, is_hurried ? 0.004 * cc_box_distance_to(&at->box, hunt->point) : 0);
    bool is_last = !at->halves && (depth == DEEPEST || size < finest || border->nodes.count >= MOST_NODES ||
                                   hunt->work > hunt->most_work);
    if (!at->is_gathered) {
        /* No halving parts the walls that meet at one corner. */
        uint32_t most_walls = depth > 14 ? 3 * FEW_WALLS : FEW_WALLS + (uint32_t)depth / 3;
        gather(border, at, is_hurried ? FEW_WALLS : is_last || depth > 36 ? CC_PIECE_WALLS : most_walls);
        hunt->work += GATHERING_WORK;
    }
    if (at->content == CC_GATHERED_NOTHING) {
        at->needs_iteration = CC_NO;
        return;
    }
    if (at->content == CC_GATHERED) {
        const cc_piece piece = {border->walls.items + at->first_wall,
                                border->terms.items + at->first_term,
                                at->wall_count,
                                at->term_count,
                                at->box,
                                border->is_closed};
        if (iterates_only && at->needs_iteration == CC_MAYBE)
            at->needs_iteration = cc_piece_needs_iteration(&piece) ? CC_YES : CC_NO;
        /* Once it has been halved, its halves do all its iterating. */
        if ((iterates_only && at->needs_iteration == CC_NO) ||
            (!(iterates_only && at->halves) && cc_piece_hunt(&piece, iterates_only, is_last, hunt)))
            return;
        iterates_only = true;
    }
    if (is_last) {
        give_up(&at->box, size >= 1e-6, hunt);
    } else if (at->halves || halve(border, index)) {
        hunt_halves(border, index, depth, iterates_only, hunt);
    }
    hunt->wall = NULL;
}

/* How far a point may look before a box leaves out some of the bounds. */
static double room_in(const cc_box *box, const cc_box *bounds, cc_vec point)
{
    double room = INFINITY;
    for (int i = 0; i < 3; i++) {
        if (bounds->low.at[i] < box->low.at[i])
            room = cc_min(room, point.at[i] - box->low.at[i]);
        if (bounds->high.at[i] > box->high.at[i])
            room = cc_min(room, box->high.at[i] - point.at[i]);
    }
    return room;
}

static void hunt_tiers(cc_border *border, cc_hunt *hunt)
{
    double limit = hunt->reach, margin = 0, nearest = cc_box_distance_to(&border->bounds, hunt->point);
    for (int tier = 0; tier < CC_BORDER_TIERS && nearest < limit; tier++, margin = 6 * margin + 2) {
        bool is_whole = tier == CC_BORDER_TIERS - 1 && cc_box_is_finite(&border->bounds);
        cc_box box = is_whole ? border->bounds : cc_box_grown(&border->focus, margin);
        double room = room_in(&box, &border->bounds, hunt->point);
        if (room <= nearest || (hunt->wants_all && room < limit))
            continue;
        if (border->tiers[tier] == CC_NONE)
            border->tiers[tier] = add_node(border, cc_box_intersection(&box, &border->bounds));
        if (border->has_failed)
            return;
        hunt->reach = cc_min(limit, room);
        hunt_node(border, border->tiers[tier], 0, false, hunt);
        hunt->others = cc_min(hunt->others, room);
        if (hunt->count || room >= limit)
            return;
    }
}

static void hunt_within(cc_border *border, cc_hunt *hunt, uint64_t most_work)
{
    hunt->most_work = border->work < 2 * (uint64_t)MOST_WORK ? most_work : 0;
    hunt->count = 0;
    hunt->wall = NULL;
    hunt->others = 0;
    hunt->work = 10;
    if (border->shape->kind == CC_SHAPE_CLUSTER)
        hunt_triangles(border, hunt);
    else
        hunt_tiers(border, hunt);
    border->work += hunt->work > most_work ? MOST_WORK / 2 : hunt->work;
}

void cc_border_hunt(cc_border *border, cc_hunt *hunt)
{
    hunt_within(border, hunt, MOST_WORK / 2);
}

bool cc_border_foot(cc_border *border, cc_vec point, double reach, cc_foot *foot)
{
    cc_hunt hunt;
    hunt.point = point, hunt.reach = reach, hunt.wants_all = false;
    cc_border_hunt(border, &hunt);
    if (hunt.count)
        *foot = hunt.feet[0];
    return hunt.count > 0;
}

bool cc_border_holds(const cc_border *border, cc_vec point)
{
    if (!border->is_closed)
        return false;
    point = cc_affine_point(&border->mount.local_from_parent, point);
    if (border->shape->kind != CC_SHAPE_MODEL)
        return cc_shape_holds(border->shape, point);
    cc_place place;
    cc_universe_locate(border->shape->model->drawn, point, false, &place);
    return place.cell && place.cell->material != CC_NONE;
}

cc_reading cc_border_read(cc_border *border, cc_vec point, double limit)
{
    bool is_inside = cc_border_holds(border, point);
    cc_hunt hunt;
    hunt.point = point;
    hunt.reach = is_inside ? INFINITY : limit;
    hunt.wants_all = false;
    /* Deep in a reactor, the way out is past a million pins. Giving up there only makes the depth too small.
     */
    hunt_within(border, &hunt, is_inside ? MOST_WORK / 40 : MOST_WORK / 2);
    if (!hunt.count && !is_inside)
        return (cc_reading){limit, .wall = CC_NONE};
    if (!hunt.count) /* it fills all space, so any way is as good as another */
        hunt.feet[0] = (cc_foot){cc_add(point, cc_vec_of(0, 0, 1)), {{0, 0, 1}}, 1, .wall_count = 3};
    const cc_foot *foot = hunt.feet;
    cc_reading reading = {is_inside ? -foot->distance : foot->distance,
                          foot->facing,
                          *foot,
                          true,
                          hunt.wall ? (uint32_t)(hunt.wall - border->walls.items) : CC_NONE,
                          hunt.others};
    cc_vec away = cc_sub(point, foot->point);
    if (foot->distance > 1e-10 + 1e-14 * cc_largest(point))
        reading.normal = cc_scale(away, 1 / reading.gap);
    else if (!border->is_closed && cc_dot(away, foot->facing) < 0)
        reading.normal = cc_scale(foot->facing, -1);
    return reading;
}
