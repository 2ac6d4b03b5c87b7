#include "physics/query.h"

#include "physics/neighbours.h"
#include "physics/sweep.h"
#include "trace/pick.h"
#include "trace/tracer.h"
#include "universe/branch.h"

/* At least cc_pair_tolerance(), as a share of the diagonal of any box around the smaller. */
static const double default_share = 2e-6;

/* Of a query about pairs of leaves. */
typedef struct meeting {
    cc_pairing pairing;
    cc_prober *prober;
    cc_query_kind kind;
    double tolerance;
    bool is_found, is_touching, has_failed;
    cc_touch touch;
    uint64_t leaves[2];
    cc_top_pairs *pairs;
    cc_map known_pairs;
} meeting;

static double tolerance_of(double given, const cc_collider *first, const cc_collider *second)
{
    return given > 0 ? given : cc_pair_tolerance(first, second);
}

/* The line is drawn at half the tolerance, and to within the other half. So things that just touch always
 * count, and those farther apart than the tolerance never do. */
static bool are_touching(const meeting *search, const cc_neighbour *first, const cc_neighbour *second)
{
    const cc_collider a = cc_collider_of_leaf(&first->leaf), b = cc_collider_of_leaf(&second->leaf);
    double half = tolerance_of(search->tolerance, &a, &b) / 2;
    return cc_pair_meet(search->prober, &a, &b, &(cc_pair_question){half, half, 0}, &(cc_touch){0}) > 0;
}

static void note_leaves(meeting *search, const cc_neighbour *first, const cc_neighbour *second)
{
    search->is_found = true;
    search->leaves[0] = first->leaf.number;
    search->leaves[1] = second->leaf.number;
}

static bool meet_for_overlap(cc_pairing *pairing, const cc_neighbour *first, const cc_neighbour *second)
{
    meeting *search = (meeting *)pairing;
    if ((search->is_touching = are_touching(search, first, second)))
        note_leaves(search, first, second);
    return !search->is_touching;
}

static bool meet_for_least_gap(cc_pairing *pairing, const cc_neighbour *first, const cc_neighbour *second)
{
    meeting *search = (meeting *)pairing;
    const cc_collider a = cc_collider_of_leaf(&first->leaf), b = cc_collider_of_leaf(&second->leaf);
    double half = tolerance_of(search->tolerance, &a, &b) / 2;
    double within = search->kind == CC_QUERY_CONTACT ? half
                    : search->is_found               ? cc_max(search->touch.gap, 0)
                                                     : INFINITY;
    cc_touch touch;
    if (!cc_pair_meet(search->prober, &a, &b, &(cc_pair_question){within, half, 1}, &touch) ||
        (search->is_found && touch.gap >= search->touch.gap))
        return true;
    note_leaves(search, first, second);
    search->touch = touch;
    search->is_touching = touch.gap <= half;
    pairing->reach = cc_max(touch.gap, 0);
    return true;
}

static meeting meeting_of(cc_asker *asker, cc_query_kind kind, double tolerance)
{
    bool is_closest = kind == CC_QUERY_CLOSEST;
    return (meeting){{is_closest ? INFINITY : tolerance, is_closest || tolerance > 0 ? 0 : default_share,
                      &asker->effort,
                      .meet = kind == CC_QUERY_OVERLAP ? meet_for_overlap : meet_for_least_gap},
                     asker->prober,
                     kind,
                     .tolerance = tolerance};
}

static void ask_of_pair(cc_asker *asker, const cc_query *query, const cc_scene *thing, const cc_scene *other,
                        cc_reply *reply)
{
    meeting search = meeting_of(asker, query->kind, query->tolerance);
    cc_pair_up(&search.pairing, thing, other);
    if (search.is_found)
        *reply = (cc_reply){search.is_touching,
                            true,
                            search.touch.gap,
                            search.touch.on_first,
                            search.touch.on_second,
                            search.touch.normal,
                            cc_scene_leaf_path(thing, search.leaves[0]),
                            cc_scene_leaf_path(other, search.leaves[1])};
}

static cc_reply reply_of(const cc_scene *thing, uint64_t leaf, double distance, cc_vec point, cc_vec normal)
{
    return (cc_reply){true, true, distance, point, point, normal, .node = cc_scene_leaf_path(thing, leaf)};
}

static bool cast_ray(cc_asker *asker, const cc_query *query, const cc_scene *thing, cc_reply *reply,
                     cc_error *error)
{
    if (cc_largest(query->direction) == 0)
        return cc_fail(error, "direction must not be zero");
    cc_pick pick;
    if (!asker->tracer && !(asker->tracer = cc_tracer_create()))
        return cc_fail_memory(error);
    if (asker->effort.deadline > 0)
        cc_tracer_ration(asker->tracer);
    uint64_t cut_short = cc_tracer_cut_short_count(asker->tracer);
    if (!cc_scene_pick(asker->tracer, thing, query->point, query->direction, &pick))
        return cc_fail_shortfall(error);
    asker->effort.is_spent |= cc_tracer_cut_short_count(asker->tracer) > cut_short;
    if (pick.is_hit)
        *reply = reply_of(thing, pick.leaf, cc_distance(query->point, pick.point), pick.point, pick.normal);
    return true;
}

typedef struct holder_search {
    cc_vec point;
    uint64_t leaf; /* the lowest so far */
} holder_search;

static bool try_holder(void *context, const cc_found_leaf *leaf)
{
    holder_search *search = context;
    cc_vec local = cc_affine_point(&leaf->mount.local_from_parent, search->point);
    bool holds = cc_shape_holds(leaf->shape, local);
    if (leaf->shape->kind == CC_SHAPE_MODEL) {
        cc_place place;
        cc_universe_locate(leaf->shape->model->drawn, local, false, &place);
        holds = place.cell && place.cell->material != CC_NONE;
    }
    if (holds && leaf->number < search->leaf)
        search->leaf = leaf->number;
    return true;
}

static void find_holder(cc_asker *asker, cc_vec point, const cc_scene *thing, cc_reply *reply)
{
    holder_search search = {point, UINT64_MAX};
    cc_scene_survey_within(&asker->effort, thing, &(cc_box){point, point}, try_holder, &search);
    if (search.leaf != UINT64_MAX)
        *reply = reply_of(thing, search.leaf, 0, point, cc_vec_of(0, 0, 0));
}

static void sweep(cc_asker *asker, const cc_query *query, const cc_scene *thing, cc_reply *reply)
{
    const cc_collider capsule = {.capsule = {{cc_add_scaled(query->point, query->axis, -0.5),
                                              cc_add_scaled(query->point, query->axis, 0.5)},
                                             query->radius}};
    double tolerance = tolerance_of(query->tolerance, &capsule, &capsule), share;
    cc_bump bump;
    if (cc_sweep(&(cc_surroundings){asker->prober, .scene = thing, .effort = &asker->effort}, &capsule,
                 query->motion, tolerance, &share, &bump))
        *reply = reply_of(thing, bump.leaf, share * cc_length(query->motion), bump.touch.on_second,
                          bump.touch.normal);
}

static bool check_vector(const char *name, cc_vec vector, cc_error *error)
{
    return (cc_is_finite(vector) && cc_largest(vector) < CC_FARTHEST) ||
           cc_fail(error, "%s must be finite and within %g, got [%g, %g, %g]", name, CC_FARTHEST, vector.x,
                   vector.y, vector.z);
}

static bool check_length(const char *name, double length, cc_error *error)
{
    return (length >= 1 / CC_FARTHEST && length < CC_FARTHEST) ||
           cc_fail(error, "%s must be positive, from %g to %g, got %g", name, 1 / CC_FARTHEST, CC_FARTHEST,
                   length);
}

static bool begin(cc_asker *asker, double tolerance, cc_error *error)
{
    return (tolerance == 0 || check_length("tolerance", tolerance, error)) &&
           (asker->prober || (asker->prober = cc_prober_create()) || cc_fail_memory(error));
}

static bool end(cc_asker *asker, cc_error *error)
{
    if (cc_prober_take_failure(asker->prober))
        return cc_fail_memory(error);
    return !asker->effort.is_spent ||
           cc_fail(error,
                   "the query needs too much work; ask about smaller things, or allow a larger tolerance");
}

bool cc_query_ask(cc_asker *asker, const cc_query *query, const cc_scene *thing, const cc_scene *other,
                  cc_reply *reply, cc_error *error)
{
    *reply = (cc_reply){0};
    if (!check_vector("point", query->point, error) || !check_vector("direction", query->direction, error) ||
        !check_vector("motion", query->motion, error) || !check_vector("axis", query->axis, error) ||
        !begin(asker, query->tolerance, error))
        return false;
    uint64_t shortfalls = cc_branch_shortfalls();
    switch (query->kind) {
    case CC_QUERY_RAY:
        return cast_ray(asker, query, thing, reply, error) && end(asker, error);
    case CC_QUERY_INSIDE:
        find_holder(asker, query->point, thing, reply);
        break;
    case CC_QUERY_SWEEP:
        if (cc_largest(query->motion) == 0)
            return cc_fail(error, "motion must not be zero");
        if (!check_length("radius", query->radius, error))
            return false;
        sweep(asker, query, thing, reply);
        break;
    case CC_QUERY_CROSSINGS:
        if (!cc_scenes_cross(thing, other, query->tolerance, query->sink, &asker->effort, error))
            return false;
        break;
    default:
        ask_of_pair(asker, query, thing, other, reply);
    }
    return end(asker, error) && (cc_branch_shortfalls() == shortfalls || cc_fail_shortfall(error));
}

static uint64_t key_of(uint32_t first, uint32_t second)
{
    return first < second ? (uint64_t)first << 32 | second : (uint64_t)second << 32 | first;
}

static bool is_listed(cc_pairing *pairing, uint32_t first, uint32_t second)
{
    return cc_map_get(&((meeting *)pairing)->known_pairs, key_of(first, second)) != CC_NONE;
}

static bool meet_for_list(cc_pairing *pairing, const cc_neighbour *first, const cc_neighbour *second)
{
    meeting *search = (meeting *)pairing;
    search->has_failed = are_touching(search, first, second) &&
                         !(cc_map_put(&search->known_pairs, key_of(first->top, second->top), 0) &&
                           cc_list_push(search->pairs, (cc_top_pair){{first->top, second->top}}));
    return !search->has_failed;
}

bool cc_query_top_pairs(cc_asker *asker, const cc_scene *scene, double tolerance, cc_top_pairs *pairs,
                        cc_error *error)
{
    if (!begin(asker, tolerance, error))
        return false;
    meeting search = meeting_of(asker, CC_QUERY_OVERLAP, tolerance);
    search.pairing.meet = meet_for_list;
    search.pairing.is_settled = is_listed;
    search.pairs = pairs;
    cc_pair_up_tops(&search.pairing, scene);
    cc_map_free(&search.known_pairs);
    return end(asker, error) && (!search.has_failed || cc_fail_memory(error));
}

void cc_asker_free(cc_asker *asker)
{
    cc_prober_free(asker->prober);
    cc_tracer_free(asker->tracer);
    *asker = (cc_asker){0};
}
