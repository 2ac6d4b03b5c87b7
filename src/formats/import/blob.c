#include "formats/import/blob.h"

enum { PROBES = 400, ROUNDS = 14, MOVES = 9 };

/* What a cell within the shape is worth, beside 1 for a member. */
static const double worth_outside = -0.8, worth_of_other_color = -0.3, worth_of_others = -0.02;

typedef struct fitter {
    const cc_voxels *solid;
    uint32_t group;
    cc_vec in_ball[PROBES], in_rod[PROBES]; /* evenly spread, within a radius of 1 */
} fitter;

/* Jacobi's method: turns pairs of axes until the symmetric matrix has nothing off its diagonal. */
static void diagonalise(const cc_affine *matrix, cc_vec axes[3])
{
    for (int turn = 0; turn < 18; turn++) {
        cc_vec *a = &axes[turn % 3], *b = &axes[(turn + 1) % 3];
        cc_vec image_a = cc_affine_direction(matrix, *a), image_b = cc_affine_direction(matrix, *b);
        double angle = atan2(2 * cc_dot(*a, image_b), cc_dot(*a, image_a) - cc_dot(*b, image_b)) / 2;
        angle = remainder(angle, M_PI / 2);
        cc_vec turned = cc_add_scaled(cc_scale(*a, cos(angle)), *b, sin(angle));
        *b = cc_add_scaled(cc_scale(*b, cos(angle)), *a, -sin(angle));
        *a = turned;
    }
}

/* The ellipsoid with the voxels' own centre and second moments, longest along z. */
static cc_blob first_guess(cc_voxel *const *voxels, size_t count)
{
    cc_blob blob = {.bone = voxels[0]->bone, .color = voxels[0]->color};
    double share = 1 / (double)count;
    size_t votes[CC_MOST_COLORS] = {0};
    for (size_t i = 0; i < count; i++) {
        blob.frame.origin = cc_add_scaled(blob.frame.origin, voxels[i]->at, share);
        if ((votes[voxels[i]->color] += voxels[i]->is_surface) > votes[blob.color])
            blob.color = voxels[i]->color;
    }
    cc_affine spread = cc_affine_scaling(cc_scale(cc_vec_of(1, 1, 1), 1.0 / 12)); /* that of one cell */
    for (size_t i = 0; i < count; i++) {
        cc_vec offset = cc_sub(voxels[i]->at, blob.frame.origin);
        for (int j = 0; j < 3; j++)
            spread.axis[j] = cc_add_scaled(spread.axis[j], offset, offset.at[j] * share);
    }
    cc_vec axes[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, radii;
    diagonalise(&spread, axes);
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        radii.at[i] = sqrt(5 * cc_dot(axes[i], cc_affine_direction(&spread, axes[i])));
        longest = radii.at[i] > radii.at[longest] ? i : longest;
    }
    for (int i = 0; i < 3; i++) {
        blob.frame.axis[i] = axes[(longest + 1 + i) % 3];
        blob.radii.at[i] = radii.at[(longest + 1 + i) % 3];
    }
    return blob;
}

/* Roberts's additive sequence, in pairs of opposite points so that it favours no side. */
static void spread_probes(fitter *job)
{
    const cc_vec step = {{0.8191725134, 0.6710436067, 0.5497004779}};
    for (int n = 1, balls = 0, rods = 0; balls < PROBES; n++) {
        cc_vec at;
        for (int i = 0; i < 3; i++)
            at.at[i] = 2 * fmod(0.5 + n * step.at[i], 1) - 1;
        for (int sign = -1; sign <= 1; sign += 2) {
            if (cc_dot(at, at) < 1)
                job->in_ball[balls++] = cc_scale(at, sign);
            if (at.x * at.x + at.y * at.y < 1 && rods < PROBES)
                job->in_rod[rods++] = cc_scale(at, sign);
        }
    }
}

/* The mean worth of the probes, once stretched by `radii` and moved away from z = 0 by `gap`. */
static double mean_worth(const fitter *job, const cc_blob *blob, const cc_vec *probes, cc_vec radii,
                         double gap)
{
    double sum = 0;
    for (int i = 0; i < PROBES; i++) {
        cc_vec at = {{probes[i].x * radii.x, probes[i].y * radii.y,
                      probes[i].z * radii.z + copysign(gap, probes[i].z)}};
        const cc_voxel *voxel = cc_voxel_at(job->solid, cc_affine_point(&blob->frame, at));
        sum += !voxel                                             ? worth_outside
               : voxel->group == job->group                       ? 1
               : voxel->is_surface && voxel->color != blob->color ? worth_of_other_color
                                                                  : worth_of_others;
    }
    return sum / PROBES;
}

static double worth_of(const fitter *job, const cc_blob *blob)
{
    cc_vec radii = blob->radii, rod = {{radii.x, radii.y, blob->half_height}};
    double worth = 4.0 / 3 * radii.z * mean_worth(job, blob, job->in_ball, radii, rod.z);
    if (rod.z > 0)
        worth += 2 * rod.z * mean_worth(job, blob, job->in_rod, rod, 0);
    return worth * radii.x * radii.y;
}

/* Moves 0 to 2 stretch the shape along an axis, 3 to 5 shift it, and 6 to 8 turn it. */
static cc_blob moved(cc_blob blob, int move, double by)
{
    int axis = move % 3;
    cc_vec *axes = blob.frame.axis, *a = &axes[(axis + 1) % 3], *b = &axes[(axis + 2) % 3];
    double reach = blob.radii.at[axis] + (axis == 2 ? blob.half_height : 0);
    if (move == 2 && blob.half_height > 0) {
        blob.half_height = cc_max(blob.half_height + by * reach, 1);
    } else if (move < 3) {
        blob.radii.at[axis] = cc_max(reach * (1 + by), 1);
    } else if (move < 6) {
        blob.frame.origin = cc_add_scaled(blob.frame.origin, axes[axis], by * reach / 2);
    } else {
        cc_vec turned = cc_add_scaled(cc_scale(*a, cos(by)), *b, sin(by));
        *b = cc_add_scaled(cc_scale(*b, cos(by)), *a, -sin(by));
        *a = turned;
    }
    if (blob.half_height > 0)
        blob.radii.z = sqrt(blob.radii.x * blob.radii.y);
    return blob;
}

/* Climbs by ever smaller steps, and returns the worth reached. */
static double improve(const fitter *job, cc_blob *blob)
{
    double best = worth_of(job, blob), step = 0.3;
    for (int round = 0; round < ROUNDS; round++) {
        for (int trial = 0; trial < 2 * MOVES; trial++) {
            cc_blob other = moved(*blob, trial / 2, trial % 2 ? -step : step);
            double worth = worth_of(job, &other);
            if (worth > best) {
                best = worth;
                *blob = other;
            }
        }
        step *= 0.84;
    }
    return best;
}

cc_blob cc_blob_fit(const cc_voxels *solid, cc_voxel *const *members, size_t count)
{
    fitter job = {.solid = solid, .group = members[0]->group};
    spread_probes(&job);
    cc_blob ellipsoid = first_guess(members, count), capsule = ellipsoid;
    double thickness = sqrt(ellipsoid.radii.x * ellipsoid.radii.y), worth = improve(&job, &ellipsoid);
    capsule.half_height = 0.8 * (capsule.radii.z - thickness);
    if (capsule.half_height < 0.3 * thickness)
        return ellipsoid;
    capsule.radii = cc_scale(cc_vec_of(capsule.radii.x, capsule.radii.y, thickness), 0.9);
    return improve(&job, &capsule) > 1.02 * worth ? capsule : ellipsoid;
}

static cc_vec divided(cc_vec a, cc_vec by)
{
    return cc_vec_of(a.x / by.x, a.y / by.y, a.z / by.z);
}

/* From the value and the gradient of the shape's equation. */
double cc_blob_distance(const cc_blob *blob, cc_vec point)
{
    cc_vec at = cc_affine_gradient(&blob->frame, cc_sub(point, blob->frame.origin));
    at.z -= cc_clamp(at.z, -blob->half_height, blob->half_height);
    cc_vec scaled = divided(at, blob->radii);
    double level = cc_length(scaled), slope = cc_length(divided(scaled, blob->radii));
    return slope > 0 ? level * (level - 1) / slope : -1;
}
