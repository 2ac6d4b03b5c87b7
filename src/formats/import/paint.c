#include "formats/import/paint.h"

#include <assimp/material.h>
#include <png.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

enum { MOST_TEXELS = 8192 * 8192, KEPT_SIDE = 512 };

/* Keeps a small copy, since a model may have many large textures and each shape takes one colour. */
static bool keep_texels(cc_model *model, cc_paint *paint, const uint8_t *texels, size_t width, size_t height)
{
    paint->width = width < KEPT_SIDE ? width : KEPT_SIDE;
    paint->height = height < KEPT_SIDE ? height : KEPT_SIDE;
    paint->texels = cc_model_alloc(model, (size_t)paint->width * paint->height, 3);
    for (size_t y = 0; paint->texels && y < paint->height; y++)
        for (size_t x = 0; x < paint->width; x++)
            memcpy(paint->texels + 3 * (y * paint->width + x),
                   texels + 3 * (y * height / paint->height * width + x * width / paint->width), 3);
    return paint->texels != NULL;
}

static uint8_t *allocate_texels(size_t width, size_t height)
{
    return width && height && width * height <= MOST_TEXELS ? calloc(width * height, 3) : NULL;
}

static bool decode_png(cc_model *model, const cc_bytes *file, cc_paint *paint)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, file->items, file->count))
        return false;
    image.format = PNG_FORMAT_RGB;
    uint8_t *texels = allocate_texels(image.width, image.height);
    bool ok = texels && png_image_finish_read(&image, &(png_color){200, 200, 200}, texels, 0, NULL) &&
              keep_texels(model, paint, texels, image.width, image.height);
    png_image_free(&image);
    free(texels);
    return ok;
}

static void leave_jpeg(j_common_ptr reader)
{
    longjmp(*(jmp_buf *)reader->client_data, 1);
}

static bool decode_jpeg(cc_model *model, const cc_bytes *file, cc_paint *paint)
{
    jmp_buf failure;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct reader = {.err = jpeg_std_error(&errors), .client_data = &failure};
    uint8_t *volatile texels = NULL;
    errors.error_exit = leave_jpeg;
    if (setjmp(failure) == 0) {
        jpeg_create_decompress(&reader);
        jpeg_mem_src(&reader, (const uint8_t *)file->items, file->count);
        jpeg_read_header(&reader, TRUE);
        reader.out_color_space = JCS_RGB;
        jpeg_start_decompress(&reader);
        texels = allocate_texels(reader.output_width, reader.output_height);
        while (texels && reader.output_scanline < reader.output_height)
            jpeg_read_scanlines(
                &reader, &(JSAMPROW){texels + (size_t)3 * reader.output_width * reader.output_scanline}, 1);
        if (texels)
            keep_texels(model, paint, texels, reader.output_width, reader.output_height);
    }
    jpeg_destroy_decompress(&reader);
    free(texels);
    return paint->texels != NULL;
}

static void read_texture(cc_model *model, const struct aiScene *scene, const char *name, cc_paint *paint)
{
    size_t index = *name == '*' ? strtoul(name + 1, NULL, 10) : CC_NONE;
    const struct aiTexture *held = index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    cc_bytes file = {0};
    cc_error cause, warning;
    if (held)
        file = (cc_bytes){.items = (char *)held->pcData, .count = held->mWidth};
    bool ok = (held || cc_model_read_file(model, name, &file, &cause)) &&
              (decode_png(model, &file, paint) || decode_jpeg(model, &file, paint) ||
               cc_fail(&cause, "\"%.100s\" is not a sound PNG or JPEG picture", name));
    if (!held)
        free(file.items);
    if (!ok) {
        cc_fail(&warning, "skipped a texture: %.200s", cause.message);
        cc_model_report("warning", &warning);
    }
}

static cc_vec color_of(struct aiColor4D given, bool is_linear)
{
    cc_vec color = cc_vec_of(given.r, given.g, given.b);
    for (int i = 0; i < 3; i++) {
        double level = cc_clamp(color.at[i], 0, 1);
        color.at[i] = !is_linear          ? level
                      : level < 0.0031308 ? 12.92 * level
                                          : 1.055 * pow(level, 1 / 2.4) - 0.055;
    }
    return color;
}

static double share_of(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                       float absent)
{
    aiGetMaterialFloatArray(material, key, type, index, &absent, NULL);
    return cc_clamp(absent, 0, 1);
}

bool cc_paint_read(cc_model *model, const struct aiScene *scene, const struct aiMaterial *material,
                   cc_paint *paint)
{
    bool is_gltf = model->format >= CC_MODEL_GLTF;
    struct aiColor4D diffuse = {0.8F, 0.8F, 0.8F, 1};
    struct aiString name = {0}, texture = {0};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    *paint = (cc_paint){
        .look = CC_DEFAULT_MATERIAL, .color = color_of(diffuse, is_gltf), .has_linear_vertices = is_gltf};
    /* Factors that a texture scales say little by themselves, and the default is a wholly rough metal. */
    double roughness = share_of(material, AI_MATKEY_ROUGHNESS_FACTOR, 1);
    if (roughness < 1 && aiGetMaterialTextureCount(material, aiTextureType_METALNESS) == 0) {
        paint->look.gloss = cc_round_beside(1 - roughness, 1, 3);
        paint->look.metal = cc_round_beside(share_of(material, AI_MATKEY_METALLIC_FACTOR, 0), 1, 3);
    }
    if (aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &texture, NULL, &paint->uv_set, NULL, NULL,
                             NULL, NULL) == aiReturn_SUCCESS &&
        paint->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS)
        read_texture(model, scene, texture.data, paint);
    paint->look.name = cc_model_print(model, "%s", name.length ? name.data : "paint");
    return paint->look.name != NULL;
}

static cc_vec tinted(cc_vec a, cc_vec b)
{
    return cc_vec_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

static size_t wrapped(double place, uint32_t size)
{
    return (size_t)cc_clamp((place - floor(place)) * size, 0, size - 1);
}

cc_vec cc_paint_at(const cc_paint *paint, const struct aiMesh *mesh, const unsigned corners[3], cc_vec shares)
{
    const struct aiVector3D *places = paint->texels ? mesh->mTextureCoords[paint->uv_set] : NULL;
    cc_vec color = paint->color, tint = {{0}}, place = {{0}};
    for (int i = 0; i < 3; i++) {
        if (mesh->mColors[0])
            tint = cc_add_scaled(tint, color_of(mesh->mColors[0][corners[i]], paint->has_linear_vertices),
                                 shares.at[i]);
        if (places)
            place = cc_add_scaled(place, cc_assimp_vec(places[corners[i]]), shares.at[i]);
    }
    if (mesh->mColors[0]) /* in DirectX they replace the material's colour */
        color = paint->has_linear_vertices ? tinted(color, tint) : tint;
    if (!places)
        return color;
    const uint8_t *texel = paint->texels + 3 * (wrapped(1 - place.y, paint->height) * paint->width +
                                                wrapped(place.x, paint->width));
    return tinted(color, cc_scale(cc_vec_of(texel[0], texel[1], texel[2]), 1.0 / 255));
}

cc_material cc_paint_material(cc_material look, cc_vec color)
{
    for (int i = 0; i < 3; i++)
        look.color[i] = (uint8_t)lround(255 * cc_clamp(color.at[i], 0, 1));
    return look;
}
