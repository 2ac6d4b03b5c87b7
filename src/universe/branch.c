#include "universe/branch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "geometry/implied.h"

enum { MOST_TRIED = 8, FEWEST_TO_SORT = 24, BYTES_A_TERM = 4096 };

/* The cells that may still hold a branch's points, in order, and what is left of their formulas. */
typedef struct cc_sprout {
    cc_box box;
    uint32_t *cells;
    cc_term *terms; /* one formula after another; a CC_ALL of nothing is sure to hold */
    uint32_t cell_count, term_count;
} cc_sprout;

typedef struct position {
    double along;
    const cc_wall *wall; /* NULL if no plane lies there */
} position;

typedef struct tree {
    cc_branch root;
    pthread_mutex_t lock; /* held while it grows, and over all below */
    CC_LIST(cc_branch *) branches;
    int64_t room_bytes;
    bool has_refused; /* a branch, for want of room */
    cc_sprout trial;
    cc_truth *inside;
    uint32_t *open; /* the walls that the sprout in hand still names */
    uint32_t open_count;
    position *positions;
} tree;

typedef struct sorting_branch {
    cc_branch branch;
    cc_wall plane;
} sorting_branch;

static bool is_sure(const cc_term *formula)
{
    return formula->operation == CC_ALL && formula->value == 0;
}

/* Lists the walls that formulas name, and returns how many terms they have. Unless `takes_all`, it stops at
 * the first cell that is sure, since those after it matter only to overlaps. */
static uint32_t list_open(tree *t, const cc_sprout *sprout, bool takes_all)
{
    const cc_term *end = sprout->terms;
    while (end < sprout->terms + sprout->term_count && (takes_all || !is_sure(end)))
        end = cc_term_after(end);
    for (const cc_term *term = sprout->terms; term < end; term++)
        if (term->operation < CC_ALL)
            t->inside[term->value] = CC_NO;
    t->open_count = 0;
    for (const cc_term *term = sprout->terms; term < end; term++) {
        if (term->operation < CC_ALL && t->inside[term->value] == CC_NO) {
            t->inside[term->value] = CC_MAYBE;
            t->open[t->open_count++] = term->value;
        }
    }
    return (uint32_t)(end - sprout->terms);
}

static bool share_space(const cc_box *a, const cc_box *b)
{
    for (int i = 0; i < 3; i++)
        if (a->low.at[i] >= b->high.at[i] && a->low.at[i] < a->high.at[i])
            return false;
    for (int i = 0; i < 3; i++)
        if (b->low.at[i] >= a->high.at[i] && a->low.at[i] < a->high.at[i])
            return false;
    return true;
}

/* Prunes the cells among the first `term_count` terms into the tree's trial, given the open walls' sides. */
static void prune(const cc_universe *universe, tree *t, const cc_sprout *from, uint32_t term_count)
{
    cc_sprout *to = &t->trial;
    cc_term *end = to->terms;
    int sure_left = universe->is_strict ? 2 : 1;
    const uint32_t *cell = from->cells;
    to->cell_count = 0;
    for (const cc_term *formula = from->terms; formula < from->terms + term_count && sure_left;
         formula = cc_term_after(formula), cell++) {
        if (!share_space(&to->box, &universe->cells[*cell].bounds))
            continue;
        cc_truth truth = cc_term_prune(formula, t->inside, &end);
        if (truth == CC_YES) {
            *end++ = (cc_term){CC_ALL, 0};
            sure_left--;
        }
        if (truth != CC_NO)
            to->cells[to->cell_count++] = *cell;
    }
    to->term_count = (uint32_t)(end - to->terms);
}

static void try_side(const cc_universe *universe, tree *t, const cc_sprout *from, uint32_t term_count,
                     const cc_wall *wall, bool is_inside)
{
    cc_box box = cc_wall_tighten(wall, is_inside, &from->box);
    t->trial.box = cc_box_is_empty(&box) ? from->box : box;
    bool is_smaller =
        !cc_is_same(t->trial.box.low, from->box.low) || !cc_is_same(t->trial.box.high, from->box.high);
    for (uint32_t i = 0; i < t->open_count; i++) {
        const cc_wall *other = &universe->walls[t->open[i]];
        cc_truth side = is_smaller && other != wall ? cc_wall_side(other, &t->trial.box) : CC_MAYBE;
        t->inside[t->open[i]] = side == CC_MAYBE ? cc_wall_implied_side(wall, is_inside, other) : side;
    }
    prune(universe, t, from, term_count);
}

/* Squares favour a wall that halves the work over one that chips at it. */
static double cost_of(const cc_universe *universe, tree *t, const cc_sprout *from, uint32_t term_count,
                      const cc_wall *wall)
{
    double cost = 0;
    for (int side = 0; side < 2; side++) {
        try_side(universe, t, from, term_count, wall, side);
        cost += (double)t->trial.term_count * t->trial.term_count;
    }
    return (cost + 1) * (wall->kind == CC_WALL_PLANE ? 1 : wall->kind == CC_WALL_CURVED ? 1.1 : 1.5);
}

static int compare_positions(const void *first, const void *second)
{
    const position *a = first, *b = second;
    return (a->along > b->along) - (a->along < b->along);
}

/* The middle one of the open walls that have a place along an axis. False if none has. */
static bool find_median(const cc_universe *universe, tree *t, const cc_box *box, int axis, position *median)
{
    size_t count = 0;
    for (uint32_t i = 0; i < t->open_count; i++) {
        const cc_wall *wall = &universe->walls[t->open[i]];
        const cc_quadric *q = &wall->quadric;
        position at = {NAN, NULL};
        if (wall->kind != CC_WALL_PLANE) {
            /* Off centre, since walls are often symmetric about planes that others lie in. */
            cc_box inside = cc_wall_tighten(wall, true, box);
            at.along = inside.low.at[axis] + 0.537 * (inside.high.at[axis] - inside.low.at[axis]);
        } else if (q->b.at[(axis + 1) % 3] == 0 && q->b.at[(axis + 2) % 3] == 0) {
            at = (position){q->origin.at[axis] - q->c / (2 * q->b.at[axis]), wall};
        }
        if (at.along > box->low.at[axis] && at.along < box->high.at[axis])
            t->positions[count++] = at;
    }
    if (count == 0)
        return false;
    qsort(t->positions, count, sizeof *t->positions, compare_positions);
    *median = t->positions[count / 2];
    return true;
}

/* Gives `plane`, filled in, if no wall of the universe sorts the cells as well. */
static const cc_wall *choose_wall(const cc_universe *universe, tree *t, const cc_sprout *sprout,
                                  cc_wall *plane)
{
    uint32_t term_count = list_open(t, sprout, is_sure(sprout->terms));
    const cc_wall *best = &universe->walls[t->open[0]];
    double least = INFINITY;
    uint32_t tries = t->open_count < MOST_TRIED ? t->open_count : MOST_TRIED;
    for (uint32_t i = 0; i < tries && tries > 1; i++) {
        const cc_wall *wall = &universe->walls[t->open[(uint64_t)i * t->open_count / tries]];
        double cost = cost_of(universe, t, sprout, term_count, wall);
        if (cost < least)
            least = cost, best = wall;
    }
    for (int axis = 0; axis < 3 && tries < t->open_count; axis++) {
        position median;
        if (!find_median(universe, t, &sprout->box, axis, &median) ||
            (!median.wall && term_count < FEWEST_TO_SORT))
            continue;
        cc_vec along = CC_IDENTITY.axis[axis];
        const cc_wall sorter = cc_wall_of_quadric(cc_quadric_plane(cc_scale(along, median.along), along));
        double cost = cost_of(universe, t, sprout, term_count, median.wall ? median.wall : &sorter);
        /* A plane that only sorts must shrink both sides, or the tree would never end. */
        if (cost >= least || (!median.wall && cost > 0.9 * term_count * term_count))
            continue;
        least = cost;
        best = median.wall ? median.wall : plane;
        if (!median.wall)
            *plane = sorter;
    }
    return best;
}

static size_t bytes_of_sprout(uint32_t cell_count, uint32_t term_count)
{
    return sizeof(cc_sprout) + term_count * sizeof(cc_term) + cell_count * sizeof(uint32_t);
}

/* Room for a sprout and its lists, in one block. */
static cc_sprout *new_sprout(uint32_t cell_count, uint32_t term_count)
{
    cc_sprout *sprout = malloc(bytes_of_sprout(cell_count, term_count));
    if (sprout) {
        cc_term *terms = (cc_term *)(sprout + 1);
        *sprout = (cc_sprout){CC_EVERYWHERE, (uint32_t *)(terms + term_count), terms, cell_count, term_count};
    }
    return sprout;
}

/* Makes a branch of the tree's trial. NULL when memory runs out. */
static cc_branch *settle(const cc_universe *universe, tree *t)
{
    const cc_sprout *trial = &t->trial;
    uint32_t decided[2] = {CC_UNDECIDED, CC_UNDECIDED};
    for (uint32_t i = 0; i < 2 && (i == 0 || decided[0] != CC_UNDECIDED); i++)
        decided[i] = i >= trial->cell_count      ? CC_NONE
                     : is_sure(&trial->terms[i]) ? trial->cells[i]
                                                 : CC_UNDECIDED;
    cc_sprout *sprout = NULL;
    cc_wall plane = {0};
    const cc_wall *wall = NULL;
    if (decided[1] == CC_UNDECIDED) {
        if (!(sprout = new_sprout(trial->cell_count, trial->term_count)))
            return NULL;
        sprout->box = trial->box;
        memcpy(sprout->cells, trial->cells, trial->cell_count * sizeof *trial->cells);
        memcpy(sprout->terms, trial->terms, trial->term_count * sizeof *trial->terms);
        wall = choose_wall(universe, t, sprout, &plane);
    }
    size_t bytes = wall == &plane ? sizeof(sorting_branch) : sizeof(cc_branch);
    cc_branch *branch = malloc(bytes);
    if (!branch || !cc_list_push(&t->branches, branch)) {
        free(branch);
        free(sprout);
        return NULL;
    }
    t->room_bytes -=
        (int64_t)(bytes + (sprout ? bytes_of_sprout(sprout->cell_count, sprout->term_count) : 0));
    if (wall == &plane)
        wall = memcpy(&((sorting_branch *)branch)->plane, &plane, sizeof plane);
    *branch = (cc_branch){decided[0], decided[1], wall, {NULL, NULL}, sprout};
    return branch;
}

static _Thread_local uint64_t shortfalls;
static atomic_size_t full_tree_count;

bool cc_fail_shortfall(cc_error *error)
{
    if (!atomic_load(&full_tree_count))
        return cc_fail_memory(error);
    return cc_fail(
        error,
        "too many cells overlap: the limit on their decision tree is %zu MiB, and %d KiB for each term",
        CC_TREE_ROOM_BYTES >> 20, BYTES_A_TERM >> 10);
}

uint64_t cc_branch_shortfalls(void)
{
    return shortfalls;
}

const cc_branch *cc_branch_grow(const cc_universe *universe, const cc_branch *branch, bool is_inside)
{
    static const cc_branch barren = {.cell = CC_NONE, .second = CC_NONE};
    tree *t = (tree *)universe->tree;
    cc_branch *parent = (cc_branch *)branch;
    pthread_mutex_lock(&t->lock);
    cc_branch *side = atomic_load(&parent->sides[is_inside]);
    if (!side && t->room_bytes > 0) {
        try_side(universe, t, parent->sprout, list_open(t, parent->sprout, true), parent->wall, is_inside);
        side = settle(universe, t);
        atomic_store(&parent->sides[is_inside], side);
        if (side && atomic_load(&parent->sides[!is_inside])) {
            t->room_bytes += (int64_t)bytes_of_sprout(parent->sprout->cell_count, parent->sprout->term_count);
            free(parent->sprout);
            parent->sprout = NULL;
        }
    } else if (!side && !t->has_refused) {
        t->has_refused = true;
        atomic_fetch_add(&full_tree_count, 1);
    }
    pthread_mutex_unlock(&t->lock);
    shortfalls += !side;
    return side ? side : &barren;
}

static bool grow_root(const cc_universe *universe, tree *t, cc_sprout *all)
{
    cc_term *end = all->terms;
    all->cell_count = 0;
    for (uint32_t i = 0; i < universe->cell_count; i++) {
        const cc_universe_cell *cell = &universe->cells[i];
        if (cc_box_is_empty(&cell->bounds))
            continue;
        all->cells[all->cell_count++] = i;
        memcpy(end, cell->terms, (cell->terms->value + 1) * sizeof *end);
        end += cell->terms->value + 1;
    }
    all->term_count = (uint32_t)(end - all->terms);
    t->trial.box = CC_EVERYWHERE;
    prune(universe, t, all, list_open(t, all, true));
    cc_branch *root = settle(universe, t);
    if (root) {
        t->root = (cc_branch){root->cell, root->second, root->wall, {NULL, NULL}, root->sprout};
        root->sprout = NULL;
    }
    return root != NULL;
}

bool cc_tree_plant(cc_universe *universe, size_t room_bytes)
{
    size_t terms = 0, cells = universe->cell_count, walls = universe->wall_count;
    for (uint32_t i = 0; i < cells; i++)
        terms += universe->cells[i].terms->value + 1;
    tree *t = calloc(1, sizeof *t + walls * (sizeof(position) + sizeof(uint32_t) + sizeof(cc_truth)) +
                            terms * sizeof(cc_term) + cells * sizeof(uint32_t));
    if (!t)
        return false;
    pthread_mutex_init(&t->lock, NULL);
    t->room_bytes = (int64_t)(room_bytes + BYTES_A_TERM * terms);
    t->positions = (position *)(t + 1);
    t->trial.terms = (cc_term *)(t->positions + walls);
    t->trial.cells = (uint32_t *)(t->trial.terms + terms);
    t->open = t->trial.cells + cells;
    t->inside = (cc_truth *)(t->open + walls);
    universe->tree = &t->root;
    cc_sprout *all = new_sprout((uint32_t)cells, (uint32_t)terms);
    bool is_planted = all && grow_root(universe, t, all);
    free(all);
    if (!is_planted)
        cc_tree_fell(universe);
    return is_planted;
}

void cc_tree_fell(cc_universe *universe)
{
    tree *t = (tree *)universe->tree;
    if (!t)
        return;
    for (size_t i = 0; i < t->branches.count; i++) {
        free(t->branches.items[i]->sprout);
        free(t->branches.items[i]);
    }
    free(t->branches.items);
    free(t->root.sprout);
    atomic_fetch_sub(&full_tree_count, t->has_refused);
    pthread_mutex_destroy(&t->lock);
    free(t);
    universe->tree = NULL;
}
