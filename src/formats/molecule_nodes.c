/* Atoms become spheres, and bonds cylinders, in the materials of their elements or chains. */
#include "formats/molecule_draft.h"

#include <stdio.h>

static const double ball_share = 0.25, stick_radius = 0.15;

/* Hues a golden angle apart differ well, however many there are. */
static void color_chain(size_t index, uint8_t color[3])
{
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)(150 + 95 * cos(cc_radians(10 + 137.5 * (double)index - 120 * i)));
}

static bool add_material(cc_molecule *draft, const cc_site *site, uint64_t key)
{
    cc_material material = CC_DEFAULT_MATERIAL;
    cc_label name = {0};
    if (site->is_water) {
        cc_label_append(&name, "", cc_text_of("water"));
        memcpy(material.color, (const uint8_t[]){120, 190, 235}, sizeof material.color);
    } else if (draft->options->is_colored_by_chain) {
        cc_label_append(&name, "chain ", cc_text_length(site->chain) ? site->chain : cc_text_of("(blank)"));
        color_chain(draft->chain_color_count++, material.color);
    } else {
        cc_label_append(&name, "", cc_text_of(site->element.symbol));
        memcpy(material.color, site->element.color, sizeof material.color);
    }
    material.name = cc_arena_text(&draft->world->arena, name.text, name.length);
    /* Long or strange names of chains can come out the same. */
    uint64_t name_key = cc_hash_bytes(1, name.text, name.length);
    uint32_t index = cc_map_get(&draft->material_by_key, name_key);
    if (index == CC_NONE) {
        index = draft->materials.count;
        if (!material.name || !cc_list_push(&draft->materials, material))
            return false;
    }
    return cc_map_put(&draft->material_by_key, name_key, index) &&
           cc_map_put(&draft->material_by_key, key, index);
}

/* CC_NONE when memory runs out. */
static uint32_t material_of(cc_molecule *draft, const cc_site *site)
{
    cc_text kind = draft->options->is_colored_by_chain ? site->chain : cc_text_of(site->element.symbol);
    uint64_t key = site->is_water ? cc_hash(2, 0) : cc_text_hash(0, kind);
    if (cc_map_get(&draft->material_by_key, key) == CC_NONE && !add_material(draft, site, key))
        return CC_NONE;
    return cc_map_get(&draft->material_by_key, key);
}

static bool add_ball(cc_molecule *draft, const cc_site *site)
{
    cc_node ball = {.name = site->name,
                    .line = site->line,
                    .material = material_of(draft, site),
                    .part = CC_NONE,
                    .shape = CC_KEY_SPHERE,
                    .size = {site->element.radius * (draft->options->has_sticks ? ball_share : 1)},
                    .translate = site->position};
    *draft->next_node++ = ball;
    return ball.material != CC_NONE;
}

static bool add_stick(cc_molecule *draft, cc_node stick, cc_vec from, cc_vec to)
{
    cc_vec along = cc_unit(cc_sub(to, from)), across = cc_perpendicular(along);
    cc_pose pose = {.is_matrix = true,
                    .matrix = {{across, cc_cross(along, across), along}, cc_mix(from, to, 0.5)}};
    stick.size[0] = stick_radius;
    stick.size[1] = cc_distance(from, to);
    stick.pose = cc_arena_copy(&draft->world->arena, &pose, 1, sizeof pose);
    *draft->next_node++ = stick;
    return stick.name && stick.pose && stick.material != CC_NONE;
}

/* Halves of one material are one cylinder. A bond to water is all water, so that hiding it leaves no stub. */
static bool add_bond(cc_molecule *draft, const cc_site *a, const cc_site *b)
{
    char name[2 * sizeof(cc_label)];
    int length = snprintf(name, sizeof name, "bond from %s to %s", a->name, b->name);
    cc_node first = {.name = cc_arena_text(&draft->world->arena, name, length),
                     .line = a->line,
                     .material = material_of(draft, b->is_water ? b : a),
                     .part = CC_NONE,
                     .shape = CC_KEY_CYLINDER};
    cc_node second = first;
    second.material = material_of(draft, a->is_water ? a : b);
    if (first.material == second.material)
        return add_stick(draft, first, a->position, b->position);
    cc_vec middle = cc_mix(a->position, b->position, 0.5);
    return add_stick(draft, first, a->position, middle) && add_stick(draft, second, middle, b->position);
}

static bool is_shown(const cc_molecule *draft, const cc_bond *bond)
{
    return !draft->sites.items[bond->ends[0]].is_left_out && !draft->sites.items[bond->ends[1]].is_left_out;
}

/* A bond counts as two halves. With this bound the nodes are written once, in place. */
static size_t most_nodes(const cc_molecule *draft)
{
    size_t count = 0;
    for (size_t i = 0; i < draft->sites.count; i++)
        count += !draft->sites.items[i].is_left_out;
    for (size_t i = 0; i < draft->bonds.count; i++)
        count += is_shown(draft, &draft->bonds.items[i]) ? 2 : 0;
    return count;
}

bool cc_molecule_make_nodes(cc_molecule *draft, uint32_t line, cc_nodes *nodes)
{
    const cc_site *sites = draft->sites.items;
    size_t room = most_nodes(draft);
    draft->shape_count += room;
    if (draft->shape_count > CC_MOST_ATOMS)
        return cc_fail_at(draft->error, line, 0, "too many atoms and halves of bonds: the limit is %d",
                          CC_MOST_ATOMS);
    cc_node *first = draft->next_node = cc_arena_alloc(&draft->world->arena, room, sizeof *first);
    bool ok = first;
    for (size_t i = 0; ok && i < draft->sites.count; i++)
        ok = sites[i].is_left_out || add_ball(draft, &sites[i]);
    for (size_t i = 0; ok && i < draft->bonds.count; i++) {
        const cc_bond *bond = &draft->bonds.items[i];
        ok = !is_shown(draft, bond) || add_bond(draft, &sites[bond->ends[0]], &sites[bond->ends[1]]);
    }
    *nodes = (cc_nodes){room ? first : NULL, draft->next_node - first};
    return ok || cc_fail_memory(draft->error);
}
