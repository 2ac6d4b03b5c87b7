#include "client/load/ramp.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <uv.h>

#include "client/load/report.h"

/* The pause lets the server see the last step's viewers go before the next step's come. */
enum { PAUSE_MS = 250, MOST_WARM_UP_SECONDS = 20 };

static const char *const limit_names[] = {
    [CC_LIMIT_NONE] = "none",      [CC_LIMIT_DELAY] = "delay",     [CC_LIMIT_FAILURES] = "failures",
    [CC_LIMIT_TOOL] = "load_tool", [CC_LIMIT_VIEWERS] = "viewers", [CC_LIMIT_TIME] = "time",
    [CC_LIMIT_SIGNAL] = "signal",
};

static volatile sig_atomic_t is_signalled;

static void note_signal(int number)
{
    (void)number;
    is_signalled = 1;
}

static void pause_between_steps(void)
{
    /* A crowd hands these back to their defaults as it ends. */
    signal(SIGINT, note_signal);
    signal(SIGTERM, note_signal);
    uv_sleep(PAUSE_MS);
}

static void print_step(const cc_ramp *ramp, const cc_step *step, cc_limit cause)
{
    if (ramp->step_count == 1)
        fprintf(ramp->table, "%7s%10s%8s%11s\n", "Viewers", "p95 ms", "Failed", "Tool busy");
    fprintf(ramp->table, "%7zu", step->viewers);
    if (isnan(step->p95_seconds))
        fprintf(ramp->table, "%10s", "-");
    else
        fprintf(ramp->table, "%10.1f", step->p95_seconds * 1e3);
    fprintf(ramp->table, "%8zu%10.0f%%  %s\n", step->failed, step->busy_share * 100,
            cause == CC_LIMIT_NONE ? "held" : "broke");
    fflush(ramp->table);
}

static bool add_step(cc_ramp *ramp, const cc_crowd *crowd, cc_wire_error *error)
{
    cc_step step = {.viewers = crowd->viewer_count, .busy_share = crowd->busy_share};
    if (!cc_report_steady_p95(crowd, &step.p95_seconds))
        return cc_wire_fail(error, "out of memory");
    cc_wire_error failure = {0};
    for (size_t i = 0; i < crowd->viewer_count; i++)
        if (cc_record_has_failed(&crowd->records[i]) && step.failed++ == 0)
            failure = crowd->records[i].failure;
    cc_limit cause = cc_search_add(&ramp->search, &step);
    if (cause != CC_LIMIT_NONE)
        ramp->failure = failure;
    ramp->limit = cc_search_limit(&ramp->search);
    ramp->steps[ramp->step_count++] = step;
    if (ramp->table)
        print_step(ramp, &step, cause);
    return true;
}

static bool run_step(cc_ramp *ramp, cc_crowd crowd, double spare_seconds, cc_wire_error *error)
{
    crowd.viewer_count = cc_search_next(&ramp->search);
    crowd.most_warm_up_seconds = fmin(spare_seconds, MOST_WARM_UP_SECONDS);
    crowd.records = calloc(crowd.viewer_count, sizeof *crowd.records);
    if (!crowd.records)
        return cc_wire_fail(error, "out of memory");
    bool has_run = cc_crowd_run(&crowd, error);
    if (crowd.was_signalled)
        ramp->limit = CC_LIMIT_SIGNAL;
    else if (has_run)
        has_run = add_step(ramp, &crowd, error);
    cc_crowd_free_records(&crowd);
    return has_run;
}

bool cc_ramp_run(cc_ramp *ramp, const cc_crowd *pattern, cc_wire_error *error)
{
    uint64_t started = uv_hrtime();
    while (ramp->limit == CC_LIMIT_NONE) {
        double spare_seconds = ramp->most_seconds - ramp->seconds - pattern->seconds;
        if (is_signalled)
            ramp->limit = CC_LIMIT_SIGNAL;
        else if (spare_seconds < CC_CROWD_LEAST_WARM_UP_SECONDS)
            ramp->limit = CC_LIMIT_TIME;
        else if (!run_step(ramp, *pattern, spare_seconds, error))
            return false;
        if (ramp->limit == CC_LIMIT_NONE)
            pause_between_steps();
        ramp->seconds = (double)(uv_hrtime() - started) * 1e-9;
    }
    return true;
}

static bool is_lower_bound(const cc_ramp *ramp)
{
    return ramp->limit != CC_LIMIT_DELAY && ramp->limit != CC_LIMIT_FAILURES;
}

void cc_ramp_print_answer(const cc_ramp *ramp, FILE *out)
{
    const cc_search *search = &ramp->search;
    fprintf(out, "\nThis server holds %s%zu viewer%s with a p95 update delay within %g ms.\n",
            is_lower_bound(ramp) ? "at least " : "", search->held, search->held == 1 ? "" : "s",
            search->target_seconds * 1e3);
    if (ramp->limit == CC_LIMIT_DELAY)
        fprintf(out, "With %zu, the delay was longer.\n", search->broken);
    else if (ramp->limit == CC_LIMIT_FAILURES)
        fprintf(out, "With %zu, a viewer failed: %s\n", search->broken, ramp->failure.message);
    else if (ramp->limit == CC_LIMIT_TOOL)
        fprintf(out, "With %zu, the load tool's own CPU was the limit. Give it a core of its own.\n",
                search->broken);
    else if (ramp->limit == CC_LIMIT_VIEWERS)
        fputs("The ramp reached its bound. Raise --viewers to go on.\n", out);
    else if (ramp->limit == CC_LIMIT_TIME)
        fputs("The ramp ran out of time. Raise --ramp-seconds to go on.\n", out);
    else
        fputs("The ramp was interrupted.\n", out);
}

void cc_ramp_print_json(const cc_ramp *ramp, FILE *out)
{
    fprintf(out, "{\n  \"holds\": %zu,\n  \"at_least\": %s,\n  \"limit\": \"%s\",\n  \"error\": ",
            ramp->search.held, is_lower_bound(ramp) ? "true" : "false", limit_names[ramp->limit]);
    if (ramp->failure.message[0])
        cc_report_json_string(ramp->failure.message, out);
    else
        fputs("null", out);
    fprintf(out, ",\n  \"target_ms\": %g,\n  \"seconds\": %.3f,\n  \"steps\": [",
            ramp->search.target_seconds * 1e3, ramp->seconds);
    for (size_t i = 0; i < ramp->step_count; i++) {
        const cc_step *step = &ramp->steps[i];
        fprintf(out, "%s\n    {\"viewers\": %zu, \"failed\": %zu, ", i ? "," : "", step->viewers,
                step->failed);
        cc_report_json_milliseconds("p95_ms", step->p95_seconds, out);
        fprintf(out, "\"tool_busy\": %.2f, \"held\": %s}", step->busy_share,
                step->viewers <= ramp->search.held ? "true" : "false");
    }
    fputs("\n  ]\n}\n", out);
}
