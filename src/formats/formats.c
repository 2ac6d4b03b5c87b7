#include "formats/formats.h"

#include "formats/csg.h"
#include "formats/file.h"
#include "formats/import.h"
#include "formats/molecule.h"
#include "formats/nff.h"
#include "formats/openmc.h"
#include "formats/world_read.h"
#include "formats/world_write.h"

#include <stdlib.h>
#include <string.h>

typedef struct format {
    const char *extension;
    bool is_text;
    bool (*read)(cc_text content, cc_document *document); /* NULL for those that are not documents */
    bool (*write)(const cc_value *root, cc_bytes *out, cc_error *error);
    bool (*import)(cc_text text, const cc_listener *listener, cc_world *world, cc_error *error);
    bool (*read_molecule)(const cc_source *source, cc_text text, cc_world *world, cc_error *error);
} format;

static const format formats[] = {
    {".yaml", true, cc_yaml_read, cc_yaml_write, NULL, NULL},
    {".yml", true, cc_yaml_read, cc_yaml_write, NULL, NULL},
    {".json", true, cc_json_read, cc_json_write, NULL, NULL},
    {".ccw", false, cc_packed_read, cc_packed_write, NULL, NULL},
    {".nff", true, NULL, NULL, cc_nff_read, NULL},
    {".csg", true, NULL, NULL, cc_csg_read, NULL},
    {".pdb", true, .read_molecule = cc_pdb_read},
    {".ent", true, .read_molecule = cc_pdb_read},
    {".cif", true, .read_molecule = cc_mmcif_read},
    {".mmcif", true, .read_molecule = cc_mmcif_read},
    {".xml", true, NULL, NULL, NULL, NULL},
};

static const format pdb_assembly = {NULL, true, .read_molecule = cc_pdb_assembly_read};

/* The archive numbers an entry's assemblies: .pdb1, .pdb2 and so on. */
static bool names_pdb_assembly(const char *path)
{
    const char *end = path + strlen(path) - (cc_path_ends_in(path, ".gz", "") ? strlen(".gz") : 0),
               *digits = end;
    while (digits > path && digits[-1] >= '0' && digits[-1] <= '9')
        digits--;
    return digits < end && digits - path >= 4 && cc_starts_with_word(digits - 4, ".pdb");
}

static const format *format_of(const char *path)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (cc_path_ends_in(path, formats[i].extension, "") ||
            cc_path_ends_in(path, formats[i].extension, ".gz"))
            return &formats[i];
    return names_pdb_assembly(path) ? &pdb_assembly : NULL;
}

static bool check_utf8(cc_text text, cc_error *error)
{
    const char *fault = cc_utf8_find_fault(text);
    if (!fault)
        return true;
    cc_text_place place = {text.start, 1, 1};
    cc_text_place_advance(&place, fault);
    return cc_fail_at(error, place.line, place.column, "the byte 0x%02x is not UTF-8; save the file as UTF-8",
                      (uint8_t)*fault);
}

static bool spend(size_t *spent, size_t amount, int limit, const char *what, cc_error *error)
{
    *spent += amount;
    return *spent <= (size_t)limit ||
           cc_fail(error, "the world and the files that it includes have too many %s: the limit is %d", what,
                   limit);
}

static bool read_document(const format *kind, const cc_source *source, cc_text content, cc_world *world,
                          cc_error *error)
{
    cc_document document = {.error = error};
    bool ok = (!kind->is_text || check_utf8(content, error)) && kind->read(content, &document) &&
              spend(&source->spent->values, document.total, CC_MOST_VALUES, "values", error) &&
              cc_world_read(document.values.items, source, world, error);
    cc_document_free(&document);
    return ok;
}

static bool unpack(const format *kind, cc_text *content, cc_bytes *storage, cc_error *error)
{
    size_t size = content->end - content->start;
    if (!cc_is_gzip(content->start, size))
        return cc_size_check(size, error);
    bool ok = cc_bytes_inflate(storage, content->start, size, error);
    if (ok || cc_error_is_cut_short(error))
        *content = (cc_text){storage->items, storage->items + storage->count};
    if (!ok && cc_error_is_cut_short(error) && kind && kind->is_text) {
        cc_text_place place = {content->start, 1, 1};
        cc_text_place_advance(&place, content->end);
        error->line = place.line;
    }
    return ok;
}

static bool read_content(const cc_source *source, cc_text content, cc_world *world, cc_error *error)
{
    const format *kind = format_of(source->path);
    cc_bytes decoded = {0};
    /* A binary .x or .glb file starts with a word in ASCII, so decoding leaves it alone. */
    bool ok = ((kind && !kind->is_text) || cc_text_decode(&content, &decoded, error)) &&
              (!kind          ? cc_import_read(source->path, content.start, content.end - content.start,
                                               source->is_file, source->listener, world, error)
               : kind->read   ? read_document(kind, source, content, world, error)
               : kind->import ? kind->import(content, source->listener, world, error)
               : kind->read_molecule ? kind->read_molecule(source, content, world, error)
                                     : cc_openmc_read(source, content, world, error));
    free(decoded.items);
    return ok;
}

static bool read_bytes(const cc_source *source, const void *bytes, size_t size_bytes, cc_world *world,
                       cc_error *error)
{
    if (cc_path_ends_in(source->path, ".scad", ""))
        return cc_fail(error, "an OpenSCAD program must be exported first: openscad -o model.csg model.scad");
    if (!format_of(source->path) && !cc_import_knows(source->path))
        return cc_fail(error, "unknown format: a world's name ends in .yaml, .yml, .json, .ccw or .nff, and "
                              "a model's in .xml, .csg, .pdb, .pdb1, .ent, .cif, .mmcif, .x, .bvh, .gltf or "
                              ".glb, then perhaps .gz");
    const char *start = size_bytes ? bytes : "";
    cc_text content = {start, start + size_bytes};
    cc_bytes unpacked = {0};
    bool ok = unpack(format_of(source->path), &content, &unpacked, error) &&
              spend(&source->spent->bytes, content.end - content.start, CC_MOST_FILE_BYTES, "bytes", error) &&
              read_content(source, content, world, error);
    free(unpacked.items);
    return ok;
}

bool cc_source_load(const cc_source *source, cc_world *world, cc_error *error)
{
    const format *kind = format_of(source->path);
    if (source->molecule.is_given && !(kind && kind->read_molecule))
        return cc_fail(
            error, "%s applies only to a PDB or mmCIF file%s", source->includer ? "molecule" : "--molecule",
            kind && kind->read && !source->includer ? "; in a world, write molecule: {...} beside the include"
                                                    : "");
    if (S_ISDIR(source->status.st_mode))
        return cc_openmc_load_folder(source, world, error);
    cc_bytes bytes = {0};
    bool ok = cc_file_read(source->path, &bytes, error) &&
              read_bytes(source, bytes.items, bytes.count, world, error);
    free(bytes.items);
    return ok;
}

typedef struct warning_count {
    const cc_listener *listener;
    size_t count;
} warning_count;

static void pass_first_warnings(void *context, const cc_error *warning)
{
    enum { MOST_WARNINGS = 100 };
    warning_count *so_far = context;
    cc_error last;
    if (!so_far->listener || !so_far->listener->warn || so_far->count++ > MOST_WARNINGS)
        return;
    cc_fail(&last, "there are more than %d warnings; the rest are left out", MOST_WARNINGS);
    so_far->listener->warn(so_far->listener->context, so_far->count > MOST_WARNINGS ? &last : warning);
}

/* Without a file to read, the content is `bytes`. */
static cc_world *new_world(cc_source source, const void *bytes, size_t size_bytes, cc_error *error)
{
    source.spent = &(cc_spent){0};
    source.listener = &(cc_listener){pass_first_warnings, &(warning_count){source.listener, 0}};
    cc_world *world = calloc(1, sizeof *world);
    if (!world) {
        cc_fail_memory(error);
        return NULL;
    }
    if (source.is_file ? cc_source_load(&source, world, error)
                       : read_bytes(&source, bytes, size_bytes, world, error))
        return world;
    cc_world_free(world);
    return NULL;
}

cc_world *cc_world_parse(const char *name, const void *bytes, size_t size_bytes, const cc_listener *listener,
                         cc_error *error)
{
    cc_source source = {.path = name, .listener = listener};
    return new_world(source, bytes, size_bytes, error);
}

cc_world *cc_world_load(const char *path, const cc_listener *listener, cc_error *error)
{
    return cc_world_load_with(path, &(cc_molecule_options){0}, listener, error);
}

cc_world *cc_world_load_with(const char *path, const cc_molecule_options *molecule,
                             const cc_listener *listener, cc_error *error)
{
    cc_source source = {.path = path, .is_file = true, .listener = listener, .molecule = *molecule};
    stat(path, &source.status); /* if this fails, so does the reading, which says why */
    return new_world(source, NULL, 0, error);
}

bool cc_world_can_save(const char *path)
{
    const format *kind = format_of(path);
    return kind && kind->write;
}

static bool write_bytes(FILE *file, void *context, cc_error *error)
{
    const cc_bytes *bytes = context;
    (void)error;
    fwrite(bytes->items, 1, bytes->count, file);
    return true;
}

bool cc_world_save(const cc_world *world, const char *path, cc_error *error)
{
    const format *kind = format_of(path);
    if (!kind || !kind->write)
        return cc_fail(error,
                       "unknown format: a world is saved as .yaml, .yml, .json or .ccw, then perhaps .gz");
    bool is_gzipped = cc_path_ends_in(path, ".gz", "");
    cc_document document = {.error = error};
    cc_bytes plain = {0}, gzipped = {0};
    bool ok = cc_world_write(world, &document) && kind->write(document.values.items, &plain, error) &&
              cc_size_check(plain.count, error) &&
              (!is_gzipped || cc_bytes_deflate(&gzipped, plain.items, plain.count, CC_WRAPPER_GZIP, error)) &&
              cc_file_replace(path, write_bytes, is_gzipped ? &gzipped : &plain, error);
    cc_document_free(&document);
    free(plain.items);
    free(gzipped.items);
    return ok;
}
