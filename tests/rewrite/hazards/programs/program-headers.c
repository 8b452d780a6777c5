#include "check.h"
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

extern char _end;
extern const Elf64_Ehdr __ehdr_start;
static __thread int thread_variable = 7;
static char zeroed[10000];

FUNCTION int visit(struct dl_phdr_info *info, size_t size, void *unused)
{
    int holds_code = 0, holds_end = 0;
    Elf64_Addr previous_end = 0, code = (Elf64_Addr)visit, end = (Elf64_Addr)&_end;
    (void)size, (void)unused;
    CHECK(info->dlpi_phnum == getauxval(AT_PHNUM) && info->dlpi_phnum == __ehdr_start.e_phnum);
    CHECK(memcmp(info->dlpi_phdr, (char *)&__ehdr_start + __ehdr_start.e_phoff,
                 info->dlpi_phnum * sizeof(Elf64_Phdr)) == 0);
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *header = &info->dlpi_phdr[i];
        Elf64_Addr start = info->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_INTERP)
            CHECK(strstr((char *)start, "/ld-"));
        if (header->p_type == PT_NOTE)
            CHECK(strcmp((char *)start + sizeof(Elf64_Nhdr), "GNU") == 0);
        if (header->p_type != PT_LOAD)
            continue;
        CHECK(start >= previous_end);
        previous_end = start + header->p_memsz;
        holds_code |= code >= start && code < previous_end && header->p_flags & PF_X;
        holds_end |= end > start && end <= previous_end && header->p_flags & PF_W;
    }
    CHECK(holds_code && holds_end);
    return 1;
}

int main(void)
{
    CHECK(dl_iterate_phdr(visit, NULL) == 1);
    CHECK(*OPAQUE(&thread_variable) == 7);
    for (size_t i = 0; i < sizeof zeroed; i++)
        CHECK(OPAQUE(&zeroed[0])[i] == 0);
    printf("_end is at %#tx\n", &_end - (char *)&__ehdr_start);
}
