/* Which https servers the client library accepts, seen through conicast-load. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/programs.h"

static const char world_path[] = SOURCE_DIR "/tests/install/ball.yaml",
                  load_path[] = BIN_DIR "/conicast-load";

/* `roots` may be NULL for the system's, and `complaint` for a visit that succeeds. */
static void assert_visit(const char *host, int port, const char *roots, const char *complaint)
{
    char url[64];
    snprintf(url, sizeof url, "https://%s:%d/#token=%%73ecret", host, port);
    assert_int_equal(roots ? setenv("SSL_CERT_FILE", roots, 1) : unsetenv("SSL_CERT_FILE"), 0);
    program load = run_program(WORDS(load_path, url, "--size=64x64", "--seconds=3"));
    assert_int_equal(load.status != 0, complaint != NULL);
    if (complaint)
        assert_contains(load.err, complaint);
}

TEST(the_certificate_must_be_trusted_and_name_the_host)
{
    program openssl = run_program(
        WORDS("/usr/bin/env", "openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
              "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "cert.pem"));
    assert_int_equal(openssl.status, 0);
    program server = start_program(WORDS(conicast_path, "serve", world_path, "--listen=127.0.0.1:0",
                                         "--tls-cert=cert.pem", "--tls-key=key.pem", "--view-token=secret"));
    await_output(&server, server.out, "#token=");
    server.port = (int)strtol(strrchr(server.out, ':') + 1, NULL, 10);
    assert_visit("127.0.0.1", server.port, "cert.pem", NULL);
    assert_visit("localhost", server.port, "cert.pem", "another host name");
    assert_visit("127.0.0.1", server.port, NULL, "issuer is unknown");
    assert_visit("127.0.0.1", server.port, "absent.pem", "SSL_CERT_FILE, absent.pem");
    stop_server(&server, SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_certificate_must_be_trusted_and_name_the_host)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
