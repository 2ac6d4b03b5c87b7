#include "worlds.h"

#include "world/names.h"

#define CARBON "ATOM      1  CA  GLY A   7       1.000   2.000   3.000  1.00  0.00           C\n"
#define APPLY "REMARK 350 BIOMOLECULE: 1\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n"
#define SITES                                                                               \
    "loop_\n_atom_site.type_symbol _atom_site.label_atom_id _atom_site.label_comp_id "      \
    "_atom_site.label_asym_id "                                                             \
    "_atom_site.auth_asym_id _atom_site.auth_seq_id _atom_site.Cartn_x _atom_site.Cartn_y " \
    "_atom_site.Cartn_z "                                                                   \
    "_atom_site.pdbx_PDB_model_num\n"
#define OP " _pdbx_struct_oper_list."
/* 1 does nothing, 2 is a quarter turn about z, and 3 moves 10 along x. It takes one line. */
#define OPERATORS                                                                                            \
    "loop_" OP "id" OP "matrix[1][1]" OP "matrix[1][2]" OP "matrix[1][3]" OP "vector[1]" OP                  \
    "matrix[2][1]" OP "matrix[2][2]" OP "matrix[2][3]" OP "vector[2]" OP "matrix[3][1]" OP "matrix[3][2]" OP \
    "matrix[3][3]" OP "vector[3]"                                                                            \
    " 1 1 0 0 0 0 1 0 0 0 0 1 0  2 0 -1 0 0 1 0 0 0 0 0 1 0  3 1 0 0 10 0 1 0 0 0 0 1 0\n"
#define ASSEMBLY(expression)                                                                    \
    "data_a\n_pdbx_struct_assembly_gen.assembly_id 1 _pdbx_struct_assembly_gen.asym_id_list A " \
    "_pdbx_struct_assembly_gen.oper_expression " expression "\n" OPERATORS SITES                \
    "C \"C1'\" DA A Q 4 1 0 0 1\n"

static void check_atom(const cc_world *world, size_t index, const char *name, const char *material,
                       double radius)
{
    const cc_node *atom = &world->nodes.items[0].children.items[index];
    assert_string_equal(atom->name, name);
    assert_string_equal(world->materials[atom->material].name, material);
    assert_true(atom->shape == CC_KEY_SPHERE && atom->size[0] == radius);
}

static cc_scene *scene_of(cc_world *world)
{
    cc_error error;
    cc_scene *scene = cc_scene_build(world, &error);
    assert_non_null(scene);
    cc_world_free(world);
    return scene;
}

TEST(atoms_of_the_first_model_and_conformer_are_named_spheres)
{
    cc_world *world = parse_world(
        "a.ent", "MODEL        1\r\n" CARBON "ATOM      2  OG BSER A   8A      0.000   0.000   0.000\n"
                 "ATOM      3  OG CSER A   8A      9.000   0.000   0.000\n"
                 "ATOM      4  SG CCYS A   8A      9.000   0.000   0.000\n"
                 "ATOM      5 HG11 VAL A   9    -100.000-200.000-300.000  1.00  0.00      1ABC 123\n"
                 "HETATM    6 FE   HEM B   1       0.000   0.000   0.000\n"
                 "HETATM    7  O   HOH     2       0.000   0.000   0.000\n"
                 "ENDMDL\nMODEL        2\n" CARBON "ENDMDL\nEND");
    assert_int_equal(world->nodes.items[0].children.count, 5);
    check_atom(world, 0, "CA of GLY 7 in chain A", "C", 1.7);
    check_atom(world, 1, "OG of SER 8A in chain A", "O", 1.52);
    check_atom(world, 2, "HG11 of VAL 9 in chain A", "H", 1.2);
    check_atom(world, 3, "FE of HEM 1 in chain B", "Fe", 1.8);
    check_atom(world, 4, "O of HOH 2", "water", 1.52);
    assert_vec(world->nodes.items[0].children.items[2].translate, -100, -200, -300);
    cc_world_free(world);
}

TEST(an_assembly_file_shows_every_model_and_applies_no_operator)
{
    cc_world *world =
        parse_world("1ABC.PDB12", APPLY
                    "REMARK 350   BIOMT1   1  1 0 0 9\nREMARK 350   BIOMT2   1  0 1 0 0\n"
                    "REMARK 350   BIOMT3   1  0 0 1 0\n"
                    "MODEL        1\nATOM      1  OG ASER A   8       0.000   0.000   0.000\nENDMDL\n"
                    "MODEL        2\nATOM      1  OG ASER A   8       5.000   0.000   0.000\nENDMDL\nEND");
    assert_int_equal(world->part_count, 0);
    assert_int_equal(world->nodes.items[0].children.count, 2);
    check_atom(world, 1, "OG of SER 8 in chain A, model 2", "O", 1.52);
    assert_vec(world->nodes.items[0].children.items[1].translate, 5, 0, 0);
    cc_world_free(world);
}

TEST(deuterium_and_unknown_elements_are_kept)
{
    cc_world *world = parse_world(
        "a.pdb", "ATOM      1  D   GLY A   7       1.000   2.000   3.000  1.00  0.00           D\n"
                 "HETATM    2  D1  DOD A   8       1.000   2.000   3.000  1.00  0.00           D\n"
                 "HETATM    3 UNK  UNX A   9       1.000   2.000   3.000  1.00  0.00           X\n"
                 "ATOM      4 1H5*   C A  10       1.000   2.000   3.000  1.00  0.00      104D1234\n");
    check_atom(world, 0, "D of GLY 7 in chain A", "D", 1.2);
    check_atom(world, 1, "D1 of DOD 8 in chain A", "water", 1.2);
    check_atom(world, 2, "UNK of UNX 9 in chain A", "X", 1.8);
    check_atom(world, 3, "1H5* of C 10 in chain A", "H", 1.2);
    cc_world_free(world);
}

TEST(rounded_operators_become_rotations_of_the_listed_chains)
{
    cc_world *world = parse_world(
        "a.pdb", APPLY "REMARK 350   BIOMT1  100  0.500000 -0.866025  0.000000        5.00000\n"
                       "REMARK 350   BIOMT2  100  0.866025  0.500000  0.000000        0.00000\n"
                       "REMARK 350   BIOMT3  100  0.000000  0.000000  1.000000        0.00000\n"
                       "REMARK 350 BIOMOLECULE: 2\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: B\n" CARBON
                       "HETATM    6 FE   HEM B   1       0.000   0.000   0.000\nEND\n");
    assert_true(world->nodes.count == 1 && world->parts[0].node.children.count == 1);
    const cc_affine *place = &world->nodes.items[0].pose->matrix;
    assert_true(cc_affine_is_round(place, 3));
    assert_near(cc_distance(cc_affine_point(place, cc_vec_of(2, 0, 0)), cc_vec_of(6, sqrt(3), 0)), 0, 1e-6);
    cc_world_free(world);
}

TEST(a_product_applies_its_last_list_first)
{
    cc_scene *scene =
        scene_of(parse_world("a.mmcif", ASSEMBLY("\n;(1-2)\n(3)\n;") "C C DA A Q 4 50 0 0 2\n"));
    const cc_scene_facts *facts = cc_scene_facts_of(scene);
    assert_int_equal(facts->shape_count, 2);
    assert_near(cc_distance(facts->bounds.low, cc_vec_of(-1.7, -1.7, -1.7)), 0, 1e-4);
    assert_near(cc_distance(facts->bounds.high, cc_vec_of(12.7, 12.7, 1.7)), 0, 1e-4);
    assert_string_equal(cc_scene_leaf_names(scene, 0).nearest, "C1' of DA 4 in chain Q");
    cc_scene_free(scene);
}

TEST(the_bounds_of_a_turned_copy_fit_its_atoms)
{
    /* A diagonal row of atoms, which the operator turns onto the y axis. */
    char text[8192] = APPLY "REMARK 350   BIOMT1 1 0.707107 -0.707107 0 0\n"
                            "REMARK 350   BIOMT2 1 0.707107 0.707107 0 0\nREMARK 350   BIOMT3 1 0 0 1 0\n";
    for (int i = 0; i <= 100; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%-30s%8d%8d%8d\n",
                 "ATOM      1  C   GLY A", i, i, 0);
    cc_scene *scene = scene_of(parse_world("a.pdb", text));
    const cc_box *bounds = &cc_scene_facts_of(scene)->bounds;
    assert_near(cc_distance(bounds->low, cc_vec_of(-1.7, -1.7, -1.7)), 0, 1e-9);
    assert_near(cc_distance(bounds->high, cc_vec_of(1.7, 100 * sqrt(2) + 1.7, 1.7)), 0, 1e-9);
    cc_scene_free(scene);
}

static void note_line(void *context, const cc_error *warning)
{
    *(uint32_t *)context |= 1U << warning->line;
}

TEST(a_trimmed_file_opens_with_warnings)
{
    const char *text =
        APPLY "REMARK 350   BIOMT1 1 1 0 0 0\nREMARK 350   BIOMT2 1 0 1 0 0\nREMARK 350   BIOMT3 1 0 0 1 9\n"
              "HETATM    6 FE   HEM B   1       0.000   0.000   0.000\n";
    uint32_t lines = 0;
    cc_error error;
    cc_world *world = expect_world(
        cc_world_parse("a.pdb", text, strlen(text), &(cc_listener){note_line, &lines}, &error), &error);
    assert_int_equal(lines, 1 << 2 | 1 << 6); /* chain A is gone, and so is END */
    check_atom(world, 0, "FE of HEM 1 in chain B", "Fe", 1.8);
    cc_world_free(world);
}

TEST(mistakes_are_named_with_their_line)
{
    const mistake pdb[] = {
        {CARBON "ATOM      1  CA  GLY A   7       1.000   2.0", 2, 0, "cut off"},
        {"HEADER\n" CARBON, 2, 0, "no END"},
        {"ATOM      1  CA  GLY A   7       1.000   2,000   3.000\n", 1, 0, "y must be a number"},
        {CARBON " " CARBON, 2, 0, "column 1"},
        {"hello\n", 1, 0, "no atoms"},
        {APPLY CARBON, 2, 0, "no operator"},
        {APPLY "REMARK 350   BIOMT1 1 1 0 0 0\n" CARBON, 4, 0, "BIOMT2"},
        {APPLY "REMARK 350   BIOMT1 1 1 0 0\n", 3, 0, "missing"},
        {APPLY
         "REMARK 350   BIOMT1 1 1 0 0 0\nREMARK 350   BIOMT2 1 1 0 0 0\nREMARK 350   BIOMT3 1 1 0 0 0\n",
         5, 0, "not a rotation"},
    };
    const mistake cif[] = {
        {CARBON, 1, 0, "data_"},
        {"data_a\n_a.b\n", 2, 0, "cut off"},
        {"data_a\n_a.b 'c\n", 2, 0, "closing '"},
        {"data_a\n_a.b\n;c\nd\n", 3, 0, "cut off"},
        {"data_a\n_a.b c d\n", 2, 0, "got \"d\""},
        {"data_a\n" SITES "C C DA A Q 4 1 0", 4, 0, "8 of its 10"},
        {"data_a\n" SITES "C C DA A Q 4 1 ? 0 1", 4, 0, "y is missing"},
        {ASSEMBLY("1-4"), 2, 0, "operator \"4\""},
        {ASSEMBLY("(1)(2"), 2, 0, "brackets"},
    };
    check_mistakes("a.pdb", pdb, sizeof pdb / sizeof *pdb);
    check_mistakes("a.cif", cif, sizeof cif / sizeof *cif);
}

TEST(a_file_cut_anywhere_before_its_end_is_refused)
{
    const char *pdb = "HEADER\n" CARBON CARBON "END", *cif = ASSEMBLY("'(1,2)(3)'");
    for (size_t size = 1; size < strlen(pdb); size++)
        assert_true(refusal_of("a.pdb", pdb, size).line > 0);
    for (size_t size = 1; size < strlen(cif) - 1; size++)
        assert_true(refusal_of("a.cif", cif, size).line > 0);
}

TEST(a_gzipped_file_cut_anywhere_is_refused_at_the_line_reached)
{
    const char *text = CARBON CARBON "END";
    cc_bytes packed = {0};
    cc_error error;
    assert_true(cc_bytes_deflate(&packed, text, strlen(text), CC_WRAPPER_GZIP, &error));
    for (size_t size = 2; size < packed.count; size++) {
        error = refusal_of("a.pdb.gz", packed.items, size);
        assert_contains(error.message, "cut short");
        assert_in_range(error.line, 1, 3);
    }
    assert_int_equal(error.line, 3);
    free(packed.items);
}

/* The box of the atoms' centres, which is what the table gives. */
static cc_box box_of_centres(const cc_world *world)
{
    cc_box box = CC_NOWHERE;
    for (const cc_node *top = world->nodes.items; top < world->nodes.items + world->nodes.count; top++) {
        cc_nodes atoms = top->part == CC_NONE ? top->children : world->parts[top->part].node.children;
        cc_affine place = cc_node_parent_from_local(top);
        for (size_t i = 0; i < atoms.count; i++)
            cc_box_include(&box, cc_affine_point(&place, atoms.items[i].translate));
    }
    return box;
}

static void check_entry(char *row)
{
    enum { FIRST_MODEL = 2, FIRST_CONFORMER, IN_ASSEMBLY = 5, BOX, ASSEMBLY_BOX = 12, COLUMNS = 18 };
    char path[512];
    double values[COLUMNS] = {0};
    snprintf(path, sizeof path, SOURCE_DIR "/../shared/data/molecules/%s", strsep(&row, "\t"));
    for (int i = 1; i < COLUMNS && row; i++)
        values[i] = strtod(strsep(&row, "\t"), NULL);
    cc_world *world = load_world(path);
    cc_box box = box_of_centres(world);
    const double *expected = values + (values[IN_ASSEMBLY] > 0 ? ASSEMBLY_BOX : BOX);
    cc_scene *scene = scene_of(world);
    const cc_box *bounds = &cc_scene_facts_of(scene)->bounds;
    for (int i = 0; i < 3; i++) {
        /* The table's boxes hold every conformer, so with several it only encloses ours. */
        assert_true(box.low.at[i] > expected[i] - 0.005 && box.high.at[i] < expected[i + 3] + 0.005);
        if (values[FIRST_MODEL] == values[FIRST_CONFORMER]) {
            assert_near(box.low.at[i], expected[i], 0.005);
            assert_near(box.high.at[i], expected[i + 3], 0.005);
        }
        /* The outermost atoms have radii from 1.2 to 1.8. */
        assert_near(box.low.at[i] - bounds->low.at[i], 1.5, 0.301);
        assert_near(bounds->high.at[i] - box.high.at[i], 1.5, 0.301);
    }
    double copies = cc_max(1, values[IN_ASSEMBLY] / values[FIRST_MODEL]);
    assert_int_equal(cc_scene_facts_of(scene)->shape_count, (uint64_t)(copies * values[FIRST_CONFORMER]));
    cc_scene_free(scene);
}

TEST(archive_entries_have_the_published_counts_and_boxes)
{
    FILE *table = fopen(SOURCE_DIR "/../shared/data/molecules/expected.tsv", "r");
    if (!table) {
        skip();
        return;
    }
    char row[512];
    int count = 0;
    while (fgets(row, sizeof row, table))
        if (count++)
            check_entry(row);
    assert_true(fclose(table) == 0 && count > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atoms_of_the_first_model_and_conformer_are_named_spheres),
        cmocka_unit_test(an_assembly_file_shows_every_model_and_applies_no_operator),
        cmocka_unit_test(deuterium_and_unknown_elements_are_kept),
        cmocka_unit_test(rounded_operators_become_rotations_of_the_listed_chains),
        cmocka_unit_test(a_product_applies_its_last_list_first),
        cmocka_unit_test(the_bounds_of_a_turned_copy_fit_its_atoms),
        cmocka_unit_test(a_trimmed_file_opens_with_warnings),
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(a_file_cut_anywhere_before_its_end_is_refused),
        cmocka_unit_test(a_gzipped_file_cut_anywhere_is_refused_at_the_line_reached),
        cmocka_unit_test(archive_entries_have_the_published_counts_and_boxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
