#include "tune/allocators.h"

#include "base/memory.h"
#include "profile/profile.h"
#include "program/input.h"
#include "program/outline.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    // glibc's allocator is one object file, so what it calls from further off is not part of it.
    ALLOCATOR_BYTES = 64 << 10,
};

static const struct {
    const char *name, *library;
} known[] = {
    {"mimalloc", "libmimalloc.so.2"},
    {"jemalloc", "libjemalloc.so.2"},
    {"tcmalloc", "libtcmalloc_minimal.so.4"},
};

static const char *const folders[] = {"/usr/lib/" ARCH_IN_SYMBOLS "-linux-gnu", "/usr/lib64",
                                      "/usr/lib", "/usr/local/lib"};

// 0 if it has none.
static uint64_t exported_address(const Symbols *symbols, const char *name)
{
    VEC_EACH (symbol, symbols)
        if (symbol_is_defined(symbol) && strcmp(symbol->name, name) == 0)
            return symbol->entry.st_value;
    return 0;
}

bool brings_allocator(const char *path)
{
    ElfFile elf;
    Symbols symbols = {0};
    Error *error = elf_open(path, &elf);
    if (!error)
        elf_read_symbols(&elf, elf_section_of_type(&elf, SHT_DYNSYM), &symbols);
    // Older loaders export the one that they start with.
    bool brings = exported_address(&symbols, "malloc") &&
                  !exported_address(&symbols, "gnu_get_libc_version") &&
                  !exported_address(&symbols, "_rtld_global");
    VEC_FREE(&symbols);
    elf_deinit(&elf);
    error_destroy(error);
    return brings;
}

static void add_installed(const char *library, StringVec *paths)
{
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *path = xformat("%s/%s", folders[i], library);
        if (brings_allocator(path)) {
            VEC_PUSH(paths, path);
            return;
        }
        free(path);
    }
}

Error *find_allocators(const char *wanted, StringVec *paths)
{
    bool is_known = strcmp(wanted, "auto") == 0;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(wanted, "auto") == 0 || strcmp(wanted, known[i].name) == 0) {
            is_known = true;
            add_installed(known[i].library, paths);
        }
    }
    if (is_known && !paths->count)
        return error_new("--allocator %s: none is installed; Debian's packages are libmimalloc2.0, "
                         "libjemalloc2 and libtcmalloc-minimal4",
                         wanted);
    if (is_known)
        return NULL;
    if (access(wanted, R_OK) != 0)
        return error_new("%s: no such allocator; give auto, mimalloc, jemalloc, tcmalloc or a path",
                         wanted);
    if (!brings_allocator(wanted))
        return error_new("%s: is not a library with a malloc of its own", wanted);
    VEC_PUSH(paths, path_absolute(wanted));
    return NULL;
}

// Of the pending functions, and of those near `centre` that they call.
static double work_from(const Program *program, Decoder *decoder, const Profile *profile,
                        uint64_t centre, U64Vec *pending)
{
    Map seen = {0};
    double work = 0;
    while (pending->count) {
        uint64_t address = VEC_POP(pending);
        const Function *function = program_function_starting(program, address);
        const FunctionCounts *counts = profile_function(profile, address);
        if (!function || !counts || address - centre + ALLOCATOR_BYTES / 2 > ALLOCATOR_BYTES ||
            (*map_at(&seen, address))++)
            continue;
        work += function_counts_work(counts);
        Cursor code = part_bytes(program, &program->parts.items[function->part]);
        for (Insn insn; next_instruction(decoder, &code, &insn);)
            if (insn.form.flow >= FLOW_CALL && insn.target)
                VEC_PUSH(pending, insn.target);
    }
    map_deinit(&seen);
    return work;
}

static double share_in(const Program *program, const Profile *profile)
{
    static const char *const entries[] = {"malloc", "calloc", "realloc", "free"};
    U64Vec pending = {0};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        VEC_PUSH(&pending, exported_address(&program->dynamic_symbols, entries[i]));
    double total = 1;
    VEC_EACH (counts, &profile->functions)
        total += function_counts_work(counts);
    Decoder *decoder = decoder_create();
    double work = work_from(program, decoder, profile, pending.items[0], &pending);
    decoder_destroy(decoder);
    VEC_FREE(&pending);
    return work / total;
}

double allocator_share(const char *path, const char *profile_path)
{
    if (!starts_with(path_name(path), "libc.so") && !starts_with(path_name(path), "libc-2."))
        return 0;
    Input input;
    Profile profile = {0};
    Error *error = input_open(path, 1, &input);
    if (!error)
        error = profile_read(profile_path, &profile);
    double share = error ? 0 : share_in(&input.program, &profile);
    error_destroy(error);
    profile_deinit(&profile);
    input_close(&input);
    return share;
}
