#include "sample/motion.h"

static const double longest_gap_seconds = 0.5, longest_lead_seconds = 0.5;

static void pose_of(const cc_camera *camera, cc_vec pose[3])
{
    pose[0] = camera->eye;
    pose[1] = cc_unit(cc_sub(camera->look, camera->eye));
    pose[2] = cc_unit(camera->up);
}

void cc_motion_observe(cc_motion *motion, const cc_view *view)
{
    double seconds = view->client_seconds - motion->view.client_seconds;
    bool is_next = motion->has_view && seconds > 1e-3 && seconds < longest_gap_seconds;
    cc_vec before[3], now[3];
    pose_of(&motion->view.camera, before);
    pose_of(&view->camera, now);
    motion->is_steady = is_next;
    for (int i = 0; i < 3; i++) {
        cc_vec rate = cc_scale(cc_sub(now[i], before[i]), is_next ? 1 / seconds : 0);
        double rounding = 1e-9 * cc_largest(now[i]);
        motion->is_steady &= cc_distance(rate, motion->rate[i]) <=
                             0.7 * cc_max(cc_length(rate), cc_length(motion->rate[i])) + rounding;
        motion->rate[i] = rate;
    }
    motion->view = *view;
    motion->has_view = true;
}

cc_view cc_motion_predict(const cc_motion *motion, double seconds, double clearance)
{
    if (!motion->is_steady)
        return motion->view;
    cc_view view = motion->view;
    cc_vec pose[3];
    pose_of(&view.camera, pose);
    seconds = cc_min(seconds, longest_lead_seconds);
    double advance = cc_dot(motion->rate[0], pose[1]) * seconds,
           distance = cc_distance(view.camera.eye, view.camera.look);
    view.camera.eye = cc_add_scaled(pose[0], motion->rate[0],
                                    advance > clearance / 2 ? seconds * clearance / 2 / advance : seconds);
    view.camera.look =
        cc_add_scaled(view.camera.eye, cc_add_scaled(pose[1], motion->rate[1], seconds), distance);
    view.camera.up = cc_add_scaled(pose[2], motion->rate[2], seconds);
    cc_error error;
    return cc_camera_check(&view.camera, &error) ? view : motion->view;
}
