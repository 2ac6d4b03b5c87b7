/* Which servers' certificates a client accepts. libwebsockets' own set-up would also trust the folder
 * "../share", and would not say why it refused one. */
#ifndef CC_CLIENT_TRUST_H
#define CC_CLIENT_TRUST_H

#include <openssl/ssl.h>

#include "proto/messages.h"

typedef struct cc_client_trust {
    SSL_CTX *context;
    bool has_roots;
} cc_client_trust;

/* Trusts nothing yet. False when memory runs out. */
bool cc_client_trust_init(cc_client_trust *trust);
void cc_client_trust_free(cc_client_trust *trust);

/* Reads the roots in SSL_CERT_FILE, or else the system's, unless it already has. */
bool cc_client_trust_load(cc_client_trust *trust, cc_wire_error *error);

/* Says why OpenSSL objects to a certificate; or withdraws an objection that is mistaken, and gives NULL. */
const char *cc_client_trust_review(X509_STORE_CTX *check, const char *host);

#endif
