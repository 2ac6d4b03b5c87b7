/* Every example, in each of its forms, and a small file of each other format: cut short, and short of memory.
 * With the argument "all" it tries every length and every allocation; a second is a pattern of tests. */
#include <glob.h>
#include <limits.h>
#include <zlib.h>

#include "formats/world_write.h"
#include "formats/worlds.h"
#include "live/live.h"
#include "physics/query.h"
#include "trace/render.h"

static size_t most_cuts = 100, most_failures = 1500, work_bytes = 1200000; /* for each file */

static size_t allocations, failing; /* the first is 1, so 0 fails none */

static bool is_granted(void)
{
    return ++allocations != failing;
}

/* The linker sends the engine's calls here.
 * NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define FALLIBLE(type, name, parameters, arguments)           \
    __typeof__(name) __real_##name, __wrap_##name;            \
    type *__wrap_##name parameters                            \
    {                                                         \
        return is_granted() ? __real_##name arguments : NULL; \
    }
FALLIBLE(void, malloc, (size_t size), (size))
FALLIBLE(void, calloc, (size_t count, size_t size), (count, size))
FALLIBLE(void, realloc, (void *old, size_t size), (old, size))
FALLIBLE(void, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
/* Any piece may be the one that needs a new block. */
FALLIBLE(void, cc_arena_alloc, (cc_arena * arena, size_t count, size_t size), (arena, count, size))
FALLIBLE(void, cc_arena_copy, (cc_arena * arena, const void *from, size_t count, size_t size),
         (arena, from, count, size))
FALLIBLE(char, cc_arena_text, (cc_arena * arena, const char *text, size_t length), (arena, text, length))
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

enum { SIDE = 8 };

typedef struct result {
    cc_error error;
    uint64_t shape_count;
    uint8_t picture[SIDE * SIDE * 3];
} result;

static bool draw(const cc_scene *scene, result *out)
{
    const cc_scene_facts *facts = cc_scene_facts_of(scene);
    const cc_lens lens = cc_lens_of(&facts->camera, SIDE, SIDE);
    out->shape_count = facts->shape_count;
    cc_tracer *tracer = cc_tracer_create();
    bool ok = tracer && cc_render_tile(tracer, scene, &lens, 0, out->picture, &(cc_tile_totals){0});
    cc_tracer_free(tracer);
    return ok || cc_fail_memory(&out->error);
}

/* Returns the world if it was also built and drawn. */
static cc_world *show(cc_world *world, result *out)
{
    if (world)
        out->error = (cc_error){0};
    cc_scene *scene = world ? cc_scene_build(world, &out->error) : NULL;
    bool ok = scene && draw(scene, out);
    cc_scene_free(scene);
    if (!ok)
        cc_world_free(world);
    return ok ? world : NULL;
}

/* A checksum of all that it holds. Takes it over. */
static unsigned long sum_of(cc_world *world)
{
    cc_error error;
    cc_document document = {.error = &error};
    cc_bytes json = {0};
    assert_true(cc_world_write(world, &document) && cc_json_write(document.values.items, &json, &error));
    unsigned long sum = crc32(0, (const Bytef *)json.items, json.count);
    free(json.items);
    cc_document_free(&document);
    cc_world_free(world);
    return sum;
}

static size_t stride_for(size_t count, size_t most, size_t file_bytes)
{
    size_t affordable = work_bytes / file_bytes;
    return count / (most < affordable ? most : affordable + 1) + 1;
}

static void cut_short(const char *path)
{
    cc_bytes whole = read_file(path);
    /* These say where they end, so no part of one may pass for a world. */
    bool is_closed = cc_path_ends_in(path, ".json", "") || cc_path_ends_in(path, ".ccw", "") ||
                     cc_path_ends_in(path, ".gz", "") || cc_path_ends_in(path, ".xml", "");
    size_t stride = stride_for(whole.count, most_cuts, whole.count);
    for (size_t size = whole.count - 2; size < whole.count; size -= stride) {
        char *part = malloc(size ? size : 1); /* so that reading past it is caught */
        assert_non_null(part);
        memcpy(part, whole.items, size);
        result got = {0};
        cc_world *world = show(cc_world_parse(path, part, size, NULL, &got.error), &got);
        if (world ? is_closed : !*got.error.message || cc_error_is_memory(&got.error))
            fail_msg("%s, cut to %zu bytes, gave \"%s\"", path, size, got.error.message);
        cc_world_free(world);
        free(part);
    }
    free(whole.items);
}

static void starve(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    result whole = {0};
    allocations = 0;
    cc_world *world = expect_world(show(load_world(path), &whole), &whole.error);
    size_t count = allocations, refusals = 0;
    unsigned long sum = sum_of(world);
    for (size_t turn = 1; turn <= count; turn += stride_for(count, most_failures, status.st_size)) {
        result got = {0};
        allocations = 0;
        failing = turn;
        world = show(cc_world_load(path, NULL, &got.error), &got);
        failing = 0;
        refusals += !world;
        bool is_right = world ? sum_of(world) == sum && got.shape_count == whole.shape_count &&
                                    !memcmp(got.picture, whole.picture, sizeof got.picture)
                              : strstr(got.error.message, "out of memory") != NULL;
        if (!is_right)
            fail_msg("%s, without allocation %zu of %zu, gave \"%s\"", path, turn, count,
                     world ? "another world or picture" : got.error.message);
    }
    assert_true(refusals > 0);
}

static void in_each_form(const char *path, void (*try)(const char *path))
{
    static const char *const forms[] = {".json", ".ccw"};
    cc_world *world = load_world(path);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        char copy[PATH_MAX];
        snprintf(copy, sizeof copy, "%s%s", strrchr(path, '/') + 1, forms[i]);
        assert_true(cc_world_save(world, copy, &(cc_error){0}));
        try(copy);
    }
    cc_world_free(world);
}

static void for_each(const char *pattern, bool has_forms, void (*try)(const char *path))
{
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i] + strlen(SOURCE_DIR "/"));
        try(found.gl_pathv[i]);
        if (has_forms)
            in_each_form(found.gl_pathv[i], try);
    }
    globfree(&found);
}

#define EXAMPLES SOURCE_DIR "/examples/*.*"
#define SEEDS SOURCE_DIR "/tests/fuzz/seeds/"
#define FIXTURES SEEDS "{{nff,pdb,mmcif,openmc,openscad}/*,world/{c,s}*,packed/*.ccw}"

TEST(a_file_that_is_cut_short_is_refused_or_shown)
{
    for_each(EXAMPLES, true, cut_short);
    for_each(FIXTURES, false, cut_short);
}

TEST(a_failed_allocation_gives_a_clear_error_or_the_whole_world)
{
    for_each(EXAMPLES, true, starve);
    for_each(FIXTURES, false, starve);
}

TEST(so_does_one_in_an_included_file)
{
    FILE *file = fopen("includer.yaml", "w");
    assert_non_null(file);
    fputs("parts:\n"
          "  a: {include: '" SEEDS "world/clips.yaml'}\n"
          "  b: {include: '" SEEDS "pdb/assembly.pdb', molecule: {style: ball-and-stick, color: chain}}\n"
          "  c: {include: '" SEEDS "openmc/lattices.xml'}\n"
          "nodes: [{use: a}, {use: b}, {use: c}]\n",
          file);
    fclose(file);
    starve("includer.yaml");
}

static cc_outcome try_edit(cc_live *live, const cc_edit *edit, size_t turn, cc_error *error)
{
    cc_scene *scene;
    allocations = 0;
    failing = turn;
    cc_outcome outcome = cc_live_edit(live, edit, (cc_keeper){0}, &scene, error);
    failing = 0;
    cc_scene_free(scene);
    return outcome;
}

/* A replica tries again after these. Were it to refuse the edit, its world would part from the others'. */
TEST(an_edit_that_is_short_of_memory_is_not_taken_for_a_bad_one)
{
    static const char yard[] =
        "parts: {arm: {name: hand, box: {size: [1, 1, 1]}}}\n"
        "clips: {nod: {frames: {head: {translate: {times: [0, 1], values: [[0, 0, 0], [0, 0, 1]]}}}}}\n"
        "nodes: [{name: ann, children: [{name: head, sphere: {radius: 1}}, {use: arm}]}]\n";
    static const struct {
        cc_edit_kind kind;
        const char *name, *body;
    } requests[] = {
        {CC_EDIT_PUT, "moon", "{\"sphere\": {\"radius\": 0.5}, \"body\": true}"},
        {CC_EDIT_PUT, "ann/hat", "{\"difference\": [{\"use\": \"arm\"}, {\"plane\": {}}]}"},
        {CC_EDIT_PUT, "grid",
         "{\"cells\": [{\"sphere\": {\"radius\": 3}, \"fill\": "
         "{\"lattice\": {\"pitch\": [2, 2], \"count\": [2, 2], \"tiles\": \"arm\"}}}]}"},
        {CC_EDIT_POSE, "", "{\"node\": \"ann\", \"pose\": {\"hand\": {\"scale\": 2}}}"},
        {CC_EDIT_PLAY, "", "{\"node\": \"ann\", \"play\": {\"clip\": \"nod\", \"fade\": 0.3}}"},
        {CC_EDIT_DELETE, "ann/head", ""},
    };
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        const char *body = requests[i].body;
        const cc_edit edit = {requests[i].kind, requests[i].name, .body = {body, body + strlen(body)}};
        for (size_t turn = 1, count = 1; turn <= count; turn++) {
            cc_error error = {0};
            uint64_t next_leaf = 0;
            cc_world *world = cc_world_parse("yard.yaml", yard, strlen(yard), NULL, &error);
            cc_live *live = cc_live_create(expect_world(world, &error), &next_leaf, &error);
            cc_scene_free(cc_live_build(live, &error));
            cc_outcome outcome = try_edit(live, &edit, turn, &error);
            if (outcome == CC_OUTCOME_FAILED ||
                (!cc_outcome_is_success(outcome) && cc_error_is_memory(&error)))
                outcome = try_edit(live, &edit, 0, &error);
            if (!cc_outcome_is_success(outcome))
                fail_msg("edit %zu, without allocation %zu, gave \"%s\"", i, turn, error.message);
            count = allocations;
            cc_live_free(live);
        }
    }
}

/* A model's decision trees grow while it is asked. */
TEST(a_query_that_is_short_of_memory_does_not_miss_a_cell)
{
    cc_world *world = parse_world(
        "a.yaml", "nodes: [{cells: [{sphere: {radius: 1}}, {box: {size: [9, 9, 9]}, void: true}]}]");
    const cc_query query = {CC_QUERY_INSIDE, .point = cc_vec_of(0.1, 0.2, 0.7)}; /* in the ball */
    size_t turn = 0;
    do {
        cc_error error = {0};
        cc_scene *scene = cc_scene_build(world, &error);
        assert_non_null(scene);
        cc_asker asker = {0};
        cc_reply reply;
        allocations = 0;
        failing = ++turn;
        bool ok = cc_query_ask(&asker, &query, scene, NULL, &reply, &error);
        failing = 0;
        assert_true(ok ? reply.is_hit : cc_error_is_memory(&error));
        cc_asker_free(&asker);
        cc_scene_free(scene);
    } while (turn <= allocations);
    cc_world_free(world);
}

int main(int count, char **words)
{
    if (count > 1 && !strcmp(words[1], "all"))
        most_cuts = most_failures = work_bytes = SIZE_MAX / 2;
    if (count > 2)
        cmocka_set_test_filter(words[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_cut_short_is_refused_or_shown),
        cmocka_unit_test(a_failed_allocation_gives_a_clear_error_or_the_whole_world),
        cmocka_unit_test(so_does_one_in_an_included_file),
        cmocka_unit_test(an_edit_that_is_short_of_memory_is_not_taken_for_a_bad_one),
        cmocka_unit_test(a_query_that_is_short_of_memory_does_not_miss_a_cell),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
