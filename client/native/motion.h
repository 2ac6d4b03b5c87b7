/* The textures in which client/shaders/surface.vert looks up moving frames. */
#ifndef CC_NATIVE_MOTION_H
#define CC_NATIVE_MOTION_H

#include "client/native/tables.h"

/* Start it zeroed. Only the frames that placements stand in are kept. */
typedef struct cc_gpu_motion {
    cc_texture ids, frames;
    cc_wire_buffer id_rows, frame_rows;
    size_t placement_count; /* of those that stand in frames */
} cc_gpu_motion;

/* Each takes a placement that has a frame. False if memory runs out. */
bool cc_gpu_motion_add(cc_gpu_motion *motion, const cc_client_placement *placement);
void cc_gpu_motion_remove(cc_gpu_motion *motion, const cc_client_placement *placement);

/* Copies what it needs of what cc_client_pose_frames() gives. */
void cc_gpu_motion_pose(cc_gpu_motion *motion, const cc_client_map *frames);

/* Sends the pose, made most precise near `eye`, and binds both textures to their units. */
void cc_gpu_motion_bind(cc_gpu_motion *motion, triple eye);

void cc_gpu_motion_free(cc_gpu_motion *motion);

/* A frame's five texels. */
void cc_gpu_motion_write_frame(const cc_client_map *map, triple eye, float texels[5][4]);

#endif
