#include "pool.h"
#include "support/check.h"

enum { COSTLY_COUNT = 4, COSTLY_MS = 20, COSTLY_TURNS = 5 };

typedef struct crowd crowd;

/* It comes back as soon as it has had its turn. */
typedef struct regular {
    cc_job job;
    crowd *crowd;
    unsigned turn_ms, turns;
} regular;

struct crowd {
    cc_pool *pool;
    int done_count;
    regular cheap, costly[COSTLY_COUNT];
};

static void take_turn(void *context, cc_worker *worker)
{
    (void)worker;
    uv_sleep(((regular *)context)->turn_ms);
}

static void come_back(void *context)
{
    regular *self = context;
    self->turns++;
    if (self == &self->crowd->cheap || self->turns < COSTLY_TURNS)
        cc_pool_submit(self->crowd->pool, &self->job);
    else if (++self->crowd->done_count == COSTLY_COUNT)
        cc_pool_stop(self->crowd->pool);
}

static void join(crowd *all, regular *self, unsigned turn_ms)
{
    *self = (regular){{take_turn, come_back, .context = self}, all, .turn_ms = turn_ms};
    assert_true(cc_pool_submit(all->pool, &self->job));
}

TEST(a_cheap_job_does_not_wait_behind_every_costly_one_and_starves_none)
{
    uv_loop_t loop;
    cc_error error;
    assert_int_equal(uv_loop_init(&loop), 0);
    crowd all = {.pool = cc_pool_create(&loop, 1, &error)};
    assert_non_null(all.pool);
    for (int i = 0; i < COSTLY_COUNT; i++)
        join(&all, &all.costly[i], COSTLY_MS);
    join(&all, &all.cheap, 0);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(all.done_count, COSTLY_COUNT);
    /* In the order they came, it would have had no more turns than each of the others. */
    assert_true(all.cheap.turns >= 2 * COSTLY_TURNS);
    cc_pool_free(all.pool);
    assert_int_equal(uv_loop_close(&loop), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cheap_job_does_not_wait_behind_every_costly_one_and_starves_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
