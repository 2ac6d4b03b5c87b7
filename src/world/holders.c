/* The questions of survey.h that are about a point. */
#include "world/survey.h"

static double surface_value(const void *surfaces, uint32_t index, cc_vec point)
{
    return cc_quadric_value(&((const cc_surface *)surfaces)[index].quadric, point);
}

bool cc_shape_holds(const cc_shape *shape, cc_vec point)
{
    return shape->kind != CC_SHAPE_CLUSTER && shape->kind != CC_SHAPE_MODEL && shape->solid.is_closed &&
           cc_term_holds(shape->solid.terms, surface_value, shape->solid.surfaces, point);
}

typedef struct locating {
    cc_vec point;
    bool wants_models;
    bool is_found;
    cc_finding *finding;
} locating;

static bool try_holder(void *context, const cc_found_leaf *leaf)
{
    locating *search = context;
    cc_finding *best = search->finding;
    if ((leaf->shape->kind == CC_SHAPE_MODEL) != search->wants_models)
        return true;
    cc_vec local = cc_affine_point(&leaf->mount.local_from_parent, search->point);
    cc_finding found;
    found.leaf = leaf->number;
    found.material = leaf->material;
    if (search->wants_models) {
        cc_universe_locate(leaf->shape->model->whole, local, false, &found.place);
        if (!found.place.cell)
            return true;
        found.material = found.place.cell->material;
    } else if (cc_shape_holds(leaf->shape, local)) {
        found.place = (cc_place){.point = local};
    } else {
        return true;
    }
    bool is_void = found.material == CC_NONE;
    if (!search->is_found || (is_void == (best->material == CC_NONE) ? found.leaf < best->leaf : !is_void))
        *best = found;
    search->is_found = true;
    return true;
}

bool cc_scene_locate(const cc_scene *scene, cc_vec point, cc_finding *finding)
{
    locating search = {point, .finding = finding};
    cc_scene_survey(scene, &(cc_box){point, point}, try_holder, &search);
    /* A model's void, and what lies beyond its box, are outside its bounds. */
    search.wants_models = true;
    const cc_box all = cc_box_around(cc_vec_of(0, 0, 0), cc_vec_of(CC_FARTHEST, CC_FARTHEST, CC_FARTHEST));
    if (scene->scrutiny.showing_count)
        cc_scene_survey(scene, &all, try_holder, &search);
    return search.is_found;
}

typedef struct painting {
    const cc_scene *scene;
    cc_vec point;
    uint32_t paint;
    uint64_t leaf;
} painting;

static uint32_t paint_of_model(const cc_cell_model *model, const cc_palette *palette, cc_vec point)
{
    uint32_t overlap = palette->first_tint + CC_TINT_OVERLAP, gap = palette->first_tint + CC_TINT_GAP;
    cc_box within = cc_box_intersection(&model->bounds, &(cc_box){point, point});
    if (cc_box_is_empty(&within))
        return CC_NONE;
    cc_place place;
    cc_universe_locate(model->drawn, point, !cc_palette_hides(palette, overlap), &place);
    if (place.overlap[0])
        return overlap;
    if (place.cell)
        return cc_palette_paint(palette, place.cell->material, place.cell->tint);
    bool is_gap =
        !cc_palette_hides(palette, gap) &&
        (place.is_gap ||
         (place.is_beyond && cc_universe_encloses(place.steps[place.step_count - 1].universe, place.point)));
    return is_gap ? gap : CC_NONE;
}

static bool try_painter(void *context, const cc_found_leaf *leaf)
{
    painting *search = context;
    if (leaf->number > search->leaf)
        return true;
    cc_vec local = cc_affine_point(&leaf->mount.local_from_parent, search->point);
    uint32_t paint = leaf->shape->kind == CC_SHAPE_MODEL
                         ? paint_of_model(leaf->shape->model, &search->scene->scrutiny.palette, local)
                     : cc_shape_holds(leaf->shape, local)
                         ? cc_scene_paint(search->scene, leaf->number, leaf->material)
                         : CC_NONE;
    if (paint != CC_NONE) {
        search->paint = paint;
        search->leaf = leaf->number;
    }
    return true;
}

uint32_t cc_scene_cut_paint(const cc_scene *scene, cc_vec point, uint64_t *leaf)
{
    painting search = {scene, point, CC_NONE, UINT64_MAX};
    cc_scene_survey_within(CC_LOCAL_EFFORT, scene, &(cc_box){point, point}, try_painter, &search);
    *leaf = search.leaf;
    return search.paint;
}
