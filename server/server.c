#include "server.h"

#include <inttypes.h>
#include <openssl/crypto.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "connection.h"
#include "console.h"
#include "http.h"
#include "loader.h"
#include "log.h"
#include "port.h"
#include "replica/replica.h"
#include "service.h"
#include "tls.h"

static const size_t mesh_cache_bytes = (size_t)256 << 20;
static const rlim_t most_open_files = 65536;
static const double pings_before_hangup = 3.75;
static const int stop_signals[] = {SIGINT, SIGTERM};
enum { SIGNAL_COUNT = sizeof stop_signals / sizeof *stop_signals };

typedef struct server {
    const cc_server_options *options;
    uv_loop_t loop;
    uv_signal_t signals[SIGNAL_COUNT];
    size_t signal_count;
    cc_port port;
    cc_loader loader;
    cc_service service;
    cc_replica *replica; /* NULL without --nats */
    lws_retry_bo_t keep_alive;
    struct lws_protocols protocols[3];
    struct lws_context *context; /* libwebsockets clears it once it has let go of the loop */
    struct lws_vhost *host;
    bool is_stopping;
    int exit_status;
} server;

/* Closes every handle, so that the loop runs out. */
static void stop(server *self, int exit_status)
{
    if (self->is_stopping)
        return;
    self->is_stopping = true;
    self->exit_status = exit_status;
    cc_drain_close(&self->service.drain);
    cc_port_close(&self->port);
    cc_loader_stop(&self->loader);
    cc_replica_close(self->replica);
    cc_editor_stop(self->service.editor);
    self->service.editor = NULL;
    if (self->service.pool)
        cc_pool_stop(self->service.pool);
    cc_walkway_stop(self->service.walkway);
    if (self->context)
        lws_context_destroy(self->context);
    cc_stage_close(self->service.stage);
    for (size_t i = 0; i < self->signal_count; i++)
        uv_close((uv_handle_t *)&self->signals[i], NULL);
}

static void on_drained(void *context)
{
    cc_log_event(CC_LOG_INFO, "stopping", NULL, "after draining");
    stop(context, EXIT_SUCCESS);
}

static void on_signal(uv_signal_t *signal, int number)
{
    server *self = signal->data;
    cc_service *service = &self->service;
    if (number == SIGTERM && self->replica && !service->is_draining && cc_stage_scene(service->stage)) {
        cc_log_event(CC_LOG_INFO, "draining", NULL, "on SIGTERM, with %" PRIu64 " viewing",
                     service->census.viewers.total);
        service->is_draining = true;
        cc_drain_begin(&service->drain, &self->loop, on_drained, self);
        return;
    }
    cc_log_event(CC_LOG_INFO, "stopping", NULL, "on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    stop(self, EXIT_SUCCESS);
}

static void on_accept(void *context, int socket)
{
    server *self = context;
    cc_http_adopt(self->host, &self->service, socket);
}

static void on_loaded(void *context, const cc_error *error)
{
    server *self = context;
    const char *path = self->options->world_path;
    if (error) {
        stop(self, cc_console_report(path, error));
        return;
    }
    const cc_scene_facts *facts = cc_scene_facts_of(cc_stage_scene(self->service.stage));
    cc_log_event(CC_LOG_INFO, "serving", NULL, "%s on %s, %" PRIu64 " worker%s, %s view token",
                 basename(path), self->port.url, self->options->worker_count,
                 self->options->worker_count == 1 ? "" : "s",
                 self->options->view_token ? "with a" : "with no");
    char link[CC_ACCESS_LINK_BYTES];
    cc_access_write_link(&self->service.access, self->port.url, link);
    printf("Serving %s (%" PRIu64 " shape%s) at %s\n", basename(path), facts->shape_count,
           facts->shape_count == 1 ? "" : "s", link);
    fflush(stdout);
}

static bool watch_signals(server *self, cc_error *error)
{
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        int status = uv_signal_init(&self->loop, &self->signals[i]);
        if (!status) {
            self->signals[self->signal_count++].data = self;
            status = uv_signal_start(&self->signals[i], on_signal, stop_signals[i]);
        }
        if (status)
            return cc_fail(error, "cannot watch for signals: %s", uv_strerror(status));
    }
    return true;
}

/* The usual 1,024 would cap the viewers, and libwebsockets makes a table as long as the limit,
 * which in a container can be a billion. */
static void fit_open_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit))
        return;
    limit.rlim_cur = limit.rlim_max < most_open_files ? limit.rlim_max : most_open_files;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool start_websockets(server *self, cc_error *error)
{
    fit_open_file_limit();
    lws_set_log_level(0, NULL);
    self->protocols[0] = cc_http_protocol();
    self->protocols[1] = cc_connection_protocol();
    const cc_server_options *options = self->options;
    /* Pings keep a quiet stream open through proxies, and browsers answer them even from a hidden tab. */
    self->keep_alive.secs_since_valid_ping = (uint16_t)options->limits.ping_seconds;
    self->keep_alive.secs_since_valid_hangup =
        (uint16_t)ceil(pings_before_hangup * options->limits.ping_seconds);
    void *loops[] = {&self->loop};
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   (options->key_path ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .foreign_loops = loops,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = self->protocols,
        .retry_and_idle_policy = &self->keep_alive,
        .timeout_secs = (unsigned)options->limits.handshake_seconds,
        .timeout_secs_ah_idle = (unsigned)options->limits.handshake_seconds,
        .ssl_cert_filepath = options->certificate_path,
        .ssl_private_key_filepath = options->key_path,
        .alpn = "http/1.1",
        .gid = -1,
        .uid = -1,
        .user = &self->service,
        .pcontext = &self->context,
    };
    self->context = lws_create_context(&info);
    self->host = self->context ? lws_create_vhost(self->context, &info) : NULL;
    return self->host ||
           cc_fail(error,
                   "cannot start libwebsockets; is its libuv plugin (libwebsockets-evlib-uv) installed?");
}

static bool start_service(server *self, cc_error *error)
{
    const cc_server_options *options = self->options;
    if (!cc_access_init(&self->service.access, options, error) ||
        !cc_census_trust(&self->service.census, options->trusted_proxies, error) ||
        !cc_tls_check(options->certificate_path, options->key_path, error))
        return false;
    self->service.options = options;
    self->service.loop = &self->loop;
    self->service.cache = cc_mesh_cache_create(mesh_cache_bytes);
    self->service.decoder = cc_wire_decoder_create();
    self->service.stage = cc_stage_create(&self->loop, basename(options->world_path), LWS_PRE);
    if (!self->service.stage || !self->service.cache || !self->service.decoder)
        return cc_fail_memory(error);
    self->service.pool = cc_pool_create(&self->loop, self->options->worker_count,
                                        CC_SPARE_COUNT + self->options->worker_count, error);
    return self->service.pool && (self->service.walkway = cc_walkway_create(&self->loop, error));
}

static bool start_editor(server *self, cc_error *error)
{
    const char *folder =
        self->options->nats_urls ? NULL : self->options->state_path; /* the replica refuses it */
    cc_state *state = folder ? cc_state_open(folder, error) : NULL;
    return (state || !folder) && (self->service.editor = cc_editor_start(&self->loop, state, error));
}

/* The port comes first, so that one in use is reported before a long load. */
static bool start(server *self, cc_error *error)
{
    return cc_port_open(&self->port, &self->loop, self->options->address, self->options->key_path != NULL,
                        on_accept, self, error) &&
           watch_signals(self, error) && start_service(self, error) && start_websockets(self, error) &&
           start_editor(self, error) &&
           (!self->options->nats_urls || cc_replica_start(&self->replica, &self->service, error)) &&
           cc_loader_start(&self->loader, &self->service, on_loaded, self, error);
}

int cc_server_run(const cc_server_options *options)
{
    server self = {.options = options};
    cc_error error;
    /* A load that is abandoned may still be hashing as the program exits. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
    int status = uv_loop_init(&self.loop);
    if (status) {
        cc_fail(&error, "cannot start the event loop: %s", uv_strerror(status));
        return cc_console_report(NULL, &error);
    }
    if (!start(&self, &error))
        stop(&self, cc_console_report(NULL, &error));
    uv_run(&self.loop, UV_RUN_DEFAULT);

    /* On a loop that is not its own, libwebsockets needs a second call to free its memory. */
    if (self.context)
        lws_context_destroy(self.context);
    uv_loop_close(&self.loop);
    cc_replica_free(self.replica);
    cc_census_free(&self.service.census);
    cc_pool_free(self.service.pool);
    cc_asker_free(&self.service.asker);
    cc_walkway_free(self.service.walkway);

    cc_wire_decoder_free(self.service.decoder);
    cc_mesh_cache_free(self.service.cache);
    cc_stage_free(self.service.stage);
    return self.exit_status;
}
