#include "trace/trace.h"

#include "elf/debug_file.h"
#include "recording/recorded_file.h"

#include <inttypes.h>
#include <unistd.h>

const ActShape act_shapes[TRACE_ACT_COUNT] = {
#define X(act, object, detail, result) {HOLDS_##object, HOLDS_##detail, HOLDS_##result},
    TRACE_ACTS(X)
#undef X
};

const char *const group_names[TRACE_GROUP_COUNT] = {
#define X(group, name) name,
    TRACE_GROUPS(X)
#undef X
};

char *identity_of_file(const char *path)
{
    ElfFile elf;
    Error *error = elf_open(path, &elf);
    Cursor id = error ? (Cursor){0} : elf_build_id(&elf);
    char *identity = id.size || error ? build_id_text(id)
                                      : xformat("%zu@%" PRIu64, elf.size, file_change_time(path));
    error_destroy(error);
    elf_deinit(&elf);
    return identity;
}

uint64_t name_omitted(const TraceName *name)
{
    uint64_t sum = 0;
    for (Omission omission = 0; omission < OMISSION_COUNT; omission++)
        sum += name->omitted[omission];
    return sum;
}

uint64_t trace_omitted(const Trace *trace, Omission omission)
{
    uint64_t sum = 0;
    VEC_EACH (name, &trace->names)
        sum += name->omitted[omission];
    return sum;
}

void trace_close(Trace *trace)
{
    if (trace->path && trace->fd >= 0)
        close(trace->fd);
    free(trace->path);
    string_vec_free(&trace->command);
    VEC_EACH (name, &trace->names)
        free(name->text);
    VEC_EACH (module, &trace->modules) {
        free(module->path);
        free(module->build_id);
    }
    VEC_EACH (thread, &trace->threads) {
        free(thread->name);
        VEC_FREE(&thread->blocks);
        VEC_FREE(&thread->readings);
    }
    VEC_FREE(&trace->names);
    VEC_FREE(&trace->modules);
    VEC_FREE(&trace->places);
    VEC_FREE(&trace->threads);
    VEC_FREE(&trace->pauses);
    *trace = (Trace){0};
}
