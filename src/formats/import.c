/* assimp runs in another program, so that no model can crash, hang or exhaust this one.
 * import/main.c describes what passes between the two. */
#include "formats/import.h"

#include "formats/file.h"
#include "formats/world_read.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 }; /* the importer's standard input, output and error */

bool cc_import_knows(const char *name)
{
    static const char *const extensions[] = {".x", ".bvh", ".gltf", ".glb"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (cc_path_ends_in(name, extensions[i], "") || cc_path_ends_in(name, extensions[i], ".gz"))
            return true;
    return false;
}

static bool fail_system(cc_error *error)
{
    return cc_fail(error, "cannot run conicast-import: %s", strerror(errno));
}

static bool find_importer(char program[static PATH_MAX], cc_error *error)
{
    static const char *const places[] = {"conicast-import", "../bin/conicast-import"};
    char folder[PATH_MAX] = "";
    char *slash = readlink("/proc/self/exe", folder, sizeof folder - 1) > 0 ? strrchr(folder, '/') : NULL;
    if (!slash)
        return fail_system(error);
    *slash = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (snprintf(program, PATH_MAX, "%s/%s", folder, places[i]) < PATH_MAX && access(program, X_OK) == 0)
            return true;
    return cc_fail(error, "reading this format needs the program conicast-import, which is not in %.150s",
                   folder);
}

/* Files in memory, unlike pipes, never fill, so neither program waits for the other to read. */
static bool open_streams(int streams[STREAMS], const char *input, size_t size, cc_error *error)
{
    for (int i = 0; i < STREAMS; i++)
        if ((streams[i] = memfd_create("conicast-import", MFD_CLOEXEC)) < 0)
            return fail_system(error);
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(streams[STDIN_FILENO], input + done, size - done, (off_t)done);
        if (count < 0)
            return fail_system(error);
        done += count;
    }
    return true;
}

/* The wait is bounded by the importer's own alarm. */
static bool run(char *const *words, const int streams[STREAMS], int *status, cc_error *error)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return cc_fail_memory(error);
    int fault = 0;
    pid_t child = 0;
    for (int i = 0; i < STREAMS && !fault; i++)
        fault = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!fault)
        fault = posix_spawn(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (fault) {
        errno = fault;
        return fail_system(error);
    }
    while (waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return true;
}

/* Adds a terminator, which `count` leaves out. */
static bool read_stream(int stream, cc_bytes *out, cc_error *error)
{
    struct stat status;
    if (fstat(stream, &status) != 0)
        return fail_system(error);
    size_t size = status.st_size;
    if (!(out->items = malloc(size + 1)))
        return cc_fail_memory(error);
    if (pread(stream, out->items, size, 0) != (ssize_t)size)
        return fail_system(error);
    out->items[out->count = size] = '\0';
    return true;
}

/* Passes on the warnings, and fails at an error. */
static bool relay(char *messages, const cc_listener *listener, cc_error *error)
{
    char *rest = NULL;
    for (char *line = strtok_r(messages, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        bool is_error = cc_starts_with_word(line, "error ");
        if (!is_error && !cc_starts_with_word(line, "warning "))
            continue;
        char *at = strchr(line, ' ');
        uint32_t row = strtoul(at, &at, 10), column = strtoul(at, &at, 10);
        cc_error warning;
        cc_fail_at(is_error ? error : &warning, row, column, "%s", at + strspn(at, " "));
        if (is_error)
            return false;
        if (listener && listener->warn)
            listener->warn(listener->context, &warning);
    }
    return true;
}

static bool check_ending(int status, const char *messages, cc_error *error)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    if (WIFEXITED(status))
        return cc_fail(error, "conicast-import ended with status %d: %.180s", WEXITSTATUS(status), messages);
    if (WTERMSIG(status) == SIGALRM || WTERMSIG(status) == SIGXCPU)
        return cc_fail(error, "the model is damaged or too intricate: reading it ran out of time; the limit "
                              "is 20 s of processor time and 1 s for each MiB, or 5 minutes in all");
    return cc_fail(error, "the model is damaged or cut off: its reader was stopped by signal %d",
                   WTERMSIG(status));
}

static bool read_world(const cc_bytes *packed, cc_world *world, cc_error *error)
{
    cc_document document = {.error = error};
    cc_source source = {.path = "", .spent = &(cc_spent){0}};
    bool ok = cc_packed_read((cc_text){packed->items, packed->items + packed->count}, &document) &&
              cc_world_read(document.values.items, &source, world, error);
    cc_document_free(&document);
    return ok;
}

bool cc_import_read(const char *path, const void *bytes, size_t size_bytes, bool may_open_files,
                    const cc_listener *listener, cc_world *world, cc_error *error)
{
    if (!CONICAST_IMPORTS)
        return cc_fail(error,
                       "this build cannot read .x, BVH or glTF: it was made with CONICAST_IMPORTS off");
    char program[PATH_MAX];
    char *const words[] = {program, may_open_files ? "with-files" : "alone", (char *)path, NULL};
    int streams[STREAMS] = {-1, -1, -1}, status = 0;
    cc_bytes packed = {0}, messages = {0};
    bool ok = find_importer(program, error) && open_streams(streams, bytes, size_bytes, error) &&
              run(words, streams, &status, error) && read_stream(streams[STDERR_FILENO], &messages, error) &&
              relay(messages.items, listener, error) && check_ending(status, messages.items, error) &&
              read_stream(streams[STDOUT_FILENO], &packed, error) && read_world(&packed, world, error);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    free(packed.items);
    free(messages.items);
    return ok;
}
