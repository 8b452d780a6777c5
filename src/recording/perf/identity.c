#include "recording/perf/identity.h"

#include <sys/utsname.h>

static bool is_same_vdso(const RecordedModule *module, const MappedName *name, bool is_same_release)
{
    const Buffer *wanted = &name->build_id;
    if (!wanted->count)
        return is_same_release;
    return module->build_id.count == wanted->count &&
           memcmp(module->build_id.items, wanted->items, wanted->count) == 0;
}

static void forget_image(RecordedModule *module)
{
    module->kind = CODE_UNKNOWN;
    VEC_FREE(&module->image);
    VEC_FREE(&module->build_id);
}

uint64_t time_of_trust(const PerfFile *file, uint64_t written)
{
    struct utsname system = {0};
    uname(&system);
    bool is_foreign = file->host && strcmp(file->host, system.nodename) != 0;
    return is_foreign ? 0 : written ? written : UINT64_MAX;
}

void check_vdso(const PerfFile *file, const Binaries *binaries)
{
    struct utsname system = {0};
    uname(&system);
    bool is_same_release = !file->release || strcmp(file->release, system.release) == 0;
    VEC_EACH (name, &binaries->names) {
        if (!name->is_resolved || name->binary == NONE)
            continue;
        RecordedModule *module =
            &binaries->recording->modules.items[binaries->all.items[name->binary].module];
        if (module->kind == CODE_VDSO && !is_same_vdso(module, name, is_same_release))
            forget_image(module);
    }
}
