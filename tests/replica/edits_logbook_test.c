#include "edits.h"
#include "formats/formats.h"
#include "live/live.h"
#include "replica/logbook.h"

static cc_live *load_yard(const char *clip, uint64_t *next_leaf)
{
    cc_error error;
    char text[1024];
    snprintf(text, sizeof text, "%s  - {name: c, play: {clip: nod, start: 0.5}, children: [{name: head}]}\n",
             yard);
    cc_world *world = cc_world_parse("yard.yaml", text, strlen(text), NULL, &error);
    assert_true(world && cc_world_play(world, clip, true, &error));
    cc_live *live = cc_live_create(world, next_leaf, &error);
    assert_non_null(live);
    return live;
}

static void build(cc_live *live)
{
    cc_scene *scene = cc_live_build(live, &(cc_error){0});
    assert_non_null(scene);
    cc_scene_free(scene);
}

static char *write_world(const cc_live *live)
{
    cc_bytes json = {0};
    assert_int_equal(cc_live_write(live, NULL, 1, &json, &(cc_error){0}), CC_OUTCOME_DONE);
    cc_bytes_add(&json, "", 1);
    return json.items;
}

static void assert_same_and_free(cc_live *late, const cc_live *whole)
{
    char *expected = write_world(whole), *got = write_world(late);
    assert_string_equal(got, expected);
    free(expected);
    free(got);
    cc_live_free(late);
}

static cc_live *replay(const char *clip, cc_logbook *logbook, uint64_t *next_leaf)
{
    cc_bytes snapshot = {0};
    assert_true(cc_logbook_write(logbook, &snapshot));
    cc_live *live = load_yard(clip, next_leaf);
    const char *start = snapshot.count ? snapshot.items : "";
    for (cc_text rest = {start, start + snapshot.count}; rest.start < rest.end;) {
        cc_entry entry;
        cc_error error;
        assert_int_equal(cc_entry_read(&rest, &entry), CC_READ_WHOLE);
        entry.edit.is_exact = true;
        if (!cc_live_replay(live, &entry.edit, &error))
            fail_msg("%s", error.message);
    }
    free(snapshot.items);
    build(live);
    return live;
}

static cc_outcome apply(cc_live *live, const random_edit *made, cc_logbook *logbook)
{
    const cc_edit edit = {
        made->kind, made->name, {made->body, made->body + strlen(made->body)}, .seconds = 0.5};
    cc_scene *scene;
    cc_outcome outcome = cc_live_edit(live, &edit, (cc_keeper){logbook ? cc_logbook_keep : NULL, logbook},
                                      &scene, &(cc_error){0});
    cc_scene_free(scene);
    return outcome;
}

/* The world that took every edit is the reference for the one that took only a snapshot and what followed. */
static void a_snapshot_stands_for_all_the_edits_before_it(void **state)
{
    (void)state;
    enum { SEEDS = 8, ROUNDS = 40, EDITS = 12, MOST_KEPT = 60 };
    for (unsigned run = 0; run < SEEDS; run++) {
        const char *clip = run % 2 ? "bow" : NULL;
        uint64_t next_leaf = 0;
        unsigned seed = run;
        cc_logbook logbook = {0};
        cc_live *whole = load_yard(clip, &next_leaf);
        build(whole);
        for (int round = 0; round < ROUNDS; round++) {
            cc_live *late = replay(clip, &logbook, &next_leaf);
            assert_true(logbook.count < MOST_KEPT);
            for (int i = 0; i < EDITS; i++) {
                const random_edit edit = make_random_edit(&seed, round * EDITS + i);
                assert_int_equal(apply(late, &edit, NULL), apply(whole, &edit, &logbook));
            }
            assert_same_and_free(late, whole);
        }
        cc_logbook_clear(&logbook);
        cc_live_free(whole);
    }
}

static void a_child_that_came_and_went_leaves_its_parent_edited(void **state)
{
    (void)state;
    uint64_t next_leaf = 0;
    cc_logbook logbook = {0};
    cc_live *whole = load_yard("bow", &next_leaf);
    build(whole);
    for (int i = 0; i < 20; i++) {
        char name[] = {'c', '/', (char)('a' + i), '\0'};
        assert_int_equal(apply(whole, &(random_edit){CC_EDIT_PUT, name, BALL}, &logbook), CC_OUTCOME_ADDED);
        assert_int_equal(apply(whole, &(random_edit){CC_EDIT_DELETE, name, ""}, &logbook), CC_OUTCOME_DONE);
    }
    cc_live *late = replay("bow", &logbook, &next_leaf);
    assert_int_equal(logbook.count, 1);
    assert_same_and_free(late, whole);
    cc_logbook_clear(&logbook);
    cc_live_free(whole);
}

/* The bytes follow from the MessagePack specification. */
static void an_entry_is_read_whole_or_not_at_all(void **state)
{
    (void)state;
    char bytes[] = "\x98\x01\x02\xc4\x02n\0\xc4\x02{}\xcb\x3f\xf8\0\0\0\0\0\0\0\x07\x09";
    const size_t size_bytes = sizeof bytes - 1;
    cc_entry entry;
    for (size_t length = 0; length < size_bytes; length++)
        assert_int_equal(cc_entry_read(&(cc_text){bytes, bytes + length}, &entry), CC_READ_GARBAGE);
    assert_int_equal(cc_entry_read(&(cc_text){bytes, bytes + size_bytes}, &entry), CC_READ_WHOLE);
    assert_true(entry.edit.kind == CC_EDIT_POSE && entry.edit.seconds == 1.5 && entry.origin == 7 &&
                entry.request == 9);
    assert_string_equal(entry.edit.name, "n");
    cc_bytes written = {0};
    cc_entry_write(&entry, &written);
    assert_int_equal(written.count, size_bytes);
    assert_memory_equal(written.items, bytes, size_bytes);
    free(written.items);
    bytes[1] = 2;
    assert_int_equal(cc_entry_read(&(cc_text){bytes, bytes + size_bytes}, &entry), CC_READ_NEWER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_stands_for_all_the_edits_before_it),
        cmocka_unit_test(a_child_that_came_and_went_leaves_its_parent_edited),
        cmocka_unit_test(an_entry_is_read_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
