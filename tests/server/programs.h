/* Runs the built programs. Every wait is bounded, a failure fails the test, and children die with it. */
#ifndef TESTS_SERVER_PROGRAMS_H
#define TESTS_SERVER_PROGRAMS_H

#include <stdbool.h>
#include <sys/types.h>

#include "support/check.h"

/* Long enough for a sanitized build on a busy machine. Only a failing test waits this long. */
enum { PATIENCE_MS = 60000 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CONICAST(...) run_program(WORDS(conicast_path, __VA_ARGS__))

extern const char conicast_path[];

typedef struct program {
    pid_t id;
    int pipes[2];
    char out[8192], err[8192]; /* the start of each */
    int status;                /* once ended: the exit status, or 128 plus the signal */
    char url[128];             /* of a server */
    int port;
} program;

/* A group's set-up and tear-down: its tests run in a new, empty folder. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void write_text(const char *path, const char *text);
/* Returns the size, which must be less than `capacity`; a zero byte follows. */
size_t read_bytes(const char *path, char *bytes, size_t capacity);

program start_program(const char *const *words);
/* Collects output until `text`, which is the program's `out` or `err`, contains `part`. */
void await_output(program *running, const char *text, const char *part);
void await_exit(program *running);
program run_program(const char *const *words);

void await_url(program *server);
/* Serves on a free port of 127.0.0.1, and waits until the world can stream. */
program start_server(const char *world, const char *workers);
/* Serves a ball on a free port of 127.0.0.1 with one worker. `url` is the printed link. */
#define SERVE_BALL(...) serve_ball_with(WORDS(__VA_ARGS__))
program serve_ball_with(const char *const *options);
/* Asserts that the signal ends the server with status 0, which under a sanitizer means no findings. */
void stop_server(program *server, int signal);

void assert_succeeded(const program *ended);
/* Asserts a failure with nothing on standard output, and one line with `part` on standard error. */
void assert_refused(const program *ended, const char *part);

/* The number after the first `"key":`. */
double json_number(const char *json, const char *key);

#endif
