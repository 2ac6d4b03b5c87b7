#include "mesh/simple.h"

/* The sum is in a fixed order of corners, so two faces get the same bits along their shared edge. */
static uint32_t geodesic_vertex(cc_mesh *mesh, const cc_vec corner[3], int frequency, int i, int j)
{
    cc_vec point = cc_unit(
        cc_add_scaled(cc_add_scaled(cc_scale(corner[0], frequency - i - j), corner[1], i), corner[2], j));
    return cc_mesh_share_vertex(mesh, point, point);
}

static void add_geodesic_face(cc_mesh *mesh, const cc_vec corner[3], int frequency)
{
    bool is_outward = cc_dot(corner[0], cc_cross(corner[1], corner[2])) > 0;
    for (int j = 0; j < frequency; j++) {
        for (int i = 0; i + j < frequency; i++) {
            uint32_t here = geodesic_vertex(mesh, corner, frequency, i, j);
            uint32_t next[2] = {geodesic_vertex(mesh, corner, frequency, i + 1, j),
                                geodesic_vertex(mesh, corner, frequency, i, j + 1)};
            cc_mesh_add_triangle(mesh, here, next[!is_outward], next[is_outward]);
            if (i + j + 1 < frequency)
                cc_mesh_add_triangle(mesh, geodesic_vertex(mesh, corner, frequency, i + 1, j + 1),
                                     next[is_outward], next[!is_outward]);
        }
    }
}

void cc_mesh_ball(cc_mesh *mesh, int frequency)
{
    /* Both solids' corners are cyclic shifts of (0, +-1, +-long), and a face is three that are one edge
     * apart. */
    double longer = frequency ? (1 + sqrt(5)) / 2 : 0, edge = frequency ? 2 : M_SQRT2;
    int count = frequency ? 12 : 6;
    cc_vec corners[12] = {{{0}}};
    for (int i = 0; i < count; i++) {
        corners[i].at[(i + 1) % 3] = i / 3 % 2 ? -1 : 1;
        corners[i].at[(i + 2) % 3] = i / 6 ? -longer : longer;
    }
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++)
            for (int c = b + 1; c < count; c++)
                if (cc_distance(corners[a], corners[b]) + cc_distance(corners[b], corners[c]) +
                        cc_distance(corners[c], corners[a]) <
                    3.01 * edge)
                    add_geodesic_face(mesh, (const cc_vec[3]){corners[a], corners[b], corners[c]},
                                      frequency ? frequency : 1);
}

double cc_ball_error(int frequency)
{
    /* The widest triangle is the one in the middle of a face: its corners are 0.7639 / frequency
     * from its centre for each unit of that centre's distance from the sphere's. */
    double spread = frequency ? 0.7640 / frequency : M_SQRT2;
    return 1 - 1 / sqrt(1 + spread * spread);
}

void cc_mesh_tube(cc_mesh *mesh, const double end_radii[2], int sides)
{
    uint32_t first = (uint32_t)mesh->points.count;
    for (int i = 0; i < sides; i++) {
        for (int end = 0; end < 2; end++) {
            double angle = 2 * M_PI * (i + (end_radii[end] == 0 ? 0.5 : 0)) / sides;
            cc_mesh_add_vertex(mesh,
                               cc_vec_of(end_radii[end] * cos(angle), end_radii[end] * sin(angle), end - 0.5),
                               cc_unit(cc_vec_of(cos(angle), sin(angle), end_radii[0] - end_radii[1])));
        }
        uint32_t here = first + 2 * (uint32_t)i, next = first + 2 * (uint32_t)((i + 1) % sides);
        if (end_radii[0] > 0)
            cc_mesh_add_triangle(mesh, here, next, here + 1);
        if (end_radii[1] > 0)
            cc_mesh_add_triangle(mesh, end_radii[0] > 0 ? next : here, next + 1, here + 1);
    }
}

double cc_tube_error(int sides)
{
    return 1 - cos(M_PI / sides);
}

void cc_mesh_cluster(cc_mesh *mesh, const cc_cluster *cluster)
{
    for (uint32_t i = 0; i < cluster->triangle_count; i++) {
        const cc_vec *corner = &cluster->points[3 * i];
        cc_vec flat = cc_unit(cc_cross(cc_sub(corner[1], corner[0]), cc_sub(corner[2], corner[0])));
        /* Rounded, so that the triangles of one polygon share their corners. */
        for (int axis = 0; axis < 3; axis++)
            flat.at[axis] = round(flat.at[axis] * 0x1p14) * 0x1p-14;
        uint32_t index[3];
        for (int j = 0; j < 3; j++) {
            bool is_smooth = cluster->normals && cc_largest(cluster->normals[3 * i + j]) > 0;
            index[j] = cc_mesh_share_vertex(mesh, corner[j],
                                            is_smooth ? cluster->normals[3 * i + j] : cc_unit(flat));
        }
        cc_mesh_add_triangle(mesh, index[0], index[1], index[2]);
    }
}
