#include "pacer.h"

#include "clock.h"
#include "log.h"

/* Poses are published every second step, and sent up to the last whole tick. This covers both, and leaves
 * 20 ms for the step and the viewer's turn. */
static const double lead_seconds = 0.075, publishing_seconds = 1.5 * CC_STEP_SECONDS;
/* Steps that are later than this are not made up for: time runs slowly for the bodies instead. */
static const double most_late_seconds = 0.05;
/* For viewers whose turn is late, and for rays that are cast at what a far viewer sees. */
static const double history_seconds = 0.15;

/* Among replicas: how often all bodies are told of, how long a hand lasts unheard, and how long a follower
 * waits for the next step before it shows the last. */
static const double retelling_seconds = 1, hand_seconds = 2, lull_seconds = 3 * CC_STEP_SECONDS;

static void end_simulation(cc_pacer *pacer)
{
    cc_simulation_free(pacer->simulation);
    cc_scene_free(pacer->published);
    pacer->simulation = NULL;
    pacer->published = NULL;
    pacer->pace.body_count = pacer->pace.awake_count = 0;
    pacer->is_running = false;
}

static bool steer(cc_pacer *pacer, double world_seconds)
{
    cc_scene *scene = cc_simulation_scene(pacer->simulation, world_seconds - history_seconds);
    if (!scene)
        return false;
    cc_scene_free(pacer->published);
    pacer->published = scene;
    pacer->published_seconds = cc_simulation_seconds(pacer->simulation);
    pacer->has_moved = false;
    return true;
}

static bool follow(cc_pacer *pacer, const cc_scene *snapshot, double world_seconds, cc_error *error)
{
    if (pacer->simulation)
        return cc_simulation_take(pacer->simulation, snapshot, error);
    pacer->hands.have_moved = true;
    return (pacer->simulation = cc_simulation_create(snapshot, world_seconds, error)) != NULL;
}

cc_scene *cc_pacer_take(cc_pacer *pacer, const cc_scene *snapshot, double world_seconds)
{
    cc_error error;
    if (cc_scene_facts_of(snapshot)->body_count > 0) {
        bool is_steered = follow(pacer, snapshot, world_seconds, &error) &&
                          (steer(pacer, world_seconds) || cc_fail_memory(&error));
        if (!is_steered && !pacer->pace.has_failed)
            cc_log_event(CC_LOG_ERROR, "physics", NULL, "bodies stay where they are written: %s",
                         error.message);
        pacer->pace.has_failed = !is_steered;
        if (is_steered)
            return cc_scene_retain(pacer->published);
    }
    end_simulation(pacer);
    return cc_scene_retain(snapshot);
}

static void tell_bodies(cc_pacer *pacer, bool is_all, double least_seconds)
{
    const cc_relay *relay = pacer->relay;
    for (size_t i = 0; i < cc_simulation_body_count(pacer->simulation); i++) {
        if (!is_all && !cc_simulation_has_just_moved(pacer->simulation, i))
            continue;
        cc_body_record record = cc_simulation_record(pacer->simulation, i);
        record.seconds = cc_max(record.seconds, least_seconds); /* an idle simulation's clock has stopped */
        relay->tell_body(relay->context, &record);
    }
    relay->tell_end(relay->context, is_all, cc_events_last(pacer->events));
}

static void step(cc_pacer *pacer)
{
    cc_simulation *simulation = pacer->simulation;
    double begun = cc_clock_seconds();
    bool is_done = cc_simulation_step(simulation);
    pacer->pace.steps++;
    pacer->pace.step_seconds += cc_clock_seconds() - begun;
    pacer->has_moved = true;
    if (!is_done && !pacer->has_warned)
        cc_log_event(CC_LOG_WARNING, "physics", NULL, "a step was cut short: out of memory");
    pacer->has_warned |= !is_done;
    size_t count;
    const cc_collision *collisions = cc_simulation_collisions(simulation, &count);
    for (size_t i = 0; i < count; i++) {
        const char *visitor = cc_hands_name_of(&pacer->hands, collisions[i].pusher);
        cc_events_add(pacer->events, &collisions[i], visitor);
        if (pacer->relay)
            pacer->relay->tell_collision(pacer->relay->context, cc_events_last(pacer->events), &collisions[i],
                                         visitor);
    }
    if (pacer->relay)
        tell_bodies(pacer, false, 0);
}

static double due_seconds(const cc_pacer *pacer)
{
    return cc_simulation_seconds(pacer->simulation) + CC_STEP_SECONDS - lead_seconds;
}

static void keep_up(cc_pacer *pacer, double world_seconds)
{
    /* After a rest, two steps are due at once, so that a push is published without a wait. */
    double excess =
        world_seconds - due_seconds(pacer) - (pacer->is_running ? most_late_seconds : CC_STEP_SECONDS);
    if (excess > 0) {
        cc_simulation_skip_to(pacer->simulation, cc_simulation_seconds(pacer->simulation) + excess);
        if (pacer->is_running)
            pacer->pace.lost_seconds += excess;
        else
            pacer->published_seconds = cc_simulation_seconds(pacer->simulation);
    }
    if (world_seconds >= due_seconds(pacer))
        step(pacer);
}

void cc_pacer_set_following(cc_pacer *pacer, bool is_following, double world_seconds)
{
    if (is_following == pacer->is_following)
        return;
    pacer->is_following = is_following;
    pacer->is_running = false;
    pacer->told_all_seconds = -INFINITY;
    cc_hands_inherit(&pacer->hands, is_following ? NULL : pacer->simulation, world_seconds);
}

void cc_pacer_hear(cc_pacer *pacer, const cc_body_record *records, size_t count, double world_seconds)
{
    for (size_t i = 0; pacer->simulation && pacer->is_following && i < count; i++) {
        if (cc_simulation_adopt(pacer->simulation, &records[i])) {
            pacer->has_moved = true;
            pacer->heard_seconds = world_seconds;
        }
    }
}

static double lead(cc_pacer *pacer, double world_seconds)
{
    cc_simulation *simulation = pacer->simulation;
    if (pacer->relay)
        cc_hands_expire(&pacer->hands, simulation, world_seconds - hand_seconds);
    cc_hands_guide(&pacer->hands, simulation);
    if (!cc_simulation_is_idle(simulation))
        keep_up(pacer, world_seconds);
    pacer->is_running = !cc_simulation_is_idle(simulation);
    double due = pacer->is_running ? due_seconds(pacer) : INFINITY;
    if (!pacer->relay)
        return due;
    if (world_seconds >= pacer->told_all_seconds + retelling_seconds) {
        pacer->told_all_seconds = world_seconds;
        tell_bodies(pacer, true, world_seconds);
    }
    return cc_min(due, pacer->told_all_seconds + retelling_seconds);
}

static double await_leader(cc_pacer *pacer, double world_seconds)
{
    double due = pacer->heard_seconds + lull_seconds;
    pacer->is_running = world_seconds < due;
    return pacer->is_running ? due : INFINITY;
}

double cc_pacer_advance(cc_pacer *pacer, double world_seconds)
{
    if (!pacer->simulation)
        return INFINITY;
    double due = pacer->is_following ? await_leader(pacer, world_seconds) : lead(pacer, world_seconds);
    pacer->pace.body_count = cc_simulation_body_count(pacer->simulation);
    pacer->pace.awake_count = cc_simulation_awake_count(pacer->simulation);
    return due;
}

/* Whether viewers would see any difference. */
static bool is_alike(const cc_scene *old, const cc_scene *next)
{
    bool is_same = old->layer_count == next->layer_count && next->layer_count > 0;
    for (size_t i = 0; is_same && i < next->layer_count; i++)
        is_same = old->layers[i].scene == next->layers[i].scene;
    return is_same;
}

cc_scene *cc_pacer_publish(cc_pacer *pacer, double world_seconds)
{
    if (!pacer->simulation)
        return NULL;
    double seconds = cc_simulation_seconds(pacer->simulation);
    bool is_due = !pacer->is_running || seconds >= pacer->published_seconds + publishing_seconds;
    if (!pacer->has_moved || !is_due)
        return NULL;
    cc_scene *old = cc_scene_retain(pacer->published);
    bool is_news = steer(pacer, world_seconds) && !is_alike(old, pacer->published);
    cc_scene_free(old);
    return is_news ? cc_scene_retain(pacer->published) : NULL;
}

void cc_pacer_free(cc_pacer *pacer)
{
    end_simulation(pacer);
    cc_hands_free(&pacer->hands);
}
