#include "client/native/occlusion.h"

#include <string.h>

#include "client/native/tables.h"

/* Each layer is a texture that can be drawn to, and stays bound to its own unit. */
enum { DEPTHS, SHADES, HALF_BLURRED, LAYER_COUNT };
enum { FIRST_UNIT = CC_TABLES_FRAME_UNIT + 1, DRAW_CALLS = 5 };

static void resize_layer(cc_occlusion *occlusion, int layer, GLsizei width, GLsizei height)
{
    GLuint *texture = &occlusion->textures[layer];
    glDeleteTextures(1, texture);
    glGenTextures(1, texture);
    glActiveTexture((GLenum)(GL_TEXTURE0 + FIRST_UNIT + layer));
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, layer == DEPTHS ? GL_DEPTH_COMPONENT32F : GL_R8, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, occlusion->framebuffers[layer]);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, layer == DEPTHS ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                           GL_TEXTURE_2D, *texture, 0);
}

static void use_stage(GLuint program, double pixel_size)
{
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "depths"), FIRST_UNIT + DEPTHS);
    glUniform1f(glGetUniformLocation(program, "pixel_depth_rate"), (float)pixel_size);
}

static void draw_stage(GLuint program, int from_layer, GLuint to_framebuffer)
{
    glUniform1i(glGetUniformLocation(program, "shades"), FIRST_UNIT + from_layer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to_framebuffer);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void blur_shades(const cc_occlusion *occlusion)
{
    GLint across = glGetUniformLocation(occlusion->blur, "across");
    glUniform1i(across, 1);
    draw_stage(occlusion->blur, SHADES, occlusion->framebuffers[HALF_BLURRED]);
    glUniform1i(across, 0);
    draw_stage(occlusion->blur, HALF_BLURRED, occlusion->framebuffers[SHADES]);
}

static void apply_shades(const cc_occlusion *occlusion, GLuint picture)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_SRC_COLOR);
    glDepthMask(GL_FALSE);
    for (int is_far = 0; is_far < 2; is_far++) {
        glDepthFunc(is_far ? GL_GEQUAL : GL_LESS);
        glUniform1i(glGetUniformLocation(occlusion->apply, "is_far"), is_far);
        draw_stage(occlusion->apply, SHADES, picture);
    }
    glDepthFunc(GL_GREATER);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

unsigned cc_occlusion_darken(cc_occlusion *occlusion, GLuint picture, const uint32_t size[2],
                             double pixel_size)
{
    GLsizei width = (GLsizei)size[0], height = (GLsizei)size[1];
    GLsizei half_width = (width + 1) / 2, half_height = (height + 1) / 2;
    if (!occlusion->framebuffers[0])
        glGenFramebuffers(LAYER_COUNT, occlusion->framebuffers);
    if (memcmp(occlusion->size, size, sizeof occlusion->size) != 0) {
        memcpy(occlusion->size, size, sizeof occlusion->size);
        resize_layer(occlusion, DEPTHS, width, height);
        resize_layer(occlusion, SHADES, half_width, half_height);
        resize_layer(occlusion, HALF_BLURRED, half_width, half_height);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, occlusion->framebuffers[DEPTHS]);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);

    glBindVertexArray(0);
    glViewport(0, 0, half_width, half_height);
    use_stage(occlusion->gather, pixel_size);
    draw_stage(occlusion->gather, HALF_BLURRED, occlusion->framebuffers[SHADES]);
    use_stage(occlusion->blur, pixel_size);
    blur_shades(occlusion);
    glViewport(0, 0, width, height);
    use_stage(occlusion->apply, pixel_size);
    apply_shades(occlusion, picture);
    return DRAW_CALLS;
}
