/* Keeps the schema and the manual in step with the reader. */
#include "worlds.h"

#include "formats/keys.h"

static const cc_value *property(const cc_value *schema, const char *key)
{
    return member(member(schema, "properties"), key);
}

static void check_keys(const cc_value *schema, const char *const *keys, const char *manual)
{
    size_t count = 0;
    for (; keys[count]; count++) {
        assert_true(member(property(schema, keys[count]), "description")->count > 0);
        assert_contains(manual, keys[count]);
    }
    assert_int_equal(member(schema, "properties")->count, 2 * count);
    assert_false(member(schema, "additionalProperties")->flag);
}

TEST(the_schema_and_the_manual_have_the_readers_keys)
{
    cc_bytes text = read_file(SOURCE_DIR "/docs/world.schema.json"),
             manual = read_file(SOURCE_DIR "/docs/worlds.md");
    cc_error error;
    cc_document document = {.error = &error};
    assert_true(cc_json_read((cc_text){text.items, text.items + text.count}, &document));
    const cc_value *world = document.values.items, *definitions = member(world, "definitions");
    const cc_value *node = member(definitions, "node");
    check_keys(world, cc_world_keys, manual.items);
    check_keys(property(world, "camera"), cc_camera_keys, manual.items);
    check_keys(property(world, "avatars"), cc_avatars_keys, manual.items);
    check_keys(member(definitions, "material"), cc_material_keys, manual.items);
    check_keys(node, cc_node_keys, manual.items);
    check_keys(property(node, "clip"), cc_clip_keys, manual.items);
    check_keys(property(node, "molecule"), cc_molecule_keys, manual.items);
    check_keys(property(node, "patch"), cc_patch_keys, manual.items);
    check_keys(property(node, "quadric"), cc_quadric_keys, manual.items);
    check_keys(property(node, "triangles"), cc_triangles_keys, manual.items);
    check_keys(property(world, "cut"), cc_cut_keys, manual.items);
    check_keys(property(node, "lattice"), cc_lattice_key_names, manual.items);
    check_keys(property(node, "torus"), cc_sized_shapes[CC_KEY_TORUS].keys, manual.items);
    for (int shape = CC_KEY_SPHERE; shape <= CC_KEY_PLANE; shape++)
        check_keys(property(node, cc_node_keys[shape]), cc_sized_shapes[shape].keys, manual.items);
    free(manual.items);
    manual = read_file(SOURCE_DIR "/docs/animation.md");
    check_keys(member(definitions, "clip"), cc_motion_keys, manual.items);
    check_keys(member(definitions, "tracks"), cc_channel_keys, manual.items);
    check_keys(member(definitions, "overrides"), cc_channel_keys, manual.items);
    check_keys(member(definitions, "track"), cc_track_keys, manual.items);
    check_keys(member(definitions, "play"), cc_play_keys, manual.items);
    check_keys(member(definitions, "from"), cc_from_keys, manual.items);
    cc_document_free(&document);
    free(text.items);
    free(manual.items);
}

/* Examples that need other files are fenced as "yml", and left out. */
static void check_examples_load(const char *path)
{
    cc_bytes manual = read_file(path);
    int examples = 0;
    for (const char *at = manual.items; (at = strstr(at, "```yaml")); examples++) {
        cc_error error;
        at += strlen("```yaml");
        cc_world_free(expect_world(cc_world_parse("a.yaml", at, strcspn(at, "`"), NULL, &error), &error));
    }
    assert_true(examples > 0);
    free(manual.items);
}

TEST(the_manuals_examples_load)
{
    check_examples_load(SOURCE_DIR "/docs/worlds.md");
    check_examples_load(SOURCE_DIR "/docs/animation.md");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_and_the_manual_have_the_readers_keys),
        cmocka_unit_test(the_manuals_examples_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
