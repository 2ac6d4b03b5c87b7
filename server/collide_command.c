#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "console.h"
#include "moment.h"
#include "question.h"

enum { MOST_SEGMENTS = 4000000 }; /* a document holds that many */

typedef struct named_pair {
    const char *names[2];
} named_pair;

static int compare_pairs(const void *first, const void *second)
{
    const named_pair *a = first, *b = second;
    int order = strcmp(a->names[0], b->names[0]);
    return order ? order : strcmp(a->names[1], b->names[1]);
}

static const char *name_of_top(const cc_scene *scene, uint32_t top, cc_arena *arena)
{
    if (scene->top_names && scene->top_names[top])
        return scene->top_names[top];
    char text[24];
    return cc_arena_text(arena, text, (size_t)snprintf(text, sizeof text, "nodes[%u]", top));
}

/* NULL when memory runs out. */
static named_pair *sort_by_name(const cc_scene *scene, const cc_top_pairs *pairs, cc_arena *arena)
{
    named_pair *sorted = cc_arena_alloc(arena, pairs->count, sizeof *sorted);
    for (size_t i = 0; sorted && i < pairs->count; i++) {
        const char *a = name_of_top(scene, pairs->items[i].tops[0], arena),
                   *b = name_of_top(scene, pairs->items[i].tops[1], arena);
        if (!a || !b)
            return NULL;
        sorted[i] = strcmp(a, b) <= 0 ? (named_pair){{a, b}} : (named_pair){{b, a}};
    }
    if (sorted)
        qsort(sorted, pairs->count, sizeof *sorted, compare_pairs);
    return sorted;
}

static void print_pairs(const named_pair *pairs, size_t count, bool is_json)
{
    fputs(is_json ? "{\"pairs\": [" : count ? "" : "nothing touches\n", stdout);
    for (size_t i = 0; i < count; i++) {
        fputs(!is_json ? "" : i ? ", [" : "[", stdout);
        cc_console_print_string(pairs[i].names[0]);
        fputs(is_json ? ", " : " touches ", stdout);
        cc_console_print_string(pairs[i].names[1]);
        putchar(is_json ? ']' : '\n');
    }
    fputs(is_json ? "]}\n" : "", stdout);
}

static bool list_pairs(cc_asker *asker, const cc_scene *scene, double tolerance, bool is_json,
                       cc_error *error)
{
    cc_top_pairs pairs = {0};
    cc_arena arena = {0};
    const named_pair *sorted = NULL;
    if (cc_query_top_pairs(asker, scene, tolerance, &pairs, error)) {
        if ((sorted = sort_by_name(scene, &pairs, &arena)))
            print_pairs(sorted, pairs.count, is_json);
        else
            cc_fail_memory(error);
    }
    cc_arena_free(&arena);
    free(pairs.items);
    return sorted != NULL;
}

static bool print_answer(cc_asker *asker, const cc_scene *scene, const cc_question *question, bool is_json,
                         cc_error *error)
{
    cc_document answer = {.error = error};
    cc_bytes text = {0};
    cc_lookup lookup;
    bool ok = cc_question_answer(question, scene, asker, MOST_SEGMENTS, &answer, &lookup) &&
              (is_json ? cc_json_write : cc_yaml_write)(answer.values.items, &text, error);
    if (ok)
        fwrite(text.items, 1, text.count, stdout);
    free(text.items);
    cc_document_free(&answer);
    return ok;
}

static bool check_options(const cc_question *question, cc_error *error)
{
    if (question->is_given[CC_ASK_QUERY])
        return cc_question_check(question, "--", error);
    for (int key = CC_ASK_NODE; key < CC_ASK_TOLERANCE; key++)
        if (question->is_given[key])
            return cc_fail(error, "--%s needs --query", cc_question_keys[key]);
    return !question->is_given[CC_ASK_TOLERANCE] || question->query.tolerance > 0 ||
           cc_fail(error, "--tolerance must be positive, got %g", question->query.tolerance);
}

static cc_option option_for(cc_question *question, cc_question_key key, cc_option_kind kind, void *target,
                            const char *value_name, const char *help)
{
    return (cc_option){
        cc_question_keys[key], kind, target, value_name, help, .is_given = &question->is_given[key]};
}

static cc_option vector_option(cc_question *question, cc_question_key key, cc_vec *target, const char *help)
{
    cc_option option = option_for(question, key, CC_OPTION_NUMBER, target->at, "X,Y,Z", help);
    option.count = 3;
    return option;
}

static int run(const char *path, const cc_moment *moment, const cc_question *question, bool is_json)
{
    cc_error error;
    if (!check_options(question, &error)) {
        cc_console_report(NULL, &error);
        return CC_OPTIONS_USAGE_STATUS;
    }
    cc_scene *scene = cc_moment_load_scene(moment, path, &error);
    cc_asker asker = {0};
    bool ok = scene && (question->is_given[CC_ASK_QUERY]
                            ? print_answer(&asker, scene, question, is_json, &error)
                            : list_pairs(&asker, scene, question->query.tolerance, is_json, &error));
    cc_asker_free(&asker);
    cc_scene_free(scene);
    return ok ? EXIT_SUCCESS : cc_console_report(path, &error);
}

int cc_command_collide(int count, char **arguments)
{
    const char *path;
    bool is_json;
    cc_moment moment = {0};
    cc_question asked = {0};
    cc_query *query = &asked.query;
    const cc_option options[] = {
        cc_world_operand(&path),
        cc_clip_option(&moment),
        cc_at_option(&moment),
        cc_molecule_option(&moment),
        option_for(&asked, CC_ASK_TOLERANCE, CC_OPTION_NUMBER, &query->tolerance, "LENGTH",
                   "Of gaps (default: a millionth of the smaller shape), or of meshes (a thousandth)"),
        {"query", CC_OPTION_CHOICE, &query->kind, .help = "Ask this instead of listing pairs",
         .choices = cc_query_names, .is_given = &asked.is_given[CC_ASK_QUERY]},
        option_for(&asked, CC_ASK_NODE, CC_OPTION_TEXT, (void *)&asked.node, "NAME",
                   "The thing asked about; for ray, inside and sweep, by default the whole world"),
        option_for(&asked, CC_ASK_OTHER, CC_OPTION_TEXT, (void *)&asked.other, "NAME",
                   "The second thing, for overlap, closest, contact and crossings"),
        vector_option(&asked, CC_ASK_POINT, &query->point,
                      "The point for inside, or the start of a ray or a sweep"),
        vector_option(&asked, CC_ASK_DIRECTION, &query->direction, "Of a ray"),
        vector_option(&asked, CC_ASK_MOTION, &query->motion, "From the start of a sweep to its end"),
        option_for(&asked, CC_ASK_RADIUS, CC_OPTION_NUMBER, &query->radius, "LENGTH",
                   "Of the sphere that is swept"),
        vector_option(&asked, CC_ASK_AXIS, &query->axis,
                      "Sweep a capsule, with this between the centres of its ends"),
        cc_json_option(&is_json),
        {0}};
    const cc_command command = {"conicast collide",
                                "Lists the top-level nodes that touch or overlap, or answers one query.",
                                options};
    int status = cc_options_read(&command, count, arguments);
    return status == CC_OPTIONS_PROCEED ? run(path, &moment, &asked, is_json) : status;
}
