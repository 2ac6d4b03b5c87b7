#include "fuzz/scratch.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz/targets.h"

static const struct {
    const char *name, *text;
} neighbours[] = {
    {"part.yaml",
     "materials: {red: {color: '#f00'}}\n"
     "parts: {ball: {name: ball, sphere: {radius: 1}, material: red}}\n"
     "clips: {hop: {frames: {ball: {scale: {times: [0, 1], values: [1, 2]}}}}}\n"
     "nodes: [{use: ball, play: hop}, {lattice: {pitch: [2, 2], count: [2, 2], tiles: ball}}]\n"},
    {"part.nff", "f 1 0 0 1 0 0 0 1\ns 0 0 0 1\n"},
    {"part.pdb", "ATOM      1  N   GLY A   1       0.000   0.000   0.000\n"
                 "ATOM      2  CA  GLY A   1       1.400   0.000   0.000\n"},
};
enum { NEIGHBOUR_COUNT = sizeof neighbours / sizeof *neighbours };

static char folder[] = "/tmp/conicast-fuzz-XXXXXX";
static bool is_confined;

static bool admits(const char *path)
{
    size_t length = strlen(folder);
    if (!is_confined || (!strncmp(path, folder, length) && path[length] == '/' &&
                         !strchr(path + length + 1, '/') && strcmp(path + length, "/..") != 0))
        return true;
    errno = EACCES;
    return false;
}

/* The linker sends the readers' calls here. NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(stat) __real_stat, __wrap_stat;
__typeof__(access) __real_access, __wrap_access;
__typeof__(fopen) __real_fopen, __wrap_fopen;

int __wrap_stat(const char *path, struct stat *status)
{
    return admits(path) ? __real_stat(path, status) : -1;
}

int __wrap_access(const char *path, int mode)
{
    return admits(path) ? __real_access(path, mode) : -1;
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    return admits(path) ? __real_fopen(path, mode) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const char *path_of(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void save(const char *name, const char *bytes, size_t size)
{
    FILE *file = fopen(path_of(name), "wb");
    fuzz_require(file);
    fuzz_require(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void remove_folder(void)
{
    for (int i = 0; i < NEIGHBOUR_COUNT; i++)
        unlink(path_of(neighbours[i].name));
    rmdir(folder);
}

cc_world *fuzz_load_in_scratch(const char *name, cc_text content, const cc_molecule_options *molecule,
                               cc_error *error)
{
    static bool is_made;
    if (!is_made) {
        is_made = true;
        fuzz_require(mkdtemp(folder));
        atexit(remove_folder);
        for (int i = 0; i < NEIGHBOUR_COUNT; i++)
            save(neighbours[i].name, neighbours[i].text, strlen(neighbours[i].text));
    }
    save(name, content.start, content.end - content.start);
    is_confined = true;
    cc_world *world = cc_world_load_with(path_of(name), molecule, NULL, error);
    is_confined = false;
    unlink(path_of(name));
    return world;
}
