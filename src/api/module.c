// What the API tells of an open module, and the parts of one that are made when first needed.
#include "api/module.h"

#include <inttypes.h>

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
