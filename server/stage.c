#include "stage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "log.h"
#include "translate.h"
#include "visitor.h"

_Static_assert((int)CC_MOST_SHOWN_VISITORS == CC_MOST_NEAREST, "each visitor in sight needs a layer");

struct cc_stage {
    const char *file_name;
    cc_scene *scene;
    double epoch_seconds;
    bool has_given_epoch;
    size_t material_count; /* the most there have been, since clients may still hold placements in any */
    cc_wire_buffer welcome, scratch;
    char notice[512];
    cc_visitor *first;
    uint64_t arrivals;
    uint32_t replica; /* 0 for a server that is alone */
    cc_crowd crowd;

    /* Snapshots are numbered as they come. A reload's figure waits here until its scene is shown. */
    cc_simulator *simulator;
    uint64_t edition, shown_edition, reload_edition;
    cc_scene *next_figure;
    cc_waiter *snapshot_waiters, *event_waiters;
};

static void present(void *context, cc_scene *scene, uint64_t edition);

static void on_holding(void *context, const cc_holding *holding)
{
    for (cc_visitor *visitor = ((cc_stage *)context)->first; visitor; visitor = visitor->next)
        if (visitor->stance.visitor == holding->visitor)
            cc_visitor_note_holding(visitor, holding);
}

static void on_events(void *context)
{
    cc_stage *stage = context;
    cc_waiters_wake(stage->event_waiters, cc_events_last(cc_simulator_events(stage->simulator)));
}

cc_stage *cc_stage_create(uv_loop_t *loop, const char *file_name, size_t headroom_bytes)
{
    cc_stage *stage = malloc(sizeof *stage);
    if (!stage)
        return NULL;
    *stage = (cc_stage){file_name, .welcome.headroom = headroom_bytes, .scratch.headroom = headroom_bytes};
    stage->simulator =
        cc_simulator_create(loop, &(cc_simulator_listener){present, on_holding, on_events, stage});
    if (!stage->simulator) {
        free(stage);
        return NULL;
    }
    cc_crowd_init(&stage->crowd, loop, &stage->epoch_seconds);
    return stage;
}

void cc_stage_close(cc_stage *stage)
{
    if (!stage)
        return;
    cc_simulator_close(stage->simulator);
    cc_crowd_close(&stage->crowd);
}

void cc_stage_free(cc_stage *stage)
{
    if (!stage)
        return;
    cc_simulator_free(stage->simulator);
    cc_scene_free(stage->scene);
    cc_crowd_free(&stage->crowd);
    cc_scene_free(stage->next_figure);
    cc_wire_buffer_free(&stage->welcome);
    cc_wire_buffer_free(&stage->scratch);
    free(stage);
}

const cc_scene *cc_stage_scene(const cc_stage *stage)
{
    return stage->scene;
}

cc_simulator *cc_stage_simulator(const cc_stage *stage)
{
    return stage->simulator;
}

cc_crowd *cc_stage_crowd(cc_stage *stage)
{
    return &stage->crowd;
}

void cc_stage_set_replica(cc_stage *stage, uint32_t replica)
{
    stage->replica = replica;
}

void cc_stage_remind_of_hands(cc_stage *stage)
{
    for (cc_visitor *visitor = stage->first; visitor; visitor = visitor->next)
        cc_visitor_remind(visitor);
}

size_t cc_stage_material_count(const cc_stage *stage)
{
    return stage->material_count;
}

void cc_stage_set_world_seconds(cc_stage *stage, double seconds)
{
    stage->epoch_seconds = cc_clock_seconds() - seconds;
    stage->has_given_epoch = true;
}

double cc_stage_world_seconds(const cc_stage *stage)
{
    return stage->scene ? cc_clock_seconds() - stage->epoch_seconds : 0;
}

static void change_figure(cc_stage *stage, cc_scene *figure)
{
    for (cc_visitor *visitor = stage->first; visitor; visitor = visitor->next)
        visitor->owes_labels |= visitor->sight.shown_count > 0;
    cc_crowd_set_figure(&stage->crowd, figure);
}

static void show_snapshot(cc_stage *stage, cc_scene *scene, cc_scene *figure, bool is_reload)
{
    const cc_scene_facts *facts = cc_scene_facts_of(scene),
                         *old = stage->scene ? cc_scene_facts_of(stage->scene) : NULL;
    size_t material_count =
        facts->material_count > stage->material_count ? facts->material_count : stage->material_count;
    if (!cc_translate_welcome(facts, stage->file_name, material_count, &stage->scratch)) {
        cc_log_event(CC_LOG_WARNING, "unchanged", NULL, "%s", CC_OUT_OF_MEMORY_REASON);
        cc_scene_free(scene);
        cc_scene_free(figure);
        return;
    }
    cc_wire_buffer welcome = stage->scratch;
    stage->scratch = stage->welcome;
    stage->welcome = welcome;
    stage->material_count = material_count;
    bool has_new_welcome =
        is_reload || !old || old->duration != facts->duration || !old->mover_count != !facts->mover_count;
    if (!old && !stage->has_given_epoch)
        stage->epoch_seconds = cc_clock_seconds();
    cc_scene_free(stage->scene);
    stage->scene = scene;
    if (is_reload || figure)
        change_figure(stage, figure);
    for (cc_visitor *visitor = stage->first; visitor; visitor = visitor->next) {
        visitor->owes_layers = true;
        visitor->owes_welcome |= has_new_welcome;
        cc_visitor_tell_stance(visitor); /* the simulation may be new */
        visitor->on_news(visitor->context);
    }
}

static void show_poses(cc_stage *stage, cc_scene *scene)
{
    cc_scene_free(stage->scene);
    stage->scene = scene;
    for (cc_visitor *visitor = stage->first; visitor; visitor = visitor->next) {
        visitor->owes_layers = visitor->owes_poses = true;
        visitor->on_news(visitor->context);
    }
}

static void present(void *context, cc_scene *scene, uint64_t edition)
{
    cc_stage *stage = context;
    bool is_reload = stage->reload_edition > stage->shown_edition && edition >= stage->reload_edition;
    if (edition == stage->shown_edition) {
        show_poses(stage, scene);
    } else if (edition < stage->shown_edition || edition < stage->reload_edition) {
        cc_scene_free(scene);
    } else {
        cc_scene *figure = stage->next_figure;
        stage->next_figure = NULL;
        stage->shown_edition = edition;
        show_snapshot(stage, scene, figure, is_reload);
        cc_waiters_wake(stage->snapshot_waiters, edition);
    }
}

void cc_stage_show(cc_stage *stage, cc_scene *scene, cc_scene *figure, bool is_reload)
{
    uint64_t edition = ++stage->edition;
    if (is_reload) {
        cc_scene_free(stage->next_figure);
        stage->next_figure = figure;
        stage->reload_edition = edition;
    }
    /* The first starts the clock, and its bodies are still where they were written. */
    bool is_first = !stage->scene;
    if (is_first)
        present(stage, cc_scene_retain(scene), edition);
    bool is_taken = stage->scene && cc_simulator_take(stage->simulator, scene, edition, stage->epoch_seconds);
    if (is_first || is_taken)
        cc_scene_free(scene);
    else
        present(stage, scene, edition);
}

void cc_stage_await_snapshot(cc_stage *stage, cc_waiter *waiter)
{
    if (stage->shown_edition == stage->edition)
        waiter->wake(waiter->context);
    else
        cc_waiter_add(&stage->snapshot_waiters, waiter, stage->edition);
}

void cc_stage_await_event(cc_stage *stage, cc_waiter *waiter, uint64_t after)
{
    cc_waiter_add(&stage->event_waiters, waiter, after + 1);
}

void cc_stage_set_notice(cc_stage *stage, const char *text)
{
    if (!text && !stage->notice[0])
        return;
    cc_wire_copy_text(stage->notice, sizeof stage->notice, cc_wire_text_of(text));
    for (cc_visitor *visitor = stage->first; visitor; visitor = visitor->next) {
        visitor->owes_notice = true;
        visitor->on_news(visitor->context);
    }
}

static void on_sight(void *context)
{
    cc_visitor *visitor = context;
    visitor->owes_layers = visitor->owes_labels = true;
    visitor->on_news(visitor->context);
}

cc_visitor *cc_stage_join(cc_stage *stage, cc_wire_text name, void (*on_news)(void *context), void *context)
{
    cc_visitor *visitor = malloc(sizeof *visitor);
    if (!visitor)
        return NULL;
    *visitor = (cc_visitor){stage,
                            stage->first,
                            on_news,
                            context,
                            .owes_layers = true,
                            .owes_welcome = true,
                            .owes_notice = stage->notice[0] != '\0',
                            .person.sight = &visitor->sight,
                            .sight = {on_sight, .context = visitor}};
    cc_person *person = &visitor->person;
    visitor->stance.visitor = person->id = ((uint64_t)stage->replica << 32) + ++stage->arrivals;
    if (name.size)
        cc_wire_copy_text(person->name, sizeof person->name, name);
    else if (stage->replica)
        snprintf(person->name, sizeof person->name, "Visitor %" PRIu64 "-%08" PRIx32, stage->arrivals,
                 stage->replica);
    else
        snprintf(person->name, sizeof person->name, "Visitor %" PRIu64, stage->arrivals);
    if (cc_crowd_join(&stage->crowd, person))
        return stage->first = visitor;
    free(visitor);
    return NULL;
}

void cc_visitor_leave(cc_visitor *visitor)
{
    cc_stage *stage = visitor->stage;
    cc_visitor_tell_of_leaving(visitor);
    cc_visitor **link = &stage->first;
    while (*link != visitor)
        link = &(*link)->next;
    *link = visitor->next;
    cc_crowd_leave(&stage->crowd, &visitor->person);
    free(visitor);
}

void cc_visitor_move(cc_visitor *visitor, const cc_camera *camera)
{
    cc_crowd_move(&visitor->stage->crowd, &visitor->person, camera);
    if (visitor->may_hold)
        cc_visitor_tell_stance(visitor);
}

void cc_visitor_set_notice(cc_visitor *visitor, const char *text)
{
    visitor->owes_notice |= strcmp(text, visitor->notice) != 0;
    snprintf(visitor->notice, sizeof visitor->notice, "%s", text);
}

void cc_visitor_want_layers(cc_visitor *visitor)
{
    visitor->owes_layers = true;
}

bool cc_visitor_has_layers(const cc_visitor *visitor)
{
    return visitor->owes_layers;
}

bool cc_visitor_has_poses(const cc_visitor *visitor)
{
    return visitor->owes_poses;
}

size_t cc_visitor_take_layers(cc_visitor *visitor, cc_layer layers[CC_MOST_STAGE_LAYERS])
{
    layers[0] = (cc_layer){cc_scene_retain(visitor->stage->scene), 0};
    for (size_t i = 0; i < visitor->sight.shown_count; i++)
        layers[1 + i] = (cc_layer){cc_scene_retain(visitor->sight.shown[i]->layer.scene),
                                   visitor->sight.shown[i]->layer.first_leaf};
    visitor->owes_layers = visitor->owes_poses = false;
    return 1 + visitor->sight.shown_count;
}

cc_wire_buffer *cc_visitor_take_message(cc_visitor *visitor)
{
    cc_stage *stage = visitor->stage;
    bool is_written = false;
    if (visitor->owes_welcome) {
        visitor->owes_welcome = false;
        return &stage->welcome;
    }
    if (visitor->owes_notice) {
        visitor->owes_notice = false;
        char line[sizeof stage->notice + sizeof visitor->notice + 1];
        snprintf(line, sizeof line, "%s%s%s", stage->notice,
                 stage->notice[0] && visitor->notice[0] ? "; " : "", visitor->notice);
        is_written = cc_wire_encode(&(cc_wire_message){CC_WIRE_NOTICE, .notice = cc_wire_text_of(line)},
                                    &stage->scratch);
    } else if (visitor->owes_holding) {
        visitor->owes_holding = false;
        const cc_wire_holding holding = {visitor->holding.is_holding, cc_wire_text_of(visitor->holding.name)};
        is_written = cc_wire_encode(&(cc_wire_message){CC_WIRE_HOLDING, .holding = holding}, &stage->scratch);
    } else if (visitor->owes_labels) {
        visitor->owes_labels = false;
        is_written = cc_crowd_write_labels(&stage->crowd, &visitor->sight, &stage->scratch);
    }
    return is_written ? &stage->scratch : NULL;
}
