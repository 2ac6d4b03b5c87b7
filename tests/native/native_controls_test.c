/* The native viewer's camera, and the events that move it, against closed forms. */
#include "client/native/stroll.h"
#include "support/check.h"

#define assert_point(actual, x, y, z) \
    assert_near(triple_distance(triple_of(actual), (triple){{x, y, z}}), 0, 1e-9)

static const double centre[2] = {0.5, 0.5};

/* A wall at y = -1. `user` counts the calls. */
static double probe_wall(void *user, const cc_wire_pose *pose, triple ray)
{
    ++*(int *)user;
    return fmax((-1 - pose->eye[1]) / ray.v[1], 0);
}

/* Five units from the origin, where the screen is 20 wide and 10 high. */
static cc_rig make_rig(void)
{
    static int probes;
    probes = 0;
    cc_rig rig = {.aspect = 2, .probe = probe_wall, .user = &probes};
    const cc_wire_welcome world = {.up = {0, 0, 3},
                                   .camera = {{0, -5, 0}, {0, 0, 0}, {0, 0, 1}, 90},
                                   .has_bounds = true,
                                   .low = {0, 0, 0},
                                   .high = {2, 4, 4}};
    cc_rig_set_world(&rig, &world);
    cc_rig_go_home(&rig);
    return rig;
}

TEST(orbiting_turns_about_look_and_stops_at_the_pole)
{
    cc_rig rig = make_rig();
    cc_rig_drag(&rig, 0.5, 0);
    assert_point(rig.pose.eye, -5, 0, 0);
    cc_rig_drag(&rig, 0, 3);
    assert_point(rig.pose.eye, 0, 0, 5);
    assert_point(rig.pose.look, 0, 0, 0);
    assert_point(rig.pose.up, 1, 0, 0);
}

TEST(flying_turns_about_the_eye)
{
    cc_rig rig = make_rig();
    rig.is_flying = true;
    cc_rig_drag(&rig, 1, 0);
    assert_point(rig.pose.eye, 0, -5, 0);
    assert_point(rig.pose.look, -5, -5, 0);
}

TEST(zooming_heads_for_the_surface_and_never_passes_it)
{
    cc_rig rig = make_rig();
    const double point[2] = {0.75, 0.25}; /* sees (4, -1, 2) */
    cc_rig_zoom(&rig, point, 0.5, 0);
    assert_point(rig.pose.eye, 2, -3, 1);
    assert_point(rig.pose.look, 2, -1, 1);
    cc_rig_zoom(&rig, point, 0.9, 0.1);
    assert_int_equal(*(int *)rig.user, 1);
    for (int i = 0; i < 200; i++)
        cc_rig_zoom(&rig, point, 0.5, 0.2);
    assert_true(rig.pose.eye[1] < -1 && cc_pose_is_usable(&rig.pose));
    assert_point(rig.pose.eye, 4, -1, 2);
}

TEST(framing_fits_the_bounds_to_the_narrower_side)
{
    cc_rig rig = make_rig();
    cc_rig_frame_all(&rig);
    assert_point(rig.pose.eye, 1, 2 - 3 * sqrt(2), 2);
    rig.aspect = 0.75;
    cc_rig_frame_all(&rig);
    assert_point(rig.pose.eye, 1, -3, 2);
}

TEST(a_move_to_no_view_is_passed_over)
{
    cc_rig rig = make_rig();
    cc_rig_pan(&rig, NAN, 0);
    cc_rig_travel(&rig, 1e70, 0, 0);
    cc_rig_zoom(&rig, centre, 0, 0);
    assert_point(rig.pose.eye, 0, -5, 0);
}

TEST(a_link_gives_a_camera_or_changes_nothing)
{
    cc_wire_pose pose = make_rig().pose;
    assert_true(cc_pose_read_link(&pose, "host/?eye=1,1,1#token=eye&fov=10"));
    const char *const bad[] = {"#eye=1,2",   "#eye=1,2,3,4",       "#eye=",     "#eye=0,0,0",
                               "#eye=1,2,x", "#eye=1,2,3&fov=180", "#eye=1,2,%"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        if (cc_pose_read_link(&pose, bad[i]))
            fail_msg("%s was accepted", bad[i]);
    assert_point(pose.eye, 0, -5, 0);
    assert_true(cc_pose_read_link(&pose, "host/#token=a&eye=1e+1%2C-3,2&fov=45"));
    assert_point(pose.eye, 10, -3, 2);
    assert_point(pose.up, 0, 0, 1);
    assert_near(pose.fov_degrees, 45, 0);
}

static cc_input_request send_event(cc_input *input, SDL_Event event)
{
    return cc_input_handle(input, &event, 0);
}

static cc_input_request send_key(cc_input *input, uint32_t type, SDL_Keysym key)
{
    return send_event(input, (SDL_Event){.key = {.type = type, .keysym = key}});
}

TEST(the_mouse_orbits_pans_zooms_and_centres)
{
    cc_rig rig = make_rig();
    cc_input input = {&rig, .size = {200, 100}};
    send_event(&input, (SDL_Event){.motion = {SDL_MOUSEMOTION, .state = SDL_BUTTON_LMASK, .xrel = 50}});
    assert_point(rig.pose.eye, -5, 0, 0);
    send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.sym = SDLK_h});
    send_event(&input, (SDL_Event){.motion = {SDL_MOUSEMOTION, .state = SDL_BUTTON_RMASK, .x = 100, .y = 50,
                                              .xrel = 10, .yrel = 20}});
    assert_point(rig.pose.eye, -1, -5, 2);
    send_event(&input, (SDL_Event){.wheel = {SDL_MOUSEWHEEL, .preciseY = 1}});
    assert_point(rig.pose.eye, -1, -1 - 4 * exp(-0.2), 2);
    cc_rig_go_home(&rig);
    send_event(&input, (SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .clicks = 2,
                                              .x = 150, .y = 25}});
    assert_point(rig.pose.look, 4, -1, 2);
}

TEST(spreading_two_fingers_to_twice_the_span_halves_the_distance)
{
    cc_rig rig = make_rig();
    cc_input input = {&rig, .size = {200, 100}};
    send_event(&input, (SDL_Event){.tfinger = {SDL_FINGERDOWN, .fingerId = 7, .x = 0.25f, .y = 0.5f}});
    send_event(&input, (SDL_Event){.tfinger = {SDL_FINGERDOWN, .fingerId = 8, .x = 0.5f, .y = 0.5f}});
    send_event(&input, (SDL_Event){.tfinger = {SDL_FINGERMOTION, .fingerId = 8, .x = 0.75f, .y = 0.5f}});
    assert_point(rig.pose.eye, -1, -3, 0);
    send_event(&input, (SDL_Event){.tfinger = {SDL_FINGERUP, .fingerId = 7}});
    assert_int_equal(input.finger_count, 1);
}

TEST(keys_travel_while_held_and_switch_modes)
{
    cc_rig rig = make_rig();
    cc_input input = {&rig, .size = {200, 100}};
    const SDL_Keysym forward = {.scancode = SDL_SCANCODE_W};
    send_key(&input, SDL_KEYDOWN, forward);
    cc_input_step(&input, 0.1);
    send_key(&input, SDL_KEYUP, forward);
    cc_input_step(&input, 0.2);
    assert_point(rig.pose.eye, 0, -5 + 2.5 * (0.1 + 1.0 / 60), 0);
    send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.sym = SDLK_m});
    assert_true(rig.is_flying);
    assert_int_equal(send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.sym = SDLK_x}), CC_INPUT_WIREFRAME);
    assert_int_equal(send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.sym = SDLK_k}), CC_INPUT_CUT);
    assert_int_equal(send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.sym = SDLK_b}), CC_INPUT_OCCLUSION);
    assert_int_equal(send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.sym = SDLK_x, .mod = KMOD_LCTRL}),
                     CC_INPUT_NOTHING);
}

TEST(a_walker_s_keys_set_a_level_velocity_and_leave_the_eye_to_the_server)
{
    const cc_wire_gait gait = {.speed = 2, .run_speed = 6};
    cc_rig rig = make_rig();
    cc_input input = {&rig, .size = {200, 100}};
    rig.is_walking = true;
    cc_rig_look_around(&rig, 0, -2); /* straight down */
    send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.scancode = SDL_SCANCODE_W});
    send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.scancode = SDL_SCANCODE_UP});
    assert_point(cc_stroll_get_velocity(&rig, cc_input_get_pace(&input), &gait).v, 0, 2, 0);
    send_key(&input, SDL_KEYDOWN, (SDL_Keysym){.scancode = SDL_SCANCODE_A, .mod = KMOD_LSHIFT});
    assert_point(cc_stroll_get_velocity(&rig, cc_input_get_pace(&input), &gait).v, -sqrt(18), sqrt(18), 0);
    cc_input_step(&input, 0.1);
    cc_rig_zoom(&rig, centre, 0.5, 0);
    cc_rig_pan(&rig, 0.1, 0.1);
    assert_point(rig.pose.eye, 0, -5, 0);
}

TEST(space_and_e_change_meaning_while_walking_and_a_drag_is_no_click)
{
    const SDL_Keysym space = {.sym = SDLK_SPACE}, e = {.scancode = SDL_SCANCODE_E};
    const SDL_Event press = {.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT}};
    const SDL_Event release = {.button = {SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT}};
    cc_rig rig = make_rig();
    cc_input input = {&rig, .size = {200, 100}};
    assert_int_equal(send_key(&input, SDL_KEYDOWN, space), CC_INPUT_PAUSE);
    assert_int_equal(send_key(&input, SDL_KEYDOWN, e), CC_INPUT_NOTHING);
    rig.is_walking = true;
    assert_int_equal(send_key(&input, SDL_KEYDOWN, space), CC_INPUT_JUMP);
    assert_int_equal(send_key(&input, SDL_KEYDOWN, e), CC_INPUT_GRAB);
    send_event(&input, press);
    send_event(&input, (SDL_Event){.motion = {SDL_MOUSEMOTION, .state = SDL_BUTTON_LMASK, .xrel = 50}});
    assert_int_equal(send_event(&input, release), CC_INPUT_NOTHING);
    send_event(&input, press);
    assert_int_equal(send_event(&input, release), CC_INPUT_CLICK);
    assert_true(cc_pose_is_walk_link("host/#eye=1,2,3&mode=walk"));
    assert_false(cc_pose_is_walk_link("host/#mode=walker"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orbiting_turns_about_look_and_stops_at_the_pole),
        cmocka_unit_test(flying_turns_about_the_eye),
        cmocka_unit_test(zooming_heads_for_the_surface_and_never_passes_it),
        cmocka_unit_test(framing_fits_the_bounds_to_the_narrower_side),
        cmocka_unit_test(a_move_to_no_view_is_passed_over),
        cmocka_unit_test(a_link_gives_a_camera_or_changes_nothing),
        cmocka_unit_test(the_mouse_orbits_pans_zooms_and_centres),
        cmocka_unit_test(spreading_two_fingers_to_twice_the_span_halves_the_distance),
        cmocka_unit_test(keys_travel_while_held_and_switch_modes),
        cmocka_unit_test(a_walker_s_keys_set_a_level_velocity_and_leave_the_eye_to_the_server),
        cmocka_unit_test(space_and_e_change_meaning_while_walking_and_a_drag_is_no_click),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
