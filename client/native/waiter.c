#include "client/native/waiter.h"

#include <SDL.h>
#include <errno.h>
#include <poll.h>
#include <unistd.h>

static void watch(void *argument)
{
    cc_waiter *waiter = argument;
    struct pollfd watched[] = {{.fd = uv_backend_fd(waiter->loop), .events = POLLIN},
                               {.fd = waiter->orders[0]}};
    char order;
    while (read(waiter->orders[0], &order, 1) != 0) {
        poll(watched, 2, -1);
        waiter->is_watching = false;
        SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    }
}

bool cc_waiter_start(cc_waiter *waiter, uv_loop_t *loop, cc_wire_error *error)
{
    *waiter = (cc_waiter){.loop = loop};
    if (pipe(waiter->orders) != 0)
        return cc_wire_fail(error, "cannot make a pipe: %s", strerror(errno));
    int status = uv_thread_create(&waiter->thread, watch, waiter);
    if (status == 0)
        return true;
    close(waiter->orders[0]);
    close(waiter->orders[1]);
    return cc_wire_fail(error, "cannot start a thread: %s", uv_strerror(status));
}

void cc_waiter_wait(cc_waiter *waiter, int most_ms)
{
    if (!atomic_exchange(&waiter->is_watching, true) && write(waiter->orders[1], "", 1) != 1) {
        waiter->is_watching = false;
        return;
    }
    uv_update_time(waiter->loop);
    int loop_ms = uv_loop_alive(waiter->loop) ? uv_backend_timeout(waiter->loop) : -1;
    SDL_WaitEventTimeout(NULL, most_ms < 0 || (loop_ms >= 0 && loop_ms < most_ms) ? loop_ms : most_ms);
}

void cc_waiter_stop(cc_waiter *waiter)
{
    close(waiter->orders[1]);
    uv_thread_join(&waiter->thread);
    close(waiter->orders[0]);
}
