#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "console.h"
#include "model_report.h"
#include "moment.h"

static void print_bounds(const cc_scene_facts *facts)
{
    if (!facts->is_bounded || cc_box_is_empty(&facts->bounds)) {
        fputs("null", stdout);
        return;
    }
    putchar('[');
    cc_console_print_vector(facts->bounds.low);
    fputs(", ", stdout);
    cc_console_print_vector(facts->bounds.high);
    putchar(']');
}

static void print_clips(const cc_world *world, bool is_json)
{
    for (size_t i = 0; i < world->clip_count; i++) {
        fputs(!is_json ? "clip       " : i ? ", {\"name\": " : "{\"name\": ", stdout);
        cc_console_print_string(world->clips[i].name);
        fputs(is_json ? ", \"duration\": " : ", ", stdout);
        cc_console_print_number(world->clips[i].duration);
        fputs(is_json ? "}" : " s\n", stdout);
    }
}

static bool has_cells(const cc_model_report *models)
{
    return models->universe_count || models->lattice_count;
}

static void print_json(const cc_scene_facts *facts, const cc_world *world, const cc_model_report *models)
{
    fputs("{\"name\": ", stdout);
    cc_console_print_string(facts->name);
    printf(", \"shapes\": %" PRIu64 ", \"materials\": %zu, \"bounds\": ", facts->shape_count,
           facts->material_count - 1);
    print_bounds(facts);
    if (has_cells(models))
        printf(", \"cells\": %" PRIu64 ", \"universes\": %" PRIu64 ", \"lattices\": %" PRIu64,
               models->cell_count, models->universe_count, models->lattice_count);
    fputs(", \"clips\": [", stdout);
    print_clips(world, true);
    putchar(']');
    fputs(", \"camera\": {\"eye\": ", stdout);
    cc_console_print_vector(facts->camera.eye);
    fputs(", \"look\": ", stdout);
    cc_console_print_vector(facts->camera.look);
    fputs(", \"up\": ", stdout);
    cc_console_print_vector(facts->camera.up);
    fputs(", \"fov\": ", stdout);
    cc_console_print_number(facts->camera.fov_degrees);
    putchar('}');
}

static void print_point(const char *label, cc_vec point)
{
    printf("%s%g,%g,%g", label, point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

static void print_text(const cc_scene_facts *facts, const cc_world *world, const cc_model_report *models)
{
    if (facts->name)
        printf("name       %s\n", facts->name);
    printf("shapes     %" PRIu64 "\nmaterials  %zu\n", facts->shape_count, facts->material_count - 1);
    if (has_cells(models))
        printf("cells      %" PRIu64 "\nuniverses  %" PRIu64 "\nlattices   %" PRIu64 "\n", models->cell_count,
               models->universe_count, models->lattice_count);
    fputs("bounds     ", stdout);
    if (!facts->is_bounded || cc_box_is_empty(&facts->bounds)) {
        fputs(facts->is_bounded ? "empty" : "unbounded", stdout);
    } else {
        print_point("", facts->bounds.low);
        print_point(" to ", facts->bounds.high);
    }
    print_point("\ncamera     --eye ", facts->camera.eye);
    print_point(" --look ", facts->camera.look);
    print_point(" --up ", facts->camera.up);
    printf(" --fov %g\n", facts->camera.fov_degrees);
    print_clips(world, false);
}

static bool describe(const cc_scene *scene, const cc_world *world, bool finds_faults, bool is_json)
{
    cc_model_report models;
    bool is_made = cc_model_report_make(&models, scene, finds_faults);
    if (is_made) {
        (is_json ? print_json : print_text)(cc_scene_facts_of(scene), world, &models);
        if (finds_faults)
            cc_model_report_print_faults(&models, is_json);
        if (is_json)
            puts("}");
    }
    free(models.faults.items);
    return is_made;
}

int cc_command_info(int count, char **arguments)
{
    const char *path;
    bool is_json, finds_faults = false;
    cc_moment moment = {0};
    const cc_option options[] = {
        cc_world_operand(&path),
        {"overlaps", CC_OPTION_FLAG, &finds_faults, .help = "Search for cells that overlap, and for gaps"},
        cc_molecule_option(&moment),
        cc_json_option(&is_json),
        {0},
    };
    const cc_command command = {"conicast info", "Checks a world, and describes it.", options};
    int status = cc_options_read(&command, count, arguments);
    if (status != CC_OPTIONS_PROCEED)
        return status;

    cc_error error;
    cc_world *world = cc_moment_load_world(&moment, path, &error);
    cc_scene *scene = world ? cc_console_build_scene(path, world, &error) : NULL;
    bool is_described = scene && (describe(scene, world, finds_faults, is_json) || cc_fail_memory(&error));
    status = is_described ? EXIT_SUCCESS : cc_console_report(path, &error);
    cc_scene_free(scene);
    cc_world_free(world);
    return status;
}
