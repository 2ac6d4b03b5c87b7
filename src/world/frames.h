/* Every node of a world, with each use of a part expanded, as a table of frames that can be found by
 * name, posed and changed. Nothing here recurses, so a tree may have any depth. */
#ifndef CC_WORLD_FRAMES_H
#define CC_WORLD_FRAMES_H

#include "world/world.h"

typedef struct cc_frames cc_frames;

/* The world must outlive the table, which starts posed at time 0. NULL on failure. */
cc_frames *cc_frames_create(const cc_world *world, cc_error *error);
void cc_frames_free(cc_frames *frames);

/* A frame's handle is its index. Parents come before their children. */
uint32_t cc_frames_count(const cc_frames *frames);

/* By a name that is unique, or by a whole path. CC_NONE when there is none. Takes constant time. */
uint32_t cc_frames_find(const cc_frames *frames, const char *label);

/* The frame's name if no other has it, and else its path: the names from the top down, joined by "/",
 * with "#2", "#3" and so on added where even that repeats. NULL for an unnamed frame. */
const char *cc_frames_label(const cc_frames *frames, uint32_t index);

/* Sets the local matrix of each frame that a clip moves. */
void cc_frames_pose(cc_frames *frames, double seconds);
void cc_frames_set_local(cc_frames *frames, uint32_t index, const cc_affine *parent_from_local);

/* Always derived afresh from the local matrices, so nothing drifts. */
const cc_affine *cc_frames_world_from_local(cc_frames *frames, uint32_t index);

#endif
