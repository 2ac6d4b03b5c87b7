#include "touch.h"

#include <string.h>

#include "visitor.h"

/* It is scaled first, since its square may be too large or too small for a double. */
static cc_vec direction_of(const double numbers[3])
{
    double largest = cc_largest(cc_vec_from(numbers));
    return cc_unit(cc_vec_of(numbers[0] / largest, numbers[1] / largest, numbers[2] / largest));
}

/* A walker's camera may be from before it began to walk. */
static cc_vec eye_of_walker(const cc_stance *stance)
{
    const cc_vec *ends = stance->capsule.ends;
    cc_vec head = ends[cc_dot(cc_sub(ends[1], ends[0]), stance->up) > 0];
    return cc_distance(stance->eye, head) <= stance->eye_height ? stance->eye : head;
}

static bool tell(cc_visitor *visitor, cc_gesture gesture)
{
    const cc_scene_facts *facts = cc_scene_facts_of(cc_stage_scene(visitor->stage));
    cc_stance *stance = &visitor->stance;
    memcpy(stance->name, visitor->person.name, sizeof stance->name);
    stance->eye_height = facts->eye_height;
    stance->up = cc_unit(facts->up);
    if (visitor->person.has_camera) {
        stance->eye = visitor->person.camera.eye;
        stance->forward = cc_unit(cc_sub(visitor->person.camera.look, visitor->person.camera.eye));
    }
    if (stance->is_walking)
        stance->eye = eye_of_walker(stance);
    gesture.stance = *stance;
    return cc_simulator_gesture(cc_stage_simulator(visitor->stage), &gesture);
}

void cc_visitor_tell_stance(cc_visitor *visitor)
{
    if (visitor->stance.is_walking || visitor->may_hold)
        tell(visitor, (cc_gesture){.kind = CC_GESTURE_MOVE});
}

void cc_visitor_remind(cc_visitor *visitor)
{
    if (visitor->stance.is_walking || visitor->may_hold || visitor->holding.is_holding)
        tell(visitor, (cc_gesture){CC_GESTURE_REMIND, .may_hold = visitor->may_hold,
                                   .is_told_of_holding = visitor->holding.is_holding});
}

void cc_visitor_tell_of_leaving(cc_visitor *visitor)
{
    if (visitor->has_walked || visitor->stance.grab_number)
        tell(visitor, (cc_gesture){.kind = CC_GESTURE_LEAVE});
}

void cc_visitor_push(cc_visitor *visitor, const cc_capsule *capsule, cc_vec wanted_velocity)
{
    visitor->stance.is_walking = visitor->has_walked = true;
    visitor->stance.capsule = *capsule;
    visitor->stance.wanted_velocity = wanted_velocity;
    cc_visitor_tell_stance(visitor);
}

void cc_visitor_stop_pushing(cc_visitor *visitor)
{
    if (!visitor->stance.is_walking)
        return;
    visitor->stance.is_walking = false;
    tell(visitor, (cc_gesture){.kind = CC_GESTURE_MOVE});
}

void cc_visitor_repeat_holding(cc_visitor *visitor)
{
    visitor->owes_holding = true;
    visitor->on_news(visitor->context);
}

void cc_visitor_grab(cc_visitor *visitor, const cc_wire_grab *grab)
{
    const cc_gesture gesture = {CC_GESTURE_GRAB, .origin = cc_vec_from(grab->origin),
                                .direction = direction_of(grab->direction)};
    if (!visitor->person.has_camera) {
        visitor->stance.eye = gesture.origin;
        visitor->stance.forward = gesture.direction;
    }
    visitor->stance.grab_number++;
    if (tell(visitor, gesture))
        visitor->may_hold = true;
    else
        cc_visitor_repeat_holding(visitor);
}

void cc_visitor_throw(cc_visitor *visitor, const cc_wire_throw *toss)
{
    if (!visitor->may_hold ||
        !tell(visitor, (cc_gesture){CC_GESTURE_THROW, .direction = direction_of(toss->direction),
                                    .speed = toss->has_speed ? toss->speed : -1}))
        cc_visitor_repeat_holding(visitor);
    visitor->may_hold = false;
}

void cc_visitor_note_holding(cc_visitor *visitor, const cc_holding *holding)
{
    visitor->holding = *holding;
    /* A later grab may be on its way. */
    visitor->may_hold &= holding->is_holding || holding->grab_number != visitor->stance.grab_number;
    cc_visitor_repeat_holding(visitor);
}
