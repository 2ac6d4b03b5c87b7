/* Draws a scene as the page does. Its GL objects last as long as the context. */
#ifndef CC_NATIVE_RENDERER_H
#define CC_NATIVE_RENDERER_H

#include "client/native/occlusion.h"
#include "client/native/scene.h"

/* An off-screen framebuffer. */
typedef struct cc_render_target {
    GLenum format;
    GLint samples;
    bool has_depth;
    GLuint framebuffer, color, depth;
    uint32_t size[2];
} cc_render_target;

typedef struct cc_renderer {
    GLuint surface[2], distance[2], sky; /* without a cut, and with one */
    cc_wire_cut cut;                     /* for the owner to set */
    bool has_occlusion;                  /* likewise */
    cc_occlusion occlusion;
    cc_render_target samples, picture, probe;
    uint32_t longest_side; /* of a picture */
    unsigned draw_calls;   /* that the latest picture took */
} cc_renderer;

bool cc_renderer_init(cc_renderer *renderer, cc_wire_error *error);

/* Draws a picture, and keeps it until the next. */
bool cc_renderer_draw(cc_renderer *renderer, cc_gpu_scene *scene, const cc_wire_pose *pose,
                      const uint32_t size[2], bool is_wireframe, cc_wire_error *error);

/* Stretches the picture over the window's buffer, which is this large. Before the first, it is black. */
void cc_renderer_present(const cc_renderer *renderer, const int size[2]);

/* Marks the centre of the window's buffer: with a dot, or while something is held, with an amber cross. */
void cc_renderer_draw_crosshair(const int size[2], bool is_holding);

bool cc_renderer_save(const cc_renderer *renderer, const char *png_path, cc_wire_error *error);

/* As cc_rig_probe, in a prepared scene. It waits for the GPU. */
double cc_renderer_probe(cc_renderer *renderer, cc_gpu_scene *scene, const cc_wire_pose *pose, triple ray);

#endif
