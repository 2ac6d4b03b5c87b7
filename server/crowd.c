#include "crowd.h"

#include <stdlib.h>

#include "clock.h"

enum { ROUND_MS = 100 };

/* A figure walks on for this long after its camera stops, which bridges a late message. */
static const double coast_seconds = 0.25;

void cc_crowd_init(cc_crowd *crowd, uv_loop_t *loop, const double *epoch_seconds)
{
    /* The world's layers keep to the lower half of the leaf numbers. */
    *crowd = (cc_crowd){epoch_seconds, .next_leaf = UINT64_C(1) << 63, .round.data = crowd};
    uv_timer_init(loop, &crowd->round);
}

void cc_crowd_close(cc_crowd *crowd)
{
    uv_close((uv_handle_t *)&crowd->round, NULL);
}

void cc_crowd_free(cc_crowd *crowd)
{
    cc_scene_free(crowd->figure);
    free((void *)crowd->viewers.items);
    free((void *)crowd->guests.items);
    cc_spot_tree_free(&crowd->tree);
}

static size_t head_count(const cc_crowd *crowd)
{
    return crowd->viewers.count + crowd->guests.count;
}

static cc_person *person_at(const cc_crowd *crowd, size_t index)
{
    size_t viewer_count = crowd->viewers.count;
    return index < viewer_count ? crowd->viewers.items[index] : crowd->guests.items[index - viewer_count];
}

/* The figure's eye is at its origin, with z up. */
static double height_of(const cc_scene *figure)
{
    return cc_largest(cc_box_half(&cc_scene_facts_of(figure)->bounds)) * 2;
}

static void follow_camera(cc_person *person, double world_seconds)
{
    cc_stride *stride = &person->stride;
    const cc_camera *camera = &person->camera;
    bool is_new = !person->has_stride, has_travelled = !is_new && !cc_is_same(camera->eye, stride->to.eye);
    if (has_travelled)
        person->walked_seconds = world_seconds;
    bool is_walking = !is_new && world_seconds < person->walked_seconds + coast_seconds;
    person->has_changed = is_new || has_travelled || !cc_is_same(camera->look, stride->to.look) ||
                          is_walking != stride->is_walking;
    if (!person->has_changed)
        return;
    double gait_seconds = is_new                             ? -1
                          : is_walking == stride->is_walking ? stride->gait_seconds
                                                             : world_seconds;
    *stride = (cc_stride){is_new ? *camera : stride->to,     *camera,    world_seconds,
                          world_seconds + ROUND_MS / 1000.0, is_walking, gait_seconds};
    person->has_stride = person->is_stale = true;
}

static void undress(cc_person *person)
{
    cc_scene_free(person->layer.scene);
    person->layer.scene = NULL;
    person->is_stale = true;
}

/* Short of memory, the figure stays where it was. False if it has none. */
static bool dress(cc_crowd *crowd, cc_person *person)
{
    cc_scene *steered = person->is_stale ? cc_figure_steer(crowd->figure, &person->stride) : NULL;
    if (steered) {
        cc_scene_free(person->layer.scene);
        person->layer.scene = steered;
        person->is_stale = false;
    }
    if (!person->layer.first_leaf) {
        person->layer.first_leaf = crowd->next_leaf;
        crowd->next_leaf += cc_scene_leaf_count(crowd->figure);
    }
    person->is_seen = true;
    return person->layer.scene != NULL;
}

static size_t place_in(const cc_sight *sight, const cc_person *person)
{
    size_t place = 0;
    while (place < sight->shown_count && sight->shown[place] != person)
        place++;
    return place;
}

static void look_around(cc_crowd *crowd, const cc_person *viewer)
{
    cc_sight *sight = viewer->sight;
    const cc_sight old = *sight;
    /* Everyone starts at one camera, and nobody wants to look out through another's head. */
    cc_nearest nearest = {viewer->camera.eye, height_of(crowd->figure) / 2, .ignored = viewer};
    /* Those on show come first, so that a tie changes nothing, and most of the tree is too far at once. */
    for (size_t i = 0; i < old.shown_count; i++)
        cc_nearest_offer(&nearest, &(cc_spot){old.shown[i]->camera.eye, old.shown[i]});
    cc_nearest_search(&nearest, &crowd->tree);
    bool has_changed = false;
    sight->shown_count = 0;
    for (size_t i = 0; i < nearest.count; i++) {
        cc_person *other = nearest.owners[i];
        if (!dress(crowd, other))
            continue;
        sight->shown[sight->shown_count++] = other;
        has_changed = has_changed || other->has_changed || place_in(&old, other) == old.shown_count;
    }
    if (has_changed || sight->shown_count != old.shown_count)
        sight->on_change(sight->context);
}

static void on_round(uv_timer_t *timer)
{
    cc_crowd *crowd = timer->data;
    cc_spot_tree *tree = &crowd->tree;
    double world_seconds = cc_clock_seconds() - *crowd->epoch_seconds;
    bool is_busy = false;
    tree->spots.count = 0;
    if (!cc_list_reserve(&tree->spots, head_count(crowd)))
        return;
    for (size_t i = 0; crowd->figure && i < head_count(crowd); i++) {
        cc_person *person = person_at(crowd, i);
        if (!person->has_camera)
            continue;
        if (!person->is_seen && person->layer.scene)
            undress(person);
        follow_camera(person, world_seconds);
        is_busy |= person->has_changed || person->stride.is_walking;
        tree->spots.items[tree->spots.count++] = (cc_spot){person->camera.eye, person};
    }
    if (!cc_spot_tree_plant(tree))
        return;
    for (size_t i = 0; i < tree->spots.count; i++)
        ((cc_person *)tree->spots.items[i].owner)->is_seen = false;
    for (size_t i = 0; crowd->figure && i < crowd->viewers.count; i++)
        if (crowd->viewers.items[i]->has_camera)
            look_around(crowd, crowd->viewers.items[i]);
    if (!is_busy || !crowd->viewers.count)
        uv_timer_stop(timer);
}

static void keep_rounds_going(cc_crowd *crowd)
{
    if (crowd->figure && crowd->viewers.count && !uv_is_active((uv_handle_t *)&crowd->round) &&
        !uv_is_closing((uv_handle_t *)&crowd->round))
        uv_timer_start(&crowd->round, on_round, ROUND_MS, ROUND_MS);
}

void cc_crowd_set_figure(cc_crowd *crowd, cc_scene *figure)
{
    cc_scene_free(crowd->figure);
    crowd->figure = figure;
    for (size_t i = 0; i < head_count(crowd); i++) {
        cc_person *person = person_at(crowd, i);
        undress(person);
        person->layer.first_leaf = 0;
        person->has_stride = false;
        if (person->sight)
            person->sight->shown_count = 0;
    }
    keep_rounds_going(crowd);
}

bool cc_crowd_join(cc_crowd *crowd, cc_person *person)
{
    cc_people *people = person->sight ? &crowd->viewers : &crowd->guests;
    person->slot = people->count;
    person->walked_seconds = -INFINITY;
    return cc_list_push(people, person);
}

void cc_crowd_move(cc_crowd *crowd, cc_person *person, const cc_camera *camera)
{
    if (person->has_camera && cc_is_same(camera->eye, person->camera.eye) &&
        cc_is_same(camera->look, person->camera.look) && cc_is_same(camera->up, person->camera.up))
        return;
    person->camera = *camera;
    person->has_camera = person->has_unannounced_move = true;
    keep_rounds_going(crowd);
}

void cc_crowd_leave(cc_crowd *crowd, cc_person *person)
{
    cc_people *people = person->sight ? &crowd->viewers : &crowd->guests;
    people->items[person->slot] = people->items[--people->count];
    people->items[person->slot]->slot = person->slot;
    for (size_t i = 0; person->layer.scene && i < crowd->viewers.count; i++) {
        cc_sight *sight = crowd->viewers.items[i]->sight;
        size_t place = place_in(sight, person);
        if (place < sight->shown_count) {
            sight->shown[place] = sight->shown[--sight->shown_count];
            sight->on_change(sight->context);
        }
    }
    undress(person);
    if (person->sight && crowd->on_leave)
        crowd->on_leave(crowd->context, person);
    keep_rounds_going(crowd);
}

bool cc_crowd_write_labels(const cc_crowd *crowd, const cc_sight *sight, cc_wire_buffer *out)
{
    cc_wire_visitor labels[CC_MOST_NEAREST];
    for (size_t i = 0; i < sight->shown_count; i++) {
        const cc_scene_facts *facts = cc_scene_facts_of(crowd->figure);
        cc_vec over_head = cc_add_scaled(sight->shown[i]->stride.to.eye, cc_unit(facts->up),
                                         facts->bounds.high.z + 0.05 * height_of(crowd->figure));
        labels[i] = (cc_wire_visitor){cc_wire_text_of(sight->shown[i]->name),
                                      {over_head.x, over_head.y, over_head.z}};
    }
    return cc_wire_encode(&(cc_wire_message){CC_WIRE_VISITORS, .visitors = {labels, sight->shown_count}},
                          out);
}
