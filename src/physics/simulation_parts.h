/* Private to the simulation's files. */
#ifndef CC_PHYSICS_SIMULATION_PARTS_H
#define CC_PHYSICS_SIMULATION_PARTS_H

#include "physics/dynamics.h"
#include "physics/mass.h"
#include "physics/simulation.h"
#include "physics/sweep.h"
#include "world/body.h"

/* Where a body's mover was at a time. */
typedef struct cc_footprint {
    double seconds;
    cc_value4 translation, rotation;
} cc_footprint;

/* All of a body that outlasts a snapshot. */
typedef struct cc_career {
    cc_rigid rigid;
    /* Before the last solve, which may have stopped it at a surface. */
    cc_vec earlier_centre, earlier_velocity, earlier_spin;
    cc_value4 earlier_rotation;
    bool is_awake, is_lost;
    uint64_t island;    /* shared by those that fell asleep together; 0 for one alone */
    cc_vec calm_centre; /* where it was when its latest spell of calm began */
    cc_value4 calm_rotation;
    double calm_seconds;
    uint64_t holder; /* 0 without one */
    cc_vec target;
    bool is_under_way; /* since the last step, so that a skip of the clock slows it and does not halt it */
    uint64_t steering, footprint_count;
    cc_footprint footprints[CC_KEPT_STEPS + 1]; /* a ring */
} cc_career;

/* One leaf of a body. */
typedef struct cc_member {
    cc_mount mount;       /* its parent has the mover's axes, at the centre of mass */
    cc_collider collider; /* where it is now */
    cc_box box;
    cc_vec cores[2];    /* in its shape's space: the middles of balls that are within its matter */
    double core_radius; /* in the world */
    int core_count;
} cc_member;

typedef struct cc_actor {
    const cc_body *body;
    uint64_t key; /* of all that makes it this body, in any snapshot */
    uint32_t mover;
    cc_member *members;
    uint32_t member_count;
    cc_vec centre_in_mover;
    double radius, thickness; /* from its centre to its furthest point; half the width of its thinnest leaf */
    double swing;             /* the most that its surface moves outwards as it turns by a radian */
    double slop;              /* gaps and depths within this count as touching */
    cc_box box;
    uint32_t link, slot; /* in a substep: towards the head of its island, and its place there */
    uint32_t first_neighbour, end_neighbour; /* in a substep: its stretch of the simulation's `neighbours` */
    uint32_t touch_count;                    /* in a substep, with other bodies */
    bool is_sunk;                            /* in a substep: it is deep in a leaf */
    bool has_moved;                          /* in this step */
    cc_career now;
} cc_actor;

/* A layer of the snapshot. */
typedef struct cc_troupe {
    cc_layer layer;
    size_t first_actor, actor_count;
    cc_scene *steered; /* NULL until it is asked for */
    uint64_t steering; /* the greatest of its bodies', when that was made */
} cc_troupe;

/* What a snapshot brings. */
typedef struct cc_roster {
    cc_arena arena;
    const cc_scene *scene;
    cc_troupe *troupes;
    cc_actor *actors;
    size_t troupe_count, actor_count;
    cc_map index_of_key;
    cc_scene *scenery; /* the scene with its bodies hidden */
    bool has_clips;
    cc_vec up, middle;
    double gravity, deepest, furthest; /* the last two say when a body has left, from `middle` */
} cc_roster;

/* One body's stretch along the axis that the broad phase sorts by. */
typedef struct cc_stretch {
    cc_box box; /* with its axes turned, so that x is that one */
    uint32_t actor;
    bool is_awake;
} cc_stretch;

struct cc_simulation {
    cc_roster roster;
    cc_prober *prober;
    cc_dynamics *dynamics;
    cc_scales scales;
    double seconds;
    uint64_t serial; /* grows with each substep, and with each island that falls asleep */
    uint64_t serial_before_step;
    bool never_sleeps, has_failed;
    CC_LIST(cc_pusher) pushers;
    CC_LIST(cc_collision) collisions;
    cc_map hits, earlier_hits; /* the pairs that struck in this substep, and in the last */
    cc_map reported;           /* the pairs among `collisions` */

    cc_scene *posed[3];      /* the scenery a step ago, at the start of this step, and at its end */
    double substep, elapsed; /* seconds: of a substep, and of this step so far */
    CC_LIST(cc_stretch) stretches;
    CC_LIST(cc_constraint) constraints; /* between actors, by their indices */
    CC_LIST(uint64_t) neighbours;       /* leaves of the scenery that bodies have constraints with */
    CC_LIST(cc_constraint) sorted;      /* the same by island, and by places there */
    CC_LIST(cc_rigid *) rigids;
    CC_LIST(struct cc_gathering) gatherings;
};

static inline cc_affine cc_turn_of(cc_value4 rotation, cc_vec origin)
{
    return cc_affine_of_steps(&(cc_steps){{{{origin.x, origin.y, origin.z}}, rotation, {{1, 1, 1}}}});
}

static inline cc_vec cc_spin_capped(cc_vec spin)
{
    const double fastest = 400; /* radians a second */
    return cc_length(spin) > fastest ? cc_scale(cc_unit(spin), fastest) : spin;
}

static inline bool cc_boxes_are_within(const cc_box *a, const cc_box *b, double margin)
{
    bool are_near = true;
    for (int i = 0; i < 3; i++)
        are_near &= (a->low.at[i] - margin <= b->high.at[i]) & (b->low.at[i] - margin <= a->high.at[i]);
    return are_near;
}

/* simulation.c */
void cc_forget_poses(cc_simulation *simulation);

/* roster.c */
void cc_roster_free(cc_roster *roster);
void cc_actor_place(cc_actor *actor); /* brings its members and its box to where its rigid is */
void cc_actor_wake(cc_roster *roster, cc_actor *actor); /* with its island, unless it is lost */

/* encounters.c: wakes the bodies that are disturbed, and lists the constraints of all that are awake. */
void cc_find_constraints(cc_simulation *simulation);
/* Whether a pusher is about to touch the body. */
bool cc_pusher_is_near(const cc_simulation *simulation, const cc_pusher *pusher, const cc_actor *actor);

/* response.c: turns the touches of a body with one thing into constraints and collisions. */
typedef struct cc_encounter {
    cc_actor *first, *second;  /* the second is NULL for a leaf or a pusher */
    const cc_found_leaf *leaf; /* or NULL */
    const cc_pusher *pusher;   /* or NULL */
} cc_encounter;

void cc_respond(cc_simulation *simulation, const cc_encounter *encounter, const cc_touch *touches, int count);

/* islands.c: moves the awake bodies through a substep, and lets calm islands sleep. */
void cc_advance_islands(cc_simulation *simulation);

/* flight.c: stops a body that has just moved fast at the first leaf in its way. */
void cc_limit_flight(cc_simulation *simulation, cc_actor *actor);

void cc_member_find_core(cc_member *member, double thickness);

/* steering.c: notes where a body is at a time, unless it has a note as late. */
void cc_actor_leave_footprint(cc_actor *actor, double seconds);
void cc_actor_forget_footprint(cc_actor *actor, double seconds); /* its latest, if that is as late */

#endif
