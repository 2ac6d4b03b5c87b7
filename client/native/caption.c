#include "client/native/caption.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Standard error gets a line when the connection changes, and not for every move. */
static void log_state(cc_caption *caption, const cc_feed *feed, const char *state, const char *reason)
{
    bool is_connected = feed->state == CC_FEED_REFINING || feed->state == CC_FEED_FINISHED;
    char line[sizeof caption->logged];
    snprintf(line, sizeof line, "%s%s", is_connected ? "connected" : state, reason);
    if (strcmp(line, caption->logged) != 0)
        fprintf(stderr, "conicast-view: %s\n", line);
    memcpy(caption->logged, line, sizeof line);
}

void cc_caption_show(cc_caption *caption, SDL_Window *window, const char *world_name, const cc_feed *feed,
                     const cc_stroll *stroll, unsigned draw_calls)
{
    static const char *const states[] = {"connecting", "refining", "view finished", "reconnecting",
                                         "disconnected"};
    char reason[sizeof feed->reason.message + 2] = "", figures[80] = "", mode[128],
                                              title[sizeof caption->title];
    if (feed->state == CC_FEED_RETRYING || feed->state == CC_FEED_STOPPED)
        snprintf(reason, sizeof reason, ": %s", feed->reason.message);
    if (feed->state == CC_FEED_FINISHED)
        snprintf(figures, sizeof figures, ", %" PRIu64 " triangles in %u draws", feed->triangles, draw_calls);
    cc_stroll_describe(stroll, mode, sizeof mode);
    snprintf(title, sizeof title, "%s%s%s - %s%s%s", world_name[0] ? world_name : "conicast", mode,
             cc_feed_get_clock(feed).is_paused ? " (paused)" : "", states[feed->state], reason, figures);
    if (strcmp(title, caption->title) != 0)
        SDL_SetWindowTitle(window, title);
    memcpy(caption->title, title, sizeof title);
    log_state(caption, feed, states[feed->state], reason);
}
