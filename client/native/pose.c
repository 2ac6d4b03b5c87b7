#include "client/native/pose.h"

#include <stdio.h>
#include <stdlib.h>

#include "proto/words.h"

#define FARTHEST 1e60 /* the protocol's limit */

cc_pose_axes cc_pose_get_axes(const cc_wire_pose *pose)
{
    triple sight = triple_add(triple_of(pose->look), triple_of(pose->eye), -1);
    triple forward = triple_unit(sight);
    triple right = triple_unit(triple_cross(forward, triple_unit(triple_of(pose->up))));
    return (cc_pose_axes){forward, right, triple_cross(right, forward), triple_length(sight),
                          tan(pose->fov_degrees * M_PI / 360)};
}

bool cc_pose_is_usable(const cc_wire_pose *pose)
{
    for (int i = 0; i < 3; i++)
        if (fmax(fmax(fabs(pose->eye[i]), fabs(pose->look[i])), fabs(pose->up[i])) > FARTHEST)
            return false;
    cc_wire_error ignored;
    return pose->fov_degrees >= 1e-12 && cc_wire_pose_check(pose, &ignored);
}

triple cc_pose_get_ray(const cc_wire_pose *pose, const double point[2], double aspect)
{
    cc_pose_axes axes = cc_pose_get_axes(pose);
    triple ray = triple_add(axes.forward, axes.right, (2 * point[0] - 1) * axes.slope * aspect);
    return triple_scale(triple_add(ray, axes.up, (1 - 2 * point[1]) * axes.slope), axes.distance);
}

static triple rotate(triple a, triple unit_axis, double radians)
{
    triple along = triple_scale(unit_axis, triple_dot(a, unit_axis));
    triple turned = triple_add(along, triple_add(a, along, -1), cos(radians));
    return triple_add(turned, triple_cross(unit_axis, a), sin(radians));
}

cc_wire_pose cc_pose_turn(cc_wire_pose pose, triple world_up, double left, double upward, cc_pose_pivot pivot)
{
    cc_pose_axes axes = cc_pose_get_axes(&pose);
    triple pole = triple_unit(world_up);
    double pitch = atan2(triple_dot(axes.forward, pole), triple_dot(axes.up, pole));
    double limit = fmax(M_PI / 2, fabs(pitch));
    double tilt = fmin(fmax(pitch + upward, -limit), limit) - pitch;
    triple forward = rotate(rotate(axes.forward, axes.right, tilt), pole, left);
    if (pivot == CC_POSE_ABOUT_EYE)
        triple_store(triple_add(triple_of(pose.eye), forward, axes.distance), pose.look);
    else
        triple_store(triple_add(triple_of(pose.look), forward, -axes.distance), pose.eye);
    triple_store(rotate(rotate(axes.up, axes.right, tilt), pole, left), pose.up);
    return pose;
}

cc_wire_pose cc_pose_shift(cc_wire_pose pose, triple offset)
{
    triple_store(triple_add(triple_of(pose.eye), offset, 1), pose.eye);
    triple_store(triple_add(triple_of(pose.look), offset, 1), pose.look);
    return pose;
}

cc_wire_pose cc_pose_zoom(cc_wire_pose pose, triple target, double factor)
{
    triple forward = cc_pose_get_axes(&pose).forward;
    triple to_target = triple_add(target, triple_of(pose.eye), -1);
    double depth = triple_dot(to_target, forward) * factor;
    /* Any closer, and too few digits would be left to tell the eye from what it looks at. */
    double closest = fmax(triple_length(target) * 1e-11, 1e-30);
    if (factor < 1 ? depth < closest : depth > 1e30)
        return pose;
    triple eye = triple_add(target, to_target, -factor);
    triple_store(eye, pose.eye);
    triple_store(triple_add(eye, forward, depth), pose.look);
    return pose;
}

cc_wire_pose cc_pose_frame(cc_wire_pose pose, triple low, triple high, double aspect)
{
    cc_pose_axes axes = cc_pose_get_axes(&pose);
    triple centre = triple_scale(triple_add(low, high, 1), 0.5);
    double radius = triple_distance(high, low) / 2;
    double distance = (radius > 0 ? radius : 1) / sin(atan(axes.slope * fmin(aspect, 1)));
    triple_store(triple_add(centre, axes.forward, -distance), pose.eye);
    triple_store(centre, pose.look);
    return pose;
}

/* Where the value of `key`, which ends with "=", starts in the URL's fragment; or NULL. */
static const char *find_value(const char *url, const char *key)
{
    for (const char *at = strchr(url, '#'); at; at = strchr(at + 1, '&'))
        if (strncmp(at + 1, key, strlen(key)) == 0)
            return at + 1 + strlen(key);
    return NULL;
}

/* Undoes percent-encoding, which mail and chat programs may apply to commas. False if it does not fit. */
static bool decode_value(const char *value, char *out, size_t out_bytes)
{
    for (size_t size = 0; size < out_bytes; size++) {
        if (!*value || *value == '&') {
            out[size] = '\0';
            return true;
        }
        bool is_escaped = *value == '%' && strspn(value + 1, "0123456789abcdefABCDEF") >= 2;
        out[size] = is_escaped ? (char)strtol((char[]){value[1], value[2], 0}, NULL, 16) : *value;
        value += is_escaped ? 3 : 1;
    }
    return false;
}

/* A missing key is no fault. */
static bool read_numbers(const char *url, const char *key, double *numbers, int count)
{
    const char *value = find_value(url, key);
    char text[256];
    if (!value)
        return true;
    if (!decode_value(value, text, sizeof text))
        return false;
    const char *at = text;
    for (int i = 0; i < count; i++) {
        size_t size = strcspn(at, ",");
        if (!cc_word_number(at, size, &numbers[i]) || (at[size] == ',') != (i + 1 < count))
            return false;
        at += size + 1;
    }
    return true;
}

bool cc_pose_read_link(cc_wire_pose *pose, const char *url)
{
    if (!find_value(url, "eye="))
        return true;
    cc_wire_pose read = *pose;
    bool is_valid = read_numbers(url, "eye=", read.eye, 3) && read_numbers(url, "look=", read.look, 3) &&
                    read_numbers(url, "up=", read.up, 3) && read_numbers(url, "fov=", &read.fov_degrees, 1) &&
                    cc_pose_is_usable(&read);
    if (is_valid)
        *pose = read;
    return is_valid;
}

bool cc_pose_read_link_time(cc_wire_clock *clock, const char *url)
{
    double seconds = 0;
    if (!read_numbers(url, "time=", &seconds, 1) || !(seconds >= 0 && seconds <= CC_WIRE_MAX_CLOCK_SECONDS))
        return false;
    if (find_value(url, "time="))
        *clock = (cc_wire_clock){.has_seconds = true, .is_paused = true, .seconds = seconds};
    return true;
}

bool cc_pose_is_walk_link(const char *url)
{
    const char *value = find_value(url, "mode=");
    char text[sizeof "walk"];
    return value && decode_value(value, text, sizeof text) && strcmp(text, "walk") == 0;
}

void cc_pose_print_link(const cc_wire_pose *pose, cc_wire_clock clock, bool is_walking)
{
    const char *const keys[] = {"#eye", "&look", "&up"};
    const double *const vectors[] = {pose->eye, pose->look, pose->up};
    for (int i = 0; i < 3; i++)
        printf("%s=%.17g,%.17g,%.17g", keys[i], vectors[i][0], vectors[i][1], vectors[i][2]);
    printf("&fov=%.17g", pose->fov_degrees);
    if (clock.is_paused)
        printf("&time=%.17g", clock.seconds);
    puts(is_walking ? "&mode=walk" : "");
    fflush(stdout);
}

cc_wire_cut cc_pose_get_facing_cut(const cc_wire_pose *pose)
{
    triple back = triple_scale(cc_pose_get_axes(pose).forward, -1);
    return (cc_wire_cut){CC_WIRE_CUT_PLANE,
                         {back.v[0], back.v[1], back.v[2], triple_dot(back, triple_of(pose->look))}};
}
