#include "state.h"

#if CONICAST_STATE

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SCHEMA_VERSION = 1, BUSY_MS = 2000 };
enum { FORGET, REPLACE, ADD, READ, STATEMENTS };

/* `kind` is a cc_edit_kind. `path` has the byte 0xff between names. */
static const char schema[] = "BEGIN;"
                             "CREATE TABLE edits (id INTEGER PRIMARY KEY, kind INTEGER NOT NULL,"
                             "  path BLOB NOT NULL, body TEXT NOT NULL, seconds REAL NOT NULL);"
                             "CREATE INDEX edits_by_path ON edits (path);"
                             "PRAGMA user_version = 1;"
                             "COMMIT";

static const char *const statement_texts[STATEMENTS] = {
    /* ?2 has a bit for each kind to forget at the path. All is forgotten between ?3 and ?4. */
    [FORGET] = "DELETE FROM edits WHERE (path = ?1 AND (?2 >> kind) & 1) OR (path > ?3 AND path < ?4)",
    [REPLACE] = "UPDATE edits SET body = ?3, seconds = ?4 WHERE path = ?1 AND kind = ?2",
    [ADD] = "INSERT INTO edits (path, kind, body, seconds) VALUES (?1, ?2, ?3, ?4)",
    [READ] = "SELECT kind, path, body, seconds FROM edits ORDER BY id",
};

struct cc_state {
    const char *folder;
    int lock;
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENTS];
};

static bool fail(const cc_state *state, const char *cause, cc_error *error)
{
    return cc_fail(error, "cannot use the state in %.120s: %s", state->folder, cause);
}

static bool check(const cc_state *state, int status, cc_error *error)
{
    return status == SQLITE_OK || status == SQLITE_DONE ||
           fail(state, sqlite3_errmsg(state->database), error);
}

static bool execute(const cc_state *state, const char *text, cc_error *error)
{
    return check(state, sqlite3_exec(state->database, text, NULL, NULL, NULL), error);
}

static bool lock_folder(cc_state *state, cc_error *error)
{
    bool is_new = mkdir(state->folder, 0777) == 0;
    if ((!is_new && errno != EEXIST) || (state->lock = open(state->folder, O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail(state, strerror(errno), error);
    if (flock(state->lock, LOCK_EX | LOCK_NB))
        return fail(state, errno == EWOULDBLOCK ? "another server is using it" : strerror(errno), error);
    /* SQLite syncs the folder, but not the folder's own entry. */
    int parent = is_new ? openat(state->lock, "..", O_DIRECTORY | O_CLOEXEC) : -1;
    if (parent >= 0) {
        fsync(parent);
        close(parent);
    }
    return true;
}

static int note_version(void *version, int count, char **values, char **names)
{
    (void)count, (void)names;
    *(long *)version = strtol(values[0], NULL, 10);
    return 0;
}

static bool open_database(cc_state *state, cc_error *error)
{
    char path[PATH_MAX];
    long version = 0;
    /* The dot keeps a name that starts with "file:" from being read as a URI. */
    if (snprintf(path, sizeof path, "%s%s/edits.sqlite", *state->folder == '/' ? "" : "./", state->folder) >=
        (int)sizeof path)
        return fail(state, strerror(ENAMETOOLONG), error);
    if (!check(state, sqlite3_open(path, &state->database), error))
        return false;
    sqlite3_busy_timeout(state->database, BUSY_MS);
    /* Closing would otherwise write to a file that is refused. */
    sqlite3_db_config(state->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (!check(state, sqlite3_exec(state->database, "PRAGMA user_version", note_version, &version, NULL),
               error))
        return false;
    if (version > SCHEMA_VERSION)
        return cc_fail(
            error,
            "the state in %.120s is in version %ld, and needs a newer conicast; this one reads version %d",
            state->folder, version, SCHEMA_VERSION);
    sqlite3_db_config(state->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    bool ok = execute(state, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", error) &&
              (version == SCHEMA_VERSION || execute(state, schema, error)) &&
              execute(state, "UPDATE edits SET seconds = 0 WHERE seconds != 0", error);
    for (int i = 0; ok && i < STATEMENTS; i++)
        ok = check(state,
                   sqlite3_prepare_v2(state->database, statement_texts[i], -1, &state->statements[i], NULL),
                   error);
    return ok;
}

cc_state *cc_state_open(const char *folder, cc_error *error)
{
    cc_state *state = malloc(sizeof *state);
    if (!state) {
        cc_fail_memory(error);
        return NULL;
    }
    *state = (cc_state){folder, .lock = -1};
    if (lock_folder(state, error) && open_database(state, error))
        return state;
    cc_state_close(state);
    return NULL;
}

void cc_state_close(cc_state *state)
{
    if (!state)
        return;
    for (int i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(state->statements[i]);
    sqlite3_close(state->database);
    if (state->lock >= 0)
        close(state->lock);
    free(state);
}

static bool run(const cc_state *state, sqlite3_stmt *statement, cc_error *error)
{
    bool ok = check(state, sqlite3_step(statement), error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return ok;
}

/* A deletion outlives a later PUT, which would otherwise take the place of the file's node, under its unnamed
 * parents. For the same reason it outlives the deletion of that PUT's node. */
static int superseded_kinds(const cc_edit *edit)
{
    if (edit->kind == CC_EDIT_POSE || edit->kind == CC_EDIT_PLAY)
        return 1 << edit->kind;
    if (edit->kind == CC_EDIT_PUT)
        return 1 << CC_EDIT_POSE | 1 << CC_EDIT_PLAY;
    return edit->undoes_addition ? ~(1 << CC_EDIT_DELETE) : ~0;
}

static bool forget_superseded(const cc_state *state, const cc_edit *edit, cc_error *error)
{
    sqlite3_stmt *statement = state->statements[FORGET];
    char *beyond = sqlite3_mprintf("%s\xff\xff", edit->name);
    if (!beyond)
        return cc_fail_memory(error);
    int length = (int)strlen(edit->name);
    sqlite3_bind_blob(statement, 1, beyond, length, SQLITE_STATIC);
    sqlite3_bind_int(statement, 2, superseded_kinds(edit));
    if (edit->kind == CC_EDIT_PUT || edit->kind == CC_EDIT_DELETE) {
        sqlite3_bind_blob(statement, 3, beyond, length + 1, SQLITE_STATIC);
        sqlite3_bind_blob(statement, 4, beyond, length + 2, SQLITE_STATIC);
    }
    bool ok = run(state, statement, error);
    sqlite3_free(beyond);
    return ok;
}

static bool write_row(const cc_state *state, sqlite3_stmt *statement, const cc_edit *edit, cc_error *error)
{
    bool has_body = edit->kind != CC_EDIT_DELETE;
    sqlite3_bind_blob(statement, 1, edit->name, (int)strlen(edit->name), SQLITE_STATIC);
    sqlite3_bind_int(statement, 2, (int)edit->kind);
    sqlite3_bind_text(statement, 3, has_body ? edit->body.start : "",
                      has_body ? (int)(edit->body.end - edit->body.start) : 0, SQLITE_STATIC);
    sqlite3_bind_double(statement, 4, edit->kind == CC_EDIT_PLAY ? edit->seconds : 0);
    return run(state, statement, error);
}

/* A PUT takes the row of the one that it replaces, which settled the node's place among its siblings. */
static bool add(const cc_state *state, const cc_edit *edit, cc_error *error)
{
    bool is_put = edit->kind == CC_EDIT_PUT;
    if (is_put && !write_row(state, state->statements[REPLACE], edit, error))
        return false;
    return (is_put && sqlite3_changes(state->database)) ||
           write_row(state, state->statements[ADD], edit, error);
}

bool cc_state_keep(cc_state *state, const cc_edit *edit, cc_error *error)
{
    if (execute(state, "BEGIN IMMEDIATE", error) && forget_superseded(state, edit, error) &&
        (edit->undoes_addition || add(state, edit, error)) && execute(state, "COMMIT", error))
        return true;
    execute(state, "ROLLBACK", &(cc_error){0});
    return false;
}

bool cc_state_read(cc_state *state, void (*visit)(void *context, const cc_edit *edit), void *context,
                   cc_error *error)
{
    sqlite3_stmt *row = state->statements[READ];
    int status;
    while ((status = sqlite3_step(row)) == SQLITE_ROW) {
        int kind = sqlite3_column_int(row, 0);
        const char *path = (const char *)sqlite3_column_text(row, 1),
                   *body = (const char *)sqlite3_column_text(row, 2);
        if (!path || !body || kind < CC_EDIT_PUT || kind > CC_EDIT_PLAY)
            break;
        visit(context, &(cc_edit){kind,
                                  path,
                                  {body, body + sqlite3_column_bytes(row, 2)},
                                  sqlite3_column_double(row, 3),
                                  .is_exact = true});
    }
    bool ok =
        status == SQLITE_ROW ? fail(state, "an edit cannot be read", error) : check(state, status, error);
    sqlite3_reset(row);
    return ok;
}

#else

static bool refuse(cc_error *error)
{
    return cc_fail(error, "--state needs a conicast that was built with CONICAST_STATE=ON");
}

cc_state *cc_state_open(const char *folder, cc_error *error)
{
    (void)folder;
    refuse(error);
    return NULL;
}

void cc_state_close(cc_state *state)
{
    (void)state;
}

bool cc_state_keep(cc_state *state, const cc_edit *edit, cc_error *error)
{
    (void)state, (void)edit;
    return refuse(error);
}

bool cc_state_read(cc_state *state, void (*visit)(void *context, const cc_edit *edit), void *context,
                   cc_error *error)
{
    (void)state, (void)visit, (void)context;
    return refuse(error);
}

#endif
