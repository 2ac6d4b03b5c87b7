/* SDL, a window, and its OpenGL ES 3 context. */
#ifndef CC_NATIVE_WINDOW_H
#define CC_NATIVE_WINDOW_H

#include <SDL.h>

#include "proto/messages.h"

typedef struct cc_window {
    SDL_Window *handle;
    SDL_GLContext context;
} cc_window;

/* `size` is in the desktop's units, and is reduced to fit the screen. */
bool cc_window_open(cc_window *window, const uint32_t size[2], cc_wire_error *error);

/* For a context alone. It needs no display. */
bool cc_window_open_hidden(cc_window *window, cc_wire_error *error);

/* The size at which to draw: the window's pixels, but at most two to a unit of the desktop. */
void cc_window_get_picture_size(const cc_window *window, uint32_t longest_side, uint32_t size[2]);

/* Accepts one that is zeroed, or that failed to open. */
void cc_window_close(cc_window *window);

#endif
