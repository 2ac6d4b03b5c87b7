#include "formats/csg_shapes.h"

#include "formats/csg_facets.h"
#include "formats/csg_nodes.h"
#include "formats/csg_outline.h"
#include "formats/polygon.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SIDES = 12, MOST_OUTLINE_POINTS = 20000 };

cc_region *cc_csg_skip(const cc_csg_site *site, const char *why)
{
    cc_error warning;
    cc_fail_at(&warning, site->call->line, site->call->column, "skipped %s %s(): %s",
               *site->call->name.start == 'i' ? "an" : "a", cc_text_excerpt(site->call->name).text, why);
    if (!site->store->has_failed && site->listener && site->listener->warn)
        site->listener->warn(site->listener->context, &warning);
    return NULL;
}

cc_region *cc_csg_fail(const cc_csg_site *site, const char *why)
{
    if (!site->store->has_failed)
        cc_fail_at(site->store->error, site->call->line, site->call->column, "%s() %s",
                   cc_text_excerpt(site->call->name).text, why);
    site->store->has_failed = true;
    return NULL;
}

static const cc_csg_value *argument(const cc_csg_site *site, const char *name, int position)
{
    const cc_csg_value *value = cc_csg_argument_of(site->file, site->call, name, position);
    return value && value->kind != CC_CSG_OTHER ? value : NULL;
}

double cc_csg_number(const cc_csg_site *site, const char *name, int position, double otherwise)
{
    const cc_csg_value *value = argument(site, name, position);
    if (value && value->kind != CC_CSG_NUMBER) {
        char why[64];
        snprintf(why, sizeof why, "needs a number for %s", name);
        cc_csg_fail(site, why);
    }
    return value ? value->number : otherwise;
}

bool cc_csg_is_centred(const cc_csg_site *site, int position)
{
    const cc_csg_value *value = argument(site, "center", position);
    return value && value->kind == CC_CSG_TRUTH && value->number != 0;
}

int cc_csg_sides(const cc_csg_site *site)
{
    double asked = cc_csg_number(site, "$fn", -1, 0);
    return asked > 0 && asked < MOST_SIDES + 1 ? (int)cc_max(asked, 3) : 0;
}

static bool is_length(double size)
{
    return size > 0 && isfinite(size);
}

static double radius_of(const cc_csg_site *site, int position)
{
    return cc_csg_number(site, "d", -1, 2 * cc_csg_number(site, "r", position, 1)) / 2;
}

/* OpenSCAD puts the first corner on +x. Quarter turns are exact. */
static cc_vec corner_of(int index, int sides, double radius, double z)
{
    cc_affine turn = cc_affine_from_steps(
        cc_vec_of(1, 1, 1), cc_vec_of(0, 0, 360.0 * (index % sides) / sides), cc_vec_of(0, 0, z));
    return cc_affine_point(&turn, cc_vec_of(radius, 0, 0));
}

/* The convex solid through some regular polygons around z, listed upwards. */
static cc_region *stack_of_rings(const cc_csg_site *site, int sides, const double *radii,
                                 const double *heights, int rings)
{
    cc_facets facets = {0};
    cc_vec ends[2][MOST_SIDES];
    for (int i = 0; i < sides; i++) {
        for (int j = 0; j + 1 < rings; j++)
            cc_facets_add(site->store, &facets,
                          (const cc_vec[4]){corner_of(i, sides, radii[j], heights[j]),
                                            corner_of(i + 1, sides, radii[j], heights[j]),
                                            corner_of(i + 1, sides, radii[j + 1], heights[j + 1]),
                                            corner_of(i, sides, radii[j + 1], heights[j + 1])},
                          4);
        ends[0][i] = corner_of(sides - i, sides, radii[0], heights[0]);
        ends[1][i] = corner_of(i, sides, radii[rings - 1], heights[rings - 1]);
    }
    for (int i = 0; i < 2; i++)
        cc_facets_add(site->store, &facets, ends[i], (size_t)sides);
    const cc_node owner = {.line = site->call->line, .column = site->call->column};
    return cc_region_placed(site->store, cc_region_of_convex(site->store, &facets, &owner), &site->frame);
}

static cc_region *read_sphere(const cc_csg_site *site)
{
    double radius = radius_of(site, 0), radii[MOST_SIDES], heights[MOST_SIDES];
    int sides = cc_csg_sides(site), rings = (sides + 1) / 2;
    if (!is_length(radius))
        return cc_csg_skip(site, "its radius is not a positive number");
    if (!sides)
        return cc_csg_centred_shape(site, (cc_node){.shape = CC_KEY_SPHERE, .size = {radius}},
                                    cc_vec_of(radius, radius, radius), cc_vec_of(0, 0, 0), &site->frame);
    for (int i = 0; i < rings; i++) {
        double latitude = M_PI * (i + 0.5 - rings / 2.0) / rings;
        radii[i] = radius * cos(latitude);
        heights[i] = radius * sin(latitude);
    }
    return stack_of_rings(site, sides, radii, heights, rings);
}

static cc_region *read_cylinder(const cc_csg_site *site)
{
    double height = cc_csg_number(site, "h", 0, 1), both = radius_of(site, -1);
    const double radii[2] = {cc_csg_number(site, "d1", -1, 2 * cc_csg_number(site, "r1", 1, both)) / 2,
                             cc_csg_number(site, "d2", -1, 2 * cc_csg_number(site, "r2", 2, both)) / 2};
    double middle = cc_csg_is_centred(site, 3) ? 0 : height / 2, widest = cc_max(radii[0], radii[1]);
    if (!is_length(height))
        return cc_csg_skip(site, "its height is not a positive number");
    if (!(radii[0] >= 0 && radii[1] >= 0 && is_length(widest)))
        return cc_csg_skip(site, "it needs a positive radius, and no negative one");
    int sides = cc_csg_sides(site);
    if (sides)
        return stack_of_rings(site, sides, radii, (const double[2]){middle - height / 2, middle + height / 2},
                              2);
    cc_node shape = radii[0] == radii[1]
                        ? (cc_node){.shape = CC_KEY_CYLINDER, .size = {widest, height}}
                        : (cc_node){.shape = CC_KEY_CONE, .size = {radii[0], radii[1], height}};
    return cc_csg_centred_shape(site, shape, cc_vec_of(widest, widest, height / 2), cc_vec_of(0, 0, middle),
                                &site->frame);
}

/* Reads the first `count` sides of a cube or square. */
static bool read_size(const cc_csg_site *site, cc_vec *size, uint32_t count)
{
    if (!cc_csg_numbers(argument(site, "size", 0), size->at, count, count))
        for (uint32_t i = 0; i < count; i++)
            size->at[i] = cc_csg_number(site, "size", 0, 1);
    for (uint32_t i = 0; i < count; i++)
        if (!is_length(size->at[i]))
            return cc_csg_skip(site, "a side is not a positive number");
    return true;
}

static cc_region *box_of(const cc_csg_site *site, cc_vec size, cc_vec centre, const cc_affine *frame)
{
    return cc_csg_centred_shape(site, (cc_node){.shape = CC_KEY_BOX, .size = {size.x, size.y, size.z}},
                                cc_scale(size, 0.5), centre, frame);
}

static cc_region *read_cube(const cc_csg_site *site)
{
    cc_vec size;
    return read_size(site, &size, 3)
               ? box_of(site, size, cc_scale(size, cc_csg_is_centred(site, 1) ? 0 : 0.5), &site->frame)
               : NULL;
}

static cc_region *read_square(const cc_csg_site *site)
{
    cc_vec size = {{0, 0, 0}}, points[4];
    if (!read_size(site, &size, 2))
        return NULL;
    cc_vec centre = cc_scale(size, cc_csg_is_centred(site, 1) ? 0 : 0.5);
    cc_affine frame = cc_affine_compose(&site->frame, &site->drawing);
    if (site->sweep == CC_SWEEP_STRAIGHT)
        return box_of(site, cc_vec_of(size.x, size.y, site->height), centre, &frame);
    for (int i = 0; i < 4; i++)
        points[i] =
            cc_add(centre, cc_vec_of(size.x * (i % 3 ? 0.5 : -0.5), size.y * (i < 2 ? -0.5 : 0.5), 0));
    return cc_csg_sweep_outlines(site, &(cc_outline){points, 4}, 1);
}

static cc_region *read_circle(const cc_csg_site *site)
{
    double radius = radius_of(site, 0);
    int sides = cc_csg_sides(site);
    cc_vec points[MOST_SIDES];
    if (!is_length(radius))
        return cc_csg_skip(site, "its radius is not a positive number");
    for (int i = 0; i < sides; i++)
        points[i] = corner_of(i, sides, radius, 0);
    return sides ? cc_csg_sweep_outlines(site, &(cc_outline){points, (size_t)sides}, 1)
                 : cc_csg_sweep_circle(site, radius);
}

/* NULL after a warning or a failure. */
static cc_vec *read_points(const cc_csg_site *site, cc_arena *arena, uint32_t axes, size_t *count)
{
    const cc_csg_value *list = argument(site, "points", 0);
    if (!list || list->count < 3)
        return (void *)cc_csg_skip(site, "it has fewer than three points");
    cc_vec *points = cc_csg_alloc(site->store, arena, *count = list->count, sizeof *points);
    const cc_csg_value *item = list + 1;
    for (size_t i = 0; points && i < *count; i++, item = cc_csg_value_after(item))
        if (!cc_csg_numbers(item, points[i].at, 2, axes) || !cc_is_finite(points[i]))
            return (void *)cc_csg_fail(site, axes == 2 ? "needs two finite numbers for each point"
                                                       : "needs three finite numbers for each point");
    return points;
}

/* The points that a face or path lists. False after a failure. */
static bool read_outline(const cc_csg_site *site, const cc_csg_value *path, cc_outline all,
                         cc_outline *outline)
{
    cc_vec *points = cc_csg_alloc(site->store, &site->store->scratch, path->count + 1, sizeof *points);
    if (path->kind != CC_CSG_VECTOR)
        return cc_csg_fail(site, "needs a vector of indices for each face or path");
    for (uint32_t i = 0; points && i < path->count; i++) {
        double index = path[1 + i].number;
        if (path[1 + i].kind != CC_CSG_NUMBER || !(index >= 0 && index < (double)all.count))
            return cc_csg_fail(site, "has an index that is not one of its points");
        points[i] = all.points[(size_t)index];
    }
    *outline = (cc_outline){points, path->count};
    return points;
}

static cc_region *read_polygon(const cc_csg_site *site)
{
    cc_outline all = {0};
    const cc_csg_value *paths = argument(site, "paths", 1);
    if (!(all.points = read_points(site, &site->store->scratch, 2, &all.count)))
        return NULL;
    if (all.count > MOST_OUTLINE_POINTS || (paths && paths->span > MOST_OUTLINE_POINTS))
        return cc_csg_fail(site, "is not supported with more than 20,000 points");
    if (!paths || !paths->count)
        return cc_csg_sweep_outlines(site, &all, 1);
    cc_outline *outlines = cc_csg_alloc(site->store, &site->store->scratch, paths->count, sizeof *outlines);
    const cc_csg_value *path = paths + 1;
    for (uint32_t i = 0; i < paths->count; i++, path = cc_csg_value_after(path))
        if (!outlines || !read_outline(site, path, all, &outlines[i]))
            return NULL;
    return cc_csg_sweep_outlines(site, outlines, paths->count);
}

/* OpenSCAD's faces run clockwise seen from outside, but it accepts the reverse, so the volume decides. */
static void turn_outwards(const cc_vec *points, cc_indices *corners)
{
    double volume = 0;
    for (const uint32_t *at = corners->items; at < corners->items + corners->count; at += 3)
        volume += cc_dot(cc_sub(points[at[0]], points[0]),
                         cc_cross(cc_sub(points[at[1]], points[0]), cc_sub(points[at[2]], points[0])));
    for (size_t i = 0; volume < 0 && i < corners->count; i += 3) {
        uint32_t first = corners->items[i];
        corners->items[i] = corners->items[i + 1];
        corners->items[i + 1] = first;
    }
}

static cc_region *shape_of_triangles(const cc_csg_site *site, cc_outline all, cc_indices *corners)
{
    cc_csg_store *store = site->store;
    cc_box bounds = CC_NOWHERE;
    turn_outwards(all.points, corners);
    for (size_t i = 0; i < corners->count; i++)
        cc_box_include(&bounds, all.points[corners->items[i]]);
    const cc_triangles list = {
        all.points, NULL, cc_csg_copy(store, store->kept, corners->items, corners->count * sizeof(uint32_t)),
        all.count, corners->count / 3};
    cc_node shape = {.line = site->call->line,
                     .column = site->call->column,
                     .shape = CC_KEY_TRIANGLES,
                     .triangles = cc_csg_copy(store, store->kept, &list, sizeof list)};
    return cc_region_of_shape(store, shape, &bounds, &site->frame);
}

static cc_region *read_polyhedron(const cc_csg_site *site)
{
    cc_outline all = {0}, outline = {0};
    const cc_csg_value *faces = argument(site, "faces", 1);
    faces = faces ? faces : argument(site, "triangles", -1);
    if (!(all.points = read_points(site, site->store->kept, 3, &all.count)))
        return NULL;
    cc_indices corners = {0};
    const cc_csg_value *face = faces ? faces + 1 : NULL;
    for (uint32_t i = 0; faces && i < faces->count && read_outline(site, face, all, &outline); i++) {
        size_t first = corners.count;
        if (face->count > CC_MOST_POLYGON_POINTS) {
            cc_csg_fail(site, "is not supported with more than 10,000 points in a face");
            break;
        }
        cc_csg_need_memory(site->store, cc_polygon_triangulate(outline.points, face->count, &corners));
        for (size_t j = first; j < corners.count; j++)
            corners.items[j] = (uint32_t)face[1 + corners.items[j]].number;
        face = cc_csg_value_after(face);
    }
    cc_region *region = corners.count ? shape_of_triangles(site, all, &corners)
                                      : cc_csg_skip(site, "it has no face with any area");
    free(corners.items);
    return region;
}

bool cc_csg_read_shape(const cc_csg_site *site, cc_region **region)
{
    static const struct {
        const char *name;
        cc_region *(*read)(const cc_csg_site *site);
        bool is_flat;
    } shapes[] = {{"cube", read_cube, false},         {"sphere", read_sphere, false},
                  {"cylinder", read_cylinder, false}, {"polyhedron", read_polyhedron, false},
                  {"square", read_square, true},      {"circle", read_circle, true},
                  {"polygon", read_polygon, true}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        if (!cc_csg_is_named(site->call->name, shapes[i].name))
            continue;
        *region = shapes[i].is_flat == (site->sweep != CC_SWEEP_NONE)
                      ? shapes[i].read(site)
                      : cc_csg_skip(site, shapes[i].is_flat ? "it is 2D, and not in an extrusion"
                                                            : "it is 3D, and in an extrusion");
        if (*region)
            (*region)->material = site->material;
        return true;
    }
    return false;
}
