#include "hands.h"

#include <stdlib.h>

#include "physics/sweep.h"

enum { MOST_HANDS = 65536 }; /* a server has no more sockets, but replicas may speak of any number */

/* In eye heights, or those a second. A camera that flies or orbits stands further off than a walker. */
static const double walking_reach = 2, flying_reach = 12, arm_length = 0.7, usual_speed = 7, most_speed = 18;
/* A carried body that is this many reaches away is stuck behind something. */
static const double slip_reaches = 1.5;
static const double longest_grab_seconds = 1; /* of CPU */

static cc_hand *find_hand(const cc_hands *hands, uint64_t visitor)
{
    for (size_t i = 0; i < hands->hands.count; i++)
        if (hands->hands.items[i].stance.visitor == visitor)
            return &hands->hands.items[i];
    return NULL;
}

const char *cc_hands_name_of(const cc_hands *hands, uint64_t visitor)
{
    const cc_hand *hand = visitor ? find_hand(hands, visitor) : NULL;
    return hand ? hand->stance.name : NULL;
}

static double reach_of(const cc_stance *stance)
{
    return (stance->is_walking ? walking_reach : flying_reach) * stance->eye_height;
}

static bool cast(const cc_surroundings *around, cc_vec from, cc_vec motion, double unit, uint64_t *leaf)
{
    double share;
    cc_bump bump = {0};
    bool is_hit = cc_sweep(around, &(cc_collider){.capsule = {.ends = {from, from}}}, motion, 1e-4 * unit,
                           &share, &bump);
    *leaf = bump.leaf;
    return is_hit;
}

/* A walker's ray may start a little from where the server has its eye, but not beyond a wall. */
static cc_vec origin_of(const cc_surroundings *around, const cc_gesture *grab)
{
    const cc_stance *stance = &grab->stance;
    cc_vec offset = cc_sub(grab->origin, stance->eye);
    uint64_t leaf;
    bool is_doubted = stance->is_walking && cc_length(offset) > 0 &&
                      (cc_length(offset) > 0.5 * stance->eye_height ||
                       cast(around, stance->eye, offset, stance->eye_height, &leaf));
    return is_doubted ? stance->eye : grab->origin;
}

static bool find_leaf(cc_hands *hands, const cc_gesture *grab, const cc_scene *shown, double seconds,
                      uint64_t *leaf)
{
    if (!hands->prober && !(hands->prober = cc_prober_create()))
        return false;
    cc_effort effort = cc_effort_of(longest_grab_seconds);
    const cc_surroundings around = {hands->prober, .scene = cc_scene_at(shown, seconds), .effort = &effort};
    bool is_hit = around.scene &&
                  cast(&around, origin_of(&around, grab), cc_scale(grab->direction, reach_of(&grab->stance)),
                       grab->stance.eye_height, leaf);
    cc_scene_free(around.scene);
    return is_hit && !effort.is_spent;
}

static void throw_from(const cc_gesture *throw, cc_simulation *simulation)
{
    double unit = throw->stance.eye_height;
    double speed = throw->speed < 0 ? usual_speed * unit : cc_min(throw->speed, most_speed * unit);
    cc_vec velocity = cc_scale(throw->direction, speed);
    cc_simulation_throw(simulation, throw->stance.visitor, &velocity);
}

/* It falls from where it is, so that swinging the camera cannot throw faster than the cap. */
static void drop(cc_simulation *simulation, uint64_t visitor)
{
    size_t index;
    if (simulation && cc_simulation_held(simulation, visitor, &index))
        cc_simulation_throw(simulation, visitor, &(cc_vec){0});
}

void cc_hands_apply(cc_hands *hands, const cc_gesture *gesture, cc_simulation *simulation,
                    const cc_scene *shown, double seconds)
{
    uint64_t visitor = gesture->stance.visitor, leaf;
    cc_hand *hand = find_hand(hands, visitor);
    if (!hand && hands->hands.count < MOST_HANDS && cc_list_push(&hands->hands, (cc_hand){0}))
        hand = &hands->hands.items[hands->hands.count - 1];
    if (!hand)
        return;
    hands->have_moved |= hand->stance.is_walking || gesture->stance.is_walking;
    hand->stance = gesture->stance;
    hand->is_inherited = false;
    hand->heard_seconds = seconds;
    hand->owes_news |= gesture->kind == CC_GESTURE_GRAB || gesture->kind == CC_GESTURE_THROW;
    size_t index;
    bool is_holding = simulation && cc_simulation_held(simulation, visitor, &index);
    if (gesture->kind == CC_GESTURE_GRAB && simulation && !is_holding &&
        find_leaf(hands, gesture, shown, seconds, &leaf)) {
        cc_simulation_grab(simulation, visitor, leaf);
    } else if (gesture->kind == CC_GESTURE_THROW && is_holding) {
        throw_from(gesture, simulation);
    } else if (gesture->kind == CC_GESTURE_LEAVE) {
        drop(simulation, visitor);
        *hand = hands->hands.items[--hands->hands.count];
    } else if (gesture->kind == CC_GESTURE_REMIND) {
        hand->owes_news |= is_holding != gesture->may_hold || is_holding != gesture->is_told_of_holding;
        if (!gesture->may_hold)
            drop(simulation, visitor);
    }
}

void cc_hands_inherit(cc_hands *hands, const cc_simulation *simulation, double seconds)
{
    hands->hands.count = 0;
    hands->have_moved = true;
    for (size_t i = 0; simulation && i < cc_simulation_body_count(simulation); i++) {
        const cc_hand hand = {.stance.visitor = cc_simulation_record(simulation, i).holder,
                              .is_holding = true,
                              .is_inherited = true,
                              .heard_seconds = seconds};
        if (hand.stance.visitor)
            (void)cc_list_push(&hands->hands, hand);
    }
}

void cc_hands_expire(cc_hands *hands, cc_simulation *simulation, double since_seconds)
{
    for (size_t i = hands->hands.count; i-- > 0;) {
        cc_hand *hand = &hands->hands.items[i];
        if (hand->heard_seconds >= since_seconds)
            continue;
        hands->have_moved |= hand->stance.is_walking;
        drop(simulation, hand->stance.visitor);
        *hand = hands->hands.items[--hands->hands.count];
    }
}

/* Just under the line of sight, so that it does not hide what it is aimed at. It keeps clear of a walker's
 * feet, or one that looked down would stand on it and lift itself. */
static cc_vec place_to_hold(const cc_stance *stance, double radius)
{
    cc_vec offset = cc_scale(stance->forward, arm_length * stance->eye_height + 2 * radius);
    double rise = cc_dot(offset, stance->up), clearance = 1.5 * stance->capsule.radius + radius;
    cc_vec level = cc_add_scaled(offset, stance->up, -rise);
    if (stance->is_walking && cc_length(level) < clearance)
        level = cc_scale(cc_length(level) > 1e-6 * clearance ? cc_unit(level) : cc_perpendicular(stance->up),
                         clearance);
    return cc_add_scaled(cc_add(stance->eye, level), stance->up, rise - radius);
}

static void carry(const cc_stance *stance, cc_simulation *simulation)
{
    size_t index;
    if (!cc_simulation_held(simulation, stance->visitor, &index))
        return;
    cc_body_state body = cc_simulation_body(simulation, index);
    cc_vec target = place_to_hold(stance, body.radius);
    if (cc_distance(body.centre, target) > slip_reaches * reach_of(stance) + 2 * body.radius)
        drop(simulation, stance->visitor);
    else
        cc_simulation_carry(simulation, stance->visitor, target);
}

static bool set_pushers(cc_hands *hands, cc_simulation *simulation)
{
    hands->pushers.count = 0;
    for (size_t i = 0; i < hands->hands.count; i++) {
        const cc_stance *stance = &hands->hands.items[i].stance;
        if (stance->is_walking && !cc_list_push(&hands->pushers, (cc_pusher){stance->visitor, stance->capsule,
                                                                             stance->wanted_velocity}))
            return false;
    }
    return cc_simulation_set_pushers(simulation, hands->pushers.items, hands->pushers.count);
}

void cc_hands_guide(cc_hands *hands, cc_simulation *simulation)
{
    hands->have_moved = hands->have_moved && !set_pushers(hands, simulation);
    for (size_t i = 0; i < hands->hands.count; i++)
        if (!hands->hands.items[i].is_inherited)
            carry(&hands->hands.items[i].stance, simulation);
}

bool cc_hands_take_news(cc_hands *hands, const cc_simulation *simulation, cc_holding *news)
{
    for (size_t i = 0; i < hands->hands.count; i++) {
        cc_hand *hand = &hands->hands.items[i];
        size_t index = 0;
        bool is_holding = simulation && cc_simulation_held(simulation, hand->stance.visitor, &index);
        if (is_holding == hand->is_holding && !hand->owes_news)
            continue;
        hand->is_holding = is_holding;
        hand->owes_news = false;
        *news = (cc_holding){hand->stance.visitor, hand->stance.grab_number, .is_holding = is_holding};
        if (is_holding)
            cc_wire_copy_text(news->name, sizeof news->name,
                              cc_wire_text_of(cc_simulation_body(simulation, index).name));
        return true;
    }
    return false;
}

void cc_hands_free(cc_hands *hands)
{
    free(hands->hands.items);
    free(hands->pushers.items);
    cc_prober_free(hands->prober);
}
