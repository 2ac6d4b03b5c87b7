#include "worlds.h"

/* A record from its serial, its columns 13 to 26, and x. Atoms lie on the x axis. */
#define ATOM(serial, names, x) "ATOM      " #serial " " names "    " x "   0.000   0.000\n"
#define METAL(serial, names, x) "HETATM    " #serial " " names "    " x "   0.000   0.000\n"
#define SHIFT(x)                                                         \
    "REMARK 350   BIOMT1 1 1 0 0 " x "\nREMARK 350   BIOMT2 1 0 1 0 0\n" \
    "REMARK 350   BIOMT3 1 0 0 1 0\n"
#define ASSEMBLY(id, chains, x) \
    "REMARK 350 BIOMOLECULE: " id "\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: " chains "\n" SHIFT(x)
#define SITES                                                                                           \
    "loop_ _atom_site.type_symbol _atom_site.label_atom_id _atom_site.label_alt_id "                    \
    "_atom_site.label_comp_id _atom_site.label_asym_id _atom_site.auth_asym_id _atom_site.auth_seq_id " \
    "_atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z _atom_site.pdbx_PDB_model_num\n"
#define STICKS "style=ball-and-stick"

static void save(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void note_warning(void *last, const cc_error *warning)
{
    *(cc_error *)last = *warning;
}

/* `said` becomes the error, or else the last warning. */
static cc_world *open_with(const char *path, const char *text, const char *pairs, cc_error *said)
{
    cc_molecule_options options = {0};
    save(path, text);
    *said = (cc_error){0};
    if (*pairs && !cc_molecule_options_parse(pairs, &options, said))
        return NULL;
    return cc_world_load_with(path, &options, &(cc_listener){note_warning, said}, said);
}

/* Each shape is written as its material, then an atom's x or a stick's range of x. */
static cc_error check(const char *path, const char *text, const char *pairs, const char *expected)
{
    cc_error said;
    cc_world *world = expect_world(open_with(path, text, pairs, &said), &said);
    char shapes[512] = "";
    for (const cc_node *top = world->nodes.items; top < world->nodes.items + world->nodes.count; top++) {
        cc_nodes nodes = top->part == CC_NONE ? top->children : world->parts[top->part].node.children;
        for (const cc_node *node = nodes.items; node < nodes.items + nodes.count; node++) {
            cc_affine place = cc_node_parent_from_local(node);
            double x = place.origin.x + cc_node_parent_from_local(top).origin.x;
            double half = place.axis[2].x * node->size[1] / 2;
            size_t at = strlen(shapes);
            snprintf(shapes + at, sizeof shapes - at, node->shape == CC_KEY_SPHERE ? "%s%s %g" : "%s%s %g:%g",
                     at ? ", " : "", world->materials[node->material].name, x - half, x + half);
        }
    }
    cc_world_free(world);
    assert_string_equal(shapes, expected);
    return said;
}

static cc_error check_refused(const char *path, const char *text, const char *pairs, const char *words)
{
    cc_error error;
    assert_null(open_with(path, text, pairs, &error));
    assert_contains(error.message, words);
    return error;
}

TEST(halves_of_a_bond_have_their_atoms_materials)
{
    /* The reach of C to C is 0.76 + 0.76 + 0.45 = 1.97. */
    const char *text = ATOM(1, " N   LIG A   1", "  -1.500") ATOM(2, " CA  LIG A   1", "   0.000")
        ATOM(3, " C   LIG A   1", "   1.960") ATOM(4, " C   LIG B   1", "   3.940");
    check("a.pdb", text, STICKS, "N -1.5, C 0, C 1.96, C 3.94, N -1.5:-0.75, C -0.75:0, C 0:1.96");
    check("a.pdb", text, STICKS ",color=chain",
          "chain A -1.5, chain A 0, chain A 1.96, chain B 3.94, chain A -1.5:0, chain A 0:1.96");
    cc_error error;
    cc_world *world = expect_world(open_with("a.pdb", text, STICKS, &error), &error);
    const cc_node *nodes = world->nodes.items[0].children.items;
    assert_string_equal(nodes[5].name, "bond from N of LIG 1 in chain A to CA of LIG 1 in chain A");
    assert_true(nodes[1].size[0] == 1.7 / 4 && nodes[5].size[0] == 0.15);
    assert_near(cc_affine_determinant(&nodes[5].pose->matrix), 1, 1e-12);
    cc_world_free(world);
}

TEST(a_distorted_amino_acid_is_bonded_by_its_names)
{
    /* CB is too far from CA, OG too near it, and N too far from the C before it. */
    const char *text = ATOM(1, " C   GLY A   1", "  -4.000") ATOM(2, " N   SER A   2", "  -1.700")
        ATOM(3, " CA  SER A   2", "   0.000") ATOM(4, " CB  SER A   2", "   2.600")
            ATOM(5, " OG  SER A   2", "   1.200");
    check("a.pdb", text, STICKS ",color=chain",
          "chain A -4, chain A -1.7, chain A 0, chain A 2.6, chain A 1.2, "
          "chain A -4:-1.7, chain A -1.7:0, chain A 0:2.6, chain A 2.6:1.2");
}

/* Crambin's 327 atoms are one chain with 3 disulfide bridges, and a ring in each of 5 prolines, 2 tyrosines
 * and a phenylalanine. */
TEST(crambin_has_the_bonds_of_its_formula)
{
    const char *path = SOURCE_DIR "/../shared/data/molecules/1crn.cif";
    if (access(path, R_OK) != 0)
        skip();
    cc_error error;
    cc_molecule_options options = {.has_sticks = true, .is_colored_by_chain = true};
    cc_world *world = expect_world(cc_world_load_with(path, &options, NULL, &error), &error);
    assert_int_equal(world->nodes.items[0].children.count, 327 + (326 + 3 + 8));
    cc_world_free(world);
}

TEST(diamond_has_all_its_bonds_across_the_grid)
{
    /* Every atom of the second lattice, at (1, 1, 1) modulo 2, has four neighbours among the first. */
    enum { SIDE = 16 };
    static char text[1 << 17];
    size_t length = 0, atoms = 0, bonds = 0;
    for (int i = 0; i < (SIDE + 1) * (SIDE + 1) * (SIDE + 1); i++) {
        int x = i % (SIDE + 1), y = i / (SIDE + 1) % (SIDE + 1), z = i / (SIDE + 1) / (SIDE + 1);
        if (x % 2 != y % 2 || x % 2 != z % 2 || (x + y + z) % 4 != 3 * (x % 2))
            continue;
        length += snprintf(text + length, sizeof text - length, "%-30s%8.3f%8.3f%8.3f\n",
                           "ATOM      1  C   DIA", 0.892 * x - 7, 0.892 * y - 5, 0.892 * z - 3);
        atoms++;
        bonds += x % 2 ? 4 : 0;
    }
    cc_error error;
    cc_world *world = expect_world(open_with("a.pdb", text, STICKS, &error), &error);
    assert_int_equal(bonds, 4 * 4 * 4 * 16);
    assert_int_equal(world->nodes.items[0].children.count, atoms + bonds);
    cc_world_free(world);
}

#define COMPLEX                           \
    ATOM(1, " NE2 HIS A   1", "   1.000") \
    METAL(2, "ZN    ZN A   2", "   3.000") METAL(3, " O   HOH A   3", "   5.000")

TEST(metals_and_water_bond_to_other_residues_only_where_listed)
{
    const char *bonded = "N 1, Zn 3, water 5, N 1:2, Zn 2:3, water 3:5";
    check("a.pdb", COMPLEX, STICKS, "N 1, Zn 3, water 5");
    check("a.pdb", COMPLEX, "color=chain", "chain A 1, chain A 3, water 5");
    check("a.pdb", COMPLEX "CONECT    1    2\nCONECT    2    1    3    9\n", STICKS, bonded);
    check("a.pdb", COMPLEX "CONECT    1                        2\n", STICKS, "N 1, Zn 3, water 5");
    check("a.cif",
          "data_a loop_ _struct_conn.conn_type_id _struct_conn.ptnr1_label_asym_id "
          "_struct_conn.ptnr1_auth_seq_id _struct_conn.ptnr1_label_atom_id _struct_conn.ptnr1_symmetry "
          "_struct_conn.ptnr2_label_asym_id _struct_conn.ptnr2_auth_seq_id _struct_conn.ptnr2_label_atom_id "
          "_struct_conn.ptnr2_symmetry\n"
          "metalc A 1 NE2 1_555 B 2 ZN 1_555\nmetalc B 2 ZN 1_555 C 3 O 1_555\n"
          "hydrog A 1 NE2 1_555 C 3 O 1_555\nmetalc A 1 NE2 1_555 C 3 O 2_655\n" SITES
          "N NE2 . HIS A A 1 1 0 0 1\nZN ZN . ZN B A 2 3 0 0 1\nO O . HOH C A 3 5 0 0 1\n",
          STICKS, bonded);
}

TEST(a_listed_bond_is_drawn_once_unless_it_is_too_long)
{
    cc_error warning = check("a.pdb",
                             ATOM(1, " SG  CYS A   1", "   0.000") ATOM(2, " SG  CYS A   2", "   2.000")
                                 ATOM(3, " SG  CYS A   3", "  30.000") "CONECT    1    2    3\nEND\n",
                             STICKS, "S 0, S 2, S 30, S 0:2");
    assert_int_equal(warning.line, 4);
    assert_contains(warning.message, "longer than 5");
}

TEST(conformers_can_be_chosen_and_never_bond_to_each_other)
{
    const char *text = ATOM(1, " CA  SER A   1", "   0.000") ATOM(2, " CB ASER A   1", "   1.000")
        ATOM(3, " CB BSER A   1", "   1.500") ATOM(4, " N  APRO A   2", "  10.000")
            ATOM(5, " O  CSER A   2", "  20.000") "CONECT    2    3\n";
    check("a.pdb", text, "", "C 0, C 1, N 10");
    check("a.pdb", text, "conformer=B", "C 0, C 1.5, N 10");
    check("a.pdb", text, "conformer=C", "C 0, C 1, O 20");
    check("a.pdb", text, "conformer=all," STICKS, "C 0, C 1, C 1.5, N 10, O 20, C 0:1, C 0:1.5");
    check_refused("a.pdb", text, "conformer=D", "no conformer \"D\"; choose from A, B, C, all");
}

TEST(models_of_different_sizes_can_be_chosen)
{
    /* CONECT has the first model's serials, which the second gives to other atoms. */
    const char *pdb =
        "MODEL        4\n" COMPLEX "ENDMDL\nMODEL        7\n" METAL(1, "ZN    ZN A   2", "   4.000")
            METAL(2, " O   HOH A   3", "   6.000") "ENDMDL\nCONECT    2    3\nEND\n";
    check("a.pdb", pdb, "", "N 1, Zn 3, water 5");
    check("a.pdb", pdb, "model=7," STICKS, "Zn 4, water 6, water 4:6");
    check_refused("a.pdb", pdb, "model=1", "no model \"1\"; choose from 4, 7");
    check("a.pdb", COMPLEX "END\n" ATOM(1, " C   GLY A   1", "   8.000") "END\n", "model=2", "C 8");
    const char *cif =
        "data_a " SITES "C C . GLY A A 1 1 0 0 1\nC C . GLY A A 1 2 0 0 2\nO O . GLY A A 1 3 0 0 2\n";
    check("a.cif", cif, "", "C 1");
    check("a.cif", cif, "model=2", "C 2, O 3");
    check_refused("a.cif", cif, "model=3", "choose from 1, 2");
    char many[8192] = "";
    for (int i = 0; i < 99; i++)
        snprintf(many + strlen(many), sizeof many - strlen(many),
                 ATOM(1, " C   GLY A   1", "   0.000") "END\n");
    assert_contains(check_refused("a.pdb", many, "model=0", "from 1, 2, 3, ").message, ", ..., 99");
}

#define OP " _pdbx_struct_oper_list."

TEST(assemblies_can_be_chosen)
{
    const char *pdb = ASSEMBLY("1", "A", "10") ASSEMBLY("2", "B", "20") ATOM(1, " C   GLY A   1", "   0.000")
        ATOM(2, " N   GLY B   1", "   1.000");
    const char *cif =
        "data_a loop_ _pdbx_struct_assembly_gen.assembly_id _pdbx_struct_assembly_gen.asym_id_list "
        "_pdbx_struct_assembly_gen.oper_expression 1 A P 2 B Q\n"
        "loop_" OP "id" OP "vector[1]" OP "vector[2]" OP "vector[3]" OP "matrix[1][1]" OP "matrix[1][2]" OP
        "matrix[1][3]" OP "matrix[2][1]" OP "matrix[2][2]" OP "matrix[2][3]" OP "matrix[3][1]" OP
        "matrix[3][2]" OP "matrix[3][3] P 10 0 0 1 0 0 0 1 0 0 0 1 Q 20 0 0 1 0 0 0 1 0 0 0 1\n" SITES
        "C C . GLY A A 1 0 0 0 1\nN N . GLY B B 1 1 0 0 1\n";
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "a.cif" : "a.pdb", *text = i ? cif : pdb;
        check(path, text, STICKS, "C 10");
        check(path, text, "assembly=2", "N 21");
        check(path, text, "assembly=none," STICKS, "C 0, N 1, C 0:0.5, N 0.5:1");
        check_refused(path, text, "assembly=3", "no assembly \"3\"; choose from 1, 2, none");
    }
    check_refused("a.pdb", COMPLEX, "assembly=1", "nor any other");
}

TEST(heaped_atoms_are_refused_in_ball_and_stick)
{
    static char text[1 << 16];
    for (size_t i = 0, length = 0; i < 1000; i++)
        length += snprintf(text + length, sizeof text - length, ATOM(1, " C   GLY A   1", "   0.000"));
    assert_true(check_refused("a.pdb", text, STICKS, "too many atoms lie around").line > 1);
}

TEST(a_world_gives_the_options_beside_include)
{
    save("a.pdb", COMPLEX "END\n" COMPLEX "CONECT    1    2\nEND\n");
    save("a.json",
         "{\"parts\": {\"p\": {\"include\": \"a.pdb\", \"molecule\": {\"model\": 2, \"color\": \"chain\", "
         "\"style\": \"ball-and-stick\"}}}, \"hide\": [\"p/water\"], \"nodes\": [{\"use\": \"p\"}]}");
    const char *paths[] = {"a.json", "saved.yaml"};
    for (int i = 0; i < 2; i++) {
        cc_error error;
        cc_world *world = load_world(paths[i]);
        assert_int_equal(world->parts[0].node.children.items[0].children.count, 4);
        assert_string_equal(world->materials[0].name, "p/chain A");
        assert_true(world->materials[1].starts_hidden && cc_world_save(world, paths[1], &error));
        cc_world_free(world);
    }
    cc_error error = check_refused("a.yaml", "parts:\n p: {include: a.pdb, molecule: {style: x}}", "",
                                   "style must be space-filling or ball-and-stick, got \"x\"");
    assert_true(error.line == 2 && error.column == 40);
    check_refused("a.yaml", "parts: {p: {include: a.pdb, molecule: {model: 3}}}", "",
                  "in a.pdb: the file has no");
    check_refused("a.yaml", "parts: {p: {include: a.json, molecule: {}}}", "", "only to a PDB or mmCIF");
    check_refused("a.yaml", "nodes: [{molecule: {}}]", "", "beside the include");
    check_refused("a.yaml", "nodes: []", STICKS, "--molecule applies only");
    check_refused("a.pdb", COMPLEX, "ball-and-stick", "as in style=ball-and-stick");
    check_refused("a.pdb", COMPLEX, "model=", "model must have");
}

TEST(an_archive_file_cut_between_rows_gets_a_warning)
{
#define WHOLE_ROWS "data_a\n# \n" SITES "C C . GLY A A 1 1 0 0 1\n"
    assert_int_equal(check("a.cif", WHOLE_ROWS "# \n", "", "C 1").line, 0);
    assert_int_equal(check("a.cif", WHOLE_ROWS, "", "C 1").line, 4);
}

TEST(the_example_is_four_unbroken_helices)
{
    cc_bytes text = read_file(SOURCE_DIR "/examples/helices.pdb");
    cc_error error;
    cc_world *world = expect_world(open_with("a.pdb", text.items, STICKS ",color=chain", &error), &error);
    /* Ten alanines are a tree of 50 atoms, so they have 49 bonds. */
    assert_true(world->nodes.count == 2 && world->parts[0].node.children.count == 2 * (50 + 49) + 3);
    cc_world_free(world);
    free(text.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_of_a_bond_have_their_atoms_materials),
        cmocka_unit_test(a_distorted_amino_acid_is_bonded_by_its_names),
        cmocka_unit_test(crambin_has_the_bonds_of_its_formula),
        cmocka_unit_test(diamond_has_all_its_bonds_across_the_grid),
        cmocka_unit_test(metals_and_water_bond_to_other_residues_only_where_listed),
        cmocka_unit_test(a_listed_bond_is_drawn_once_unless_it_is_too_long),
        cmocka_unit_test(conformers_can_be_chosen_and_never_bond_to_each_other),
        cmocka_unit_test(models_of_different_sizes_can_be_chosen),
        cmocka_unit_test(assemblies_can_be_chosen),
        cmocka_unit_test(heaped_atoms_are_refused_in_ball_and_stick),
        cmocka_unit_test(a_world_gives_the_options_beside_include),
        cmocka_unit_test(an_archive_file_cut_between_rows_gets_a_warning),
        cmocka_unit_test(the_example_is_four_unbroken_helices),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
