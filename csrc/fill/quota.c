/* The CPU quota of the process's control group, which is how a container is given fewer processors
 * than its machine has. Both versions of Linux's cgroups have one, and may be mounted together. */
#define _GNU_SOURCE /* for asprintf, getline and strsep */
#include "common.h"

#ifndef __linux__
size_t xt_cpu_quota(void) { return SIZE_MAX; }
#else
#include <stdio.h>

static FILE *open_file(const char *folder, const char *name) {
    char *path;
    if (asprintf(&path, "%s%s/%s", xt_threading.system_root, folder, name) < 0)
        return NULL;
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

/* The numbers must start as 0. They stay so if the file is missing or says "max". */
static void read_numbers(const char *folder, const char *name, long long *first,
                         long long *second) {
    FILE *file = open_file(folder, name);
    if (!file)
        return;
    if (fscanf(file, "%lld %lld", first, second) < 1)
        *first = 0;
    fclose(file);
}

static size_t quota_of_group(const char *folder, int version) {
    long long quota = 0, period = 0, unused;
    if (version == 2) {
        read_numbers(folder, "cpu.max", &quota, &period);
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", &quota, &unused);
        read_numbers(folder, "cpu.cfs_period_us", &period, &unused);
    }
    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

/* A group is bound by the quota of every group above it. */
static size_t least_quota(const char *mount_point, const char *below, int version) {
    char *folder;
    if (asprintf(&folder, "%s%s", mount_point, below) < 0)
        return SIZE_MAX;
    size_t least = quota_of_group(folder, version);
    for (char *slash; (slash = strrchr(folder + strlen(mount_point), '/'));) {
        *slash = '\0';
        least = xt_min(least, quota_of_group(folder, version));
    }
    free(folder);
    return least;
}

static bool lists_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ",\n"));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* In mountinfo a space or a backslash is a backslash and three octal digits. */
static char *unescaped(char *text) {
    char *out = text;
    for (const char *in = text; *in; out++) {
        const bool is_escape = in[0] == '\\' && strspn(in + 1, "01234567") >= 3;
        *out = is_escape ? (char)((in[1] - '0') * 64 + (in[2] - '0') * 8 + (in[3] - '0')) : *in;
        in += is_escape ? 4 : 1;
    }
    *out = '\0';
    return text;
}

/* The line is: id parent device root mount-point ... - type source options */
static size_t quota_under_mount(char *line, const char *group, int version) {
    char *system = strstr(line, version == 2 ? " - cgroup2 " : " - cgroup ");
    if (!system || (version == 1 && !lists_cpu(strrchr(system, ' ') + 1)))
        return SIZE_MAX;
    char *fields[5];
    for (size_t i = 0; i < XT_COUNT(fields); i++)
        if (!(fields[i] = strsep(&line, " ")))
            return SIZE_MAX;
    /* A container may have only its own part of the tree mounted. */
    const char *root = unescaped(fields[3]);
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(group, root, length) != 0 || (group[length] && group[length] != '/'))
        return SIZE_MAX;
    if (strncmp(group, "/../", 4) == 0) /* the group lies outside this cgroup namespace */
        return SIZE_MAX;
    return least_quota(unescaped(fields[4]), group + length, version);
}

static size_t quota_in_hierarchy(const char *group, int version) {
    FILE *mounts = open_file("/proc/self", "mountinfo");
    if (!mounts)
        return SIZE_MAX;
    size_t least = SIZE_MAX, size = 0;
    char *line = NULL;
    while (getline(&line, &size, mounts) > 0)
        least = xt_min(least, quota_under_mount(line, group, version));
    free(line);
    fclose(mounts);
    return least;
}

/* Each line is id:controllers:group, and that of version 2 names no controller. */
size_t xt_cpu_quota(void) {
    FILE *groups = open_file("/proc/self", "cgroup");
    if (!groups)
        return SIZE_MAX;
    size_t least = SIZE_MAX, size = 0;
    char *line = NULL;
    while (getline(&line, &size, groups) > 0) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && !*controllers)
            least = xt_min(least, quota_in_hierarchy(group, 2));
        else if (group && lists_cpu(controllers))
            least = xt_min(least, quota_in_hierarchy(group, 1));
    }
    free(line);
    fclose(groups);
    return least;
}
#endif
