/* Cut-off and damaged models get a message, whatever assimp makes of them. */
#include "models.h"

#include <unistd.h>

/* None may fall between two top-level blocks of a .x file, which would leave a sound model. */
enum { CUTS = 15 };

static void assert_refused(const char *name, const char *bytes, size_t size, const char *cause)
{
    cc_error error = {0};
    if (cc_world_parse(name, bytes, size, NULL, &error))
        fail_msg("%zu bytes of %s were accepted", size, name);
    assert_true(strlen(error.message) > 10);
    assert_contains(error.message, cause);
}

/* Frees the content. */
static void check_cuts(const char *name, cc_bytes content)
{
    for (size_t cut = 0; cut < CUTS; cut++)
        assert_refused(name, content.items, content.count * cut / CUTS, "");
    free(content.items);
}

TEST(cut_off_models_are_refused)
{
    check_cuts("a.bvh", read_file(FIXTURES "orders.bvh"));
    check_cuts("a.x", read_file(FIXTURES "arm.x"));
    check_cuts("a.gltf", read_file(FIXTURES "hands.gltf"));
    check_cuts("a.glb", glb_of(FIXTURES "limb.gltf"));
}

TEST(cut_off_binary_directx_is_refused)
{
    if (access(SKELETONS, R_OK) != 0)
        skip();
    check_cuts("a.x", read_file(SKELETONS "x/test_cube_compressed.x"));
    check_cuts("a.x", read_file(SKELETONS "x/fromtruespace_bin32.x"));
}

TEST(damage_is_named)
{
    static const struct {
        const char *path, *sound, *damaged, *cause;
    } cases[] = {
        {FIXTURES "orders.bvh", "Frames: 3", "Frames: 2000000000", "damaged"},
        {FIXTURES "orders.bvh", "Time: 0.5", "Time: 0", "frame time"},
        {FIXTURES "orders.bvh", "Xposition", "Wposition", "Wposition"},
        {FIXTURES "arm.x", "xof", "fox", "header"},
        {FIXTURES "arm.x", "    3; 0;", "    2000000000; 0;", "damaged"},
        {FIXTURES "arm.x", "0;3;1,0,0", "30;3;1,0,0", "goes back in time"},
        {FIXTURES "hands.gltf", "\"children\": [5]", "\"children\": [4]", "damaged"},
        {FIXTURES "hands.gltf", "\"count\": 2,", "\"count\": 200,", "accessor 0"},
        {FIXTURES "hands.gltf", "\"node\": 2", "\"node\": 99", "node 99"},
        {FIXTURES "hands.gltf", "\"data:", "\"arm.x\", \"was\": \"", "may not open files"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cc_bytes sound = read_file(cases[i].path), damaged = {0};
        const char *at = strstr(sound.items, cases[i].sound);
        assert_non_null(at);
        cc_bytes_add(&damaged, sound.items, at - sound.items);
        cc_bytes_add_text(&damaged, cases[i].damaged);
        cc_bytes_add_text(&damaged, at + strlen(cases[i].sound));
        assert_refused(cases[i].path, damaged.items, damaged.count, cases[i].cause);
        free(sound.items);
        free(damaged.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_off_models_are_refused),
        cmocka_unit_test(cut_off_binary_directx_is_refused),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
