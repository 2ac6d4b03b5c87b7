/* conicast-fuzz --target=NAME [libFuzzer's options]. libFuzzer has main(), and ignores options with two
 * dashes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/targets.h"

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static fuzz_run *run;

int LLVMFuzzerInitialize(int *count, char ***words)
{
    static const char option[] = "--target=";
    for (int i = 1; i < *count; i++)
        for (const fuzz_target *target = fuzz_targets; target->name; target++)
            if (!strncmp((*words)[i], option, strlen(option)) &&
                !strcmp((*words)[i] + strlen(option), target->name))
                run = target->run;
    if (run)
        return 0;
    fputs("conicast-fuzz needs --target=NAME, with one of:", stderr);
    for (const fuzz_target *target = fuzz_targets; target->name; target++)
        fprintf(stderr, " %s", target->name);
    fputs("\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    run((cc_text){(const char *)bytes, (const char *)bytes + size});
    return 0;
}
