#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "console.h"
#include "formats/points.h"
#include "moment.h"
#include "universe/branch.h"
#include "world/names.h"
#include "world/survey.h"

enum { CELL, MATERIAL, COLUMNS, ID_BYTES = 24 };

typedef struct locator {
    const cc_scene *scene;
    char ids[COLUMNS][ID_BYTES];
} locator;

static const char *id_text(int64_t id, char text[static ID_BYTES])
{
    snprintf(text, ID_BYTES, "%" PRId64, id);
    return text;
}

static const char *name_of_holder(const cc_scene *scene, const cc_finding *found)
{
    for (int i = found->place.step_count; i-- > 0;) {
        const cc_place_step *step = &found->place.steps[i];
        if (step->cell && step->cell->name)
            return step->cell->name;
    }
    const char *name = cc_scene_leaf_names(scene, found->leaf).nearest;
    return name ? name : "";
}

static void locate(void *context, cc_vec point, const char **texts)
{
    locator *self = context;
    cc_finding found;
    texts[CELL] = texts[MATERIAL] = "";
    if (!cc_scene_locate(self->scene, point, &found))
        return;
    const cc_universe_cell *cell = found.place.cell;
    texts[CELL] =
        cell && cell->id >= 0 ? id_text(cell->id, self->ids[CELL]) : name_of_holder(self->scene, &found);
    texts[MATERIAL] = "void";
    if (found.material == CC_NONE)
        return;
    const cc_material *material = &cc_scene_facts_of(self->scene)->materials[found.material];
    texts[MATERIAL] = material->has_id ? id_text(material->id, self->ids[MATERIAL]) : material->name;
}

int cc_command_locate(int count, char **arguments)
{
    const char *path;
    cc_moment moment = {0};
    const cc_option options[] = {cc_world_operand(&path),
                                 cc_clip_option(&moment),
                                 cc_at_option(&moment),
                                 cc_molecule_option(&moment),
                                 {0}};
    const cc_command command = {
        "conicast locate",
        "Copies CSV with the columns x,y,z from standard input, adding each point's cell,material.", options};
    int status = cc_options_read(&command, count, arguments);
    if (status != CC_OPTIONS_PROCEED)
        return status;

    cc_error error;
    cc_scene *scene = cc_moment_load_scene(&moment, path, &error);
    if (!scene)
        return cc_console_report(path, &error);
    const cc_point_question question = {
        {[CELL] = "cell", [MATERIAL] = "material"}, locate, &(locator){.scene = scene}};
    bool ok = cc_points_answer(stdin, stdout, &question, &error) &&
              (!cc_branch_shortfalls() || cc_fail_shortfall(&error));
    cc_scene_free(scene);
    if (!ok)
        return cc_console_report("standard input", &error);
    if (!ferror(stdout))
        return EXIT_SUCCESS;
    cc_fail(&error, "cannot write to standard output");
    return cc_console_report(NULL, &error);
}
