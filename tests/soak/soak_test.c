/* Usage: soak_test [SECONDS [SEED [SERVER]]]. docs/testing.md says what it does. */
#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <sys/wait.h>

#include "caller.h"
#include "clock.h"
#include "guest.h"
#include "live/calls.h"

enum { GUEST_COUNT = 5, CALLER_COUNT = 6, MOST_ROUNDS = 15 };
static const double least_round_seconds = 20, call_seconds = 0.08, save_seconds = 3, lag_seconds = 3,
                    mebibyte = 1 << 20;

/* Each worker's memory of bricks takes about three minutes to fill. */
static const double least_judged_seconds = 600;

static double duration_seconds = 4;
static uint64_t first_seed = 1;
static char server_path[PATH_MAX] = BIN_DIR "/conicast";

typedef struct crowd {
    run soak;
    program server;
    guest steady, guests[GUEST_COUNT];
    caller callers[CALLER_COUNT];
    uint64_t guest_seed, call_seed, save_seed; /* apart, so that timing changes no sequence */
    double next_call_seconds, next_save_seconds;
} crowd;

static int count_descriptors(pid_t id)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", id);
    DIR *folder = opendir(path);
    assert_non_null(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static double read_mebibytes(const char *metrics, const char *name)
{
    assert_contains(metrics, name);
    return strtod(strstr(metrics, name) + strlen(name), NULL) / mebibyte;
}

/* Prints the lines that are not the server's own, such as a sanitizer's, and counts them. */
static int print_foreign_lines(void)
{
    FILE *log = fopen("server.log", "r");
    int count = 0;
    for (char text[4096]; log && fgets(text, sizeof text, log);)
        if (text[0] != '{' && ++count < 400)
            fputs(text, stderr);
    if (log)
        fclose(log);
    return count;
}

static void start(crowd *all)
{
    save_world(&all->save_seed, true);
    /* The log goes to a file, as a pipe would keep only its start. */
    all->server =
        start_program(WORDS("sh", "-c", "exec \"$@\" 2>server.log", "sh", server_path, "serve", "world.yaml",
                            "--listen=127.0.0.1:0", "--workers=2", "--log-format=json", "--edit-token=sesame",
                            "--ping-interval=10", STATE_OPTION));
    await_url(&all->server);
    all->soak = (run){
        .port = all->server.port, .now_seconds = cc_clock_seconds(), .decoder = cc_wire_decoder_create()};
    assert_non_null(all->soak.decoder);
    guest_join(&all->steady, &all->soak, STEADY, 0);
}

static void tick(crowd *all)
{
    poll(&(struct pollfd){all->steady.line.socket, POLLIN, 0}, 1, 10);
    all->soak.now_seconds = cc_clock_seconds();
    int status;
    if (waitpid(all->server.id, &status, WNOHANG))
        fail_msg("the server ended by itself, with wait status %d", status);
    guest_act(&all->steady, &all->soak);
}

static void stir(crowd *all)
{
    run *soak = &all->soak;
    /* A view cannot finish while the world changes faster than a sanitized server can follow. */
    bool holds_back = IS_SANITIZED && all->steady.awaits_view &&
                      soak->now_seconds - all->steady.asked_seconds > lag_seconds;
    for (guest *viewer = all->guests; viewer < all->guests + GUEST_COUNT; viewer++) {
        if (!viewer->line.is_open && !holds_back) {
            random_between(&all->guest_seed, 0, 1);
            guest_join(viewer, soak, (habit)(soak->guests % HABIT_COUNT), ~all->guest_seed);
        }
        if (viewer->line.is_open)
            guest_act(viewer, soak);
    }
    for (caller *call = all->callers; call < all->callers + CALLER_COUNT; call++) {
        if (!call->line.is_open && !holds_back && soak->now_seconds >= all->next_call_seconds) {
            all->next_call_seconds = soak->now_seconds + call_seconds;
            caller_begin(call, soak, &all->call_seed);
        }
        if (call->line.is_open)
            caller_act(call, soak);
    }
    if (!holds_back && soak->now_seconds >= all->next_save_seconds) {
        all->next_save_seconds = soak->now_seconds + random_between(&all->save_seed, 0, save_seconds);
        save_world(&all->save_seed, false);
        soak->saves++;
    }
}

static void await_steady_view(crowd *all)
{
    for (size_t views = all->soak.views; all->soak.views == views;)
        tick(all);
}

/* All but the steady viewer go, and the server must then close all that it opened for them. */
static void calm_down(crowd *all, int descriptors)
{
    for (int i = 0; i < GUEST_COUNT; i++)
        line_close(&all->guests[i].line, i % 2);
    for (int i = 0; i < CALLER_COUNT; i++)
        line_close(&all->callers[i].line, i % 2);
    await_steady_view(all);
    double deadline_seconds = all->soak.now_seconds + PATIENCE_MS / 1000.0;
    for (int count; (count = count_descriptors(all->server.id)) != descriptors; tick(all))
        if (all->soak.now_seconds > deadline_seconds)
            fail_msg("the server has %d descriptors, and began with %d", count, descriptors);
}

/* Returns the resident memory that is not the mesh cache's, which has a bound of its own. */
static double take_sample(crowd *all, double seconds)
{
    int descriptors = count_descriptors(all->server.id);
    const char *metrics = get_with(all->server.port, "/metrics", EDITOR);
    double resident = read_mebibytes(metrics, "\nprocess_resident_memory_bytes "),
           cache = read_mebibytes(metrics, "\nconicast_cache_bytes ");
    run *soak = &all->soak;
    printf("%7.0f %9.1f %6.1f %6.1f %5d %8zu %8zu %6zu %8zu %6zu %6zu %8.2f\n", seconds, resident, cache,
           resident - cache, descriptors, soak->guests, soak->updates, soak->edits, soak->queries,
           soak->saves, soak->views, soak->slowest_view_seconds);
    fflush(stdout);
    soak->slowest_view_seconds = 0;
    assert_at_most(cache, 256);
    return resident - cache;
}

static double mean_of(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

/* The first third is the warm-up. A sanitizer keeps freed memory, and reports leaks itself. */
static void judge_memory(const double *samples, int count)
{
    if (IS_SANITIZED || duration_seconds < least_judged_seconds) {
        printf("Memory is judged only in a normal build, over %.0f s or more.\n", least_judged_seconds);
        return;
    }
    int third = count / 3;
    double middle = mean_of(samples + third, third), last = mean_of(samples + count - third, third);
    printf("Besides the cache, the middle third had %.1f MiB, and the last %.1f MiB.\n", middle, last);
    assert_at_most(last, 1.1 * middle + 2);
}

TEST(the_server_outlasts_an_unruly_crowd)
{
    static crowd all;
    all = (crowd){
        .guest_seed = 3 * first_seed, .call_seed = 3 * first_seed + 1, .save_seed = 3 * first_seed + 2};
    start(&all);
    await_steady_view(&all);
    int descriptors = count_descriptors(all.server.id);
    int rounds = (int)fmax(1, fmin(MOST_ROUNDS, duration_seconds / least_round_seconds));
    double start_seconds = all.soak.now_seconds, samples[MOST_ROUNDS];
    puts("seconds  resident  cache   rest   fds  viewers  updates  edits  queries  saves  views  slowest");
    take_sample(&all, 0);
    for (int i = 0; i < rounds; i++) {
        size_t views = all.soak.views, edits = all.soak.edits, queries = all.soak.queries;
        double end_seconds = start_seconds + duration_seconds * (i + 1) / rounds;
        /* However slow the machine, a round has one of each in the midst of the crowd. */
        while (all.soak.now_seconds < end_seconds || all.soak.views == views || all.soak.edits == edits ||
               all.soak.queries == queries) {
            assert_at_most(all.soak.now_seconds, end_seconds + PATIENCE_MS / 1000.0);
            tick(&all);
            stir(&all);
        }
        calm_down(&all, descriptors);
        samples[i] = take_sample(&all, all.soak.now_seconds - start_seconds);
    }
    /* The signal comes in the midst of the crowd too. */
    for (int i = 0; i < 30; i++) {
        tick(&all);
        stir(&all);
    }
    stop_server(&all.server, SIGTERM);
    judge_memory(samples, rounds);
}

static int check_log(void **state)
{
    (void)state;
    return print_foreign_lines() ? -1 : 0;
}

int main(int count, char **words)
{
    if (count > 1)
        duration_seconds = strtod(words[1], NULL);
    if (count > 2)
        first_seed = strtoull(words[2], NULL, 10);
    if (count > 4 || !(duration_seconds > 0) || (count > 3 && !realpath(words[3], server_path))) {
        fputs("Usage: soak_test [SECONDS [SEED [SERVER]]]\n", stderr);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_server_outlasts_an_unruly_crowd, check_log)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
