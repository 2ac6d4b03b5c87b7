/* What the commands that cast rays set up for the whole process. */
#ifndef CC_SERVER_TRACING_H
#define CC_SERVER_TRACING_H

#include "base/parallel.h"
#include "console.h"
#include "proto/options.h"
#include "trace/render.h"

static inline cc_option cc_kernel_option(const char **name)
{
    *name = NULL;
    return (cc_option){"kernel", CC_OPTION_TEXT, name, "NAME",
                       .help = "Cast rays with avx2, avx512, baseline or neon (default: by the CPU)"};
}

/* Before the world is loaded. `kernel_name` may be NULL. On false, the cause has been reported. */
static inline bool cc_tracing_set_up(size_t worker_count, const char *kernel_name)
{
    cc_parallel_allow(worker_count);
    cc_error error;
    bool is_known = !kernel_name || cc_tracer_prefer_kernel(kernel_name, &error);
    if (!is_known)
        cc_console_report("--kernel", &error);
    return is_known;
}

#endif
