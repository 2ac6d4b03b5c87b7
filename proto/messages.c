#include "proto/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/vector.h"

const char *const cc_wire_type_names[] = {"unknown", "hello",    "settings", "camera", "clock",
                                          "ack",     "ping",     "welcome",  "update", "pong",
                                          "notice",  "visitors", "error",    NULL};
const char *const cc_wire_mesh_mode_names[] = {"auto", "view", "patches", NULL};
const char *const cc_wire_profile_names[] = {"desktop", "uniform", "vr", NULL};
const char *const cc_wire_form_names[] = {"ball", "rod", "affine", "exact", NULL};
const char *const cc_wire_channel_names[] = {"translation", "rotation", "scale", NULL};

cc_wire_settings cc_wire_profile_settings(cc_wire_profile profile)
{
    static const cc_wire_settings profiles[] = {
        [CC_WIRE_DESKTOP] = {.fovea_degrees = 15, .slope = 0.05, .sharpen = true},
        [CC_WIRE_UNIFORM] = {.fovea_degrees = 0, .slope = 0},
        [CC_WIRE_VR] = {.fovea_degrees = 8, .slope = 0.25},
    };
    cc_wire_settings settings = profiles[profile];
    settings.pixels = 1;
    settings.triangles = 4000000;
    settings.memory_bytes = 256 << 20;
    return settings;
}

/* The length of the printable character at the start of some UTF-8, or 0. */
static size_t character_bytes(const unsigned char *bytes, size_t size)
{
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    size_t length = bytes[0] < 0x7f   ? 1
                    : bytes[0] < 0xc0 ? 0
                    : bytes[0] < 0xe0 ? 2
                    : bytes[0] < 0xf0 ? 3
                    : bytes[0] < 0xf8 ? 4
                                      : 0;
    uint32_t code = length > 1 ? bytes[0] & (0x7fU >> length) : bytes[0];
    for (size_t i = 1; i < length; i++) {
        if (i == size || (bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    return code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

void cc_wire_copy_text(char *out, size_t out_bytes, cc_wire_text text)
{
    size_t at = 0;
    while (at < (size_t)text.size) {
        size_t length = character_bytes((const unsigned char *)text.bytes + at, (size_t)text.size - at);
        if (at + (length ? length : 1) >= out_bytes)
            break;
        memcpy(out + at, length ? text.bytes + at : "?", length ? length : 1);
        at += length ? length : 1;
    }
    out[at] = '\0';
}

cc_wire_text cc_wire_text_of(const char *string)
{
    return string ? (cc_wire_text){string, (int)strlen(string)} : (cc_wire_text){"", 0};
}

bool cc_wire_pose_check(const cc_wire_pose *pose, cc_wire_error *error)
{
    double forward[3], up[3], right[3];
    for (int i = 0; i < 3; i++) {
        forward[i] = pose->look[i] - pose->eye[i];
        up[i] = pose->up[i];
        if (!isfinite(forward[i]) || !isfinite(up[i]))
            return cc_wire_fail(error, "the camera's eye, look and up must be finite");
    }
    if (!(pose->fov_degrees > 0 && pose->fov_degrees < 180))
        return cc_wire_fail(error, "the camera's fov must be above 0 and below 180, got %g",
                            pose->fov_degrees);
    if (cc_wire_normalize(forward) == 0)
        return cc_wire_fail(error, "the camera's eye is at the point that it looks at");
    cc_wire_normalize(up);
    cc_wire_cross(forward, up, right);
    if (!(cc_wire_length(right) > 1e-12))
        return cc_wire_fail(error, "the camera's up is zero or lies along its line of sight");
    return true;
}

bool cc_wire_fail(cc_wire_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}
