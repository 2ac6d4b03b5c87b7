#include "cpus.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* Reads up to two numbers. What is missing, or is a word such as "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, double numbers[2])
{
    char path[PATH_MAX + 32], line[64] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    numbers[0] = strtod(line, &rest);
    numbers[1] = strtod(rest, NULL);
}

static double quota_of(const char *folder)
{
    double share[2], period[2];
    read_numbers(folder, "cpu.max", share);
    if (share[1] <= 0) {
        read_numbers(folder, "cpu.cfs_quota_us", share);
        read_numbers(folder, "cpu.cfs_period_us", period);
        share[1] = period[0];
    }
    return share[0] > 0 && share[1] > 0 ? share[0] / share[1] : INFINITY;
}

/* A container often sees its own group at the top of the mount, whatever path it is told. */
static double least_quota(const char *mount, const char *hierarchy, char *group)
{
    double least = INFINITY;
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s%s%s", mount, hierarchy, group);
        least = fmin(least, quota_of(folder));
        char *slash = strrchr(group, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (!strcmp(name, "cpu"))
            return true;
    return false;
}

unsigned cc_cpus_within_quota(unsigned count, const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return count;
    double least = count;
    /* Each line is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. */
    for (char line[PATH_MAX / 2]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            least = fmin(least, least_quota(mount, "", group));
        else if (group && lists_cpu(controllers))
            least = fmin(least, least_quota(mount, "/cpu", group));
    }
    fclose(file);
    return (unsigned)fmax(1, ceil(least));
}

unsigned cc_cpus_available(void)
{
    return cc_cpus_within_quota(uv_available_parallelism(), "/proc/self/cgroup", "/sys/fs/cgroup");
}
