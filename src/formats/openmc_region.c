/* OpenMC's regions, read without recursion. Complements are carried down to the surfaces, and brackets that
 * change nothing are dropped, so only real turns between union and intersection add depth. */
#include "formats/document.h"
#include "formats/openmc_read.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_REGION = CC_MOST_NODE_DEPTH - 10 }; /* the rest is for the nodes around it */

enum { MOST_IN_A_REGION = 1000000, MOST_IN_ALL_REGIONS = 10000000 }; /* surfaces and brackets */

/* Terms, linked so that two chains join in constant time. Zeroed, it is empty. */
typedef struct chain {
    uint32_t first, last, count;
} chain;

typedef struct term {
    cc_shape_key operation; /* CC_KEY_NONE for a side of a surface */
    chain operands;
    uint32_t surface, next;
    bool is_positive;
} term;

/* An open bracket, or the whole region. */
typedef struct group {
    chain alternatives, factors;
    bool is_negated;
} group;

typedef struct parser {
    cc_openmc_reader *reader;
    const cc_element *element;
    CC_LIST(term) terms;
    CC_LIST(group) groups;
    size_t operand_count;
    bool wants_operand, is_negated; /* by the signs since the last operand or bracket */
} parser;

static cc_shape_key factors_operation(const group *within)
{
    return within->is_negated ? CC_KEY_UNION : CC_KEY_INTERSECTION;
}

static cc_shape_key alternatives_operation(const group *within)
{
    return within->is_negated ? CC_KEY_INTERSECTION : CC_KEY_UNION;
}

static void append(parser *parse, chain *to, cc_shape_key operation, uint32_t index)
{
    const term *added = &parse->terms.items[index];
    chain more = added->operation == operation ? added->operands : (chain){index, index, 1};
    if (to->count)
        parse->terms.items[to->last].next = more.first;
    *to = (chain){to->count ? to->first : more.first, more.last, to->count + more.count};
}

static bool add_term(parser *parse, term added, uint32_t *index)
{
    *index = parse->terms.count;
    return cc_list_push(&parse->terms, added) || cc_fail_memory(parse->reader->error);
}

static bool gather(parser *parse, chain operands, cc_shape_key operation, uint32_t *index)
{
    *index = operands.first;
    return operands.count == 1 || add_term(parse, (term){operation, .operands = operands}, index);
}

static group *innermost(parser *parse)
{
    return &parse->groups.items[parse->groups.count - 1];
}

static void add_factor(parser *parse, uint32_t index)
{
    append(parse, &innermost(parse)->factors, factors_operation(innermost(parse)), index);
    parse->wants_operand = parse->is_negated = false;
}

static bool end_alternative(parser *parse, const char *where)
{
    group *within = innermost(parse);
    uint32_t index;
    if (parse->wants_operand)
        return cc_openmc_fail(parse->reader, parse->element, "the region lacks a surface %s", where);
    if (!gather(parse, within->factors, factors_operation(within), &index))
        return false;
    append(parse, &within->alternatives, alternatives_operation(within), index);
    within->factors = (chain){0};
    parse->wants_operand = true;
    return true;
}

static bool count_operand(parser *parse)
{
    if (++parse->operand_count > MOST_IN_A_REGION)
        return cc_openmc_fail(parse->reader, parse->element,
                              "the region has too many surfaces and brackets: the limit is %d",
                              MOST_IN_A_REGION);
    return ++parse->reader->operand_count <= MOST_IN_ALL_REGIONS ||
           cc_openmc_fail(parse->reader, parse->element,
                          "all regions together have too many surfaces and brackets: the limit is %d",
                          MOST_IN_ALL_REGIONS);
}

static bool open_group(parser *parse)
{
    group opened = {.is_negated = parse->groups.count && innermost(parse)->is_negated != parse->is_negated};
    parse->wants_operand = true;
    parse->is_negated = false;
    return cc_list_push(&parse->groups, opened) || cc_fail_memory(parse->reader->error);
}

static bool close_group(parser *parse, const char *where, uint32_t *index)
{
    if (!end_alternative(parse, where))
        return false;
    const group *closed = &parse->groups.items[--parse->groups.count];
    return gather(parse, closed->alternatives, alternatives_operation(closed), index);
}

static bool read_side(parser *parse, cc_text *rest)
{
    const char *start = rest->start, *digits = start + (*start == '-' || *start == '+'), *end = digits;
    while (end < rest->end && *end >= '0' && *end <= '9')
        end++;
    if (end == digits)
        return cc_openmc_fail(parse->reader, parse->element,
                              "a region has only signed ids, brackets, | and ~, but this has \"%s\"",
                              cc_text_excerpt(cc_openmc_word(rest)).text);
    rest->start = end;
    int64_t id;
    if (!cc_openmc_whole(parse->reader, parse->element, "a surface's id", (cc_text){digits, end}, &id))
        return false;
    term side = {.surface = cc_map_get(&parse->reader->surface_by_id, id),
                 .is_positive = (*start != '-') == (innermost(parse)->is_negated == parse->is_negated)};
    uint32_t index;
    if (side.surface == CC_NONE)
        return cc_openmc_fail(parse->reader, parse->element, "there is no surface %" PRId64, id);
    if (!count_operand(parse) || !add_term(parse, side, &index))
        return false;
    add_factor(parse, index);
    return true;
}

static bool read_sign(parser *parse, char sign)
{
    uint32_t index;
    switch (sign) {
    case '~':
        parse->is_negated = !parse->is_negated;
        parse->wants_operand = true;
        return true;
    case '|':
        return end_alternative(parse, "before a |");
    case '(':
        return count_operand(parse) && open_group(parse);
    case ')':
        if (parse->groups.count == 1)
            return cc_openmc_fail(parse->reader, parse->element, "the region has a ) without a (");
        if (!close_group(parse, "before a )", &index))
            return false;
        add_factor(parse, index);
        return true;
    default:
        return true;
    }
}

static bool read_terms(parser *parse, cc_text rest, uint32_t *whole)
{
    bool ok = open_group(parse);
    while (ok && rest.start < rest.end)
        ok = strchr("~|() \t\r\n", *rest.start) ? read_sign(parse, *rest.start++) : read_side(parse, &rest);
    if (ok && parse->groups.count > 1)
        return cc_openmc_fail(parse->reader, parse->element, "the region has a ( without a )");
    return ok && close_group(parse, "at its end", whole);
}

typedef struct job {
    uint32_t term, depth;
    cc_node *node;
} job;

typedef CC_LIST(job) jobs;

static bool make_node(parser *parse, job next, jobs *todo)
{
    const term *from = &parse->terms.items[next.term];
    if (from->operation == CC_KEY_NONE) {
        *next.node = parse->reader->surfaces.items[from->surface];
        next.node->invert = from->is_positive;
        return true;
    }
    if (next.depth > DEEPEST_REGION)
        return cc_openmc_fail(parse->reader, parse->element,
                              "the region is nested too deeply: the limit is %d", DEEPEST_REGION);
    cc_node *operands = cc_openmc_keep(parse->reader, NULL, from->operands.count, sizeof *operands);
    if (!operands)
        return false;
    *next.node = CC_BARE_NODE;
    next.node->line = parse->element->line;
    next.node->shape = from->operation;
    next.node->operands = (cc_nodes){operands, from->operands.count};
    for (uint32_t i = 0, at = from->operands.first; i < from->operands.count;
         i++, at = parse->terms.items[at].next)
        if (!cc_list_push(todo, (job){at, next.depth + 1, &operands[i]}))
            return cc_fail_memory(parse->reader->error);
    return true;
}

/* A fill stands like a child, so it would move with a lone surface. */
static bool isolate_transform(parser *parse, uint32_t *whole)
{
    const term *lone = &parse->terms.items[*whole];
    const cc_node *surface =
        lone->operation == CC_KEY_NONE ? &parse->reader->surfaces.items[lone->surface] : NULL;
    return !surface || (!surface->pose && cc_largest(surface->translate) == 0) ||
           add_term(parse, (term){CC_KEY_INTERSECTION, .operands = {*whole, *whole, 1}}, whole);
}

bool cc_openmc_region_read(cc_openmc_reader *reader, const cc_element *element, cc_text text, bool is_filled,
                           cc_node *node)
{
    *node = CC_BARE_NODE;
    if (text.start == text.end)
        return true;
    parser parse = {reader, .element = element};
    jobs todo = {0};
    uint32_t whole;
    bool ok = read_terms(&parse, text, &whole) && (!is_filled || isolate_transform(&parse, &whole)) &&
              make_node(&parse, (job){whole, 1, node}, &todo);
    while (ok && todo.count)
        ok = make_node(&parse, todo.items[--todo.count], &todo);
    free(todo.items);
    free(parse.terms.items);
    free(parse.groups.items);
    return ok;
}
