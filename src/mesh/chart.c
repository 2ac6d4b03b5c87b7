#include "mesh/chart.h"

/* On a surface of revolution u counts half turns and v runs along the profile. On a sphere each
 * sheet is a cube's face, and both count eighths of a turn from its middle. */

static bool is_revolved(cc_family family)
{
    return family >= CC_FAMILY_CYLINDER && family <= CC_FAMILY_TWO_SHEETS;
}

int cc_chart_sheet_count(cc_family family)
{
    switch (family) {
    case CC_FAMILY_SPHERE:
        return 6;
    case CC_FAMILY_CONE:
    case CC_FAMILY_TWO_SHEETS:
    case CC_FAMILY_HYPERBOLIC_CYLINDER:
        return 2;
    case CC_FAMILY_NOTHING:
    case CC_FAMILY_PARALLEL_PLANES: /* a solid holds a pair of planes as two surfaces */
    case CC_FAMILY_CROSSED_PLANES:
        return 0;
    default:
        return 1;
    }
}

bool cc_chart_is_angle(const cc_chart *chart, int axis)
{
    return chart->form.family == CC_FAMILY_SPHERE || (axis == 0 && is_revolved(chart->form.family));
}

static double side_of(const cc_chart *chart)
{
    return chart->sheet % 2 ? -1 : 1;
}

static double radius_at(cc_family family, double v)
{
    return family == CC_FAMILY_CYLINDER ? 1 : family == CC_FAMILY_ONE_SHEET ? sqrt(1 + v * v) : v;
}

static double height_at(const cc_chart *chart, double v)
{
    cc_family family = chart->form.family;
    return side_of(chart) * (family == CC_FAMILY_PARABOLOID   ? v * v
                             : family == CC_FAMILY_TWO_SHEETS ? sqrt(1 + v * v)
                                                              : v);
}

/* The y of a parabolic or hyperbolic cylinder. */
static double section_at(const cc_chart *chart, double x)
{
    return chart->form.family == CC_FAMILY_PARABOLIC_CYLINDER ? x * x : side_of(chart) * sqrt(1 + x * x);
}

/* Exact at a cube's edges, where two sheets must agree. */
static double cube_coordinate(double eighths)
{
    return fabs(eighths) == 1 ? eighths : tan(eighths * M_PI_4);
}

static cc_vec standard_point(const cc_chart *chart, double u, double v)
{
    cc_family family = chart->form.family;
    if (family == CC_FAMILY_SPHERE) {
        cc_vec point;
        point.at[chart->sheet / 2] = side_of(chart);
        point.at[(chart->sheet / 2 + 1) % 3] = cube_coordinate(u);
        point.at[(chart->sheet / 2 + 2) % 3] = cube_coordinate(v);
        return cc_unit(point);
    }
    if (is_revolved(family)) {
        double angle = M_PI * (u <= -1 ? u + 2 : u), radius = radius_at(family, v);
        return cc_vec_of(radius * cos(angle), radius * sin(angle), height_at(chart, v));
    }
    if (family == CC_FAMILY_PLANE || family == CC_FAMILY_SADDLE)
        return cc_vec_of(u, v, family == CC_FAMILY_SADDLE ? u * v : 0);
    return cc_vec_of(u, section_at(chart, u), v);
}

cc_vec cc_chart_point(const cc_chart *chart, double u, double v)
{
    return cc_affine_point(&chart->form.from_standard, standard_point(chart, u, v));
}

cc_vec cc_chart_lift(const cc_chart *chart, cc_vec point)
{
    cc_family family = chart->form.family;
    if (family == CC_FAMILY_PLANE)
        return point;
    cc_vec p = cc_affine_direction(&chart->form.to_standard, cc_sub(point, chart->form.from_standard.origin)),
           on = p;
    if (family == CC_FAMILY_SPHERE) {
        on = cc_unit(p);
    } else if (family == CC_FAMILY_SADDLE) {
        on.z = p.x * p.y;
    } else if (!is_revolved(family)) {
        on.y = section_at(chart, p.x);
    } else {
        double square = family == CC_FAMILY_CYLINDER     ? 1
                        : family == CC_FAMILY_PARABOLOID ? p.z
                        : family == CC_FAMILY_CONE       ? p.z * p.z
                                                   : p.z * p.z + (family == CC_FAMILY_ONE_SHEET ? 1 : -1);
        double now = p.x * p.x + p.y * p.y;
        bool has_pole = family == CC_FAMILY_PARABOLOID || family == CC_FAMILY_TWO_SHEETS;
        /* Right by a pole the height says too little about the radius. */
        if (has_pole && now < 1e-8)
            on.z = height_at(chart, sqrt(now));
        else if (now > 0)
            on = cc_vec_of(p.x * sqrt(cc_max(square, 0) / now), p.y * sqrt(cc_max(square, 0) / now), p.z);
    }
    return cc_add(point, cc_affine_direction(&chart->form.from_standard, cc_sub(on, p)));
}

static void limit(cc_cell *cell, int axis, double low, double high)
{
    cell->low[axis] = cc_max(cell->low[axis], low);
    cell->high[axis] = cc_min(cell->high[axis], high);
}

/* The square root, with rounding about zero cleared so that it opens no hole at a pole. */
static double clean_root(double square)
{
    return square > 1e-14 ? sqrt(square) : 0;
}

static bool sphere_domain(const cc_chart *chart, const cc_box *box, cc_cell *domain)
{
    int axis = chart->sheet / 2;
    double near = cc_max(side_of(chart) > 0 ? box->low.at[axis] : -box->high.at[axis], 1 / sqrt(3));
    double far = cc_min(side_of(chart) > 0 ? box->high.at[axis] : -box->low.at[axis], 1);
    *domain = (cc_cell){{-1, -1}, {1, 1}};
    for (int i = 0; i < 2; i++) {
        double low = box->low.at[(axis + 1 + i) % 3], high = box->high.at[(axis + 1 + i) % 3];
        limit(domain, i, atan(low / (low < 0 ? near : far)) / M_PI_4,
              atan(high / (high > 0 ? near : far)) / M_PI_4);
    }
    return near <= far + 1e-15;
}

static void limit_turn(const cc_box *box, cc_cell *domain)
{
    limit(domain, 0, -1, 1);
    bool is_around_axis = box->low.x <= 0 && box->high.x >= 0 && box->low.y <= 0 && box->high.y >= 0;
    if (is_around_axis || !isfinite(cc_box_half(box).x + cc_box_half(box).y))
        return;
    double middle = atan2(cc_box_centre(box).y, cc_box_centre(box).x) / M_PI;
    domain->low[0] = domain->high[0] = middle;
    for (int corner = 0; corner < 4; corner++) {
        double turn =
            atan2((corner / 2 ? box->low : box->high).y, (corner % 2 ? box->low : box->high).x) / M_PI;
        domain->low[0] = cc_min(domain->low[0], middle + remainder(turn - middle, 2));
        domain->high[0] = cc_max(domain->high[0], middle + remainder(turn - middle, 2));
    }
}

static void revolved_domain(const cc_chart *chart, const cc_box *box, cc_cell *domain)
{
    double widest = hypot(cc_most_size(box->low.x, box->high.x), cc_most_size(box->low.y, box->high.y));
    double low = side_of(chart) > 0 ? box->low.z : -box->high.z,
           high = side_of(chart) > 0 ? box->high.z : -box->low.z;
    limit_turn(box, domain);
    switch (chart->form.family) {
    case CC_FAMILY_CYLINDER:
        limit(domain, 1, low, high);
        break;
    case CC_FAMILY_ONE_SHEET:
        limit(domain, 1, low, high);
        limit(domain, 1, -clean_root(widest * widest - 1), clean_root(widest * widest - 1));
        break;
    case CC_FAMILY_CONE:
        limit(domain, 1, isfinite(high) && low < 1e-12 * high ? 0 : cc_max(low, 0), cc_min(high, widest));
        break;
    case CC_FAMILY_PARABOLOID:
        limit(domain, 1, clean_root(low), cc_min(sqrt(cc_max(high, 0)), widest));
        break;
    default:
        limit(domain, 1, clean_root(low * fabs(low) - 1), cc_min(clean_root(high * fabs(high) - 1), widest));
    }
}

bool cc_chart_domain(const cc_chart *chart, const cc_box *bounds, cc_cell *domain)
{
    if (cc_box_is_empty(bounds))
        return false;
    cc_box box = cc_box_mapped(bounds, &chart->form.to_standard);
    cc_family family = chart->form.family;
    *domain = (cc_cell){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    if (family == CC_FAMILY_SPHERE) {
        if (!sphere_domain(chart, &box, domain))
            return false;
    } else if (is_revolved(family)) {
        revolved_domain(chart, &box, domain);
    } else if (family == CC_FAMILY_PLANE || family == CC_FAMILY_SADDLE) {
        *domain = (cc_cell){{box.low.x, box.low.y}, {box.high.x, box.high.y}};
    } else {
        double top = cc_max(side_of(chart) > 0 ? box.high.y : -box.low.y, 0);
        double widest = sqrt(family == CC_FAMILY_PARABOLIC_CYLINDER ? top : cc_max(top * top - 1, 0));
        *domain = (cc_cell){{box.low.x, box.low.z}, {box.high.x, box.high.z}};
        limit(domain, 0, -widest, widest);
    }
    return domain->low[0] < domain->high[0] && domain->low[1] < domain->high[1];
}

cc_box cc_chart_standard_box(const cc_chart *chart, const cc_cell *cell)
{
    /* Each coordinate is monotonic between the quarter turns of u and the zeros of u and v, so the
     * extremes are among the points where those lines and the cell's sides meet. */
    double us[12] = {cell->low[0], cell->high[0]},
           vs[3] = {cell->low[1], cell->high[1], cc_clamp(0, cell->low[1], cell->high[1])};
    int count = 2, reach = is_revolved(chart->form.family) ? 4 : 0;
    for (int quarter = -reach; quarter <= reach; quarter++)
        if (quarter / 2.0 > cell->low[0] && quarter / 2.0 < cell->high[0])
            us[count++] = quarter / 2.0;
    cc_box box = CC_NOWHERE;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < (cc_least_size(vs[0], vs[1]) == 0 ? 3 : 2); j++)
            cc_box_include(&box, standard_point(chart, us[i], vs[j]));
    return box;
}

static bool add_even_lines(cc_breaks *lines, double low, double high, double step, bool is_aligned,
                           double most)
{
    double first = floor(low / step + 1e-9),
           count = is_aligned ? ceil(high / step - 1e-9) - first : ceil((high - low) / step - 1e-9);
    count = cc_max(count, 1);
    if (!(count <= most) || !cc_list_reserve(lines, (size_t)count + 1))
        return false;
    for (int i = 0; i <= (int)count; i++)
        lines->items[lines->count++] = is_aligned        ? (first + i) * step
                                       : i == (int)count ? high
                                                         : low + (high - low) * i / count;
    return true;
}

/* How far the surface strays from the chord of a step along the profile, or along the section. */
static double bow_of(const cc_chart *chart, double low, double high)
{
    bool is_profile = is_revolved(chart->form.family);
    double worst = 0;
    for (int turn = 0; turn < (is_profile ? 2 : 1); turn++) {
        cc_vec points[5];
        for (int i = 0; i < 5; i++) {
            double at = low + (high - low) * i / 4;
            points[i] = cc_affine_direction(&chart->form.from_standard,
                                            is_profile ? standard_point(chart, turn / 2.0, at)
                                                       : standard_point(chart, at, 0));
        }
        cc_vec along = cc_unit(cc_sub(points[4], points[0]));
        for (int i = 1; i < 4; i++)
            worst = cc_max(worst, cc_length(cc_cross(along, cc_sub(points[i], points[0]))));
    }
    return worst;
}

/* Adds the lines after `low`, halving where the curve bows. */
static bool add_bowed_lines(const cc_chart *chart, cc_breaks *lines, double low, double high,
                            double tolerance, double most)
{
    double middle = 0.5 * (low + high);
    if (high - low < 1e-12 * fabs(middle) || !(bow_of(chart, low, high) > tolerance))
        return (double)lines->count <= most && cc_list_push(lines, high);
    return add_bowed_lines(chart, lines, low, middle, tolerance, most) &&
           add_bowed_lines(chart, lines, middle, high, tolerance, most);
}

/* A square's diagonal is off by a quarter of its area in xy - z, which is that over the gradient in length.
 */
static double least_saddle_gradient(const cc_chart *chart, const cc_cell *cell)
{
    const double us[3] = {cell->low[0], cell->high[0], cc_clamp(0, cell->low[0], cell->high[0])};
    const double vs[3] = {cell->low[1], cell->high[1], cc_clamp(0, cell->low[1], cell->high[1])};
    double least = INFINITY;
    for (int i = 0; i < 9; i++)
        least = cc_min(least, cc_length(cc_affine_gradient(&chart->form.to_standard,
                                                           cc_vec_of(vs[i / 3], us[i % 3], -1))));
    return least;
}

static bool choose_lines(const cc_chart *chart, const cc_cell *cell, double tolerance, bool is_aligned,
                         double most, cc_breaks lines[2])
{
    const cc_affine *map = &chart->form.from_standard;
    cc_family family = chart->form.family;
    double width[2] = {cell->high[0] - cell->low[0], cell->high[1] - cell->low[1]},
           step[2] = {width[0], width[1]};
    int bowed_axis = -1;
    if (family == CC_FAMILY_SPHERE) {
        /* A square of angle t on a side dips by t*t/4 in its middle. */
        step[0] = step[1] = 1 / ceil(M_PI_4 / sqrt(4 * tolerance / cc_affine_stretch(map, 3)));
    } else if (is_revolved(family)) {
        bowed_axis = family == CC_FAMILY_CYLINDER || family == CC_FAMILY_CONE ? -1 : 1;
        tolerance /= bowed_axis < 0 ? 1 : 2;
        double radius =
            radius_at(family, cc_most_size(cell->low[1], cell->high[1])) * cc_affine_stretch(map, 2);
        /* Powers of two, so that coaxial walls and their ends put corners at the same angles. */
        for (step[0] = 0.25; 2 * radius * pow(sin(step[0] * M_PI_4), 2) > tolerance;)
            step[0] /= 2;
    } else if (family == CC_FAMILY_SADDLE) {
        double count = ceil(sqrt(width[0] * width[1] / (4 * tolerance * least_saddle_gradient(chart, cell))));
        step[0] /= count;
        step[1] /= count;
    } else if (family != CC_FAMILY_PLANE) {
        bowed_axis = 0;
    }
    for (int axis = 0; axis < 2; axis++) {
        double low = cell->low[axis], high = cell->high[axis];
        lines[axis].count = 0;
        if (axis == bowed_axis ? !cc_list_push(&lines[axis], low) ||
                                     !add_bowed_lines(chart, &lines[axis], low, high, tolerance, most)
                               : !add_even_lines(&lines[axis], low, high, step[axis],
                                                 is_aligned && cc_chart_is_angle(chart, axis), most))
            return false;
    }
    return true;
}

bool cc_chart_grid(const cc_chart *chart, const cc_cell *cell, double tolerance, bool is_aligned,
                   double most_squares, cc_breaks lines[2])
{
    return choose_lines(chart, cell, tolerance, is_aligned, most_squares, lines) &&
           (double)(lines[0].count - 1) * (double)(lines[1].count - 1) <= most_squares;
}
