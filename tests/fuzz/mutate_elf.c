// Mutates an ELF file in place. libFuzzer's own insertions shift every offset, which the first
// check refuses, and its changes seldom hit the few bytes of the headers.
#include "base/buffer.h"
#include "base/random.h"
#include "elf/elf.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct {
    uint64_t offset, size;
} Region;

static Region choose_region(Random *random, const ElfFile *elf)
{
    const Elf64_Ehdr *header = &elf->header;
    // Most of the time goes to the debug information of the few seeds that have it.
    for (int i = 0; i < 8 && elf->sections.count; i++) {
        const Section *section = &elf->sections.items[random_below(random, elf->sections.count)];
        size_t size = elf_section_bytes(elf, section).size;
        if (size && strncmp(section->name, ".debug_", strlen(".debug_")) == 0)
            return (Region){section->header.sh_offset, size};
    }
    uint64_t choice = random_below(random, 8);
    if (choice == 0)
        return (Region){0, sizeof *header};
    if (choice == 1 || elf->sections.count == 0)
        return (Region){header->e_phoff, elf->segments.count * sizeof(Elf64_Phdr)};
    if (choice <= 3)
        return (Region){header->e_shoff, elf->sections.count * sizeof(Elf64_Shdr)};
    static const char *const favourites[] = {".text", ".text", ".eh_frame", ".gcc_except_table"};
    const Section *section =
        choice <= 5 ? elf_section(elf, favourites[random_below(random, COUNT_OF(favourites))])
                    : &elf->sections.items[random_below(random, elf->sections.count)];
    Cursor bytes = elf_section_bytes(elf, section);
    return bytes.size ? (Region){section->header.sh_offset, bytes.size} : (Region){0, elf->size};
}

static uint64_t new_value(Random *random, uint64_t old, uint64_t neighbour)
{
    switch (random_below(random, 5)) {
    case 0:
        return neighbour;
    case 1:
        return old + random_below(random, 129) - 64;
    case 2:
        return old ^ (uint64_t)1 << random_below(random, 64);
    case 3:
        return random_below(random, 4) - 1;
    default:
        return random_next(random) >> random_below(random, 64);
    }
}

static void change_field(Random *random, uint8_t *bytes, size_t size)
{
    unsigned width = 2U << random_below(random, 3);
    if (size < width)
        return;
    uint8_t *field = bytes + random_below(random, size / width) * width;
    Cursor old = cursor_over(field, width, 0);
    Cursor other = cursor_over(bytes + random_below(random, size / width) * width, width, 0);
    uint64_t value = new_value(random, cursor_uint(&old, width), cursor_uint(&other, width));
    store_uint(field, value, width);
}

static size_t mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    Random random = {seed};
    ElfFile elf;
    Error *error = elf_parse("input", data, size, &elf);
    Region region = error ? (Region){0} : choose_region(&random, &elf);
    error_destroy(error);
    elf_deinit(&elf);
    if (region.size == 0 || random_below(&random, 32) == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    if (random_below(&random, 2)) {
        change_field(&random, data + region.offset, region.size);
    } else {
        uint64_t start = random_below(&random, region.size);
        size_t window = MIN(region.size - start, 32);
        LLVMFuzzerMutate(data + region.offset + start, window, window);
    }
    return size;
}

// An output whose headers stand apart is rightly as long as its bss, until that is out of reach.
static bool may_give_huge_output(const uint8_t *data, size_t size)
{
    ElfFile elf;
    Error *error = elf_parse("input", data, size, &elf);
    uint64_t end = error ? 0 : elf_end_address(&elf);
    error_destroy(error);
    elf_deinit(&elf);
    return end > 128 << 20 && end < (uint64_t)INT32_MAX + (128 << 20);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    Buffer before = {0};
    buffer_bytes(&before, data, size);
    size_t after = mutate(data, size, max_size, seed);
    if (size && may_give_huge_output(data, after))
        memcpy(data, before.items, after = size);
    VEC_FREE(&before);
    return after;
}
