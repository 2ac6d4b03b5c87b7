/* Worlds as earlier releases stored them, and as later ones may. */
#include <stdio.h>
#include <stdlib.h>

#include "api/engine.h"
#include "formats/formats.h"
#include "formats/keys.h"
#include "frozen.h"

static const char *const forms[] = {FROZEN "1/world.yaml", FROZEN "1/world.json", FROZEN "1/world.ccw"};

#define MISS INFINITY

/* The z at which a ray down through (x, y) meets each exhibit, one second in. Many rest on 3, 4, 5. */
static const struct {
    double x, y, z;
} heights[] = {
    {1.2, 0, 1.6},
    {21.2, 0, 2.4},
    {20, 0.8, 1.8},
    {40.9, 1.9, 3},
    {41.1, 0, MISS},
    {60.6, 1.9, 0.8},
    {81.25, 0, 1},
    {100.6, 0, 1.8},
    {121, 0, 1},     /* z = 2 - r^2 */
    {143, 2, -0.5},  /* r^2 = 9 + 16 z^2 */
    {163.6, 0, 0.4}, /* the tube is half as high as wide */
    {180.6, 0, 0.8},
    {201, 0.5, 1}, /* 3 z^2 + 0.05 z - 3.05 = 0 */
    {221, 1, 0.75},
    {240.36, 0.48, -0.8}, /* the patch is gone, and the underside shows */
    {239.64, 0.48, 0.8},
    {260.6, 0, -0.8},
    {280, 0, 0.5},
    {283.6, 0, 0.8},
    {301, 0, 1},
    {299, 0, MISS},
    {301, 1.5, MISS},
    {321.9, 0, 3},
    {340, 0, 3}, /* about x first, which takes y to z */
    {360.6, 0, 0.8},
    {361.5, 0, MISS},
    {364, 0, 1},     /* the cell cuts off its fill */
    {379, 1.5, 0.5}, /* the first row has the highest y */
    {381, 1.5, MISS},
    {379, -1.5, 1.5},
    {383, 1.5, 1.5},
    {400, 2, 4.5},
    {402, 0, MISS},
    {420, 0, 2.4},
    {440, 0, 5.7}, /* Bondi's radius of carbon is 1.7 */
    {460, 0, 3},
    {480, 0, 4},                    /* 1.5 - 2 * 2 is 1.5 in a loop of 4 */
    {500, 0, 5},                    /* held at the end */
    {520, 0, 5.5},                  /* half way from 7 to 2 */
    {540, 0, 2.5},                  /* Hermite's midpoint: (1 + 3) / 2 + 2 * 2 / 8 */
    {560, 1.7320508075688772, 1.5}, /* turned by 30 degrees */
    {580, 0, 5},
    {600, 0, 0.5},
};

TEST(every_exhibit_has_the_height_that_was_worked_out_for_it)
{
    for (size_t form = 0; form < COUNT(forms); form++) {
        cc_engine_error error;
        cc_engine_world *world = cc_engine_load(forms[form], &error);
        cc_engine_thing *all = world ? cc_engine_find(world, NULL, 1, &error) : NULL;
        if (!all)
            fail_msg("%s:%u: %s", forms[form], error.line, error.message);
        for (size_t i = 0; i < COUNT(heights); i++) {
            cc_engine_answer answer;
            assert_true(
                cc_engine_ray(all, XYZ(heights[i].x, heights[i].y, 20), XYZ(0, 0, -1), &answer, NULL));
            double z = answer.is_hit ? answer.point[2] : MISS;
            if (z != heights[i].z && !(fabs(z - heights[i].z) < 1e-6))
                fail_msg("%s: z is %.9g at (%g, %g), not %g", forms[form], z, heights[i].x, heights[i].y,
                         heights[i].z);
        }
        cc_engine_thing_free(all);
        cc_engine_free(world);
    }
}

static const cc_material *material_named(const cc_world *world, const char *name)
{
    for (size_t i = 0; i < world->material_count; i++)
        if (!strcmp(world->materials[i].name, name))
            return &world->materials[i];
    fail_msg("there is no material called %s", name);
    abort();
}

static void check_settings(const cc_world *world)
{
    assert_string_equal(world->name, "Musée 🏛");
    assert_point(world->up.at, XYZ(0, 1, 0), 0);
    assert_near(world->gravity, 3.71, 0);
    assert_memory_equal(world->background, "\x11\x22\x33", 3);
    assert_point(world->camera.eye.at, XYZ(4, -3, 2), 0);
    assert_point(world->camera.look.at, XYZ(0, 0, 1), 0);
    assert_point(world->camera.up.at, XYZ(1, 0, 0), 0);
    assert_near(world->camera.fov_degrees, 30, 0);
    assert_string_equal(cc_cutaway_name(world->first_cut.kind), "wedge");
    assert_memory_equal(world->first_cut.numbers, XYZ(1, 0, 0, 2, 0, -1, 0, 3), 8 * sizeof(double));
    assert_string_equal(world->parts[world->avatars->part].name, "pin");
    assert_string_equal(world->clips[world->avatars->walk].name, "rise");
    assert_near(world->avatars->eye_height, 1.25, 0);
    assert_point(world->avatars->facing.at, XYZ(1, 0, 0), 0);
}

static void check_materials(const cc_world *world)
{
    const cc_material *steel = material_named(world, "steel"), *water = material_named(world, "water");
    assert_ptr_equal(&world->materials[world->nodes.items[0].material], steel);
    assert_memory_equal(steel->color, "\x9a\xa4\xad", 3);
    assert_point(XYZ(steel->metal, steel->gloss, steel->glow), XYZ(1, 0.75, 0.125), 0);
    assert_true(steel->id == 26 && !steel->starts_hidden && !water->has_id && water->starts_hidden);
    assert_memory_equal(water->color, "\xc8\xc8\xc8", 3);
    assert_point(XYZ(water->metal, water->gloss, water->glow), XYZ(0, 0.3, 0), 0);
    material_named(world, "atom/chain A");
}

static void check_nodes(const cc_node *nodes)
{
    assert_string_equal(nodes[0].name, "globe");
    assert_int_equal(nodes[18].cells.items[0].id, 4);
    assert_string_equal(nodes[18].cells.items[0].node.name, "core");
    assert_int_equal(nodes[19].lattice->id, 7);
    const cc_body_keys *given = nodes[30].body, *plain = nodes[32].body;
    assert_point(XYZ(given->density, given->friction, given->bounce), XYZ(2, 1.5, 0.625), 0);
    assert_point(given->velocity.at, XYZ(1, 2, 3), 0);
    assert_point(given->spin_degrees.at, XYZ(0, 0, 90), 0);
    assert_near(nodes[31].body->mass, 3, 0);
    assert_point(XYZ(plain->density, plain->friction, plain->bounce), XYZ(1000, 0.5, 0.2), 0);
}

TEST(what_no_ray_shows_is_read_as_written_with_the_same_defaults)
{
    for (size_t form = 0; form < COUNT(forms); form++) {
        cc_world *world = cc_world_load(forms[form], NULL, &(cc_error){0});
        assert_non_null(world);
        assert_int_equal(world->nodes.count, 33);
        check_settings(world);
        check_materials(world);
        check_nodes(world->nodes.items);
        cc_world_free(world);
    }
}

TEST(a_frozen_world_has_every_key_that_is_read)
{
    const char *const *const tables[] = {
        cc_world_keys,     cc_cell_keys,      cc_camera_keys,       cc_avatars_keys, cc_material_keys,
        cc_body_key_names, cc_clip_keys,      cc_lattice_key_names, cc_patch_keys,   cc_quadric_keys,
        cc_play_keys,      cc_triangles_keys, cc_motion_keys,       cc_channel_keys, cc_track_keys};
    static char text[1 << 16];
    read_bytes(FROZEN "1/world.json", text, sizeof text);
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const char *const *key = tables[i]; *key; key++) {
            char quoted[64];
            snprintf(quoted, sizeof quoted, "\"%s\":", *key);
            if (!strstr(text, quoted))
                fail_msg("no frozen world has the key %s; see docs/compatibility.md", *key);
        }
}

TEST(a_newer_world_is_refused_for_its_version_whatever_else_it_holds_and_left_untouched)
{
    static const char *const files[][2] = {
        {"plain.yaml", "conicast: 2\nnodes: []\n"},
        {"keys.yaml",
         "weather: rain\nnodes: [{blob: {radius: -1}}]\nparts: {p: {include: gone.vox}}\nconicast: 2"},
        {"keys.json", "{\"weather\": 1, \"nodes\": {\"a\": []}, \"conicast\": 2}"},
        {"header.ccw", "\x89"
                       "CCW\x02 and no zlib stream"},
        {"outer.yaml", "parts: {p: {include: keys.json}}\n"},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        const char *path = files[i][0];
        write_text(path, files[i][1]);
        const program runs[] = {CONICAST("info", path), CONICAST("convert", path, "out.yaml"),
                                CONICAST("serve", path, "--listen=127.0.0.1:0")};
        for (size_t j = 0; j < COUNT(runs); j++) {
            assert_int_equal(runs[j].status, 1);
            assert_contains(runs[j].err, "version 2, and needs a newer conicast");
        }
        char after[256];
        assert_int_equal(read_bytes(path, after, sizeof after), strlen(files[i][1]));
        assert_string_equal(after, files[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_exhibit_has_the_height_that_was_worked_out_for_it),
        cmocka_unit_test(what_no_ray_shows_is_read_as_written_with_the_same_defaults),
        cmocka_unit_test(a_frozen_world_has_every_key_that_is_read),
        cmocka_unit_test(a_newer_world_is_refused_for_its_version_whatever_else_it_holds_and_left_untouched),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
