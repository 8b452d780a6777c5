#include "tune/survey/modules.h"

#include "base/hash.h"

uint32_t modules_add(Modules *modules, const char *path, uint32_t launcher)
{
    return VEC_INTERN(&modules->all, &modules->by_path, key_of_text(path),
                      (Module){.path = xstrdup(path), .launcher = launcher});
}

void modules_deinit(Modules *modules)
{
    VEC_EACH (module, &modules->all) {
        free(module->path);
        VEC_FREE(&module->offsets);
    }
    VEC_FREE(&modules->all);
    map_deinit(&modules->by_path);
}
