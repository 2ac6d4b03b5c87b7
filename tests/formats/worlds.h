/* What the tests of file formats share. */
#ifndef TESTS_FORMATS_WORLDS_H
#define TESTS_FORMATS_WORLDS_H

#include "formats/document.h"
#include "formats/file.h"
#include "formats/formats.h"
#include "support/check.h"

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#define EVERY_KEY_PATH SOURCE_DIR "/tests/formats/every_key.yaml"

#define assert_vec(actual, ...) assert_true(cc_is_same(actual, cc_vec_of(__VA_ARGS__)))

static inline cc_world *expect_world(cc_world *world, const cc_error *error)
{
    if (!world) {
        fail_msg("%u:%u: %s", error->line, error->column, error->message);
        abort(); /* not reached, which the static analyser cannot tell */
    }
    return world;
}

static inline cc_world *parse_world(const char *name, const char *text)
{
    cc_error error;
    return expect_world(cc_world_parse(name, text, strlen(text), NULL, &error), &error);
}

static inline cc_world *load_world(const char *path)
{
    cc_error error;
    return expect_world(cc_world_load(path, NULL, &error), &error);
}

static inline cc_error refusal_of(const char *name, const void *bytes, size_t size)
{
    cc_error error = {0};
    assert_null(cc_world_parse(name, bytes, size, NULL, &error));
    return error;
}

typedef struct mistake {
    const char *text;
    uint32_t line, column;
    const char *words;
} mistake;

static inline void check_mistakes(const char *name, const mistake *mistakes, size_t count)
{
    for (const mistake *one = mistakes; one < mistakes + count; one++) {
        cc_error error = {0};
        cc_world_free(cc_world_parse(name, one->text, strlen(one->text), NULL, &error));
        if (error.line != one->line || error.column != one->column || !strstr(error.message, one->words))
            fail_msg("%s\ngave %u:%u: %s\nnot  %u:%u: %s", one->text, error.line, error.column, error.message,
                     one->line, one->column, one->words);
    }
}

static inline const cc_value *member(const cc_value *map, const char *key)
{
    for (uint32_t i = 0; i < map->count; i += 2)
        if (strcmp(map->items[i].text, key) == 0)
            return &map->items[i + 1];
    fail_msg("no key \"%s\"", key);
    return map;
}

/* With a terminator after the counted bytes. */
static inline cc_bytes read_file(const char *path)
{
    cc_bytes bytes = {0};
    cc_error error;
    assert_true(cc_file_read(path, &bytes, &error));
    cc_bytes_add(&bytes, "", 1);
    bytes.count--;
    return bytes;
}

/* The set-up and tear-down of a group that writes files in its working folder. */
static inline int enter_scratch_folder(void **state)
{
    static char folder[] = "/tmp/conicast-formats-XXXXXX";
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static inline int remove_scratch_folder(void **state)
{
    return nftw(*state, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

#endif
