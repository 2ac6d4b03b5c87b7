#include "base/parallel.h"
#include "commands.h"
#include "log.h"
#include "moment.h"
#include "proto/messages.h"
#include "server.h"
#include "tracing.h"

int cc_command_serve(int count, char **arguments)
{
    cc_server_options server = {.address = "127.0.0.1:8080",
                                .nats_world = "world",
                                .limits = {.viewers = 1000,
                                           .viewers_per_address = 64,
                                           .messages_per_second = 1000,
                                           .pixels = 70000000,
                                           .triangles = 32000000,
                                           .handshake_seconds = 10,
                                           .ping_seconds = 20}};
    cc_limits *limits = &server.limits;
    cc_log_format log_format = CC_LOG_TEXT;
    static const char *const switch_names[] = {"off", "on", NULL};
    int grab = 1;
    cc_moment moment = {0};
    const cc_option options[] = {
        cc_world_operand(&server.world_path),
        {"listen", CC_OPTION_TEXT, &server.address, "HOST:PORT",
         .help = "Where to listen; port 0 takes a free one (default: 127.0.0.1:8080)"},
        cc_workers_option(&server.worker_count),
        cc_kernel_option(),
        cc_clip_option(&moment),
        cc_molecule_option(&moment),
        {"view-token", CC_OPTION_TEXT, &server.view_token, "TEXT",
         .help = "A secret that viewers must have; the printed link carries it"},
        {"edit-token", CC_OPTION_TEXT, &server.edit_token, "TEXT",
         .help = "Turn on the API under /api/, for requests that have this secret"},
        {"state", CC_OPTION_TEXT, &server.state_path, "DIR",
         .help = "Keep edits in this folder, across reloads and restarts"},
        {"nats", CC_OPTION_TEXT, &server.nats_urls, "URL,URL",
         .help = "Be one of several replicas that share the world through these NATS servers"},
        {"nats-world", CC_OPTION_TEXT, &server.nats_world, "NAME",
         .help = "The shared world's name in NATS (default: world)"},
        {"grab", CC_OPTION_CHOICE, &grab,
         .help = "Whether visitors may pick up and throw bodies (default: on)", .choices = switch_names},
        {"public-url", CC_OPTION_TEXT, &server.public_url, "URL",
         .help = "The address that viewers open, if it has a name or is a proxy's"},
        {"tls-cert", CC_OPTION_TEXT, &server.certificate_path, "FILE",
         .help = "Serve https with this PEM certificate chain"},
        {"tls-key", CC_OPTION_TEXT, &server.key_path, "FILE", .help = "The certificate's PEM private key"},
        {"trusted-proxy", CC_OPTION_TEXT, &server.trusted_proxies, "IP,IP/BITS",
         .help = "Proxies, or ranges of them, whose X-Forwarded-For gives a viewer's address"},
        {"max-viewers", CC_OPTION_INTEGER, &limits->viewers, "N", "Viewers at once (default: 1000)", .low = 1,
         .high = 1e6},
        {"max-per-address", CC_OPTION_INTEGER, &limits->viewers_per_address, "N",
         "Viewers from one address other than this machine's (default: 64)", .low = 1, .high = 1e6},
        {"max-message-rate", CC_OPTION_INTEGER, &limits->messages_per_second, "N",
         "Messages a second from one viewer (default: 1000)", .low = 1, .high = 1e9},
        {"max-pixels", CC_OPTION_INTEGER, &limits->pixels, "N",
         "A screen's width times its height (default: 70e6)", .low = 1, .high = 1e9},
        {"max-triangles", CC_OPTION_INTEGER, &limits->triangles, "N",
         "A viewer's triangle budget (default: 32e6)", .low = CC_WIRE_MIN_TRIANGLES, .high = 1e12},
        {"handshake-timeout", CC_OPTION_INTEGER, &limits->handshake_seconds, "SECONDS",
         "Time allowed for each of TLS, a request and hello (default: 10)", .low = 1, .high = 3600},
        {"ping-interval", CC_OPTION_INTEGER, &limits->ping_seconds, "SECONDS",
         "Time between the pings that find dead viewers (default: 20)", .low = 1, .high = 3600},
        {"log-format", CC_OPTION_CHOICE, &log_format,
         .help = "Of the lines on standard error (default: text)", .choices = cc_log_format_names},
        {0},
    };
    const cc_command command = {"conicast serve", "Serves the page and the world's stream until interrupted.",
                                options};
    int status = cc_options_read_with_variables(&command, "CONICAST_", count, arguments);
    if (status != CC_OPTIONS_PROCEED)
        return status;
    server.forbids_grabbing = !grab;
    server.clip = moment.clip;
    server.molecule = moment.molecule;
    cc_log_set_format(log_format);
    cc_parallel_allow(server.worker_count);
    return cc_server_run(&server);
}
