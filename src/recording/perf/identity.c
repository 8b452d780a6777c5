#include "recording/perf/identity.h"

#include <sys/stat.h>
#include <sys/utsname.h>

// An installed file keeps the date of its package, so only its inode tells when it came.
static bool has_changed_since(const char *path, uint64_t time)
{
    struct stat status;
    return time && stat(path, &status) == 0 && nanoseconds_of(status.st_ctim) > time;
}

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

void check_local_files(const char *path, const PerfFile *file, uint64_t written,
                       const Binaries *binaries)
{
    Recording *recording = binaries->recording;
    struct utsname system = {0};
    uname(&system);
    bool is_foreign = file->host && strcmp(file->host, system.nodename) != 0;
    bool is_same_release = !file->release || strcmp(file->release, system.release) == 0;
    VEC_EACH (name, &binaries->names) {
        if (!name->is_resolved || name->binary == NONE)
            continue;
        RecordedModule *module =
            &recording->modules.items[binaries->all.items[name->binary].module];
        if (module->kind == CODE_VDSO && !is_same_vdso(module, name, is_same_release))
            forget_image(module);
        if (module->kind != CODE_FILE || module->has_offsets || name->build_id.count)
            continue;
        if (is_foreign)
            recording_warn(recording,
                           "%s: may not be the file that ran, so its names may be wrong: %s has no "
                           "build ID for it, and is from the host %s",
                           name->path, path, file->host);
        else if (has_changed_since(name->path, written))
            recording_warn(recording,
                           "%s: may not be the file that ran, so its names may be wrong: %s has no "
                           "build ID for it, and is older",
                           name->path, path);
    }
}
