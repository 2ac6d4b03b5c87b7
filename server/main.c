#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "proto/words.h"

static const struct {
    const char *name, *operands, *summary;
    int (*run)(int count, char **arguments);
} commands[] = {
    {"serve", "WORLD", "Stream a world to browsers", cc_command_serve},
    {"info", "WORLD", "Check a world, and describe it", cc_command_info},
    {"render", "WORLD", "Trace one picture of a world", cc_command_render},
    {"convert", "IN OUT", "Write a world in another format, or as a mesh", cc_command_convert},
    {"pose", "WORLD", "Give where each named frame is at a time", cc_command_pose},
    {"locate", "WORLD", "Give the cell and material at each point of a CSV table", cc_command_locate},
    {"collide", "WORLD", "List the nodes that touch, or ask how two things meet", cc_command_collide},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(FILE *out)
{
    fputs("Usage: conicast COMMAND [options]\n\nStreams worlds of quadric surfaces as triangles.\n\n", out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "  %-8s%-8s%s\n", commands[i].name, commands[i].operands, commands[i].summary);
    fputs("\n`conicast COMMAND --help` lists a command's options, and `conicast --version` gives the "
          "version.\n",
          out);
}

static int refuse_command(const char *word)
{
    const char *names[COMMAND_COUNT + 1] = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        names[i] = commands[i].name;
    const char *suggestion = cc_word_suggest(word, names);
    if (suggestion)
        fprintf(stderr, "conicast: unknown command \"%s\"; did you mean \"%s\"?\n", word, suggestion);
    else
        fprintf(stderr, "conicast: unknown command \"%s\"; see conicast --help\n", word);
    return CC_OPTIONS_USAGE_STATUS;
}

static int run(const char *word, int count, char **arguments)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (!strcmp(word, commands[i].name))
            return commands[i].run(count, arguments);
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
        print_help(stdout);
    else if (!strcmp(word, "--version"))
        puts("conicast " CONICAST_VERSION);
    else
        return refuse_command(word);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return CC_OPTIONS_USAGE_STATUS;
    }
    int status = run(argv[1], argc - 2, argv + 2);
    if (fflush(stdout)) {
        fprintf(stderr, "conicast: cannot write to standard output: %s\n", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
