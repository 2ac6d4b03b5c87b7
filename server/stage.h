/* What all viewers are looking at: the world's newest snapshot, and each other. For the loop thread. */
#ifndef CC_SERVER_STAGE_H
#define CC_SERVER_STAGE_H

#include "world/scene.h"

typedef struct cc_stage cc_stage;

/* Shows a new snapshot, from cc_scene_join(), to every viewer, and takes it over. With `figure` not NULL
 * it also takes that over as the visitors' figure, from cc_figure_build(); pass `is_reload` when the
 * file was read anew, and a NULL `figure` then turns avatars off. */
void cc_stage_show(cc_stage *stage, cc_scene *scene, cc_scene *figure, bool is_reload);

/* A line for every page to show, such as why the saved file is not in use. NULL clears it. */
void cc_stage_set_notice(cc_stage *stage, const char *text);

/* The server's clock for animation, which is what `start` in a `play` counts in. */
double cc_stage_world_seconds(const cc_stage *stage);

#endif
