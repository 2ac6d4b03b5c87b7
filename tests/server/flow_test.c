#include "flow.h"

#include "support/check.h"

TEST(the_window_closes_on_bytes_and_opens_with_an_acknowledgement)
{
    cc_flow flow = {0};
    assert_in_range(cc_flow_room_bytes(&flow), 1, CC_FLOW_FIRST_BYTES / 3);
    cc_flow_send(&flow, CC_FLOW_FIRST_BYTES - 15000, 0);
    assert_int_equal(cc_flow_room_bytes(&flow), 15000);
    cc_flow_send(&flow, 30000, 0);
    assert_int_equal(cc_flow_room_bytes(&flow), 0);
    assert_true(cc_flow_acknowledge(&flow, 1, 1));
    assert_true(cc_flow_room_bytes(&flow) > 0);
    assert_int_equal(flow.unacknowledged_bytes, 30000);
}

TEST(the_window_closes_on_updates_and_one_acknowledgement_covers_many)
{
    cc_flow flow = {0};
    for (int round = 0; round < 10; round++) {
        while (cc_flow_room_bytes(&flow))
            cc_flow_send(&flow, 10 + flow.sent % 7, round);
        assert_in_range(flow.sent - flow.acknowledged, CC_FLOW_FIRST_UPDATES,
                        round ? CC_FLOW_MOST_UPDATES : CC_FLOW_FIRST_UPDATES);
        assert_true(cc_flow_acknowledge(&flow, flow.sent, round + 0.5));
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

/* A server that takes a step every 5 ms, a link that carries one byte after another, and a client that
 * applies updates in order. */
typedef struct path {
    double mbit_s, round_trip_seconds;
    double offered_mbit_s;  /* what the server has to send, or 0 for no end of it */
    double apply_seconds;   /* for each update */
    double frame_seconds;   /* the client answers only between frames */
    double jitter_seconds;  /* the most that an answer is held up at random */
    double stalled_seconds; /* the client does nothing before this time */
    cc_flow flow;
    double now_seconds, next_step_seconds, link_free_seconds, client_free_seconds;
    double answer_seconds[CC_FLOW_MOST_UPDATES];
    uint64_t seed;
} path;

/* Of the updates that were sent during a run. A wait is all that an answer takes beyond the round trip. */
typedef struct outcome {
    double bytes, use, mean_wait_seconds, worst_wait_seconds;
} outcome;

/* Returns the update's wait. */
static double carry(path *p, size_t size_bytes)
{
    cc_flow_send(&p->flow, size_bytes, p->now_seconds);
    p->link_free_seconds = fmax(p->link_free_seconds, p->now_seconds) + (double)size_bytes * 8e-6 / p->mbit_s;
    double begun = fmax(p->link_free_seconds + p->round_trip_seconds / 2, p->stalled_seconds);
    if (p->frame_seconds > 0)
        begun = ceil(begun / p->frame_seconds) * p->frame_seconds;
    begun += random_between(&p->seed, 0, p->jitter_seconds);
    p->client_free_seconds = fmax(p->client_free_seconds, begun) + p->apply_seconds;
    double answered = p->client_free_seconds + p->round_trip_seconds / 2;
    p->answer_seconds[p->flow.sent % CC_FLOW_MOST_UPDATES] = answered;
    return answered - p->now_seconds - p->round_trip_seconds;
}

static outcome run(path *p, double seconds)
{
    outcome out = {0};
    cc_flow *flow = &p->flow;
    double updates = 0;
    for (long ms = lround(seconds * 1000); ms > 0; ms--) {
        p->now_seconds += 0.001;
        while (flow->acknowledged < flow->sent &&
               p->answer_seconds[(flow->acknowledged + 1) % CC_FLOW_MOST_UPDATES] <= p->now_seconds)
            assert_true(cc_flow_acknowledge(flow, flow->acknowledged + 1, p->now_seconds));
        double size_bytes = (double)cc_flow_room_bytes(flow);
        if (size_bytes == 0 || p->now_seconds < p->next_step_seconds)
            continue;
        double step_seconds = p->offered_mbit_s > 0 ? 0.05 : 0.005;
        if (p->offered_mbit_s > 0)
            size_bytes = fmin(size_bytes, p->offered_mbit_s / 8e-6 * step_seconds);
        p->next_step_seconds = p->now_seconds + step_seconds - 1e-6;
        double wait = carry(p, (size_t)size_bytes);
        out.bytes += size_bytes;
        out.mean_wait_seconds += (wait - out.mean_wait_seconds) / ++updates;
        out.worst_wait_seconds = fmax(out.worst_wait_seconds, wait);
    }
    out.use = out.bytes * 8e-6 / seconds / p->mbit_s;
    return out;
}

static void assert_full_and_prompt(path *p, double seconds)
{
    outcome out = run(p, seconds);
    assert_at_most(0.85, out.use);
    /* A wait includes the update's own passage, which for the smallest is 0.032 s at 1 Mbit/s. */
    assert_at_most(out.mean_wait_seconds, 0.14 + p->round_trip_seconds / 8 + 0.032 / p->mbit_s);
    assert_at_most(out.worst_wait_seconds, 0.25 + p->round_trip_seconds / 2);
}

TEST(any_link_is_kept_full_with_a_short_queue_that_does_not_creep)
{
    const double rates[] = {0.5, 1, 5, 20, 200}, round_trips[] = {0.001, 0.02, 0.1, 0.3, 0.6};
    for (int i = 0; i < 25; i++) {
        path p = {.mbit_s = rates[i / 5], .round_trip_seconds = round_trips[i % 5]};
        /* The first window is sent blind, and takes a second on the slowest link. */
        assert_at_most(run(&p, 10).worst_wait_seconds, 1.5 + p.round_trip_seconds);
        assert_full_and_prompt(&p, 20);
        run(&p, 100);
        assert_full_and_prompt(&p, 20);
        assert_near(cc_flow_bytes_a_second(&p.flow) * 8e-6 / p.mbit_s, 1, 0.3);
        assert_near(cc_flow_round_trip_seconds(&p.flow), p.round_trip_seconds, 0.005 + 0.04 / p.mbit_s);
    }
}

TEST(a_fast_link_is_filled_within_a_few_round_trips)
{
    path p = {.mbit_s = 20, .round_trip_seconds = 0.1};
    run(&p, 0.3);
    assert_at_most(0.9, run(&p, 1).use);
}

TEST(the_window_follows_a_link_that_changes)
{
    const double round_trips[] = {0.01, 0.1, 0.3};
    for (int i = 0; i < 3; i++) {
        path p = {.mbit_s = 20, .round_trip_seconds = round_trips[i]};
        run(&p, 10);
        p.mbit_s = 2;
        /* What was in flight takes ten times as long, and no more than that may pile up. */
        assert_at_most(run(&p, 6).worst_wait_seconds, 12 * (0.1 + 1.2 * p.round_trip_seconds));
        assert_full_and_prompt(&p, 10);
        p.mbit_s = 50;
        run(&p, 4);
        assert_full_and_prompt(&p, 10);
        p.round_trip_seconds += 0.2;
        run(&p, 12);
        assert_full_and_prompt(&p, 10);
        p.round_trip_seconds -= 0.2;
        run(&p, 3);
        assert_full_and_prompt(&p, 10);
    }
}

TEST(a_time_with_little_to_send_neither_shrinks_nor_swells_the_window)
{
    const double rates[] = {1, 50};
    for (int i = 0; i < 2; i++) {
        path p = {.mbit_s = rates[i], .round_trip_seconds = 0.1, .jitter_seconds = 0.02};
        run(&p, 10);
        p.offered_mbit_s = 0.05;
        run(&p, 60);
        p.offered_mbit_s = 0;
        assert_full_and_prompt(&p, 1);
    }
}

TEST(a_steady_stream_is_thinned_when_its_link_falls_below_it)
{
    path p = {.mbit_s = 100, .round_trip_seconds = 0.05};
    run(&p, 5);
    p.offered_mbit_s = 2;
    run(&p, 5);
    p.mbit_s = 1;
    assert_at_most(run(&p, 3).worst_wait_seconds, 0.7);
    assert_full_and_prompt(&p, 10);
}

TEST(uneven_answers_do_not_starve_a_link)
{
    path jittery = {.mbit_s = 20, .round_trip_seconds = 0.04, .jitter_seconds = 0.06};
    path framed = {.mbit_s = 20, .round_trip_seconds = 0.04, .frame_seconds = 1.0 / 15};
    run(&jittery, 2);
    assert_full_and_prompt(&jittery, 30);
    run(&framed, 2);
    assert_full_and_prompt(&framed, 30);
}

TEST(a_client_that_draws_four_frames_a_second_is_fed_and_at_most_three_behind)
{
    path p = {.mbit_s = 20, .round_trip_seconds = 0.01, .frame_seconds = 0.25};
    run(&p, 10);
    outcome out = run(&p, 60);
    assert_at_most(0.5, out.use);
    assert_at_most(out.worst_wait_seconds, 0.75);
}

TEST(a_client_that_is_slow_over_each_update_is_kept_busy_with_only_a_few)
{
    for (int is_sparse = 0; is_sparse < 2; is_sparse++) {
        path p = {.mbit_s = 100, .round_trip_seconds = 0.02, .apply_seconds = 0.1};
        p.offered_mbit_s = is_sparse ? 0.05 : 0;
        run(&p, 10);
        uint64_t before = p.flow.sent;
        assert_at_most(run(&p, 60).worst_wait_seconds, 6 * p.apply_seconds);
        assert_at_most(0.9 * 60 / p.apply_seconds, (double)(p.flow.sent - before));
    }
}

TEST(a_client_that_takes_thirty_updates_a_second_still_gets_large_ones)
{
    path p = {.mbit_s = 10, .round_trip_seconds = 0.02, .apply_seconds = 1.0 / 30};
    run(&p, 10);
    assert_full_and_prompt(&p, 60);
}

TEST(a_stalled_client_is_sent_one_window_and_soon_has_its_whole_link_again)
{
    path p = {.mbit_s = 20, .round_trip_seconds = 0.1};
    run(&p, 5);
    p.stalled_seconds = 65;
    assert_at_most(run(&p, 60).bytes, 0.3 * p.mbit_s / 8e-6);
    run(&p, 1.5);
    assert_full_and_prompt(&p, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_window_closes_on_bytes_and_opens_with_an_acknowledgement),
        cmocka_unit_test(the_window_closes_on_updates_and_one_acknowledgement_covers_many),
        cmocka_unit_test(an_old_acknowledgement_is_ignored_and_a_future_one_refused),
        cmocka_unit_test(the_round_trip_ignores_a_slow_answer_but_follows_a_slower_link),
        cmocka_unit_test(any_link_is_kept_full_with_a_short_queue_that_does_not_creep),
        cmocka_unit_test(a_fast_link_is_filled_within_a_few_round_trips),
        cmocka_unit_test(the_window_follows_a_link_that_changes),
        cmocka_unit_test(a_time_with_little_to_send_neither_shrinks_nor_swells_the_window),
        cmocka_unit_test(a_steady_stream_is_thinned_when_its_link_falls_below_it),
        cmocka_unit_test(uneven_answers_do_not_starve_a_link),
        cmocka_unit_test(a_client_that_draws_four_frames_a_second_is_fed_and_at_most_three_behind),
        cmocka_unit_test(a_client_that_is_slow_over_each_update_is_kept_busy_with_only_a_few),
        cmocka_unit_test(a_client_that_takes_thirty_updates_a_second_still_gets_large_ones),
        cmocka_unit_test(a_stalled_client_is_sent_one_window_and_soon_has_its_whole_link_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
