#include "recording/perf/kernel.h"

#include "os/file.h"

#include <stdio.h>
#include <sys/utsname.h>

#define KERNEL_NAME "[kernel.kallsyms]"

void perf_kernel_map(PerfKernel *kernel, const Event *event)
{
    if (starts_with(event->name, KERNEL_NAME)) {
        free(kernel->anchor);
        kernel->anchor = xstrdup(event->name + strlen(KERNEL_NAME));
        kernel->anchor_address = event->offset;
        kernel->build_id =
            event->build_id.size ? event->build_id : perf_file_build_id(kernel->file, KERNEL_NAME);
        return;
    }
    // Either "[ext4]" or "/lib/modules/.../ext4.ko.xz".
    const char *name = path_name(event->name);
    space_map(&kernel->modules, event, (uint32_t)kernel->names.count);
    VEC_PUSH(&kernel->names,
             *name == '[' ? xstrdup(name) : xformat("[%.*s]", (int)strcspn(name, "."), name));
}

static bool is_same_build(const PerfKernel *kernel)
{
    struct utsname system;
    if (!kernel->build_id.size)
        return kernel->file->release && uname(&system) == 0 &&
               strcmp(kernel->file->release, system.release) == 0;
    char notes[4096];
    FILE *file = fopen("/sys/kernel/notes", "re");
    if (!file)
        return false;
    size_t size = fread(notes, 1, sizeof notes, file);
    fclose(file);
    return memmem(notes, size, kernel->build_id.data, kernel->build_id.size) != NULL;
}

static void find_symbols(PerfKernel *kernel)
{
    kernel->is_checked = true;
    if (!kernel->anchor || !is_same_build(kernel))
        return;
    kernel_symbols_read(&kernel->symbols, "/proc/kallsyms");
    VEC_EACH (symbol, &kernel->symbols.all) {
        if (strcmp((char *)kernel->symbols.text.items + symbol->name, kernel->anchor) == 0) {
            kernel->shift = symbol->address - kernel->anchor_address;
            kernel->is_running = kernel->anchor_address != 0;
            break;
        }
    }
}

uint32_t perf_kernel_frame(PerfKernel *kernel, uint64_t address, bool is_return)
{
    if (!kernel->is_checked)
        find_symbols(kernel);
    const Mapping *mapping = space_find(&kernel->modules, address);
    // Each boot puts the modules in places of their own.
    if (kernel->is_running && !(mapping && kernel->shift))
        return kernel_frame(&kernel->symbols, kernel->recording, address + kernel->shift,
                            is_return);
    const char *name = mapping ? kernel->names.items[mapping->module] : "[kernel]";
    return recording_frame(kernel->recording,
                           recording_module(kernel->recording, CODE_KERNEL, name), address,
                           is_return);
}

void perf_kernel_deinit(PerfKernel *kernel)
{
    VEC_FREE(&kernel->modules.mappings);
    string_vec_free(&kernel->names);
    free(kernel->anchor);
    kernel_symbols_deinit(&kernel->symbols);
}
