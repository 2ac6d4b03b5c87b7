/* The edited world by itself. */
#include <stdio.h>
#include <stdlib.h>

#include "formats/formats.h"
#include "live/live.h"
#include "support/check.h"
#include "world/layout.h"

static cc_live *live_of(cc_world *world, uint64_t *next_leaf)
{
    cc_error error;
    assert_non_null(world);
    cc_live *live = cc_live_create(world, next_leaf, &error);
    cc_scene *scene = cc_live_build(live, &error);
    assert_non_null(scene);
    cc_scene_free(scene);
    return live;
}

static cc_world *world_of(const char *text)
{
    return cc_world_parse("a.yaml", text, strlen(text), NULL, &(cc_error){0});
}

static cc_scene *apply(cc_live *live, cc_edit_kind kind, const char *name, const char *body)
{
    cc_error error;
    cc_scene *scene;
    const cc_edit edit = {kind, name, .body = {body, body + strlen(body)}};
    if (!cc_outcome_is_success(cc_live_edit(live, &edit, (cc_keeper){0}, &scene, &error)))
        fail_msg("%s", error.message);
    return scene;
}

static char *json_at(const cc_live *live, const char *name, double seconds)
{
    cc_bytes json = {0};
    assert_int_equal(cc_live_write(live, name, seconds, &json, &(cc_error){0}), CC_OUTCOME_DONE);
    cc_bytes_add(&json, "", 1);
    return json.items;
}

static char *json_of(const cc_live *live, const char *name)
{
    return json_at(live, name, 0);
}

TEST(thousands_of_edits_leave_the_right_shapes_in_few_layers)
{
    enum { NAMES = 3000 };
    static bool exists[NAMES];
    uint64_t next_leaf = 0, count = 0;
    cc_live *live = live_of(world_of("nodes: []"), &next_leaf);
    for (uint64_t i = 0; i < NAMES + 500; i++) {
        int number = (int)(i < NAMES ? i : cc_hash(0, i) % NAMES);
        bool deletes = exists[number] && i % 2;
        char name[16], body[96];
        snprintf(name, sizeof name, "n%d", number);
        snprintf(body, sizeof body, "{\"sphere\": {\"radius\": 1}, \"translate\": [%d, 0, 0]}", number);
        cc_scene *scene = apply(live, deletes ? CC_EDIT_DELETE : CC_EDIT_PUT, name, body);
        count = count - exists[number] + !deletes;
        exists[number] = !deletes;
        assert_int_equal(cc_scene_facts_of(scene)->shape_count, count);
        assert_in_range(scene->layer_count, 1, 40);
        cc_scene_free(scene);
    }
    cc_live_free(live);
}

TEST(an_edited_node_keeps_every_key_of_its_other_children)
{
    uint64_t next_leaf = 0;
    cc_live *live = live_of(world_of("nodes: [{name: top}]"), &next_leaf);
    cc_scene_free(
        apply(live, CC_EDIT_PUT, "top/a",
              "{\"pose\": {\"a/End\": {\"scale\": 2}}, \"rotate\": [1, 2, 3], \"children\": ["
              "{\"name\": \"a/End\", \"quadric\": {\"xx\": 1, \"c\": -1}, \"keep\": [{\"box\": {\"size\": "
              "[3, 3, 3]}}]},"
              "{\"difference\": [{\"sphere\": {\"radius\": 2}}, {\"plane\": {}}]},"
              "{\"triangles\": {\"points\": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], \"faces\": [[2, 1, 0]]}}]}"));
    char *before = json_of(live, "a");
    assert_contains(before, "difference");
    cc_scene_free(apply(live, CC_EDIT_PUT, "top/b", "{}"));
    char *after = json_of(live, "a"), *end = json_of(live, "a/End");
    assert_string_equal(before, after);
    assert_contains(end, "keep");
    free(before);
    free(after);
    free(end);
    cc_live_free(live);
}

static bool fail_to_keep(void *context, const cc_edit *edit, cc_error *error)
{
    (void)context, (void)edit;
    return cc_fail(error, "the disk is full");
}

TEST(an_edit_that_cannot_be_kept_is_not_applied)
{
    uint64_t next_leaf = 0;
    cc_live *live = live_of(world_of("nodes: [{name: a, plane: {}}, {name: b, plane: {}}]"), &next_leaf);
    cc_scene *scene;
    assert_int_equal(cc_live_edit(live, &(cc_edit){CC_EDIT_DELETE, .name = "a"},
                                  (cc_keeper){.keep = fail_to_keep}, &scene, &(cc_error){0}),
                     CC_OUTCOME_FAILED);
    assert_null(scene);
    scene = apply(live, CC_EDIT_DELETE, "b", "");
    assert_int_equal(cc_scene_facts_of(scene)->shape_count, 1);
    cc_scene_free(scene);
    cc_live_free(live);
}

TEST(a_node_that_is_told_to_play_leaves_the_clip_of_the_whole_world)
{
    uint64_t next_leaf = 0;
    cc_world *world = world_of("clips:\n"
                               "  short: {frames: {a: {scale: {times: [0, 1], values: [1, 2]}}}}\n"
                               "  long: {frames: {a: {scale: {times: [0, 5], values: [1, 2]}}}}\n"
                               "nodes: [{name: a, sphere: {radius: 1}}]");
    assert_true(cc_world_play(world, NULL, true, &(cc_error){0}));
    cc_live *live = live_of(world, &next_leaf);
    cc_scene *scene = apply(live, CC_EDIT_PLAY, "", "{\"node\": \"a\", \"play\": \"long\"}");
    assert_true(cc_scene_facts_of(scene)->duration == 5);
    cc_scene_free(scene);
    cc_live_free(live);
}

TEST(a_play_is_written_without_the_time_that_has_passed)
{
    uint64_t next_leaf = 0;
    cc_live *live =
        live_of(world_of("clips: {grow: {frames: {a: {scale: {times: [0, 4], values: [1, 2]}}}}}\n"
                         "nodes: [{name: a, sphere: {radius: 1}}]"),
                &next_leaf);
    cc_scene_free(apply(live, CC_EDIT_PLAY, "",
                        "{\"node\": \"a\", \"play\": {\"clip\": \"grow\", \"start\": 101.25, "
                        "\"fade\": 2, \"from\": \"grow\"}}"));
    char *waiting = json_at(live, "a", 100), *fading = json_at(live, "a", 102),
         *later = json_at(live, NULL, 200);
    assert_contains(waiting, "101.25");
    assert_contains(fading, "\"from\"");
    assert_null(strstr(fading, "start"));
    assert_contains(later, "2.75"); /* -101.25 modulo 4 */
    assert_false(strstr(later, "start") || strstr(later, "fade") || strstr(later, "from"));
    free(waiting);
    free(fading);
    free(later);
    cc_live_free(live);
}

TEST(a_kept_edit_is_checked_where_its_parents_place_it)
{
    uint64_t next_leaf = 0;
    cc_error error;
    cc_live *live = cc_live_create(world_of("nodes: [{name: near, children: [{plane: {}}]},\n"
                                            "  {scale: 1e90, children: [{name: vast}]}]"),
                                   &next_leaf, &error);
    static const char ball[] = "{\"sphere\": {\"radius\": 1}}";
    cc_edit edit = {CC_EDIT_PUT, "near/a", .body = {ball, ball + strlen(ball)}};
    assert_true(cc_live_replay(live, &edit, &error));
    edit.name = "vast/a";
    assert_false(cc_live_replay(live, &edit, &error));
    cc_scene *scene = cc_live_build(live, &error);
    assert_non_null(scene);
    assert_int_equal(cc_scene_facts_of(scene)->shape_count, 2);
    cc_scene_free(scene);
    cc_live_free(live);
}

TEST(thousands_of_kept_children_are_replayed)
{
    enum { CHILDREN = 3000 };
    uint64_t next_leaf = 0;
    cc_error error;
    cc_live *live = cc_live_create(world_of("nodes: [{name: a}, {name: b}]"), &next_leaf, &error);
    static const char ball[] = "{\"sphere\": {\"radius\": 1}}";
    for (int i = 0; i < CHILDREN; i++) {
        char path[32];
        snprintf(path, sizeof path, "%c%ck%d", i / 1000 == 1 ? 'b' : 'a', '\xff', i == 10 ? 9 : i);
        const cc_edit edit = {CC_EDIT_PUT, path, {ball, ball + strlen(ball)}, .is_exact = true};
        assert_true(cc_live_replay(live, &edit, &error));
    }
    cc_scene *scene = cc_live_build(live, &error);
    assert_non_null(scene);
    assert_int_equal(cc_scene_facts_of(scene)->shape_count, CHILDREN - 1); /* k9 is put twice */
    free(json_of(live, "b/k1999"));
    free(json_of(live, "a/k2999"));
    cc_scene_free(scene);
    cc_live_free(live);
}

/* The file uses `node` 2^doublings times. An edit that does so again has a layer of its own. */
static void assert_twice_is_too_many(const char *node, int doublings, const char *limit)
{
    char text[4096], body[32];
    int used =
        snprintf(text, sizeof text,
                 "clips: {nod: {frames: {head: {scale: {times: [0, 1], values: [[1, 1, 1], [2, 2, 2]]}}}}}\n"
                 "nodes: [{use: p%d}]\nparts:\n  p0: %s\n",
                 doublings, node);
    for (int i = 0; i < doublings; i++)
        used += snprintf(text + used, sizeof text - (size_t)used,
                         "  p%d: {children: [{use: p%d}, {use: p%d}]}\n", i + 1, i, i);
    uint64_t next_leaf = 0;
    cc_live *live = live_of(world_of(text), &next_leaf);
    int size = snprintf(body, sizeof body, "{\"use\": \"p%d\"}", doublings);
    const cc_edit edit = {CC_EDIT_PUT, "more", .body = {body, body + size}};
    cc_scene *scene;
    cc_error error;
    assert_int_equal(cc_live_edit(live, &edit, (cc_keeper){0}, &scene, &error), CC_OUTCOME_INVALID);
    assert_null(scene);
    assert_non_null(strstr(error.message, limit));
    cc_scene_free(apply(live, CC_EDIT_PUT, "more", "{}"));
    cc_live_free(live);
}

TEST(an_edit_cannot_make_a_world_that_the_next_run_would_refuse)
{
    assert_twice_is_too_many(
        "{children: [{sphere: {radius: 1}}, {sphere: {radius: 2}}, {sphere: {radius: 3}}]}", 58, "2^60");
    assert_twice_is_too_many("{name: head, play: nod}", 17, "262,143");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_of_edits_leave_the_right_shapes_in_few_layers),
        cmocka_unit_test(an_edited_node_keeps_every_key_of_its_other_children),
        cmocka_unit_test(an_edit_that_cannot_be_kept_is_not_applied),
        cmocka_unit_test(a_node_that_is_told_to_play_leaves_the_clip_of_the_whole_world),
        cmocka_unit_test(a_play_is_written_without_the_time_that_has_passed),
        cmocka_unit_test(a_kept_edit_is_checked_where_its_parents_place_it),
        cmocka_unit_test(thousands_of_kept_children_are_replayed),
        cmocka_unit_test(an_edit_cannot_make_a_world_that_the_next_run_would_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
