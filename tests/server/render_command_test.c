#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "programs.h"

#define SPD_DIR SOURCE_DIR "/../shared/data/spd/"

static const char ball[] = "conicast: 1\n"
                           "camera: {eye: [0, -3, 0], look: [0, 0, 0], fov: 60}\n"
                           "nodes: [{sphere: {radius: 1}}]\n";

/* A ray at an angle a from the centre of a unit sphere d away meets it at d cos a - sqrt(1 - (d sin a)^2). */
static void assert_sees_ball(const program *ended, double distance, double fov_degrees, int width, int height)
{
    double pixel = 2 * tan(fov_degrees * M_PI / 360) / height, hits = 0, sum = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            double angle = atan(pixel * hypot(x + 0.5 - width / 2.0, y + 0.5 - height / 2.0));
            double miss = distance * sin(angle);
            hits += miss < 1;
            sum += miss < 1 ? distance * cos(angle) - sqrt(1 - miss * miss) : 0;
        }
    }
    assert_succeeded(ended);
    assert_near(json_number(ended->out, "rays"), width * height, 0);
    assert_near(json_number(ended->out, "hits"), hits, 0);
    assert_near(json_number(ended->out, "mean_distance"), sum / hits, 1e-4);
    assert_true(json_number(ended->out, "trace_seconds") > 0);
}

TEST(missing_camera_options_come_from_the_world)
{
    write_text("ball.yaml", ball);
    program ended = CONICAST("render", "ball.yaml", "--size=101x75", "--json");
    assert_sees_ball(&ended, 3, 60, 101, 75);
    ended = CONICAST("render", "ball.yaml", "--size=101x75", "--json", "--eye", "-3,4,0", "--fov=30");
    assert_sees_ball(&ended, 5, 30, 101, 75);
}

TEST(a_picture_of_nothing_has_no_mean_distance)
{
    write_text("ball.yaml", ball);
    program ended = CONICAST("render", "ball.yaml", "--size=8x8", "--json", "--look=0,-9,0");
    assert_succeeded(&ended);
    assert_contains(ended.out, "\"hits\": 0, \"mean_distance\": null");
}

TEST(the_worker_count_changes_nothing)
{
    write_text("ball.yaml", ball);
    program one = CONICAST("render", "ball.yaml", "--size=500x400", "--json", "--workers=1", "-o", "one.png");
    program five =
        CONICAST("render", "ball.yaml", "--size=500x400", "--json", "--workers=5", "-o", "five.png");
    assert_succeeded(&five);
    assert_near(json_number(five.out, "mean_distance"), json_number(one.out, "mean_distance"), 0);
    static char first[1 << 20], second[1 << 20];
    size_t size_bytes = read_bytes("one.png", first, sizeof first);
    assert_int_equal(read_bytes("five.png", second, sizeof second), size_bytes);
    assert_memory_equal(first, second, size_bytes);
}

TEST(the_picture_has_up_at_the_top_and_right_on_the_right)
{
    write_text("corner.yaml", "conicast: 1\nmaterials: {red: {color: \"#ff0000\"}}\n"
                              "nodes: [{sphere: {radius: 1}, material: red, translate: [2, 0, 2]}]\n");
    program ended = CONICAST("render", "corner.yaml", "--eye=0,-4,0", "--look=0,0,0", "--up=0,0,1",
                             "--fov=90", "--size=60x40", "-o", "corner.png");
    assert_succeeded(&ended);
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t rgb[40][60][3];
    assert_true(png_image_begin_read_from_file(&image, "corner.png"));
    assert_true(image.width == 60 && image.height == 40);
    image.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    for (int y = 10; y <= 30; y += 20)
        for (int x = 20; x <= 40; x += 20)
            assert_int_equal(rgb[y][x][0] > rgb[y][x][2] + 40, x == 40 && y == 10);
}

TEST(hiding_and_cutting_change_the_pixels_of_each_material)
{
    /* A pixel is 0.1 wide at z = 0, where the boxes' tops are. */
    write_text("boxes.yaml",
               "conicast: 1\nmaterials: {lid: {}, \"a, b\": {}}\n"
               "camera: {eye: [0, 0, 2], look: [0, 0, 0], up: [0, 1, 0], fov: 90}\n"
               "nodes: [{box: {size: [2, 2, 1]}, translate: [0, 0, -0.5], material: lid},\n"
               "        {box: {size: [1, 1, 2]}, translate: [0, 0, -3], material: \"a, b\"}]\n");
    const char *const cases[][2] = {{"--cut=none", "{\"lid\": 400}"},
                                    {"--color=cell", "{\"lid\": 400}"},
                                    {"--hide=lid", "{\"a, b\": 16}"},
                                    {"--hide=lid,a\\, b", "\"materials\": {}"},
                                    {"--cut=plane:0,0,1,-0.5", "{\"lid\": 256}"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program ended =
            CONICAST("render", "boxes.yaml", "--size=40x40", "--json", "--eye=0,0,2.00001", cases[i][0]);
        assert_succeeded(&ended);
        assert_contains(ended.out, cases[i][1]);
    }
    program ended = CONICAST("render", "boxes.yaml", "--hide=led");
    assert_refused(&ended, "no material is called \"led\"; the names are \"lid\", \"a, b\"");
}

TEST(a_bad_camera_or_output_is_refused)
{
    write_text("ball.yaml", ball);
    const char *const cases[][2] = {
        {"--eye=0,0,0", "same point"},  {"--up=0,1,0", "line of sight"},
        {"--fov=180", "fov"},           {"--eye=nan,0,0", "--eye"},
        {"--output=ball.yaml", ".png"}, {"--output=absent/a.png", "absent/a.png: "}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program ended = CONICAST("render", "ball.yaml", "--size=8x8", cases[i][0]);
        assert_refused(&ended, cases[i][1]);
    }
}

TEST(it_runs_on_a_cpu_with_only_sse2)
{
#if defined(IS_SANITIZED) || !defined(__x86_64__)
    skip();
#endif
    write_text("ball.yaml", ball);
    program ended = run_program(WORDS("qemu-x86_64", "-cpu", "qemu64,-sse3", conicast_path, "render",
                                      "ball.yaml", "--size=101x75", "--json"));
    if (ended.status == 127 && !ended.err[0])
        skip(); /* there is no qemu */
    assert_sees_ball(&ended, 3, 60, 101, 75);
}

TEST(a_kernel_is_chosen_by_name)
{
#if defined(__aarch64__)
    const char *name = "neon";
#else
    const char *name = "baseline";
#endif
    write_text("ball.yaml", ball);
    program ended =
        run_program(WORDS(conicast_path, "render", "ball.yaml", "--size=101x75", "--json", "--kernel", name));
    assert_sees_ball(&ended, 3, 60, 101, 75);
    assert_contains(ended.out, name);
    ended = run_program(WORDS(conicast_path, "render", "ball.yaml", "--kernel", "mmx"));
    assert_int_equal(ended.status, 2);
    assert_contains(ended.err, "conicast render: --kernel ");
    assert_contains(ended.err, "no kernel called \"mmx\"");
    assert_contains(ended.err, name);
}

/* The value in a table with a header row, whose other rows start with a file's name. */
static double look_up(const char *table_path, const char *file, const char *column)
{
    char table[4096];
    read_bytes(table_path, table, sizeof table);
    const char *heading = strstr(table, column), *cell = strstr(table, file);
    assert_true(heading && cell);
    for (const char *c = table; cell && c < heading; c++)
        if (*c == '\t')
            cell += strcspn(cell, "\t") + 1;
    return cell ? strtod(cell, NULL) : NAN;
}

TEST(the_standard_procedural_databases_give_the_published_hits)
{
    if (access(SPD_DIR, R_OK) != 0)
        skip();
    const char *const files[] = {"balls.nff",    "gears.nff", "mount.nff", "rings.nff",
                                 "teapot12.nff", "tetra.nff", "tree.nff",  "lattice.nff"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        char path[1024], fov[32];
        snprintf(path, sizeof path, "%s%s", SPD_DIR, files[i]);
        /* The published rays pass through the corners of 512 x 512 pixels that span the file's angle. */
        double angle = strcmp(files[i], "lattice.nff") ? M_PI / 4 : M_PI / 3;
        snprintf(fov, sizeof fov, "%.17g", 360 / M_PI * atan(tan(angle / 2) * 513 / 512));
        program ended = CONICAST("render", path, "--size=513x513", "--fov", fov, "--json");
        assert_succeeded(&ended);
        print_message("%s %s", files[i], ended.out);
        assert_near(json_number(ended.out, "hits"),
                    look_up(SPD_DIR "published.tsv", files[i], "havran_eye_hits"), 30);
        double distance = look_up(SPD_DIR "measured.tsv", files[i], "mean_hit_distance");
        assert_near(json_number(ended.out, "mean_distance"), distance, 0.0005 * distance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_camera_options_come_from_the_world),
        cmocka_unit_test(a_picture_of_nothing_has_no_mean_distance),
        cmocka_unit_test(the_worker_count_changes_nothing),
        cmocka_unit_test(the_picture_has_up_at_the_top_and_right_on_the_right),
        cmocka_unit_test(hiding_and_cutting_change_the_pixels_of_each_material),
        cmocka_unit_test(a_bad_camera_or_output_is_refused),
        cmocka_unit_test(it_runs_on_a_cpu_with_only_sse2),
        cmocka_unit_test(a_kernel_is_chosen_by_name),
        cmocka_unit_test(the_standard_procedural_databases_give_the_published_hits),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
