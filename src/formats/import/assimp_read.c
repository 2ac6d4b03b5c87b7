#include "formats/import/assimp_read.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

/* What assimp is told that the model is called, which picks its reader. */
static const char *const stand_ins[] = {"<model>.x", "<model>.bvh", "<model>.gltf", "<model>.glb"};

typedef struct open_file {
    struct aiFile calls; /* first, so that its address is the file's */
    cc_bytes bytes;
    bool owns_bytes;
    size_t at;
} open_file;

static size_t read_file(struct aiFile *calls, char *out, size_t item_bytes, size_t count)
{
    open_file *file = (open_file *)calls;
    size_t left = item_bytes ? (file->bytes.count - file->at) / item_bytes : 0;
    count = count < left ? count : left;
    memcpy(out, file->bytes.items + file->at, count * item_bytes);
    file->at += count * item_bytes;
    return count;
}

static size_t tell_file(struct aiFile *calls)
{
    return ((open_file *)calls)->at;
}

static size_t size_of_file(struct aiFile *calls)
{
    return ((open_file *)calls)->bytes.count;
}

static enum aiReturn seek_file(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    open_file *file = (open_file *)calls;
    size_t to = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->at : file->bytes.count);
    if (to > file->bytes.count)
        return aiReturn_FAILURE;
    file->at = to;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *system, struct aiFile *calls)
{
    open_file *file = (open_file *)calls;
    (void)system;
    if (file->owns_bytes)
        free(file->bytes.items);
    free(file);
}

static struct aiFile *start_file(struct aiFileIO *system, const char *name, const char *mode)
{
    const cc_model *model = (const cc_model *)(void *)system->UserData;
    open_file *file = *mode == 'r' ? calloc(1, sizeof *file) : NULL;
    if (!file)
        return NULL;
    file->calls = (struct aiFile){
        .ReadProc = read_file, .TellProc = tell_file, .FileSizeProc = size_of_file, .SeekProc = seek_file};
    file->owns_bytes = strcmp(name, stand_ins[model->format]) != 0;
    cc_error ignored; /* assimp names the file that it could not open */
    if (!file->owns_bytes) {
        file->bytes = model->content;
    } else if (!cc_model_read_file(model, name, &file->bytes, &ignored)) {
        close_file(system, &file->calls);
        return NULL;
    }
    return &file->calls;
}

static const char no_break_space[] = "\xc2\xa0";

/* The length of the string, comment, no-break space or single byte at `at`. */
static size_t x_piece_length(const char *at)
{
    if (*at == '#' || (*at == '/' && at[1] == '/'))
        return strcspn(at, "\r\n");
    if (strncmp(at, no_break_space, 2) == 0)
        return 2;
    if (*at != '"')
        return 1;
    size_t length = 1 + strcspn(at + 1, "\"\r\n");
    return length + (at[length] == '"');
}

/* In text, assimp reads "1,0" as one number with a decimal comma, so each comma gets a space. It also takes
 * some files that end within a block for whole ones, and a no-break space for part of a word. */
static bool prepare_x(cc_model *model)
{
    const char *at = model->content.items;
    if (model->content.count < 16 || strncmp(at, "xof ", 4) != 0)
        return cc_fail(model->error, "the file is cut off or is not DirectX: it lacks the \"xof\" header");
    if (strncmp(at + 8, "txt ", 4) != 0)
        return true;
    cc_bytes spaced = {0};
    long depth = 0;
    bool has_open_heading = false;
    for (size_t length; *at; at += length) {
        length = x_piece_length(at);
        bool is_no_break = strncmp(at, no_break_space, 2) == 0;
        cc_bytes_add(&spaced, at, is_no_break ? 0 : length);
        if (*at == ',' || is_no_break)
            cc_bytes_add_text(&spaced, " ");
        depth += (*at == '{') - (*at == '}');
        if (*at == '}' || (*at >= 'A' && *at <= 'z'))
            has_open_heading = *at != '}';
    }
    free(model->content.items);
    model->content = spaced;
    if (spaced.is_short)
        return cc_fail_memory(model->error);
    return (depth <= 0 && !has_open_heading) ||
           cc_fail(model->error, "the file is cut off: it ends inside a block");
}

static void explain_failure(const cc_model *model)
{
    const char *cause = aiGetErrorString(), *stand_in = stand_ins[model->format];
    if (strstr(cause, "bad_alloc") || strstr(cause, "vector::") || strstr(cause, "bad_array_new_length")) {
        cc_fail(model->error, "the model is damaged or too large: it asks for more memory than is allowed; "
                              "the limit is 1 GiB, and 64 times the file's size");
        return;
    }
    if (strncmp(cause, "Cannot parse string", 19) == 0) { /* which goes on to quote the rest of the file */
        cc_fail(model->error, "the model is damaged or cut off: expected a number at %.24s...\"", cause + 20);
        return;
    }
    if (strncmp(cause, stand_in, strlen(stand_in)) == 0)
        cause += strlen(stand_in) + strspn(cause + strlen(stand_in), ":0123456789 -");
    cc_fail(model->error, "the model is damaged or cut off: %.200s", *cause ? cause : "it holds no frames");
}

const struct aiScene *cc_assimp_read(cc_model *model)
{
    if (model->format == CC_MODEL_X && !prepare_x(model))
        return NULL;
    struct aiFileIO files = {start_file, close_file, (char *)model};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        aiImportFileExWithProperties(stand_ins[model->format], aiProcess_Triangulate, &files, settings);
    aiReleasePropertyStore(settings);
    if (scene && scene->mRootNode)
        return scene;
    explain_failure(model);
    return NULL;
}
