#include "loader.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "console.h"
#include "live/change.h"
#include "live/strata.h"
#include "log.h"
#include "world/figure.h"

static const uint64_t look_interval_ms = 100;
static const double first_progress_seconds = 1, progress_interval_seconds = 2;

/* It may outlast the loader and the options, so only `finish` follows that pointer. */
typedef struct cc_load {
    cc_editor_job job;
    cc_loader *loader;
    const char *path, *clip;
    cc_molecule_options molecule;
    bool is_editable, is_shared, is_first;
    cc_fingerprint fingerprint;
    atomic_bool is_read;
    cc_scene *scene, *figure; /* with a NULL scene, `error` applies */
    cc_error error;
} cc_load;

static void replay(void *live, const cc_edit *edit)
{
    static const char *const verbs[] = {"PUT", "DELETE", "pose", "play"};
    cc_error error;
    if (!cc_live_replay(live, edit, &error))
        cc_log_event(CC_LOG_WARNING, "skipped", NULL, "the saved %s of \"%s\" does not apply: %s",
                     verbs[edit->kind], cc_path_excerpt(edit->name, strlen(edit->name)).text, error.message);
}

/* Each takes over the world. */
static cc_scene *build_edited(cc_load *load, cc_desk *desk, cc_world *world)
{
    cc_live *live = cc_live_create(world, &desk->next_leaf, &load->error);
    cc_scene *scene = live && (!desk->state || cc_state_read(desk->state, replay, live, &load->error))
                          ? cc_live_build(live, &load->error)
                          : NULL;
    bool is_kept = scene && load->is_editable;
    cc_live_free(is_kept ? desk->live : live);
    if (is_kept)
        desk->live = live;
    return scene;
}

static cc_scene *build_whole(cc_load *load, cc_desk *desk, cc_world *world)
{
    cc_layer layer;
    bool is_built = cc_layer_build(&layer, world, world->nodes, &desk->next_leaf, &load->error);
    cc_world_free(world);
    if (!is_built)
        return NULL;
    cc_scene *scene = cc_scene_join(&layer, 1);
    cc_scene_free(layer.scene);
    if (!scene)
        cc_fail_memory(&load->error);
    return scene;
}

static cc_world *read_world(cc_load *load)
{
    if (load->is_shared)
        cc_fingerprint_begin(&load->fingerprint, load->clip, &load->molecule);
    cc_world *world = cc_console_load_world(load->path, &load->molecule, &load->error);
    atomic_store(&load->is_read, true);
    /* A shared world is read again only to be compared. */
    if (!load->is_shared || (cc_fingerprint_end(&load->fingerprint, &load->error) && load->is_first))
        return world;
    cc_world_free(world);
    return NULL;
}

static void run_load(cc_editor_job *job, cc_desk *desk)
{
    cc_load *load = (cc_load *)job;
    cc_world *world = read_world(load);
    if (!world || !cc_world_play(world, load->clip, true, &load->error) ||
        (world->avatars && !(load->figure = cc_figure_build(world, &load->error)))) {
        cc_world_free(world);
        return;
    }
    load->scene =
        load->is_editable || desk->state ? build_edited(load, desk, world) : build_whole(load, desk, world);
    if (load->scene)
        cc_console_warn_of_empty(load->path, load->scene);
}

static void report_reload(const cc_load *load, cc_stage *stage, bool is_shown)
{
    if (is_shown) {
        cc_log_event(CC_LOG_INFO, "reloaded", NULL, "%s", load->path);
        cc_stage_set_notice(stage, NULL);
        return;
    }
    cc_position position = cc_console_position(&load->error);
    cc_log_event(CC_LOG_ERROR, "unchanged", NULL, "%s%s: %s", load->path, position.text, load->error.message);
    char notice[2 * sizeof load->error.message];
    snprintf(notice, sizeof notice, "%.200s%s: %s", basename(load->path), position.text, load->error.message);
    cc_stage_set_notice(stage, notice);
}

void cc_loader_present(cc_loader *loader, cc_scene *scene)
{
    cc_stage *stage = loader->service->stage;
    cc_stage_show(stage, scene, loader->figure, true);
    loader->figure = NULL;
    cc_error error;
    loader->loaded(loader->context, cc_stage_scene(stage) || cc_fail_memory(&error) ? NULL : &error);
}

void cc_loader_give_up(cc_loader *loader, const cc_error *error)
{
    loader->loaded(loader->context, error);
}

static void finish_first_load(cc_loader *loader, cc_load *load)
{
    const cc_sharing *sharing = &loader->service->sharing;
    cc_scene *scene = load->scene;
    loader->has_loaded = true;
    loader->fingerprint = load->fingerprint;
    loader->figure = load->figure;
    load->scene = load->figure = NULL;
    if (!scene)
        cc_loader_give_up(loader, &load->error);
    else if (load->is_shared)
        sharing->begin(sharing->context, loader, scene);
    else
        cc_loader_present(loader, scene);
}

static void finish_load(cc_editor_job *job)
{
    cc_load *load = (cc_load *)job;
    cc_loader *loader = load->loader;
    cc_stage *stage = loader->service->stage;
    loader->load = NULL;
    if (load->is_first) {
        finish_first_load(loader, load);
    } else if (!load->is_shared) {
        if (load->scene)
            cc_stage_show(stage, load->scene, load->figure, true);
        report_reload(load, stage, load->scene != NULL);
        if (load->scene)
            load->scene = load->figure = NULL;
    } else if (strcmp(load->fingerprint.text, loader->fingerprint.text) != 0) {
        cc_fail(&load->error,
                "the change is not loaded, since replicas must share one file; start them on it "
                "with a new --nats-world");
        report_reload(load, stage, false);
    } else {
        cc_stage_set_notice(stage, NULL);
    }
}

static void release_load(cc_editor_job *job)
{
    cc_load *load = (cc_load *)job;
    cc_scene_free(load->scene);
    cc_scene_free(load->figure);
    free(load);
}

static bool begin_load(cc_loader *loader)
{
    const cc_server_options *options = loader->service->options;
    bool is_shared = loader->service->sharing.begin != NULL;
    cc_load *load = loader->load = malloc(sizeof *load);
    if (!load)
        return false;
    *load = (cc_load){{run_load, finish_load, release_load, .may_be_abandoned = true},
                      loader,
                      options->world_path,
                      options->clip,
                      options->molecule,
                      .is_editable = options->edit_token || is_shared,
                      .is_shared = is_shared,
                      .is_first = !loader->has_loaded};
    loader->start_seconds = cc_clock_seconds();
    loader->next_progress_seconds = first_progress_seconds;
    cc_editor_submit(loader->service->editor, &load->job);
    return true;
}

static void on_timer(uv_timer_t *timer)
{
    cc_loader *loader = timer->data;
    double seconds = cc_clock_seconds() - loader->start_seconds;
    if (!loader->load) {
        if (cc_watcher_look(&loader->watcher) && !begin_load(loader))
            cc_log_event(CC_LOG_ERROR, "unchanged", NULL, "%s: out of memory", loader->watcher.path);
    } else if (!loader->has_loaded && seconds >= loader->next_progress_seconds) {
        loader->next_progress_seconds = seconds + progress_interval_seconds;
        cc_log_remark(CC_LOG_INFO, "loading", "%s: %s (%.0f s)", loader->load->path,
                      atomic_load(&loader->load->is_read) ? "building the scene" : "reading", seconds);
    }
}

bool cc_loader_start(cc_loader *loader, cc_service *service, cc_loaded_function *loaded, void *context,
                     cc_error *error)
{
    *loader = (cc_loader){service, .watcher = cc_watcher_of(service->options->world_path),
                          .timer.data = loader, .loaded = loaded, .context = context};
    uv_timer_init(service->loop, &loader->timer);
    uv_timer_start(&loader->timer, on_timer, look_interval_ms, look_interval_ms);
    return begin_load(loader) || cc_fail_memory(error);
}

void cc_loader_stop(cc_loader *loader)
{
    cc_scene_free(loader->figure);
    loader->figure = NULL;
    if (loader->service)
        uv_close((uv_handle_t *)&loader->timer, NULL);
}
