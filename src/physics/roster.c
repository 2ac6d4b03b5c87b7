/* Finds the bodies of a snapshot, and carries their states over from the last. */
#include <stdlib.h>
#include <string.h>

#include "physics/simulation_parts.h"

static const double slop_share = 0.005;

void cc_roster_free(cc_roster *roster)
{
    for (size_t i = 0; i < roster->troupe_count; i++)
        cc_scene_free(roster->troupes[i].steered);
    cc_scene_free(roster->scenery);
    cc_scene_free(roster->scene);
    cc_map_free(&roster->index_of_key);
    cc_arena_free(&roster->arena);
}

void cc_actor_place(cc_actor *actor)
{
    const cc_affine out = cc_turn_of(actor->now.rigid.rotation, actor->now.rigid.centre);
    cc_affine back = {.origin = cc_scale(cc_affine_gradient(&out, out.origin), -1)};
    for (int i = 0; i < 9; i++)
        back.axis[i / 3].at[i % 3] = out.axis[i % 3].at[i / 3];
    actor->box = CC_NOWHERE;
    for (cc_member *member = actor->members; member < actor->members + actor->member_count; member++) {
        member->collider.mount = (cc_mount){cc_affine_compose(&out, &member->mount.parent_from_local),
                                            cc_affine_compose(&member->mount.local_from_parent, &back)};
        member->box =
            cc_extent_of_shape(member->collider.shape, &member->collider.mount.parent_from_local).box;
        actor->box = cc_box_union(&actor->box, &member->box);
    }
}

void cc_actor_wake(cc_roster *roster, cc_actor *actor)
{
    uint64_t island = actor->now.island;
    if (actor->now.is_awake || actor->now.is_lost)
        return;
    cc_actor *end = island ? roster->actors + roster->actor_count : actor + 1;
    for (cc_actor *other = island ? roster->actors : actor; other < end; other++) {
        if (other->now.island == island && !other->now.is_awake && !other->now.is_lost) {
            other->now.is_awake = true;
            other->now.calm_seconds = 0;
        }
    }
}

static uint64_t hash_of_leaf(const cc_shape *shape, const cc_affine *map)
{
    return cc_hash_bytes(shape->key, map, sizeof *map);
}

/* Half its least width, and the furthest that it reaches from the origin. */
static void measure_member(const cc_member *member, double *thickness, double *reach)
{
    const cc_shape *shape = member->collider.shape;
    const cc_affine *map = &member->mount.parent_from_local;
    cc_extent extent = cc_extent_of_shape(shape, map);
    cc_vec half = cc_box_half(&shape->bounds);
    *reach = cc_length(cc_box_centre(&extent.box)) + extent.radius;
    *thickness = extent.radius;
    for (int i = 0; i < 3; i++)
        *thickness = cc_min(*thickness, half.at[i] * cc_length(map->axis[i]));
}

static void measure(cc_actor *actor)
{
    actor->thickness = INFINITY;
    for (uint32_t i = 0; i < actor->member_count; i++) {
        double thickness, reach;
        measure_member(&actor->members[i], &thickness, &reach);
        cc_member_find_core(&actor->members[i], thickness);
        actor->thickness = cc_min(actor->thickness, thickness);
        actor->radius = cc_max(actor->radius, reach);
    }
    actor->thickness = cc_max(actor->thickness, actor->radius / 50);
    bool is_ball = actor->member_count == 1 && actor->members->collider.shape->kind == CC_SHAPE_BALL;
    actor->swing = is_ball ? actor->radius - actor->thickness : actor->radius;
    actor->slop = slop_share * actor->thickness;
}

static bool is_positive_definite(const cc_vec rows[3])
{
    return rows[0].x > 0 && rows[0].x * rows[1].y > rows[0].y * rows[0].y &&
           cc_dot(rows[0], cc_cross(rows[1], rows[2])) > 0;
}

/* Matter too thin for the integration to find is taken for a ball. */
static void set_mass(cc_actor *actor, const cc_bulk *bulk)
{
    const cc_body_keys *keys = &actor->body->keys;
    cc_rigid *rigid = &actor->now.rigid;
    cc_vec each[3]; /* for a unit of mass, and of radius */
    for (int i = 0; i < 3; i++)
        each[i] = cc_scale(bulk->inertia[i], 1 / bulk->volume / actor->radius / actor->radius);
    bool is_sound = bulk->volume > 0 && is_positive_definite(each);
    rigid->mass =
        keys->mass > 0 ? keys->mass : keys->density * (is_sound ? bulk->volume : pow(actor->thickness, 3));
    for (int i = 0; i < 3; i++)
        rigid->inertia[i] = cc_scale(is_sound ? each[i] : cc_scale(CC_IDENTITY.axis[i], 0.4),
                                     rigid->mass * actor->radius * actor->radius);
}

static void start_career(cc_actor *actor, const cc_mover *mover)
{
    const cc_affine written = cc_affine_of_steps(&mover->binding.rest);
    cc_career *now = &actor->now;
    now->earlier_centre = now->calm_centre = now->rigid.centre =
        cc_affine_point(&written, actor->centre_in_mover);
    now->calm_rotation = now->rigid.rotation = mover->binding.rest.of[CC_ROTATION];
    now->rigid.velocity = actor->body->keys.velocity;
    now->rigid.spin = cc_spin_capped(cc_scale(actor->body->keys.spin_degrees, cc_radians(1)));
    now->is_awake = true;
    now->steering = 1;
}

static bool enrol(cc_simulation *simulation, cc_arena *arena, const cc_scene *layer, cc_actor *actor)
{
    const cc_mover *mover = &layer->movers[actor->mover];
    const cc_body *body = actor->body = mover->body;
    uint32_t count = actor->member_count = (uint32_t)mover->group->leaf_count;
    cc_collider *leaves = calloc(count, sizeof *leaves);
    actor->members = cc_arena_alloc(arena, count, sizeof *actor->members);
    actor->key = cc_hash_bytes(cc_hash_bytes(0, &body->keys, sizeof body->keys), &mover->binding.rest,
                               sizeof mover->binding.rest);
    actor->key = body->name ? cc_hash_bytes(actor->key, body->name, strlen(body->name)) : actor->key;
    for (uint32_t i = 0; leaves && i < count; i++) {
        const cc_leaf leaf = cc_scene_leaf(layer, mover->first_leaf + i);
        leaves[i] = (cc_collider){leaf.shape, .mount = {leaf.mover_from_shape, CC_IDENTITY}};
        cc_affine_invert(&leaf.mover_from_shape, &leaves[i].mount.local_from_parent);
        actor->key += hash_of_leaf(leaf.shape, &leaf.mover_from_shape);
    }
    cc_bulk bulk;
    bool has_room = leaves && actor->members && cc_bulk_of(&simulation->scales, leaves, count, &bulk);
    for (uint32_t i = 0; has_room && i < count; i++) {
        cc_mount mount = leaves[i].mount;
        mount.parent_from_local.origin = cc_sub(mount.parent_from_local.origin, bulk.centre);
        mount.local_from_parent.origin = cc_affine_point(&mount.local_from_parent, bulk.centre);
        actor->members[i] = (cc_member){.mount = mount, .collider = leaves[i]};
    }
    free(leaves);
    if (!has_room)
        return false;
    actor->centre_in_mover = bulk.centre;
    measure(actor);
    set_mass(actor, &bulk);
    start_career(actor, mover);
    return true;
}

static bool enrol_all(cc_simulation *simulation, cc_roster *roster)
{
    const cc_scene *scene = roster->scene;
    size_t count = scene->layer_count ? scene->layer_count : 1;
    roster->troupes = cc_arena_alloc(&roster->arena, count, sizeof *roster->troupes);
    roster->actors = cc_arena_alloc(&roster->arena, scene->facts.body_count, sizeof *roster->actors);
    if (!roster->troupes || !roster->actors)
        return false;
    roster->troupe_count = count;
    for (size_t i = 0; i < count; i++) {
        const cc_layer layer = scene->layer_count ? scene->layers[i] : (cc_layer){scene, 0};
        roster->troupes[i] =
            (cc_troupe){layer, roster->actor_count, .actor_count = layer.scene->facts.body_count};
        for (uint32_t j = 0; j < layer.scene->facts.mover_count; j = layer.scene->movers[j].end) {
            if (!layer.scene->movers[j].body) {
                roster->has_clips = true;
                continue;
            }
            cc_actor *actor = &roster->actors[roster->actor_count++];
            actor->mover = j;
            if (!enrol(simulation, &roster->arena, layer.scene, actor))
                return false;
        }
    }
    return true;
}

/* A frame that is scaled to nothing is left out of a scene's trees, and the other leaves keep their numbers.
 */
static cc_scene *without_bodies(const cc_scene *layer)
{
    if (!layer->facts.body_count)
        return cc_scene_retain(layer);
    cc_scene *variant = cc_scene_variant(layer);
    cc_mover *movers =
        variant ? cc_arena_copy(&variant->arena, layer->movers, layer->facts.mover_count, sizeof *movers)
                : NULL;
    for (uint32_t i = 0; movers && i < layer->facts.mover_count; i++)
        if (movers[i].body)
            movers[i].binding.rest.of[CC_SCALE] = (cc_value4){{0}};
    if (movers && (variant->movers = movers) && cc_scene_pose(variant, 0))
        return variant;
    cc_scene_free(variant);
    return NULL;
}

static bool make_scenery(cc_roster *roster)
{
    cc_layer *layers = calloc(roster->troupe_count, sizeof *layers);
    size_t count = 0;
    for (; layers && count < roster->troupe_count; count++) {
        layers[count] = roster->troupes[count].layer;
        if (!(layers[count].scene = without_bodies(layers[count].scene)))
            break;
    }
    roster->scenery = layers && count == roster->troupe_count ? cc_scene_join(layers, count) : NULL;
    for (size_t i = 0; i < count; i++)
        cc_scene_free(layers[i].scene);
    free(layers);
    return roster->scenery != NULL;
}

/* An endless floor may be anywhere, so a world with one has no depth short of the furthest. */
static void find_limits(cc_roster *roster)
{
    const cc_scene_facts *facts = &roster->scene->facts;
    cc_box bounds = facts->bounds;
    if (!facts->is_bounded || cc_box_is_empty(&bounds))
        cc_box_include(&bounds, cc_vec_of(0, 0, 0));
    roster->up = cc_unit(facts->up);
    roster->gravity = facts->gravity;
    roster->middle = cc_box_centre(&bounds);
    double size = cc_max(cc_distance(bounds.low, bounds.high), 10 * facts->gravity);
    roster->furthest = 100 * size;
    roster->deepest = facts->is_bounded && facts->gravity > 0 ? 2 * size : roster->furthest;
}

static bool add_to_hash(void *context, const cc_found_leaf *leaf)
{
    *(uint64_t *)context += hash_of_leaf(leaf->shape, &leaf->mount.parent_from_local);
    return true;
}

static uint64_t hash_around(const cc_scene *scenery, const cc_actor *actor)
{
    uint64_t hash = 0;
    const cc_box box = cc_box_grown(&actor->box, 4 * actor->slop);
    cc_scene_survey_within(CC_LOCAL_EFFORT, scenery, &box, add_to_hash, &hash);
    return hash;
}

/* Twins, which agree in everything, are told apart by their order. */
static bool index_actors(cc_roster *roster)
{
    cc_map twins = {0};
    bool has_room = true;
    for (uint32_t i = 0; has_room && i < roster->actor_count; i++) {
        uint64_t *key = &roster->actors[i].key;
        uint32_t count = cc_map_get(&twins, *key) + 1; /* CC_NONE becomes 0 */
        has_room =
            cc_map_put(&twins, *key, count) && cc_map_put(&roster->index_of_key, cc_hash(*key, count), i);
        *key = cc_hash(*key, count);
    }
    cc_map_free(&twins);
    return has_room;
}

/* `sceneries` are those of the two rosters, as they are now. */
static void carry_over(cc_roster *old, cc_roster *next, cc_scene *const sceneries[2])
{
    const cc_map *index_of_key = &next->index_of_key;
    bool is_same_pull = old->gravity == next->gravity && cc_is_same(old->up, next->up);
    for (cc_actor *actor = old->actors; actor < old->actors + old->actor_count; actor++)
        if (!actor->now.is_awake && (!is_same_pull || cc_map_get(index_of_key, actor->key) == CC_NONE ||
                                     hash_around(sceneries[0], actor) != hash_around(sceneries[1], actor)))
            cc_actor_wake(old, actor);
    for (const cc_actor *actor = old->actors; actor < old->actors + old->actor_count; actor++) {
        uint32_t index = cc_map_get(index_of_key, actor->key);
        if (index != CC_NONE)
            next->actors[index].now = actor->now;
    }
    for (size_t i = 0; i < next->actor_count; i++)
        cc_actor_place(&next->actors[i]);
    /* Both lists are in order of their first leaves. */
    for (size_t i = 0, j = 0; i < old->troupe_count; i++) {
        cc_troupe *from = &old->troupes[i];
        while (from->steered && j + 1 < next->troupe_count &&
               next->troupes[j + 1].layer.first_leaf <= from->layer.first_leaf)
            j++;
        if (from->steered && next->troupes[j].layer.scene == from->layer.scene) {
            next->troupes[j].steered = from->steered;
            next->troupes[j].steering = from->steering;
            from->steered = NULL;
        }
    }
}

bool cc_simulation_take(cc_simulation *simulation, const cc_scene *scene, cc_error *error)
{
    cc_roster next = {.scene = cc_scene_retain(scene)}, *old = &simulation->roster;
    cc_scene *sceneries[2] = {0};
    bool has_room = enrol_all(simulation, &next) && make_scenery(&next) && index_actors(&next);
    for (int i = 0; has_room && old->actor_count && i < 2; i++) {
        const cc_roster *roster = i ? &next : old;
        sceneries[i] = roster->has_clips ? cc_scene_at(roster->scenery, simulation->seconds)
                                         : cc_scene_retain(roster->scenery);
        has_room = sceneries[i] != NULL;
    }
    if (has_room) {
        find_limits(&next);
        carry_over(old, &next, sceneries);
        const cc_roster last = *old;
        *old = next;
        next = last;
        simulation->collisions.count = 0;
        cc_forget_poses(simulation);
    }
    cc_scene_free(sceneries[0]);
    cc_scene_free(sceneries[1]);
    cc_roster_free(&next);
    return has_room || cc_fail_memory(error);
}
