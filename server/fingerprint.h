/* Tells whether two servers have loaded the same world. */
#ifndef CC_SERVER_FINGERPRINT_H
#define CC_SERVER_FINGERPRINT_H

#include "formats/molecule_options.h"

typedef struct cc_fingerprint {
    char text[65]; /* SHA-256, in hexadecimal; empty if it could not be worked out */
} cc_fingerprint;

/* It takes in the options, and then every file that this thread reads until the second call. */
void cc_fingerprint_begin(cc_fingerprint *print, const char *clip, const cc_molecule_options *molecule);
bool cc_fingerprint_end(cc_fingerprint *print, cc_error *error);

#endif
