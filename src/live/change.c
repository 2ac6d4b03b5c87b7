#include "live/change.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/fragment.h"
#include "formats/keys.h"
#include "live/family.h"
#include "live/reach.h"

typedef struct work {
    cc_change *change;
    cc_branch *trunk;
    const cc_index *index;
    const cc_edit *edit;
    char joint;
    cc_fragment fragment; /* its arena is scratch, since a branch copies what it keeps */
    const cc_value *body;
    cc_error *error;
} work;

cc_excerpt cc_path_excerpt(const char *path, size_t length)
{
    char text[4 * sizeof(cc_excerpt)];
    length = length < sizeof text ? length : sizeof text;
    for (size_t i = 0; i < length; i++)
        text[i] = path[i] == CC_PATH_JOINT ? '/' : path[i];
    return cc_text_excerpt((cc_text){text, text + length});
}

static cc_outcome refuse_ambiguous(cc_excerpt name, const cc_matches *found, cc_error *error)
{
    char paths[sizeof error->message] = "";
    for (size_t i = 0; i < found->count && i < CC_MOST_MATCHES - 1; i++) {
        cc_bytes path = {0};
        cc_spot_write_path(found->spots[i], '/', &path);
        size_t used = strlen(paths);
        snprintf(paths + used, sizeof paths - used, "%s\"%s\"", i ? ", " : "",
                 cc_path_excerpt(path.items, path.count).text);
        free(path.items);
    }
    cc_fail(error, "\"%s\" names more than one node: %s%s", name.text, paths,
            found->count == CC_MOST_MATCHES ? " and more" : "");
    return CC_OUTCOME_AMBIGUOUS;
}

cc_outcome cc_spot_find(const cc_index *index, const char *name, size_t length, char joint,
                        const cc_spot **spot, cc_error *error)
{
    cc_matches found = cc_index_find(index, name, length, joint);
    *spot = found.spots[0];
    if (found.count > 1)
        return refuse_ambiguous(cc_path_excerpt(name, length), &found, error);
    if (*spot)
        return CC_OUTCOME_DONE;
    cc_fail(error, "there is no node \"%s\"", cc_path_excerpt(name, length).text);
    return CC_OUTCOME_MISSING;
}

static cc_outcome run_out(const work *self)
{
    cc_fail_memory(self->error);
    return CC_OUTCOME_FAILED;
}

static cc_outcome find(const work *self, const char *name, size_t length, const cc_spot **spot)
{
    cc_outcome outcome = cc_spot_find(self->index, name, length, self->joint, spot, self->error);
    if (outcome == CC_OUTCOME_DONE)
        cc_spot_write_path(*spot, CC_PATH_JOINT, &self->change->path);
    return outcome;
}

static cc_outcome replace(const work *self, cc_branch *branch, const cc_node *old, const cc_node *replacement)
{
    self->change->old = branch;
    self->change->new = cc_branch_copy(branch->parent, branch->root, old, replacement);
    if (!self->change->new)
        return run_out(self);
    self->change->subject = self->change->new->replaced;
    return CC_OUTCOME_DONE;
}

static cc_outcome add_branch(const work *self, cc_branch *parent, const cc_node *root)
{
    self->change->new = cc_branch_copy(parent, root, NULL, NULL);
    if (!self->change->new)
        return run_out(self);
    self->change->subject = self->change->new->root;
    return CC_OUTCOME_DONE;
}

/* Either child may be NULL. */
static cc_outcome swap_child(const work *self, cc_branch *branch, const cc_node *parent,
                             const cc_node *leaving, const cc_node *coming)
{
    cc_node *children = cc_arena_alloc(self->fragment.arena, parent->children.count + 1, sizeof *children);
    if (!children)
        return run_out(self);
    cc_node changed = *parent;
    changed.children = (cc_nodes){children, 0};
    for (size_t i = 0; i < parent->children.count; i++)
        if (&parent->children.items[i] != leaving)
            children[changed.children.count++] = parent->children.items[i];
    if (coming)
        children[changed.children.count++] = *coming;
    cc_outcome outcome = replace(self, branch, parent, &changed);
    if (outcome == CC_OUTCOME_DONE)
        self->change->subject =
            coming ? &self->change->subject->children.items[changed.children.count - 1] : NULL;
    return outcome;
}

static bool read_node(const work *self, const char *name, uint32_t depth, cc_node *node)
{
    *node = (cc_node){.name = name};
    return cc_fragment_read_node(&self->fragment, self->body, depth, node) &&
           (strcmp(node->name, name) == 0 ||
            cc_fail(self->error, "the body's name, \"%s\", must be \"%s\" or be left out",
                    cc_name_excerpt(node->name).text, cc_name_excerpt(name).text));
}

static cc_outcome add_node(const work *self)
{
    const char *path = self->edit->name, *joint = strrchr(path, self->joint),
               *name = joint ? joint + 1 : path;
    const cc_spot *parent = NULL;
    if (!*name || cc_utf8_find_fault((cc_text){name, name + strlen(name)})) {
        cc_fail(self->error, "a node's name must be UTF-8 text that is not empty");
        return CC_OUTCOME_INVALID;
    }
    if (joint) {
        cc_outcome outcome = find(self, path, (size_t)(joint - path), &parent);
        if (outcome != CC_OUTCOME_DONE)
            return outcome;
        cc_bytes_add(&self->change->path, &(char){CC_PATH_JOINT}, 1);
    }
    cc_bytes_add_text(&self->change->path, name);
    cc_node node;
    if (!read_node(self, name, parent ? parent->depth + 1 : 1, &node))
        return CC_OUTCOME_INVALID;
    cc_outcome outcome = parent && !parent->branch->world_from_fork
                             ? swap_child(self, parent->branch, parent->node, NULL, &node)
                             : add_branch(self, parent ? parent->branch : self->trunk, &node);
    self->change->is_addition = true;
    return outcome == CC_OUTCOME_DONE ? CC_OUTCOME_ADDED : outcome;
}

static cc_outcome put_node(const work *self)
{
    const cc_spot *spot;
    cc_outcome outcome = find(self, self->edit->name, strlen(self->edit->name), &spot);
    if (outcome != CC_OUTCOME_DONE)
        return outcome == CC_OUTCOME_MISSING ? add_node(self) : outcome;
    self->change->target = spot;
    cc_node node;
    return read_node(self, spot->node->name, spot->depth, &node)
               ? replace(self, spot->branch, spot->node, &node)
               : CC_OUTCOME_INVALID;
}

static cc_outcome delete_node(const work *self)
{
    const cc_spot *spot;
    cc_outcome outcome = find(self, self->edit->name, strlen(self->edit->name), &spot);
    if (outcome != CC_OUTCOME_DONE)
        return outcome;
    self->change->old = spot->branch;
    self->change->target = spot;
    return spot->parent ? swap_child(self, spot->branch, spot->parent, spot->node, NULL) : outcome;
}

static bool gives_start(const cc_value *play)
{
    for (uint32_t i = 0; play->kind == CC_VALUE_MAP && i < play->count; i += 2)
        if (strcmp(play->items[i].text, cc_play_keys[CC_PLAY_START]) == 0)
            return true;
    return false;
}

/* Fills in what a new `play` leaves unsaid, from the clock and from what the node played before. */
static void begin_play(const work *self, const cc_spot *spot, const cc_value *play, cc_act *act)
{
    cc_fade_source source = self->edit->fade_source;
    if (source == CC_FADE_AS_FOUND)
        source = spot->branch->top->has_own_play ? CC_FADE_FROM_NODE : CC_FADE_FROM_WORLD;
    self->change->fade_source = source;
    const cc_act *everywhere = source == CC_FADE_FROM_WORLD ? self->fragment.world->act : NULL;
    const cc_act *before = everywhere ? everywhere : spot->node->act;
    if (!gives_start(play))
        act->play.start = self->edit->seconds;
    if (act->fade_seconds > 0 && !act->has_from && before && before->has_play) {
        act->has_from = true;
        act->from = before->play;
    }
}

/* Fills in the parts that `root` uses, directly or not. `parts` starts with empty nodes. */
static bool copy_used_parts(const cc_world *world, const cc_node *root, cc_part *parts)
{
    CC_LIST(const cc_node *) stack = {0};
    bool *is_used = calloc(world->part_count + 1, sizeof *is_used);
    bool has_room = is_used && cc_list_push(&stack, root);
    while (has_room && stack.count) {
        const cc_node *node = stack.items[--stack.count];
        if (node->part != CC_NONE && !is_used[node->part]) {
            is_used[node->part] = true;
            parts[node->part] = world->parts[node->part];
            has_room = cc_list_push(&stack, &world->parts[node->part].node);
        }
        for (size_t i = 0; i < node->children.count; i++)
            has_room &= cc_list_push(&stack, &node->children.items[i]);
    }
    free(stack.items);
    free(is_used);
    return has_room;
}

/* Hides the parts that the node does not use, so that their frames do not count as its targets. */
static bool read_act(const work *self, cc_field play, cc_field pose, const cc_node *node, cc_act *act)
{
    cc_world world = *self->fragment.world;
    cc_part *parts = cc_arena_alloc(self->fragment.arena, world.part_count + 1, sizeof *parts);
    for (size_t i = 0; parts && i < world.part_count; i++)
        parts[i] = (cc_part){.name = world.parts[i].name, .node = {.part = CC_NONE, .shape = CC_KEY_NONE}};
    if (!parts || !copy_used_parts(&world, node, parts)) {
        cc_fail_memory(self->error);
        return false;
    }
    world.parts = parts;
    cc_fragment fragment = self->fragment;
    fragment.world = &world;
    return cc_fragment_read_act(&fragment, play, pose, node, act);
}

/* Looks for the targets among the branches that the pose reaches. Only a refusal needs the others, for its
 * hint. */
static cc_outcome check_targets(const work *self, cc_branch *fork, cc_field pose)
{
    const cc_branches *reached = &self->change->reached;
    cc_arena *arena = self->fragment.arena;
    cc_act unused;
    const cc_node *node = reached->count
                              ? cc_family_graft(reached->items, reached->count, fork->parent, arena).items
                              : fork->root;
    if (node && read_act(self, (cc_field){0}, pose, node, &unused))
        return CC_OUTCOME_DONE;
    if (!(node = cc_family_gather(fork, fork->root, arena)))
        return run_out(self);
    return read_act(self, (cc_field){0}, pose, node, &unused) ? CC_OUTCOME_DONE : CC_OUTCOME_INVALID;
}

static cc_outcome pose_fork(const work *self, cc_branch *fork, cc_field pose)
{
    cc_fragment lenient = self->fragment;
    lenient.allows_idle_targets = true;
    cc_node node = *fork->root;
    cc_act given, act = node.act ? *node.act : (cc_act){0};
    if (!cc_fragment_read_act(&lenient, (cc_field){0}, pose, &node, &given))
        return CC_OUTCOME_INVALID;
    act.overrides = given.overrides;
    act.override_count = given.override_count;
    node.act = act.has_play || act.override_count ? &act : NULL;
    self->change->fork = fork;
    return (self->change->posed = cc_branch_fork(fork->parent, &node)) &&
                   cc_reach_list(lenient.world, self->index, fork, &act, &self->change->reached)
               ? check_targets(self, fork, pose)
               : run_out(self);
}

static cc_outcome set_act(const work *self)
{
    enum { NODE, ACT, KEYS };
    bool is_play = self->edit->kind == CC_EDIT_PLAY;
    const char *const keys[] = {"node", is_play ? "play" : "pose", NULL};
    cc_field whole = {"the body", .value = self->body}, fields[KEYS], absent = {0};
    const char *name = self->edit->name;
    if (!cc_field_keys(whole, keys, fields, self->error) ||
        !cc_field_require(whole, fields[NODE], self->error) ||
        !cc_field_require(whole, fields[ACT], self->error) ||
        (!self->edit->is_exact && !cc_field_name(fields[NODE], &name, self->error)))
        return CC_OUTCOME_INVALID;
    const cc_spot *spot;
    cc_outcome outcome = find(self, name, strlen(name), &spot);
    if (outcome != CC_OUTCOME_DONE)
        return outcome;
    if (!is_play && spot->branch->world_from_fork && !self->change->replaces_forks)
        return pose_fork(self, spot->branch, fields[ACT]);
    const cc_node *gathered = cc_family_gather(spot->branch, spot->node, self->fragment.arena);
    if (!gathered)
        return run_out(self);
    cc_node node = *gathered;
    cc_act given, before = node.act ? *node.act : (cc_act){0};
    if (!read_act(self, is_play ? fields[ACT] : absent, is_play ? absent : fields[ACT], &node, &given))
        return CC_OUTCOME_INVALID;
    if (given.has_play)
        begin_play(self, spot, fields[ACT].value, &given);
    cc_act act = is_play ? given : before;
    act.overrides = (is_play ? before : given).overrides;
    act.override_count = (is_play ? before : given).override_count;
    node.act = act.has_play || act.override_count ? &act : NULL;
    return replace(self, spot->branch, spot->node, &node);
}

static cc_outcome read_body_and_work(work *self, cc_document *document)
{
    if (cc_utf8_find_fault(self->edit->body)) {
        cc_fail(self->error, "the body is not UTF-8");
        return CC_OUTCOME_INVALID;
    }
    if (!cc_json_read(self->edit->body, document))
        return CC_OUTCOME_INVALID;
    self->body = document->values.items;
    return self->edit->kind == CC_EDIT_PUT ? put_node(self) : set_act(self);
}

cc_outcome cc_change_work_out(cc_change *change, const cc_world *world, cc_branch *trunk,
                              const cc_index *index, const cc_edit *edit, cc_error *error)
{
    cc_document document = {.error = error};
    /* The edit that made a kept pose's target may have been superseded by one that comes after the pose. */
    work self = {change,
                 trunk,
                 index,
                 edit,
                 edit->is_exact ? CC_PATH_JOINT : '/',
                 {world, &document.arena, .allows_idle_targets = edit->is_exact, error},
                 .error = error};
    cc_outcome outcome =
        edit->kind == CC_EDIT_DELETE ? delete_node(&self) : read_body_and_work(&self, &document);
    cc_document_free(&document);
    cc_bytes_add(&change->path, "", 1);
    return change->path.is_short ? run_out(&self) : outcome;
}
