#include "api/module.h"

#include "dwarf/source_map.h"
#include "program/discover.h"

#include <inttypes.h>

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
    module->search = (DebugSearch){
        options.debug_file ? path_absolute(options.debug_file) : NULL,
        options.debug_folder ? path_absolute(options.debug_folder) : NULL, options.use_debuginfod};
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

const char *hone_module_path(const HoneModule *module)
{
    return module->path;
}

const char *hone_module_build_id(const HoneModule *module)
{
    return module->build_id;
}

HoneError *hone_offset_to_address(const HoneModule *module, uint64_t offset,
                                  HoneFileAddress *address)
{
    *address = hone_file_address(0);
    VEC_EACH (segment, &module_elf(module)->segments) {
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz) {
            address->value = segment->p_vaddr + (offset - segment->p_offset);
            return NULL;
        }
    }
    return api_error(HONE_OUTSIDE_MODULE, "%s: the byte at offset 0x%" PRIx64 " is not loaded",
                     module->path, offset);
}

HoneError *check_address(const HoneModule *module, HoneFileAddress address)
{
    const ElfFile *elf = module_elf(module);
    if (elf_load_at(elf, address.value))
        return NULL;
    bool may_be_run_time =
        elf_is_position_independent(elf) && address.value >= elf_end_address(elf);
    return api_error(
        HONE_OUTSIDE_MODULE,
        "%s: 0x%" PRIx64 " is outside the module, which spans 0x%" PRIx64 " to 0x%" PRIx64 "%s",
        module->path, address.value, elf_segment(elf, PT_LOAD)->p_vaddr, elf_end_address(elf),
        may_be_run_time ? "; a run-time address must be converted first" : "");
}

const DebugFile *module_debug_file(const HoneModule *module)
{
    HoneModule *own = (HoneModule *)module;
    if (once_begin(&own->debug_once)) {
        debug_file_search(module_elf(module), &module->search, &own->debug);
        once_end(&own->debug_once);
    }
    return &module->debug;
}

static void build_outline(HoneModule *module)
{
    const Program *program = &module->outline.program;
    if (program->code.count == 0)
        return;
    bool has_symbols = elf_section_of_type(&program->elf, SHT_SYMTAB) != NULL;
    outline_build(&module->outline, has_symbols ? &(DebugFile){0} : module_debug_file(module));
    module->functions = xcalloc(program->functions.count, sizeof *module->functions);
    for (size_t i = 0; i < program->functions.count; i++)
        module->functions[i].module = module;
    module->ranges = xcalloc(program->parts.count, sizeof *module->ranges);
    for (size_t i = 0; i < program->parts.count; i++)
        module->ranges[i] =
            (HoneRange){{program->parts.items[i].start}, {program->parts.items[i].end}};
}

Outline *module_outline(const HoneModule *module)
{
    HoneModule *own = (HoneModule *)module;
    if (once_begin(&own->outline_once)) {
        build_outline(own);
        once_end(&own->outline_once);
    }
    return &own->outline;
}

Sketch *borrow_sketch(const HoneModule *module)
{
    HoneModule *own = (HoneModule *)module;
    pthread_mutex_lock(&own->sketches_lock);
    Sketch *sketch = own->idle_sketches.count ? VEC_POP(&own->idle_sketches) : NULL;
    pthread_mutex_unlock(&own->sketches_lock);
    if (!sketch) {
        sketch = xcalloc(1, sizeof *sketch);
        sketch_init(sketch, module_outline(module));
    }
    return sketch;
}

void return_sketch(const HoneModule *module, Sketch *sketch)
{
    HoneModule *own = (HoneModule *)module;
    pthread_mutex_lock(&own->sketches_lock);
    VEC_PUSH(&own->idle_sketches, sketch);
    pthread_mutex_unlock(&own->sketches_lock);
}
