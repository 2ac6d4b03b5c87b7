#include "view_turn.h"

#include "clock.h"
#include "universe/branch.h"
#include "world/figure.h"

static void free_layers(cc_view_turn *turn)
{
    while (turn->layer_count)
        cc_scene_free(turn->layers[--turn->layer_count].scene);
}

static bool change_scene(cc_view_turn *turn)
{
    for (size_t i = 1; turn->news.is_own_clock && i < turn->layer_count; i++) {
        cc_scene *retimed = cc_figure_retime(turn->layers[i].scene, turn->figure_seconds);
        if (!retimed)
            return false;
        cc_scene_free(turn->layers[i].scene);
        turn->layers[i].scene = retimed;
    }
    cc_scene *scene = turn->layer_count > 1 ? cc_scene_join(turn->layers, turn->layer_count)
                                            : cc_scene_retain(turn->layers[0].scene);
    free_layers(turn);
    if (scene && turn->viewer)
        cc_viewer_set_scene(turn->viewer, scene);
    else if (scene)
        turn->viewer = cc_viewer_create(scene, turn->service->cache);
    cc_scene_free(scene);
    return scene && turn->viewer;
}

static bool fail_step(cc_view_turn *turn)
{
    cc_error error;
    cc_fail_shortfall(&error);
    return cc_wire_fail(&turn->failure, "%s",
                        cc_error_is_memory(&error) ? CC_OUT_OF_MEMORY_REASON : error.message);
}

static bool step(cc_view_turn *turn, cc_worker *worker)
{
    if (turn->layer_count && !change_scene(turn))
        return cc_wire_fail(&turn->failure, CC_OUT_OF_MEMORY_REASON);
    if (turn->news.inspection && !cc_viewer_set_inspection(turn->viewer, &turn->news.inspection->inspection))
        return cc_wire_fail(&turn->failure, CC_OUT_OF_MEMORY_REASON);
    if (turn->news.has_settings)
        cc_viewer_set_settings(turn->viewer, &turn->news.settings);
    if (turn->news.has_clock)
        cc_viewer_set_clock(turn->viewer, turn->news.world_seconds, turn->news.clock_seconds,
                            turn->news.is_paused);
    cc_viewer_set_body_clock(turn->viewer, turn->news.server_seconds - turn->news.clock_seconds);
    if (turn->news.has_view)
        cc_viewer_set_view(turn->viewer, &turn->news.view, turn->news.view_seconds);
    turn->input.now_seconds = cc_clock_seconds();
    turn->input.waited_seconds = turn->started_seconds - turn->queued_seconds;
    cc_step_result result;
    if (!cc_viewer_step(turn->viewer, worker->workspace, &turn->input, &result))
        return fail_step(turn);
    turn->was_cut_short = result.was_cut_short;
    turn->rays = result.rays;
    turn->has_update = result.has_update;
    turn->wake_seconds = result.wake_seconds;
    turn->next_pass_seconds = cc_viewer_next_pass_seconds(turn->viewer);
    return !result.has_update || cc_translate_update(worker->writer, turn->update_number, &result,
                                                     turn->tints, &turn->update, &turn->failure);
}

void cc_view_turn_load(cc_view_turn *turn, cc_view_news *news, cc_visitor *visitor)
{
    cc_kept_inspection_release(turn->news.inspection);
    turn->news = *news;
    news->inspection = NULL;
    if (cc_visitor_has_layers(visitor)) {
        free_layers(turn);
        turn->layer_count = cc_visitor_take_layers(visitor, turn->layers);
        turn->tints = (cc_first_tints){(uint32_t)cc_scene_facts_of(turn->layers[0].scene)->material_count,
                                       (uint32_t)cc_stage_material_count(turn->service->stage)};
        /* A paused viewer sees where each stride ends. */
        turn->figure_seconds = turn->news.world_seconds -
                               (turn->news.is_paused ? cc_stage_world_seconds(turn->service->stage) + 1
                                                     : turn->news.server_seconds);
    }
    turn->has_update = false;
    turn->rays = 0;
    turn->queued_seconds = turn->started_seconds = turn->ended_seconds = cc_clock_seconds();
    news->has_settings = news->has_view = news->has_clock = false;
}

void cc_view_turn_run(cc_view_turn *turn, cc_worker *worker)
{
    turn->started_seconds = cc_clock_seconds();
    turn->has_failed = !step(turn, worker);
    turn->ended_seconds = cc_clock_seconds();
}

void cc_view_turn_free(cc_view_turn *turn)
{
    free_layers(turn);
    cc_kept_inspection_release(turn->news.inspection);
    cc_viewer_free(turn->viewer);
    cc_wire_buffer_free(&turn->update);
}
