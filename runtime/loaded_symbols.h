// Finds a function in a file that the dynamic loader has loaded, with no relocation of our own.
#pragma once

#include <linux/elf.h>
#include <stdbool.h>
#include <stdint.h>

// The public starts of the loader's `link_map` and `r_debug`.
typedef struct LoadedFile {
    uintptr_t base;
    const char *name;
    const Elf64_Dyn *dynamic;
    const struct LoadedFile *next;
} LoadedFile;

typedef struct {
    int version;
    const LoadedFile *first;
} LoaderState;

enum {
    TAG_GNU_HASH = 0x6ffffef5,
};

// The loader relocates these tags where it can write to them.
static inline const void *dynamic_table(const LoadedFile *file, int64_t tag)
{
    for (const Elf64_Dyn *entry = file->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return (const void *)(entry->d_un.d_ptr +
                                  (entry->d_un.d_ptr < file->base ? file->base : 0));
    return 0;
}

static inline bool is_same_text(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

// 0 if the file does not define it, or has no GNU hash table.
static inline void *find_symbol(const LoadedFile *file, const char *name)
{
    const uint32_t *table = dynamic_table(file, TAG_GNU_HASH);
    const Elf64_Sym *symbols = dynamic_table(file, DT_SYMTAB);
    const char *names = dynamic_table(file, DT_STRTAB);
    if (!table || !table[0] || !symbols || !names)
        return 0;
    uint32_t hash = 5381;
    for (const char *c = name; *c; c++)
        hash = hash * 33 + (uint8_t)*c;
    const uint32_t *buckets = table + 4 + (uintptr_t)2 * table[2];
    const uint32_t *hashes = buckets + table[0] - table[1];
    for (uint32_t i = buckets[hash % table[0]]; i; i = hashes[i] & 1 ? 0 : i + 1)
        if ((hashes[i] | 1) == (hash | 1) && symbols[i].st_shndx != SHN_UNDEF &&
            is_same_text(names + symbols[i].st_name, name))
            return (void *)(file->base + symbols[i].st_value);
    return 0;
}
