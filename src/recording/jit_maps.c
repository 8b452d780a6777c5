#include "recording/jit_maps.h"

#include "os/file.h"
#include "os/proc.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static JitMap *map_of(JitMaps *maps, Recording *recording, uint32_t pid)
{
    uint64_t *number = map_at(&maps->by_pid, pid);
    if (!*number) {
        char *name = xformat("[jit %u]", pid);
        uint32_t module = recording_add_module(recording, CODE_JIT, name);
        free(name);
        uint32_t own_pid = maps->is_past ? 0 : (uint32_t)proc_status_number(pid, "NStgid", 10);
        char *path = xformat("/proc/%u/root/tmp", own_pid ? proc_live_thread(pid) : 0);
        int folder = own_pid && !file_is_same(path, "/tmp")
                         ? open(path, O_PATH | O_DIRECTORY | O_CLOEXEC)
                         : -1;
        free(path);
        VEC_PUSH(&maps->all, (JitMap){pid, module, own_pid, .folder = folder});
        *number = maps->all.count;
    }
    return &maps->all.items[*number - 1];
}

uint32_t jit_frame(JitMaps *maps, Recording *recording, uint32_t pid, uint64_t address,
                   bool is_return)
{
    JitMap *map = map_of(maps, recording, pid);
    size_t known = recording->frames.count;
    uint32_t frame = recording_frame(recording, map->module, address, is_return);
    if (frame == known) {
        VEC_PUSH(&map->unnamed, address - is_return);
        map->has_news = true;
    }
    return frame;
}

// Anyone may have put anything there. Frees `path`.
static FILE *open_plain_file(int folder, char *path)
{
    int fd = openat(folder, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    free(path);
    struct stat status;
    FILE *file = fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode) ? fdopen(fd, "r") : NULL;
    if (!file && fd >= 0)
        close(fd);
    return file;
}

static void add_line(JitMap *map, char *line)
{
    line[strcspn(line, "\r\n")] = '\0';
    RecordedSymbol symbol = {.address = strtoull(line, &line, 16)};
    symbol.size = strtoull(line, &line, 16);
    size_t gap = strspn(line, " \t");
    if (!symbol.size || !gap || !line[gap])
        return;
    symbol.name = xstrdup(line + gap);
    VEC_PUSH(&map->symbols, symbol);
    map->has_news = true;
}

static void read_new_lines(JitMap *map)
{
    if (!map->file && map->folder >= 0)
        map->file = open_plain_file(map->folder, xformat("perf-%u.map", map->own_pid));
    else if (!map->file && map->own_pid)
        map->file = open_plain_file(AT_FDCWD, xformat("/tmp/perf-%u.map", map->own_pid));
    if (!map->file)
        map->file = open_plain_file(AT_FDCWD, xformat("/tmp/perf-%u.map", map->pid));
    if (!map->file)
        return;
    clearerr(map->file);
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    while ((length = getline(&line, &capacity, map->file)) > 0 && line[length - 1] == '\n')
        add_line(map, line);
    // The rest of this line is still in the runtime's buffer.
    if (length > 0)
        fseek(map->file, -length, SEEK_CUR);
    free(line);
}

// A later line replaces an earlier one, as a runtime reuses memory.
static void name_addresses(JitMap *map, Recording *recording)
{
    U64Vec *unnamed = &map->unnamed;
    u64_vec_sort_unique(unnamed);
    bool *named = xcalloc(unnamed->count, sizeof *named);
    for (size_t i = map->symbols.count; i-- > 0;) {
        RecordedSymbol *symbol = &map->symbols.items[i];
        bool is_needed = false;
        for (size_t at = VEC_LOWER_BOUND(unnamed, symbol->address);
             at < unnamed->count && unnamed->items[at] - symbol->address < symbol->size; at++) {
            is_needed |= !named[at];
            named[at] = true;
        }
        if (is_needed && symbol->name) {
            VEC_PUSH(&recording->modules.items[map->module].symbols, *symbol);
            symbol->name = NULL;
        }
    }
    size_t kept = 0;
    for (size_t at = 0; at < unnamed->count; at++)
        if (!named[at])
            unnamed->items[kept++] = unnamed->items[at];
    unnamed->count = kept;
    free(named);
}

void jit_maps_update(JitMaps *maps, Recording *recording)
{
    VEC_EACH (map, &maps->all) {
        if (!map->unnamed.count)
            continue;
        read_new_lines(map);
        if (map->has_news)
            name_addresses(map, recording);
        map->has_news = false;
    }
}

void jit_maps_deinit(JitMaps *maps)
{
    VEC_EACH (map, &maps->all) {
        if (map->file)
            fclose(map->file);
        if (map->folder >= 0)
            close(map->folder);
        VEC_EACH (symbol, &map->symbols)
            free(symbol->name);
        VEC_FREE(&map->symbols);
        VEC_FREE(&map->unnamed);
    }
    VEC_FREE(&maps->all);
    map_deinit(&maps->by_pid);
}
