/* What all viewers are looking at: the world's newest snapshot, and each other. For the loop thread. */
#ifndef CC_SERVER_STAGE_H
#define CC_SERVER_STAGE_H

#include <uv.h>

#include "proto/encode.h"
#include "waiter.h"
#include "world/layers.h"

typedef struct cc_stage cc_stage;
typedef struct cc_visitor cc_visitor;

/* Its messages have `headroom_bytes` free in front. `file_name` is the title of a world that has none.
 * NULL when memory runs out. Close it, let the loop run out, and then free it; both accept NULL. */
cc_stage *cc_stage_create(uv_loop_t *loop, const char *file_name, size_t headroom_bytes);
void cc_stage_close(cc_stage *stage);
void cc_stage_free(cc_stage *stage);

/* Shows a new snapshot to every viewer, and takes it over. With `is_reload`, for a file that was read
 * anew, it also takes over `figure`, from cc_figure_build(), or turns avatars off if that is NULL.
 * Any but the first waits a moment for the simulation, if there are bodies. */
void cc_stage_show(cc_stage *stage, cc_scene *scene, cc_scene *figure, bool is_reload);

/* Wakes the waiter, perhaps at once, when the latest snapshot is on show. */
void cc_stage_await_snapshot(cc_stage *stage, cc_waiter *waiter);
/* Wakes it later, when there is a collision whose number is above `after`. */
void cc_stage_await_event(cc_stage *stage, cc_waiter *waiter, uint64_t after);

/* With its bodies steered. NULL until the world can stream. */
const cc_scene *cc_stage_scene(const cc_stage *stage);

struct cc_simulator *cc_stage_simulator(const cc_stage *stage);
struct cc_crowd *cc_stage_crowd(cc_stage *stage);

/* Keeps visitors' ids and default names apart from those of other replicas: it is each id's upper half. */
void cc_stage_set_replica(cc_stage *stage, uint32_t replica);

/* Tells the leading replica again of every visitor that pushes or holds, lest it be forgotten. */
void cc_stage_remind_of_hands(cc_stage *stage);

/* How many materials the welcome lists, which may be more than the scene has. */
size_t cc_stage_material_count(const cc_stage *stage);

/* A line for every page to show, such as why the saved file is not in use. NULL clears it. */
void cc_stage_set_notice(cc_stage *stage, const char *text);

/* The server's clock for animation, which is what `start` in a `play` counts in. It is 0 when the
 * world is first shown, and until then. */
double cc_stage_world_seconds(const cc_stage *stage);
/* For a world that began elsewhere: sets the clock, before the world is first shown. */
void cc_stage_set_world_seconds(cc_stage *stage, double seconds);

/* A viewer sees the world and the nearest few other visitors. */
enum { CC_MOST_SHOWN_VISITORS = 16, CC_MOST_STAGE_LAYERS = 1 + CC_MOST_SHOWN_VISITORS };

/* `on_news` says that there are layers or messages to take; it must not make a visitor leave. The stage
 * must have its scene. NULL when memory runs out. */
cc_visitor *cc_stage_join(cc_stage *stage, cc_wire_text name, void (*on_news)(void *context), void *context);
void cc_visitor_leave(cc_visitor *visitor);
void cc_visitor_move(cc_visitor *visitor, const cc_camera *camera);

/* A line for this visitor alone, which follows the stage's in one notice. It calls no `on_news`. */
enum { CC_VISITOR_NOTICE_BYTES = 256 };
void cc_visitor_set_notice(cc_visitor *visitor, const char *text);

/* Whether its scene has changed. The second gives that scene's layers, retained for the caller. */
void cc_visitor_want_layers(cc_visitor *visitor); /* counts as a change */
bool cc_visitor_has_layers(const cc_visitor *visitor);
bool cc_visitor_has_poses(const cc_visitor *visitor); /* bodies have moved, which cannot wait */
size_t cc_visitor_take_layers(cc_visitor *visitor, cc_layer layers[CC_MOST_STAGE_LAYERS]);

/* The next message that it is owed, to be written at once and before any update; else NULL. */
cc_wire_buffer *cc_visitor_take_message(cc_visitor *visitor);

#endif
