#include "formats/import/blob.h"

enum { LEAST_VOXELS = 12, SETTLING_ROUNDS = 4, BY_COLOR = 3, WAYS_TO_SPLIT };

static const double wrong_color_misfit = 5;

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

/* The centre, axes and deviations. */
static cc_blob measure(cc_voxel *voxels, size_t count)
{
    cc_blob blob = {.voxels = voxels, .count = count, .frame = CC_IDENTITY};
    double share = 1 / (double)count;
    for (size_t i = 0; i < count; i++)
        blob.frame.origin = cc_add_scaled(blob.frame.origin, voxels[i].at, share);
    cc_affine spread = cc_affine_scaling(cc_scale(cc_vec_of(1, 1, 1), 1.0 / 12)); /* that of one cell */
    for (size_t i = 0; i < count; i++) {
        cc_vec offset = cc_sub(voxels[i].at, blob.frame.origin);
        for (int j = 0; j < 3; j++)
            spread.axis[j] = cc_add_scaled(spread.axis[j], offset, offset.at[j] * share);
    }
    cc_vec axes[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, deviations;
    diagonalise(&spread, axes);
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        deviations.at[i] = sqrt(cc_dot(axes[i], cc_affine_direction(&spread, axes[i])));
        longest = deviations.at[i] > deviations.at[longest] ? i : longest;
    }
    for (int i = 0; i < 3; i++) {
        blob.frame.axis[i] = axes[(longest + 1 + i) % 3];
        blob.deviations.at[i] = deviations.at[(longest + 1 + i) % 3];
    }
    return blob;
}

static cc_vec local_point(const cc_blob *blob, const cc_voxel *voxel)
{
    return cc_affine_gradient(&blob->frame, cc_sub(voxel->at, blob->frame.origin));
}

static cc_vec divided(cc_vec a, cc_vec by)
{
    return cc_vec_of(a.x / by.x, a.y / by.y, a.z / by.z);
}

/* Distances are estimated from the value and gradient of the shape's equation. */
static double shape_misfit(const cc_blob *blob)
{
    double sum = 0;
    for (size_t i = 0; i < blob->count; i++) {
        if (!blob->voxels[i].is_surface)
            continue;
        cc_vec at = local_point(blob, &blob->voxels[i]);
        at.z -= cc_clamp(at.z, -blob->half_height, blob->half_height);
        cc_vec scaled = divided(at, blob->radii);
        double level = cc_length(scaled), slope = cc_length(divided(scaled, blob->radii));
        double distance = slope > 0 ? level * (level - 1) / slope + 0.5 : 0; /* skin is at a cell's centre */
        sum += distance * distance;
    }
    return sum;
}

cc_blob cc_blob_fit(cc_voxel *voxels, size_t count)
{
    /* A solid ellipsoid's radii are sqrt(5) deviations. A rod's are 2, and its half length sqrt(3); a
     * capsule goes further, so that its round ends overlap those of its neighbours. */
    cc_blob ellipsoid = measure(voxels, count), capsule = ellipsoid;
    cc_vec deviations = ellipsoid.deviations;
    ellipsoid.radii = cc_scale(deviations, sqrt(5));
    ellipsoid.radii.z *= 1.08;
    ellipsoid.misfit = shape_misfit(&ellipsoid);
    capsule.radii = cc_scale(cc_vec_of(deviations.x, deviations.y, cc_max(deviations.x, deviations.y)), 2);
    capsule.half_height = sqrt(3) * deviations.z - 0.4 * capsule.radii.z;
    capsule.misfit = shape_misfit(&capsule);
    cc_blob best = capsule.misfit < 1.3 * ellipsoid.misfit ? capsule : ellipsoid;
    size_t votes[CC_MOST_COLORS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        votes[voxels[i].color] += voxels[i].is_surface;
        total += voxels[i].is_surface;
    }
    best.color = voxels[0].color;
    for (int i = 0; i < CC_MOST_COLORS; i++)
        best.color = votes[i] > votes[best.color] ? i : best.color;
    best.misfit += wrong_color_misfit * (double)(total - votes[best.color]);
    return best;
}

/* The square of how far out the voxel lies, in deviations. */
static double remoteness(const cc_blob *blob, const cc_voxel *voxel)
{
    cc_vec scaled = divided(local_point(blob, voxel), blob->deviations);
    return cc_dot(scaled, scaled);
}

static double log_density(const cc_blob *blob)
{
    return log((double)blob->count / (blob->deviations.x * blob->deviations.y * blob->deviations.z));
}

/* Moves the first half's voxels to the front and counts them. With `halves`, each voxel goes to the one
 * that is likelier to hold it, taking each as a normal distribution. */
static size_t partition(const cc_blob *blob, int way, const cc_blob *halves)
{
    double lead = halves ? 2 * (log_density(&halves[0]) - log_density(&halves[1])) : 0;
    size_t count = 0;
    for (size_t i = 0; i < blob->count; i++) {
        cc_voxel voxel = blob->voxels[i];
        bool is_first = halves ? remoteness(&halves[0], &voxel) - remoteness(&halves[1], &voxel) < lead
                        : way == BY_COLOR ? voxel.color == blob->color
                                          : local_point(blob, &voxel).at[way] < 0;
        if (is_first) {
            blob->voxels[i] = blob->voxels[count];
            blob->voxels[count++] = voxel;
        }
    }
    return count;
}

static bool split_by(const cc_blob *blob, int way, cc_blob halves[2])
{
    int rounds = way == BY_COLOR ? 1 : SETTLING_ROUNDS;
    for (int round = 0; round <= rounds; round++) {
        size_t count = partition(blob, way, round ? halves : NULL);
        if (count < LEAST_VOXELS || blob->count - count < LEAST_VOXELS)
            return false;
        cc_blob (*describe)(cc_voxel *, size_t) = round == rounds ? cc_blob_fit : measure;
        halves[0] = describe(blob->voxels, count);
        halves[1] = describe(blob->voxels + count, blob->count - count);
    }
    return true;
}

bool cc_blob_split(const cc_blob *blob, cc_blob halves[2])
{
    int best = -1;
    double least = INFINITY;
    for (int way = 0; way < WAYS_TO_SPLIT; way++)
        if (split_by(blob, way, halves) && halves[0].misfit + halves[1].misfit < least) {
            least = halves[0].misfit + halves[1].misfit;
            best = way;
        }
    return best >= 0 && split_by(blob, best, halves);
}
