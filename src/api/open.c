// Opens and closes a module.
#include "api/module.h"

#include "dwarf/source_map.h"
#include "program/discover.h"

const char *hone_version(void)
{
    return HONE_VERSION;
}

HoneError *read_options(const HoneOptions *given, HoneOptions *options)
{
    *options = (HoneOptions){.size = sizeof *options};
    if (!given)
        return NULL;
    if (given->size < sizeof *options)
        return api_error(HONE_BAD_ARGUMENT, "set HoneOptions.size to sizeof(HoneOptions)");
    for (size_t i = sizeof *options; i < given->size; i++)
        if (((const uint8_t *)given)[i])
            return api_error(HONE_BAD_ARGUMENT,
                             "an option needs a later libhone than " HONE_VERSION);
    *options = *given;
    options->size = sizeof *options;
    return NULL;
}

static HoneError *read_headers(HoneModule *module, const uint8_t *bytes, size_t size,
                               const HoneOptions *given)
{
    HoneOptions options;
    API_TRY(read_options(given, &options));
    // The search comes later, when the caller may be in another folder.
    module->search =
        (DebugSearch){options.debug_file ? path_absolute(options.debug_file) : NULL,
                      options.debug_folder ? path_absolute(options.debug_folder) : NULL,
                      .use_debuginfod = options.use_debuginfod};
    Program *program = &module->outline.program;
    API_TRY(error_to_api(HONE_BAD_FILE, elf_parse(module->path, bytes, size, &program->elf)));
    Cursor id = elf_build_id(&program->elf);
    module->build_id = id.size ? build_id_text(id) : NULL;
    Error *error = find_code(program);
    // A debug file has no functions, but it can still answer for lines.
    if (error && program->code.count == 0 && has_dwarf(&program->elf)) {
        error_destroy(error);
        return NULL;
    }
    return error_to_api(HONE_BAD_FILE, error);
}

static HoneModule *module_create(const char *name)
{
    HoneModule *module = xcalloc(1, sizeof *module);
    module->path = xstrdup(name);
    return module;
}

static HoneError *finish_opening(HoneError *error, HoneModule *opened, HoneModule **module)
{
    if (error)
        hone_module_close(opened);
    *module = error ? NULL : opened;
    return error;
}

HoneError *module_open_as(const char *path, const char *name, const HoneOptions *options,
                          HoneModule **module)
{
    HoneModule *opened = module_create(name);
    MappedFile *file = &opened->file;
    HoneError *error = error_to_api(HONE_CANNOT_READ, file_map(path, file));
    if (!error)
        error = read_headers(opened, file->data, file->size, options);
    return finish_opening(error, opened, module);
}

HoneError *hone_module_open(const char *path, const HoneOptions *options, HoneModule **module)
{
    *module = NULL;
    if (!path)
        return api_error(HONE_BAD_ARGUMENT, "hone_module_open: the path is NULL");
    API_TRY(module_open_as(path, path, options, module));
    (*module)->outline.program.elf.path = (*module)->location = path_absolute(path);
    return NULL;
}

HoneError *hone_module_open_memory(const char *name, const void *bytes, size_t size,
                                   const HoneOptions *options, HoneModule **module)
{
    HoneModule *opened = module_create(name ? name : "[memory]");
    opened->image = xcalloc(size, 1);
    if (size)
        memcpy(opened->image, bytes, size);
    return finish_opening(read_headers(opened, opened->image, size, options), opened, module);
}

void hone_module_close(HoneModule *module)
{
    if (!module)
        return;
    sources_destroy(module->sources);
    VEC_EACH (sketch, &module->idle_sketches) {
        sketch_deinit(*sketch);
        free(*sketch);
    }
    VEC_FREE(&module->idle_sketches);
    VEC_FREE(&module->callers);
    VEC_FREE(&module->last_named);
    free(module->last_name);
    for (size_t i = 0; i < module->outline.program.functions.count; i++)
        free(module->functions[i].name);
    free(module->functions);
    free(module->ranges);
    outline_deinit(&module->outline);
    debug_file_close(&module->debug);
    free((char *)module->search.file);
    free((char *)module->search.folder);
    file_unmap(&module->file);
    free(module->image);
    free(module->build_id);
    free(module->location);
    free(module->path);
    free(module);
}
