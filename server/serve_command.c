#include "commands.h"
#include "server.h"

int cc_command_serve(int count, char **arguments)
{
    cc_server_options server = {.address = "127.0.0.1:8080"};
    const cc_option options[] = {
        cc_world_operand(&server.world_path),
        {"listen", CC_OPTION_TEXT, &server.address, "HOST:PORT",
         .help = "Where to listen; port 0 takes a free one (default: 127.0.0.1:8080)"},
        cc_workers_option(&server.worker_count),
        {0},
    };
    const cc_command command = {"conicast serve", "Serves the page and the world's stream until interrupted.",
                                options};
    int status = cc_options_read_with_variables(&command, "CONICAST_", count, arguments);
    return status == CC_OPTIONS_PROCEED ? cc_server_run(&server) : status;
}
