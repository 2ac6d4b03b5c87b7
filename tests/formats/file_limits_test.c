/* Past each limit a file is refused by that limit's name, in a process with little memory and time. */
#include "worlds.h"

#include "client/load/path.h"
#include "formats/points.h"
#include "world/scene.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { MOST_BYTES = 512 << 20, MOST_CPU_SECONDS = 30, MOST_SECONDS = 120 };

typedef bool refuser(const char *path, const char *words);

static bool says(const char *path, const char *message, const char *words)
{
    if (!strstr(message, words))
        fprintf(stderr, "%s gave \"%s\", not \"%s\"\n", path, message, words);
    return strstr(message, words);
}

static bool world_is_refused(const char *path, const char *words)
{
    cc_error error = {0};
    cc_world *world = cc_world_load(path, NULL, &error);
    return !(world && cc_scene_build(world, &error)) && says(path, error.message, words);
}

static bool path_is_refused(const char *path, const char *words)
{
    cc_wire_error error;
    return !cc_path_load(&(cc_path){0}, path, &error) && says(path, error.message, words);
}

static bool points_are_refused(const char *path, const char *words)
{
    cc_error error;
    return freopen(path, "rb", stdin) && !cc_points_answer(stdin, stdout, &(cc_point_question){0}, &error) &&
           says(path, error.message, words);
}

static pid_t start_capped(refuser *is_refused, const char *path, const char *words)
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child)
        return child;
#ifndef HAS_SANITIZER /* which reserves terabytes of addresses */
    setrlimit(RLIMIT_AS, &(struct rlimit){MOST_BYTES, MOST_BYTES});
#endif
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
    alarm(MOST_SECONDS);
    _exit(!is_refused(path, words));
}

static void await_refusal(pid_t child, const char *words)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status)
        fail_msg("status %#x instead of \"%s\"", status, words);
}

static void check_refused(refuser *is_refused, const char *path, const char *words)
{
    await_refusal(start_capped(is_refused, path, words), words);
}

/* Gzip files may be joined end to end, so a long run is compressed only once. */
static void put_gzipped(FILE *file, const char *unit, size_t count)
{
    size_t run = count % 100000 ? count : 100000;
    cc_bytes plain = {0}, gzipped = {0};
    for (size_t i = 0; i < run; i++)
        cc_bytes_add_text(&plain, unit);
    assert_true(cc_bytes_deflate(&gzipped, plain.items, plain.count, CC_WRAPPER_GZIP, &(cc_error){0}));
    for (size_t done = 0; done < count; done += run)
        fwrite(gzipped.items, 1, gzipped.count, file);
    free(plain.items);
    free(gzipped.items);
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

#define TEN(text) text text text text text text text text text text
#define CELL "<geometry><surface id='1' type='sphere' coeffs='0 0 0 1'/><cell id='1' material='void' "
#define OP " _pdbx_struct_oper_list."
#define RECIPE " _pdbx_struct_assembly_gen."
#define OPERATOR                                                                                       \
    "data_a" OP "id 1" OP "matrix[1][1] 1" OP "matrix[1][2] 0" OP "matrix[1][3] 0" OP "vector[1] 0" OP \
    "matrix[2][1] 0" OP "matrix[2][2] 1" OP "matrix[2][3] 0" OP "vector[2] 0" OP "matrix[3][1] 0" OP   \
    "matrix[3][2] 0" OP "matrix[3][3] 1" OP "vector[3] 0"
#define TENFOLD "(" TEN("1,") ")"

TEST(repeating_anything_meets_a_limit)
{
    static const struct {
        const char *path, *head, *unit;
        size_t count;
        const char *tail, *words;
    } cases[] = {
        {"a.yaml.gz", "", TEN(" "), 108000000, "", "larger than the limit of 1 GiB"},
        {"a.json.gz", "", "[", 30000, "", "nested too deeply: the limit is 20010"},
        {"a.yaml.gz", "", "- ", 30000, "", "nested too deeply: the limit is 20010"},
        {"a.yaml.gz", "[&a [" TEN(TEN("0,")) "], &b [" TEN(TEN("*a,")) "]", ",*b", 600, "]",
         "more than 5 million values"},
        {"a.yaml.gz", "parts: {", "a", 256, ": {include: ball.nff}}", "the limit is 255 bytes"},
        {"a.nff.gz", "", "s ", 10100000, "", "shapes and materials: the limit is 10000000"},
        {"a.nff.gz", "p 2000000000\n", "0 0 0\n", 10001, "", "vertices: the limit is 10000"},
        {"a.csg.gz", "", "group(){", 100001, "", "operations are nested too deeply: the limit is 100000"},
        {"a.csg.gz", "cube(", "[", 17, "", "vectors are nested too deeply: the limit is 16"},
        {"a.csg.gz", "polyhedron([[0,0,0],[1,0,0],[0,1,0]], [[0", ",0", 10000, "]]);",
         "more than 10,000 points in a face"},
        {"a.xml.gz", "", "<a>", 101, "", "nested too deeply: the limit is 100"},
        {"a.xml.gz", "<a>", "<b/>", 10000000, "</a>", "elements: the limit is 10000000"},
        {"a.xml.gz", "<!DOCTYPE a [<!ENTITY a '" TEN(TEN("a")) "'><!ENTITY b '" TEN(TEN("&a;")) "'>]><a>",
         "&b;", 1000, "</a>", "too far: the limit is 8 MiB"},
        {"a.xml.gz", "<!DOCTYPE a [<!ATTLIST b c CDATA '" TEN(TEN(TEN("a"))) "'>]><a>", "<b/>", 10000, "</a>",
         "too far: the limit is 8 MiB"},
        {"a.xml.gz", CELL "region='", "(", 1100000, "'/></geometry>", "brackets: the limit is 1000000"},
        {"a.cif.gz", "data_a loop_" RECIPE "assembly_id\n", "1\n", 100001, "", "rows: the limit is 100000"},
        {"a.cif.gz", OPERATOR RECIPE "assembly_id 1" RECIPE "oper_expression ", TENFOLD, 7, "",
         "copies: the limit is 1000000"},
        {"a.pdb.gz", "", "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n", 4097, "", "the limit is 4096"},
        {"a.pdb.gz", "", "CONECT    1    2    3    4    5\n", 1300000, "", "listed: the limit is 5000000"},
    };
    FILE *file = create("ball.nff");
    fputs("f 1 0 0 1 0 1 0 1 s 0 0 0 1", file);
    fclose(file);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        file = create(cases[i].path);
        put_gzipped(file, cases[i].head, 1);
        put_gzipped(file, cases[i].unit, cases[i].count);
        put_gzipped(file, cases[i].tail, 1);
        fclose(file);
        check_refused(world_is_refused, cases[i].path, cases[i].words);
    }
}

TEST(uses_are_counted_without_being_expanded)
{
    FILE *file = create("uses.yaml");
    fputs("nodes: [{use: p61}]\nparts:\n  p0: {sphere: {radius: 1}}\n", file);
    for (int i = 0; i < 61; i++)
        fprintf(file, "  p%d: {children: [{use: p%d}, {use: p%d}]}\n", i + 1, i, i);
    fclose(file);
    check_refused(world_is_refused, "uses.yaml", "more than 2^60 shapes");
}

TEST(a_tangled_polygon_is_soon_read)
{
    FILE *file = create("tangle.nff");
    fputs("p 10000\n", file);
    for (int i = 0; i < 10000; i++)
        fprintf(file, "%ld %ld 0\n", lrand48() % 100000, lrand48() % 100000);
    fputs("last", file);
    fclose(file);
    check_refused(world_is_refused, "tangle.nff", "got \"last\"");
}

TEST(a_large_file_is_refused_unread)
{
    static const char *const paths[] = {"b.yaml", "b.json", "b.ccw", "b.nff", "b.csg",  "b.pdb",
                                        "b.cif",  "b.xml",  "b.bvh", "b.x",   "b.gltf", "b.glb"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        fclose(create(paths[i]));
        assert_int_equal(truncate(paths[i], (1 << 30) + 1), 0);
        check_refused(world_is_refused, paths[i], "larger than the limit of 1 GiB");
    }
    check_refused(path_is_refused, paths[0], "larger than the limit of 256 MiB");
}

TEST(a_row_of_points_has_a_limit)
{
    FILE *file = create("a.csv");
    for (int i = 0; i < 100000; i++)
        putc(',', file);
    fclose(file);
    check_refused(points_are_refused, "a.csv", "fields: the limit is 100000");
}

static void keep_warning(void *context, const cc_error *warning)
{
    cc_bytes_add_text(context, strstr(warning->message, "more than 100 warnings") ? "!" : ".");
}

TEST(warnings_have_a_limit)
{
    cc_bytes text = {0}, heard = {0};
    cc_error error;
    for (int i = 0; i < 200; i++)
        cc_bytes_add_text(&text, "s 0 0 0 0\n");
    cc_world_free(
        cc_world_parse("a.nff", text.items, text.count, &(cc_listener){keep_warning, &heard}, &error));
    assert_int_equal(heard.count, 101);
    assert_memory_equal(heard.items, TEN(TEN(".")) "!", 101);
    free(text.items);
    free(heard.items);
}

/* It waits for seconds, so it runs beside the other tests. */
static pid_t pipe_reader;

TEST(pipes_devices_and_folders_do_not_hang)
{
    assert_true(mkfifo("pipe.yaml", 0600) == 0 && mkdir("folder.yaml", 0700) == 0 &&
                symlink("/dev/zero", "device.yaml") == 0);
    static const char *const cases[][3] = {{"pipe.yaml", NULL, "nothing writes to it"},
                                           {"device.yaml", "it is a device", "it is a device"},
                                           {"folder.yaml", "this is a directory", "it is a folder"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        FILE *file = create("outer.yaml");
        fprintf(file, "parts: {a: {include: %s}}", cases[i][0]);
        fclose(file);
        check_refused(world_is_refused, "outer.yaml", "only a regular file");
        check_refused(path_is_refused, cases[i][0], cases[i][2]);
        if (cases[i][1])
            check_refused(world_is_refused, cases[i][0], cases[i][1]);
    }
    pipe_reader = start_capped(world_is_refused, "pipe.yaml", "to write within 5 seconds");
}

TEST(the_wait_for_a_pipes_writer_ends)
{
    assert_true(pipe_reader > 0);
    await_refusal(pipe_reader, "within 5 seconds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipes_devices_and_folders_do_not_hang),
        cmocka_unit_test(repeating_anything_meets_a_limit),
        cmocka_unit_test(uses_are_counted_without_being_expanded),
        cmocka_unit_test(a_tangled_polygon_is_soon_read),
        cmocka_unit_test(a_large_file_is_refused_unread),
        cmocka_unit_test(a_row_of_points_has_a_limit),
        cmocka_unit_test(warnings_have_a_limit),
        cmocka_unit_test(the_wait_for_a_pipes_writer_ends),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
