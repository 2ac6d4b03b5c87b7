#include "world/formula.h"

#include <stdlib.h>

#include "geometry/canonical.h"

enum { DEEPEST_OPERAND = 256, MOST_TERMS = 1 << 22 };

typedef struct writer {
    cc_formula *formula;
    const cc_world *world;
    const cc_node *top;
    cc_error *error;
    bool has_failed; /* once set, every step does nothing */
} writer;

/* Where a piece of the formula stands. Negation is pushed down to the surfaces, by De Morgan's laws. */
typedef struct context {
    cc_affine top_from_local, local_from_top;
    bool is_negated, is_drawn;
    cc_operation parent;
    int depth;
} context;

bool cc_fail_at_node(cc_error *error, const cc_node *node, const char *cause)
{
    return cc_fail_at(error, node->line, node->column, "%s%s%s", node->name ? node->name : "",
                      node->name ? ": " : "", cause);
}

static void fail(writer *out, const cc_node *node, const char *cause)
{
    if (!out->has_failed)
        cc_fail_at_node(out->error, node, cause);
    out->has_failed = true;
}

static void fail_memory(writer *out)
{
    if (!out->has_failed)
        cc_fail_memory(out->error);
    out->has_failed = true;
}

static void add_term(writer *out, cc_operation operation, uint32_t value)
{
    if (out->formula->terms.count >= MOST_TERMS)
        fail(out, out->top, "the solid has more than 4,194,304 terms");
    else if (!cc_list_push(&out->formula->terms, (cc_term){operation, value}))
        fail_memory(out);
}

/* Starts an operation, and makes `at` the context of its operands. One that repeats its parent's
 * needs no term. The result goes to end_operation(). */
static uint32_t begin_operation(writer *out, context *at, cc_operation operation)
{
    if (at->is_negated)
        operation = operation == CC_ALL ? CC_ANY : CC_ALL;
    if (operation == at->parent)
        return CC_NONE;
    at->parent = operation;
    add_term(out, operation, 0);
    return (uint32_t)out->formula->terms.count - 1;
}

static void end_operation(writer *out, uint32_t term)
{
    if (term != CC_NONE && !out->has_failed)
        out->formula->terms.items[term].value = (uint32_t)out->formula->terms.count - term - 1;
}

static context negated(context at, bool is_negated)
{
    at.is_negated ^= is_negated;
    return at;
}

static context hidden(context at)
{
    at.is_drawn = false;
    return at;
}

static void add_wall(writer *out, const context *at, const cc_wall *local)
{
    cc_formula *formula = out->formula;
    cc_wall wall = cc_wall_mapped(local, &at->top_from_local, &at->local_from_top);
    const cc_quadric *q = &wall.quadric;
    if (wall.kind != CC_WALL_TORUS && (!cc_is_finite(q->squares) || !cc_is_finite(q->b) || !isfinite(q->c)))
        fail(out, out->top, "the shape's sizes are too large or too small to compute with");
    if (out->has_failed)
        return;
    bool is_swapped;
    uint32_t index = cc_wall_set_add(&formula->set, &wall, &is_swapped);
    if (index == CC_NONE || (index == formula->is_drawn.count && !cc_list_push(&formula->is_drawn, false))) {
        fail_memory(out);
        return;
    }
    formula->is_drawn.items[index] |= at->is_drawn;
    formula->has_torus |= wall.kind == CC_WALL_TORUS;
    add_term(out, at->is_negated == is_swapped ? CC_INSIDE : CC_OUTSIDE, index);
}

static void add_side(writer *out, const context *at, cc_quadric local)
{
    const cc_wall wall = cc_wall_of_quadric(local);
    add_wall(out, at, &wall);
}

/* Keeps `low` to `high` along an axis; an infinite end is no limit. */
static void add_slab(writer *out, context at, int axis, double low, double high)
{
    uint32_t all = begin_operation(out, &at, CC_ALL);
    cc_vec along = CC_IDENTITY.axis[axis];
    if (isfinite(low))
        add_side(out, &at, cc_quadric_plane(cc_scale(along, low), cc_scale(along, -1)));
    if (isfinite(high))
        add_side(out, &at, cc_quadric_plane(cc_scale(along, high), along));
    end_operation(out, all);
}

/* xx + yy + zz_factor * zz + 2 * z_half * z + c */
static cc_quadric round_quadric(double zz_factor, double z_half, double c)
{
    return (cc_quadric){.squares = {{1, 1, zz_factor}}, .b = {{0, 0, z_half}}, .c = c};
}

static void add_with_ends(writer *out, context at, const cc_node *node, cc_quadric wall, double height)
{
    uint32_t all = begin_operation(out, &at, CC_ALL);
    add_side(out, &at, wall);
    add_slab(out, node->shell ? hidden(at) : at, 2, -height / 2, height / 2);
    end_operation(out, all);
}

static void add_capsule(writer *out, context at, double radius, double height)
{
    uint32_t any = begin_operation(out, &at, CC_ANY);
    /* Each piece keeps to its own slab, so that the surfaces that only touch never have to be told apart. */
    for (int end = -1; end <= 1; end++) {
        context piece = at;
        cc_quadric wall = round_quadric(end != 0, 0, -radius * radius);
        wall.origin.z = end * height / 2;
        uint32_t all = begin_operation(out, &piece, CC_ALL);
        add_side(out, &piece, wall);
        add_slab(out, hidden(piece), 2, end < 0 ? -INFINITY : (end - 0.5) * height,
                 end > 0 ? INFINITY : (end + 0.5) * height);
        end_operation(out, all);
    }
    end_operation(out, any);
}

static cc_quadric standard_plane(const cc_canonical *form, cc_vec point, cc_vec normal)
{
    cc_quadric plane = cc_quadric_plane(point, normal);
    return cc_quadric_mapped(&plane, &form->from_standard, &form->to_standard);
}

/* A pair of planes becomes two surfaces, each of which can be meshed flat and merged with others. */
static void add_quadric(writer *out, context at, const double *terms)
{
    cc_quadric q = {.squares = {{terms[0], terms[1], terms[2]}},
                    .crosses = {{terms[3] / 2, terms[4] / 2, terms[5] / 2}},
                    .b = {{terms[6] / 2, terms[7] / 2, terms[8] / 2}},
                    .c = terms[9]};
    double size = cc_max(cc_largest(q.squares), cc_largest(q.crosses));
    q = cc_quadric_scaled(&q, ldexp(1, -ilogb(size > 0 ? size : cc_max(cc_largest(q.b), 1e-300))));
    cc_canonical form = cc_canonical_of(&q);
    bool is_parallel = form.family == CC_FAMILY_PARALLEL_PLANES,
         is_crossed = form.family == CC_FAMILY_CROSSED_PLANES;
    if (!is_parallel && !is_crossed && form.family != CC_FAMILY_NOTHING) {
        add_side(out, &at, q);
        return;
    }
    at = negated(at, form.is_inverted);
    uint32_t any = begin_operation(out, &at, CC_ANY);
    for (int half = 0; half < is_parallel + 2 * is_crossed; half++) {
        context wedge = at;
        uint32_t all = begin_operation(out, &wedge, CC_ALL);
        for (int x = -1; x <= 1; x += 2)
            add_side(out, &wedge,
                     standard_plane(&form, cc_vec_of(is_parallel * x, 0, 0),
                                    cc_vec_of(x, is_crossed * (2 * half - 1), 0)));
        end_operation(out, all);
    }
    end_operation(out, any);
}

static void add_operand(writer *out, context at, const cc_node *node);

static void add_boolean(writer *out, context at, const cc_node *node)
{
    uint32_t term = begin_operation(out, &at, node->shape == CC_KEY_UNION ? CC_ANY : CC_ALL);
    for (size_t i = 0; i < node->operands.count; i++)
        add_operand(out, negated(at, node->shape == CC_KEY_DIFFERENCE && i > 0), &node->operands.items[i]);
    end_operation(out, term);
}

static void add_shape(writer *out, context at, const cc_node *node)
{
    const double *size = node->size;
    switch (node->shape) {
    case CC_KEY_SPHERE:
        add_side(out, &at, round_quadric(1, 0, -size[0] * size[0]));
        break;
    case CC_KEY_ELLIPSOID:
        add_side(out, &at,
                 (cc_quadric){.squares = {{pow(size[0], -2), pow(size[1], -2), pow(size[2], -2)}}, .c = -1});
        break;
    case CC_KEY_BOX: {
        uint32_t all = begin_operation(out, &at, CC_ALL);
        for (int axis = 0; axis < 3; axis++)
            add_slab(out, at, axis, -size[axis] / 2, size[axis] / 2);
        end_operation(out, all);
        break;
    }
    case CC_KEY_CYLINDER:
        add_with_ends(out, at, node, round_quadric(0, 0, -size[0] * size[0]), size[1]);
        break;
    case CC_KEY_CONE: {
        double middle = (size[0] + size[1]) / 2, taper = (size[1] - size[0]) / size[2];
        add_with_ends(out, at, node, round_quadric(-taper * taper, -middle * taper, -middle * middle),
                      size[2]);
        break;
    }
    case CC_KEY_CAPSULE:
        add_capsule(out, at, size[0], size[1]);
        break;
    case CC_KEY_PARABOLOID:
        add_with_ends(out, at, node,
                      round_quadric(0, -size[0] * size[0] / size[1] / 2, -size[0] * size[0] / 2), size[1]);
        break;
    case CC_KEY_HYPERBOLOID: {
        double flare = 4 * (size[1] * size[1] - size[0] * size[0]) / (size[2] * size[2]);
        add_with_ends(out, at, node, round_quadric(-flare, 0, -size[0] * size[0]), size[2]);
        break;
    }
    case CC_KEY_PLANE:
        add_slab(out, at, 2, -INFINITY, 0);
        break;
    case CC_KEY_QUADRIC:
        add_quadric(out, at, node->terms);
        break;
    case CC_KEY_UNION:
    case CC_KEY_INTERSECTION:
    case CC_KEY_DIFFERENCE:
        add_boolean(out, at, node);
        break;
    case CC_KEY_TORUS:
        add_wall(out, &at, &(cc_wall){CC_WALL_TORUS, .torus = {CC_IDENTITY, size[0], size[1], size[2]}});
        break;
    case CC_KEY_CELLS:
    case CC_KEY_LATTICE:
        if (at.depth > 0 || node->invert || node->shell)
            fail(out, node,
                 "cells and lattices cannot be part of a solid, inverted, or shells; `clip` and `keep` cut "
                 "them");
        break;
    default:
        fail(out, node, "triangles have no inside, so they cannot be part of a solid");
    }
}

static void add_patch(writer *out, context at, const cc_cuts *cuts)
{
    at = negated(at, cuts->patch_rest);
    uint32_t all = begin_operation(out, &at, CC_ALL);
    for (int i = 0; i < 3; i++) {
        cc_vec apex = cuts->patch_apex;
        cc_vec normal = cc_unit(
            cc_cross(cc_sub(cuts->patch_points[i], apex), cc_sub(cuts->patch_points[(i + 1) % 3], apex)));
        bool points_in = cc_dot(normal, cc_sub(cuts->patch_points[(i + 2) % 3], apex)) > 0;
        add_side(out, &at, cc_quadric_plane(apex, cc_scale(normal, points_in ? -1 : 1)));
    }
    end_operation(out, all);
}

static void add_cut_shape(writer *out, context at, const cc_node *node)
{
    uint32_t all = begin_operation(out, &at, CC_ALL);
    cc_node own = *node;
    own.shell = cc_node_is_shell(node);
    add_shape(out, negated(at, node->invert), &own);
    if (node->cuts) {
        context cut = own.shell ? hidden(at) : at;
        for (int axis = 0; axis < 3; axis++)
            add_slab(out, cut, axis, node->cuts->clip.low.at[axis], node->cuts->clip.high.at[axis]);
        for (size_t i = 0; i < node->cuts->keep.count; i++)
            add_operand(out, cut, &node->cuts->keep.items[i]);
        if (node->cuts->has_patch)
            add_patch(out, cut, node->cuts);
    }
    end_operation(out, all);
}

static void add_operand(writer *out, context at, const cc_node *node)
{
    cc_affine parent_from_local = cc_node_parent_from_local(node);
    at.top_from_local = cc_affine_compose(&at.top_from_local, &parent_from_local);
    if (++at.depth > DEEPEST_OPERAND)
        fail(out, node, "the solid's operands nest more than 256 deep");
    if (!cc_affine_invert(&at.top_from_local, &at.local_from_top))
        fail(out, node, "the scale is too large or too small to compute with");
    if (cc_node_is_shell(node))
        fail(out, node, "a shell or patch has no inside, so it cannot be part of a solid");
    if (node->material != CC_NONE)
        fail(out, node,
             "a solid has one material; set it on the node that has the keep, union, intersection or "
             "difference");
    if (node->shape == CC_KEY_NONE && node->part == CC_NONE && node->children.count == 0)
        fail(out, node, "this part of a solid has no shape");
    if (out->has_failed)
        return;
    bool is_single = (node->shape != CC_KEY_NONE) + (node->part != CC_NONE) + node->children.count == 1;
    uint32_t any = is_single ? CC_NONE : begin_operation(out, &at, CC_ANY);
    if (node->shape != CC_KEY_NONE)
        add_cut_shape(out, at, node);
    if (node->part != CC_NONE)
        add_operand(out, at, &out->world->parts[node->part].node);
    for (size_t i = 0; i < node->children.count; i++)
        add_operand(out, at, &node->children.items[i]);
    end_operation(out, any);
}

bool cc_formula_add(cc_formula *formula, const cc_world *world, const cc_node *node, const cc_affine *map,
                    cc_error *error)
{
    writer out = {formula, world, node, error, false};
    context at = {*map, .is_drawn = true, .parent = CC_INSIDE};
    if (!cc_affine_invert(map, &at.local_from_top))
        return cc_fail_at_node(error, node, "the scale is too large or too small to compute with");
    add_cut_shape(&out, at, node);
    return !out.has_failed;
}

void cc_formula_clear(cc_formula *formula)
{
    cc_wall_set_clear(&formula->set);
    formula->is_drawn.count = formula->terms.count = 0;
    formula->has_torus = false;
}

void cc_formula_free(cc_formula *formula)
{
    cc_wall_set_free(&formula->set);
    free(formula->is_drawn.items);
    free(formula->terms.items);
}
