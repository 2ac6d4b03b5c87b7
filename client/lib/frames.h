/* The moving frames that a client holds, with their keys. */
#ifndef CC_CLIENT_FRAMES_H
#define CC_CLIENT_FRAMES_H

#include "client/lib/client.h"
#include "proto/batch.h"
#include "proto/buffer.h"

/* Start it zeroed. */
typedef struct cc_client_frames {
    cc_wire_buffer held; /* by id, a pointer or NULL; it never shrinks */
    cc_wire_buffer maps; /* by id, as last posed */
} cc_client_frames;

/* Each is false when ids do not fit what is held, or memory runs out. The frames stay safe to pose. */

/* Takes the frames and the keys. Curves that grow lose the keys that are too old at `world_seconds`. */
bool cc_client_frames_add(cc_client_frames *frames, const cc_wire_motion *motion, double world_seconds,
                          cc_wire_error *error);
bool cc_client_frames_release(cc_client_frames *frames, const cc_wire_motion *motion, cc_wire_error *error);

/* True also of 0, the world. */
bool cc_client_frames_has(const cc_client_frames *frames, uint32_t id);

/* Adds to the count of placements that stand in a frame. */
void cc_client_frames_count_use(cc_client_frames *frames, uint32_t id, int change);

/* As cc_client_pose_frames(). */
const cc_client_map *cc_client_frames_pose(cc_client_frames *frames, double world_seconds);

void cc_client_frames_free(cc_client_frames *frames);

#endif
