/* The command line, `info` and `convert`. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "programs.h"

static const char two_boxes[] = "conicast: 1\n"
                                "parts: {brick: {box: {size: [2, 4, 6]}}}\n"
                                "nodes: [{use: brick}, {use: brick, translate: [10.5, 0, 0]}]\n";
static const char ground[] = "conicast: 1\nnodes: [{plane: {}}]\n";

TEST(help_and_version_succeed)
{
    program help = CONICAST("--help"), version = CONICAST("--version"), options = CONICAST("serve", "--help");
    assert_contains(help.out, "convert");
    assert_string_equal(version.out, "conicast " CONICAST_VERSION "\n");
    assert_contains(options.out, "--listen HOST:PORT");
    assert_int_equal(help.status | version.status | options.status, 0);
}

TEST(a_bad_command_line_names_its_fault)
{
    program ended = CONICAST("rendr");
    assert_refused(&ended, "did you mean \"render\"");
    assert_int_equal(ended.status, 2);
    ended = CONICAST("info");
    assert_refused(&ended, "WORLD");
    ended = CONICAST("serve", "any.yaml", "--workers", "0");
    assert_refused(&ended, "--workers");
}

TEST(info_counts_every_use_and_gives_the_bounds)
{
    write_text("boxes.yaml", two_boxes);
    program ended = CONICAST("info", "boxes.yaml", "--json");
    assert_succeeded(&ended);
    assert_near(json_number(ended.out, "shapes"), 2, 0);
    assert_contains(ended.out, "\"bounds\": [[");
    char *at = strstr(ended.out, "[[");
    const double expected[] = {-1, -2, -3, 11.5, 2, 3};
    for (int i = 0; i < 6; i++)
        assert_near(strtod(at + strspn(at, "[], "), &at), expected[i], 1e-4);
}

TEST(info_escapes_the_name_and_has_no_bounds_for_a_plane)
{
    write_text("named.yaml", "conicast: 1\nname: \"a \\\"b\\\" \\\\ \\t é\"\nnodes: [{plane: {}}]\n");
    program ended = CONICAST("info", "--json", "named.yaml");
    assert_succeeded(&ended);
    assert_contains(ended.out, "\"name\": \"a \\\"b\\\" \\\\ \\u0009 é\"");
    assert_contains(ended.out, "\"bounds\": null");
    ended = CONICAST("info", "named.yaml");
    assert_contains(ended.out, "unbounded");
}

TEST(every_command_says_where_a_world_is_wrong)
{
    write_text("bad.yaml", "conicast: 1\nnodes:\n  - spere: {radius: 1}\n");
    const char *const commands[][2] = {
        {"info", "--json"}, {"render", "--json"}, {"convert", "out.ply"}, {"serve", "--listen=127.0.0.1:0"}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        program ended = CONICAST(commands[i][0], "bad.yaml", commands[i][1]);
        assert_int_equal(ended.status, 1);
        assert_string_equal(ended.out, "");
        assert_contains(ended.err, "bad.yaml:3:5: ");
        assert_contains(ended.err, "sphere");
    }
    program ended = CONICAST("info", "absent.yaml");
    assert_refused(&ended, "absent.yaml: ");
}

TEST(an_import_warns_of_what_it_skips)
{
    write_text("flat.nff", "s 0 0 0 1\nc 0 0 0 0 0 0 1 0\n");
    program ended = CONICAST("info", "flat.nff", "--json");
    assert_succeeded(&ended);
    assert_contains(ended.err, "flat.nff:2:1: warning: ");
    assert_near(json_number(ended.out, "shapes"), 1, 0);
}

TEST(a_solid_that_is_wholly_cut_away_adds_nothing_to_a_mesh)
{
    write_text("hollow.yaml", "nodes:\n"
                              "  - difference: [{sphere: {radius: 1}}, {sphere: {radius: 1.1}}]\n"
                              "  - box: {size: [1, 1, 1]}\n");
    program ended = CONICAST("convert", "hollow.yaml", "hollow.stl");
    assert_succeeded(&ended);
    /* A binary STL has 84 bytes, and 50 for each of the box's triangles. */
    char bytes[4096];
    assert_int_equal(read_bytes("hollow.stl", bytes, sizeof bytes), 84 + 12 * 50);
}

TEST(a_world_survives_every_format)
{
    write_text("first.yaml", two_boxes);
    const program original = CONICAST("info", "first.yaml", "--json");
    const char *const chain[] = {"first.yaml", "packed.ccw", "plain.json", "last.YAML"};
    for (int i = 1; i < 4; i++) {
        program ended = CONICAST("convert", chain[i - 1], chain[i]);
        assert_succeeded(&ended);
        ended = CONICAST("info", chain[i], "--json");
        assert_string_equal(ended.out, original.out);
    }
}

/* A binary STL has 84 bytes of header, then for each triangle a normal, three points and two spare bytes. */
static double stl_area(const char *path)
{
    static char bytes[8 << 20];
    size_t size_bytes = read_bytes(path, bytes, sizeof bytes);
    double area = 0;
    for (size_t at = 84; at + 50 <= size_bytes; at += 50) {
        float p[3][3];
        memcpy(p, bytes + at + 12, sizeof p);
        double squared = 0;
        for (int i = 0, j = 2; i < 3; j = i++)
            squared +=
                pow((p[1][i] - p[0][i]) * (p[2][j] - p[0][j]) - (p[1][j] - p[0][j]) * (p[2][i] - p[0][i]), 2);
        area += sqrt(squared) / 2;
    }
    return area;
}

TEST(a_mesh_follows_the_tolerance)
{
    write_text("ball.yaml", "conicast: 1\nnodes: [{sphere: {radius: 1}}]\n");
    program fine = CONICAST("convert", "ball.yaml", "fine.stl");
    program coarse = CONICAST("convert", "ball.yaml", "coarse.stl", "--tolerance", "0.05");
    assert_succeeded(&fine);
    assert_succeeded(&coarse);
    assert_near(stl_area("fine.stl"), 4 * M_PI, 0.005 * 4 * M_PI);
    /* The mesh lies between the sphere and one smaller by the tolerance. */
    assert_at_most(stl_area("coarse.stl"), stl_area("fine.stl") - 0.01);
    assert_at_most(4 * M_PI * 0.95 * 0.95, stl_area("coarse.stl"));
}

TEST(an_unbounded_world_is_meshed_only_within_a_box)
{
    write_text("sheet.yaml", "conicast: 1\nnodes: [{plane: {}, shell: true}]\n");
    program ended = CONICAST("convert", "sheet.yaml", "sheet.stl");
    assert_refused(&ended, "--box");
    assert_int_not_equal(access("sheet.stl", F_OK), 0);
    ended = CONICAST("convert", "sheet.yaml", "sheet.stl", "--box", "2,-1,1,-1,4,-1");
    assert_succeeded(&ended);
    assert_near(stl_area("sheet.stl"), 3 * 5, 0.01);
}

TEST(convert_refuses_what_it_cannot_do_and_keeps_its_input)
{
    write_text("mine.yaml", ground);
    assert_int_equal(symlink("mine.yaml", "alias.json"), 0);
    const char *const cases[][3] = {{"./mine.yaml", NULL, "input file"},
                                    {"alias.json", NULL, "input file"},
                                    {"out.obj", NULL, ".ply"},
                                    {"out.json", "--tolerance=1", "only to meshes"},
                                    {"out.ply", "--tolerance=0", "positive"},
                                    {"out.ply", "--box=0,0,0,1,0,1", "differ in y"},
                                    {"absent/out.json", NULL, "absent/out.json: "}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program ended = CONICAST("convert", "mine.yaml", cases[i][0], cases[i][1]);
        assert_refused(&ended, cases[i][2]);
    }
    char text[256];
    read_bytes("mine.yaml", text, sizeof text);
    assert_string_equal(text, ground);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_succeed),
        cmocka_unit_test(a_bad_command_line_names_its_fault),
        cmocka_unit_test(info_counts_every_use_and_gives_the_bounds),
        cmocka_unit_test(info_escapes_the_name_and_has_no_bounds_for_a_plane),
        cmocka_unit_test(every_command_says_where_a_world_is_wrong),
        cmocka_unit_test(an_import_warns_of_what_it_skips),
        cmocka_unit_test(a_solid_that_is_wholly_cut_away_adds_nothing_to_a_mesh),
        cmocka_unit_test(a_world_survives_every_format),
        cmocka_unit_test(a_mesh_follows_the_tolerance),
        cmocka_unit_test(an_unbounded_world_is_meshed_only_within_a_box),
        cmocka_unit_test(convert_refuses_what_it_cannot_do_and_keeps_its_input),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
