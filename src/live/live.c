#include "live/live.h"

#include <stdlib.h>
#include <string.h>

#include "formats/world_write.h"
#include "live/change.h"
#include "live/family.h"
#include "live/strata.h"

/* A group that kept edits reach into is split this finely, since thousands more may follow. */
enum { REPLAYED_WEIGHT = 32 };

struct cc_live {
    cc_world *world;
    cc_branch trunk;
    cc_index index;
    cc_strata strata;
};

/* A change with its branches listed, parents first. */
typedef struct step {
    cc_change change;
    cc_branches leaving, coming;
    cc_branch *top;    /* that the change is in, afterwards; NULL if it deletes one */
    size_t play_count; /* of that top, afterwards */
} step;

static bool is_below(const cc_spot *spot, const cc_spot *other)
{
    while ((spot = spot->above))
        if (spot == other)
            return true;
    return false;
}

static void mark_added(const cc_spot *spot)
{
    if (spot)
        spot->branch->spots[spot - spot->branch->spots].is_added = true;
}

/* An added node stays so until a node above it is replaced. The index is as the step leaves it. */
static void mark_additions(const cc_live *live, const step *next)
{
    const cc_change *change = &next->change;
    if (change->is_addition)
        mark_added(cc_index_find(&live->index, change->path.items, strlen(change->path.items), CC_PATH_JOINT)
                       .spots[0]);
    for (size_t i = 0; change->new &&i < next->leaving.count; i++) {
        const cc_branch *old = next->leaving.items[i];
        for (size_t j = 0; j < old->spot_count; j++)
            if (old->spots[j].is_added && !is_below(&old->spots[j], change->target))
                mark_added(cc_index_find_twin(&live->index, &old->spots[j]));
    }
}

/* Does all that can fail, but for building. */
static bool prepare(cc_live *live, step *next, cc_error *error)
{
    cc_branch *old = next->change.old, *new = next->change.new;
    if (!cc_family_list(old, NULL, &next->leaving) || !cc_family_list(new, NULL, &next->coming))
        return cc_fail_memory(error);
    next->top = new ? new->top : old && old->top != old ? old->top : NULL;
    if (next->change.fork)
        next->top = next->change.fork->top;
    next->play_count = next->top ? next->top->play_count : 0;
    for (size_t i = 0; i < next->leaving.count; i++)
        next->play_count -= next->leaving.items[i]->top == next->top && next->leaving.items[i]->has_play;
    size_t spot_count = 0;
    for (size_t i = 0; i < next->coming.count; i++) {
        next->play_count += next->coming.items[i]->has_play;
        spot_count += next->coming.items[i]->spot_count;
    }
    return cc_index_reserve(&live->index, spot_count) || cc_fail_memory(error);
}

static void swap(cc_live *live, const step *next)
{
    for (size_t i = 0; i < next->leaving.count; i++)
        cc_index_remove(&live->index, next->leaving.items[i]);
    for (size_t i = 0; i < next->coming.count; i++)
        cc_index_add(&live->index, next->coming.items[i]);
    mark_additions(live, next);
    if (next->top) {
        next->top->play_count = next->play_count;
        next->top->has_own_play = next->play_count > 0;
    }
    cc_family_swap(next->change.old, next->change.new);
}

static void end_step(cc_live *live, step *next, bool is_applied)
{
    if (is_applied)
        swap(live, next);
    cc_family_free(is_applied ? next->change.old : next->change.new);
    cc_branch_free(next->change.posed);
    free(next->change.reached.items);
    free(next->change.path.items);
    free(next->leaving.items);
    free(next->coming.items);
}

cc_live *cc_live_create(cc_world *world, uint64_t *next_leaf, cc_error *error)
{
    cc_live *live = calloc(1, sizeof *live);
    if (!live) {
        cc_world_free(world);
        cc_fail_memory(error);
        return NULL;
    }
    live->world = world;
    live->strata = (cc_strata){world, .next_leaf = next_leaf};
    for (size_t i = 0; i < world->nodes.count; i++) {
        step next = {.change.new = cc_family_borrow(&live->trunk, &world->nodes.items[i], CC_LAYER_WEIGHT)};
        bool ok = next.change.new ? prepare(live, &next, error) : cc_fail_memory(error);
        end_step(live, &next, ok);
        if (!ok) {
            cc_live_free(live);
            return NULL;
        }
        live->trunk.last->has_own_play = false; /* it is not edited yet */
    }
    return live;
}

void cc_live_free(cc_live *live)
{
    if (!live)
        return;
    for (cc_branch *branch = live->trunk.first, *next; branch; branch = next) {
        next = branch->next;
        cc_family_free(branch);
    }
    cc_index_free(&live->index);
    cc_strata_free(&live->strata);
    cc_world_free(live->world);
    free(live);
}

cc_live *cc_live_restart(cc_live *live, cc_error *error)
{
    cc_world *world = live->world;
    uint64_t *next_leaf = live->strata.next_leaf;
    live->world = NULL;
    cc_live_free(live);
    return cc_live_create(world, next_leaf, error);
}

/* The change has no subject afterwards. */
static bool split_change(cc_change *change, size_t most_weight, cc_error *error)
{
    cc_branch *whole = change->new;
    change->subject = NULL;
    if (!whole || whole->weight <= most_weight || !whole->root->children.count)
        return true;
    change->new = cc_family_copy(whole->parent, whole->root, most_weight);
    cc_branch_free(whole);
    return change->new || cc_fail_memory(error);
}

typedef CC_LIST(cc_node) lineage;

/* Lists `subject` and then each node above it, up to `node`. False if it is not there, or memory runs out. */
static bool trace_lineage(const cc_node *node, const cc_node *subject, lineage *line)
{
    bool is_found = node == subject;
    for (size_t i = node->children.count; !is_found && i > 0; i--)
        is_found = trace_lineage(&node->children.items[i - 1], subject, line);
    return is_found && cc_list_push(line, *node);
}

/* Builds the subject under the nodes above it, which place it, but without their other children. */
static bool builds_alone(const cc_live *live, const cc_change *change, cc_error *error)
{
    lineage line = {0};
    cc_layer trial = {0};
    bool ok = trace_lineage(change->new->root, change->subject, &line);
    for (const cc_branch *fork = change->new->parent; ok && fork->root; fork = fork->parent)
        ok = cc_list_push(&line, cc_fork_frame(fork));
    if (!ok)
        cc_fail_memory(error);
    for (size_t i = 1; ok && i < line.count; i++)
        line.items[i].children = (cc_nodes){&line.items[i - 1], 1};
    ok = ok && cc_layer_build(&trial, live->world, (cc_nodes){&line.items[line.count - 1], 1}, &(uint64_t){0},
                              error);
    cc_scene_free(trial.scene);
    free(line.items);
    return ok;
}

static void count_as_edited(cc_live *live, const char *path, size_t length)
{
    const cc_matches found = cc_index_find(&live->index, path, length, CC_PATH_JOINT);
    if (found.count == 1)
        found.spots[0]->branch->top->has_own_play = found.spots[0]->branch->top->play_count > 0;
}

bool cc_live_replay(cc_live *live, const cc_edit *edit, cc_error *error)
{
    size_t length = strlen(edit->name);
    if (edit->kind == CC_EDIT_DELETE && length && edit->name[length - 1] == CC_PATH_JOINT) {
        count_as_edited(live, edit->name, length - 1);
        return true;
    }
    step next = {.change.replaces_forks = true}; /* builds_alone() needs a subject */
    cc_change *change = &next.change;
    cc_outcome outcome = cc_change_work_out(change, live->world, &live->trunk, &live->index, edit, error);
    bool is_inside = !change->subject || !change->new || change->subject != change->new->root;
    bool ok = cc_outcome_is_success(outcome) &&
              (!change->new || !change->subject || builds_alone(live, change, error)) &&
              split_change(change, is_inside ? REPLAYED_WEIGHT : CC_LAYER_WEIGHT, error) &&
              prepare(live, &next, error);
    end_step(live, &next, ok);
    return ok || (edit->kind == CC_EDIT_DELETE && outcome == CC_OUTCOME_MISSING);
}

cc_scene *cc_live_build(cc_live *live, cc_error *error)
{
    cc_branches all = {0};
    bool ok = true;
    for (cc_branch *branch = live->trunk.first; ok && branch; branch = branch->next)
        ok = cc_family_list(branch, NULL, &all) || cc_fail_memory(error);
    ok = ok && cc_strata_fill(&live->strata, &all, error);
    free(all.items);
    cc_scene *snapshot = ok ? cc_strata_join(&live->strata, &(cc_shift){0}) : NULL;
    if (ok && !snapshot)
        cc_fail_memory(error);
    return snapshot;
}

static bool keep(cc_keeper keeper, const cc_edit *edit, const cc_change *change, cc_error *error)
{
    cc_edit exact = *edit;
    exact.name = change->path.items;
    exact.is_exact = true;
    exact.fade_source = change->fade_source;
    exact.undoes_addition = edit->kind == CC_EDIT_DELETE && change->target && change->target->is_added;
    return !keeper.keep || keeper.keep(keeper.context, &exact, error);
}

/* A top-level node leaves the world's clip, or comes back to it, as a whole. */
static bool plan(cc_live *live, const step *next, cc_shift *shift, cc_error *error)
{
    cc_branch *top = next->top;
    const cc_branches *reached = &next->change.reached;
    if (!top || !live->world->act || top->has_own_play == (next->play_count > 0))
        return next->change.fork ? cc_strata_plan(&live->strata, reached, reached, shift, error)
                                 : cc_strata_plan(&live->strata, &next->leaving, &next->coming, shift, error);
    cc_branch *staying = top == next->change.new ? NULL : top;
    cc_branches leaving = {0}, coming = {0};
    top->has_own_play = !top->has_own_play;
    bool ok = cc_family_list(staying ? staying : next->change.old, NULL, &leaving) &&
                      cc_family_list(staying, next->change.old, &coming) &&
                      cc_family_list(next->change.new, NULL, &coming)
                  ? cc_strata_plan(&live->strata, &leaving, &coming, shift, error)
                  : cc_fail_memory(error);
    top->has_own_play = !top->has_own_play;
    free(leaving.items);
    free(coming.items);
    return ok;
}

cc_outcome cc_live_edit(cc_live *live, const cc_edit *edit, cc_keeper keeper, cc_scene **snapshot,
                        cc_error *error)
{
    step next = {0};
    cc_shift shift = {0};
    *snapshot = NULL;
    cc_outcome outcome =
        cc_change_work_out(&next.change, live->world, &live->trunk, &live->index, edit, error);
    if (cc_outcome_is_success(outcome) &&
        !(split_change(&next.change, CC_LAYER_WEIGHT, error) && prepare(live, &next, error)))
        outcome = CC_OUTCOME_FAILED;
    if (next.change.posed)
        cc_branch_trade_poses(next.change.fork, next.change.posed);
    if (cc_outcome_is_success(outcome) && !plan(live, &next, &shift, error)) {
        outcome = CC_OUTCOME_INVALID;
        if (edit->kind != CC_EDIT_PUT)
            error->line = error->column = 0; /* the node was written elsewhere than in this body */
    }
    cc_scene *joined = NULL;
    if (cc_outcome_is_success(outcome) &&
        !((joined = cc_strata_join(&live->strata, &shift)) || cc_fail_memory(error)))
        outcome = CC_OUTCOME_FAILED;
    if (joined && edit->kind != CC_EDIT_DELETE && !cc_scene_check_totals(joined, error))
        outcome = CC_OUTCOME_INVALID;
    if (cc_outcome_is_success(outcome) && !keep(keeper, edit, &next.change, error))
        outcome = CC_OUTCOME_FAILED;
    if (cc_outcome_is_success(outcome))
        *snapshot = joined;
    else
        cc_scene_free(joined);
    if (*snapshot)
        cc_strata_apply(&live->strata, &shift);
    else if (next.change.posed)
        cc_branch_trade_poses(next.change.fork, next.change.posed);
    cc_shift_discard(&shift);
    end_step(live, &next, *snapshot != NULL);
    return outcome;
}

typedef struct writer {
    const cc_world *world;
    double seconds;
    cc_branches copies;
    cc_arena scratch;
} writer;

/* The node of `branch` as it is to be written, or NULL when memory runs out. */
static const cc_node *written_form(writer *self, cc_branch *branch, const cc_node *node)
{
    node = cc_family_gather(branch, node, &self->scratch);
    if (!node || !branch->top->has_own_play)
        return node;
    cc_branch *copy = cc_branch_rewind(node, self->world, self->seconds);
    if (copy && cc_list_push(&self->copies, copy))
        return copy->root;
    cc_branch_free(copy);
    return NULL;
}

static bool write_node(writer *self, const cc_spot *spot, cc_document *document)
{
    const cc_node *node = written_form(self, spot->branch, spot->node);
    return node ? cc_node_write(self->world, node, document) : cc_fail_memory(document->error);
}

static bool write_world(writer *self, const cc_live *live, cc_document *document)
{
    CC_LIST(cc_node) nodes = {0};
    bool ok = true;
    for (cc_branch *branch = live->trunk.first; ok && branch; branch = branch->next) {
        const cc_node *root = written_form(self, branch, branch->root);
        ok = (root && cc_list_push(&nodes, *root)) || cc_fail_memory(document->error);
    }
    cc_world world = *live->world;
    world.nodes = (cc_nodes){nodes.items, nodes.count};
    ok = ok && cc_world_write(&world, document);
    free(nodes.items);
    return ok;
}

cc_outcome cc_live_write(const cc_live *live, const char *name, double seconds, cc_bytes *out,
                         cc_error *error)
{
    const cc_spot *spot = NULL;
    cc_outcome outcome =
        name ? cc_spot_find(&live->index, name, strlen(name), '/', &spot, error) : CC_OUTCOME_DONE;
    if (outcome != CC_OUTCOME_DONE)
        return outcome;
    cc_document document = {.error = error};
    writer self = {live->world, .seconds = seconds};
    bool ok = (spot ? write_node(&self, spot, &document) : write_world(&self, live, &document)) &&
              cc_json_write(document.values.items, out, error);
    cc_document_free(&document);
    for (size_t i = 0; i < self.copies.count; i++)
        cc_branch_free(self.copies.items[i]);
    free(self.copies.items);
    cc_arena_free(&self.scratch);
    return ok ? CC_OUTCOME_DONE : CC_OUTCOME_FAILED;
}
