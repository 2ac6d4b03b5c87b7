#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/formats.h"
#include "trace/render.h"

const fuzz_target fuzz_targets[] = {
    {"world", fuzz_world},
    {"packed", fuzz_packed},
    {"nff", fuzz_nff},
    {"pdb", fuzz_pdb},
    {"mmcif", fuzz_mmcif},
    {"openmc", fuzz_openmc},
    {"openscad", fuzz_openscad},
    {"from-client", fuzz_from_client},
    {"from-server", fuzz_from_server},
    {"api", fuzz_api},
    {NULL, NULL},
};

void fuzz_abort(const char *promise, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
    abort();
}

bool fuzz_next_piece(cc_text *input, cc_text *piece)
{
    static const char parting[] = "\n--\n";
    static char *copy;
    if (input->start == input->end)
        return false;
    const char *end = memmem(input->start, input->end - input->start, parting, strlen(parting));
    size_t size = (end ? end : input->end) - input->start;
    free(copy);
    copy = malloc(size ? size : 1);
    fuzz_require(copy);
    memcpy(copy, input->start, size);
    *piece = (cc_text){copy, copy + size};
    input->start = end ? end + strlen(parting) : input->end;
    return true;
}

bool fuzz_look(const cc_scene *scene, const cc_camera *camera)
{
    enum { SIDE = 4 };
    static cc_tracer *tracer;
    if (!tracer)
        tracer = cc_tracer_create();
    const cc_lens lens = cc_lens_of(camera, SIDE, SIDE);
    uint8_t rgb[SIDE * SIDE * 3];
    return tracer && cc_render_tile(tracer, scene, &lens, 0, rgb, &(cc_tile_totals){0});
}

cc_world *fuzz_yard(void)
{
    static const char text[] =
        "materials: {oak: {id: 1, color: '#863'}}\n"
        "parts: {arm: {name: hand, box: {size: [1, 1, 1]}}}\n"
        "clips: {nod: {frames: {head: {translate: {times: [0, 1], values: [[0, 0, 0], [0, 0, 1]]}}}}}\n"
        "nodes:\n"
        "  - {name: ann, children: [{name: head, sphere: {radius: 1}, material: oak}, {use: arm}]}\n"
        "  - {name: bob, play: nod, children: [{name: head, cone: {radii: [1, 0], height: 2}}]}\n"
        "  - {name: ring, torus: {radius: 2, tube: [0.5, 0.5]}, translate: [2, 0, 0]}\n";
    cc_error error;
    cc_world *world = cc_world_parse("yard.yaml", text, strlen(text), NULL, &error);
    fuzz_require(world);
    return world;
}
