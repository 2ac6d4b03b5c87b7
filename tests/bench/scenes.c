#include "bench/scenes.h"

#include <stdlib.h>
#include <string.h>

static const cc_vec up = {{0, 0, 1}};

/* Leans `tilt` degrees away from the unit vector `axis`, on the side that lies `turn` degrees round it. */
static cc_vec lean(cc_vec axis, double tilt, double turn)
{
    cc_vec u = cc_perpendicular(axis), v = cc_cross(axis, u);
    cc_vec side = cc_add_scaled(cc_scale(u, cos(cc_radians(turn))), v, sin(cc_radians(turn)));
    return cc_add_scaled(cc_scale(axis, cos(cc_radians(tilt))), side, sin(cc_radians(tilt)));
}

/* POSIX fixes this generator's sequence, so a seed gives the same scene everywhere. */
static double between(unsigned short seed[3], double low, double high)
{
    return low + (high - low) * erand48(seed);
}

/* Each sphere carries nine of a third its size: six round its equator and three above. */
static bool add_flake(cc_bench_scene *scene, cc_bench_sphere parent, cc_vec axis, int depth)
{
    bool ok = cc_list_push(&scene->spheres, parent);
    for (int i = 0; ok && depth > 0 && i < 9; i++) {
        cc_vec out = i < 6 ? lean(axis, 90, 60 * i) : lean(axis, 35, 30 + 120 * i);
        cc_bench_sphere child = {cc_add_scaled(parent.centre, out, parent.radius * 4 / 3), parent.radius / 3};
        ok = add_flake(scene, child, out, depth - 1);
    }
    return ok;
}

static bool make_flake(cc_bench_scene *scene, int depth)
{
    scene->floor_reach = 12;
    scene->camera = (cc_camera){{{2.2, 1.2, 2.1}}, {{0, 0, 0.55}}, up, 45};
    return add_flake(scene, (cc_bench_sphere){{{0, 0, 0.5}}, 0.5}, up, depth);
}

static bool add_branch(cc_bench_scene *scene, unsigned short seed[3], cc_bench_sphere base, cc_vec axis,
                       double length, int depth)
{
    cc_bench_sphere top = {cc_add_scaled(base.centre, axis, length), base.radius * 0.68};
    bool ok = cc_list_push(&scene->cones, (cc_bench_cone){base, top}) && cc_list_push(&scene->spheres, top);
    double turn = between(seed, 0, 360);
    for (int i = 0; ok && depth > 0 && i < 2; i++) {
        cc_vec onward = lean(axis, between(seed, 20, 45), turn + 180 * i);
        ok = add_branch(scene, seed, top, onward, length * between(seed, 0.68, 0.86), depth - 1);
    }
    return ok;
}

static bool make_tree(cc_bench_scene *scene, int depth)
{
    unsigned short seed[3] = {1, 2, 3};
    scene->floor_reach = 50;
    scene->camera = (cc_camera){{{5, 1, 2.2}}, {{0, 0, 1.8}}, up, 45};
    return add_branch(scene, seed, (cc_bench_sphere){{{0, 0, 0}}, 0.15}, up, 1, depth);
}

static bool make_lattice(cc_bench_scene *scene, int side)
{
    /* The eye's orbit passes between the tubes. */
    double middle = floor(side / 2.0) - 0.5;
    scene->camera =
        (cc_camera){{{middle + 1.1, middle + 0.35, middle + 0.15}}, {{middle, middle, middle}}, up, 60};
    bool ok = true;
    for (int i = 0; ok && i < side * side * side; i++) {
        const int cell[3] = {i % side, i / side % side, i / side / side};
        cc_vec joint = cc_vec_of(cell[0], cell[1], cell[2]);
        ok = cc_list_push(&scene->spheres, (cc_bench_sphere){joint, 0.16});
        for (int axis = 0; ok && axis < 3; axis++) {
            cc_bench_cone tube = {{joint, 0.06}, {joint, 0.06}};
            tube.top.centre.at[axis]++;
            ok = cell[axis] == side - 1 || cc_list_push(&scene->cones, tube);
        }
    }
    return ok;
}

/* A chain that wanders inside a ball, with the bond length, radii and density of a protein in angstroms. */
static bool make_molecule(cc_bench_scene *scene, int atoms)
{
    unsigned short seed[3] = {4, 5, 6};
    scene->camera = (cc_camera){{{70, 35, 25}}, {{0, 0, 0}}, up, 45};
    cc_vec at = {{0, 0, 0}}, heading = up;
    bool ok = true;
    for (int i = 0; ok && i < atoms; i++) {
        ok = cc_list_push(&scene->spheres, (cc_bench_sphere){at, between(seed, 1.5, 1.8)});
        cc_vec onward = cc_length(at) > 28 ? cc_unit(cc_scale(at, -1)) : heading;
        heading = cc_unit(lean(onward, 65, between(seed, 0, 360)));
        at = cc_add_scaled(at, heading, 1.5);
    }
    return ok;
}

bool cc_bench_scene_make(const char *name, cc_bench_scene *scene, cc_error *error)
{
    static const struct {
        const char *name;
        bool (*make)(cc_bench_scene *, int);
        int size;
    } kinds[] = {{"flake", make_flake, 4},         {"flake-3", make_flake, 3}, {"flake-5", make_flake, 5},
                 {"big-flake", make_flake, 6},     {"tree", make_tree, 11},    {"lattice", make_lattice, 12},
                 {"molecule", make_molecule, 5000}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(name, kinds[i].name) == 0)
            return kinds[i].make(scene, kinds[i].size) || cc_fail_memory(error);
    return cc_fail(error, "there is no scene called \"%s\"", name);
}

void cc_bench_scene_free(cc_bench_scene *scene)
{
    free(scene->spheres.items);
    free(scene->cones.items);
}

static void print_point(const char *before, cc_vec point, FILE *out)
{
    fprintf(out, "%s %.9g %.9g %.9g", before, point.x, point.y, point.z);
}

static void print_sphere(const char *before, cc_bench_sphere sphere, FILE *out)
{
    print_point(before, sphere.centre, out);
    fprintf(out, " %.9g\n", sphere.radius);
}

void cc_bench_scene_print_nff(const cc_bench_scene *scene, FILE *out)
{
    print_point("v\nfrom", scene->camera.eye, out);
    print_point("\nat", scene->camera.look, out);
    print_point("\nup", scene->camera.up, out);
    fprintf(out, "\nangle %g\nf 0.9 0.8 0.6 1 0.3 20 0 1\n", scene->camera.fov_degrees);
    for (size_t i = 0; i < scene->spheres.count; i++)
        print_sphere("s", scene->spheres.items[i], out);
    for (size_t i = 0; i < scene->cones.count; i++) {
        print_sphere("c\n", scene->cones.items[i].base, out);
        print_sphere("", scene->cones.items[i].top, out);
    }
    double r = scene->floor_reach;
    if (r > 0)
        fprintf(out, "f 0.4 0.6 0.4 1 0 1 0 1\np 4\n%g %g 0\n%g %g 0\n%g %g 0\n%g %g 0\n", -r, -r, r, -r, r,
                r, -r, r);
}

cc_camera cc_bench_scene_orbit(const cc_bench_scene *scene, double degrees)
{
    cc_camera camera = scene->camera;
    cc_vec arm = cc_sub(camera.eye, camera.look);
    double c = cos(cc_radians(degrees)), s = sin(cc_radians(degrees));
    camera.eye = cc_add(camera.look, cc_vec_of(c * arm.x - s * arm.y, s * arm.x + c * arm.y, arm.z));
    return camera;
}
