// Prints a sum of its relocations, read from memory. With an argument, it first prints how many
// of their pages were mapped.
#include "check.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

enum {
    PAGE = 4096
};

__asm__(".data; pointers: .rept 40000; .quad pointers; .endr; .text");

static ElfW(Xword) tag_value(ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = _DYNAMIC;
    while (entry->d_tag != tag)
        entry++;
    return entry->d_un.d_val;
}

FUNCTION int count_mapped(uintptr_t start, size_t size)
{
    int fd = open("/proc/self/pagemap", O_RDONLY);
    int mapped = 0;
    for (uintptr_t page = start / PAGE; page < (start + size) / PAGE; page++) {
        uint64_t entry = 0;
        CHECK(pread(fd, &entry, sizeof entry, (off_t)(page * sizeof entry)) == sizeof entry);
        mapped += (int)(entry >> 63);
    }
    return mapped;
}

int main(int argc, char **argv)
{
    (void)argv;
    size_t size = tag_value(DT_RELASZ);
    if (argc > 1)
        printf("%d\n", count_mapped(tag_value(DT_RELA), size));
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const ElfW(Rela) *table = (const ElfW(Rela) *)tag_value(DT_RELA);
    uint64_t sum = 0;
    for (size_t i = 0; i < size / sizeof *table; i++)
        sum += table[i].r_offset;
    printf("%lu\n", sum);
}
