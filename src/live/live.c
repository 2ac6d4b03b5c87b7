#include "live/live.h"

#include <stdlib.h>
#include <string.h>

#include "formats/names.h"
#include "formats/world_write.h"
#include "live/change.h"
#include "live/strata.h"

/* Replayed children of one parent, which join it together so that its branch is copied once. */
typedef struct brood {
    const cc_spot *parent;
    cc_branches children;
    cc_names names;
} brood;

struct cc_live {
    brood waiting;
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
    for (size_t i = 0; change->added_count && i < change->new->spot_count; i++) {
        uintptr_t distance = (uintptr_t)change->new->spots[i].node - (uintptr_t)change->subject;
        change->new->spots[i].is_added = distance < change->added_count * sizeof(cc_node);
    }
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

static void clear_brood(brood *waiting)
{
    for (size_t i = 0; i < waiting->children.count; i++)
        cc_branch_free(waiting->children.items[i]);
    free(waiting->children.items);
    cc_names_free(&waiting->names);
    *waiting = (brood){0};
}

void cc_live_free(cc_live *live)
{
    if (!live)
        return;
    for (cc_branch *branch = live->ring.next, *next; branch != &live->ring; branch = next) {
        next = branch->next;
        cc_branch_free(branch);
    }
    clear_brood(&live->waiting);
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
    const cc_spot *parent = change->parent;
    bool ok = trace_lineage(change->new->root, change->subject, &line) &&
              (!parent || trace_lineage(parent->branch->root, parent->node, &line));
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

/* Gives the waiting children to their parent. On failure they still wait. */
static bool settle_brood(cc_live *live, cc_error *error)
{
    brood *waiting = &live->waiting;
    if (!waiting->children.count)
        return true;
    cc_node parent = *waiting->parent->node;
    size_t had = parent.children.count, count = had + waiting->children.count;
    cc_node *children = malloc(count * sizeof *children);
    if (!children)
        return cc_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        children[i] = i < had ? parent.children.items[i] : *waiting->children.items[i - had]->root;
    parent.children = (cc_nodes){children, count};
    cc_change change = {waiting->parent->branch, .added_count = count - had};
    change.new = cc_branch_copy(change.old->root, waiting->parent->node, &parent);
    free(children);
    if (!change.new)
        return cc_fail_memory(error);
    change.subject = &change.new->replaced->children.items[had];
    bool ok = make_room(live, &change, error);
    end_change(live, &change, ok);
    if (ok)
        clear_brood(waiting);
    return ok;
}

static bool joins_brood(const cc_live *live, const cc_edit *edit)
{
    const char *path = edit->name, *joint = edit->is_exact ? strrchr(path, CC_PATH_JOINT) : NULL;
    return edit->kind == CC_EDIT_PUT && joint && cc_names_find(&live->waiting.names, joint + 1) == CC_NONE &&
           !cc_index_find(&live->index, path, strlen(path), CC_PATH_JOINT).count &&
           cc_index_find(&live->index, path, (size_t)(joint - path), CC_PATH_JOINT).spots[0] ==
               live->waiting.parent;
}

/* Takes over the new branch, if it succeeds. */
static bool add_to_brood(brood *waiting, cc_change *change, cc_error *error)
{
    if (!cc_list_push(&waiting->children, change->new))
        return cc_fail_memory(error);
    if (cc_names_add(&waiting->names, change->new->root->name) == CC_NONE) {
        waiting->children.count--;
        return cc_fail_memory(error);
    }
    waiting->parent = change->parent;
    change->new = NULL;
    return true;
}

bool cc_live_replay(cc_live *live, const cc_edit *edit, cc_error *error)
{
    if (!joins_brood(live, edit) && !settle_brood(live, error))
        return false;
    cc_change change = {.may_defer = true};
    cc_outcome outcome = cc_change_work_out(&change, live->world, &live->index, edit, error);
    bool ok =
        cc_outcome_is_success(outcome) && (!change.subject || builds_alone(live, &change, error)) &&
        (change.parent ? add_to_brood(&live->waiting, &change, error) : make_room(live, &change, error));
    end_change(live, &change, ok && !change.parent);
    return ok || (edit->kind == CC_EDIT_DELETE && outcome == CC_OUTCOME_MISSING);
}

cc_scene *cc_live_build(cc_live *live, cc_error *error)
{
    cc_branches all = {0};
    bool ok = settle_brood(live, error);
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
