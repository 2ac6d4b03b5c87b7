#include "replica/tidings.h"

enum { ASLEEP, AWAKE, LOST };

/* A moving body is soon told of again, so floats will do for all but its place. */
void cc_tidings_put_body(cc_letter *out, const cc_body_record *record)
{
    cc_letter_begin(out, CC_TIDING_BODY);
    cc_letter_put_whole(out, record->key);
    cc_letter_put_number(out, record->seconds);
    cc_letter_put_whole(out, record->is_lost ? LOST : record->is_awake ? AWAKE : ASLEEP);
    cc_letter_put_vector(out, record->centre);
    for (int i = 0; i < 4; i++)
        cc_letter_put_number(out, record->is_awake ? (float)record->rotation.at[i] : record->rotation.at[i]);
    cc_letter_put_rough_vector(out, record->velocity);
    cc_letter_put_rough_vector(out, record->spin);
    cc_letter_put_whole(out, record->holder);
    cc_letter_put_whole(out, record->island);
}

bool cc_tidings_read_body(cc_reading *in, cc_body_record *record)
{
    record->key = cc_read_whole(in, UINT64_MAX);
    record->seconds = cc_read_number(in);
    uint64_t state = cc_read_whole(in, LOST);
    record->is_awake = state == AWAKE;
    record->is_lost = state == LOST;
    record->centre = cc_read_vector(in);
    for (int i = 0; i < 4; i++)
        record->rotation.at[i] = cc_read_number(in);
    record->velocity = cc_read_vector(in);
    record->spin = cc_read_vector(in);
    record->holder = cc_read_whole(in, UINT64_MAX);
    record->island = cc_read_whole(in, UINT64_MAX);
    return !in->has_failed;
}

void cc_tidings_put_collision(cc_letter *out, uint64_t number, const cc_collision *collision,
                              const char *visitor)
{
    cc_letter_begin(out, CC_TIDING_COLLISION);
    cc_letter_put_whole(out, number);
    cc_letter_put_number(out, collision->seconds);
    cc_letter_put_text(out, collision->names[0]);
    cc_letter_put_text(out, collision->names[1]);
    cc_letter_put_text(out, visitor);
    cc_letter_put_vector(out, collision->point);
    cc_letter_put_vector(out, collision->normal);
    cc_letter_put_number(out, collision->speed);
}

bool cc_tidings_read_collision(cc_reading *in, cc_heard_collision *heard)
{
    cc_collision *collision = &heard->collision;
    heard->number = cc_read_whole(in, CC_MOST_EVENT_NUMBER);
    *collision = (cc_collision){.seconds = cc_read_number(in)};
    for (int i = 0; i < 2; i++)
        collision->names[i] = cc_read_text(in, heard->texts[i], sizeof heard->texts[i]);
    heard->visitor = cc_read_text(in, heard->texts[2], CC_WIRE_MAX_NAME_BYTES + 1);
    collision->point = cc_read_vector(in);
    collision->normal = cc_read_vector(in);
    collision->speed = cc_read_number(in);
    return !in->has_failed && heard->number > 0;
}

void cc_tidings_put_holding(cc_letter *out, const cc_holding *holding)
{
    cc_letter_begin(out, CC_TIDING_HOLDING);
    cc_letter_put_whole(out, holding->visitor);
    cc_letter_put_whole(out, holding->grab_number);
    cc_letter_put_text(out, holding->is_holding ? holding->name : NULL);
}

bool cc_tidings_read_holding(cc_reading *in, cc_holding *holding)
{
    holding->visitor = cc_read_whole(in, UINT64_MAX);
    holding->grab_number = cc_read_whole(in, UINT64_MAX);
    holding->is_holding = cc_read_text(in, holding->name, sizeof holding->name) != NULL;
    return !in->has_failed;
}

void cc_tidings_put_gesture(cc_letter *out, const cc_gesture *gesture)
{
    const cc_stance *stance = &gesture->stance;
    cc_letter_begin(out, gesture->kind);
    cc_letter_put_whole(out, stance->visitor);
    cc_letter_put_whole(out, stance->grab_number);
    cc_letter_put_text(out, stance->name);
    cc_letter_put_number(out, stance->eye_height);
    cc_letter_put_vector(out, stance->eye);
    cc_letter_put_rough_vector(out, stance->forward);
    cc_letter_put_rough_vector(out, stance->up);
    cc_letter_put_whole(out, stance->is_walking);
    cc_letter_put_vector(out, stance->capsule.ends[0]);
    cc_letter_put_vector(out, stance->capsule.ends[1]);
    cc_letter_put_number(out, stance->capsule.radius);
    cc_letter_put_rough_vector(out, stance->wanted_velocity);
    cc_letter_put_vector(out, gesture->origin);
    cc_letter_put_vector(out, gesture->direction);
    cc_letter_put_number(out, gesture->speed);
    cc_letter_put_whole(out, gesture->may_hold);
    cc_letter_put_whole(out, gesture->is_told_of_holding);
}

static bool is_unit(cc_vec vector)
{
    return fabs(cc_length(vector) - 1) < 1e-3;
}

bool cc_tidings_read_gesture(cc_reading *in, cc_gesture_kind kind, cc_gesture *gesture)
{
    cc_stance *stance = &gesture->stance;
    *gesture = (cc_gesture){.kind = kind};
    stance->visitor = cc_read_whole(in, UINT64_MAX);
    stance->grab_number = cc_read_whole(in, UINT64_MAX);
    cc_read_text(in, stance->name, sizeof stance->name);
    stance->eye_height = cc_read_number(in);
    stance->eye = cc_read_vector(in);
    stance->forward = cc_read_vector(in);
    stance->up = cc_read_vector(in);
    stance->is_walking = cc_read_whole(in, 1);
    stance->capsule.ends[0] = cc_read_vector(in);
    stance->capsule.ends[1] = cc_read_vector(in);
    stance->capsule.radius = cc_read_number(in);
    stance->wanted_velocity = cc_read_vector(in);
    gesture->origin = cc_read_vector(in);
    gesture->direction = cc_read_vector(in);
    gesture->speed = cc_read_number(in);
    gesture->may_hold = cc_read_whole(in, 1);
    gesture->is_told_of_holding = cc_read_whole(in, 1);
    bool has_direction = kind == CC_GESTURE_GRAB || kind == CC_GESTURE_THROW;
    /* A walker that has sent no camera faces nowhere. */
    return !in->has_failed && stance->visitor && stance->eye_height > 0 && stance->capsule.radius >= 0 &&
           is_unit(stance->up) && cc_length(stance->forward) < 1.001 &&
           (!has_direction || is_unit(gesture->direction));
}
