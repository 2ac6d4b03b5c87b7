#include <stdlib.h>
#include <string.h>

#include "api/bridge.h"
#include "physics/query.h"
#include "world/thing.h"

struct cc_engine_thing {
    cc_scene *scene;
    /* What the last query learnt of its shapes. A thread takes it, and one that finds none makes its own. */
    _Atomic(cc_asker *) spare;
};

static bool find(const cc_scene *scene, const char *name, double seconds, cc_scene **found, cc_error *error)
{
    if (!isfinite(seconds))
        return cc_fail(error, "seconds must be finite, got %g", seconds);
    cc_scene *posed = *found = cc_scene_at(scene, seconds);
    if (!posed || !name)
        return posed || cc_fail_memory(error);
    cc_lookup lookup = cc_scene_thing(posed, name, &(cc_effort){0}, found, error);
    cc_scene_free(posed);
    return lookup == CC_LOOKUP_FOUND;
}

cc_engine_thing *cc_engine_find(const cc_engine_world *world, const char *name, double seconds,
                                cc_engine_error *error)
{
    cc_error cause;
    cc_engine_thing *thing = calloc(1, sizeof *thing);
    if (thing ? find(scene_of(world), name, seconds, &thing->scene, &cause) : cc_fail_memory(&cause))
        return thing;
    free(thing);
    pass_on(&cause, error);
    return NULL;
}

static void free_asker(cc_asker *asker)
{
    if (asker)
        cc_asker_free(asker);
    free(asker);
}

void cc_engine_thing_free(cc_engine_thing *thing)
{
    if (!thing)
        return;
    free_asker(atomic_load(&thing->spare));
    cc_scene_free(thing->scene);
    free(thing);
}

static void hand_over(const cc_reply *reply, cc_engine_answer *answer)
{
    *answer = (cc_engine_answer){.is_hit = reply->is_hit, .distance = reply->distance};
    memcpy(answer->point, reply->point.at, sizeof answer->point);
    memcpy(answer->other_point, reply->other_point.at, sizeof answer->other_point);
    memcpy(answer->normal, reply->normal.at, sizeof answer->normal);
    snprintf(answer->node, sizeof answer->node, "%s", reply->node.text);
    snprintf(answer->other, sizeof answer->other, "%s", reply->other.text);
}

static bool ask(const cc_engine_thing *thing, const cc_engine_thing *other, cc_query query,
                cc_engine_answer *answer, cc_engine_error *error)
{
    cc_engine_thing *shared = (cc_engine_thing *)thing;
    cc_asker *asker = atomic_exchange(&shared->spare, NULL);
    cc_reply reply = {0};
    cc_error cause;
    bool ok = asker || (asker = calloc(1, sizeof *asker))
                  ? cc_query_ask(asker, &query, thing->scene, other->scene, &reply, &cause)
                  : cc_fail_memory(&cause);
    free_asker(atomic_exchange(&shared->spare, asker));
    hand_over(&reply, answer);
    return ok || pass_on(&cause, error);
}

bool cc_engine_ray(const cc_engine_thing *thing, const double point[3], const double direction[3],
                   cc_engine_answer *answer, cc_engine_error *error)
{
    return ask(thing, thing,
               (cc_query){CC_QUERY_RAY, cc_vec_from(point), .direction = cc_vec_from(direction)}, answer,
               error);
}

bool cc_engine_inside(const cc_engine_thing *thing, const double point[3], cc_engine_answer *answer,
                      cc_engine_error *error)
{
    return ask(thing, thing, (cc_query){CC_QUERY_INSIDE, .point = cc_vec_from(point)}, answer, error);
}

bool cc_engine_sweep(const cc_engine_thing *thing, const double point[3], const double motion[3],
                     double radius, const double axis[3], double tolerance, cc_engine_answer *answer,
                     cc_engine_error *error)
{
    const cc_query query = {CC_QUERY_SWEEP,
                            cc_vec_from(point),
                            .motion = cc_vec_from(motion),
                            .axis = axis ? cc_vec_from(axis) : cc_vec_of(0, 0, 0),
                            .radius = radius,
                            .tolerance = tolerance};
    return ask(thing, thing, query, answer, error);
}

bool cc_engine_overlap(const cc_engine_thing *thing, const cc_engine_thing *other, double tolerance,
                       cc_engine_answer *answer, cc_engine_error *error)
{
    return ask(thing, other, (cc_query){CC_QUERY_OVERLAP, .tolerance = tolerance}, answer, error);
}

bool cc_engine_closest(const cc_engine_thing *thing, const cc_engine_thing *other, double tolerance,
                       cc_engine_answer *answer, cc_engine_error *error)
{
    return ask(thing, other, (cc_query){CC_QUERY_CLOSEST, .tolerance = tolerance}, answer, error);
}

bool cc_engine_contact(const cc_engine_thing *thing, const cc_engine_thing *other, double tolerance,
                       cc_engine_answer *answer, cc_engine_error *error)
{
    return ask(thing, other, (cc_query){CC_QUERY_CONTACT, .tolerance = tolerance}, answer, error);
}

typedef struct relay {
    cc_engine_segment_sink sink;
    void *context;
} relay;

static bool relay_segment(void *context, const cc_segment *segment)
{
    const relay *to = context;
    double ends[6];
    memcpy(ends, segment->ends, sizeof ends);
    return to->sink(to->context, ends);
}

bool cc_engine_crossings(const cc_engine_thing *thing, const cc_engine_thing *other, double tolerance,
                         cc_engine_segment_sink sink, void *context, cc_engine_error *error)
{
    const cc_query query = {CC_QUERY_CROSSINGS, .tolerance = tolerance,
                            .sink = {relay_segment, &(relay){sink, context}}};
    return ask(thing, other, query, &(cc_engine_answer){0}, error);
}

bool cc_engine_triangles(const double first[9], const double second[9], cc_engine_answer *answer,
                         cc_engine_error *error)
{
    *answer = (cc_engine_answer){0};
    cc_vec corners[6];
    for (int i = 0; i < 6; i++) {
        corners[i] = cc_vec_from((i < 3 ? first : second) + 3 * (i % 3));
        if (!cc_is_finite(corners[i])) {
            cc_error cause;
            cc_fail(&cause, "corner %d of the %s triangle is not finite", i % 3, i < 3 ? "first" : "second");
            return pass_on(&cause, error);
        }
    }
    cc_segment shared;
    if ((answer->is_hit = cc_triangles_cross(corners, corners + 3, &shared))) {
        memcpy(answer->point, shared.ends[0].at, sizeof answer->point);
        memcpy(answer->other_point, shared.ends[1].at, sizeof answer->other_point);
    }
    return true;
}
