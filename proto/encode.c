#include "proto/encode.h"

#include "proto/put.h"

enum { POSE_KEYS = 4 };

static void put_type(msgpack_packer *out, cc_wire_type type, size_t other_keys)
{
    msgpack_pack_map(out, 1 + other_keys);
    put_text(out, "type", cc_wire_text_of(cc_wire_type_names[type]));
}

static void put_pose(msgpack_packer *out, const cc_wire_pose *pose)
{
    put_numbers(out, "eye", pose->eye, 3);
    put_numbers(out, "look", pose->look, 3);
    put_numbers(out, "up", pose->up, 3);
    put_number(out, "fov", pose->fov_degrees);
}

static void put_color(msgpack_packer *out, const char *key, const uint8_t color[3])
{
    put_numbers(out, key, (double[]){color[0], color[1], color[2]}, 3);
}

static void put_settings(msgpack_packer *out, const cc_wire_settings *settings)
{
    put_type(out, CC_WIRE_SETTINGS, 7);
    put_number(out, "pixels", settings->pixels);
    put_number(out, "fovea", settings->fovea_degrees);
    put_number(out, "slope", settings->slope);
    put_flag(out, "sharpen", settings->sharpen);
    put_text(out, "mesh", cc_wire_text_of(cc_wire_mesh_mode_names[settings->mesh]));
    put_integer(out, "triangles", settings->triangles);
    put_integer(out, "memory", settings->memory_bytes);
}

static void put_camera(msgpack_packer *out, const cc_wire_camera *camera)
{
    put_type(out, CC_WIRE_CAMERA, 4 + POSE_KEYS);
    put_integer(out, "id", camera->id);
    put_number(out, "time", camera->seconds);
    put_pose(out, &camera->pose);
    put_numbers(out, "size", (double[]){camera->width, camera->height}, 2);
    put_numbers(out, "gaze", camera->gaze, 2);
}

static size_t clock_key_count(const cc_wire_clock *clock)
{
    return clock->has_seconds ? 1 + clock->is_paused : 0;
}

static void put_clock(msgpack_packer *out, const cc_wire_clock *clock)
{
    if (!clock->has_seconds)
        return;
    put_number(out, "time", clock->seconds);
    if (clock->is_paused)
        put_flag(out, "paused", true);
}

static void put_material(msgpack_packer *out, const cc_wire_material *material)
{
    msgpack_pack_map(out, 5);
    put_text(out, "name", material->name);
    put_color(out, "color", material->color);
    put_number(out, "metal", material->metal);
    put_number(out, "gloss", material->gloss);
    put_number(out, "glow", material->glow);
}

static void put_welcome(msgpack_packer *out, const cc_wire_welcome *welcome)
{
    put_type(out, CC_WIRE_WELCOME, 7 + welcome->has_duration);
    put_integer(out, "version", CC_WIRE_VERSION);
    put_text(out, "name", welcome->name);
    put_numbers(out, "up", welcome->up, 3);
    put_string(out, "camera");
    msgpack_pack_map(out, POSE_KEYS);
    put_pose(out, &welcome->camera);
    put_string(out, "bounds");
    if (welcome->has_bounds) {
        msgpack_pack_array(out, 2);
        put_bare_numbers(out, welcome->low, 3);
        put_bare_numbers(out, welcome->high, 3);
    } else {
        msgpack_pack_nil(out);
    }
    if (welcome->has_duration)
        put_number(out, "duration", welcome->duration_seconds);
    put_color(out, "background", welcome->background);
    put_string(out, "materials");
    msgpack_pack_array(out, welcome->material_count);
    for (size_t i = 0; i < welcome->material_count; i++)
        put_material(out, &welcome->materials[i]);
}

static void put_update(msgpack_packer *out, const cc_wire_update *update)
{
    put_type(out, CC_WIRE_UPDATE, (update->batch ? 4 : 3) + clock_key_count(&update->clock));
    put_integer(out, "number", update->number);
    put_integer(out, "camera", update->camera);
    put_flag(out, "finished", update->is_finished);
    put_clock(out, &update->clock);
    if (update->batch)
        put_bin(out, "batch", update->batch, update->batch_bytes);
}

static void put_visitors(msgpack_packer *out, const cc_wire_visitors *visitors)
{
    put_type(out, CC_WIRE_VISITORS, 1);
    put_string(out, "visitors");
    msgpack_pack_array(out, visitors->count);
    for (size_t i = 0; i < visitors->count; i++) {
        msgpack_pack_map(out, 2);
        put_text(out, "name", visitors->items[i].name);
        put_numbers(out, "at", visitors->items[i].at, 3);
    }
}

bool cc_wire_encode(const cc_wire_message *message, cc_wire_buffer *out)
{
    msgpack_packer writer = start_writing(out);
    switch (message->type) {
    case CC_WIRE_UNKNOWN:
        put_type(&writer, message->type, 0);
        break;
    case CC_WIRE_HELLO:
        put_type(&writer, message->type, 1 + (message->token.size > 0) + (message->name.size > 0));
        put_integer(&writer, "version", CC_WIRE_VERSION);
        if (message->token.size)
            put_text(&writer, "token", message->token);
        if (message->name.size)
            put_text(&writer, "name", message->name);
        break;
    case CC_WIRE_SETTINGS:
        put_settings(&writer, &message->settings);
        break;
    case CC_WIRE_CAMERA:
        put_camera(&writer, &message->camera);
        break;
    case CC_WIRE_CLOCK:
        put_type(&writer, message->type, clock_key_count(&message->clock));
        put_clock(&writer, &message->clock);
        break;
    case CC_WIRE_ACK:
        put_type(&writer, message->type, 1);
        put_integer(&writer, "update", message->acked_update);
        break;
    case CC_WIRE_PING:
    case CC_WIRE_PONG:
        put_type(&writer, message->type, 1);
        put_number(&writer, "time", message->ping_time);
        break;
    case CC_WIRE_WELCOME:
        put_welcome(&writer, &message->welcome);
        break;
    case CC_WIRE_UPDATE:
        put_update(&writer, &message->update);
        break;
    case CC_WIRE_NOTICE:
        put_type(&writer, message->type, 1);
        put_text(&writer, "text", message->notice);
        break;
    case CC_WIRE_VISITORS:
        put_visitors(&writer, &message->visitors);
        break;
    case CC_WIRE_ERROR:
        put_type(&writer, message->type, 2);
        put_text(&writer, "reason", message->error.reason);
        put_flag(&writer, "retry", message->error.may_retry);
        break;
    }
    return !out->has_failed;
}
