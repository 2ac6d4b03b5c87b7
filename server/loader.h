/* Loads the world onto the stage, and again whenever its file is saved. The work is done on the editor's
 * thread, with progress on standard error if it takes long. */
#ifndef CC_SERVER_LOADER_H
#define CC_SERVER_LOADER_H

#include "fingerprint.h"
#include "service.h"
#include "watcher.h"

/* Called on the loop thread after the first load. `error` is NULL if the world is on the stage. A replica may
 * call it once more, with the error that ends it. */
typedef void cc_loaded_function(void *context, const cc_error *error);

typedef struct cc_loader {
    cc_service *service;
    struct cc_load *load; /* NULL unless one is under way */
    cc_watcher watcher;
    uv_timer_t timer;
    double start_seconds, next_progress_seconds;
    cc_loaded_function *loaded;
    void *context;
    bool has_loaded;
    cc_scene *figure;           /* until the world is first shown */
    cc_fingerprint fingerprint; /* of a shared world */
} cc_loader;

/* `loader` starts zeroed and must last until the loop has run out. The service has its stage and editor. */
bool cc_loader_start(cc_loader *loader, cc_service *service, cc_loaded_function *loaded, void *context,
                     cc_error *error);

/* Ends the first load of a shared world, and takes over the scene. */
void cc_loader_present(cc_loader *loader, cc_scene *scene);
/* Ends the server. */
void cc_loader_give_up(cc_loader *loader, const cc_error *error);

/* Call it along with cc_editor_stop(), which gives up a load that is under way. */
void cc_loader_stop(cc_loader *loader);

#endif
