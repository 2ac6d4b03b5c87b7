/* conicast-load: many viewers at once, and what each of them experienced. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "client/lib/url.h"
#include "client/load/moments.h"
#include "client/load/ramp.h"
#include "client/load/report.h"

enum { MAX_VIEWERS = 100000, MAX_SECONDS = 7 * 24 * 3600, SPARE_FILES = 64 };
enum { RAMP_VIEWERS = 900, RAMP_SECONDS = 300, TARGET_MS = 100 }; /* 900 fit the usual 1,024 open files */

typedef struct job {
    cc_crowd crowd;
    cc_path path;
    const char *path_file, *snapshot_folder, *snapshot_times;
    cc_ramp ramp;
    bool wants_json, wants_ramp, has_ramp_option;
} job;

static int complain(const cc_wire_error *error, int status)
{
    fprintf(stderr, "conicast-load: %s\n", error->message);
    return status;
}

static int read_options(job *j, int count, char *const *arguments)
{
    uint64_t viewers = 0;
    double target_ms = TARGET_MS;
    j->ramp.most_seconds = RAMP_SECONDS;
    j->crowd.seconds = 10;
    const cc_option own[] = {
        {"viewers", CC_OPTION_INTEGER, &viewers, "N",
         "How many connect at once (default 1), or the most in a ramp (900)", .low = 1, .high = MAX_VIEWERS},
        {"seconds", CC_OPTION_NUMBER, &j->crowd.seconds, "S",
         "How long they stay, in each step of a ramp (default 10)", .low = 0.001, .high = MAX_SECONDS},
        {"path", CC_OPTION_TEXT, &j->path_file, "FILE",
         .help = "A CSV camera path (default: each viewer wanders)"},
        {"walk", CC_OPTION_FLAG, &j->crowd.walks, .help = "Walk, run and jump at random, and do not fly"},
        {"reconnect", CC_OPTION_FLAG, &j->crowd.reconnects,
         .help = "Connect again after a loss, as the page does, and time it"},
        {"snapshots", CC_OPTION_TEXT, &j->snapshot_folder, "DIR",
         .help = "Where to write what viewer 0 holds, as T.ply"},
        {"snapshot-at", CC_OPTION_TEXT, &j->snapshot_times, "T,T",
         .help = "The moments to write, in seconds"},
        {"ramp", CC_OPTION_FLAG, &j->wants_ramp, .help = "Find how many viewers the server holds"},
        {"target-ms", CC_OPTION_NUMBER, &target_ms, "MS",
         "The p95 update delay that a ramp allows (default 100)", .low = 0.001, .high = 1e6,
         .is_given = &j->has_ramp_option},
        {"ramp-seconds", CC_OPTION_NUMBER, &j->ramp.most_seconds, "S",
         "The longest that a ramp takes (default 300)", .low = 1, .high = MAX_SECONDS,
         .is_given = &j->has_ramp_option},
        {"json", CC_OPTION_FLAG, &j->wants_json, .help = "Print the results as one JSON object"},
        {0},
    };
    cc_option options[CC_VIEW_OPTION_COUNT + sizeof own / sizeof *own];
    cc_view_options_init(&j->crowd.view, options);
    memcpy(options + CC_VIEW_OPTION_COUNT, own, sizeof own);
    const cc_command command = {"conicast-load",
                                "Flies viewers through a served world, and reports their delays and bytes.",
                                options};
    int status = cc_options_read(&command, count, arguments);
    if (viewers == 0)
        viewers = j->wants_ramp ? RAMP_VIEWERS : 1;
    j->crowd.viewer_count = (size_t)viewers;
    j->ramp.search = (cc_search){.target_seconds = target_ms / 1000, .most_viewers = (size_t)viewers};
    return status;
}

static bool check_usage(job *j, cc_wire_error *error)
{
    cc_stream_url url;
    if (!j->snapshot_folder != !j->snapshot_times)
        return cc_wire_fail(error, "--snapshots and --snapshot-at go together");
    if (j->crowd.walks && j->path_file)
        return cc_wire_fail(error, "--walk takes no --path");
    if (j->has_ramp_option && !j->wants_ramp)
        return cc_wire_fail(error, "--target-ms and --ramp-seconds need --ramp");
    if (j->wants_ramp && j->crowd.reconnects)
        return cc_wire_fail(error, "--ramp takes no --reconnect, which would hide refusals");
    if (j->wants_ramp && j->snapshot_folder)
        return cc_wire_fail(error, "--ramp takes no snapshots");
    if (j->wants_ramp && j->ramp.most_seconds < j->crowd.seconds + CC_CROWD_LEAST_WARM_UP_SECONDS)
        return cc_wire_fail(error, "--ramp-seconds is too short for one step of %g s and its warm-up",
                            j->crowd.seconds);
    return cc_stream_url_of(j->crowd.view.url, &url, error) &&
           (!j->snapshot_times || cc_moments_parse(&j->crowd, j->snapshot_times, error));
}

/* Asks for no more than is needed, since libwebsockets sizes its tables by the limit. */
static bool allow_sockets(size_t count, cc_wire_error *error)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= count + SPARE_FILES)
        return true;
    limit.rlim_cur = count + SPARE_FILES;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           cc_wire_fail(error, "%zu viewers need %zu open files; raise the limit with ulimit -n", count,
                        count + SPARE_FILES);
}

static bool prepare(job *j, cc_wire_error *error)
{
    cc_crowd *crowd = &j->crowd;
    crowd->shows_progress = isatty(STDERR_FILENO);
    crowd->path = j->path_file ? &j->path : NULL;
    crowd->records = calloc(crowd->viewer_count, sizeof *crowd->records);
    if (!crowd->records)
        return cc_wire_fail(error, "out of memory");
    return allow_sockets(crowd->viewer_count, error) &&
           (!j->path_file || cc_path_load(&j->path, j->path_file, error)) &&
           (!j->snapshot_folder || cc_moments_prepare(j->snapshot_folder, error));
}

static int report(const job *j)
{
    const cc_crowd *crowd = &j->crowd;
    bool has_any_connected = false;
    for (size_t i = 0; i < crowd->viewer_count; i++)
        has_any_connected |= crowd->records[i].has_connected;

    int status = EXIT_SUCCESS;
    bool is_printed =
        j->wants_json ? cc_report_json(crowd, stdout) : !has_any_connected || cc_report_text(crowd, stdout);
    if (!is_printed || fflush(stdout) != 0)
        status = complain(&(cc_wire_error){"cannot print the results"}, EXIT_FAILURE);
    if (cc_report_failures(crowd, stderr) > 0)
        status = EXIT_FAILURE;
    cc_wire_error error;
    for (size_t i = 0; has_any_connected && i < crowd->moment_count; i++)
        if (!cc_moment_write(&crowd->moments[i], j->snapshot_folder, &error))
            status = complain(&error, EXIT_FAILURE);
    return status;
}

static int run_ramp(job *j)
{
    cc_ramp *ramp = &j->ramp;
    cc_wire_error error;
    ramp->table = j->wants_json ? NULL : stdout;
    if (!cc_ramp_run(ramp, &j->crowd, &error))
        return complain(&error, EXIT_FAILURE);
    /* A server that is down, or a wrong token, says nothing about capacity. */
    bool has_none_worked = ramp->search.held == 0 && ramp->limit == CC_LIMIT_FAILURES;
    if (j->wants_json)
        cc_ramp_print_json(ramp, stdout);
    else if (!has_none_worked)
        cc_ramp_print_answer(ramp, stdout);
    if (fflush(stdout) != 0)
        return complain(&(cc_wire_error){"cannot print the results"}, EXIT_FAILURE);
    if (has_none_worked)
        return complain(&ramp->failure, EXIT_FAILURE);
    return ramp->search.held > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_job(job *j)
{
    cc_wire_error error;
    if (!check_usage(j, &error))
        return complain(&error, CC_OPTIONS_USAGE_STATUS);
    if (!prepare(j, &error))
        return complain(&error, EXIT_FAILURE);
    if (j->wants_ramp)
        return run_ramp(j);
    return cc_crowd_run(&j->crowd, &error) ? report(j) : complain(&error, EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    job j = {0};
    int status = read_options(&j, argc - 1, argv + 1);
    if (status == CC_OPTIONS_PROCEED)
        status = run_job(&j);
    cc_crowd_free_records(&j.crowd);
    cc_moments_free(&j.crowd);
    cc_path_free(&j.path);
    return status;
}
