#include "sample/coarseness.h"

enum { SAMPLES = 192 };

static const double pressure_step = 1.189207115002721; /* four to a doubling */
/* The part of the budget that a view must fit in for the pressure to fall. */
static const double spare_share = 0.7;
/* A moving camera also needs what it has just passed and is about to reach, and the specks between its rays.
 */
static const double moving_weight = 1.5, moving_speck_weight = 4;

typedef struct sample {
    cc_leaf leaf;
    const cc_sighting *seen;
    double weight; /* how many leaves it stands for */
} sample;

typedef struct census {
    const cc_patches *patches;
    sample samples[SAMPLES + 1];
    size_t count;
} census;

/* Even steps through the sightings, half by their number and half by their area, so that neither a crowd of
 * specks nor one large shape is missed. */
static void take_census(census *found, const cc_pass *pass)
{
    const cc_patches *patches = found->patches;
    double count = (double)pass->sightings.count, area = 1e-9, reached = 0.5;
    for (size_t i = 0; i < pass->sightings.count; i++)
        area += pass->sightings.items[i].area;
    for (size_t i = 0; i < pass->sightings.count && found->count <= SAMPLES; i++) {
        const cc_sighting *seen = &pass->sightings.items[i];
        double chance = cc_min(1, 0.5 * SAMPLES * (1 / count + seen->area / area));
        if ((reached += chance) < 1)
            continue;
        reached -= 1;
        double weight = !cc_patches_are_moving(patches) ? 1
                        : seen->is_speck                ? moving_speck_weight
                                                        : moving_weight;
        sample taken = {cc_scene_leaf(patches->scene, seen->leaf), seen, weight / chance};
        if (taken.leaf.shape->kind != CC_SHAPE_MODEL && cc_leaf_error_scale(&taken.leaf) > 0)
            found->samples[found->count++] = taken;
    }
}

static double demand_at(const census *found, double pressure)
{
    double triangles = 0;
    for (size_t i = 0; i < found->count; i++) {
        const sample *one = &found->samples[i];
        triangles += one->weight * cc_leaf_triangles(&one->leaf, cc_coarseness_at(pressure, one->seen) *
                                                                     one->seen->tolerance);
    }
    return triangles;
}

/* Beyond this a view mesh would show the shapes better. */
static double most_pressure(const cc_patches *patches)
{
    const cc_lens *lens = &patches->sight.lens;
    double spacing = sqrt((double)lens->width * lens->height / patches->share);
    return patches->has_stand_in ? cc_max(4, 4 * spacing / patches->sight.pixels) : 256;
}

/* The least at which the view fits, or past which little more is saved. */
static double least_pressure(const census *found, double share)
{
    double most = most_pressure(found->patches), pressure = 1;
    if (demand_at(found, 0) <= share * found->patches->share)
        return 0;
    double room = cc_max(share * found->patches->share, (1 + 0.1 * share * share) * demand_at(found, most));
    while (pressure < most && demand_at(found, pressure) > room)
        pressure *= pressure_step;
    return pressure;
}

double cc_pressure_for(const cc_patches *patches, const cc_pass *pass)
{
    census found = {.patches = patches};
    take_census(&found, pass);
    double needed = least_pressure(&found, 1);
    return needed >= patches->pressure ? needed
                                       : cc_min(patches->pressure, least_pressure(&found, spare_share));
}
