#include "geometry/cutaway.h"

static const struct {
    const char *name;
    int number_count;
} kinds[] = {{"none", 0}, {"plane", 4}, {"box", 6}, {"wedge", 8}, {"sphere", 4}};

const char *cc_cutaway_name(cc_cutaway_kind kind)
{
    return kinds[kind].name;
}

int cc_cutaway_number_count(cc_cutaway_kind kind)
{
    return kinds[kind].number_count;
}

static int plane_count(const cc_cutaway *cut)
{
    return cut->kind == CC_CUTAWAY_PLANE ? 1 : cut->kind == CC_CUTAWAY_WEDGE ? 2 : 0;
}

bool cc_cutaway_check(const cc_cutaway *cut, cc_error *error)
{
    const double *n = cut->numbers;
    for (int i = 0; i < CC_CUTAWAY_NUMBERS; i++)
        if (!(fabs(n[i]) <= 1e50))
            return cc_fail(error, "a cut's numbers must be within 1e50");
    for (int i = 0; i < plane_count(cut); i++)
        if (cc_largest(cc_vec_from(n + 4 * i)) < 1e-50)
            return cc_fail(error, "a cut's plane needs an A, B or C that is not 0");
    if (cut->kind == CC_CUTAWAY_BOX && (n[0] == n[3] || n[1] == n[4] || n[2] == n[5]))
        return cc_fail(error, "a cut's box needs corners that differ in x, y and z");
    return cut->kind != CC_CUTAWAY_SPHERE || n[3] > 0 ||
           cc_fail(error, "a cut's sphere needs a positive radius");
}

cc_removal cc_removal_of(const cc_cutaway *cut)
{
    const double *n = cut->numbers;
    cc_removal removal = {0};
    for (int i = 0; i < plane_count(cut); i++) {
        cc_vec normal = cc_vec_from(n + 4 * i), unit = cc_unit(normal);
        removal.walls[removal.wall_count++] =
            cc_quadric_plane(cc_scale(unit, n[4 * i + 3] / cc_length(normal)), cc_scale(unit, -1));
    }
    for (int axis = 0; cut->kind == CC_CUTAWAY_BOX && axis < 3; axis++) {
        cc_vec along = CC_IDENTITY.axis[axis];
        removal.walls[removal.wall_count++] =
            cc_quadric_plane(cc_scale(along, cc_min(n[axis], n[axis + 3])), cc_scale(along, -1));
        removal.walls[removal.wall_count++] =
            cc_quadric_plane(cc_scale(along, cc_max(n[axis], n[axis + 3])), along);
    }
    if (cut->kind == CC_CUTAWAY_SPHERE)
        removal.walls[removal.wall_count++] =
            (cc_quadric){.squares = {{1, 1, 1}}, .c = -n[3] * n[3], .origin = cc_vec_from(n)};
    /* A wedge of one plane twice would have each face twice. */
    if (cut->kind == CC_CUTAWAY_WEDGE && cc_quadric_match(&removal.walls[0], &removal.walls[1]) > 0)
        removal.wall_count = 1;
    return removal;
}

cc_truth cc_removal_covers(const cc_removal *removal, const cc_box *box)
{
    cc_truth truth = removal->wall_count ? CC_YES : CC_NO;
    for (int i = 0; i < removal->wall_count; i++) {
        double least, most;
        cc_quadric_range(&removal->walls[i], box, &least, &most);
        if (least > 0)
            return CC_NO;
        truth = most < 0 ? truth : CC_MAYBE;
    }
    return truth;
}

bool cc_removal_span(const cc_removal *removal, cc_vec start, cc_vec direction, cc_removed_span *span)
{
    *span = (cc_removed_span){{-INFINITY, INFINITY}, {0, 0}};
    if (removal->wall_count && !cc_quadric_is_plane(removal->walls))
        return cc_quadric_crossings(removal->walls, start, direction, span->ends) == 2;
    for (int i = 0; i < removal->wall_count; i++) {
        const cc_quadric *plane = &removal->walls[i];
        double height = cc_dot(plane->b, cc_sub(start, plane->origin)), speed = cc_dot(plane->b, direction);
        if (speed == 0 && height >= 0)
            return false;
        int end = speed > 0;
        if (speed != 0 && (-height / speed < span->ends[end]) == end) {
            span->ends[end] = -height / speed;
            span->walls[end] = i;
        }
    }
    return removal->wall_count && span->ends[0] < span->ends[1];
}

/* The double nearest to a multiple of 10^power, so that it prints short. */
static double rounded(double value, double power)
{
    double scale = pow(10, fabs(power));
    return (power < 0 ? round(value * scale) / scale : round(value / scale) * scale) + 0.0;
}

/* A centre that is short already stays, since it is likely a plane of symmetry. */
static double tidy_centre(double centre, double power)
{
    double fine = rounded(centre, power - 5);
    return fabs(fine - centre) < pow(10, power - 9) ? fine : rounded(centre, power - 2);
}

cc_cutaway cc_cutaway_facing(const cc_box *bounds, cc_vec eye)
{
    cc_vec centre = cc_box_centre(bounds);
    double reach = 2 * cc_largest(cc_box_half(bounds));
    cc_cutaway cut = {.kind = CC_CUTAWAY_BOX};
    for (int i = 0; i < 3; i++) {
        bool is_low = eye.at[i] < centre.at[i];
        double width = bounds->high.at[i] - bounds->low.at[i];
        cut.numbers[is_low ? 3 + i : i] = tidy_centre(centre.at[i], floor(log10(width > 0 ? width : reach)));
        cut.numbers[is_low ? i : 3 + i] =
            rounded(centre.at[i] + (is_low ? -reach : reach), floor(log10(reach)) - 1);
    }
    return !cc_box_is_empty(bounds) && cc_cutaway_check(&cut, &(cc_error){0}) ? cut : (cc_cutaway){0};
}
