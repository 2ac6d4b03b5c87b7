#include "worlds.h"

#include <glob.h>
#include <locale.h>
#include <sys/stat.h>
#include <zlib.h>

static const char *const names[] = {"a.yaml", "a.json", "a.ccw", "A.YML.GZ", "a.json.gz", "a.ccw.gz"};

enum { NAMES = sizeof names / sizeof *names };

/* Saves the world, and frees it. */
static void save(cc_world *world, const char *path)
{
    cc_error error;
    assert_true(cc_world_can_save(path));
    if (!cc_world_save(world, path, &error))
        fail_msg("%s: %s", path, error.message);
    cc_world_free(world);
}

TEST(every_key_comes_back_from_every_format)
{
    cc_bytes typed = read_file(EVERY_KEY_PATH);
    for (int i = 0; i < NAMES; i++) {
        save(load_world(EVERY_KEY_PATH), names[i]);
        save(load_world(names[i]), "back.yaml");
        cc_bytes written = read_file("back.yaml");
        assert_string_equal(written.items, strchr(typed.items, '\n') + 1);
        free(written.items);
    }
    free(typed.items);
}

TEST(a_decimal_comma_locale_changes_nothing)
{
#ifdef LOCALE_DIR
    setenv("LOCPATH", LOCALE_DIR, 1);
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    assert_string_equal(localeconv()->decimal_point, ",");
    every_key_comes_back_from_every_format(NULL);
    setlocale(LC_ALL, "C");
#else
    skip();
#endif
}

TEST(long_and_awkward_names_come_back)
{
    char long_name[1500] = "", text[4096];
    memset(long_name, 'x', sizeof long_name - 1);
    const char *const awkward[] = {long_name, "<<", "~",    "Null", " a",       "a ",
                                   "a #b",    "-",  "a, b", "*a",   "\xc2\x85", "1e3"};
    for (size_t i = 0; i < sizeof awkward / sizeof *awkward; i++) {
        snprintf(text, sizeof text, "{\"parts\": {\"%s\": {}}, \"nodes\": [{\"use\": \"%s\"}]}", awkward[i],
                 awkward[i]);
        save(parse_world("a.json", text), "a.yaml");
        cc_world *world = load_world("a.yaml");
        assert_string_equal(world->parts[world->nodes.items[0].part].name, awkward[i]);
        cc_world_free(world);
    }
}

static cc_bytes chain_of(int depth)
{
    cc_bytes text = {0};
    for (int i = 0; i < depth; i++)
        cc_bytes_add_text(&text, i ? "{\"children\": [" : "{\"nodes\": [");
    cc_bytes_add_text(&text, "{}");
    for (int i = 0; i < depth; i++)
        cc_bytes_add_text(&text, "]}");
    cc_bytes_add(&text, "", 1);
    return text;
}

static void check_chain_comes_back(const char *path, int depth)
{
    cc_bytes text = chain_of(depth);
    save(parse_world("a.json", text.items), path);
    free(text.items);
    cc_world *world = load_world(path);
    for (cc_nodes nodes = world->nodes; nodes.count; nodes = nodes.items->children)
        depth--;
    assert_int_equal(depth, 0);
    cc_world_free(world);
}

TEST(nodes_nest_up_to_the_limit)
{
    check_chain_comes_back("a.json", CC_MOST_NODE_DEPTH);
    check_chain_comes_back("a.ccw", CC_MOST_NODE_DEPTH);
    check_chain_comes_back("a.yaml", 1000); /* libyaml takes seconds over the limit itself */
    cc_bytes text = chain_of(CC_MOST_NODE_DEPTH + 1);
    assert_contains(refusal_of("a.json", text.items, text.count - 1).message, "the limit is 10000");
    free(text.items);
}

TEST(a_file_cut_at_any_length_is_refused_unless_it_is_still_yaml)
{
    for (int i = 0; i < NAMES; i++) {
        save(load_world(EVERY_KEY_PATH), names[i]);
        cc_bytes whole = read_file(names[i]);
        for (size_t size = 2; size < whole.count - (i == 1); size++) { /* JSON needs no last line end */
            char *cut = malloc(size); /* of the exact size, for the address sanitizer */
            cc_error error = {0};
            cc_world *world =
                cut ? cc_world_parse(names[i], memcpy(cut, whole.items, size), size, NULL, &error) : NULL;
            assert_true(world ? i == 0 : error.message[0]);
            cc_world_free(world);
            free(cut);
        }
        free(whole.items);
    }
}

static cc_world *parse_packed(const char *msgpack, size_t size, cc_error *error)
{
    uint8_t file[8192] = {0x89, 'C', 'C', 'W', 1};
    uLongf deflated = sizeof file - 5;
    assert_int_equal(compress(file + 5, &deflated, (const Bytef *)msgpack, size), Z_OK);
    return cc_world_parse("a.ccw", file, 5 + deflated, NULL, error);
}

TEST(a_packed_world_made_from_the_manual_is_read)
{
    /* {up: [-125 / 10^2, 1.5f, 300]} */
    static const char msgpack[] = "\x81\xa2up\x93\xd4\x02\x83\xca\x3f\xc0\x00\x00\xcd\x01\x2c";
    cc_error error;
    cc_world *world = expect_world(parse_packed(msgpack, sizeof msgpack - 1, &error), &error);
    assert_vec(world->up, -1.25, 1.5, 300);
    cc_world_free(world);
    for (size_t size = 0; size <= sizeof msgpack; size += 1 + (size == sizeof msgpack - 2)) {
        assert_null(parse_packed(msgpack, size, &error));
        assert_contains(error.message, "damaged");
    }
}

TEST(bad_packed_worlds_are_refused)
{
    cc_error error;
    assert_null(parse_packed("\xdd\x10\x00\x00\x00", 5, &error));
    assert_contains(error.message, "more items than it has bytes");
    assert_null(parse_packed("\x81\xa4name\xa1\xff", 8, &error));
    assert_contains(error.message, "UTF-8");
    assert_null(parse_packed("\xd4\x17\x01", 3, &error));
    assert_contains(error.message, "a kind of value");
    assert_contains(refusal_of("a.ccw", "\211CCW\2", 5).message, "newer conicast");
    assert_contains(refusal_of("a.ccw", "nodes: []", 9).message, "not a packed world");
}

TEST(joined_gzip_files_are_read_whatever_the_name)
{
    for (int i = 0; i < 2; i++) {
        gzFile file = gzopen("joined.nff", "ab");
        gzputs(file, "s 0 0 0 1\n");
        gzclose(file);
    }
    cc_world *world = load_world("joined.nff");
    assert_int_equal(world->nodes.count, 2);
    cc_world_free(world);
}

static bool write_then_fail(FILE *file, void *context, cc_error *error)
{
    fputs(context, file);
    return cc_fail(error, "stopped");
}

TEST(a_failed_write_leaves_the_earlier_file_and_no_other)
{
    cc_error error;
    glob_t found;
    save(parse_world("a.yaml", "name: first"), "kept.yaml");
    assert_false(cc_file_replace("kept.yaml", write_then_fail, "name: second", &error));
    assert_int_equal(glob(".*.tmp", 0, NULL, &found), GLOB_NOMATCH);
    cc_world *world = load_world("kept.yaml");
    assert_string_equal(world->name, "first");
    assert_false(cc_world_save(world, "missing/a.yaml", &error));
    assert_contains(error.message, "No such file");
    assert_false(cc_world_can_save("a.nff") || cc_world_save(world, "a.nff", &error));
    cc_world_free(world);
}

TEST(saving_keeps_a_link_and_the_permissions)
{
    struct stat status;
    save(parse_world("a.yaml", "name: first"), "target.yaml");
    assert_int_equal(chmod("target.yaml", 0600) + symlink("target.yaml", "link.yaml"), 0);
    save(parse_world("a.yaml", "name: second"), "link.yaml");
    cc_world *world = load_world("target.yaml");
    assert_string_equal(world->name, "second");
    assert_true(stat("target.yaml", &status) == 0 && (status.st_mode & 0777) == 0600);
    cc_world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_comes_back_from_every_format),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing),
        cmocka_unit_test(long_and_awkward_names_come_back),
        cmocka_unit_test(nodes_nest_up_to_the_limit),
        cmocka_unit_test(a_file_cut_at_any_length_is_refused_unless_it_is_still_yaml),
        cmocka_unit_test(a_packed_world_made_from_the_manual_is_read),
        cmocka_unit_test(bad_packed_worlds_are_refused),
        cmocka_unit_test(joined_gzip_files_are_read_whatever_the_name),
        cmocka_unit_test(a_failed_write_leaves_the_earlier_file_and_no_other),
        cmocka_unit_test(saving_keeps_a_link_and_the_permissions),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
