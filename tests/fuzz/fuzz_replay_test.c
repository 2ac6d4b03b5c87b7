/* The seeds, and the inputs that once broke a target. */
#include <glob.h>
#include <limits.h>

#include "formats/worlds.h"
#include "fuzz/scratch.h"
#include "fuzz/targets.h"

/* Returns how many there are. */
static size_t replay(const char *folder, const fuzz_target *target, bool must_be_accepted)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, SOURCE_DIR "/tests/fuzz/%s/%s/*", folder, target->name);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        print_message("%s\n", found.gl_pathv[i] + strlen(SOURCE_DIR "/"));
        cc_bytes bytes = read_file(found.gl_pathv[i]);
        char *exact = realloc(bytes.items, bytes.count); /* so that reading past it is caught */
        assert_non_null(exact);
        bool is_accepted = target->run((cc_text){exact, exact + bytes.count});
        free(exact);
        assert_true(is_accepted || !must_be_accepted);
    }
    globfree(&found);
    return count;
}

TEST(every_target_accepts_its_seeds_and_survives_its_findings)
{
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        assert_true(replay("seeds", target, true) > 0);
        replay("findings", target, false);
    }
}

TEST(an_input_cannot_include_a_file_outside_its_folder)
{
    static const char *const ways[] = {"", "../..", "./../.."};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        char text[PATH_MAX];
        int size = snprintf(text, sizeof text, "parts: {a: {include: '%s" EVERY_KEY_PATH "'}}", ways[i]);
        cc_error error;
        assert_null(fuzz_load_in_scratch("input.yaml", (cc_text){text, text + size},
                                         &(cc_molecule_options){0}, &error));
        assert_contains(error.message, "Permission denied");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_accepts_its_seeds_and_survives_its_findings),
        cmocka_unit_test(an_input_cannot_include_a_file_outside_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
