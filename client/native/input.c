#include "client/native/input.h"

#include <cglm/util.h>

#define TRAVEL_PER_SECOND 0.5
#define ZOOM_PER_SECOND 1.5
#define LOOK_PER_SECOND 1.5
#define ZOOM_PER_NOTCH 0.2
#define WALKER_TURN_PER_SECOND 2
#define RADIANS_PER_PIXEL 0.0025 /* of a captured mouse */
#define CLICK_SLOP_PIXELS 5
#define HURRY 4
#define TAP_SECONDS (1.0 / 60) /* a tap moves this long at once, so that it counts however short it is */
#define LONGEST_STEP_SECONDS 0.2

const char cc_input_help[] =
    "Drag, arrows      orbit, or in fly mode look around\n"
    "Right-drag, WASD  move; Q is down, E is up, and Shift is faster\n"
    "Wheel, + -        zoom\n"
    "Double-click      centre on a point\n"
    "F, H              frame all, go home\n"
    "M, X              switch orbit and fly, wireframe\n"
    "V                 walk: WASD, Shift to run, Space to jump, L for mouse look\n"
    "T, click          pick up a body or put it down, throw it. E too, while walking\n"
    "K                 turn the cut off and on\n"
    "B                 turn ambient occlusion off and on\n"
    "Space             pause and resume a world that moves\n"
    "C                 print the camera, to add to a URL\n";

/* Keys that move are known by where they lie, and shortcuts by what they type. */
static const struct moving_key {
    SDL_Scancode code;
    enum { TRAVEL, ARROW, ZOOM } kind;
    double right, up, forward;
} moving_keys[] = {
    {SDL_SCANCODE_W, TRAVEL, 0, 0, 1},     {SDL_SCANCODE_S, TRAVEL, 0, 0, -1},
    {SDL_SCANCODE_D, TRAVEL, 1, 0, 0},     {SDL_SCANCODE_A, TRAVEL, -1, 0, 0},
    {SDL_SCANCODE_E, TRAVEL, 0, 1, 0},     {SDL_SCANCODE_Q, TRAVEL, 0, -1, 0},
    {SDL_SCANCODE_RIGHT, ARROW, 1, 0, 0},  {SDL_SCANCODE_LEFT, ARROW, -1, 0, 0},
    {SDL_SCANCODE_UP, ARROW, 0, 1, 0},     {SDL_SCANCODE_DOWN, ARROW, 0, -1, 0},
    {SDL_SCANCODE_EQUALS, ZOOM, 0, 0, 1},  {SDL_SCANCODE_MINUS, ZOOM, 0, 0, -1},
    {SDL_SCANCODE_KP_PLUS, ZOOM, 0, 0, 1}, {SDL_SCANCODE_KP_MINUS, ZOOM, 0, 0, -1},
};

static void apply_keys(const cc_input *input, uint32_t keys, double duration, double seconds)
{
    cc_rig *rig = input->rig;
    duration *= input->is_shifted && !rig->is_walking ? HURRY : 1;
    double step = duration * TRAVEL_PER_SECOND;
    for (size_t i = 0; i < SDL_arraysize(moving_keys); i++) {
        const struct moving_key *key = &moving_keys[i];
        if (!(keys >> i & 1))
            continue;
        if (rig->is_walking) { /* its steps are in the pace */
            if (key->kind == ARROW && key->right != 0)
                cc_rig_look_around(rig, -WALKER_TURN_PER_SECOND * key->right * duration, 0);
        } else if (key->kind == TRAVEL)
            cc_rig_travel(rig, key->right * step, key->up * step, key->forward * step);
        else if (key->kind == ZOOM)
            cc_rig_zoom(rig, (double[]){0.5, 0.5}, exp(-ZOOM_PER_SECOND * key->forward * duration), seconds);
        else if (!rig->is_flying)
            cc_rig_drag(rig, -key->right * step, key->up * step);
        else if (key->right != 0)
            cc_rig_drag(rig, -LOOK_PER_SECOND * key->right * duration, 0);
        else
            cc_rig_travel(rig, 0, 0, key->up * step);
    }
}

void cc_input_step(cc_input *input, double seconds)
{
    apply_keys(input, input->held_keys, fmin(seconds - input->stepped_seconds, LONGEST_STEP_SECONDS),
               seconds);
    input->stepped_seconds = seconds;
}

cc_pace cc_input_get_pace(const cc_input *input)
{
    double right = 0, forward = 0;
    for (size_t i = 0; i < SDL_arraysize(moving_keys); i++) {
        const struct moving_key *key = &moving_keys[i];
        if (!(input->held_keys >> i & 1) || key->kind == ZOOM)
            continue;
        right += key->kind == TRAVEL ? key->right : 0;
        forward += key->kind == TRAVEL ? key->forward : key->up;
    }
    return (cc_pace){right, fmin(fmax(forward, -1), 1), input->is_shifted};
}

static uint32_t bit_of(SDL_Scancode code)
{
    for (size_t i = 0; i < SDL_arraysize(moving_keys); i++)
        if (moving_keys[i].code == code)
            return UINT32_C(1) << i;
    return 0;
}

static cc_input_request run_shortcut(cc_input *input, SDL_Keycode key)
{
    cc_rig *rig = input->rig;
    switch (key) {
    case SDLK_f:
        cc_rig_frame_all(rig);
        return CC_INPUT_NOTHING;
    case SDLK_h:
        cc_rig_go_home(rig);
        return CC_INPUT_HOME;
    case SDLK_m:
        rig->is_flying = !rig->is_flying;
        rig->is_walking = false;
        return CC_INPUT_NOTHING;
    case SDLK_v:
        return CC_INPUT_WALK;
    case SDLK_t:
        return CC_INPUT_GRAB;
    case SDLK_l:
    case SDLK_ESCAPE:
        input->is_locked = key == SDLK_l && rig->is_walking && !input->is_locked;
        return CC_INPUT_NOTHING;
    case SDLK_x:
        return CC_INPUT_WIREFRAME;
    case SDLK_b:
        return CC_INPUT_OCCLUSION;
    case SDLK_k:
        return CC_INPUT_CUT;
    case SDLK_SPACE:
        return rig->is_walking ? CC_INPUT_JUMP : CC_INPUT_PAUSE;
    case SDLK_c:
        return CC_INPUT_PRINT_CAMERA;
    default:
        return CC_INPUT_NOTHING;
    }
}

static cc_input_request handle_key(cc_input *input, const SDL_KeyboardEvent *event, double seconds)
{
    uint32_t bit = bit_of(event->keysym.scancode);
    input->is_shifted = event->keysym.mod & KMOD_SHIFT;
    if (event->type == SDL_KEYUP) {
        input->held_keys &= ~bit;
    } else if (event->keysym.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) {
        input->held_keys = 0;
    } else if (input->rig->is_walking && event->keysym.scancode == SDL_SCANCODE_E) {
        return event->repeat ? CC_INPUT_NOTHING : CC_INPUT_GRAB;
    } else if (bit) {
        apply_keys(input, bit & ~input->held_keys, TAP_SECONDS, seconds);
        if (!input->held_keys)
            input->stepped_seconds = seconds;
        input->held_keys |= bit;
    } else if (!event->repeat) {
        return run_shortcut(input, event->keysym.sym);
    }
    return CC_INPUT_NOTHING;
}

static void place_pointer(cc_input *input, int x, int y, uint32_t device)
{
    input->pointer[0] = glm_clamp_zo((float)x / input->size[0]);
    input->pointer[1] = glm_clamp_zo((float)y / input->size[1]);
    input->has_pointer = device != SDL_TOUCH_MOUSEID && !input->is_locked;
    if (input->is_locked)
        input->pointer[0] = input->pointer[1] = 0.5;
}

/* SDL also reports the first finger as a mouse. */
static void move_mouse(cc_input *input, const SDL_MouseMotionEvent *event)
{
    place_pointer(input, event->x, event->y, event->which);
    if (input->is_locked) {
        cc_rig_look_around(input->rig, -RADIANS_PER_PIXEL * event->xrel, -RADIANS_PER_PIXEL * event->yrel);
        return;
    }
    input->dragged_pixels += event->state ? abs(event->xrel) + abs(event->yrel) : 0;
    if (!event->state || input->finger_count == 2 || (!event->xrel && !event->yrel))
        return;
    double x = (double)event->xrel / input->size[1], y = (double)event->yrel / input->size[1];
    if (event->state == SDL_BUTTON_LMASK && !input->is_shifted)
        cc_rig_drag(input->rig, x, y);
    else
        cc_rig_pan(input->rig, x, y);
}

static void pinch(const cc_input *input, const double from[2], const double to[2], const double other[2],
                  double seconds)
{
    double aspect = (double)input->size[0] / input->size[1], pixel = 1.0 / input->size[1];
    double before = fmax(hypot((from[0] - other[0]) * aspect, from[1] - other[1]), pixel);
    double after = fmax(hypot((to[0] - other[0]) * aspect, to[1] - other[1]), pixel);
    double middle[2] = {(to[0] + other[0]) / 2, (to[1] + other[1]) / 2};
    cc_rig_pinch(input->rig, middle, before / after, (to[0] - from[0]) * aspect / 2, (to[1] - from[1]) / 2,
                 seconds);
}

static void handle_finger(cc_input *input, const SDL_TouchFingerEvent *event, double seconds)
{
    double point[2] = {event->x, event->y};
    int i = 0;
    while (i < input->finger_count && input->fingers[i].id != event->fingerId)
        i++;
    if (event->type == SDL_FINGERDOWN && i == input->finger_count && i < 2)
        input->fingers[input->finger_count++].id = event->fingerId;
    if (i == input->finger_count)
        return;
    if (event->type == SDL_FINGERMOTION && input->finger_count == 2)
        pinch(input, input->fingers[i].point, point, input->fingers[1 - i].point, seconds);
    memcpy(input->fingers[i].point, point, sizeof point);
    if (event->type == SDL_FINGERUP)
        input->fingers[i] = input->fingers[--input->finger_count];
}

cc_input_request cc_input_handle(cc_input *input, const SDL_Event *event, double seconds)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return handle_key(input, &event->key, seconds);
    case SDL_TEXTINPUT:
        return event->text.text[0] == '?' ? CC_INPUT_HELP : CC_INPUT_NOTHING;
    case SDL_MOUSEMOTION:
        move_mouse(input, &event->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
        place_pointer(input, event->button.x, event->button.y, event->button.which);
        if (event->button.button == SDL_BUTTON_LEFT && event->button.clicks == 2)
            cc_rig_focus(input->rig, input->pointer);
        input->dragged_pixels = 0;
        break;
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT && input->dragged_pixels <= CLICK_SLOP_PIXELS)
            return CC_INPUT_CLICK;
        break;
    case SDL_MOUSEWHEEL:
        if (event->wheel.preciseY != 0)
            cc_rig_zoom(input->rig, input->has_pointer ? input->pointer : (double[]){0.5, 0.5},
                        exp(fmin(fmax(-ZOOM_PER_NOTCH * event->wheel.preciseY, -1), 1)), seconds);
        break;
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
        handle_finger(input, &event->tfinger, seconds);
        break;
    case SDL_WINDOWEVENT: /* SDL itself releases the keys when the focus goes */
        input->has_pointer &= event->window.event != SDL_WINDOWEVENT_LEAVE;
        break;
    default:
        break;
    }
    return CC_INPUT_NOTHING;
}
