#include "proto/options.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "proto/words.h"

enum { MAX_OPTIONS = 64, MAX_WORD = 64, LABEL_BYTES = 128 };

typedef struct parser {
    const cc_option *options;
    bool is_seen[MAX_OPTIONS];
    char source[LABEL_BYTES]; /* where the value in hand came from: "--size", or a variable's name */
    char *problem;
    size_t problem_bytes;
} parser;

__attribute__((format(printf, 2, 3))) static bool refuse(parser *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->problem, p->problem_bytes, format, arguments);
    va_end(arguments);
    return false;
}

static void append(char label[LABEL_BYTES], const char *first, const char *second)
{
    size_t used = strlen(label);
    snprintf(label + used, LABEL_BYTES - used, "%s%s", first, second);
}

/* "X,Y,Z", or "auto|view|patches". */
static void append_value_name(char label[LABEL_BYTES], const cc_option *option)
{
    if (option->kind != CC_OPTION_CHOICE)
        append(label, "", option->value_name ? option->value_name : "VALUE");
    for (size_t i = 0; option->kind == CC_OPTION_CHOICE && option->choices[i]; i++)
        append(label, i ? "|" : "", option->choices[i]);
}

/* Reads `count` numbers with any of `separators` between them. */
static bool read_numbers(parser *p, const cc_option *option, const char *value, const char *separators,
                         double *numbers, size_t count)
{
    bool is_whole = option->kind != CC_OPTION_NUMBER;
    double low = option->low, high = option->high;
    if (low == 0 && high == 0) {
        low = option->kind == CC_OPTION_SIZE ? 1 : is_whole ? 0 : -INFINITY;
        high = option->kind == CC_OPTION_SIZE ? UINT32_MAX : INFINITY;
    }
    high = is_whole ? fmin(high, 0x1p53) : high;
    const char *at = value;
    for (size_t i = 0; i < count; i++) {
        size_t size = strcspn(at, separators);
        if ((at[size] == '\0') != (i + 1 == count) || !cc_word_number(at, size, &numbers[i]) ||
            (is_whole && numbers[i] != floor(numbers[i]))) {
            const char *noun = is_whole ? "whole number" : "number";
            if (count == 1)
                return refuse(p, "%s needs a %s, got \"%s\"", p->source, noun, value);
            return refuse(p, "%s needs %zu %ss with \"%c\" between them, got \"%s\"", p->source, count, noun,
                          separators[0], value);
        }
        if (numbers[i] < low && isinf(high))
            return refuse(p, "%s must be at least %.16g, got %s", p->source, low, value);
        if (numbers[i] < low || numbers[i] > high)
            return refuse(p, "%s must be from %.16g to %.16g, got %s", p->source, low, high, value);
        at += size + 1;
    }
    return true;
}

static bool read_choice(parser *p, const cc_option *option, const char *value)
{
    for (int i = 0; option->choices[i]; i++)
        if (strcasecmp(value, option->choices[i]) == 0) {
            memcpy(option->target, &i, sizeof i);
            return true;
        }
    char choices[LABEL_BYTES] = "";
    append_value_name(choices, option);
    return refuse(p, "%s must be one of %s, got \"%s\"", p->source, choices, value);
}

static bool read_custom(parser *p, const cc_option *option, const char *value)
{
    char problem[256];
    return option->read(option->target, value, problem, sizeof problem) ||
           refuse(p, "%s %s", p->source, problem);
}

static bool store(parser *p, const cc_option *option, const char *value)
{
    p->is_seen[option - p->options] = true;
    if (option->is_given)
        *option->is_given = true;
    double numbers[2] = {0};
    switch (option->kind) {
    case CC_OPTION_FLAG:
        *(bool *)option->target = true;
        break;
    case CC_OPTION_TEXT:
    case CC_OPTION_OPERAND:
        *(const char **)option->target = value;
        break;
    case CC_OPTION_INTEGER:
        if (!read_numbers(p, option, value, "", numbers, 1))
            return false;
        *(uint64_t *)option->target = (uint64_t)numbers[0];
        break;
    case CC_OPTION_NUMBER:
        return read_numbers(p, option, value, ",", option->target, option->count ? option->count : 1);
    case CC_OPTION_SIZE:
        if (!read_numbers(p, option, value, "xX", numbers, 2))
            return false;
        for (int i = 0; i < 2; i++)
            ((uint32_t *)option->target)[i] = (uint32_t)numbers[i];
        break;
    case CC_OPTION_CHOICE:
        return read_choice(p, option, value);
    case CC_OPTION_CUSTOM:
        return read_custom(p, option, value);
    }
    return true;
}

static bool take_operand(parser *p, const char *argument)
{
    for (const cc_option *option = p->options; option->name; option++)
        if (option->kind == CC_OPTION_OPERAND && !p->is_seen[option - p->options])
            return store(p, option, argument);
    return refuse(p, "unexpected argument \"%s\"", argument);
}

/* `size` counts the dashes and the name. On NULL the problem is filled. */
static const cc_option *find_option(parser *p, const char *argument, size_t size)
{
    size_t dashes = argument[1] == '-' ? 2 : 1, count = 0;
    char word[MAX_WORD];
    snprintf(word, sizeof word, "%.*s", (int)(size - dashes), argument + dashes);
    const char *names[MAX_OPTIONS + 2] = {0};
    for (const cc_option *option = p->options; option->name; option++) {
        if (option->kind == CC_OPTION_OPERAND)
            continue;
        if (dashes == 2 ? strcmp(word, option->name) == 0 : size == 2 && word[0] == option->letter)
            return option;
        names[count++] = option->name;
    }
    names[count] = "help";
    const char *guess = cc_word_suggest(word, names);
    if (guess)
        refuse(p, "unknown option %.*s; did you mean --%s?", (int)size, argument, guess);
    else
        refuse(p, "unknown option %.*s; --help lists the options", (int)size, argument);
    return NULL;
}

/* Returns how many arguments it used, or 0 on a problem. `next` is NULL after the last one. */
static int take_option(parser *p, const char *argument, const char *next)
{
    size_t size = strcspn(argument, "=");
    const cc_option *option = find_option(p, argument, size);
    if (!option)
        return 0;
    snprintf(p->source, sizeof p->source, "--%s", option->name);
    if (option->kind == CC_OPTION_FLAG)
        return argument[size] ? refuse(p, "--%s takes no value", option->name) : store(p, option, "");
    if (argument[size])
        return store(p, option, argument + size + 1);
    if (next && strncmp(next, "--", 2) != 0)
        return store(p, option, next) ? 2 : 0;
    char value_name[LABEL_BYTES] = "";
    append_value_name(value_name, option);
    return refuse(p, "--%s needs a value: %s", option->name, value_name);
}

static void name_variable(char *out, size_t out_bytes, const char *prefix, const cc_option *option)
{
    snprintf(out, out_bytes, "%s%s", prefix, option->name);
    for (char *c = out; *c; c++)
        *c = *c == '-' ? '_' : *c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c;
}

static bool take_variables(parser *p, const char *prefix)
{
    for (const cc_option *option = p->options; prefix && option->name; option++) {
        if (option->kind == CC_OPTION_FLAG || p->is_seen[option - p->options])
            continue;
        name_variable(p->source, sizeof p->source, prefix, option);
        const char *value = getenv(p->source);
        if (value && *value && !store(p, option, value))
            return false;
    }
    return true;
}

static bool check_required(parser *p)
{
    for (const cc_option *option = p->options; option->name; option++)
        if (option->is_required && !p->is_seen[option - p->options])
            return refuse(p, "%s%s is missing; --help shows the usage",
                          option->kind == CC_OPTION_OPERAND ? "" : "--", option->name);
    return true;
}

typedef enum cc_options_result { CC_OPTIONS_OK, CC_OPTIONS_HELP, CC_OPTIONS_BAD } cc_options_result;

/* On CC_OPTIONS_BAD, `problem` names the cause. */
static cc_options_result parse(const cc_command *command, const char *prefix, int count,
                               char *const *arguments, char *problem, size_t problem_bytes)
{
    parser p = {.options = command->options, .problem = problem, .problem_bytes = problem_bytes};
    for (size_t i = 0; p.options[i].name; i++)
        assert(i < MAX_OPTIONS);
    bool are_options_over = false;
    for (int i = 0, used; i < count; i += used) {
        const char *argument = arguments[i];
        if (are_options_over || argument[0] != '-' || argument[1] == '\0') {
            used = take_operand(&p, argument);
        } else if (strcmp(argument, "--") == 0) {
            are_options_over = true;
            used = 1;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            return CC_OPTIONS_HELP;
        } else {
            used = take_option(&p, argument, i + 1 < count ? arguments[i + 1] : NULL);
        }
        if (!used)
            return CC_OPTIONS_BAD;
    }
    return take_variables(&p, prefix) && check_required(&p) ? CC_OPTIONS_OK : CC_OPTIONS_BAD;
}

static int make_label(char label[LABEL_BYTES], const cc_option *option)
{
    label[0] = '\0';
    if (option->letter)
        snprintf(label, LABEL_BYTES, "-%c, ", option->letter);
    append(label, option->kind == CC_OPTION_OPERAND ? "" : "--", option->name);
    if (option->kind != CC_OPTION_OPERAND && option->kind != CC_OPTION_FLAG) {
        append(label, " ", "");
        append_value_name(label, option);
    }
    return (int)strlen(label);
}

static void print_help(const cc_command *command, FILE *out)
{
    static const char help_label[] = "-h, --help";
    char label[LABEL_BYTES];
    int width = sizeof help_label - 1;
    fprintf(out, "Usage: %s", command->name);
    for (const cc_option *option = command->options; option->name; option++) {
        int size = make_label(label, option);
        width = size > width ? size : width;
        if (option->is_required || option->kind == CC_OPTION_OPERAND)
            fprintf(out, option->is_required ? " %s" : " [%s]", label);
    }
    fprintf(out, " [OPTIONS]\n\n%s\n\n", command->summary);
    for (const cc_option *option = command->options; option->name; option++) {
        make_label(label, option);
        fprintf(out, "  %-*s  %s\n", width, label, option->help ? option->help : "");
    }
    fprintf(out, "  %-*s  Show this text\n", width, help_label);
}

/* Only a warning, since an orchestrator adds variables of its own under a service's name. */
static void warn_of_strange_variables(const cc_command *command, const char *prefix)
{
    for (char **variable = environ; *variable; variable++) {
        bool is_known = strncmp(*variable, prefix, strlen(prefix)) != 0;
        for (const cc_option *option = command->options; !is_known && option->name; option++) {
            char name[128];
            name_variable(name, sizeof name, prefix, option);
            is_known = !strncmp(*variable, name, strlen(name)) && (*variable)[strlen(name)] == '=';
        }
        if (!is_known)
            fprintf(stderr, "%s: warning: %.*s is not an option, and is ignored\n", command->name,
                    (int)strcspn(*variable, "="), *variable);
    }
}

int cc_options_read_with_variables(const cc_command *command, const char *prefix, int count,
                                   char *const *arguments)
{
    char problem[256];
    cc_options_result result = parse(command, prefix, count, arguments, problem, sizeof problem);
    if (result == CC_OPTIONS_OK && prefix)
        warn_of_strange_variables(command, prefix);
    if (result == CC_OPTIONS_OK)
        return CC_OPTIONS_PROCEED;
    if (result == CC_OPTIONS_HELP) {
        print_help(command, stdout);
        if (prefix)
            printf("\nWhat the command line leaves out comes from the environment: --a-name from %sA_NAME.\n",
                   prefix);
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "%s: %s\n", command->name, problem);
    return CC_OPTIONS_USAGE_STATUS;
}

int cc_options_read(const cc_command *command, int count, char *const *arguments)
{
    return cc_options_read_with_variables(command, NULL, count, arguments);
}
