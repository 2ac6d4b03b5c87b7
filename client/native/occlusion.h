/* Darkens a picture's creases and hollows. client/shaders/occlusion.frag describes the stages. */
#ifndef CC_NATIVE_OCCLUSION_H
#define CC_NATIVE_OCCLUSION_H

#include <GLES3/gl3.h>
#include <stdint.h>

/* Start it zeroed but for the programs. Its GL objects last as long as the context. */
typedef struct cc_occlusion {
    GLuint gather, blur, apply;
    GLuint framebuffers[3], textures[3];
    uint32_t size[2];
} cc_occlusion;

/* `picture` is a framebuffer with float depth, which one perspective view fills. `pixel_size` is the width
 * of its pixels at a distance of 1. Returns how many draw calls it took. */
unsigned cc_occlusion_darken(cc_occlusion *occlusion, GLuint picture, const uint32_t size[2],
                             double pixel_size);

#endif
