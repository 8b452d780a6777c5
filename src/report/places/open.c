// Most of a first report's time goes into finding where each file's functions lie, and into
// unpacking its debug information. Files are independent, so they are opened on all cores.
#include "base/pool.h"
#include "recording/recorded_file.h"
#include "report/places/places.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    Places *places;
    U32Vec modules;  // that frames lie in
} Opening;

// The library takes a debug file only by its path.
static char *path_of_image(const Buffer *image, int *fd)
{
    *fd = image->count ? memfd_create("debug", MFD_CLOEXEC) : -1;
    bool is_written = *fd >= 0 && write(*fd, image->items, image->count) == (ssize_t)image->count;
    return is_written ? xformat("/proc/self/fd/%d", *fd) : NULL;
}

static Error *open_code(const RecordedModule *module, OpenModule *opened)
{
    ElfFile file;
    Error *error = recorded_file_open(module, &file);
    elf_deinit(&file);
    TRY(error);
    const Buffer *image = &module->image;
    char *debug = path_of_image(&module->debug_image, &opened->debug_fd);
    HoneOptions options = {sizeof options, .debug_file = debug};
    error =
        error_from_api(image->count ? hone_module_open_memory(module->path, image->items,
                                                              image->count, &options, &opened->code)
                                    : hone_module_open(module->path, &options, &opened->code));
    free(debug);
    return error;
}

static void open_module(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const Opening *opening = context;
    Places *places = opening->places;
    uint32_t number = opening->modules.items[index];
    OpenModule *module = &places->modules.items[number];
    module->failure = open_code(&places->recording->modules.items[number], module);
    if (!module->code)
        return;
    hone_module_function_count(module->code);
    if (places->detail != DETAIL_FUNCTIONS)
        hone_module_unit(module->code, 0);
}

void places_open_modules(Places *places)
{
    const Recording *recording = places->recording;
    VEC_ZEROED(&places->modules, recording->modules.count);
    Opening opening = {.places = places};
    bool *is_listed = xcalloc(recording->modules.count + 1, sizeof *is_listed);
    VEC_EACH (frame, &recording->frames) {
        CodeKind kind = recording->modules.items[frame->module].kind;
        if (!is_listed[frame->module] && (kind == CODE_FILE || kind == CODE_VDSO))
            VEC_PUSH(&opening.modules, frame->module);
        is_listed[frame->module] = true;
    }
    pool_run(pool_size(0), opening.modules.count, open_module, &opening);
    VEC_EACH (number, &opening.modules) {
        OpenModule *module = &places->modules.items[*number];
        // A perf.data has no copy of the vDSO, and nothing can be done about that.
        if (module->failure && recording->modules.items[*number].kind == CODE_FILE)
            VEC_PUSH(&places->warnings, xstrdup(module->failure->message));
        error_destroy(module->failure);
        module->failure = NULL;
    }
    VEC_FREE(&opening.modules);
    free(is_listed);
}
