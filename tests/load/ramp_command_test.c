/* conicast-load --ramp against a real server, with targets that any machine meets or none does. */
#include <signal.h>

#include "server/programs.h"

static const char load_path[] = BIN_DIR "/conicast-load";

#define RAMP(url, ...) \
    run_program(WORDS(load_path, url, "--ramp", "--seconds", "0.1", "--size", "64x48", __VA_ARGS__))

TEST(a_ramp_says_how_many_viewers_and_what_stopped_it)
{
    write_text("ball.json", "{\"conicast\": 1, \"nodes\": [{\"sphere\": {\"radius\": 1}}]}");
    program server = start_server("ball.json", "1");

    program easy = RAMP(server.url, "--target-ms", "1e6", "--viewers", "2");
    assert_succeeded(&easy);
    assert_contains(easy.out, "This server holds at least 2 viewers");
    assert_contains(easy.out, "Raise --viewers");

    program hard = RAMP(server.url, "--target-ms", "0.001", "--json");
    assert_int_equal(hard.status, 1);
    assert_near(json_number(hard.out, "holds"), 0, 0);
    assert_near(json_number(hard.out, "failed"), 0, 0);
    assert_true(json_number(hard.out, "p95_ms") > 0.001);
    stop_server(&server, SIGTERM);

    program misused = RAMP(server.url, "--ramp-seconds", "1");
    assert_refused(&misused, "too short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_ramp_says_how_many_viewers_and_what_stopped_it)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
