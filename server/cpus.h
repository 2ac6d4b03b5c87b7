/* How many threads can run at once. Older versions of libuv overlook a container's CPU quota. */
#ifndef CC_SERVER_CPUS_H
#define CC_SERVER_CPUS_H

/* The CPUs that this process may use, or its quota rounded up if that is less. At least 1. */
unsigned cc_cpus_available(void);

/* Lowers `count` to the tightest quota, in cgroups of version 1 or 2, of the groups that the file
 * `membership` lists and of their ancestors. `mount` stands for /sys/fs/cgroup. */
unsigned cc_cpus_within_quota(unsigned count, const char *membership, const char *mount);

#endif
