#include "metrics.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "log.h"
#include "service.h"
#include "simulator.h"

static const double bucket_seconds[CC_METRICS_BUCKETS] = {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                                          0.05,   0.1,   0.25,   0.5,   1,    2.5};
static const char *const cause_names[CC_CAUSE_COUNT] = {"token", "host", "origin",  "viewers",  "address",
                                                        "rate",  "size", "timeout", "protocol", "server"};

void cc_metrics_count_step(cc_metrics *metrics, double delay_seconds, double work_seconds, uint64_t rays)
{
    metrics->steps++;
    metrics->rays += rays;
    metrics->delay_seconds += delay_seconds;
    metrics->work_seconds += work_seconds;
    for (size_t i = 0; i < CC_METRICS_BUCKETS; i++)
        metrics->steps_by_delay[i] += delay_seconds <= bucket_seconds[i];
}

void cc_metrics_note_refusal(cc_metrics *metrics, cc_cause cause, const char *peer, const char *reason)
{
    metrics->refusals[cause]++;
    cc_log_event(CC_LOG_WARNING, "refused", peer, "%s", reason);
}

static void print_heading(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_numbers(FILE *out, const cc_service *service)
{
    const cc_metrics *metrics = &service->metrics;
    cc_mesh_cache_stats cache = cc_mesh_cache_measure(service->cache);
    cc_simulator *simulator = cc_stage_simulator(service->stage);
    cc_pace pace = cc_simulator_pace(simulator);
    size_t resident_bytes = 0;
    uv_resident_set_memory(&resident_bytes);
    const struct {
        const char *name, *type, *help;
        double value;
    } rows[] = {
        {"conicast_viewers", "gauge", "Viewers being served.", service->census.viewers.total},
        {"conicast_max_viewers", "gauge", "The limit on viewers.", service->options->limits.viewers},
        {"conicast_connections", "gauge", "Open sockets.", service->census.sockets.total},
        {"conicast_workers", "gauge", "Worker threads.", service->options->worker_count},
        {"conicast_work_seconds_total", "counter", "Time that workers were busy.", metrics->work_seconds},
        {"conicast_rays_total", "counter", "Rays cast for viewers.", metrics->rays},
        {"conicast_updates_total", "counter", "Updates sent.", metrics->updates},
        {"conicast_sent_bytes_total", "counter", "Bytes of messages sent.", metrics->sent_bytes},
        {"conicast_received_bytes_total", "counter", "Bytes of messages received.", metrics->received_bytes},
        {"conicast_cache_bytes", "gauge", "Size of the shared meshes.", cache.bytes},
        {"conicast_cache_meshes", "gauge", "Shared meshes.", cache.mesh_count},
        {"conicast_cache_hits_total", "counter", "Meshes found in the cache.", cache.hits},
        {"conicast_cache_misses_total", "counter", "Meshes that had to be made.", cache.misses},
        {"conicast_bodies", "gauge", "Bodies being simulated.", pace.body_count},
        {"conicast_awake_bodies", "gauge", "Those that are awake.", pace.awake_count},
        {"conicast_physics_leader", "gauge", "1 if this server steps the bodies, 0 if it follows another.",
         cc_simulator_is_leading(simulator)},
        {"conicast_physics_steps_total", "counter", "Steps of the simulation.", pace.steps},
        {"conicast_physics_seconds_total", "counter", "Time that those steps took.", pace.step_seconds},
        {"conicast_physics_lost_seconds_total", "counter", "Time that bodies lost because steps were late.",
         pace.lost_seconds},
        {"conicast_collisions_total", "counter", "Collisions reported as events.",
         cc_events_last(cc_simulator_events(simulator))},
        {"conicast_dropped_log_lines_total", "counter", "Lines that found the log full.",
         cc_log_dropped_count()},
        {"process_resident_memory_bytes", "gauge", "Memory in use.", resident_bytes},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        print_heading(out, rows[i].name, rows[i].type, rows[i].help);
        fprintf(out, "%s %.16g\n", rows[i].name, rows[i].value);
    }
}

static void print_refusals(FILE *out, const cc_metrics *metrics)
{
    static const char name[] = "conicast_refusals_total";
    print_heading(out, name, "counter", "Clients turned away.");
    for (size_t i = 0; i < CC_CAUSE_COUNT; i++)
        fprintf(out, "%s{cause=\"%s\"} %" PRIu64 "\n", name, cause_names[i], metrics->refusals[i]);
}

static void print_delays(FILE *out, const cc_metrics *metrics)
{
    static const char name[] = "conicast_queue_delay_seconds";
    print_heading(out, name, "histogram", "How long a viewer's turn waited for a worker.");
    for (size_t i = 0; i < CC_METRICS_BUCKETS; i++)
        fprintf(out, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, bucket_seconds[i],
                metrics->steps_by_delay[i]);
    fprintf(out, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_sum %.16g\n%s_count %" PRIu64 "\n", name,
            metrics->steps, name, metrics->delay_seconds, name, metrics->steps);
}

char *cc_metrics_describe(const cc_service *service)
{
    char *text = NULL;
    size_t size_bytes;
    FILE *out = open_memstream(&text, &size_bytes);
    if (!out)
        return NULL;
    print_numbers(out, service);
    print_refusals(out, &service->metrics);
    print_delays(out, &service->metrics);
    bool has_failed = ferror(out);
    if (!fclose(out) && !has_failed)
        return text;
    free(text);
    return NULL;
}
