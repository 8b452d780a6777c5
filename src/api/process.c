// The modules of a running process, from /proc/PID/maps.
#include "api/module.h"
#include "os/proc.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#define VDSO_NAME "[vdso]"
#define DELETED " (deleted)"

typedef struct {
    HoneModule *module;
    uint64_t bias;  // what its addresses are moved by
} Loaded;

// A mapping of code whose file cannot be opened.
typedef struct {
    uint64_t start, end;
    HoneError *why;
} Unreadable;

struct HoneProcess {
    int pid;
    char executable[PATH_MAX];
    VEC(Loaded) loaded;
    VEC(Unreadable) unreadable;
};

// Our own needs no permission to read.
static HoneError *open_vdso(const HoneOptions *options, HoneModule **module)
{
    ElfFile elf;
    error_destroy(elf_open_vdso(VDSO_NAME, &elf));
    elf_deinit(&elf);
    return hone_module_open_memory(VDSO_NAME, elf.data, elf.size, options, module);
}

static bool is_deleted(const char *path)
{
    size_t length = strlen(path);
    return length > strlen(DELETED) && strcmp(path + length - strlen(DELETED), DELETED) == 0;
}

static bool is_executable(const HoneProcess *process, const CodeMapping *mapping)
{
    return strcmp(mapping->path, process->executable) == 0;
}

// The process may see other files than we do, and its own may have been replaced since it started.
static char *path_to_open(const HoneProcess *process, const CodeMapping *mapping)
{
    int pid = process->pid;
    if (is_executable(process, mapping))
        return xformat("/proc/%d/exe", pid);
    char *path =
        xformat("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, mapping->start, mapping->end);
    if (access(path, R_OK) == 0)
        return path;
    free(path);
    return is_deleted(mapping->path) ? NULL : xformat("/proc/%d/root%s", pid, mapping->path);
}

static HoneError *open_mapped(const HoneProcess *process, const CodeMapping *mapping,
                              const HoneOptions *options, HoneModule **module)
{
    if (strcmp(mapping->path, VDSO_NAME) == 0)
        return open_vdso(options, module);
    char *path = path_to_open(process, mapping);
    HoneError *error = path ? module_open_as(path, mapping->path, options, module)
                            : api_error(HONE_CANNOT_READ,
                                        "%s: only root can read a file that has been deleted or "
                                        "replaced; restart the process",
                                        mapping->path);
    free(path);
    return error;
}

static bool find_bias(const HoneModule *module, const CodeMapping *mapping, uint64_t *bias)
{
    VEC_EACH (segment, &module_elf(module)->segments) {
        uint64_t first_page = segment->p_offset - segment->p_offset % PAGE_BYTES;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            mapping->offset >= first_page &&
            mapping->offset < segment->p_offset + segment->p_filesz) {
            *bias = mapping->start - (segment->p_vaddr - segment->p_offset + mapping->offset);
            return true;
        }
    }
    return false;
}

static const Loaded *loaded_at(const HoneProcess *process, uint64_t address)
{
    VEC_EACH (loaded, &process->loaded)
        if (elf_load_at(module_elf(loaded->module), address - loaded->bias))
            return loaded;
    return NULL;
}

static bool is_known(const HoneProcess *process, const CodeMapping *mapping)
{
    uint64_t bias = 0;
    VEC_EACH (loaded, &process->loaded)
        if (strcmp(loaded->module->path, mapping->path) == 0 &&
            find_bias(loaded->module, mapping, &bias) && bias == loaded->bias)
            return true;
    return false;
}

static void add_mapping(HoneProcess *process, const CodeMapping *mapping,
                        const HoneOptions *options)
{
    Loaded loaded = {0};
    HoneError *error = open_mapped(process, mapping, options, &loaded.module);
    if (error) {
        VEC_PUSH(&process->unreadable, {mapping->start, mapping->end, error});
    } else if (!find_bias(loaded.module, mapping, &loaded.bias)) {
        hone_module_close(loaded.module);
    } else {
        VEC_PUSH(&process->loaded, loaded);
        if (is_executable(process, mapping)) {
            Loaded *all = process->loaded.items;
            memmove(all + 1, all, (process->loaded.count - 1) * sizeof *all);
            all[0] = loaded;
        }
    }
}

static void read_executable_path(int pid, char path[PATH_MAX])
{
    char *link = xformat("/proc/%d/exe", pid);
    ssize_t length = readlink(link, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = 0;
    free(link);
}

static HoneError *cannot_read(int pid)
{
    if (errno == ENOENT || errno == ESRCH)
        return api_error(HONE_CANNOT_READ, "there is no process %d", pid);
    return error_to_api(
        HONE_CANNOT_READ,
        error_from_errno("process %d: only its owner or root can read its maps", pid));
}

static HoneError *read_modules(HoneProcess *process, const HoneOptions *options)
{
    read_executable_path(process->pid, process->executable);
    CodeMappings mappings = {0};
    HoneError *error =
        proc_read_code((uint32_t)process->pid, &mappings) ? NULL : cannot_read(process->pid);
    VEC_EACH (mapping, &mappings) {
        if (mapping->path[0] != '/' && strcmp(mapping->path, VDSO_NAME) != 0)
            continue;
        if (!is_known(process, mapping))
            add_mapping(process, mapping, options);
        // A 32-bit process, say.
        if (is_executable(process, mapping) && !error && !is_known(process, mapping) &&
            process->unreadable.count && VEC_LAST(&process->unreadable).start == mapping->start)
            error = VEC_POP(&process->unreadable).why;
    }
    code_mappings_deinit(&mappings);
    if (!error && process->loaded.count == 0)
        return api_error(HONE_CANNOT_READ, "process %d has ended, or is a kernel thread",
                         process->pid);
    return error;
}

HoneError *hone_process_open(int pid, const HoneOptions *options, HoneProcess **process)
{
    *process = NULL;
    HoneOptions own;
    API_TRY(read_options(options, &own));
    own.debug_file = NULL;
    HoneProcess *opened = xcalloc(1, sizeof *opened);
    opened->pid = pid ? pid : getpid();
    HoneError *error = read_modules(opened, &own);
    if (error)
        hone_process_close(opened);
    else
        *process = opened;
    return error;
}

void hone_process_close(HoneProcess *process)
{
    if (!process)
        return;
    VEC_EACH (loaded, &process->loaded)
        hone_module_close(loaded->module);
    VEC_EACH (mapping, &process->unreadable)
        hone_error_free(mapping->why);
    VEC_FREE(&process->loaded);
    VEC_FREE(&process->unreadable);
    free(process);
}

const HoneModule *hone_process_module(const HoneProcess *process, size_t index)
{
    return index < process->loaded.count ? process->loaded.items[index].module : NULL;
}

HoneError *hone_runtime_to_file(const HoneProcess *process, HoneRuntimeAddress address,
                                const HoneModule **module, HoneFileAddress *result)
{
    const Loaded *loaded = loaded_at(process, address.value);
    *module = loaded ? loaded->module : NULL;
    *result = hone_file_address(loaded ? address.value - loaded->bias : 0);
    if (loaded)
        return NULL;
    VEC_EACH (mapping, &process->unreadable)
        if (address.value >= mapping->start && address.value < mapping->end)
            return api_error(hone_error_code(mapping->why), "%s", hone_error_message(mapping->why));
    return api_error(HONE_OUTSIDE_MODULE,
                     "process %d: 0x%" PRIx64 " is in none of the modules that it had when opened",
                     process->pid, address.value);
}

HoneError *hone_file_to_runtime(const HoneProcess *process, const HoneModule *module,
                                HoneFileAddress address, HoneRuntimeAddress *result)
{
    *result = hone_runtime_address(0);
    VEC_EACH (loaded, &process->loaded) {
        if (loaded->module != module)
            continue;
        API_TRY(check_address(module, address));
        result->value = address.value + loaded->bias;
        return NULL;
    }
    return api_error(HONE_BAD_ARGUMENT, "%s: this module did not come from process %d",
                     module->path, process->pid);
}
