#include "client/native/window.h"

/* Denser screens cost fill rate and triangles for detail that antialiasing already gives. */
enum { MAX_PIXEL_RATIO = 2 };

static bool start_video(cc_wire_error *error)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    return SDL_Init(SDL_INIT_VIDEO) == 0 || cc_wire_fail(error, "cannot open a display: %s", SDL_GetError());
}

static bool create(cc_window *window, int width, int height, uint32_t flags, cc_wire_error *error)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); /* the renderer has its own */
    window->handle = SDL_CreateWindow("conicast", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width,
                                      height, SDL_WINDOW_OPENGL | flags);
    if (window->handle)
        window->context = SDL_GL_CreateContext(window->handle);
    return window->context || cc_wire_fail(error, "cannot start OpenGL ES 3: %s", SDL_GetError());
}

bool cc_window_open(cc_window *window, const uint32_t size[2], cc_wire_error *error)
{
    if (!start_video(error))
        return false;
    /* With no display SDL falls back on drivers that show nothing. */
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!SDL_getenv("SDL_VIDEODRIVER") && (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0))
        return cc_wire_fail(error, "there is no display for a window; --screenshot works without one");
    SDL_Rect screen;
    double scale = 1;
    if (SDL_GetDisplayUsableBounds(0, &screen) == 0)
        scale = fmin(1, 0.9 * fmin((double)screen.w / size[0], (double)screen.h / size[1]));
    if (!create(window, (int)ceil(size[0] * scale), (int)ceil(size[1] * scale),
                SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI, error))
        return false;
    SDL_GL_SetSwapInterval(1);
    return true;
}

bool cc_window_open_hidden(cc_window *window, cc_wire_error *error)
{
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    if (start_video(error) && create(window, 1, 1, SDL_WINDOW_HIDDEN, error))
        return true;
    /* That driver needs EGL devices. A desktop may manage without. SDL_Quit() forgets the hint. */
    cc_window_close(window);
    cc_wire_error ignored;
    return start_video(&ignored) && create(window, 1, 1, SDL_WINDOW_HIDDEN, &ignored);
}

void cc_window_get_picture_size(const cc_window *window, uint32_t longest_side, uint32_t size[2])
{
    int units[2], pixels[2];
    SDL_GetWindowSize(window->handle, &units[0], &units[1]);
    SDL_GL_GetDrawableSize(window->handle, &pixels[0], &pixels[1]);
    double scale = fmin(fmin(1, (double)MAX_PIXEL_RATIO * units[1] / pixels[1]),
                        longest_side / fmax(pixels[0], pixels[1]));
    for (int i = 0; i < 2; i++)
        size[i] = (uint32_t)fmax(1, round(pixels[i] * scale));
}

void cc_window_close(cc_window *window)
{
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
    *window = (cc_window){0};
}
