// The input is an ELF file that a sampled process has mapped. Its rows are looked up as the
// recorder does, and their expressions are run.
#include "cfi/evaluate.h"
#include "cfi/index.h"
#include "target.h"

static bool read_word(void *context, uint64_t address, uint64_t *word)
{
    (void)context;
    *word = ~address;
    return address % 8 == 0;
}

static void evaluate(const Rule *rule)
{
    static const uint64_t columns[17] = {[6] = 4096, [7] = 2048};
    uint64_t result = 0;
    cfi_evaluate(rule, &(CfiState){columns, COUNT_OF(columns), read_word, NULL}, 0, &result);
}

static void look_up_code(const ElfFile *elf)
{
    CfiIndex index;
    cfi_index_open(elf, &index);
    for (uint64_t step = 0; step < 256; step++) {
        CfiMatch match;
        if (!cfi_index_find(&index, elf->header.e_entry + step * 13 - 1024, &match))
            continue;
        evaluate(&match.row.cfa);
        for (size_t i = 0; i < DWARF_COLUMNS; i++)
            evaluate(&match.row.saved[i]);
    }
    cfi_index_close(&index);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ElfFile elf;
    Error *error = elf_parse("input", data, size, &elf);
    if (!error)
        look_up_code(&elf);
    error_destroy(error);
    elf_deinit(&elf);
    return 0;
}
