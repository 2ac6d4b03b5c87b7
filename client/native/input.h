/* Mouse, touch and keys: from SDL's events to a rig's moves. */
#ifndef CC_NATIVE_INPUT_H
#define CC_NATIVE_INPUT_H

#include <SDL.h>

#include "client/native/rig.h"

/* What the user asked for that is not the rig's business. */
typedef enum cc_input_request {
    CC_INPUT_NOTHING,
    CC_INPUT_WIREFRAME,
    CC_INPUT_OCCLUSION,
    CC_INPUT_CUT,
    CC_INPUT_PAUSE,
    CC_INPUT_PRINT_CAMERA,
    CC_INPUT_HELP,
    CC_INPUT_WALK, /* start or stop */
    CC_INPUT_HOME, /* the rig has gone there, so a walker must follow */
    CC_INPUT_JUMP,
    CC_INPUT_GRAB, /* or put down */
    CC_INPUT_CLICK
} cc_input_request;

/* Start it zeroed but for `rig`, and keep `size` current. */
typedef struct cc_input {
    cc_rig *rig;
    int size[2]; /* the window's, in the units of mouse events */
    bool has_pointer;
    double pointer[2];
    uint32_t held_keys; /* a bit for each key that moves the camera */
    bool is_shifted;
    bool is_locked;     /* the mouse should be captured, and looks around. Only while the rig walks */
    int dragged_pixels; /* since a button went down */
    double stepped_seconds;
    struct {
        SDL_FingerID id;
        double point[2];
    } fingers[2];
    int finger_count;
} cc_input;

/* How a walker is asked to go. Each number is from -1 to 1. */
typedef struct cc_pace {
    double right, forward;
    bool is_running;
} cc_pace;

extern const char cc_input_help[];

cc_input_request cc_input_handle(cc_input *input, const SDL_Event *event, double seconds);

/* Applies the keys that are held. Call it for each frame while there are any. */
void cc_input_step(cc_input *input, double seconds);

cc_pace cc_input_get_pace(const cc_input *input);

#endif
