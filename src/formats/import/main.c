/* conicast-import, which cc_import_read() starts. It takes a model's content on standard input, and writes
 * a packed world to standard output. Each line of standard error is "warning" or "error", a line, a column
 * and a message. */
#include "formats/file.h"
#include "formats/import/meshes.h"
#include "formats/import/skeleton.h"
#include "formats/world_write.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_SECONDS = 300, BASE_CPU_SECONDS = 20, BASE_MEGABYTES = 1024, MEGABYTES_FOR_EACH_READ = 64 };

#ifdef __SANITIZE_ADDRESS__
/* The sanitizer reserves terabytes of addresses, so it must enforce the limit on memory itself. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0:max_allocation_size_mb=1024:hard_rss_limit_mb=2048:abort_on_error=1";
}
#endif

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

static void confine(size_t content_bytes)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    signal(SIGXCPU, SIG_DFL);
    alarm(MOST_SECONDS);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    rlim_t megabytes = content_bytes >> 20;
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, BASE_CPU_SECONDS + megabytes);
#ifndef __SANITIZE_ADDRESS__
    lower_limit(RLIMIT_AS, (BASE_MEGABYTES + MEGABYTES_FOR_EACH_READ * megabytes) << 20);
#endif
}

/* Adds a terminator, which the count leaves out. */
static bool read_content(cc_model *model)
{
    static const char *const extensions[] = {".x", ".bvh", ".gltf"};
    while (model->format < CC_MODEL_GLB && !cc_path_ends_in(model->path, extensions[model->format], "") &&
           !cc_path_ends_in(model->path, extensions[model->format], ".gz"))
        model->format++;
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, stdin)) > 0;) {
        cc_bytes_add(&model->content, block, count);
        if (count < sizeof block)
            break;
    }
    cc_bytes_add(&model->content, "", 1);
    if (model->content.is_short)
        return cc_fail_memory(model->error);
    confine(--model->content.count);
    return model->content.count > 0 || cc_fail(model->error, "the file is empty");
}

static bool build_world(cc_model *model)
{
    static cc_gltf gltf;
    static cc_rig rig;
    rig = (cc_rig){.model = model, .gltf = model->format >= CC_MODEL_GLTF ? &gltf : NULL};
    if (rig.gltf && !cc_gltf_open(model, &gltf))
        return false;
    const struct aiScene *scene = cc_assimp_read(model);
    return scene && cc_rig_read(&rig, scene) &&
           (scene->mNumMeshes ? cc_meshes_hang(&rig, scene) : cc_skeleton_dress(model)) &&
           cc_model_add_clips(model) && cc_model_finish(model);
}

static bool write_world(const cc_model *model)
{
    cc_document document = {.error = model->error};
    cc_bytes packed = {0};
    bool ok = cc_world_write(&model->world, &document) &&
              cc_packed_write(document.values.items, &packed, model->error) &&
              ((fwrite(packed.items, 1, packed.count, stdout) == packed.count && fflush(stdout) == 0) ||
               cc_fail(model->error, "cannot hand over the imported world"));
    cc_document_free(&document);
    free(packed.items);
    return ok;
}

int main(int count, char **words)
{
    bool wants_help = count == 2 && strcmp(words[1], "--help") == 0;
    if (count != 3 || (strcmp(words[1], "with-files") != 0 && strcmp(words[1], "alone") != 0)) {
        fputs("conicast runs this program to read models. Use: conicast convert MODEL WORLD\n",
              wants_help ? stdout : stderr);
        return wants_help ? 0 : 2;
    }
    static cc_error error;
    static cc_model model = {.error = &error};
    model.path = words[2];
    model.may_open_files = strcmp(words[1], "with-files") == 0;
    if (read_content(&model) && build_world(&model) && write_world(&model))
        return 0;
    cc_model_report("error", &error);
    return 1;
}
