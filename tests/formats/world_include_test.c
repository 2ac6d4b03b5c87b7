#include "worlds.h"

#include <sys/stat.h>

static void put_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void check_refused(const char *text, uint32_t line, uint32_t column, const char *words)
{
    cc_error error = {0};
    put_file("top.yaml", text);
    assert_null(cc_world_load("top.yaml", NULL, &error));
    assert_contains(error.message, words);
    assert_int_equal(error.line, line);
    assert_int_equal(error.column, column);
}

static void check_merged(const cc_world *world)
{
    assert_true(world->material_count == 3 && world->part_count == 4 && world->clip_count == 2);
    const cc_node *dog = &world->parts[world->nodes.items[0].part].node, *body = dog->children.items;
    assert_vec(dog->translate, 1, 2, 3);
    assert_string_equal(body->name, "body");
    assert_string_equal(world->materials[body->material].name, "dog/fur");
    assert_memory_equal(world->materials[body->material].color, "\x11\x22\x33", 3);
    assert_string_equal(world->clips[body->act->play.clip].name, "dog/wag");
    assert_string_equal(world->clips[body->act->from.clip].name, "dog/wag");
    assert_string_equal(world->parts[body->operands.items[0].part].name, "dog/lump");
    assert_string_equal(world->parts[body->cuts->keep.items[0].part].name, "dog/lump");
    const cc_node *ball = world->parts[body->children.items[0].part].node.children.items;
    assert_string_equal(world->materials[ball->material].name, "dog/ball/fill1");
    assert_near(ball->size[0], 7, 0);
    assert_int_equal(world->nodes.items[1].act->play.clip, body->act->play.clip);
}

static void keep_warning(void *kept, const cc_error *warning)
{
    *(cc_error *)kept = *warning;
}

TEST(included_files_join_the_world_and_are_saved_with_it)
{
    assert_int_equal(mkdir("models", 0700), 0);
    put_file("models/ball.nff", "f 1 0 0 1 0 0 0 1\ns 0 0 0 7\ns 0 0 0 0\n");
    put_file("models/dog.yaml",
             "materials: {fur: {color: '#123'}}\n"
             "parts: {lump: {sphere: {radius: 1}}, ball: {include: ball.nff}}\n"
             "clips: {wag: {frames: {body: {scale: {times: [0], values: [2]}}}}}\n"
             "nodes:\n- {name: body, material: fur, union: [{use: lump}], keep: [{use: lump}],\n"
             "   children: [{use: ball}], play: {clip: wag, from: wag}}");
    put_file("top.yaml", "parts: {own: {}, dog: {include: models/dog.yaml, translate: [1, 2, 3]}}\n"
                         "materials: {fur: {}}\nclips: {wag: {}}\n"
                         "nodes: [{use: dog}, {name: body, play: dog/wag}]");
    cc_error error, warning = {0};
    cc_world *world =
        expect_world(cc_world_load("top.yaml", &(cc_listener){keep_warning, &warning}, &error), &error);
    check_merged(world);
    assert_contains(warning.message, "in models/dog.yaml:2:54: in ball.nff:3:1: ");
    assert_true(cc_world_save(world, "merged.json", &error));
    cc_world_free(world);
    cc_bytes merged = read_file("merged.json");
    world = parse_world("merged.json", merged.items);
    check_merged(world);
    cc_world_free(world);
    free(merged.items);
}

TEST(a_models_clip_plays_on_the_worlds_own_figure)
{
#ifndef HAS_IMPORTER
    skip();
#endif
    put_file("nod.bvh",
             "HIERARCHY\nROOT neck\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
             "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0\n60 0 0\n");
    put_file("top.yaml", "parts: {p: {include: nod.bvh}}\nnodes: [{name: neck, play: 'p/#0'}]");
    cc_world *world = load_world("top.yaml");
    const cc_clip *clip = &world->clips[world->nodes.items[0].act->play.clip];
    assert_near(clip->duration, 0.5, 1e-6);
    assert_true(world->parts[0].node.children.count > 0);
    cc_world_free(world);
    assert_contains(refusal_of("a.obj", "", 0).message, ".x, .bvh, .gltf or .glb");
}

#define INCLUDE(path) "parts: {p: {include: " path "}}\n"

TEST(a_failure_names_the_chain_of_files)
{
    put_file("b.yaml", "\n" INCLUDE("c.yaml"));
    check_refused(INCLUDE("b.yaml"), 1, 22, "in b.yaml:2:22: in c.yaml: cannot open the file: No such");
    put_file("c.yaml", "nodes: [{sphere: {radius: -2}}]");
    check_refused(INCLUDE("b.yaml"), 1, 22, "in b.yaml:2:22: in c.yaml:1:27: radius must be positive");
    put_file("c.yaml", INCLUDE("./top.yaml"));
    check_refused(INCLUDE("b.yaml"), 1, 22,
                  "in b.yaml:2:22: in c.yaml:1:22: in ./top.yaml: the file includes itself");
}

TEST(misplaced_includes_are_refused)
{
    put_file("b.yaml", "materials: {m: {}}\nnodes: [{name: a, pose: {a: {scale: 2}}}]");
    check_refused("nodes: [{include: b.yaml}]", 1, 10, "include makes a whole part");
    check_refused("parts: {p: {children: [{include: b.yaml}]}}", 1, 25, "include makes a whole part");
    check_refused(INCLUDE("b.yaml, children: []"), 1, 30, "children cannot go with include");
    check_refused(INCLUDE("b.yaml") "materials: {p/m: {}}", 1, 22, "brings a material \"p/m\"");
    check_refused(INCLUDE("b.yaml") "nodes: [{union: [{use: p}]}]", 1, 22, "pose cannot be inside");
    check_refused(INCLUDE("b.yaml") "nodes: [{material: m}]", 2, 20, "did you mean \"p/m\"");
    check_refused(INCLUDE("."), 1, 22, "only a regular file");
    const char *text = INCLUDE("b.yaml");
    assert_contains(refusal_of("top.yaml", text, strlen(text)).message,
                    "only in a world that is read from a file");
}

/* Files 0.yaml, 1.yaml and so on, each but the last of which includes the next, perhaps twice. */
static void put_chain(int count, bool is_doubled)
{
    for (int i = 0; i < count; i++) {
        char path[32], text[96];
        snprintf(path, sizeof path, "%d.yaml", i);
        snprintf(text, sizeof text, "parts: {p: &p {include: %d.yaml}%s}", i + 1,
                 is_doubled ? ", q: *p" : "");
        put_file(path, i + 1 < count ? text : "nodes: []");
    }
}

TEST(includes_are_bounded_in_depth_and_number)
{
    put_chain(17, false);
    cc_world *world = load_world("0.yaml");
    assert_int_equal(world->part_count, 16);
    cc_world_free(world);
    check_refused(INCLUDE("0.yaml"), 1, 22, "in 16.yaml: includes are nested too deeply: the limit is 16");
    put_chain(12, true);
    check_refused(INCLUDE("0.yaml"), 1, 22, "too many includes: the limit is 1000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(included_files_join_the_world_and_are_saved_with_it),
        cmocka_unit_test(a_models_clip_plays_on_the_worlds_own_figure),
        cmocka_unit_test(a_failure_names_the_chain_of_files),
        cmocka_unit_test(misplaced_includes_are_refused),
        cmocka_unit_test(includes_are_bounded_in_depth_and_number),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
