#include "tls.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>
#include <unistd.h>

static bool check_readable(const char *what, const char *path, cc_error *error)
{
    return !access(path, R_OK) ||
           cc_fail(error, "cannot read the TLS %s %s: %s", what, path, strerror(errno));
}

static bool load(SSL_CTX *context, const char *certificate_path, const char *key_path, cc_error *error)
{
    /* Given a passphrase, OpenSSL does not stop to ask for one. */
    SSL_CTX_set_default_passwd_cb_userdata(context, "");
    /* In this order a key that does not match is found by the last check, not as a bad file. */
    if (SSL_CTX_use_PrivateKey_file(context, key_path, SSL_FILETYPE_PEM) != 1)
        return cc_fail(error, "%s is not a PEM private key without a passphrase", key_path);
    if (SSL_CTX_use_certificate_chain_file(context, certificate_path) != 1) {
        const char *reason = ERR_reason_error_string(ERR_peek_error());
        return cc_fail(error, "%s is not a usable PEM certificate: %s", certificate_path,
                       reason ? reason : "it cannot be read");
    }
    return SSL_CTX_check_private_key(context) == 1 ||
           cc_fail(error, "the key %s does not belong to the certificate %s", key_path, certificate_path);
}

bool cc_tls_check(const char *certificate_path, const char *key_path, cc_error *error)
{
    if (!certificate_path || !key_path)
        return certificate_path == key_path ||
               cc_fail(error, "--tls-cert and --tls-key must be given together");
    if (!check_readable("certificate", certificate_path, error) || !check_readable("key", key_path, error))
        return false;
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    bool is_usable = context ? load(context, certificate_path, key_path, error) : cc_fail_memory(error);
    SSL_CTX_free(context);
    ERR_clear_error();
    return is_usable;
}
