#include "world/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "world/binding.h"

enum { MOST_FRAMES = 1 << 22, LONGEST_LABEL = 1024 };

typedef struct frame {
    const char *name, *label;
    uint32_t parent, named_parent;
    const cc_binding *binding; /* NULL unless a clip moves it */
    cc_affine parent_from_local, world_from_local;
} frame;

struct cc_frames {
    cc_arena arena;
    CC_LIST(frame) frames;
    cc_map frame_of_label;
    uint32_t current_count; /* the frames before this one have their world matrices */
};

typedef struct pending {
    cc_nodes nodes;
    uint32_t parent;
    cc_scope scope;
} pending;

typedef CC_LIST(pending) pendings;

static bool add_frame(cc_frames *table, cc_binder *binder, const cc_node *node, pending from, pendings *stack)
{
    frame added = {.name = node->name, .parent = from.parent, .named_parent = from.parent};
    if (from.parent != CC_NONE && !table->frames.items[from.parent].name)
        added.named_parent = table->frames.items[from.parent].named_parent;
    cc_binding binding;
    if (cc_bind(binder, &from.scope, node, &binding, &added.parent_from_local) &&
        !(added.binding = cc_arena_copy(&table->arena, &binding, 1, sizeof binding)))
        return false;
    uint32_t index = (uint32_t)table->frames.count;
    return cc_list_push(&table->frames, added) &&
           cc_list_push(stack, (pending){node->children, index, from.scope}) &&
           (node->part == CC_NONE ||
            cc_list_push(stack, (pending){{&binder->world->parts[node->part].node, 1}, index, from.scope}));
}

static bool expand(cc_frames *table, const cc_world *world)
{
    cc_binder binder;
    pendings stack = {0};
    const pending top = {world->nodes, CC_NONE, cc_binder_begin(&binder, world)};
    bool has_room = cc_list_push(&stack, top);
    while (has_room && stack.count && table->frames.count <= MOST_FRAMES) {
        pending *list = &stack.items[stack.count - 1];
        if (list->nodes.count == 0) {
            stack.count--;
            continue;
        }
        const cc_node *node = list->nodes.items++;
        list->nodes.count--;
        has_room = add_frame(table, &binder, node, *list, &stack);
    }
    has_room &= !binder.has_failed;
    free(stack.items);
    cc_binder_free(&binder);
    return has_room;
}

static uint64_t hash_of(const char *text)
{
    return cc_hash_bytes(0, text, strlen(text));
}

/* Returns how many times the text has now been counted, or 0 when memory runs out. */
static uint32_t tally(cc_map *counts, const char *text)
{
    uint32_t count = cc_map_get(counts, hash_of(text));
    count = count == CC_NONE ? 1 : count + 1;
    return cc_map_put(counts, hash_of(text), count) ? count : 0;
}

/* A path too long for a label keeps its end. */
static const char *label_by_path(cc_frames *table, const frame *leaf, cc_map *path_counts)
{
    char text[LONGEST_LABEL + 16], *start = text + LONGEST_LABEL;
    *start = '\0';
    for (const frame *at = leaf; at;
         at = at->named_parent == CC_NONE ? NULL : &table->frames.items[at->named_parent]) {
        size_t length = strlen(at->name);
        if (length + 1 > (size_t)(start - text))
            break;
        if (at != leaf)
            *--start = '/';
        start -= length;
        memcpy(start, at->name, length); /* NOLINT(bugprone-not-null-terminated-result) */
    }
    uint32_t count = tally(path_counts, start);
    if (count > 1)
        snprintf(text + LONGEST_LABEL, 16, "#%u", count);
    return count ? cc_arena_text(&table->arena, start, strlen(start)) : NULL;
}

static bool label_frames(cc_frames *table)
{
    cc_map name_counts = {0}, path_counts = {0};
    bool has_room = true;
    for (size_t i = 0; has_room && i < table->frames.count; i++)
        has_room = !table->frames.items[i].name || tally(&name_counts, table->frames.items[i].name);
    for (uint32_t i = 0; has_room && i < table->frames.count; i++) {
        frame *at = &table->frames.items[i];
        if (!at->name)
            continue;
        bool is_unique = cc_map_get(&name_counts, hash_of(at->name)) == 1;
        const char *path =
            is_unique && at->named_parent == CC_NONE ? at->name : label_by_path(table, at, &path_counts);
        at->label = is_unique ? at->name : path;
        has_room = path && cc_map_put(&table->frame_of_label, hash_of(path), i) &&
                   cc_map_put(&table->frame_of_label, hash_of(at->label), i);
    }
    cc_map_free(&name_counts);
    cc_map_free(&path_counts);
    return has_room;
}

cc_frames *cc_frames_create(const cc_world *world, cc_error *error)
{
    cc_frames *table = calloc(1, sizeof *table);
    bool has_room = table && expand(table, world);
    if (has_room && table->frames.count > MOST_FRAMES) {
        cc_fail(error, "the world has more than %d frames, with every use counted", MOST_FRAMES);
    } else if (has_room && label_frames(table)) {
        cc_frames_pose(table, 0);
        return table;
    } else {
        cc_fail_memory(error);
    }
    cc_frames_free(table);
    return NULL;
}

void cc_frames_free(cc_frames *frames)
{
    if (frames) {
        cc_arena_free(&frames->arena);
        free(frames->frames.items);
        cc_map_free(&frames->frame_of_label);
    }
    free(frames);
}

uint32_t cc_frames_count(const cc_frames *frames)
{
    return (uint32_t)frames->frames.count;
}

uint32_t cc_frames_find(const cc_frames *frames, const char *label)
{
    return cc_map_get(&frames->frame_of_label, hash_of(label));
}

const char *cc_frames_label(const cc_frames *frames, uint32_t index)
{
    return frames->frames.items[index].label;
}

void cc_frames_set_local(cc_frames *frames, uint32_t index, const cc_affine *parent_from_local)
{
    frames->frames.items[index].parent_from_local = *parent_from_local;
    if (index < frames->current_count)
        frames->current_count = index;
}

void cc_frames_pose(cc_frames *frames, double seconds)
{
    for (uint32_t i = 0; i < frames->frames.count; i++) {
        if (frames->frames.items[i].binding) {
            cc_affine local = cc_binding_matrix(frames->frames.items[i].binding, seconds);
            cc_frames_set_local(frames, i, &local);
        }
    }
}

const cc_affine *cc_frames_world_from_local(cc_frames *frames, uint32_t index)
{
    for (frame *all = frames->frames.items; frames->current_count <= index; frames->current_count++) {
        frame *at = &all[frames->current_count];
        at->world_from_local = at->parent == CC_NONE ? at->parent_from_local
                                                     : cc_affine_compose(&all[at->parent].world_from_local,
                                                                         &at->parent_from_local);
    }
    return &frames->frames.items[index].world_from_local;
}
