#include "client/native/app.h"

#include <poll.h>

#include "client/native/caption.h"
#include "client/native/feed.h"
#include "client/native/renderer.h"
#include "client/native/stroll.h"
#include "client/native/waiter.h"
#include "client/native/window.h"

enum { KEY_STEP_MS = 8 };   /* between frames while a key is held, where the screen does not set the pace */
enum { WALK_STEP_MS = 33 }; /* between steps of a walker at rest */
enum { USUAL_REFRESH_HZ = 60 };

typedef struct app {
    const cc_app_options *options;
    cc_window window;
    cc_renderer renderer;
    cc_feed feed;
    cc_rig rig;
    cc_input input;
    cc_stroll stroll;
    uint32_t size[2];    /* of the picture */
    cc_wire_cut cut;     /* the one that the key turns off and on */
    cc_wire_error fault; /* what the first welcome showed to be wrong with the command line */
    bool has_world, has_fault, is_wireframe, must_draw, must_present, is_closed, is_view_moving;
    char world_name[128];
    cc_caption caption;
    cc_inspect_options suggested; /* holds the names that the world hides */
} app;

static double now_seconds(void)
{
    return (double)uv_hrtime() * 1e-9;
}

static cc_wire_settings choose_settings(const app *a)
{
    cc_wire_settings settings = cc_view_options_settings(&a->options->view);
    /* Sharpening would erase the foveation that the wireframe is there to show. */
    settings.sharpen &= !a->is_wireframe;
    return settings;
}

static const double *find_gaze(const app *a)
{
    const cc_view_options *view = &a->options->view;
    bool follows_pointer = view->profile == CC_WIRE_DESKTOP && !a->options->is_gaze_fixed;
    return follows_pointer && a->input.has_pointer ? a->input.pointer : view->gaze;
}

static void send_view(app *a)
{
    const double *gaze = find_gaze(a);
    cc_feed_set_view(&a->feed, &(cc_feed_view){a->rig.pose, {a->size[0], a->size[1]}, {gaze[0], gaze[1]}});
}

static void take_world(void *user, const cc_wire_welcome *world)
{
    app *a = user;
    cc_wire_copy_text(a->world_name, sizeof a->world_name, world->name);
    cc_rig_set_world(&a->rig, world);
}

static void log_notice(void *user, cc_wire_text text)
{
    (void)user;
    char line[1024];
    cc_wire_copy_text(line, sizeof line, text); /* or the server could drive the terminal */
    if (line[0])
        fprintf(stderr, "conicast-view: the server says: %s\n", line);
}

static void take_held(void *user, const cc_wire_text *name)
{
    app *a = user;
    cc_stroll_set_held(&a->stroll, name);
    a->must_present = true;
}

static void show_cut(app *a, cc_wire_cut cut)
{
    a->renderer.cut = cut;
    a->must_draw = true;
    cc_feed_set_cut(&a->feed, &cut);
}

static void toggle_cut(app *a)
{
    cc_wire_cut cut = a->renderer.cut.kind ? (cc_wire_cut){0}
                      : a->cut.kind        ? a->cut
                                           : cc_pose_get_facing_cut(&a->rig.pose);
    if (cc_wire_cut_check(&cut, &(cc_wire_error){0}))
        show_cut(a, cut);
}

static void start_inspection(app *a, const cc_wire_welcome *world)
{
    const cc_inspect_options *looks = &a->options->view.looks;
    if (!looks->has_hide) {
        cc_inspect_set_hidden(&a->suggested, world->hidden, world->hidden_count);
        a->feed.inspection.hidden = a->suggested.inspection.hidden;
        a->feed.inspection.hidden_count = a->suggested.inspection.hidden_count;
    }
    a->cut = looks->inspection.cut.kind ? looks->inspection.cut : world->cut;
    show_cut(a, looks->has_cut ? looks->inspection.cut : world->cut);
}

static bool read_link(app *a, cc_wire_error *error)
{
    return cc_pose_read_link(&a->rig.pose, a->options->view.url) ||
           cc_wire_fail(
               error,
               "the URL's camera gives no view; its form is #eye=X,Y,Z&look=X,Y,Z&up=X,Y,Z&fov=DEGREES");
}

/* A reconnection keeps the camera and the cut, unless it finds another world. */
static void enter_world(void *user, const cc_wire_welcome *world)
{
    app *a = user;
    char earlier_name[sizeof a->world_name];
    memcpy(earlier_name, a->world_name, sizeof earlier_name);
    take_world(a, world);
    if (!a->has_world || strcmp(earlier_name, a->world_name) != 0) {
        cc_rig_go_home(&a->rig);
        start_inspection(a, world);
    }
    if (!a->has_world)
        a->has_fault =
            !read_link(a, &a->fault) || !cc_view_options_check(&a->options->view, world, &a->fault);
    a->has_world = true;
    a->stroll = (cc_stroll){.rig = &a->rig}; /* a new connection neither walks nor holds */
    send_view(a);
}

static double probe_surface(void *user, const cc_wire_pose *pose, triple ray)
{
    app *a = user;
    cc_gpu_scene *scene = a->feed.shown;
    cc_feed_pose(&a->feed);
    bool is_ready = scene && cc_gpu_scene_prepare(scene, pose, a->is_wireframe);
    return is_ready ? cc_renderer_probe(&a->renderer, scene, pose, ray) : 0;
}

static bool draw_picture(app *a, cc_wire_error *error)
{
    cc_feed_pose(&a->feed);
    return cc_renderer_draw(&a->renderer, a->feed.shown, &a->rig.pose, a->size, a->is_wireframe, error);
}

static bool check_fault(const app *a, cc_wire_error *error)
{
    return !a->has_fault || cc_wire_fail(error, "%s", a->fault.message);
}

static bool take_screenshot(app *a, cc_wire_error *error)
{
    memcpy(a->size, a->options->view.size, sizeof a->size);
    if (SDL_max(a->size[0], a->size[1]) > a->renderer.longest_side)
        return cc_wire_fail(error, "this GPU draws at most %u pixels a side", a->renderer.longest_side);
    while (!a->has_fault && (a->feed.state == CC_FEED_CONNECTING || a->feed.state == CC_FEED_REFINING))
        uv_run(&a->feed.loop, UV_RUN_ONCE);
    if (!check_fault(a, error))
        return false;
    if (a->feed.state != CC_FEED_FINISHED)
        return cc_wire_fail(error, "%s", a->feed.reason.message);
    return draw_picture(a, error) && cc_renderer_save(&a->renderer, a->options->screenshot, error);
}

static void handle_event(app *a, const SDL_Event *event)
{
    a->is_closed |= event->type == SDL_QUIT;
    a->must_present |= event->type == SDL_WINDOWEVENT;
    cc_input_request request = cc_input_handle(&a->input, event, now_seconds());
    if (request == CC_INPUT_WIREFRAME) {
        a->is_wireframe = !a->is_wireframe;
        a->must_draw = true;
        cc_wire_settings settings = choose_settings(a);
        cc_feed_set_settings(&a->feed, &settings);
    } else if (request == CC_INPUT_OCCLUSION) {
        a->renderer.has_occlusion = !a->renderer.has_occlusion;
        a->must_draw = true;
    } else if (request == CC_INPUT_PRINT_CAMERA && a->has_world) {
        cc_pose_print_link(&a->rig.pose, cc_feed_get_clock(&a->feed), a->rig.is_walking);
    } else if (request == CC_INPUT_CUT && a->has_world) {
        toggle_cut(a);
    } else if (request == CC_INPUT_PAUSE) {
        cc_feed_toggle_pause(&a->feed);
    } else if (request == CC_INPUT_HELP) {
        fputs(cc_input_help, stderr);
    } else {
        cc_stroll_handle(&a->stroll, cc_feed_get_client(&a->feed), &a->input, request);
    }
}

/* Returns whether the picture's size has changed. */
static bool fit_window(app *a)
{
    uint32_t size[2];
    cc_window_get_picture_size(&a->window, a->renderer.longest_side, size);
    SDL_GetWindowSize(a->window.handle, &a->input.size[0], &a->input.size[1]);
    bool is_resized = size[0] != a->size[0] || size[1] != a->size[1];
    memcpy(a->size, size, sizeof size);
    a->rig.aspect = (double)size[0] / size[1];
    return is_resized;
}

static void step_walker(app *a)
{
    cc_stroll_step(&a->stroll, cc_feed_get_client(&a->feed), cc_input_get_pace(&a->input));
}

static void follow_user(app *a)
{
    bool was_walking = a->rig.is_walking, was_locked = a->input.is_locked;
    step_walker(a); /* the time until now belongs to the keys that were held */
    for (SDL_Event event; SDL_PollEvent(&event);)
        handle_event(a, &event);
    cc_input_step(&a->input, now_seconds());
    step_walker(a);
    a->must_present |= a->rig.is_walking != was_walking;
    a->input.is_locked &= a->rig.is_walking;
    if (a->input.is_locked != was_locked && SDL_SetRelativeMouseMode(a->input.is_locked) != 0)
        a->input.is_locked = false;
    bool is_new_view = fit_window(a) || a->rig.has_moved;
    const double *gaze = find_gaze(a), *sent = a->feed.view.gaze;
    bool is_sharp_everywhere = a->feed.state == CC_FEED_FINISHED && a->feed.settings.sharpen;
    bool is_new_gaze = !is_sharp_everywhere && (gaze[0] != sent[0] || gaze[1] != sent[1]);
    if (a->has_world && (is_new_view || is_new_gaze))
        send_view(a);
    a->must_draw |= is_new_view;
    a->is_view_moving = a->rig.has_moved;
    a->rig.has_moved = false;
}

static bool refresh_window(app *a, cc_wire_error *error)
{
    if (SDL_GetWindowFlags(a->window.handle) & SDL_WINDOW_MINIMIZED)
        return true;
    if (a->feed.shown && (a->must_draw || a->feed.has_changed || cc_feed_is_playing(&a->feed))) {
        if (!draw_picture(a, error))
            return false;
        a->must_draw = a->feed.has_changed = false;
        a->must_present = true;
    }
    if (a->must_present) {
        int pixels[2];
        SDL_GL_GetDrawableSize(a->window.handle, &pixels[0], &pixels[1]);
        cc_renderer_present(&a->renderer, pixels);
        if (a->rig.is_walking || a->stroll.is_holding)
            cc_renderer_draw_crosshair(pixels, a->stroll.is_holding);
        SDL_GL_SwapWindow(a->window.handle);
        a->must_present = false;
    }
    return true;
}

/* The loop reads only a little at a turn, so a frame for each turn would starve the stream. */
static void catch_up(app *a)
{
    const double most_seconds = 0.01, start = now_seconds();
    struct pollfd loop = {.fd = uv_backend_fd(&a->feed.loop), .events = POLLIN};
    do
        uv_run(&a->feed.loop, UV_RUN_NOWAIT);
    while (poll(&loop, 1, 0) > 0 && now_seconds() - start < most_seconds);
}

static int choose_step_ms(const app *a)
{
    if (a->input.held_keys || (a->rig.is_walking && a->is_view_moving))
        return KEY_STEP_MS;
    return a->rig.is_walking ? WALK_STEP_MS : -1;
}

/* Until the next picture is due, or -1 for none. It is a little early, so that the screen can set the pace.
 */
static int choose_wait_ms(const app *a, double woken_seconds)
{
    if (!cc_feed_is_playing(&a->feed) || SDL_GetWindowFlags(a->window.handle) & SDL_WINDOW_MINIMIZED)
        return choose_step_ms(a);
    SDL_DisplayMode mode = {0};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(a->window.handle), &mode);
    double period_seconds = 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : USUAL_REFRESH_HZ);
    return (int)fmax(1000 * (woken_seconds + period_seconds - now_seconds()) - 1, 0);
}

static bool run_window(app *a, cc_wire_error *error)
{
    cc_waiter waiter;
    if (!cc_waiter_start(&waiter, &a->feed.loop, error))
        return false;
    fit_window(a);
    bool is_well = true;
    double woken_seconds = 0;
    while (is_well && !a->is_closed) {
        cc_caption_show(&a->caption, a->window.handle, a->world_name, &a->feed, &a->stroll,
                        a->renderer.draw_calls);
        cc_waiter_wait(&waiter, choose_wait_ms(a, woken_seconds));
        woken_seconds = now_seconds();
        follow_user(a);
        catch_up(a);
        is_well = check_fault(a, error) && refresh_window(a, error);
    }
    cc_waiter_stop(&waiter);
    return is_well && (a->feed.state != CC_FEED_STOPPED || cc_wire_fail(error, "%s", a->feed.reason.message));
}

bool cc_app_run(const cc_app_options *options, cc_wire_error *error)
{
    app a = {.options = options, .is_wireframe = options->is_wireframe, .must_present = true};
    a.rig = (cc_rig){.probe = probe_surface, .user = &a};
    a.rig.is_walking = cc_pose_is_walk_link(options->view.url);
    a.input.rig = a.stroll.rig = &a.rig;
    a.feed = (cc_feed){.url = options->view.url,
                       .settings = choose_settings(&a),
                       .inspection = options->view.looks.inspection,
                       .on_welcome = enter_world,
                       .on_world_change = take_world,
                       .on_notice = log_notice,
                       .on_holding = take_held,
                       .user = &a};
    if (options->has_time)
        a.feed.clock =
            (cc_wire_clock){.has_seconds = true, .is_paused = true, .seconds = options->world_seconds};
    else if (!cc_pose_read_link_time(&a.feed.clock, options->view.url))
        return cc_wire_fail(error, "the URL's time must be a number of seconds from 0 to 1e9");
    bool is_well = options->screenshot ? cc_window_open_hidden(&a.window, error)
                                       : cc_window_open(&a.window, options->view.size, error);
    is_well = is_well && cc_renderer_init(&a.renderer, error) && cc_feed_open(&a.feed, error);
    if (is_well) {
        a.renderer.has_occlusion = !options->lacks_occlusion;
        is_well = options->screenshot ? take_screenshot(&a, error) : run_window(&a, error);
        cc_feed_close(&a.feed);
    }
    cc_window_close(&a.window);
    return is_well;
}
