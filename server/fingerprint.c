#include "fingerprint.h"

#include <openssl/sha.h>
#include <string.h>

#include "formats/file.h"

/* Replaces the text with the hash of itself and of the bytes' hash. Running replicas depend on this rule. */
static void take_in(void *context, const void *bytes, size_t size_bytes)
{
    cc_fingerprint *print = context;
    unsigned char pair[sizeof print->text + SHA256_DIGEST_LENGTH], hash[SHA256_DIGEST_LENGTH];
    memcpy(pair, print->text, sizeof print->text);
    if (!*print->text || !SHA256(bytes, size_bytes, pair + sizeof print->text) ||
        !SHA256(pair, sizeof pair, hash)) {
        *print->text = '\0';
        return;
    }
    for (size_t i = 0; i < sizeof hash; i++)
        snprintf(print->text + 2 * i, 3, "%02x", hash[i]);
}

void cc_fingerprint_begin(cc_fingerprint *print, const char *clip, const cc_molecule_options *molecule)
{
    *print = (cc_fingerprint){"0"};
    const char *const options[] = {clip ? clip : "",
                                   molecule->has_sticks ? "sticks" : "",
                                   molecule->is_colored_by_chain ? "chain" : "",
                                   molecule->model,
                                   molecule->conformer,
                                   molecule->assembly};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        take_in(print, options[i], strlen(options[i]));
    cc_file_observe_reads(take_in, print);
}

bool cc_fingerprint_end(cc_fingerprint *print, cc_error *error)
{
    cc_file_observe_reads(NULL, NULL);
    return *print->text || cc_fail_memory(error);
}
