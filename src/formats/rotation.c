#include "formats/rotation.h"

#include <float.h>

enum { MOST_QUATERNION_PLACES = 9 };

static const double STEPS_PER_DEGREE = 1e6;

static int largest_of(cc_value4 q)
{
    int largest = 0;
    for (int i = 1; i < 4; i++)
        largest = fabs(q.at[i]) > fabs(q.at[largest]) ? i : largest;
    return largest;
}

static double length_of(cc_value4 q)
{
    return sqrt(q.at[0] * q.at[0] + q.at[1] * q.at[1] + q.at[2] * q.at[2] + q.at[3] * q.at[3]);
}

static cc_value4 divided(cc_value4 q, double by)
{
    for (int i = 0; i < 4; i++)
        q.at[i] /= by;
    return q;
}

bool cc_rotation_read(cc_spelling spelling, cc_value4 *rotation)
{
    cc_value4 q = spelling.numbers;
    if (spelling.count == 3)
        q = cc_rotation_of_degrees(cc_vec_of(q.at[0], q.at[1], q.at[2]));
    double largest = fabs(q.at[largest_of(q)]);
    if (largest == 0)
        return false;
    if (fabs(length_of(q) - 1) > 8 * DBL_EPSILON) {
        q = divided(q, largest); /* so that no square overflows or vanishes */
        q = divided(q, length_of(q));
    }
    *rotation = q;
    return true;
}

static bool reads_as(cc_spelling spelling, cc_value4 rotation)
{
    cc_value4 q;
    return cc_rotation_read(spelling, &q) && q.at[0] == rotation.at[0] && q.at[1] == rotation.at[1] &&
           q.at[2] == rotation.at[2] && q.at[3] == rotation.at[3];
}

/* Tries the angles, in radians, as round numbers of degrees: as they are, and a turn either way. */
static bool spell_angles(cc_vec radians, cc_value4 rotation, cc_spelling *spelling)
{
    cc_vec steps = cc_scale(radians, STEPS_PER_DEGREE / cc_radians(1));
    for (int i = 0; i < 3; i++)
        if (fabs(steps.at[i] - round(steps.at[i])) > 1e-3)
            return false;
    static const double turns[3] = {0, 360, -360};
    for (int choice = 0; choice < 27; choice++) {
        *spelling = (cc_spelling){.count = 3};
        for (int i = 0, rest = choice; i < 3; i++, rest /= 3)
            spelling->numbers.at[i] =
                (round(steps.at[i]) + turns[rest % 3] * STEPS_PER_DEGREE) / STEPS_PER_DEGREE;
        if (reads_as(*spelling, rotation))
            return true;
    }
    return false;
}

/* Two triples give each rotation. With a quarter turn about y any number do, and x or z is taken as 0. */
static bool spell_degrees(cc_value4 rotation, cc_spelling *spelling)
{
    cc_affine map =
        cc_affine_of_steps(&(cc_steps){.of = {[CC_ROTATION] = rotation, [CC_SCALE] = {{1, 1, 1}}}});
    const cc_vec *axis = map.axis;
    double x = atan2(axis[1].z, axis[2].z), y = atan2(-axis[0].z, hypot(axis[0].x, axis[0].y)),
           z = atan2(axis[0].y, axis[0].x);
    if (fabs(axis[0].z) > 1 - 1e-14)
        return spell_angles(cc_vec_of(atan2(-axis[2].y, axis[1].y), y, 0), rotation, spelling) ||
               spell_angles(cc_vec_of(0, y, atan2(-axis[1].x, axis[1].y)), rotation, spelling);
    return spell_angles(cc_vec_of(x, y, z), rotation, spelling) ||
           spell_angles(cc_vec_of(x - copysign(M_PI, x), copysign(M_PI, y) - y, z - copysign(M_PI, z)),
                        rotation, spelling);
}

/* Normalising a rounded quaternion moves its largest number by at most one in the last place. */
static bool spell_rounded(cc_value4 rotation, double power, cc_spelling *spelling)
{
    static const double nudges[3] = {0, 1, -1};
    double largest = fabs(rotation.at[largest_of(rotation)]);
    *spelling = (cc_spelling){.count = 4};
    for (int nudge = 0; nudge < 3; nudge++) {
        double factor = (round(largest * power) + nudges[nudge]) / largest;
        for (int i = 0; i < 4; i++)
            spelling->numbers.at[i] = round(rotation.at[i] * factor) / power + 0.0; /* never -0 */
        if (reads_as(*spelling, rotation))
            return true;
    }
    return false;
}

cc_spelling cc_rotation_spell(cc_value4 rotation)
{
    cc_spelling spelling;
    if (spell_degrees(rotation, &spelling))
        return spelling;
    double power = 1;
    for (int places = 0; places <= MOST_QUATERNION_PLACES; places++) {
        if (spell_rounded(rotation, power, &spelling))
            return spelling;
        power *= 10;
    }
    return (cc_spelling){rotation, 4};
}
