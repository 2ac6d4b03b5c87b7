/* Each subunit of an assembly becomes a part, and each of its copies a use. */
#include "formats/molecule_draft.h"

#include <stdio.h>
#include <stdlib.h>

bool cc_molecule_add_subunit(cc_molecule *draft, uint32_t line)
{
    if (draft->subunits.count == CC_MOST_SUBUNITS)
        return cc_fail_at(draft->error, line, 0, "the assembly has too many lists of chains: the limit is %d",
                          CC_MOST_SUBUNITS);
    cc_subunit subunit = {
        .first_chain = draft->chains.count, .first_copy = draft->copies.count, .line = line};
    return cc_list_push(&draft->subunits, subunit) || cc_fail_memory(draft->error);
}

bool cc_molecule_add_chains(cc_molecule *draft, cc_text chains)
{
    while (cc_text_length(chains)) {
        cc_text chain = cc_text_take(&chains, ',');
        if (!cc_text_length(chain))
            continue;
        if (cc_text_is(chain, "NULL")) /* how old entries name the blank chain */
            chain.end = chain.start;
        if (!cc_list_push(&draft->chains, cc_text_hash(0, chain)))
            return cc_fail_memory(draft->error);
        draft->subunits.items[draft->subunits.count - 1].chain_count++;
    }
    return true;
}

/* How far the axes are from unit length and right angles. */
static double distortion(const cc_affine *map)
{
    double most = 0;
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            most = cc_max(most, fabs(cc_dot(map->axis[i], map->axis[j]) - (i == j)));
    return most;
}

/* Files round their rotations, which would make each atom an ellipsoid, and dearer to send. Averaging a
 * matrix with its inverse transpose converges on the nearest rotation (Higham, 1986). */
static void make_rigid(cc_affine *map)
{
    for (int step = 0; step < 3; step++) {
        cc_affine old = *map;
        double determinant = cc_affine_determinant(&old);
        for (int i = 0; i < 3; i++)
            map->axis[i] = cc_mix(
                old.axis[i],
                cc_scale(cc_cross(old.axis[(i + 1) % 3], old.axis[(i + 2) % 3]), 1 / determinant), 0.5);
    }
}

bool cc_molecule_add_copy(cc_molecule *draft, cc_affine place, uint32_t line)
{
    double off = distortion(&place);
    if (!(off < 0.1) || !cc_is_finite(place.origin))
        return cc_fail_at(draft->error, line, 0,
                          "the assembly has an operator whose matrix is not a rotation");
    if (off < 1e-4)
        make_rigid(&place);
    if (draft->copies.count == CC_MOST_COPIES)
        return cc_fail_at(draft->error, line, 0, "the assembly has too many copies: the limit is %d",
                          CC_MOST_COPIES);
    draft->subunits.items[draft->subunits.count - 1].copy_count++;
    return cc_list_push(&draft->copies, place) || cc_fail_memory(draft->error);
}

typedef struct assembler {
    cc_molecule *draft;
    cc_map chains; /* to the last subunit that listed each */
    cc_part *parts;
    cc_node *tops;
} assembler;

static const char *numbered(cc_arena *arena, const char *word, size_t number)
{
    char text[48];
    return cc_arena_text(arena, text, snprintf(text, sizeof text, "%s %zu", word, number));
}

static bool gather_atoms(assembler *work, uint32_t index, cc_nodes *atoms)
{
    cc_molecule *draft = work->draft;
    const cc_subunit *subunit = &draft->subunits.items[index];
    for (size_t i = 0; i < subunit->chain_count; i++)
        if (!cc_map_put(&work->chains, draft->chains.items[subunit->first_chain + i], index))
            return cc_fail_memory(draft->error);
    for (cc_site *site = draft->sites.items; site < draft->sites.items + draft->sites.count; site++)
        site->is_left_out = cc_map_get(&work->chains, site->assembly_chain) != index;
    return cc_molecule_make_nodes(draft, subunit->line, atoms);
}

static bool is_identity(const cc_affine *map)
{
    return cc_is_same(map->axis[0], cc_vec_of(1, 0, 0)) && cc_is_same(map->axis[1], cc_vec_of(0, 1, 0)) &&
           cc_is_same(map->axis[2], cc_vec_of(0, 0, 1)) && cc_largest(map->origin) == 0;
}

static bool place_subunit(assembler *work, uint32_t index)
{
    cc_molecule *draft = work->draft;
    cc_world *world = draft->world;
    const cc_subunit *subunit = &draft->subunits.items[index];
    cc_node group = {.material = CC_NONE, .part = CC_NONE, .line = subunit->line};
    if (!subunit->copy_count)
        return cc_fail_at(draft->error, subunit->line, 0, "the assembly gives these chains no operator");
    if (!gather_atoms(work, index, &group.children))
        return false;
    if (!group.children.count) { /* people cut chains out of a file and leave its header */
        cc_molecule_warn(draft, subunit->line, "skipped these operators: none of their chains has atoms");
        return true;
    }
    if (subunit->copy_count == 1 && is_identity(&draft->copies.items[subunit->first_copy])) {
        work->tops[world->nodes.count++] = group; /* a use would cost each ray a step for nothing */
        return true;
    }
    uint32_t part = world->part_count++;
    work->parts[part] = (cc_part){numbered(&world->arena, "subunit", part + 1), group};
    cc_pose *poses = cc_arena_alloc(&world->arena, subunit->copy_count, sizeof *poses);
    if (!poses || !work->parts[part].name)
        return cc_fail_memory(draft->error);
    for (size_t i = 0, copy = subunit->first_copy; i < subunit->copy_count; i++, copy++) {
        poses[i] = (cc_pose){.is_matrix = true, .matrix = draft->copies.items[copy]};
        cc_node *use = &work->tops[world->nodes.count++];
        *use = (cc_node){.name = numbered(&world->arena, "copy", copy + 1),
                         .line = subunit->line,
                         .material = CC_NONE,
                         .part = part,
                         .pose = &poses[i]};
        if (!use->name)
            return cc_fail_memory(draft->error);
    }
    return true;
}

static void warn_of_strays(const assembler *work)
{
    const cc_molecule *draft = work->draft;
    size_t count = 0;
    for (size_t i = 0; i < draft->sites.count; i++)
        count += cc_map_get(&work->chains, draft->sites.items[i].assembly_chain) == CC_NONE;
    char message[96];
    snprintf(message, sizeof message, "skipped the atoms of chains that are not in the assembly: %zu", count);
    if (count)
        cc_molecule_warn(draft, draft->subunits.items[0].line, message);
}

static bool assemble(cc_molecule *draft)
{
    enum { MOST_SIFTED = 1000000000 }; /* each list is a pass over all atoms */
    cc_world *world = draft->world;
    if (draft->subunits.count * draft->sites.count > MOST_SIFTED)
        return cc_fail_at(draft->error, draft->subunits.items[0].line, 0,
                          "the assembly's lists of chains, times the atoms, are too many: the limit is %d",
                          MOST_SIFTED);
    assembler work = {.draft = draft,
                      .parts = cc_arena_alloc(&world->arena, draft->subunits.count, sizeof(cc_part)),
                      .tops = cc_arena_alloc(&world->arena, draft->copies.count + 1, sizeof(cc_node))};
    if (!work.parts || !work.tops)
        return cc_fail_memory(draft->error);
    world->parts = work.parts;
    world->nodes = (cc_nodes){work.tops, 0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < draft->subunits.count; i++)
        ok = place_subunit(&work, i);
    if (ok && world->nodes.count)
        warn_of_strays(&work);
    cc_map_free(&work.chains);
    return ok;
}

static bool place_every_atom(cc_molecule *draft, uint32_t line)
{
    cc_node group = {.material = CC_NONE, .part = CC_NONE};
    for (size_t i = 0; i < draft->sites.count; i++)
        draft->sites.items[i].is_left_out = false;
    if (!cc_molecule_make_nodes(draft, line, &group.children))
        return false;
    draft->world->nodes = (cc_nodes){cc_arena_copy(&draft->world->arena, &group, 1, sizeof group), 1};
    return draft->world->nodes.items || cc_fail_memory(draft->error);
}

cc_molecule cc_molecule_begin(const cc_source *source, cc_world *world, cc_error *error)
{
    const cc_molecule_options *options = &source->molecule;
    return (cc_molecule){world,
                         source->listener,
                         options,
                         error,
                         .model.wanted = options->model,
                         .conformer.wanted = options->conformer,
                         .assembly.wanted = options->assembly};
}

bool cc_molecule_finish(cc_molecule *draft, uint32_t last_line)
{
    cc_world *world = draft->world;
    if (!draft->model.length)
        return cc_fail_at(
            draft->error, last_line, 0,
            "the file ends with no atoms: it is cut off, or has no ATOM, HETATM or _atom_site records");
    if (!cc_molecule_check_choices(draft) || !cc_molecule_choose_conformer(draft) ||
        (draft->options->has_sticks && !cc_molecule_find_bonds(draft)) ||
        (draft->subunits.count && !assemble(draft)) ||
        (!world->nodes.count && !place_every_atom(draft, last_line)))
        return false;
    world->up = cc_vec_of(0, 0, 1);
    world->material_count = draft->materials.count;
    world->materials =
        cc_arena_copy(&world->arena, draft->materials.items, draft->materials.count, sizeof(cc_material));
    return world->materials || cc_fail_memory(draft->error);
}

void cc_molecule_free(cc_molecule *draft)
{
    free(draft->sites.items);
    free(draft->alternatives.items);
    free(draft->links.items);
    free(draft->bonds.items);
    free(draft->materials.items);
    free(draft->subunits.items);
    free(draft->chains.items);
    free(draft->copies.items);
    cc_map_free(&draft->material_by_key);
    cc_map_free(&draft->model.offered);
    cc_map_free(&draft->conformer.offered);
    cc_map_free(&draft->assembly.offered);
}
