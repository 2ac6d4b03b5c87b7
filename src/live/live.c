#include "live/live.h"

#include <stdlib.h>
#include <string.h>

#include "formats/world_write.h"
#include "live/change.h"
#include "live/strata.h"

struct cc_live {
    cc_world *world;
    cc_branch ring; /* no branch itself: it links the last to the first, in the order of `nodes` */
    cc_index index;
    cc_strata strata;
};

static bool is_below(const cc_spot *spot, const cc_spot *other)
{
    while ((spot = spot->above))
        if (spot == other)
            return true;
    return false;
}

/* An added node stays so until a node above it is replaced. Both branches are in the index. */
static void mark_additions(const cc_live *live, const cc_change *change)
{
    for (size_t i = 0; change->is_addition && i < change->new->spot_count; i++)
        change->new->spots[i].is_added = change->new->spots[i].node == change->subject;
    for (size_t i = 0; change->old && i < change->old->spot_count; i++) {
        const cc_spot *spot = &change->old->spots[i];
        if (!spot->is_added || is_below(spot, change->target))
            continue;
        cc_spot *twin = cc_index_find_twin(&live->index, spot, change->new);
        if (twin)
            twin->is_added = true;
    }
}

/* The index has room for the new branch. */
static void swap(cc_live *live, const cc_change *change)
{
    cc_branch *old = change->old, *new = change->new;
    if (new) {
        new->next = old ? old : &live->ring;
        new->previous = new->next->previous;
        new->previous->next = new->next->previous = new;
        cc_index_add(&live->index, new);
        mark_additions(live, change);
    }
    if (old) {
        old->previous->next = old->next;
        old->next->previous = old->previous;
        cc_index_remove(&live->index, old);
        cc_branch_free(old);
    }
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
    live->ring.next = live->ring.previous = &live->ring;
    for (size_t i = 0; i < world->nodes.count; i++) {
        cc_branch *branch = cc_branch_borrow(&world->nodes.items[i]);
        if (!branch || !cc_index_reserve(&live->index, branch)) {
            cc_branch_free(branch);
            cc_live_free(live);
            cc_fail_memory(error);
            return NULL;
        }
        swap(live, &(cc_change){.new = branch});
    }
    return live;
}

void cc_live_free(cc_live *live)
{
    if (!live)
        return;
    for (cc_branch *branch = live->ring.next, *next; branch != &live->ring; branch = next) {
        next = branch->next;
        cc_branch_free(branch);
    }
    cc_index_free(&live->index);
    cc_strata_free(&live->strata);
    cc_world_free(live->world);
    free(live);
}

static bool make_room(cc_live *live, const cc_change *change, cc_error *error)
{
    return !change->new || cc_index_reserve(&live->index, change->new) || cc_fail_memory(error);
}

static void end_change(cc_live *live, cc_change *change, bool is_applied)
{
    if (is_applied)
        swap(live, change);
    else
        cc_branch_free(change->new);
    free(change->path.items);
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
    bool ok = trace_lineage(change->new->root, change->subject, &line) || cc_fail_memory(error);
    for (size_t i = 1; ok && i < line.count; i++)
        line.items[i].children = (cc_nodes){&line.items[i - 1], 1};
    ok = ok && cc_layer_build(&trial, live->world, (cc_nodes){&line.items[line.count - 1], 1}, &(uint64_t){0},
                              error);
    cc_scene_free(trial.scene);
    free(line.items);
    return ok;
}

bool cc_live_replay(cc_live *live, const cc_edit *edit, cc_error *error)
{
    cc_change change = {0};
    cc_outcome outcome = cc_change_work_out(&change, live->world, &live->index, edit, error);
    bool ok = cc_outcome_is_success(outcome) && (!change.subject || builds_alone(live, &change, error)) &&
              make_room(live, &change, error);
    end_change(live, &change, ok);
    return ok || (edit->kind == CC_EDIT_DELETE && outcome == CC_OUTCOME_MISSING);
}

cc_scene *cc_live_build(cc_live *live, cc_error *error)
{
    cc_branches all = {0};
    bool ok = true;
    for (cc_branch *branch = live->ring.next; ok && branch != &live->ring; branch = branch->next)
        ok = cc_list_push(&all, branch) || cc_fail_memory(error);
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
    exact.undoes_addition = edit->kind == CC_EDIT_DELETE && change->target && change->target->is_added;
    return !keeper.keep || keeper.keep(keeper.context, &exact, error);
}

cc_outcome cc_live_edit(cc_live *live, const cc_edit *edit, cc_keeper keeper, cc_scene **snapshot,
                        cc_error *error)
{
    cc_change change = {0};
    cc_shift shift = {0};
    *snapshot = NULL;
    cc_outcome outcome = cc_change_work_out(&change, live->world, &live->index, edit, error);
    if (cc_outcome_is_success(outcome) &&
        !cc_strata_plan(&live->strata, change.old, change.new, &shift, error))
        outcome = CC_OUTCOME_INVALID;
    if (cc_outcome_is_success(outcome) &&
        !(make_room(live, &change, error) &&
          ((*snapshot = cc_strata_join(&live->strata, &shift)) || cc_fail_memory(error)) &&
          keep(keeper, edit, &change, error))) {
        cc_scene_free(*snapshot);
        *snapshot = NULL;
        outcome = CC_OUTCOME_FAILED;
    }
    if (*snapshot)
        cc_strata_apply(&live->strata, &shift);
    cc_shift_discard(&shift);
    end_change(live, &change, *snapshot != NULL);
    return outcome;
}

typedef struct writer {
    const cc_world *world;
    double seconds;
    cc_branches copies;
} writer;

/* The node of `branch` as it is to be written, or NULL when memory runs out. */
static const cc_node *written_form(writer *self, const cc_branch *branch, const cc_node *node)
{
    if (!branch->has_own_play)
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
    for (const cc_branch *branch = live->ring.next; ok && branch != &live->ring; branch = branch->next) {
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
    return ok ? CC_OUTCOME_DONE : CC_OUTCOME_FAILED;
}
