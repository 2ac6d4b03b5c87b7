/* How files spell a rotation: as three degrees, or as a quaternion of any length. */
#ifndef CC_FORMATS_ROTATION_H
#define CC_FORMATS_ROTATION_H

#include "world/clip.h"

typedef struct cc_spelling {
    cc_value4 numbers;
    uint32_t count; /* 3 or 4 */
} cc_spelling;

/* False for the zero quaternion. One that is already of unit length is kept bit for bit. */
bool cc_rotation_read(cc_spelling spelling, cc_value4 *rotation);

/* A spelling that reads back as exactly this unit quaternion, and a short one if any is found. */
cc_spelling cc_rotation_spell(cc_value4 rotation);

#endif
