#include "formats/csg_region.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MADE = 1 << 22, MOST_COMPARED = 1000000000, DEEPEST_KEPT = 24, DEEPEST_CULLED = 6 };

void cc_csg_need_memory(cc_csg_store *store, bool has_room)
{
    if (!has_room && !store->has_failed)
        store->has_failed = !cc_fail_memory(store->error);
}

bool cc_csg_count_pairs(cc_csg_store *store, size_t count)
{
    store->compared += count;
    if (store->compared > MOST_COMPARED && !store->has_failed)
        store->has_failed =
            !cc_fail(store->error, "the model is too intricate: the limit is %d pairs of shapes to compare",
                     MOST_COMPARED);
    return !store->has_failed;
}

void *cc_csg_alloc(cc_csg_store *store, cc_arena *arena, size_t count, size_t item_bytes)
{
    /* Counted in units of about a node, so that sharing cannot make a small file fill the memory. */
    store->made += (count * item_bytes + 255) / 256;
    if (store->made > 2 * (size_t)MOST_MADE && !store->has_failed)
        store->has_failed = !cc_fail(
            store->error, "the model is too intricate: its operands take more than the limit of 2 GiB");
    void *items = store->has_failed ? NULL : cc_arena_alloc(arena, count, item_bytes);
    cc_csg_need_memory(store, items);
    return items;
}

void *cc_csg_copy(cc_csg_store *store, cc_arena *arena, const void *item, size_t item_bytes)
{
    void *copy = cc_csg_alloc(store, arena, 1, item_bytes);
    return copy ? memcpy(copy, item, item_bytes) : NULL;
}

cc_region *cc_region_of_shape(cc_csg_store *store, cc_node shape, const cc_box *bounds,
                              const cc_affine *frame)
{
    cc_region region = {CC_REGION_SHAPE,
                        CC_NONE,
                        shape.line,
                        shape.column,
                        .weight = 1,
                        .bounds = cc_box_is_finite(bounds) ? cc_box_mapped(bounds, frame) : CC_EVERYWHERE,
                        .shape = cc_csg_copy(store, &store->scratch, &shape, sizeof shape),
                        .frame = cc_csg_copy(store, &store->scratch, frame, sizeof *frame)};
    return cc_csg_copy(store, &store->scratch, &region, sizeof region);
}

static cc_region *add_operand(cc_csg_store *store, cc_region *to, cc_region *operand)
{
    if (to->count == to->capacity) {
        size_t capacity = to->count ? 2 * to->count : 2;
        cc_region **grown = (cc_region **)cc_csg_alloc(store, &store->scratch, capacity, sizeof(cc_region *));
        if (!grown)
            return NULL;
        for (size_t i = 0; i < to->count; i++)
            grown[i] = to->operands[i];
        to->operands = grown, to->capacity = capacity;
    }
    to->operands[to->count++] = operand;
    to->weight += operand->weight;
    to->depth = operand->depth >= to->depth ? operand->depth + 1 : to->depth;
    if (to->kind != CC_REGION_NOT)
        to->bounds =
            (to->kind == CC_REGION_ANY ? cc_box_union : cc_box_intersection)(&to->bounds, &operand->bounds);
    return cc_box_is_empty(&to->bounds) ? NULL : to;
}

/* A new operation with one operand. */
static cc_region *wrapped(cc_csg_store *store, cc_region_kind kind, cc_region *first)
{
    if (!first)
        return NULL;
    const cc_region empty = {kind,
                             first->material,
                             first->line,
                             first->column,
                             .bounds = kind == CC_REGION_ANY ? CC_NOWHERE : CC_EVERYWHERE,
                             .frame = first->frame};
    cc_region *region = cc_csg_copy(store, &store->scratch, &empty, sizeof empty);
    return region ? add_operand(store, region, first) : NULL;
}

cc_region *cc_region_not(cc_csg_store *store, cc_region *region)
{
    return region && region->kind == CC_REGION_NOT ? region->operands[0]
                                                   : wrapped(store, CC_REGION_NOT, region);
}

cc_region *cc_region_join(cc_csg_store *store, cc_region_kind kind, cc_region *first, cc_region *second)
{
    if (!second)
        return kind == CC_REGION_ANY ? first : NULL;
    if (!first)
        return kind == CC_REGION_ANY ? wrapped(store, kind, second) : NULL;
    cc_region *joined = first->kind == kind ? first : wrapped(store, kind, first);
    return joined ? add_operand(store, joined, second) : NULL;
}

bool cc_csg_boxes_touch(const cc_box *a, const cc_box *b)
{
    for (int i = 0; i < 3; i++) {
        double low = cc_max(a->low.at[i], b->low.at[i]), high = cc_min(a->high.at[i], b->high.at[i]);
        if (low - high > CC_CSG_ROUNDING * fabs(low))
            return false;
    }
    return true;
}

static cc_region *culled(cc_csg_store *store, cc_region *region, const cc_box *box, int depth)
{
    if (!region || !cc_csg_boxes_touch(&region->bounds, box))
        return NULL;
    cc_box shared = cc_box_intersection(&region->bounds, box);
    bool is_within =
        cc_is_same(shared.low, region->bounds.low) && cc_is_same(shared.high, region->bounds.high);
    if (region->kind == CC_REGION_SHAPE || region->kind == CC_REGION_NOT || is_within ||
        depth == DEEPEST_CULLED)
        return region;
    if (!cc_csg_count_pairs(store, region->count))
        return NULL;
    cc_region *result = NULL;
    for (size_t i = 0; i < region->count; i++) {
        cc_region *operand = region->operands[i];
        bool is_hole = operand->kind == CC_REGION_NOT && region->kind == CC_REGION_ALL;
        cc_region *part = culled(store, is_hole ? operand->operands[0] : operand, box, depth + 1);
        if (!part && (is_hole || region->kind == CC_REGION_ANY))
            continue;
        part = is_hole ? cc_region_not(store, part) : part;
        result =
            result ? cc_region_join(store, region->kind, result, part) : wrapped(store, region->kind, part);
        if (!result)
            return NULL;
    }
    return result;
}

cc_region *cc_region_near(cc_csg_store *store, cc_region *region, const cc_box *box)
{
    return culled(store, region, box, 0);
}

/* In a list of rules, the first whose region holds a point says whether the point is in. */
typedef struct rule {
    cc_region *region;
    bool is_in;
} rule;

/* What the first half lets in, and what the second does, less what the first keeps out. */
static cc_region *region_of_rules(cc_csg_store *store, const rule *rules, size_t count)
{
    if (count == 1)
        return rules->is_in ? wrapped(store, CC_REGION_ANY, rules->region) : NULL;
    cc_region *late = region_of_rules(store, rules + count / 2, count - count / 2);
    for (size_t i = 0; late && i < count / 2; i++)
        if (!rules[i].is_in && cc_csg_boxes_touch(&rules[i].region->bounds, &late->bounds))
            late = cc_region_join(store, CC_REGION_ALL, late, cc_region_not(store, rules[i].region));
    return cc_region_join(store, CC_REGION_ANY, region_of_rules(store, rules, count / 2), late);
}

/* Going down the heaviest operands, each of the others settles some points: that is a list of rules. The
 * others are at most half as heavy, which bounds the recursion. */
cc_region *cc_region_balanced(cc_csg_store *store, cc_region *region)
{
    if (!region || region->depth <= DEEPEST_KEPT || store->has_failed)
        return region;
    CC_LIST(rule) rules = {0};
    bool is_negated = false;
    cc_region *at = region;
    while (at->kind != CC_REGION_SHAPE) {
        size_t heaviest = 0;
        for (size_t i = 1; i < at->count; i++)
            heaviest = at->operands[i]->weight > at->operands[heaviest]->weight ? i : heaviest;
        for (size_t i = 0; i < at->count; i++) {
            cc_region *other = i == heaviest ? NULL : cc_region_balanced(store, at->operands[i]);
            bool is_any = at->kind == CC_REGION_ANY;
            other = is_any ? other : cc_region_not(store, other);
            if (other)
                cc_csg_need_memory(store, cc_list_push(&rules, (rule){other, is_any != is_negated}));
        }
        is_negated ^= at->kind == CC_REGION_NOT;
        at = at->operands[heaviest];
    }
    cc_csg_need_memory(store, cc_list_push(&rules, (rule){is_negated ? cc_region_not(store, at) : at, true}));
    cc_region *result = store->has_failed ? NULL : region_of_rules(store, rules.items, rules.count);
    free(rules.items);
    if (!result) /* its bounds show it to be empty, which one shape less itself can stand for */
        result = cc_region_join(store, CC_REGION_ALL, at, cc_region_not(store, at));
    if (result)
        result->material = region->material, result->bounds = region->bounds;
    return result;
}

typedef struct entry {
    double start;
    size_t index;
} entry;

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    return a->start != b->start ? (a->start > b->start ? 1 : -1)
                                : (a->index > b->index) - (a->index < b->index);
}

typedef void pair_visitor(void *context, size_t earlier, size_t later);

/* Visits each pair whose bounds touch, by a sweep along the longest axis. */
static void visit_pairs(cc_csg_store *store, cc_region *const *regions, size_t count, pair_visitor *visit,
                        void *context)
{
    entry *order = malloc((count + 1) * sizeof *order);
    cc_csg_need_memory(store, order);
    if (!order)
        return;
    cc_box starts = CC_NOWHERE;
    for (size_t i = 0; i < count; i++)
        cc_box_include(&starts, regions[i]->bounds.low);
    cc_vec half = cc_box_half(&starts);
    int axis = half.x == cc_largest(half) ? 0 : half.y == cc_largest(half) ? 1 : 2;
    for (size_t i = 0; i < count; i++)
        order[i] = (entry){regions[i]->bounds.low.at[axis], i};
    qsort(order, count, sizeof *order, compare_entries);
    for (size_t i = 0; i < count && !store->has_failed; i++) {
        size_t a = order[i].index;
        double end = regions[a]->bounds.high.at[axis];
        size_t j = i + 1;
        for (; j < count && order[j].start <= end + 2 * CC_CSG_ROUNDING * fabs(end); j++) {
            size_t b = order[j].index;
            if (cc_csg_boxes_touch(&regions[a]->bounds, &regions[b]->bounds))
                visit(context, a < b ? a : b, a < b ? b : a);
        }
        cc_csg_count_pairs(store, j - i);
    }
    free(order);
}

typedef struct grouping {
    cc_region **regions;
    size_t *leader; /* an earlier member of each one's group, or itself */
} grouping;

static size_t leader_of(size_t *leader, size_t index)
{
    while (leader[index] != index)
        index = leader[index] = leader[leader[index]];
    return index;
}

static void link_alike(void *context, size_t earlier, size_t later)
{
    const grouping *groups = context;
    if (groups->regions[earlier]->material != groups->regions[later]->material)
        return;
    size_t a = leader_of(groups->leader, earlier), b = leader_of(groups->leader, later);
    groups->leader[a < b ? b : a] = a < b ? a : b;
}

static void drop_empty(cc_regions *list, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < list->count; i++)
        if (list->items[i])
            list->items[kept++] = list->items[i];
    list->count = kept;
}

void cc_regions_gather(cc_csg_store *store, cc_regions *list, size_t first)
{
    drop_empty(list, first);
    size_t count = list->count - first;
    if (count < 2)
        return;
    grouping groups = {list->items + first, malloc(count * sizeof(size_t))};
    cc_csg_need_memory(store, groups.leader);
    if (!groups.leader)
        return;
    for (size_t i = 0; i < count; i++)
        groups.leader[i] = i;
    visit_pairs(store, groups.regions, count, link_alike, &groups);
    for (size_t i = 0; i < count; i++) {
        size_t leader = leader_of(groups.leader, i);
        if (leader != i) {
            groups.regions[leader] =
                cc_region_join(store, CC_REGION_ANY, groups.regions[leader], groups.regions[i]);
            groups.regions[i] = NULL;
        }
    }
    free(groups.leader);
    drop_empty(list, first);
}

typedef struct separation {
    cc_csg_store *store;
    cc_region **whole, **rest;
} separation;

static void yield_to_earlier(void *context, size_t earlier, size_t later)
{
    const separation *all = context;
    if (all->whole[earlier]->material == all->whole[later]->material)
        return;
    cc_region *taken = cc_region_near(all->store, all->whole[earlier], &all->whole[later]->bounds),
              **rest = &all->rest[later];
    if (taken && *rest == all->whole[later]) /* which later ones must still find unchanged */
        *rest = wrapped(all->store, CC_REGION_ALL, *rest);
    if (taken)
        *rest = cc_region_join(all->store, CC_REGION_ALL, *rest, cc_region_not(all->store, taken));
}

void cc_regions_separate(cc_csg_store *store, cc_regions *list)
{
    separation all = {
        store, (cc_region **)cc_csg_alloc(store, &store->scratch, list->count + 1, sizeof(cc_region *)),
        list->items};
    if (!all.whole)
        return;
    for (size_t i = 0; i < list->count; i++)
        all.whole[i] = list->items[i];
    visit_pairs(store, all.whole, list->count, yield_to_earlier, &all);
}
