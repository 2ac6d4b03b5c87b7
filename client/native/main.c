/* conicast-view: a served world in a window, or in a PNG file. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "client/lib/url.h"
#include "client/native/app.h"

static int read_options(cc_app_options *app, int count, char *const *arguments)
{
    cc_option rows[CC_VIEW_OPTION_COUNT + 5] = {
        [CC_VIEW_OPTION_COUNT] = {"wireframe", CC_OPTION_FLAG, &app->is_wireframe,
                                  .help = "Show the triangles"},
        {"no-occlusion", CC_OPTION_FLAG, &app->lacks_occlusion, .help = "Do not darken creases and hollows"},
        {"at", CC_OPTION_NUMBER, &app->world_seconds, "SECONDS",
         .help = "Pause a world that moves at this time", .high = CC_WIRE_MAX_CLOCK_SECONDS,
         .is_given = &app->has_time},
        {"screenshot", CC_OPTION_TEXT, &app->screenshot, "FILE.png",
         .help = "Save the finished view and exit; needs no display"},
    };
    cc_view_options_init(&app->view, rows);
    for (int i = 0; i < CC_VIEW_OPTION_COUNT; i++)
        if (rows[i].target == app->view.gaze)
            rows[i].is_given = &app->is_gaze_fixed;
    const cc_command command = {"conicast-view",
                                "Shows a served world in a window, where ? prints the controls.", rows};
    return cc_options_read(&command, count, arguments);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    cc_app_options options = {0};
    int status = read_options(&options, argc - 1, argv + 1);
    if (status != CC_OPTIONS_PROCEED)
        return status;
    cc_stream_url url;
    cc_wire_error error;
    bool is_url = cc_stream_url_of(options.view.url, &url, &error);
    if (is_url && cc_app_run(&options, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "conicast-view: %s\n", error.message);
    return is_url ? EXIT_FAILURE : CC_OPTIONS_USAGE_STATUS;
}
