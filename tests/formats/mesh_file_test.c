#include "worlds.h"

#include "formats/mesh_file.h"
#include "formats/png_file.h"

#include <png.h>

/* Boxes of volume 6 and 1 in green, either side of one of volume 8 in red. Blue is not used. */
static const char boxes[] =
    "materials: {blue: {color: '#00f'}, red: {color: '#f00'}, green: {color: '#0f0'}}\n"
    "nodes:\n"
    "- {box: {size: [1, 2, 3]}, material: green, translate: [-5, 0, 0]}\n"
    "- {box: {size: [2, 2, 2]}, material: red, translate: [0, 7, 0]}\n"
    "- {box: {size: [1, 1, 1]}, material: green, translate: [5, 0, 0]}\n";

static cc_bytes export_world(const char *text, const char *path)
{
    cc_error error;
    cc_world *world = parse_world("a.yaml", text);
    cc_scene *scene = cc_scene_build(world, &error);
    assert_true(cc_mesh_can_save(path));
    if (!scene || !cc_scene_save_mesh(scene, &(cc_export_options){.box = CC_EVERYWHERE}, path, &error))
        fail_msg("%s", error.message);
    cc_scene_free(scene);
    cc_world_free(world);
    return read_file(path);
}

static uint32_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static cc_vec vector_at(const char *bytes)
{
    float xyz[3];
    memcpy(xyz, bytes, sizeof xyz);
    return cc_vec_of(xyz[0], xyz[1], xyz[2]);
}

/* A triangle's share of the enclosed volume. Its normal must agree with its winding. */
static double volume_under(const char *a, const char *b, const char *c, const char *normal)
{
    cc_vec p = vector_at(a), across = cc_cross(cc_sub(vector_at(b), p), cc_sub(vector_at(c), p));
    assert_near(cc_dot(across, vector_at(normal)), cc_length(across), 1e-5);
    return cc_dot(p, across) / 6;
}

static double volume_under_indexed(const char *vertices, size_t stride, const char *face)
{
    const char *first = vertices + stride * word_at(face);
    return volume_under(first, vertices + stride * word_at(face + 4), vertices + stride * word_at(face + 8),
                        first + 12);
}

static size_t number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtoul(strstr(text, words) + strlen(words), NULL, 10);
}

TEST(ply_holds_the_volume_of_each_material)
{
    cc_bytes file = export_world(boxes, "a.PLY");
    const char *vertices = strstr(file.items, "end_header\n") + strlen("end_header\n");
    const char *faces = vertices + 31 * number_after(file.items, "element vertex ");
    assert_ptr_equal(faces + 13 * number_after(file.items, "element face "), file.items + file.count);
    double red = 0, green = 0;
    for (const char *face = faces; face < file.items + file.count; face += 13) {
        const char *vertex = vertices + 31 * word_at(face + 1);
        bool is_red = word_at(vertex + 27) == 1;
        assert_int_equal(face[0], 3);
        assert_memory_equal(vertex + 24, is_red ? "\xff\0\0" : "\0\xff\0", 3);
        *(is_red ? &red : &green) += volume_under_indexed(vertices, 31, face + 1);
    }
    assert_near(red, 8, 1e-4);
    assert_near(green, 7, 1e-4);
    free(file.items);
}

TEST(stl_holds_the_whole_volume)
{
    cc_bytes file = export_world(boxes, "a.stl");
    assert_int_equal(file.count, 84 + 50 * word_at(file.items + 80));
    double volume = 0;
    for (const char *face = file.items + 84; face < file.items + file.count; face += 50)
        volume += volume_under(face + 12, face + 24, face + 36, face);
    assert_near(volume, 15, 1e-4);
    free(file.items);
}

/* Checks the framing, and returns the JSON chunk's root. */
static const cc_value *read_glb(const cc_bytes *file, cc_document *document)
{
    assert_memory_equal(file->items, "glTF\2\0\0", 8);
    assert_int_equal(word_at(file->items + 8), file->count);
    assert_int_equal(word_at(file->items + 12) % 4, 0);
    assert_true(
        cc_json_read((cc_text){file->items + 20, file->items + 20 + word_at(file->items + 12)}, document));
    return document->values.items;
}

static const cc_value *follow(const cc_value *root, const char *list, const cc_value *from, const char *key)
{
    return &member(root, list)->items[(size_t)member(from, key)->number];
}

static const char *data_of(const cc_value *root, const cc_value *accessor, const char *buffer)
{
    return buffer + (size_t)member(follow(root, "bufferViews", accessor, "bufferView"), "byteOffset")->number;
}

TEST(glb_has_a_primitive_for_each_used_material)
{
    cc_bytes file = export_world(boxes, "a.glb");
    cc_document document = {.error = &(cc_error){0}};
    const cc_value *root = read_glb(&file, &document),
                   *primitives = member(member(root, "meshes")->items, "primitives");
    const char *buffer = file.items + 28 + word_at(file.items + 12);
    assert_ptr_equal(buffer + word_at(buffer - 8), file.items + file.count);
    assert_int_equal(primitives->count, 2);
    for (int i = 0; i < 2; i++) {
        const cc_value *primitive = &primitives->items[i],
                       *indices = follow(root, "accessors", primitive, "indices");
        const cc_value *points = follow(root, "accessors", member(primitive, "attributes"), "POSITION");
        double volume = 0;
        for (size_t at = 0; at < (size_t)member(indices, "count")->number; at += 3)
            volume += volume_under_indexed(data_of(root, points, buffer), 24,
                                           data_of(root, indices, buffer) + 4 * at);
        assert_near(volume, i ? 7 : 8, 1e-4);
        assert_near(member(points, "max")->items[0].number, i ? 5.5 : 1, 1e-6);
        assert_string_equal(member(follow(root, "materials", primitive, "material"), "name")->text,
                            i ? "green" : "red");
    }
    /* From z up to y up is a quarter turn about -x. */
    assert_near(member(member(root, "nodes")->items, "rotation")->items[0].number, -sqrt(0.5), 1e-12);
    cc_document_free(&document);
    free(file.items);
}

TEST(an_empty_glb_has_only_its_asset)
{
    cc_bytes file = export_world("nodes: []", "empty.glb");
    cc_document document = {.error = &(cc_error){0}};
    assert_int_equal(read_glb(&file, &document)->count, 2);
    assert_int_equal(file.count, 20 + word_at(file.items + 12));
    cc_document_free(&document);
    free(file.items);
}

TEST(png_holds_the_pixels)
{
    uint8_t pixels[18], back[18];
    for (int i = 0; i < 18; i++)
        pixels[i] = 15 * i;
    cc_error error;
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(cc_png_save("a.png", pixels, 3, 2, &error) &&
                png_image_begin_read_from_file(&image, "a.png"));
    assert_true(image.width == 3 && image.height == 2 && image.format == PNG_FORMAT_RGB);
    assert_true(png_image_finish_read(&image, NULL, back, 0, NULL));
    assert_memory_equal(back, pixels, sizeof pixels);
    assert_false(cc_png_save("missing/a.png", pixels, 3, 2, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ply_holds_the_volume_of_each_material),
        cmocka_unit_test(stl_holds_the_whole_volume),
        cmocka_unit_test(glb_has_a_primitive_for_each_used_material),
        cmocka_unit_test(an_empty_glb_has_only_its_asset),
        cmocka_unit_test(png_holds_the_pixels),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
