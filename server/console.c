#include "console.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/formats.h"
#include "log.h"

cc_position cc_console_position(const cc_error *error)
{
    cc_position position = {""};
    if (error->line && error->column)
        snprintf(position.text, sizeof position.text, ":%" PRIu32 ":%" PRIu32, error->line, error->column);
    else if (error->line)
        snprintf(position.text, sizeof position.text, ":%" PRIu32, error->line);
    return position;
}

static void print_located(const char *path, cc_log_level level, const cc_error *error)
{
    cc_log_remark(level, level == CC_LOG_ERROR ? "failed" : "loading", "%s%s: %s%s", path,
                  cc_console_position(error).text, level == CC_LOG_WARNING ? "warning: " : "",
                  error->message);
}

int cc_console_report(const char *path, const cc_error *error)
{
    print_located(path ? path : "conicast", CC_LOG_ERROR, error);
    return EXIT_FAILURE;
}

static void print_warning(void *path, const cc_error *warning)
{
    print_located(path, CC_LOG_WARNING, warning);
}

cc_world *cc_console_load_world(const char *path, const cc_molecule_options *molecule, cc_error *error)
{
    return cc_world_load_with(path, molecule, &(cc_listener){print_warning, (void *)path}, error);
}

void cc_console_warn_of_empty(const char *path, const cc_scene *scene)
{
    const cc_scene_facts *facts = cc_scene_facts_of(scene);
    if (facts->empty_count) {
        cc_error warning;
        cc_fail_at(&warning, facts->first_empty.line, facts->first_empty.column, "%.200s%s",
                   facts->first_empty.message, facts->empty_count > 1 ? ", nor have others" : "");
        print_located(path, CC_LOG_WARNING, &warning);
    }
}

cc_scene *cc_console_build_scene(const char *path, const cc_world *world, cc_error *error)
{
    cc_scene *scene = cc_scene_build(world, error);
    if (scene)
        cc_console_warn_of_empty(path, scene);
    return scene;
}

void cc_console_print_string(const char *text)
{
    if (!text) {
        fputs("null", stdout);
        return;
    }
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ')
            printf("\\u%04x", *c);
        else
            printf(*c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    }
    putchar('"');
}

void cc_console_print_number(double number)
{
    char text[32] = "null";
    /* The fewest digits that read back as the same number. Adding zero drops the sign of -0. */
    for (int digits = 15; isfinite(number) && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number + 0.0);
        if (strtod(text, NULL) == number)
            break;
    }
    fputs(text, stdout);
}

void cc_console_print_vector(cc_vec vector)
{
    for (int axis = 0; axis < 3; axis++) {
        fputs(axis ? ", " : "[", stdout);
        cc_console_print_number(vector.at[axis]);
    }
    putchar(']');
}
