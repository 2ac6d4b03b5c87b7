/* The option that chooses how the whole process casts rays. */
#ifndef CC_SERVER_TRACING_H
#define CC_SERVER_TRACING_H

#include "proto/options.h"
#include "trace/render.h"

static inline bool cc_read_kernel(void *target, const char *name, char *problem, size_t problem_bytes)
{
    (void)target;
    cc_error error;
    bool is_known = cc_tracer_prefer_kernel(name, &error);
    if (!is_known)
        snprintf(problem, problem_bytes, "cannot be used: %.160s", error.message);
    return is_known;
}

/* It takes effect as it is read. */
static inline cc_option cc_kernel_option(void)
{
    return (cc_option){"kernel",
                       CC_OPTION_CUSTOM,
                       NULL,
                       "NAME",
                       .read = cc_read_kernel,
                       .help = "Cast rays with avx2, avx512, baseline or neon (default: by the CPU)"};
}

#endif
