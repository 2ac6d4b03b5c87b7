#include "flow.h"

#include "support/check.h"

TEST(the_window_closes_on_bytes_and_opens_with_an_acknowledgement)
{
    cc_flow flow = {0};
    assert_int_equal(cc_flow_room_bytes(&flow), CC_FLOW_MOST_ROOM_BYTES);
    cc_flow_send(&flow, CC_FLOW_WINDOW_BYTES - 20000, 0);
    assert_int_equal(cc_flow_room_bytes(&flow), 20000);
    cc_flow_send(&flow, 30000, 0);
    assert_int_equal(cc_flow_room_bytes(&flow), 0);
    assert_true(cc_flow_acknowledge(&flow, 1, 1));
    assert_int_equal(cc_flow_room_bytes(&flow), CC_FLOW_MOST_ROOM_BYTES);
    assert_int_equal(flow.unacknowledged_bytes, 30000);
}

TEST(the_window_closes_on_updates_and_one_acknowledgement_covers_many)
{
    cc_flow flow = {0};
    for (int round = 1; round <= 3; round++) {
        while (cc_flow_room_bytes(&flow))
            cc_flow_send(&flow, 10 + flow.sent, 0);
        assert_int_equal(flow.sent, round * CC_FLOW_WINDOW_UPDATES);
        assert_true(cc_flow_acknowledge(&flow, flow.sent, 1));
        assert_int_equal(flow.unacknowledged_bytes, 0);
    }
}

TEST(an_old_acknowledgement_is_ignored_and_a_future_one_refused)
{
    cc_flow flow = {0};
    for (int i = 0; i < 3; i++)
        cc_flow_send(&flow, 100, 0);
    assert_true(cc_flow_acknowledge(&flow, 2, 1));
    assert_true(cc_flow_acknowledge(&flow, 1, 1));
    assert_false(cc_flow_acknowledge(&flow, 4, 1));
    assert_int_equal(flow.unacknowledged_bytes, 100);
}

static double round_trip_after(cc_flow *flow, double sent_seconds, double delay_seconds)
{
    cc_flow_send(flow, 1, sent_seconds);
    assert_true(cc_flow_acknowledge(flow, flow->sent, sent_seconds + delay_seconds));
    return cc_flow_round_trip_seconds(flow);
}

TEST(the_round_trip_ignores_a_slow_answer_but_follows_a_slower_link)
{
    cc_flow flow = {0};
    assert_near(cc_flow_round_trip_seconds(&flow), 0.1, 0);
    assert_near(round_trip_after(&flow, 0, 0.25), 0.25, 1e-9);
    assert_near(round_trip_after(&flow, 1, 0.02), 0.02, 1e-9);
    assert_near(round_trip_after(&flow, 2, 60), 0.02, 1e-9);
    for (int second = 70; second < 90; second++)
        round_trip_after(&flow, second, 0.3);
    assert_near(cc_flow_round_trip_seconds(&flow), 0.3, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_window_closes_on_bytes_and_opens_with_an_acknowledgement),
        cmocka_unit_test(the_window_closes_on_updates_and_one_acknowledgement_covers_many),
        cmocka_unit_test(an_old_acknowledgement_is_ignored_and_a_future_one_refused),
        cmocka_unit_test(the_round_trip_ignores_a_slow_answer_but_follows_a_slower_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
