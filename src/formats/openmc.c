/* The files of an OpenMC model, and the order in which their elements are read. */
#include "formats/openmc.h"

#include "formats/file.h"
#include "formats/openmc_read.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef bool element_reader(cc_openmc_reader *reader, const cc_element *element);

static bool is_named(const cc_element *element, const char *name)
{
    return !strcmp(element->name, name);
}

static bool read_each(cc_openmc_reader *reader, const cc_element *parent, const char *name,
                      element_reader *read_one)
{
    for (const cc_element *child = parent->first_child; child; child = child->next)
        if (is_named(child, name) && !read_one(reader, child))
            return false;
    return true;
}

/* Respells the last name of `path`, which is in lower case, as its folder has it. Windows ignores case. */
static bool find_in_any_case(char *path)
{
    char *name = strrchr(path, '/') + 1, first = *name;
    *name = '\0';
    DIR *folder = opendir(path);
    *name = first;
    if (!folder)
        return false;
    const struct dirent *entry;
    do
        entry = readdir(folder);
    while (entry && (strlen(entry->d_name) != strlen(name) || !cc_starts_with_word(entry->d_name, name)));
    bool is_found = entry;
    if (is_found)
        memcpy(name, entry->d_name, strlen(name) + 1);
    closedir(folder);
    return is_found;
}

/* NAME, or else NAME.gz, in the folder that is the first `length` bytes of `folder`. */
static bool find_file(const char *folder, size_t length, const char *name, char path[static PATH_MAX])
{
    for (int is_gzipped = 0; is_gzipped < 2; is_gzipped++) {
        int size = snprintf(path, PATH_MAX, "%.*s/%s%s", (int)length, folder, name, is_gzipped ? ".gz" : "");
        if (size < PATH_MAX && (!access(path, F_OK) || find_in_any_case(path)))
            return true;
    }
    return false;
}

static bool find_materials_beside(const char *file, char path[static PATH_MAX])
{
    const char *slash = strrchr(file, '/');
    return find_file(slash ? file : ".", slash ? slash - file : 1, "materials.xml", path);
}

/* The caller names only the file or folder that it asked for. */
static cc_error said_of(const char *path, const cc_error *inner)
{
    char position[24] = "";
    cc_error outer;
    if (inner->line)
        snprintf(position, sizeof position, inner->column ? ":%u:%u" : ":%u", inner->line, inner->column);
    cc_fail(&outer, "in %s%s: %s", strrchr(path, '/') + 1, position, inner->message);
    return outer;
}

static bool check_regular(const char *path, cc_error *error)
{
    struct stat status; /* a pipe could keep the reader waiting for ever */
    return stat(path, &status) || S_ISREG(status.st_mode) || cc_fail(error, "it is not a regular file");
}

static const cc_element *load_xml(cc_openmc_reader *reader, const char *path)
{
    cc_bytes file = {0}, unpacked = {0}, decoded = {0};
    bool ok = check_regular(path, reader->error) && cc_file_read(path, &file, reader->error);
    const cc_bytes *plain = ok && cc_is_gzip(file.items, file.count) ? &unpacked : &file;
    ok = ok && (plain == &file || cc_bytes_inflate(&unpacked, file.items, file.count, reader->error));
    const char *start = plain->count ? plain->items : "";
    cc_text text = {start, start + plain->count};
    const cc_element *root = ok && cc_text_decode(&text, &decoded, reader->error)
                                 ? cc_xml_read(text, &reader->scratch, reader->error)
                                 : NULL;
    free(file.items);
    free(unpacked.items);
    free(decoded.items);
    return root;
}

static bool read_materials(cc_openmc_reader *reader, const cc_element *materials)
{
    reader->has_materials = true;
    return (is_named(materials, "materials") ||
            cc_openmc_fail(reader, materials, "the root must be <materials>")) &&
           read_each(reader, materials, "material", cc_openmc_material_read);
}

static bool read_materials_beside(cc_openmc_reader *reader, const cc_source *source)
{
    char path[PATH_MAX];
    if (!source->is_file || !find_materials_beside(source->path, path))
        return true;
    const cc_element *materials = load_xml(reader, path);
    if (materials && read_materials(reader, materials))
        return true;
    *reader->error = said_of(path, reader->error);
    return false;
}

static bool check_elements(cc_openmc_reader *reader, const cc_element *geometry)
{
    enum { MOST_WARNINGS = 10 };
    int warnings = 0;
    for (const cc_element *child = geometry->first_child; child; child = child->next) {
        if (is_named(child, "dagmc_universe"))
            return cc_openmc_fail(reader, child,
                                  "DAGMC is not supported: it is a mesh in another file, and conicast reads "
                                  "only surfaces and cells");
        if (!is_named(child, "cell") && !is_named(child, "surface") && !is_named(child, "lattice") &&
            !is_named(child, "hex_lattice") && warnings++ < MOST_WARNINGS)
            cc_openmc_warn(reader, child, "this element is unknown, and is skipped%s",
                           warnings == MOST_WARNINGS ? ", as are any more" : "");
    }
    return true;
}

static bool read_geometry(cc_openmc_reader *reader, const cc_element *geometry, cc_world *world)
{
    uint32_t root;
    if (!check_elements(reader, geometry) ||
        !read_each(reader, geometry, "surface", cc_openmc_surface_read) ||
        !read_each(reader, geometry, "cell", cc_openmc_cell_read) ||
        !read_each(reader, geometry, "lattice", cc_openmc_lattice_read) ||
        !read_each(reader, geometry, "hex_lattice", cc_openmc_lattice_read) ||
        !cc_openmc_link(reader, geometry, &root) || !cc_openmc_parts_make(reader, root, world))
        return false;
    world->up = cc_vec_of(0, 0, 1);
    world->has_auto_cut = true;
    if (!cc_openmc_choose_hidden(reader))
        return false;
    world->material_count = reader->materials.count;
    world->materials =
        cc_openmc_keep(reader, reader->materials.items, world->material_count, sizeof(cc_material));
    return world->materials;
}

static bool read_model(cc_openmc_reader *reader, const cc_element *model, cc_world *world)
{
    const cc_element *geometry = cc_element_child(model, "geometry"),
                     *materials = cc_element_child(model, "materials");
    if (!geometry)
        return cc_openmc_fail(reader, model, "there is no <geometry> in it");
    for (const cc_element *later = geometry->next; later; later = later->next)
        if (is_named(later, "geometry"))
            return cc_openmc_fail(reader, later, "a model has only one, and another is on line %u",
                                  geometry->line);
    return (!materials || read_materials(reader, materials)) && read_geometry(reader, geometry, world);
}

static bool read_root(cc_openmc_reader *reader, const cc_source *source, const cc_element *root,
                      cc_world *world)
{
    if (is_named(root, "model"))
        return read_model(reader, root, world);
    if (!is_named(root, "geometry"))
        return cc_openmc_fail(reader, root,
                              "this is no OpenMC geometry; open model.xml, geometry.xml or their folder");
    return read_materials_beside(reader, source) && read_geometry(reader, root, world);
}

bool cc_openmc_read(const cc_source *source, cc_text content, cc_world *world, cc_error *error)
{
    cc_openmc_reader reader = {.arena = &world->arena, .listener = source->listener, .error = error};
    const cc_element *root = cc_xml_read(content, &reader.scratch, error);
    bool ok = root && read_root(&reader, source, root, world);
    cc_arena_free(&reader.scratch);
    cc_names_free(&reader.material_names);
    free(reader.materials.items);
    free(reader.surfaces.items);
    free(reader.cells.items);
    free(reader.holders.items);
    cc_map_free(&reader.material_by_id);
    cc_map_free(&reader.surface_by_id);
    cc_map_free(&reader.cell_by_id);
    cc_map_free(&reader.universe_by_id);
    cc_map_free(&reader.lattice_by_id);
    return ok;
}

bool cc_openmc_find(const char *folder, char path[static PATH_MAX])
{
    return find_file(folder, strlen(folder), "model.xml", path) ||
           find_file(folder, strlen(folder), "geometry.xml", path);
}

bool cc_openmc_find_materials(const char *geometry, char path[static PATH_MAX])
{
    char found[PATH_MAX];
    const char *file = cc_openmc_find(geometry, found) ? found : geometry, *slash = strrchr(file, '/');
    const char *name = slash ? slash + 1 : file;
    return (cc_path_ends_in(name, ".xml", "") || cc_path_ends_in(name, ".xml", ".gz")) &&
           !cc_starts_with_word(name, "model.xml") && find_materials_beside(file, path);
}

typedef struct relay {
    const cc_listener *listener;
    const char *path;
} relay;

static void relay_warning(void *context, const cc_error *warning)
{
    const relay *to = context;
    cc_error outer = said_of(to->path, warning);
    if (to->listener && to->listener->warn)
        to->listener->warn(to->listener->context, &outer);
}

bool cc_openmc_load_folder(const cc_source *source, cc_world *world, cc_error *error)
{
    char path[PATH_MAX];
    if (!cc_openmc_find(source->path, path))
        return cc_fail(error, "this is a directory, and it has no OpenMC model.xml or geometry.xml");
    cc_listener listener = {relay_warning, &(relay){source->listener, path}};
    cc_source file = *source;
    file.path = path;
    file.listener = &listener;
    file.status = (struct stat){0};
    if (check_regular(path, error) && cc_source_load(&file, world, error))
        return true;
    bool names_its_file = !error->line && !strncmp(error->message, "in ", 3);
    if (!names_its_file)
        *error = said_of(path, error);
    return false;
}
