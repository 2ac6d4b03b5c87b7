#include "programs.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

const char conicast_path[] = BIN_DIR "/conicast";

static char scratch_folder[] = P_tmpdir "/conicast-test-XXXXXX";

int enter_scratch_folder(void **state)
{
    (void)state;
    return !mkdtemp(scratch_folder) || chdir(scratch_folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    (void)state;
    return nftw(scratch_folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

void write_text(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_true(file >= 0);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
}

size_t read_bytes(const char *path, char *bytes, size_t capacity)
{
    int file = open(path, O_RDONLY);
    assert_true(file >= 0);
    size_t size_bytes = (size_t)read(file, bytes, capacity);
    close(file);
    assert_true(size_bytes < capacity);
    bytes[size_bytes] = '\0';
    return size_bytes;
}

program start_program(const char *const *words)
{
    int out[2], err[2];
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    assert_int_equal(pipe2(err, O_CLOEXEC), 0);
    pid_t id = fork();
    assert_true(id >= 0);
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(out[1], STDOUT_FILENO);
        dup2(err[1], STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        _exit(127);
    }
    close(out[1]);
    close(err[1]);
    return (program){.id = id, .pipes = {out[0], err[0]}};
}

/* False once both pipes have ended. */
static bool collect_output(program *running)
{
    if (running->pipes[0] < 0 && running->pipes[1] < 0)
        return false;
    struct pollfd polls[2] = {{running->pipes[0], POLLIN, 0}, {running->pipes[1], POLLIN, 0}};
    if (poll(polls, 2, PATIENCE_MS) <= 0) {
        kill(running->id, SIGKILL);
        fail_msg("the program hung, having said: %s%s", running->out, running->err);
    }
    for (int i = 0; i < 2; i++) {
        if (!polls[i].revents)
            continue;
        char chunk[4096], *text = i ? running->err : running->out;
        ssize_t size_bytes = read(polls[i].fd, chunk, sizeof chunk);
        if (size_bytes > 0) {
            size_t used = strlen(text);
            snprintf(text + used, sizeof running->out - used, "%.*s", (int)size_bytes, chunk);
        } else {
            close(polls[i].fd);
            running->pipes[i] = -1;
        }
    }
    return true;
}

void await_output(program *running, const char *text, const char *part)
{
    while (!strstr(text, part))
        if (!collect_output(running))
            fail_msg("the program ended, having said: %s%s", running->out, running->err);
}

void await_exit(program *running)
{
    while (collect_output(running)) {
    }
    int status;
    assert_int_equal(waitpid(running->id, &status, 0), running->id);
    running->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

program run_program(const char *const *words)
{
    program running = start_program(words);
    await_exit(&running);
    return running;
}

void await_url(program *server)
{
    await_output(server, server->out, "/\n");
    assert_contains(server->out, "http://");
    assert_int_equal(sscanf(strstr(server->out, "http://"), "%127s", server->url), 1);
    server->port = (int)strtol(strrchr(server->url, ':') + 1, NULL, 10);
}

program start_server(const char *world, const char *workers)
{
    program server =
        start_program(WORDS(conicast_path, "serve", world, "--listen=127.0.0.1:0", "--workers", workers));
    await_url(&server);
    return server;
}

program serve_ball_with(const char *const *options)
{
    /* Writing it again would make an earlier server reload. */
    if (access("ball.yaml", F_OK))
        write_text("ball.yaml", "conicast: 1\nnodes: [{sphere: {radius: 1}}]\n");
    const char *words[24] = {conicast_path, "serve", "ball.yaml", "--listen=127.0.0.1:0", "--workers=1"};
    for (size_t i = 0; options[i]; i++)
        words[5 + i] = options[i];
    program server = start_program(words);
    static const char address[] = "://127.0.0.1:";
    await_output(&server, server.err, "view token");
    await_output(&server, server.out, "\n");
    assert_contains(server.err, address);
    server.port = (int)strtol(strstr(server.err, address) + strlen(address), NULL, 10);
    assert_int_equal(sscanf(strrchr(server.out, ' '), "%127s", server.url), 1);
    return server;
}

void stop_server(program *server, int signal)
{
    assert_int_equal(kill(server->id, signal), 0);
    await_exit(server);
    assert_succeeded(server);
}

void assert_succeeded(const program *ended)
{
    if (ended->status != 0)
        fail_msg("exit status %d: %s%s", ended->status, ended->out, ended->err);
}

void assert_refused(const program *ended, const char *part)
{
    assert_contains(ended->err, part);
    assert_string_equal(ended->err + strcspn(ended->err, "\n"), "\n");
    assert_string_equal(ended->out, "");
    assert_in_range(ended->status, 1, 2);
}

double json_number(const char *json, const char *key)
{
    char label[64];
    snprintf(label, sizeof label, "\"%s\":", key);
    assert_contains(json, label);
    const char *start = strstr(json, label) + strlen(label);
    char *end;
    double number = strtod(start, &end);
    return end == start ? NAN : number;
}
