// Opens FILE [DEBUG_FILE [DEBUG_FOLDER]], leaves the folder, and prints what `total` inlines.
#include <assert.h>
#include <hone/hone.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    HoneOptions options = {.size = sizeof options,
                           .debug_file = argc > 2 && argv[2][0] ? argv[2] : NULL,
                           .debug_folder = argc > 3 ? argv[3] : NULL};
    HoneModule *module = NULL;
    assert(!hone_module_open(argv[1], &options, &module) && chdir("/") == 0);
    const HoneFunction *function = hone_function_named(module, "total", 0);
    assert(function);
    const HoneRange *range;
    for (size_t i = 0; (range = hone_function_range(function, i)); i++) {
        for (HoneFileAddress at = range->start; at.value < range->end.value; at.value++) {
            const HoneSource *source = NULL;
            hone_error_free(hone_source_at(module, at, &source));
            if (source && source->inlined_into)
                puts(source->function);
        }
    }
    hone_module_close(module);
}
