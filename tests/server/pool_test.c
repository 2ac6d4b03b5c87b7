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
    crowd all = {.pool = cc_pool_create(&loop, 1, 0, &error)};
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

enum { HOG_COUNT = 6, SPARE_COUNT = 4, PROMPT_TURNS = 20 };

/* A hog's first turn overruns. Its second lasts until the prompt job has had all of its own. */
typedef struct hog {
    cc_job job;
    struct sty *sty;
    bool has_overrun;
} hog;

typedef struct sty {
    cc_pool *pool;
    uv_sem_t release;
    hog hogs[HOG_COUNT];
    cc_job prompt;
    int hog_turns, prompt_turns;
} sty;

static void wallow(void *context, cc_worker *worker)
{
    (void)worker;
    hog *self = context;
    if (self->has_overrun)
        uv_sem_wait(&self->sty->release);
    else
        uv_sleep(400);
    self->has_overrun = true;
}

static void after_hog(void *context)
{
    sty *all = ((hog *)context)->sty;
    if (++all->hog_turns == 2 * HOG_COUNT)
        cc_pool_stop(all->pool);
    if (all->hog_turns != HOG_COUNT)
        return;
    for (int i = 0; i < HOG_COUNT; i++) {
        all->hogs[i].job.turn_ns = 0; /* so that all are ahead of the prompt one */
        cc_pool_submit(all->pool, &all->hogs[i].job);
    }
    cc_pool_submit(all->pool, &all->prompt);
}

static void do_nothing(void *context, cc_worker *worker)
{
    (void)context;
    (void)worker;
}

static void after_prompt(void *context)
{
    sty *all = context;
    if (++all->prompt_turns < PROMPT_TURNS)
        cc_pool_submit(all->pool, &all->prompt);
    for (int i = 0; all->prompt_turns == PROMPT_TURNS && i < HOG_COUNT; i++)
        uv_sem_post(&all->release);
}

TEST(turns_that_do_not_end_hold_up_no_other_even_if_they_outnumber_the_threads)
{
    uv_loop_t loop;
    cc_error error;
    assert_int_equal(uv_loop_init(&loop), 0);
    sty all = {cc_pool_create(&loop, 1, SPARE_COUNT, &error),
               .prompt = {do_nothing, after_prompt, .context = &all}};
    assert_non_null(all.pool);
    assert_int_equal(uv_sem_init(&all.release, 0), 0);
    for (hog *at = all.hogs; at < all.hogs + HOG_COUNT; at++) {
        *at = (hog){{wallow, after_hog, .context = at}, .sty = &all};
        assert_true(cc_pool_submit(all.pool, &at->job));
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(all.prompt_turns, PROMPT_TURNS);
    assert_int_equal(all.hog_turns, 2 * HOG_COUNT);
    uv_sem_destroy(&all.release);
    cc_pool_free(all.pool);
    assert_int_equal(uv_loop_close(&loop), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cheap_job_does_not_wait_behind_every_costly_one_and_starves_none),
        cmocka_unit_test(turns_that_do_not_end_hold_up_no_other_even_if_they_outnumber_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
