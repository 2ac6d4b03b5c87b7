/* Keyframed motion, as its author wrote it, and its value at a time. docs/animation.md gives the rules. */
#ifndef CC_WORLD_CLIP_H
#define CC_WORLD_CLIP_H

#include <stddef.h>
#include <stdint.h>

#include "geometry/vector.h"

typedef enum cc_channel { CC_TRANSLATION, CC_ROTATION, CC_SCALE, CC_CHANNELS } cc_channel;
typedef enum cc_interpolation { CC_LINEAR, CC_STEPWISE, CC_CUBIC } cc_interpolation;

/* A rotation is a unit quaternion x, y, z, w. The other channels leave the fourth number 0. */
typedef struct cc_value4 {
    double at[4];
} cc_value4;

/* A local transform: scale, then rotation, then translation. */
typedef struct cc_steps {
    cc_value4 of[CC_CHANNELS];
} cc_steps;

/* One channel of the frames that `target` names: a name, or the end of a path of names joined by "/". */
typedef struct cc_track {
    const char *target;
    cc_channel channel;
    cc_interpolation interpolation;
    size_t key_count;    /* at least 1 */
    const double *times; /* seconds, never decreasing */
    const cc_value4 *values;
    const cc_value4 *tangents; /* for CC_CUBIC, in and out of each key, per second; NULL to derive them */
} cc_track;

typedef struct cc_clip {
    const char *name;
    double duration; /* 0 for a clip that is one pose */
    const cc_track *tracks;
    size_t track_count;
} cc_clip;

/* At world time t the clip is at `offset` + `speed` * (t - `start`). */
typedef struct cc_playing {
    uint32_t clip;
    bool loops;
    double speed, offset, start;
} cc_playing;

/* Replaces one channel, whatever any clip says. */
typedef struct cc_override {
    const char *target;
    cc_channel channel;
    cc_value4 value;
} cc_override;

/* A node's `play` and `pose`, which act on it and on all below it, through uses too. */
typedef struct cc_act {
    bool has_play, has_from;
    cc_playing play, from;
    double
        fade_seconds; /* from play.start, during which `from`, or else the rest pose, gives way to `play` */
    const cc_override *overrides;
    size_t override_count;
} cc_act;

/* Before the first key and after the last, a track holds their values. */
cc_value4 cc_track_at(const cc_track *track, double seconds);

/* The time within the clip. */
double cc_playing_seconds(const cc_playing *playing, double duration, double world_seconds);

/* Rotations take the shorter way round, at a steady rate. */
cc_value4 cc_channel_mix(cc_channel channel, cc_value4 from, cc_value4 to, double share);

/* About fixed x, then y, then z. */
cc_value4 cc_rotation_of_degrees(cc_vec degrees);

cc_affine cc_affine_of_steps(const cc_steps *steps);

/* The nearest steps to a map that is invertible; exact unless it shears. */
cc_steps cc_steps_of_affine(const cc_affine *map);

#endif
