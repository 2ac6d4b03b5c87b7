/* The parts of the benchmark that a shell script cannot do. See `run`, beside this file. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/caster.h"
#include "bench/score.h"

static const char usage[] =
    "Usage: conicast-bench COMMAND SCENE ...\n"
    "  nff SCENE                               Print the scene\n"
    "  path SCENE DEGREES_A_SECOND             Print a camera path that orbits it\n"
    "  rays SCENE                              Time Embree's fastest set-up, as JSON\n"
    "  wrong SCENE PLY DEGREES FOVEA SLOPE     Print a snapshot's percentage of wrong pixels\n";

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* One whole turn, so that the path loops smoothly and a crowd spreads all round the scene. */
static void print_path(const cc_bench_scene *scene, double speed)
{
    puts("t,eye_x,eye_y,eye_z,look_x,look_y,look_z,up_x,up_y,up_z,fov");
    for (int step = 0; step <= 360; step++) {
        cc_camera c = cc_bench_scene_orbit(scene, speed > 0 ? step : 0);
        printf("%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,0,0,1,%g\n", speed > 0 ? step / speed : step, c.eye.x,
               c.eye.y, c.eye.z, c.look.x, c.look.y, c.look.z, c.fov_degrees);
    }
}

static bool run_rays(const cc_bench_scene *scene, char **words, cc_error *error)
{
    (void)words;
    double best = INFINITY;
    const char *setup = "";
    cc_bench_totals totals = {0};
    for (int built_in = 0; built_in < 2; built_in++) {
        cc_bench_caster caster = {0};
        bool ok = cc_bench_caster_of_shapes(&caster, scene, built_in, error);
        for (int round = 0; ok && round < 3; round++) {
            double start = now();
            cc_bench_totals found = cc_bench_caster_cast(&caster, &scene->camera, NULL);
            double seconds = now() - start;
            if (seconds < best) {
                best = seconds;
                totals = found;
                setup = built_in ? "built-in spheres" : "callbacks";
            }
        }
        cc_bench_caster_free(&caster);
        if (!ok)
            return false;
    }
    printf("{\"shapes\": %zu, \"hits\": %" PRIu64 ", \"mean_distance\": %.9g, \"trace_seconds\": %.9f, "
           "\"setup\": \"%s, %s\"}\n",
           scene->spheres.count + scene->cones.count, totals.hits, totals.distance_sum / (double)totals.hits,
           best, RTC_VERSION_STRING, setup);
    return true;
}

static bool read_numbers(char **words, int count, double *numbers, cc_error *error)
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(words[i], &end);
        if (end == words[i] || *end || !(numbers[i] >= 0 && numbers[i] <= 360))
            return cc_fail(error, "expected a number from 0 to 360, got \"%s\"", words[i]);
    }
    return true;
}

static bool run_nff(const cc_bench_scene *scene, char **words, cc_error *error)
{
    (void)words, (void)error;
    cc_bench_scene_print_nff(scene, stdout);
    return true;
}

static bool run_path(const cc_bench_scene *scene, char **words, cc_error *error)
{
    double speed = 0;
    if (!read_numbers(words, 1, &speed, error))
        return false;
    print_path(scene, speed);
    return true;
}

static bool run_wrong(const cc_bench_scene *scene, char **words, cc_error *error)
{
    double numbers[3] = {0}, share = 0;
    if (!read_numbers(words + 1, 3, numbers, error))
        return false;
    cc_camera camera = cc_bench_scene_orbit(scene, numbers[0]);
    if (!cc_bench_score(scene, words[0], &camera, (cc_bench_profile){numbers[1], numbers[2]}, &share, error))
        return false;
    printf("%.4f\n", 100 * share);
    return true;
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        int word_count;
        bool (*run)(const cc_bench_scene *, char **, cc_error *);
    } commands[] = {
        {"nff", 3, run_nff}, {"path", 4, run_path}, {"rays", 3, run_rays}, {"wrong", 7, run_wrong}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (count != commands[i].word_count || strcmp(words[1], commands[i].name) != 0)
            continue;
        cc_bench_scene scene = {0};
        cc_error error;
        bool ok = cc_bench_scene_make(words[2], &scene, &error) &&
                  commands[i].run(&scene, words + 3, &error) &&
                  ((fflush(stdout) == 0 && !ferror(stdout)) || cc_fail(&error, "cannot write the output"));
        cc_bench_scene_free(&scene);
        if (!ok)
            fprintf(stderr, "conicast-bench: %s\n", error.message);
        return ok ? 0 : 1;
    }
    fputs(usage, stderr);
    return 2;
}
