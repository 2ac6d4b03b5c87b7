#include "programs.h"

static const char helices[] = SOURCE_DIR "/examples/helices.pdb";

TEST(the_option_may_be_repeated_and_survives_convert)
{
    program ended = CONICAST("convert", helices, "out.yaml", "--molecule", "style=ball-and-stick,color=chain",
                             "--molecule=assembly=none");
    assert_succeeded(&ended);
    ended = CONICAST("info", "out.yaml", "--json");
    /* Two chains of 50 atoms and 49 bonds, and three waters. */
    assert_near(json_number(ended.out, "shapes"), 2 * (50 + 49) + 3, 0);
    assert_near(json_number(ended.out, "materials"), 3, 0);
}

TEST(every_command_lists_the_assemblies_of_the_file)
{
    const char *const commands[][2] = {{"info", "--json"},     {"render", "--json"},
                                       {"pose", "--json"},     {"collide", "--json"},
                                       {"locate", "--at=0"},   {"convert", "out.ply"},
                                       {"convert", "out.ccw"}, {"serve", "--listen=127.0.0.1:0"}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        program ended = CONICAST(commands[i][0], helices, commands[i][1], "--molecule", "assembly=2");
        assert_refused(&ended, "choose from 1, none");
    }
    program ended = CONICAST("info", helices, "--molecule", "color=red");
    assert_refused(&ended, "element or chain");
    assert_int_equal(ended.status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_option_may_be_repeated_and_survives_convert),
        cmocka_unit_test(every_command_lists_the_assemblies_of_the_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
