/* Command lines, read from a table that also makes --help. Link conicast_options.
 *
 *     uint64_t workers = 2;
 *     const char *world = NULL;
 *     const cc_option options[] = {
 *         {"WORLD", CC_OPTION_OPERAND, &world, .help = "What to serve", .is_required = true},
 *         {"workers", CC_OPTION_INTEGER, &workers, "N", "Threads to use", .low = 1, .high = 1024},
 *         {0},
 *     };
 *     const cc_command command = {"conicast serve", "Streams a world.", options};
 *     int status = cc_options_read(&command, argc - 2, argv + 2);
 *     if (status != CC_OPTIONS_PROCEED)
 *         return status;
 */
#ifndef CC_PROTO_OPTIONS_H
#define CC_PROTO_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Beside each kind is what its target points to. */
typedef enum cc_option_kind {
    CC_OPTION_FLAG,    /* bool */
    CC_OPTION_TEXT,    /* const char *, borrowed from the arguments */
    CC_OPTION_OPERAND, /* const char *: an argument that is not an option, taken in the table's order */
    CC_OPTION_INTEGER, /* uint64_t; 1e6 will do */
    CC_OPTION_NUMBER,  /* double[count], with commas between; a count of 0 means 1 */
    CC_OPTION_SIZE,    /* uint32_t[2], written WxH */
    CC_OPTION_CHOICE,  /* int, or an enumeration: the index into `choices` */
    CC_OPTION_CUSTOM   /* whatever `read` takes, which is called each time the option appears */
} cc_option_kind;

/* On false, `problem` holds words to follow the option's name. */
typedef bool cc_option_reader(void *target, const char *value, char *problem, size_t problem_bytes);

typedef struct cc_option {
    const char *name; /* without the dashes */
    cc_option_kind kind;
    void *target;           /* left alone unless the option is given, so it holds the default */
    const char *value_name; /* "X,Y,Z", for --help; a choice needs none */
    const char *help;
    double low, high; /* the range of each number, ends included; both 0 for any */
    size_t count;
    const char *const *choices; /* ends with NULL */
    cc_option_reader *read;
    bool *is_given; /* optional; set when the option appears */
    bool is_required;
    char letter; /* optional; 'o' also accepts -o VALUE */
} cc_option;

typedef struct cc_command {
    const char *name, *summary;
    const cc_option *options; /* at most 64, and then one whose name is NULL */
} cc_command;

enum { CC_OPTIONS_PROCEED = -1, CC_OPTIONS_USAGE_STATUS = 2 };

/* Parses, and prints the help or the problem. Returns CC_OPTIONS_PROCEED, or the status to exit with.
 * `arguments` leaves out the program's and the command's names. Takes `--name value`, `--name=value`,
 * and `--` before operands that start with a dash. */
int cc_options_read(const cc_command *command, int count, char *const *arguments);

/* The same, but what the arguments leave out comes from the environment. With the prefix "APP_", --max-size
 * comes from APP_MAX_SIZE and the operand FILE from APP_FILE. An empty variable is unset. Flags have none. */
int cc_options_read_with_variables(const cc_command *command, const char *prefix, int count,
                                   char *const *arguments);

#endif
