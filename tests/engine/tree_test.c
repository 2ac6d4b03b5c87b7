#include <stdlib.h>

#include "base/parallel.h"
#include "support/check.h"
#include "world/tree.h"

typedef enum spread { SCATTERED, CLUMPED, COINCIDENT, DOUBLING, SPREADS } spread;

static cc_extent *make_extents(spread kind, uint32_t count)
{
    cc_extent *extents = calloc(count, sizeof *extents);
    assert_non_null(extents);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        cc_vec centre;
        for (int axis = 0; axis < 3; axis++) {
            double place = random_between(&seed, -1, 1);
            centre.at[axis] = kind == SCATTERED ? place : kind == CLUMPED ? pow(place, 9) : 0;
        }
        centre.x += kind == DOUBLING ? ldexp(1, (int)(i % 160)) : 0;
        double radius = random_between(&seed, 0.001, 0.01);
        extents[i] = (cc_extent){cc_box_around(centre, cc_vec_of(radius, radius, radius)), radius, i};
    }
    return extents;
}

typedef struct census {
    const cc_tree *tree;
    const cc_extent *extents;
    uint32_t leaves, nodes;
} census;

/* Nodes and leaves must come in the order of a walk, and each leaf must lie within every box above it. */
static void visit(census *seen, uint32_t index)
{
    assert_int_equal(index, seen->nodes++);
    const cc_tree_node *node = &seen->tree->nodes[index];
    for (int i = 0; i < CC_TREE_WIDTH && node->radius[i] >= 0; i++) {
        uint32_t first = seen->leaves;
        if (node->child[i] & CC_TREE_LEAF)
            assert_int_equal(node->child[i] & ~CC_TREE_LEAF, seen->leaves++);
        else
            visit(seen, node->child[i]);
        for (int axis = 0; axis < 3; axis++) {
            double centre = seen->tree->origin.at[axis] + node->centre[axis][i] * seen->tree->unit,
                   half = node->half[axis][i] * seen->tree->unit;
            bool holds = true;
            for (const cc_extent *leaf = seen->extents + first; leaf < seen->extents + seen->leaves; leaf++)
                holds &= leaf->box.low.at[axis] >= centre - half && leaf->box.high.at[axis] <= centre + half;
            assert_true(holds);
        }
    }
}

static uint32_t count_sound_nodes(const cc_tree *tree, const cc_extent *extents, uint32_t count)
{
    census seen = {.tree = tree, .extents = extents};
    visit(&seen, 0);
    assert_int_equal(seen.leaves, count);
    bool *is_met = calloc(count, sizeof *is_met);
    assert_non_null(is_met);
    for (uint32_t i = 0; i < count; i++)
        is_met[extents[i].index] = true;
    assert_null(memchr(is_met, 0, count));
    free(is_met);
    return seen.nodes;
}

TEST(a_tree_holds_each_leaf_once_within_its_boxes)
{
    for (uint32_t count = 1; count < 2000; count += 1 + count / 8) {
        for (spread kind = 0; kind < SPREADS; kind++) {
            cc_extent *extents = make_extents(kind, count);
            cc_arena arena = {0};
            cc_tree tree;
            assert_true(cc_tree_build(&tree, extents, count, &arena));
            assert_at_most(count_sound_nodes(&tree, extents, count), count <= CC_TREE_WIDTH ? 1 : count / 2);
            cc_arena_free(&arena);
            free(extents);
        }
    }
}

TEST(a_tree_is_the_same_for_any_number_of_threads)
{
    enum { COUNT = 70000, BUILDS = 3 };
    static const size_t thread_counts[BUILDS] = {1, 2, 13};
    cc_arena arena = {0};
    cc_extent *extents[BUILDS];
    cc_tree trees[BUILDS];
    for (int i = 0; i < BUILDS; i++) {
        cc_parallel_allow(thread_counts[i]);
        extents[i] = make_extents(CLUMPED, COUNT);
        assert_true(cc_tree_build(&trees[i], extents[i], COUNT, &arena));
    }
    uint32_t node_count = count_sound_nodes(&trees[0], extents[0], COUNT);
    for (int i = 1; i < BUILDS; i++) {
        assert_memory_equal(trees[i].nodes, trees[0].nodes, node_count * sizeof(cc_tree_node));
        for (int leaf = 0; leaf < COUNT; leaf++)
            assert_int_equal(extents[i][leaf].index, extents[0][leaf].index);
    }
    for (int i = 0; i < BUILDS; i++)
        free(extents[i]);
    cc_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_holds_each_leaf_once_within_its_boxes),
        cmocka_unit_test(a_tree_is_the_same_for_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
