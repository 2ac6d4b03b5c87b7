#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/parallel.h"
#include "commands.h"
#include "console.h"
#include "formats/png_file.h"
#include "moment.h"
#include "picture.h"
#include "proto/inspect.h"
#include "tracing.h"
#include "translate.h"
#include "universe/showing.h"

typedef struct request {
    const char *world_path, *png_path;
    cc_camera camera;
    cc_moment moment;
    bool has_eye, has_look, has_up, has_fov, is_json;
    uint32_t size[2];
    uint64_t worker_count;
    cc_inspect_options looks;
} request;

typedef struct share {
    const char *name;
    uint64_t pixels;
} share;

/* The materials and warnings in a picture, in order of name. */
typedef struct shares {
    share *items;
    size_t count;
} shares;

static cc_option vector_option(const char *name, cc_vec *target, bool *is_given, const char *help)
{
    return (cc_option){name, CC_OPTION_NUMBER, target->at, "X,Y,Z", help, .count = 3, .is_given = is_given};
}

static int read_request(request *asked, int count, char **arguments)
{
    const cc_option options[] = {
        cc_world_operand(&asked->world_path),
        vector_option("eye", &asked->camera.eye, &asked->has_eye, "Where the camera is"),
        vector_option("look", &asked->camera.look, &asked->has_look, "A point that it looks at"),
        vector_option("up", &asked->camera.up, &asked->has_up, "Roughly up in the picture"),
        {"fov", CC_OPTION_NUMBER, &asked->camera.fov_degrees, "DEGREES",
         "The vertical field of view, edge to edge", .is_given = &asked->has_fov},
        {"size", CC_OPTION_SIZE, asked->size, "WxH", "In pixels (default: 1920x1080)", .low = 1,
         .high = CC_WIRE_MAX_SIDE},
        {"output", CC_OPTION_TEXT, &asked->png_path, "FILE.png", "Save the picture", .letter = 'o'},
        CC_INSPECT_OPTIONS(&asked->looks),
        cc_clip_option(&asked->moment),
        cc_at_option(&asked->moment),
        cc_molecule_option(&asked->moment),
        cc_workers_option(&asked->worker_count),
        cc_kernel_option(),
        cc_json_option(&asked->is_json),
        {0},
    };
    const cc_command command = {"conicast render",
                                "Traces one exact ray a pixel. Camera options default to the world's camera.",
                                options};
    return cc_options_read(&command, count, arguments);
}

static cc_camera choose_camera(const request *asked, const cc_camera *own)
{
    cc_camera camera = {asked->has_eye ? asked->camera.eye : own->eye,
                        asked->has_look ? asked->camera.look : own->look,
                        asked->has_up ? asked->camera.up : own->up,
                        asked->has_fov ? asked->camera.fov_degrees : own->fov_degrees};
    cc_vec forward = cc_unit(cc_sub(camera.look, camera.eye));
    if (!asked->has_up && cc_length(cc_cross(forward, cc_unit(camera.up))) < 1e-9)
        camera.up = cc_cross(camera.up, cc_perpendicular(camera.up));
    return camera;
}

/* A pass of its own, so that shading stays out of `trace_seconds`. */
static bool save_picture(const request *asked, const cc_scene *scene, const cc_lens *lens, cc_error *error)
{
    uint8_t *rgb = calloc((size_t)lens->width * lens->height, 3);
    if (!rgb)
        return cc_fail_memory(error);
    cc_picture_facts ignored;
    bool is_saved = cc_picture_trace(scene, lens, asked->worker_count, rgb, NULL, &ignored, error) &&
                    cc_png_save(asked->png_path, rgb, lens->width, lens->height, error);
    free(rgb);
    return is_saved;
}

static int compare_shares(const void *first, const void *second)
{
    return strcmp(((const share *)first)->name, ((const share *)second)->name);
}

/* Also a pass of its own. It colours by material, whatever the picture does. */
static bool count_shares(const request *asked, const cc_scene *scene, const cc_lens *lens, shares *seen,
                         cc_error *error)
{
    const cc_scene_facts *facts = cc_scene_facts_of(scene);
    size_t paint_count = facts->material_count + CC_TINT_COUNT;
    cc_inspection inspection = cc_translate_inspection(&asked->looks.inspection);
    inspection.is_by_cell = false;
    cc_scene *plain = cc_scene_inspected(scene, &inspection);
    uint64_t *counts = calloc(paint_count, sizeof *counts);
    seen->items = calloc(paint_count, sizeof *seen->items);
    bool is_counted = plain && counts && seen->items;
    if (!is_counted)
        cc_fail_memory(error);
    cc_picture_facts ignored;
    is_counted =
        is_counted && cc_picture_trace(plain, lens, asked->worker_count, NULL, counts, &ignored, error);
    for (size_t i = 0; is_counted && i < paint_count; i++)
        if (counts[i])
            seen->items[seen->count++] = (share){facts->materials[i].name, counts[i]};
    if (is_counted)
        qsort(seen->items, seen->count, sizeof *seen->items, compare_shares);
    free(counts);
    cc_scene_free(plain);
    return is_counted;
}

static void print_shares(const shares *seen)
{
    fputs(", \"materials\": {", stdout);
    for (size_t i = 0; i < seen->count;) {
        const share *first = &seen->items[i];
        fputs(i ? ", " : "", stdout);
        uint64_t pixels = 0;
        while (i < seen->count && compare_shares(first, &seen->items[i]) == 0)
            pixels += seen->items[i++].pixels;
        cc_console_print_string(first->name);
        printf(": %" PRIu64, pixels);
    }
    putchar('}');
}

static void print_facts(const request *asked, const cc_picture_facts *facts, const shares *seen)
{
    uint64_t rays = (uint64_t)asked->size[0] * asked->size[1], hits = facts->totals.hits;
    double mean_distance = hits ? facts->totals.distance_sum / (double)hits : NAN;
    if (asked->is_json) {
        printf("{\"rays\": %" PRIu64 ", \"hits\": %" PRIu64 ", \"mean_distance\": ", rays, hits);
        cc_console_print_number(mean_distance);
        printf(", \"trace_seconds\": %.9f, \"workers\": %" PRIu64 ", \"kernel\": ", facts->seconds,
               asked->worker_count);
        cc_console_print_string(facts->kernel_name);
        print_shares(seen);
        puts("}");
        return;
    }
    printf("%" PRIu64 " of %" PRIu64 " rays hit", hits, rays);
    if (hits)
        printf(", at a mean distance of %g", mean_distance);
    printf("\ntraced in %.2f ms: %.1f million rays a second (%s kernel, %" PRIu64 " worker%s)\n",
           1e3 * facts->seconds, 1e-6 * (double)rays / facts->seconds, facts->kernel_name,
           asked->worker_count, asked->worker_count == 1 ? "" : "s");
}

static int render(const request *asked, const cc_scene *scene)
{
    cc_error error;
    cc_camera camera = choose_camera(asked, &cc_scene_facts_of(scene)->camera);
    if (!cc_camera_check(&camera, &error))
        return cc_console_report(NULL, &error);
    cc_lens lens = cc_lens_of(&camera, asked->size[0], asked->size[1]);
    cc_picture_facts facts;
    if (!cc_picture_trace(scene, &lens, asked->worker_count, NULL, NULL, &facts, &error))
        return cc_console_report(NULL, &error);
    if (asked->png_path && !save_picture(asked, scene, &lens, &error))
        return cc_console_report(asked->png_path, &error);
    shares seen = {0};
    bool is_counted = !asked->is_json || count_shares(asked, scene, &lens, &seen, &error);
    if (is_counted)
        print_facts(asked, &facts, &seen);
    free(seen.items);
    return is_counted ? EXIT_SUCCESS : cc_console_report(NULL, &error);
}

static int report_unknown_material(const request *asked, const cc_scene_facts *facts, const char *name)
{
    enum { MOST_LISTED = 200 };
    fprintf(stderr, "%s: --hide: no material is called \"%s\"; the names are", asked->world_path, name);
    for (size_t i = 0; i < facts->material_count && i < MOST_LISTED; i++)
        fprintf(stderr, "%s \"%s\"", i ? "," : "", facts->materials[i].name);
    if (facts->material_count > MOST_LISTED)
        fprintf(stderr, " and %zu more", facts->material_count - MOST_LISTED);
    fputc('\n', stderr);
    return EXIT_FAILURE;
}

static int inspect_and_render(const request *asked, const cc_scene *scene)
{
    const cc_inspection inspection = cc_translate_inspection(&asked->looks.inspection);
    cc_error error;
    cc_material_names names;
    if (!cc_material_names_make(&names, scene)) {
        cc_fail_memory(&error);
        return cc_console_report(NULL, &error);
    }
    size_t known = 0;
    while (known < inspection.hidden_count && cc_material_names_have(&names, inspection.hidden[known]))
        known++;
    cc_material_names_free(&names);
    if (known < inspection.hidden_count)
        return report_unknown_material(asked, cc_scene_facts_of(scene), inspection.hidden[known]);
    if (!cc_cutaway_check(&inspection.cut, &error))
        return cc_console_report(NULL, &error);
    cc_scene *inspected = cc_scene_inspected(scene, &inspection);
    if (!inspected) {
        cc_fail_memory(&error);
        return cc_console_report(NULL, &error);
    }
    int status = render(asked, inspected);
    cc_scene_free(inspected);
    return status;
}

static bool names_png(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && !strcasecmp(extension, ".png");
}

int cc_command_render(int count, char **arguments)
{
    request asked = {.size = {1920, 1080}};
    int status = read_request(&asked, count, arguments);
    if (status != CC_OPTIONS_PROCEED)
        return status;
    cc_parallel_allow(asked.worker_count);
    cc_error error;
    if (asked.png_path && !names_png(asked.png_path)) {
        cc_fail(&error, "the picture's name must end in .png");
        return cc_console_report(asked.png_path, &error);
    }
    cc_scene *scene = cc_moment_load_scene(&asked.moment, asked.world_path, &error);
    if (!scene)
        return cc_console_report(asked.world_path, &error);
    status = inspect_and_render(&asked, scene);
    cc_scene_free(scene);
    return status;
}
