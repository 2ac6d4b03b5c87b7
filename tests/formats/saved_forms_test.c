/* Every text format, in every form that editors and Windows save it in, gives the same result. */
#include "worlds.h"

#include "client/load/path.h"
#include "formats/points.h"

#include <ctype.h>
#include <locale.h>
#include <sys/stat.h>

#define FOLDER "größe 形"
#define NAME "Bäl形🙂"

typedef struct form {
    const char *name, *line_end;
    bool has_mark, is_unended, is_gzipped, is_upper_case, has_comma_locale;
    int unit_bytes; /* 0 for UTF-8 */
    bool is_big_endian;
} form;

static const form forms[] = {
    {"plain", .line_end = "\n"},
    {"BOM", "\n", .has_mark = true},
    {"CRLF", .line_end = "\r\n"},
    {"CR", .line_end = "\r"},
    {"blank lines", .line_end = "\n\n"},
    {"trailing spaces", .line_end = "  \n"},
    {"no final newline", "\n", .is_unended = true},
    {"UTF-16LE", "\r\n", true, .unit_bytes = 2},
    {"UTF-16BE", "\r\n", true, .unit_bytes = 2, .is_big_endian = true},
    {"UTF-32LE", "\n", true, .unit_bytes = 4},
    {"gzipped UTF-16", "\r\n", true, .is_gzipped = true, .unit_bytes = 2},
    {"upper-case name", "\n", .is_upper_case = true},
    {"decimal-comma locale", "\n", .has_comma_locale = true},
};

/* Each reader sums up what it read as text. */
static void read_world(const char *path, cc_bytes *result)
{
    cc_error error;
    cc_world *world = load_world(path);
    assert_true(cc_world_save(world, "result.json", &error));
    cc_world_free(world);
    *result = read_file("result.json");
    for (char *at = result->items; (at = strstr(at, "\"A\""));) /* an import is named after its file */
        *++at = 'a';
}

static void add_point(void *context, cc_vec point, const char **texts)
{
    char text[64];
    snprintf(text, sizeof text, "(%.0f %.0f %.0f)", 100 * point.x, 100 * point.y, 100 * point.z);
    cc_bytes_add_text(context, text);
    texts[0] = "";
}

static void read_points(const char *path, cc_bytes *result)
{
    cc_error error;
    FILE *in = fopen(path, "rb"), *out = tmpfile();
    assert_true(in && out);
    if (!cc_points_answer(in, out, &(cc_point_question){{"cell"}, add_point, result}, &error))
        fail_msg("%s", error.message);
    fclose(in);
    fclose(out);
    cc_bytes_add(result, "", 1);
}

static void read_path(const char *path, cc_bytes *result)
{
    cc_wire_error error;
    cc_path keys;
    if (!cc_path_load(&keys, path, &error))
        fail_msg("%s", error.message);
    cc_wire_pose pose = cc_path_pose(&keys, 1);
    add_point(result, cc_vec_of(pose.eye[0], pose.eye[1], pose.eye[2]), (const char *[1]){0});
    cc_bytes_add(result, "", 1);
    cc_path_free(&keys);
}

static const struct sample {
    const char *file;
    void (*read)(const char *path, cc_bytes *result);
    const char *expected; /* part of the result */
    const char *text;
} samples[] = {
    {"a.yaml", read_world, NAME, "# note\nnodes:\n  - name: " NAME "\n    sphere: {radius: 0.75}\n"},
    {"a.json", read_world, NAME,
     "{\"nodes\": [\n{\"name\": \"" NAME "\",\n\"sphere\": {\"radius\": 0.75}}]}\n"},
    {"a.nff", read_world, "0.75", "# " NAME "\nf 1 0 0 1 0.5 1 0 1\ns 1 2 3 0.75\n"},
    {"a.csg", read_world, "0.75", "// " NAME "\ngroup() {\n\tsphere(r = 0.75);\n}\n"},
    {"a.pdb", read_world, "0.75",
     "TITLE     " NAME "\nATOM      1  CA  GLY A   7       0.750   2.000   3.000\nEND\n"},
    {"a.cif", read_world, "0.75",
     "data_a\n#\n_struct.title\n;" NAME "\n;\nloop_\n_atom_site.type_symbol\n_atom_site.Cartn_x\n"
     "_atom_site.Cartn_y\n_atom_site.Cartn_z\nC 0.75 2 3\n#\n"},
    {"a.xml", read_world, NAME,
     "<?xml version='1.0' encoding='utf-8'?>\n<geometry>\n<surface id='1' type='sphere' coeffs='0.75 0 0 "
     "1'/>\n"
     "<cell id='1' name='" NAME "' material='1'>\n<region>\n-1\n</region>\n</cell>\n</geometry>\n"},
#ifdef HAS_IMPORTER
    {"a.bvh", read_world, NAME,
     "HIERARCHY\nROOT " NAME "\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\n"
     "OFFSET 0 0.75 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0\n0 22.5 0\n"},
    {"a.x", read_world, NAME,
     "xof 0303txt 0032\n// note\nFrame " NAME
     " {\nMesh {\n3; 0;0;0;, 0.75;0;0;, 0;1;2;;\n1; 3;0,1,2;;\n}\n}\n"},
    {"a.gltf", read_world, NAME,
     "{\"asset\": {\"version\": \"2.0\"},\n\"scene\": 0, \"scenes\": [{\"nodes\": [0]}],\n\"nodes\": "
     "[{\"name\": \"" NAME "\", \"children\": [1]},\n{\"name\": \"b\", \"translation\": [0, 0.75, 0]}]}\n"},
#endif
    {"a.csv", read_points, "(75 200 300)(0 0 -50)", "x,y,z\n0.75,2,3\n0,0,-0.5\n"},
    {"a.csv", read_points, "(75 200 300)", "sep=;\nZ;" NAME ";X;y\n3;\"a;b\";0,75;2\n"},
    {"a.csv", read_points, "(75 200 300)", "X\tY\tZ\n0,75\t2\t3\n"},
    {"a.csv", read_path, "(75 200 300)",
     "t,eye_x,eye_y,eye_z,look_x,look_y,look_z,up_x,up_y,up_z,fov\n0,0.5,2,3,0,0,0,0,0,1,45\n2,1,2,3,0,0,0,0,"
     "0,1,45\n"},
    {"a.csv", read_path, "(75 200 300)",
     "FOV;" NAME
     ";T;Eye_Z;eye_y;eye_x;look_x;look_y;look_z;up_x;up_y;up_z\n45;;0;3;2;0,75\xc2\xa0;0;0;0;0;0;1\n"},
    {"a.csv", read_path, "(75 200 300)",
     "t\teye_x\teye_y\teye_z\tlook_x\tlook_y\tlook_z\tup_x\tup_y\tup_z\tfov\n0\t0,"
     "75\t2\t3\t0\t0\t0\t0\t0\t1\t45\n"},
};

static void add_unit(cc_bytes *out, const form *how, uint32_t unit)
{
    for (int i = 0; i < how->unit_bytes; i++)
        cc_bytes_add(out, &(uint8_t){unit >> 8 * (how->is_big_endian ? how->unit_bytes - 1 - i : i)}, 1);
}

static void add_character(cc_bytes *out, const form *how, uint32_t character)
{
    if (!how->unit_bytes) {
        cc_utf8_add(out, character);
    } else if (how->unit_bytes == 2 && character > 0xffff) {
        add_unit(out, how, 0xd800 + ((character - 0x10000) >> 10));
        add_unit(out, how, 0xdc00 + (character & 0x3ff));
    } else {
        add_unit(out, how, character);
    }
}

static void save(const char *path, const char *text, const form *how)
{
    cc_bytes plain = {0}, gzipped = {0}, *whole = how->is_gzipped ? &gzipped : &plain;
    cc_error error;
    if (how->has_mark)
        add_character(&plain, how, 0xfeff);
    for (const char *end = text + strlen(text) - how->is_unended; text < end;) {
        int32_t character = cc_utf8_next(&text, end);
        if (character != '\n')
            add_character(&plain, how, character);
        for (const char *at = how->line_end; character == '\n' && *at; at++)
            add_character(&plain, how, *at);
    }
    assert_true(cc_bytes_deflate(&gzipped, plain.items, plain.count, CC_WRAPPER_GZIP, &error));
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite(whole->items, 1, whole->count, file);
    assert_int_equal(fclose(file), 0);
    free(plain.items);
    free(gzipped.items);
}

static cc_bytes result_of(const struct sample *sample, const form *how)
{
    char path[64];
    snprintf(path, sizeof path, FOLDER "/%s%s", sample->file, how->is_gzipped ? ".gz" : "");
    for (char *at = strchr(path, '/'); how->is_upper_case && at && *at; at++)
        *at = (char)toupper(*at);
    save(path, sample->text, how);
#ifdef LOCALE_DIR
    setenv("LOCPATH", LOCALE_DIR, 1);
    assert_non_null(setlocale(LC_NUMERIC, how->has_comma_locale ? "de_DE.UTF-8" : "C"));
#endif
    cc_bytes result = {0};
    sample->read(path, &result);
    setlocale(LC_NUMERIC, "C");
    return result;
}

TEST(every_form_of_every_format_gives_the_same_result)
{
    assert_int_equal(mkdir(FOLDER, 0700), 0);
    for (const struct sample *sample = samples; sample < samples + sizeof samples / sizeof *samples;
         sample++) {
        cc_bytes plain = result_of(sample, forms);
        assert_contains(plain.items, sample->expected);
        for (const form *how = forms + 1; how < forms + sizeof forms / sizeof *forms; how++) {
            if (how->is_gzipped && sample->read != read_world)
                continue;
            cc_bytes other = result_of(sample, how);
            if (strcmp(other.items, plain.items) != 0)
                fail_msg("%s with %s gave %s", sample->file, how->name, other.items);
            free(other.items);
        }
        free(plain.items);
    }
}

TEST(doubtful_text_is_refused_with_its_cause)
{
    for (size_t i = 0; samples[i].read == read_world; i++) {
        assert_contains(refusal_of(samples[i].file, "a\0b\0", 4).message, "UTF-16 with no byte order mark");
        assert_contains(refusal_of(samples[i].file, "\xff\xfe#\0#", 5).message, "UTF-16 text is cut short");
        assert_contains(refusal_of(samples[i].file, "\xff\xfe\0\xdc", 4).message, "UTF-16 text is damaged");
    }
    static const char *const tables[][2] = {{"x;y;z\n0,5;1.234;0\n", "earlier numbers have \",\""},
                                            {"x,y,z\n0,5,1,2\n", "decimal commas need semicolons"}};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        cc_error error;
        FILE *in = fmemopen((char *)tables[i][0], strlen(tables[i][0]), "r"), *out = tmpfile();
        assert_false(cc_points_answer(in, out, &(cc_point_question){{"cell"}, add_point, NULL}, &error));
        assert_contains(error.message, tables[i][1]);
        fclose(in);
        fclose(out);
    }
}

TEST(an_openmc_folder_may_name_its_files_in_upper_case)
{
    assert_int_equal(mkdir("upper", 0700), 0);
    save("upper/GEOMETRY.XML", "<geometry><cell id='1' material='1'/></geometry>", forms);
    save("upper/Materials.XML", "<materials><material id='1' name='lead'/></materials>", forms);
    cc_world *world = load_world("upper");
    assert_string_equal(world->materials[0].name, "lead");
    cc_world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_every_format_gives_the_same_result),
        cmocka_unit_test(doubtful_text_is_refused_with_its_cause),
        cmocka_unit_test(an_openmc_folder_may_name_its_files_in_upper_case),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
