/* Loads a world on a thread of its own, and shows progress on standard error if that takes long. */
#ifndef CC_SERVER_LOADER_H
#define CC_SERVER_LOADER_H

#include <uv.h>

#include "world/scene.h"

/* Called once, on the loop thread. It takes over `scene`, which is NULL if `error` applies. */
typedef void cc_loaded_function(void *context, cc_scene *scene, const cc_error *error);

typedef struct cc_loader {
    struct cc_load *load; /* NULL unless one is under way */
    uv_thread_t thread;
    uv_async_t finished;
    uv_timer_t progress;
    double start_seconds;
    cc_loaded_function *loaded;
    void *context;
} cc_loader;

/* `loader` starts zeroed and must last until the loop has run out; `path` until the program ends. */
bool cc_loader_start(cc_loader *loader, uv_loop_t *loop, const char *path, cc_loaded_function *loaded,
                     void *context, cc_error *error);

/* Gives up a load that is under way, without waiting: its thread discards what it makes. */
void cc_loader_abandon(cc_loader *loader);

#endif
