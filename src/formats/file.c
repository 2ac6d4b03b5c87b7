#include "formats/file.h"

#include "formats/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(cc_error *error, const char *action)
{
    return cc_fail(error, "cannot %s the file: %s", action, strerror(errno));
}

bool cc_path_ends_in(const char *path, const char *extension, const char *suffix)
{
    size_t length = strlen(path), ending = strlen(extension) + strlen(suffix);
    return length >= ending && cc_starts_with_word(path + length - ending, extension) &&
           cc_starts_with_word(path + length - strlen(suffix), suffix);
}

/* A pipe that has a writer is read for as long as that takes. Without one, the wait must end. */
static bool await_writer(int file, cc_bytes *out, cc_error *error)
{
    enum { PATIENCE_SECONDS = 5 };
    int ready;
    do
        ready = poll(&(struct pollfd){file, POLLIN, 0}, 1, PATIENCE_SECONDS * 1000);
    while (ready < 0 && errno == EINTR);
    char first;
    ssize_t count = read(file, &first, 1);
    if (!ready && !count)
        return cc_fail(error, "it is a pipe, and nothing opened it to write within %d seconds",
                       PATIENCE_SECONDS);
    cc_bytes_add(out, &first, count > 0);
    return !out->is_short || cc_fail_memory(error);
}

static bool read_all(int file, cc_bytes *out, cc_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail_system(error, "read");
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        return cc_fail(error, "it is a %s, not a file", S_ISDIR(status.st_mode) ? "folder" : "device");
    if (!cc_size_check(status.st_size, error) ||
        (S_ISFIFO(status.st_mode) && !await_writer(file, out, error)))
        return false;
    fcntl(file, F_SETFL, 0);
    for (size_t room = status.st_size + 1; cc_size_check(out->count, error); room = 1 << 16) {
        if (out->count == out->capacity && !cc_list_reserve(out, room))
            return cc_fail_memory(error);
        ssize_t count = read(file, out->items + out->count, out->capacity - out->count);
        if (count == 0)
            return true;
        if (count < 0 && errno != EINTR)
            return fail_system(error, "read");
        out->count += count > 0 ? count : 0;
    }
    return false;
}

static _Thread_local struct {
    cc_file_observer *observe;
    void *context;
} reads;

void cc_file_observe_reads(cc_file_observer *observer, void *context)
{
    reads.observe = observer;
    reads.context = context;
}

bool cc_file_read(const char *path, cc_bytes *out, cc_error *error)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return fail_system(error, "open");
    bool ok = read_all(file, out, error);
    close(file);
    if (ok && reads.observe)
        reads.observe(reads.context, out->items, out->count);
    return ok;
}

static bool fill_and_close(FILE *file, cc_file_writer *writer, void *context, cc_error *error)
{
    bool ok = writer(file, context, error);
    if (ok && (fflush(file) != 0 || ferror(file) || (fsync(fileno(file)) != 0 && errno != EINVAL)))
        ok = fail_system(error, "write");
    if (fclose(file) != 0 && ok)
        ok = fail_system(error, "write");
    return ok;
}

/* In the same folder as `path`, since a rename cannot cross file systems. */
static FILE *create_beside(const char *path, char temporary[static PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    for (int attempt = 0; attempt < 1000; attempt++) {
        if (snprintf(temporary, PATH_MAX, "%.*s.conicast-%ld-%d.tmp", folder_length, path, (long)getpid(),
                     attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(temporary, "wbxe");
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

bool cc_file_replace(const char *path, cc_file_writer *writer, void *context, cc_error *error)
{
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) { /* a pipe or a device is written to, never replaced */
        FILE *file = fopen(path, "wbe");
        return file ? fill_and_close(file, writer, context, error) : fail_system(error, "write");
    }
    char resolved[PATH_MAX], temporary[PATH_MAX];
    if (exists && realpath(path, resolved)) /* a symbolic link stays one */
        path = resolved;
    FILE *file = create_beside(path, temporary);
    if (!file)
        return fail_system(error, "create");
    if (exists)
        fchmod(fileno(file), earlier.st_mode & 0777);
    bool ok = fill_and_close(file, writer, context, error) &&
              (rename(temporary, path) == 0 || fail_system(error, "replace"));
    if (!ok)
        unlink(temporary);
    return ok;
}
