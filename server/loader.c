#include "loader.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "clock.h"
#include "console.h"
#include "log.h"

static const uint64_t first_progress_ms = 1000, progress_interval_ms = 2000;

/* Shared with the thread, which frees it if it finds the load abandoned. */
typedef struct cc_load {
    const char *path;
    atomic_bool is_read;
    cc_scene *scene;
    cc_error error;
    uv_mutex_t lock;      /* guards the next two */
    uv_async_t *finished; /* NULL once abandoned */
    bool is_done;
} cc_load;

static void free_load(cc_load *load)
{
    cc_scene_free(load->scene);
    uv_mutex_destroy(&load->lock);
    free(load);
}

static void run_load(void *argument)
{
    cc_load *load = argument;
    cc_world *world = cc_console_load_world(load->path, &load->error);
    atomic_store(&load->is_read, true);
    load->scene = world && cc_world_play(world, NULL, true, &load->error)
                      ? cc_console_build_scene(load->path, world, &load->error)
                      : NULL;
    cc_world_free(world);

    uv_mutex_lock(&load->lock);
    load->is_done = true;
    bool is_wanted = load->finished != NULL;
    if (is_wanted)
        uv_async_send(load->finished);
    uv_mutex_unlock(&load->lock);
    if (!is_wanted)
        free_load(load);
}

static void show_progress(uv_timer_t *timer)
{
    const cc_loader *loader = timer->data;
    cc_log_remark(CC_LOG_INFO, "loading", "%s: %s (%.0f s)", loader->load->path,
                  atomic_load(&loader->load->is_read) ? "building the scene" : "reading",
                  cc_clock_seconds() - loader->start_seconds);
}

static cc_load *take_load(cc_loader *loader)
{
    cc_load *load = loader->load;
    loader->load = NULL;
    uv_close((uv_handle_t *)&loader->finished, NULL);
    uv_close((uv_handle_t *)&loader->progress, NULL);
    return load;
}

static void on_finished(uv_async_t *async)
{
    cc_loader *loader = async->data;
    uv_thread_join(&loader->thread);
    cc_load *load = take_load(loader);
    cc_scene *scene = load->scene;
    load->scene = NULL;
    loader->loaded(loader->context, scene, &load->error);
    free_load(load);
}

bool cc_loader_start(cc_loader *loader, uv_loop_t *loop, const char *path, cc_loaded_function *loaded,
                     void *context, cc_error *error)
{
    cc_load *load = calloc(1, sizeof *load);
    if (!load || uv_mutex_init(&load->lock)) {
        free(load);
        return cc_fail_memory(error);
    }
    load->path = path;
    load->finished = &loader->finished;
    *loader = (cc_loader){.start_seconds = cc_clock_seconds(), .loaded = loaded, .context = context};
    int status = uv_async_init(loop, &loader->finished, on_finished);
    if (!status) {
        loader->load = load;
        loader->finished.data = loader->progress.data = loader;
        uv_timer_init(loop, &loader->progress);
        uv_timer_start(&loader->progress, show_progress, first_progress_ms, progress_interval_ms);
        status = uv_thread_create(&loader->thread, run_load, load);
        if (!status)
            return true;
        take_load(loader);
    }
    free_load(load);
    return cc_fail(error, "cannot start loading: %s", uv_strerror(status));
}

void cc_loader_abandon(cc_loader *loader)
{
    cc_load *load = loader->load;
    if (!load)
        return;
    uv_mutex_lock(&load->lock);
    load->finished = NULL;
    bool is_done = load->is_done;
    uv_mutex_unlock(&load->lock);
    pthread_detach(loader->thread);
    take_load(loader);
    if (is_done)
        free_load(load);
}
