/* Makes a whole view coarser when its patches would not fit the budget. One number, the pressure, says by how
 * much: 0 is not at all, the edge of view gives way from 1 up, and the gaze from 2. */
#ifndef CC_SAMPLE_COARSENESS_H
#define CC_SAMPLE_COARSENESS_H

#include "sample/patches.h"

/* What a sighting's tolerance is multiplied by. */
static inline double cc_coarseness_at(double pressure, const cc_sighting *seen)
{
    return cc_max(1, pressure * (255 + seen->off_gaze) / 510);
}

/* The pressure for a finished pass. It rises as soon as the view would not fit, but falls only when there is
 * room to spare. It is judged from the scene and not from what is held, so its effects cannot make it swing.
 */
double cc_pressure_for(const cc_patches *patches, const cc_pass *pass);

#endif
