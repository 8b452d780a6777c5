// The input is the contents of .gcc_except_table, of which the first table is read.
#include "cfi/lsda.h"
#include "target.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Elf64_Phdr load = {PT_LOAD, .p_vaddr = 1 << 20, .p_filesz = size, .p_memsz = size};
    ElfFile elf = {"input", data, size, .segments = {&load, 1, 1}};
    elf.header.e_type = size % 2 ? ET_DYN : ET_EXEC;
    Fde fde = {.start = PAGE_BYTES, .size = 1 << 16, .lsda = load.p_vaddr};
    Lsda lsda;
    if (lsda_read(&elf, &fde, &lsda)) {
        // This fails if what was kept of the table is less than its sites reach.
        VEC_EACH (site, &lsda.sites)
            assert(lsda_same_action(&lsda, site->action, &lsda, site->action));
        Buffer written = {0};
        lsda_write(&lsda, lsda.sites.items, lsda.sites.count, &written);
        VEC_FREE(&written);
    }
    lsda_deinit(&lsda);
    return 0;
}
