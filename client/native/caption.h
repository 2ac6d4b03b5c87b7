/* Tells the user the viewer's state, in the window's title and on standard error. */
#ifndef CC_NATIVE_CAPTION_H
#define CC_NATIVE_CAPTION_H

#include "client/native/feed.h"
#include "client/native/stroll.h"

/* Start it zeroed. */
typedef struct cc_caption {
    char title[640], logged[320]; /* the latest of each */
} cc_caption;

/* Says only what has changed since the last call. */
void cc_caption_show(cc_caption *caption, SDL_Window *window, const char *world_name, const cc_feed *feed,
                     const cc_stroll *stroll, unsigned draw_calls);

#endif
