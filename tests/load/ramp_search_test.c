/* The ramp's search and its samples, against servers that are formulas. */
#include "client/load/record.h"
#include "client/load/search.h"
#include "support/check.h"

typedef struct model {
    size_t fast, admitted, tool; /* the most viewers within the target, let in, and that the tool can drive */
} model;

static cc_search search_of(model server, size_t most_viewers)
{
    cc_search search = {.target_seconds = 0.1, .most_viewers = most_viewers};
    for (size_t steps = 1, viewers; (viewers = cc_search_next(&search)) != 0; steps++) {
        assert_int_equal(cc_search_limit(&search), CC_LIMIT_NONE);
        assert_in_range(viewers, search.held + 1, most_viewers);
        assert_in_range(steps, 1, 16); /* 11 to double up to 1,000, and 5 to halve a gap to 5% */
        cc_step step = {
            .viewers = viewers,
            .failed = viewers > server.admitted ? viewers - server.admitted : 0,
            .p95_seconds = viewers > server.fast || viewers > server.tool ? 0.101 : 0.1,
            .busy_share = fmin((double)viewers / (double)server.tool, 1),
        };
        cc_search_add(&search, &step);
    }
    return search;
}

TEST(every_capacity_is_found_to_within_a_twentieth_and_never_overstated)
{
    for (size_t capacity = 0; capacity < 1000; capacity++) {
        cc_search search = search_of((model){capacity, SIZE_MAX, SIZE_MAX}, 1000);
        assert_in_range(search.held, capacity - capacity / 20, capacity);
        assert_int_equal(cc_search_limit(&search), CC_LIMIT_DELAY);
    }
}

TEST(the_limit_is_the_one_that_comes_first)
{
    static const struct {
        model server;
        size_t most_viewers;
        cc_limit limit;
    } cases[] = {
        {{9, 12, 99}, 99, CC_LIMIT_DELAY},
        {{12, 9, 99}, 99, CC_LIMIT_FAILURES},
        {{99, 99, 9}, 99, CC_LIMIT_TOOL},
        {{99, 99, 99}, 9, CC_LIMIT_VIEWERS},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cc_search search = search_of(cases[i].server, cases[i].most_viewers);
        assert_int_equal(search.held, 9);
        assert_int_equal(cc_search_limit(&search), cases[i].limit);
    }
}

TEST(a_step_with_no_delays_does_not_hold)
{
    cc_search search = {.target_seconds = 0.1, .most_viewers = 10};
    assert_int_equal(cc_search_add(&search, &(cc_step){.viewers = 1, .p95_seconds = NAN}), CC_LIMIT_DELAY);
    assert_int_equal(search.held, 0);
}

TEST(steady_delays_skip_the_warm_up_and_count_unanswered_cameras)
{
    cc_record record = {.warm_up_count = 1};
    for (int second = 1; second <= 4; second++)
        assert_true(cc_record_camera(&record, second));
    cc_record_update(&record, 4.5, 2, false, 1);
    cc_record_end(&record, 10);
    double delays[4] = {0};
    assert_int_equal(cc_record_steady_delays(&record, delays), 3);
    assert_near(delays[0], 2.5, 0);
    assert_near(delays[1], 7, 0);
    assert_near(delays[2], 6, 0);

    record.warm_up_count = 4;
    assert_int_equal(cc_record_steady_delays(&record, delays), 1);
    assert_near(delays[0], 6, 0);
    cc_wire_buffer_free(&record.cameras);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_capacity_is_found_to_within_a_twentieth_and_never_overstated),
        cmocka_unit_test(the_limit_is_the_one_that_comes_first),
        cmocka_unit_test(a_step_with_no_delays_does_not_hold),
        cmocka_unit_test(steady_delays_skip_the_warm_up_and_count_unanswered_cameras),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
