#include "client/native/renderer.h"

#include <SDL.h>
#include <cglm/vec3.h>
#include <png.h>

#include "client/native/shaders.h"

enum { SHADED, WIRE_FACES, WIRE_EDGES };            /* as in surface.frag */
enum { LOWER_LEFT = 0x8ca1, ZERO_TO_ONE = 0x935f }; /* of EXT_clip_control */
enum { MOST_SAMPLES = 4 };
#define WIRE_SKY_BRIGHTNESS 0.16f
#define PROBE_DEGREES 0.05

/* `defines` goes after the version line. */
static bool attach_shader(GLuint program, GLenum type, const char *text, const char *defines,
                          cc_wire_error *error)
{
    GLint first_line = (GLint)strcspn(text, "\n") + 1, is_compiled;
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 3, (const char *[]){text, defines, text + first_line},
                   (GLint[]){first_line, -1, -1});
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    char log[200] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return is_compiled ||
           cc_wire_fail(error, "a shader does not compile: %.*s", (int)strcspn(log, "\n"), log);
}

static bool link_program(GLuint *program, const char *vertex, const char *fragment, const char *defines,
                         cc_wire_error *error)
{
    *program = glCreateProgram();
    if (!attach_shader(*program, GL_VERTEX_SHADER, vertex, "", error) ||
        !attach_shader(*program, GL_FRAGMENT_SHADER, fragment, defines, error))
        return false;
    GLint is_linked;
    char log[200] = "";
    glLinkProgram(*program);
    glGetProgramiv(*program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(*program, sizeof log, NULL, log);
    return is_linked || cc_wire_fail(error, "the shaders do not link: %.*s", (int)strcspn(log, "\n"), log);
}

/* Makes clip z run from 0 to 1, where the driver can. */
static bool control_clipping(void)
{
    void (*clip_control)(GLenum, GLenum) = NULL;
    if (SDL_GL_ExtensionSupported("GL_EXT_clip_control"))
        clip_control = (void (*)(GLenum, GLenum))SDL_GL_GetProcAddress("glClipControlEXT");
    if (clip_control)
        clip_control(LOWER_LEFT, ZERO_TO_ONE);
    return clip_control != NULL;
}

bool cc_renderer_init(cc_renderer *renderer, cc_wire_error *error)
{
    GLint samples, side;
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &side);
    *renderer = (cc_renderer){
        .samples = {GL_RGBA8, SDL_min(samples, MOST_SAMPLES), .has_depth = true},
        .picture = {.format = GL_RGBA8},
        .probe = {GL_R32UI, .has_depth = true},
        .longest_side = (uint32_t)SDL_min(side, CC_WIRE_MAX_SIDE),
    };
    glDepthFunc(GL_GREATER);
    glPolygonOffset(-1, -512);
    const char *depth = control_clipping() ? "" : "#define WRITE_DEPTH\n";
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        char defines[64];
        snprintf(defines, sizeof defines, "%s%s", depth, is_cut ? "#define CUT\n" : "");
        if (!link_program(&renderer->surface[is_cut], cc_shader_surface_vert, cc_shader_surface_frag, defines,
                          error) ||
            !link_program(&renderer->distance[is_cut], cc_shader_surface_vert, cc_shader_distance_frag,
                          defines, error))
            return false;
    }
    return link_program(&renderer->sky, cc_shader_sky_vert, cc_shader_sky_frag, "", error);
}

/* Not before it is wanted, so that turning it off also gets round a driver that cannot compile it. */
static bool link_occlusion(cc_occlusion *occlusion, cc_wire_error *error)
{
    const char *vertex = cc_shader_sky_vert, *fragment = cc_shader_occlusion_frag;
    return occlusion->apply ||
           (link_program(&occlusion->gather, vertex, fragment, "#define GATHER\n", error) &&
            link_program(&occlusion->blur, vertex, fragment, "#define BLUR\n", error) &&
            link_program(&occlusion->apply, vertex, fragment, "#define APPLY\n", error));
}

static void attach_buffer(const cc_render_target *target, GLuint *buffer, GLenum point, GLenum format)
{
    if (!*buffer)
        glGenRenderbuffers(1, buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, format, (GLsizei)target->size[0],
                                     (GLsizei)target->size[1]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, *buffer);
}

/* Makes it the place to draw to and read from, and clears its depth. */
static void begin_target(cc_render_target *target, const uint32_t size[2])
{
    if (!target->framebuffer)
        glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (memcmp(target->size, size, sizeof target->size) != 0) {
        memcpy(target->size, size, sizeof target->size);
        attach_buffer(target, &target->color, GL_COLOR_ATTACHMENT0, target->format);
        if (target->has_depth)
            attach_buffer(target, &target->depth, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    }
    glViewport(0, 0, (GLsizei)size[0], (GLsizei)size[1]);
    glClearBufferfv(GL_DEPTH, 0, (GLfloat[]){0});
}

static void copy_target(const cc_render_target *from, GLint width, GLint height, GLenum filter)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBlitFramebuffer(0, 0, (GLint)from->size[0], (GLint)from->size[1], 0, 0, width, height,
                      GL_COLOR_BUFFER_BIT, filter);
}

static void use_program(GLuint program, const cc_wire_pose *pose, double aspect, const cc_light *light)
{
    glUseProgram(program);
    cc_uniforms_set_view(program, pose, aspect);
    cc_uniforms_set_light(program, light);
}

static double pixel_size_of(const cc_renderer *renderer, const cc_wire_pose *pose)
{
    return 2 * cc_pose_get_axes(pose).slope / SDL_max(renderer->samples.size[1], 1);
}

static unsigned draw_view(const cc_renderer *renderer, cc_gpu_scene *scene, const cc_wire_pose *pose,
                          double aspect, bool is_wireframe)
{
    cc_light light = cc_gpu_scene_get_light(scene);
    if (is_wireframe)
        glm_vec3_scale(light.background, WIRE_SKY_BRIGHTNESS, light.background);
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(0);
    use_program(renderer->sky, pose, aspect, &light);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_DEPTH_TEST);

    GLuint surface = renderer->surface[renderer->cut.kind != CC_WIRE_CUT_NONE];
    use_program(surface, pose, aspect, &light);
    if (renderer->cut.kind)
        cc_uniforms_set_cut(surface, pose, &renderer->cut, pixel_size_of(renderer, pose));
    GLint style = glGetUniformLocation(surface, "style");
    glUniform1i(style, is_wireframe ? WIRE_FACES : SHADED);
    if (!is_wireframe)
        return 1 + cc_gpu_scene_draw(scene, CC_FACES);
    glEnable(GL_POLYGON_OFFSET_FILL);
    unsigned face_calls = cc_gpu_scene_draw(scene, CC_FACES);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glUniform1i(style, WIRE_EDGES);
    return 1 + face_calls + cc_gpu_scene_draw(scene, CC_EDGES);
}

bool cc_renderer_draw(cc_renderer *renderer, cc_gpu_scene *scene, const cc_wire_pose *pose,
                      const uint32_t size[2], bool is_wireframe, cc_wire_error *error)
{
    if (!cc_gpu_scene_prepare(scene, pose, is_wireframe))
        return cc_wire_fail(error, "out of memory; try a smaller --triangles");
    begin_target(&renderer->samples, size);
    renderer->draw_calls = draw_view(renderer, scene, pose, (double)size[0] / size[1], is_wireframe);
    if (renderer->has_occlusion && !is_wireframe) {
        if (!link_occlusion(&renderer->occlusion, error))
            return false;
        renderer->draw_calls += cc_occlusion_darken(&renderer->occlusion, renderer->samples.framebuffer, size,
                                                    pixel_size_of(renderer, pose));
    }
    /* Samples resolve only into their own format and size, which the window's buffer may not have. */
    begin_target(&renderer->picture, size);
    copy_target(&renderer->samples, (GLint)size[0], (GLint)size[1], GL_NEAREST);
    GLenum fault = glGetError();
    return fault == GL_NO_ERROR ||
           cc_wire_fail(error,
                        "the GPU cannot draw this view (GL error 0x%x); try a smaller --size or --triangles",
                        fault);
}

void cc_renderer_present(const cc_renderer *renderer, const int size[2])
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (renderer->picture.framebuffer)
        copy_target(&renderer->picture, size[0], size[1], GL_LINEAR);
    else
        glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0, 0, 0, 1});
}

static void fill_centre(const int size[2], int half_width, int half_height, const GLfloat color[4])
{
    glScissor(size[0] / 2 - half_width, size[1] / 2 - half_height, 2 * half_width, 2 * half_height);
    glClearBufferfv(GL_COLOR, 0, color);
}

void cc_renderer_draw_crosshair(const int size[2], bool is_holding)
{
    static const GLfloat rim[] = {0.1f, 0.1f, 0.1f, 1}, white[] = {1, 1, 1, 1}, amber[] = {1, 0.76f, 0.4f, 1};
    int unit = 1 + size[1] / 1400, arm = (is_holding ? 8 : 2) * unit;
    glEnable(GL_SCISSOR_TEST);
    for (int margin = 1; margin >= 0; margin--) {
        const GLfloat *color = margin ? rim : is_holding ? amber : white;
        fill_centre(size, arm + margin, unit + margin, color);
        fill_centre(size, unit + margin, arm + margin, color);
    }
    glDisable(GL_SCISSOR_TEST);
}

bool cc_renderer_save(const cc_renderer *renderer, const char *png_path, cc_wire_error *error)
{
    uint32_t width = renderer->picture.size[0], height = renderer->picture.size[1];
    uint8_t *pixels = malloc((size_t)width * height * 4);
    if (!pixels)
        return cc_wire_fail(error, "out of memory while saving the picture");
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->picture.framebuffer);
    glReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 1; i < (size_t)width * height; i++)
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    /* A negative stride says that the bottom row comes first. */
    bool is_saved = png_image_write_to_file(&image, png_path, 0, pixels, -3 * (png_int_32)width, NULL);
    free(pixels);
    return is_saved || cc_wire_fail(error, "cannot write %s: %s", png_path, image.message);
}

double cc_renderer_probe(cc_renderer *renderer, cc_gpu_scene *scene, const cc_wire_pose *pose, triple ray)
{
    cc_wire_pose along = *pose;
    triple_store(triple_add(triple_of(pose->eye), ray, 1), along.look);
    triple_store(cc_pose_get_axes(pose).up, along.up);
    along.fov_degrees = PROBE_DEGREES;
    GLuint bits[4] = {0};
    begin_target(&renderer->probe, (uint32_t[]){1, 1});
    glClearBufferuiv(GL_COLOR, 0, bits);
    glEnable(GL_DEPTH_TEST);
    GLuint distance = renderer->distance[renderer->cut.kind != CC_WIRE_CUT_NONE];
    glUseProgram(distance);
    cc_uniforms_set_view(distance, &along, 1);
    if (renderer->cut.kind)
        cc_uniforms_set_cut(distance, &along, &renderer->cut, pixel_size_of(renderer, pose));
    cc_gpu_scene_draw(scene, CC_FACES);
    glReadPixels(0, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, bits);
    float rays;
    memcpy(&rays, bits, sizeof rays);
    return rays > 0 && isfinite(rays) ? rays : 0;
}
