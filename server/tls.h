/* libwebsockets does not say why a certificate is of no use, so the files are tried here first. */
#ifndef CC_SERVER_TLS_H
#define CC_SERVER_TLS_H

#include "base/error.h"

/* True if both are NULL, or if they name a PEM certificate chain and its unencrypted key. */
bool cc_tls_check(const char *certificate_path, const char *key_path, cc_error *error);

#endif
