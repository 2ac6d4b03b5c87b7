#include "formats/import/gltf.h"

#include <stdlib.h>
#include <string.h>

const cc_value *cc_gltf_member(const cc_value *map, const char *key)
{
    for (uint32_t i = 0; map && map->kind == CC_VALUE_MAP && i < map->count; i += 2)
        if (strcmp(map->items[i].text, key) == 0)
            return &map->items[i + 1];
    return NULL;
}

size_t cc_gltf_count(const cc_value *list)
{
    return list && list->kind == CC_VALUE_LIST ? list->count : 0;
}

const cc_value *cc_gltf_item(const cc_value *list, size_t index)
{
    return index < cc_gltf_count(list) ? &list->items[index] : NULL;
}

const char *cc_gltf_text(const cc_value *map, const char *key)
{
    const cc_value *value = cc_gltf_member(map, key);
    return value && cc_value_has_text(value) ? value->text : "";
}

size_t cc_gltf_whole(const cc_value *map, const char *key, size_t absent)
{
    const cc_value *value = cc_gltf_member(map, key);
    if (!value || value->kind != CC_VALUE_NUMBER)
        return absent;
    return value->number >= 0 && value->number < CC_NONE ? (size_t)value->number : CC_NONE;
}

static size_t word_at(const char *at)
{
    const uint8_t *bytes = (const uint8_t *)at;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static bool split_glb(cc_model *model, cc_text *json, cc_text *binary)
{
    enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };
    const char *start = model->content.items, *at = start + HEADER_BYTES;
    size_t size = model->content.count;
    if (size < HEADER_BYTES + CHUNK_HEADER_BYTES || memcmp(start, "glTF", 4) != 0)
        return cc_fail(model->error, "the file is cut off or is not GLB: it lacks the header");
    if (word_at(start + 8) > size)
        return cc_fail(model->error, "the file is cut off: it has %zu of its %zu bytes", size,
                       word_at(start + 8));
    cc_text *chunks[] = {json, binary};
    for (int i = 0; i < 2 && start + size - at >= CHUNK_HEADER_BYTES; i++) {
        size_t length = word_at(at);
        at += CHUNK_HEADER_BYTES;
        if (length > (size_t)(start + size - at))
            return cc_fail(model->error, "the file is damaged: chunk %d runs past its end", i + 1);
        *chunks[i] = (cc_text){at, at + length};
        at += length;
    }
    return true;
}

static void decode_base64(const char *text, cc_bytes *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0, bit_count = 0;
    for (const char *digit; *text && (digit = strchr(digits, *text)); text++) {
        bits = bits << 6 | (uint32_t)(digit - digits);
        if ((bit_count += 6) >= 8)
            cc_bytes_add(out, &(uint8_t){(uint8_t)(bits >> (bit_count -= 8))}, 1);
    }
}

static bool read_buffer(cc_gltf *gltf, const cc_value *buffer, size_t index, cc_text binary)
{
    cc_error *error = gltf->model->error;
    const char *uri = cc_gltf_text(buffer, "uri"), *comma = strchr(uri, ',');
    cc_bytes bytes = {0};
    if (comma && cc_starts_with_word(uri, "data:"))
        decode_base64(comma + 1, &bytes);
    else if (*uri && !cc_model_read_file(gltf->model, uri, &bytes, error))
        return false;
    if (bytes.is_short)
        return cc_fail_memory(error);
    cc_text content = bytes.items ? (cc_text){bytes.items, bytes.items + bytes.count}
                      : *uri      ? (cc_text){0}
                                  : binary;
    gltf->buffers[index] = content;
    size_t size = content.end - content.start, wanted = cc_gltf_whole(buffer, "byteLength", 0);
    return size >= wanted || cc_fail(error, "buffer %zu (\"%.40s\") is cut off: it has %zu of its %zu bytes",
                                     index, *uri ? uri : "binary chunk", size, wanted);
}

/* Spoils the keys in place, which keeps every offset in a GLB file. The JSON is known to be well formed. */
static void hide_from_assimp(char *at, const char *end)
{
    bool is_in_nodes = false;
    for (int depth = 0; at < end; at++) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (*at != '"')
            continue;
        char *text = ++at;
        while (*at != '"')
            at += *at == '\\' ? 2 : 1;
        if (at[1 + strspn(at + 1, " \t\r\n")] != ':')
            continue;
        if (depth == 1)
            is_in_nodes = strncmp(text, "nodes\"", 6) == 0;
        if ((depth == 1 && strncmp(text, "animations\"", 11) == 0) ||
            (depth == 3 && is_in_nodes && strncmp(text, "name\"", 5) == 0))
            *text = '_';
    }
}

bool cc_gltf_open(cc_model *model, cc_gltf *gltf)
{
    *gltf = (cc_gltf){.model = model, .document = {.error = model->error}};
    char *content = model->content.items;
    cc_text json = {content, content + model->content.count}, binary = {0};
    if ((model->format == CC_MODEL_GLB && !split_glb(model, &json, &binary)) ||
        !cc_json_read(json, &gltf->document))
        return false;
    gltf->root = gltf->document.values.items;
    if (*cc_gltf_text(cc_gltf_member(gltf->root, "asset"), "version") != '2')
        return cc_fail(model->error, "only glTF 2 can be read, and asset.version does not say 2");
    const cc_value *buffers = cc_gltf_member(gltf->root, "buffers");
    size_t node_count = cc_gltf_count(cc_gltf_member(gltf->root, "nodes"));
    gltf->buffers = cc_model_alloc(model, cc_gltf_count(buffers), sizeof *gltf->buffers);
    gltf->bone_of_node = cc_model_alloc(model, node_count, sizeof *gltf->bone_of_node);
    if (!gltf->buffers || !gltf->bone_of_node)
        return false;
    memset(gltf->bone_of_node, 0xff, node_count * sizeof *gltf->bone_of_node);
    for (size_t i = 0; i < cc_gltf_count(buffers); i++)
        if (!read_buffer(gltf, cc_gltf_item(buffers, i), i, binary))
            return false;
    hide_from_assimp(content + (json.start - content), json.end);
    if (!binary
             .start) { /* assimp takes a GLB file's first buffer for its binary chunk, even if it has none */
        model->format = CC_MODEL_GLTF;
        model->content.count = json.end - json.start;
        memmove(content, json.start, model->content.count);
    }
    return true;
}

bool cc_gltf_name_bone(cc_gltf *gltf, const char *read_name, const char **name)
{
    /* Versions of assimp write "nodes[3]" or "nodes_3". */
    size_t index =
        strncmp(read_name, "nodes", 5) == 0 && read_name[5] ? strtoul(read_name + 6, NULL, 10) : CC_NONE;
    const cc_value *node = cc_gltf_item(cc_gltf_member(gltf->root, "nodes"), index);
    *name = NULL;
    if (!node)
        return true;
    if (gltf->bone_of_node[index] != CC_NONE)
        return cc_fail(gltf->model->error, "node %zu has more than one parent", index);
    gltf->bone_of_node[index] = gltf->model->bones.count;
    const char *given = cc_gltf_text(node, "name");
    *name =
        *given ? cc_model_print(gltf->model, "%s", given) : cc_model_print(gltf->model, "nodes[%zu]", index);
    return *name != NULL;
}
