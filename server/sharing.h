/* How the loader and the API hand their work to replica/, when the world is shared. For the loop thread. */
#ifndef CC_SERVER_SHARING_H
#define CC_SERVER_SHARING_H

#include "live/live.h"

struct cc_loader;

typedef enum cc_delivery {
    CC_DELIVERY_MADE, /* stored, and carried out here with `outcome` */
    CC_DELIVERY_TOO_LARGE,
    CC_DELIVERY_FAILED, /* the error says whether the edit may still apply */
} cc_delivery;

typedef struct cc_verdict {
    cc_delivery delivery;
    cc_outcome outcome;
    cc_error error;
} cc_verdict;

typedef void cc_verdict_listener(void *context, const cc_verdict *verdict);

/* Zeroed, the world is this server's alone. */
typedef struct cc_sharing {
    /* Takes over the scene of the file alone, whose live world is on the editor's desk. It goes on to
     * cc_loader_present() or cc_loader_give_up(). */
    void (*begin)(void *context, struct cc_loader *loader, cc_scene *scene);
    /* Copies the edit. Calls the listener once, perhaps at once, and after the stage has been given the
     * result. */
    void (*propose)(void *context, const cc_edit *edit, cc_verdict_listener *listener,
                    void *listener_context);
    void *context;
} cc_sharing;

#endif
