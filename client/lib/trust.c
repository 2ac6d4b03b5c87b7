#include "client/lib/trust.h"

#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <stdlib.h>

bool cc_client_trust_init(cc_client_trust *trust)
{
    *trust = (cc_client_trust){.context = SSL_CTX_new(TLS_client_method())};
    if (!trust->context)
        return false;
    SSL_CTX_set_verify(trust->context, SSL_VERIFY_PEER, NULL);
    return SSL_CTX_set_min_proto_version(trust->context, TLS1_2_VERSION);
}

void cc_client_trust_free(cc_client_trust *trust)
{
    SSL_CTX_free(trust->context);
}

bool cc_client_trust_load(cc_client_trust *trust, cc_wire_error *error)
{
    if (trust->has_roots)
        return true;
    const char *path = secure_getenv("SSL_CERT_FILE");
    bool has_path = path && *path;
    trust->has_roots = has_path ? SSL_CTX_load_verify_locations(trust->context, path, NULL)
                                : SSL_CTX_set_default_verify_paths(trust->context);
    ERR_clear_error();
    return trust->has_roots ||
           cc_wire_fail(error, "cannot read certificates from %s%s",
                        has_path ? "SSL_CERT_FILE, " : "the system", has_path ? path : "");
}

const char *cc_client_trust_review(X509_STORE_CTX *check, const char *host)
{
    int fault = X509_STORE_CTX_get_error(check);
    switch (fault) {
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
        /* libwebsockets cuts the host at its first colon, which leaves nothing of an IPv6 address. */
        if (X509_check_ip_asc(X509_STORE_CTX_get0_cert(check), host, 0) != 1)
            return "it is for another host name";
        X509_STORE_CTX_set_error(check, X509_V_OK);
        return NULL;
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
        return "its issuer is unknown; to accept it, name the issuer's certificate in SSL_CERT_FILE";
    default:
        return X509_verify_cert_error_string(fault);
    }
}
