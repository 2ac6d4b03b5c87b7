#include "replica/logbook.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "live/branch.h"

/* What the edits that come later have done at one path. */
typedef struct future {
    const char *path;
    size_t length;
    bool is_replaced, is_deleted_for_good, is_posed;
    int play_count;
    cc_edit **put; /* the last PUT, while the node has stood from here until then */
} future;

static bool append(cc_logbook *logbook, const cc_edit *edit, size_t name_length, cc_error *error)
{
    size_t name_bytes = name_length + 1, body_bytes = (size_t)(edit->body.end - edit->body.start);
    cc_edit *copy = malloc(sizeof *copy + name_bytes + body_bytes);
    if (!copy || !cc_list_push(logbook, copy)) {
        free(copy);
        return cc_fail_memory(error);
    }
    char *name = (char *)(copy + 1), *body = name + name_bytes;
    memcpy(name, edit->name, name_length);
    name[name_length] = '\0';
    memcpy(body, edit->body.start, body_bytes);
    *copy = *edit;
    copy->name = name;
    copy->body = (cc_text){body, body + body_bytes};
    return true;
}

/* A child that comes and goes is forgotten, but leaves its parent edited, which cc_live_replay() can be told.
 */
bool cc_logbook_keep(void *logbook, const cc_edit *edit, cc_error *error)
{
    const char *joint = edit->undoes_addition ? strrchr(edit->name, CC_PATH_JOINT) : NULL;
    const cc_edit trace = {CC_EDIT_DELETE, edit->name, edit->body, .is_exact = true};
    return (!joint || append(logbook, &trace, (size_t)(joint + 1 - edit->name), error)) &&
           append(logbook, edit, strlen(edit->name), error);
}

static int compare_paths(const void *one, const void *other)
{
    const future *a = one, *b = other;
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : memcmp(a->path, b->path, a->length);
}

static bool is_below_replaced(void *const *tree, const char *path)
{
    for (const char *joint = path; (joint = strchr(joint, CC_PATH_JOINT)); joint++) {
        future **above = tfind(&(future){path, .length = (size_t)(joint - path)}, tree, compare_paths);
        if (above && (*above)->is_replaced)
            return true;
    }
    return false;
}

/* The rule of state.c, where a PUT moves up to the one that it replaces. But a play also keeps the one
 * before, since a replica must fade from it as the others do. Returns whether the edit in `slot` is needed.
 */
static bool weigh(future *later, cc_edit **slot)
{
    cc_edit *edit = *slot;
    if (edit->kind == CC_EDIT_PLAY)
        return !later->is_replaced && later->play_count++ < 2;
    if (edit->kind == CC_EDIT_POSE) {
        bool is_needed = !later->is_replaced && !later->is_posed;
        later->is_posed = true;
        return is_needed;
    }
    bool is_last = !later->is_replaced;
    later->is_replaced = true;
    if (edit->kind == CC_EDIT_DELETE) {
        bool is_needed = !edit->undoes_addition && !later->is_deleted_for_good;
        later->is_deleted_for_good |= is_needed;
        later->put = NULL;
        return is_needed;
    }
    if (later->put) {
        *slot = *later->put;
        *later->put = NULL;
    }
    if (!is_last && !later->put)
        return false;
    later->put = slot;
    return true;
}

/* Fills `kept` in step with the logbook, with NULL where nothing is needed. */
static bool choose(const cc_logbook *logbook, cc_edit **kept)
{
    future *futures = calloc(logbook->count + 1, sizeof *futures);
    void *tree = NULL;
    bool has_room = futures != NULL;
    for (size_t i = logbook->count; has_room && i-- > 0;) {
        const char *path = logbook->items[i]->name;
        if (is_below_replaced(&tree, path))
            continue;
        futures[i] = (future){path, .length = strlen(path)};
        future **later = tsearch(&futures[i], &tree, compare_paths);
        kept[i] = logbook->items[i];
        has_room = later != NULL;
        if (later && !weigh(*later, &kept[i]))
            kept[i] = NULL;
    }
    while (tree)
        tdelete(*(future **)tree, &tree, compare_paths);
    free(futures);
    return has_room;
}

bool cc_logbook_write(cc_logbook *logbook, cc_bytes *out)
{
    cc_edit **kept = calloc(logbook->count + 1, sizeof(cc_edit *));
    cc_logbook compact = {0};
    cc_error error;
    bool has_room = kept && choose(logbook, kept);
    for (size_t i = 0; has_room && i < logbook->count; i++) {
        if (kept[i]) {
            cc_entry_write(&(cc_entry){.edit = *kept[i]}, out);
            has_room = cc_logbook_keep(&compact, kept[i], &error);
        }
    }
    free(kept);
    cc_logbook_clear(has_room ? logbook : &compact);
    if (has_room)
        *logbook = compact;
    return has_room && !out->is_short;
}

void cc_logbook_clear(cc_logbook *logbook)
{
    for (size_t i = 0; i < logbook->count; i++)
        free(logbook->items[i]);
    free(logbook->items);
    *logbook = (cc_logbook){0};
}
