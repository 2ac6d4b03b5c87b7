/* One trimming surface at a time, depth first. Over a triangle a quadric is a quadratic, or close
 * to one once lifted, so its values at the corners and the middles of the edges say where it dips
 * to the other sign. The triangle is split at any such dip; after that, a border crosses it only
 * where its corners differ. Every decision about an edge depends on that edge alone, which keeps
 * neighbours in step without their knowing of each other. */
#include "mesh/trim.h"

#include <stdlib.h>

#include "mesh/trim_border.h"

enum { MOST_SPLITS = 10 };

static void apply_trims(cc_trimmer *trimmer, uint32_t position, const cc_trim_point corner[3]);

/* Hands a piece that lies on one side of this trim to the next. */
static void pass_on(const cc_cutter *cut, bool is_inside, cc_trim_point a, cc_trim_point b, cc_trim_point c)
{
    if (cc_is_same(a.point, b.point) || cc_is_same(b.point, c.point) || cc_is_same(c.point, a.point))
        return;
    cut->trimmer->inside[cut->index] = is_inside ? CC_YES : CC_NO;
    apply_trims(cut->trimmer, cut->position + 1, (const cc_trim_point[3]){a, b, c});
    cut->trimmer->inside[cut->index] = CC_MAYBE;
}

/* Corner 0 is alone on its side. */
static void cut_across(const cc_cutter *cut, const cc_trim_point corner[3], bool is_first_inside)
{
    cc_trim_point ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = is_first_inside ? cc_cutter_find_crossing(cut, &corner[0], &corner[1 + i])
                                  : cc_cutter_find_crossing(cut, &corner[1 + i], &corner[0]);
    cc_trim_border points = {0};
    if (cc_list_push(&points, ends[0]))
        cc_cutter_follow_border(cut, corner, ends[0], ends[1], 0, &points);
    else
        cut->trimmer->out->has_failed = true;

    /* The border is a conic's arc. Corner 0 sees all of it, and each of the others sees its own end
     * as far as the point nearest to their edge. */
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < points.count; i++) {
        double away = cc_length(cc_cross(cc_sub(corner[2].point, corner[1].point),
                                         cc_sub(points.items[i].point, corner[1].point)));
        if (away < least)
            least = away, nearest = i;
    }
    for (size_t i = 0; i + 1 < points.count; i++) {
        pass_on(cut, is_first_inside, corner[0], points.items[i], points.items[i + 1]);
        pass_on(cut, !is_first_inside, corner[i < nearest ? 1 : 2], points.items[i + 1], points.items[i]);
    }
    if (points.count)
        pass_on(cut, !is_first_inside, corner[1], corner[2], points.items[nearest]);
    free(points.items);
}

static bool is_out_of_reach(const cc_quadric *q, const cc_trim_point corner[3], double value)
{
    double reach = 1.25 * cc_max(cc_distance(corner[0].point, corner[1].point),
                                 cc_distance(corner[0].point, corner[2].point));
    double curve = cc_largest(q->squares) + 2 * cc_largest(q->crosses);
    return fabs(value) > (cc_length(cc_quadric_gradient(q, corner[0].point)) + curve * reach) * reach;
}

static void apply_trim(const cc_cutter *cut, const cc_trim_point corner[3], int splits)
{
    double value[3], halfway[3];
    for (int i = 0; i < 3; i++)
        value[i] = cc_cutter_value_at(cut, &corner[i]);
    bool is_even = (value[0] > 0) == (value[1] > 0) && (value[0] > 0) == (value[2] > 0);
    if (splits < MOST_SPLITS && !is_out_of_reach(cut->quadric, corner, value[0])) {
        cc_trim_point extra;
        for (int i = 0; i < 3; i++) {
            if (cc_cutter_find_dip(cut, &corner[i], &corner[(i + 1) % 3], &halfway[i], &extra)) {
                apply_trim(cut, (const cc_trim_point[3]){corner[i], extra, corner[(i + 2) % 3]}, splits + 1);
                apply_trim(cut, (const cc_trim_point[3]){extra, corner[(i + 1) % 3], corner[(i + 2) % 3]},
                           splits + 1);
                return;
            }
        }
        if (is_even && cc_cutter_find_pit(cut, corner, value, halfway, &extra)) {
            for (int i = 0; i < 3; i++)
                apply_trim(cut, (const cc_trim_point[3]){corner[i], corner[(i + 1) % 3], extra}, splits + 1);
            return;
        }
    }
    if (is_even) {
        pass_on(cut, !(value[0] > 0), corner[0], corner[1], corner[2]);
        return;
    }
    int alone = (value[0] > 0) == (value[1] > 0) ? 2 : (value[0] > 0) == (value[2] > 0) ? 1 : 0;
    cut_across(cut, (const cc_trim_point[3]){corner[alone], corner[(alone + 1) % 3], corner[(alone + 2) % 3]},
               !(value[alone] > 0));
}

static void emit(cc_trimmer *trimmer, const cc_trim_point corner[3], bool faces_out)
{
    const cc_quadric *q = cc_trimmer_quadric(trimmer, trimmer->face);
    cc_vec centre = cc_mix(cc_mix(corner[0].point, corner[1].point, 0.5), corner[2].point, 1.0 / 3);
    cc_vec typical = cc_quadric_gradient(q, centre);
    uint32_t index[3];
    for (int i = 0; i < 3; i++) {
        cc_vec gradient = cc_quadric_gradient(q, corner[i].point);
        /* A cone's tip has no normal of its own. */
        if (cc_largest(gradient) < 1e-6 * cc_largest(typical))
            gradient = cc_quadric_gradient(q, cc_chart_lift(trimmer->chart, centre));
        index[i] = cc_mesh_share_vertex(trimmer->out, corner[i].point,
                                        cc_scale(cc_unit(gradient), faces_out ? 1 : -1));
    }
    cc_mesh_add_triangle(trimmer->out, index[0], index[faces_out ? 1 : 2], index[faces_out ? 2 : 1]);
}

static bool names(const cc_term *terms, uint32_t surface)
{
    for (const cc_term *term = terms, *end = cc_term_after(terms); term < end; term++)
        if (term->operation < CC_ALL && term->value == surface)
            return true;
    return false;
}

static void apply_next_trim(cc_trimmer *trimmer, uint32_t position, const cc_trim_point corner[3])
{
    bool faces_out;
    if (!names(trimmer->nearby.terms, trimmer->face) ||
        cc_solid_face_truth(&trimmer->nearby, trimmer->face, trimmer->inside, &faces_out) == CC_NO)
        return;
    while (trimmer->may_skip && position < trimmer->trim_count &&
           !names(trimmer->nearby.terms, trimmer->trims[position]))
        position++;
    if (position == trimmer->trim_count) {
        emit(trimmer, corner, faces_out);
        return;
    }
    uint16_t index = trimmer->trims[position];
    apply_trim(&(cc_cutter){trimmer, position, index, cc_trimmer_quadric(trimmer, index)}, corner, 0);
}

/* Each piece goes on with what is left of the formula on its side of the trims so far. */
static void apply_trims(cc_trimmer *trimmer, uint32_t position, const cc_trim_point corner[3])
{
    enum { FEW_TERMS = 32 };
    cc_term *outer = trimmer->nearby.terms, few[FEW_TERMS];
    size_t count = (size_t)(cc_term_after(outer) - outer);
    cc_term *pruned = count <= FEW_TERMS ? few : malloc(count * sizeof *pruned), *end = pruned;
    trimmer->out->has_failed |= !pruned;
    trimmer->inside[trimmer->face] = CC_MAYBE;
    if (pruned && cc_mesh_spend(trimmer->out) && cc_term_prune(outer, trimmer->inside, &end) == CC_MAYBE) {
        trimmer->nearby.terms = pruned;
        apply_next_trim(trimmer, position, corner);
        trimmer->nearby.terms = outer;
    }
    if (pruned != few)
        free(pruned);
}

/* Whether the formula can still depend on `surface`, given what is known of the others. */
static void mark_relevant(const cc_term *term, const cc_truth *inside, bool *is_relevant)
{
    if (cc_term_truth(term, inside) != CC_MAYBE)
        return;
    if (term->operation < CC_ALL)
        is_relevant[term->value] = true;
    for (const cc_term *operand = term + 1; operand < cc_term_after(term); operand = cc_term_after(operand))
        mark_relevant(operand, inside, is_relevant);
}

/* Planes go first: they cut cheaply, and leave less for the curved trims. Then balls, which tend to hide the
 * joints of rods. */
static int turn_of(const cc_quadric *q)
{
    cc_affine a = {.axis = {cc_quadric_apply(q, CC_IDENTITY.axis[0]),
                            cc_quadric_apply(q, CC_IDENTITY.axis[1]),
                            cc_quadric_apply(q, CC_IDENTITY.axis[2])}};
    return cc_quadric_is_plane(q)                                             ? 0
           : cc_affine_determinant(&a) > 0.5 * pow(cc_largest(q->squares), 3) ? 1
                                                                              : 2;
}

bool cc_trimmer_begin(cc_trimmer *trimmer, const cc_box *region)
{
    const cc_solid *solid = trimmer->solid;
    bool faces_out, is_relevant[CC_MAX_SURFACES] = {false};
    cc_solid_sides(solid, region, trimmer->inside);
    if (cc_solid_face_truth(solid, trimmer->face, trimmer->inside, &faces_out) == CC_NO)
        return false;
    trimmer->inside[trimmer->face] = CC_MAYBE;
    mark_relevant(solid->terms, trimmer->inside, is_relevant);

    trimmer->region_trim_count = 0;
    for (int turn = 0; turn < 3; turn++)
        for (uint32_t i = 0; i < solid->surface_count; i++)
            if (i != trimmer->face && is_relevant[i] && turn_of(cc_trimmer_quadric(trimmer, i)) == turn)
                trimmer->region_trims[trimmer->region_trim_count++] = (uint16_t)i;
    return is_relevant[trimmer->face];
}

/* Settles the trims that pass the triangle by, so that its pieces need not. False if no face is left. */
static bool gather_trims(cc_trimmer *trimmer, const cc_trim_point corner[3])
{
    cc_box box = CC_NOWHERE;
    for (int i = 0; i < 3; i++)
        cc_box_include(&box, corner[i].point);
    double lift = 4 * trimmer->tolerance;
    box = cc_box_around(cc_box_centre(&box), cc_add(cc_box_half(&box), cc_vec_of(lift, lift, lift)));
    for (uint32_t i = 0; i < trimmer->region_trim_count; i++) {
        uint16_t index = trimmer->region_trims[i];
        const cc_quadric *q = cc_trimmer_quadric(trimmer, index);
        double least = cc_quadric_value(q, corner[0].point), most = least;
        if (!is_out_of_reach(q, corner, least))
            cc_quadric_range(q, &box, &least, &most);
        trimmer->inside[index] = least > 0 ? CC_NO : most < 0 ? CC_YES : CC_MAYBE;
    }
    trimmer->inside[trimmer->face] = CC_MAYBE;
    cc_term *end = trimmer->nearby.terms = trimmer->nearby_terms;
    if (cc_term_prune(trimmer->solid->terms, trimmer->inside, &end) != CC_MAYBE)
        return false;
    trimmer->trim_count = 0;
    for (uint32_t i = 0; i < trimmer->region_trim_count; i++)
        if (trimmer->inside[trimmer->region_trims[i]] == CC_MAYBE &&
            (!trimmer->may_skip || names(trimmer->nearby.terms, trimmer->region_trims[i])))
            trimmer->trims[trimmer->trim_count++] = trimmer->region_trims[i];
    return true;
}

static void trim(cc_trimmer *trimmer, cc_vec a, cc_vec b, cc_vec c)
{
    cc_vec normal = cc_cross(cc_sub(b, a), cc_sub(c, a)), centre = cc_mix(cc_mix(a, b, 0.5), c, 1.0 / 3);
    if (cc_largest(normal) == 0 || !cc_mesh_spend(trimmer->out))
        return;
    /* From here on, triangles run anticlockwise about the gradient. */
    bool is_reversed = cc_dot(normal, cc_quadric_gradient(cc_trimmer_quadric(trimmer, trimmer->face),
                                                          cc_chart_lift(trimmer->chart, centre))) < 0;
    const cc_trim_point corner[3] = {{a, {CC_NO_TRIM, CC_NO_TRIM}},
                                     {is_reversed ? c : b, {CC_NO_TRIM, CC_NO_TRIM}},
                                     {is_reversed ? b : c, {CC_NO_TRIM, CC_NO_TRIM}}};
    if (gather_trims(trimmer, corner))
        apply_trims(trimmer, 0, corner);
}

void cc_trim_triangle(cc_trimmer *trimmer, cc_vec a, cc_vec b, cc_vec c)
{
    trimmer->is_lifting = true;
    trim(trimmer, a, b, c);
}

void cc_trim_flange(cc_trimmer *trimmer, cc_vec a, cc_vec b, cc_vec c)
{
    trimmer->is_lifting = false;
    trim(trimmer, a, b, c);
}
