/* Sorts a world's nodes into the groups of a scene: one for all that is still, one for each part, and one for
 * each mover. */
#ifndef CC_WORLD_GROUPS_H
#define CC_WORLD_GROUPS_H

#include "world/layout.h"

/* Fills in a zeroed scene's still group and movers, and the facts about them, in its arena. */
bool cc_scene_add_groups(cc_scene *scene, const cc_world *world, cc_error *error);

#endif
