#include "trace/tracer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace/kernel.h"
#include "universe/branch.h"

/* Below this angle between rays, a float's depth is coarser than the rays are apart. */
static const double telescopic_radians = 1e-5;

struct cc_tracer {
    cc_block block;
    const cc_kernel *kernel;
    void *scratch;
    uint64_t cut_short_count;
};

enum { MOST_KERNELS = 3 };

static int preferred_kernel;

/* Those that this CPU runs. AVX-512 is last because it has never been timed against AVX2. */
static int list_kernels(const cc_kernel *kernels[MOST_KERNELS])
{
    int count = 0;
#if defined(__x86_64__)
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (has_avx2)
        kernels[count++] = &cc_kernel_avx2;
#endif
    kernels[count++] = &cc_kernel_baseline;
#if defined(__x86_64__)
    if (has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        kernels[count++] = &cc_kernel_avx512;
#endif
    return count;
}

bool cc_tracer_prefer_kernel(const char *name, cc_error *error)
{
    const cc_kernel *kernels[MOST_KERNELS];
    char names[64] = "";
    for (int i = 0, count = list_kernels(kernels); i < count; i++) {
        if (!strcmp(name, kernels[i]->name)) {
            preferred_kernel = i;
            return true;
        }
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", kernels[i]->name);
    }
    return cc_fail(error, "this CPU runs no kernel called \"%.40s\"; it runs %s", name, names);
}

bool cc_tracer_set_kernel(cc_tracer *tracer, const cc_kernel *kernel)
{
    void *scratch = aligned_alloc(64, (kernel->scratch_bytes + 63) / 64 * 64);
    if (!scratch)
        return false;
    free(tracer->scratch);
    tracer->scratch = scratch;
    tracer->kernel = kernel;
    return true;
}

bool cc_tracer_use_kernel(cc_tracer *tracer, int index)
{
    const cc_kernel *kernels[MOST_KERNELS];
    return index < list_kernels(kernels) && cc_tracer_set_kernel(tracer, kernels[index]);
}

cc_tracer *cc_tracer_create(void)
{
    cc_tracer *tracer = aligned_alloc(_Alignof(cc_tracer), sizeof *tracer);
    if (tracer && cc_tracer_use_kernel(memset(tracer, 0, sizeof *tracer), preferred_kernel))
        return tracer;
    free(tracer);
    return NULL;
}

void cc_tracer_free(cc_tracer *tracer)
{
    if (tracer) {
        free(tracer->block.contacts.items);
        free(tracer->scratch);
    }
    free(tracer);
}

void cc_tracer_ration(cc_tracer *tracer)
{
    tracer->block.is_rationed = true;
}

uint64_t cc_tracer_cut_short_count(const cc_tracer *tracer)
{
    return tracer->cut_short_count;
}

const char *cc_tracer_kernel_name(const cc_tracer *tracer)
{
    return tracer->kernel->name;
}

/* A length typical of the view, which keeps nearness within a float's range at any scale. */
static double unit_of(const cc_scene *scene, const cc_lens *lens)
{
    const cc_box *bounds = &scene->root->bounds;
    double length = cc_box_is_empty(bounds) ? cc_largest(lens->eye)
                                            : cc_largest(cc_sub(lens->eye, cc_box_centre(bounds))) +
                                                  cc_largest(cc_box_half(bounds));
    return length > 0 ? length : 1;
}

static double least_depth_of_block(const cc_tracer *tracer, double otherwise)
{
    double least = INFINITY, depth;
    for (uint32_t i = 0; i < tracer->block.contacts.count; i++)
        if (cc_trace_coverage(tracer, i, &depth))
            least = cc_min(least, depth);
    return isfinite(least) ? least : otherwise;
}

const cc_block *cc_trace_block(cc_tracer *tracer, const cc_scene *scene, const cc_lens *lens,
                               const cc_grid *grid)
{
    cc_block *block = &tracer->block;
    block->grid = *grid;
    block->unit = unit_of(scene, lens);
    block->base = 0;
    uint64_t shortfalls = cc_branch_shortfalls();
    double depth = 0, angle = grid->spacing * lens->pixel;
    /* Through a telescope, each round measures nearness from the depth that the last one found. */
    for (int rounds = angle > telescopic_radians ? 1 : angle > telescopic_radians * 1e-5 ? 2 : 3;;) {
        double first_depth;
        if (!tracer->kernel->trace(block, tracer->scratch, scene, lens, &first_depth) ||
            cc_branch_shortfalls() != shortfalls)
            return NULL;
        tracer->cut_short_count += block->ration_used >= 1;
        if (--rounds == 0 || !((depth = least_depth_of_block(tracer, depth > 0 ? depth : first_depth)) > 0))
            return block;
        block->base = block->unit / depth;
    }
}

uint32_t cc_trace_coverage(const cc_tracer *tracer, uint32_t contact, double *least_depth)
{
    float nearness = 0;
    uint32_t count = tracer->kernel->coverage(&tracer->block, contact, &nearness);
    *least_depth = cc_block_depth(&tracer->block, nearness);
    return count;
}

cc_tile_totals cc_trace_totals(const cc_tracer *tracer, const cc_lens *lens)
{
    return tracer->kernel->totals(&tracer->block, lens);
}

void cc_render_count_paints(const cc_tracer *tracer, const cc_scene *scene, uint64_t *counts)
{
    for (uint32_t i = 0; i < tracer->block.contacts.count; i++) {
        const cc_contact *contact = &tracer->block.contacts.items[i];
        double depth;
        uint32_t count = cc_trace_coverage(tracer, i, &depth), paint = contact->paint;
        if (count && paint == CC_NONE)
            paint = cc_scene_paint(scene, contact->leaf, cc_scene_leaf(scene, contact->leaf).material);
        if (count)
            counts[paint] += count;
    }
}
