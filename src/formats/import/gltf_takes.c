/* glTF's animations, read from their accessors. */
#include "formats/import/gltf.h"

#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* Elements within a buffer. */
typedef struct span {
    const uint8_t *start;
    size_t type, number_bytes, stride;
} span;

typedef struct elements {
    cc_value4 *items;
    size_t count;
} elements;

/* `owner` has the keys bufferView and byteOffset. False unless all the elements lie within the view. */
static bool find_span(const cc_gltf *gltf, const cc_value *owner, size_t type, size_t width, size_t count,
                      span *out)
{
    const cc_value *view =
        cc_gltf_item(cc_gltf_member(gltf->root, "bufferViews"), cc_gltf_whole(owner, "bufferView", CC_NONE));
    size_t index = cc_gltf_whole(view, "buffer", CC_NONE);
    if (index >= cc_gltf_count(cc_gltf_member(gltf->root, "buffers")) || type < BYTE || type > FLOAT ||
        !count)
        return false;
    cc_text buffer = gltf->buffers[index];
    size_t number_bytes = type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
    size_t stride = cc_gltf_whole(view, "byteStride", width * number_bytes);
    size_t view_start = cc_gltf_whole(view, "byteOffset", 0),
           view_size = cc_gltf_whole(view, "byteLength", 0);
    size_t offset = cc_gltf_whole(owner, "byteOffset", 0);
    if (stride > 252 || view_start + view_size > (size_t)(buffer.end - buffer.start) ||
        offset + (count - 1) * stride + width * number_bytes > view_size)
        return false;
    *out = (span){(const uint8_t *)buffer.start + view_start + offset, type, number_bytes, stride};
    return true;
}

static uint32_t bits_at(const span *from, size_t element, size_t number)
{
    const uint8_t *at = from->start + element * from->stride + number * from->number_bytes;
    uint32_t bits = 0;
    for (size_t i = 0; i < from->number_bytes; i++)
        bits |= (uint32_t)at[i] << 8 * i;
    return bits;
}

/* In an animation, whole numbers always stand for fractions. */
static cc_value4 element_at(const span *from, size_t element, size_t width)
{
    cc_value4 value = {{0}};
    for (size_t i = 0; i < width; i++) {
        union {
            uint32_t bits;
            float real;
        } number = {bits_at(from, element, i)};
        value.at[i] = from->type == FLOAT   ? number.real
                      : from->type == BYTE  ? cc_max((int8_t)number.bits / 127.0, -1)
                      : from->type == SHORT ? cc_max((int16_t)number.bits / 32767.0, -1)
                                            : number.bits / (ldexp(1, 8 * (int)from->number_bytes) - 1);
    }
    return value;
}

static bool apply_sparse(const cc_gltf *gltf, const cc_value *sparse, size_t type, size_t width,
                         elements *out)
{
    const cc_value *indices = cc_gltf_member(sparse, "indices");
    size_t count = cc_gltf_whole(sparse, "count", 0);
    span places, values;
    if (!find_span(gltf, indices, cc_gltf_whole(indices, "componentType", 0), 1, count, &places) ||
        !find_span(gltf, cc_gltf_member(sparse, "values"), type, width, count, &values))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t place = bits_at(&places, i, 0);
        if (place >= out->count)
            return false;
        out->items[place] = element_at(&values, i, width);
    }
    return true;
}

static bool read_accessor(cc_gltf *gltf, size_t index, size_t width, elements *out)
{
    const cc_value *accessor = cc_gltf_item(cc_gltf_member(gltf->root, "accessors"), index);
    const cc_value *sparse = cc_gltf_member(accessor, "sparse");
    const char *shape = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : "VEC4";
    size_t type = cc_gltf_whole(accessor, "componentType", 0);
    out->count = cc_gltf_whole(accessor, "count", 0);
    if (strcmp(cc_gltf_text(accessor, "type"), shape) != 0 || out->count == 0)
        return cc_fail(gltf->model->error, "an animation needs accessor %zu to be a list of %s", index,
                       shape);
    span from = {0};
    bool ok =
        !cc_gltf_member(accessor, "bufferView") || find_span(gltf, accessor, type, width, out->count, &from);
    if (ok && !(out->items = cc_model_alloc(gltf->model, out->count, sizeof *out->items)))
        return false;
    for (size_t i = 0; ok && from.start && i < out->count; i++)
        out->items[i] = element_at(&from, i, width);
    return (ok && (!sparse || apply_sparse(gltf, sparse, type, width, out))) ||
           cc_fail(gltf->model->error, "accessor %zu does not lie within its buffer", index);
}

static bool read_sampler(cc_gltf *gltf, const cc_value *sampler, cc_keys *keys)
{
    const char *mode = cc_gltf_text(sampler, "interpolation");
    bool is_cubic = strcmp(mode, "CUBICSPLINE") == 0;
    keys->interpolation = is_cubic ? CC_CUBIC : strcmp(mode, "STEP") == 0 ? CC_STEPWISE : CC_LINEAR;
    elements input = {0}, output = {0};
    if (!sampler)
        return cc_fail(gltf->model->error, "an animation's channel has no sampler");
    if (!read_accessor(gltf, cc_gltf_whole(sampler, "input", CC_NONE), 1, &input) ||
        !read_accessor(gltf, cc_gltf_whole(sampler, "output", CC_NONE), keys->channel == CC_ROTATION ? 4 : 3,
                       &output))
        return false;
    if (!input.items || !output.items || output.count != input.count * (is_cubic ? 3 : 1))
        return cc_fail(gltf->model->error, "an animation has %zu values for %zu times", output.count,
                       input.count);
    keys->count = input.count;
    keys->values = output.items;
    if (!(keys->times = cc_model_alloc(gltf->model, keys->count, sizeof *keys->times)) ||
        (is_cubic &&
         !(keys->tangents = cc_model_alloc(gltf->model, 2 * keys->count, sizeof *keys->tangents))))
        return false;
    for (size_t i = 0; i < keys->count; i++) {
        keys->times[i] = input.items[i].at[0];
        if (is_cubic) {
            keys->tangents[2 * i] = output.items[3 * i];
            keys->tangents[2 * i + 1] = output.items[3 * i + 2];
            keys->values[i] = output.items[3 * i + 1];
        }
    }
    return true;
}

static bool read_channel(cc_gltf *gltf, const cc_value *animation, const cc_value *channel, cc_take *take)
{
    static const char *const paths[CC_CHANNELS] = {"translation", "rotation", "scale"};
    const cc_value *target = cc_gltf_member(channel, "target");
    size_t node = cc_gltf_whole(target, "node", CC_NONE);
    cc_keys keys = {.channel = CC_TRANSLATION};
    while (keys.channel < CC_CHANNELS && strcmp(cc_gltf_text(target, "path"), paths[keys.channel]) != 0)
        keys.channel++;
    if (keys.channel == CC_CHANNELS || node == CC_NONE) {
        cc_error warning;
        cc_fail(&warning, "skipped an animation of \"%.40s\": only frames move",
                cc_gltf_text(target, "path"));
        cc_model_report("warning", &warning);
        return true;
    }
    if (node >= cc_gltf_count(cc_gltf_member(gltf->root, "nodes")))
        return cc_fail(gltf->model->error, "an animation moves node %zu, which does not exist", node);
    if ((keys.bone = gltf->bone_of_node[node]) == CC_NONE)
        return true;
    const cc_value *sampler =
        cc_gltf_item(cc_gltf_member(animation, "samplers"), cc_gltf_whole(channel, "sampler", CC_NONE));
    return read_sampler(gltf, sampler, &keys) &&
           (cc_list_push(&take->tracks, keys) || cc_fail_memory(gltf->model->error));
}

bool cc_gltf_read_takes(cc_gltf *gltf)
{
    const cc_value *animations = cc_gltf_member(gltf->root, "animations");
    for (size_t i = 0; i < cc_gltf_count(animations); i++) {
        const cc_value *animation = cc_gltf_item(animations, i),
                       *channels = cc_gltf_member(animation, "channels");
        if (!cc_list_push(&gltf->model->takes, (cc_take){.name = cc_gltf_text(animation, "name")}))
            return cc_fail_memory(gltf->model->error);
        for (size_t j = 0; j < cc_gltf_count(channels); j++)
            if (!read_channel(gltf, animation, cc_gltf_item(channels, j), &gltf->model->takes.items[i]))
                return false;
    }
    return true;
}
