#include "tune/survey/modules.h"

#include "base/hash.h"

uint32_t modules_add(Modules *modules, const char *path, uint32_t launcher)
{
    uint64_t *number = map_at(&modules->by_path, key_of_text(path));
    if (!*number) {
        VEC_PUSH(&modules->all, (Module){.path = xstrdup(path), .launcher = launcher});
        *number = modules->all.count;
    }
    return (uint32_t)(*number - 1);
}

void modules_deinit(Modules *modules)
{
    VEC_EACH (module, &modules->all)
        free(module->path);
    VEC_FREE(&modules->all);
    map_deinit(&modules->by_path);
}
