#include "trace/loaded.h"

#include "elf/elf.h"
#include "os/child.h"
#include "os/folder.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_SCRIPT_DEPTH = 4,  // as in the kernel
    LISTING_SECONDS = 30,
};

// NULL if it is no script. For `#!/usr/bin/env perl` it is "perl".
static char *interpreter_of(const char *path)
{
    char line[256] = "";
    FILE *file = fopen(path, "re");
    bool is_script = file && fgets(line, sizeof line, file) && strncmp(line, "#!", 2) == 0;
    if (file)
        fclose(file);
    char *rest = NULL;
    const char *word = is_script ? strtok_r(line + 2, " \t\n", &rest) : NULL;
    if (word && strcmp(path_name(word), "env") == 0) {
        do
            word = strtok_r(NULL, " \t\n", &rest);
        while (word && (*word == '-' || strchr(word, '=')));
    }
    return word ? xstrdup(word) : NULL;
}

char *find_executable(const char *name)
{
    char *path = find_program(name);
    for (int depth = 0; path && depth < MAX_SCRIPT_DEPTH; depth++) {
        char *interpreter = interpreter_of(path);
        if (!interpreter)
            break;
        free(path);
        path = find_program(interpreter);
        free(interpreter);
    }
    char *real = path ? realpath(path, NULL) : NULL;
    free(path);
    return real;
}

char *find_loader(const char *executable)
{
    ElfFile elf;
    Error *error = elf_open(executable, &elf);
    const Elf64_Phdr *segment = error ? NULL : elf_segment(&elf, PT_INTERP);
    Cursor in = segment ? elf_bytes_at(&elf, segment->p_vaddr) : (Cursor){0};
    char *loader = segment ? xstrdup(cursor_string(&in)) : NULL;
    error_destroy(error);
    elf_deinit(&elf);
    return loader;
}

// A line reads "\tlibm.so.6 => /lib/libm.so.6 (0x...)". The loader's own has no arrow.
static void read_listing(FILE *listing, StringVec *libraries)
{
    char line[8192];
    while (fgets(line, sizeof line, listing)) {
        const char *arrow = strstr(line, " => ");
        char *address = strrchr(line, '(');
        if (arrow && address && address > arrow + 4) {
            address[-1] = '\0';
            strings_add(libraries, arrow + 4);
        }
    }
}

void list_libraries(const char *executable, StringVec *libraries)
{
    char *loader = find_loader(executable);
    int fd = loader ? memfd_create("libraries", MFD_CLOEXEC) : -1;
    FILE *listing = fd >= 0 ? fdopen(fd, "r") : NULL;
    if (listing) {
        char *const argv[] = {loader, "--list", (char *)executable, NULL};
        Child child;
        Error *error = child_start(&(Command){.argv = argv},
                                   &(Launch){-1, fd, -1, .time_limit = LISTING_SECONDS}, &child);
        if (!error)
            child_wait(&child);
        error_destroy(error);
        rewind(listing);
        read_listing(listing, libraries);
        fclose(listing);
    }
    free(loader);
}
