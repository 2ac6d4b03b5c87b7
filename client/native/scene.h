/* What one connection has been sent, and its twin on the GPU. It keeps its own hold on the meshes, so it
 * can be drawn after its client is freed. Everything here needs a current GL context. */
#ifndef CC_NATIVE_SCENE_H
#define CC_NATIVE_SCENE_H

#include "client/native/geometry.h"
#include "client/native/uniforms.h"

typedef struct cc_gpu_scene cc_gpu_scene;

/* NULL if memory runs out. */
cc_gpu_scene *cc_gpu_scene_create(const cc_wire_welcome *world);

/* Accepts NULL. */
void cc_gpu_scene_free(cc_gpu_scene *scene);

/* These take the client's callbacks as they come. Running out of memory fails the next prepare. */
void cc_gpu_scene_set_world(cc_gpu_scene *scene, const cc_wire_welcome *world);
void cc_gpu_scene_set_mesh(cc_gpu_scene *scene, uint32_t id, const cc_client_mesh *mesh);
void cc_gpu_scene_set_placement(cc_gpu_scene *scene, uint32_t id, const cc_client_placement *placement);

/* Takes what cc_client_pose_frames() gives, where NULL is running out of memory. The pose stays until the
 * next. */
void cc_gpu_scene_pose(cc_gpu_scene *scene, const cc_client_map *frames);

/* Whether any placement stands in a frame. */
bool cc_gpu_scene_has_frames(const cc_gpu_scene *scene);

/* Brings the GPU up to date for drawing from `pose`. False if memory has run out. */
bool cc_gpu_scene_prepare(cc_gpu_scene *scene, const cc_wire_pose *pose, bool has_edges);

/* Draws a prepared scene with the current program, and returns how many calls it took. */
unsigned cc_gpu_scene_draw(cc_gpu_scene *scene, cc_primitive primitive);

cc_light cc_gpu_scene_get_light(const cc_gpu_scene *scene);

#endif
