#include "client/load/moments.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proto/words.h"

static int compare_moments(const void *a, const void *b)
{
    double difference = ((const cc_moment *)a)->seconds - ((const cc_moment *)b)->seconds;
    return (difference > 0) - (difference < 0);
}

bool cc_moments_parse(cc_crowd *crowd, const char *list, cc_wire_error *error)
{
    size_t count = 1;
    for (const char *at = list; *at; at++)
        count += *at == ',';
    crowd->moments = calloc(count, sizeof *crowd->moments);
    if (!crowd->moments)
        return cc_wire_fail(error, "out of memory");
    crowd->moment_count = count;
    const char *at = list;
    for (size_t i = 0; i < count; i++) {
        cc_moment *moment = &crowd->moments[i];
        at += strspn(at, " ");
        moment->label = (cc_wire_text){at, (int)strcspn(at, ",")};
        if (!cc_word_number(at, (size_t)moment->label.size, &moment->seconds))
            return cc_wire_fail(error, "--snapshot-at needs seconds with commas between them, got \"%s\"",
                                list);
        if (moment->seconds < 0 || moment->seconds > crowd->seconds)
            return cc_wire_fail(error, "--snapshot-at %g is outside the run, which --seconds ends at %g",
                                moment->seconds, crowd->seconds);
        at += moment->label.size + 1;
    }
    qsort(crowd->moments, count, sizeof *crowd->moments, compare_moments);
    return true;
}

static bool fail_to_write(const char *name, cc_wire_error *error)
{
    return cc_wire_fail(error, "cannot write to %s: %s", name, strerror(errno));
}

bool cc_moments_prepare(const char *folder, cc_wire_error *error)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/", folder);
    for (char *slash = strchr(name + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(name, 0777) != 0 && errno != EEXIST)
            return fail_to_write(folder, error);
        *slash = '/';
    }
    return access(*folder ? name : "", W_OK | X_OK) == 0 || fail_to_write(folder, error);
}

bool cc_moment_write(const cc_moment *moment, const char *folder, cc_wire_error *error)
{
    char name[PATH_MAX];
    if (snprintf(name, sizeof name, "%s/%.*s.ply", folder, moment->label.size, moment->label.bytes) >=
        PATH_MAX) {
        errno = ENAMETOOLONG;
        return fail_to_write(folder, error);
    }
    if (!moment->is_taken)
        return cc_wire_fail(error, "%s was not written, because viewer 0 stopped before that moment", name);
    FILE *file = fopen(name, "wb");
    if (!file)
        return fail_to_write(name, error);
    bool is_written = cc_snapshot_write_ply(&moment->snapshot, file) || fail_to_write(name, error);
    if (fclose(file) != 0 && is_written)
        is_written = fail_to_write(name, error);
    if (!is_written)
        remove(name);
    return is_written;
}

void cc_moments_free(cc_crowd *crowd)
{
    for (size_t i = 0; i < crowd->moment_count; i++)
        cc_snapshot_free(&crowd->moments[i].snapshot);
    free(crowd->moments);
}
