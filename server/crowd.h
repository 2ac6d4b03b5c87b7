/* Everyone who has a figure, and which of them each viewer sees. For the loop thread. */
#ifndef CC_SERVER_CROWD_H
#define CC_SERVER_CROWD_H

#include <uv.h>

#include "nearest.h"
#include "proto/encode.h"
#include "world/figure.h"
#include "world/layers.h"

/* Its owner sets `id`, `name` and `sight`, and zeroes the rest. */
typedef struct cc_person {
    uint64_t id;
    char name[CC_WIRE_MAX_NAME_BYTES + 1];
    struct cc_sight *sight; /* NULL for a guest, whom another replica serves */
    bool has_camera;
    cc_camera camera;
    bool is_announced, has_unannounced_move; /* for whoever tells other replicas */

    size_t slot;
    bool has_stride, has_changed; /* the second is about its stride, in this round */
    bool is_seen, is_stale;       /* by anyone in this round; its layer is behind its stride */
    cc_stride stride;
    double walked_seconds;
    cc_layer layer; /* it has a scene only while someone sees it */
} cc_person;

typedef struct cc_sight {
    void (*on_change)(void *context); /* it must not make anyone leave */
    void *context;
    cc_person *shown[CC_MOST_NEAREST];
    size_t shown_count;
} cc_sight;

typedef CC_LIST(cc_person *) cc_people;

typedef struct cc_crowd {
    const double *epoch_seconds; /* the steady clock's time when the world's was 0 */
    cc_scene *figure;            /* NULL with avatars off */
    cc_people viewers, guests;
    void (*on_leave)(void *context, const cc_person *viewer); /* may be NULL */
    void *context;
    uint64_t next_leaf;
    cc_spot_tree tree;
    uv_timer_t round; /* runs only while figures have somewhere to go */
} cc_crowd;

/* Close it, let the loop run out, and free it once everyone has left. */
void cc_crowd_init(cc_crowd *crowd, uv_loop_t *loop, const double *epoch_seconds);
void cc_crowd_close(cc_crowd *crowd);
void cc_crowd_free(cc_crowd *crowd);

/* Takes over `figure`, which may be NULL. */
void cc_crowd_set_figure(cc_crowd *crowd, cc_scene *figure);

/* A person keeps its address until it has left. False when memory runs out. */
bool cc_crowd_join(cc_crowd *crowd, cc_person *person);
void cc_crowd_move(cc_crowd *crowd, cc_person *person, const cc_camera *camera);
void cc_crowd_leave(cc_crowd *crowd, cc_person *person);

bool cc_crowd_write_labels(const cc_crowd *crowd, const cc_sight *sight, cc_wire_buffer *out);

#endif
