#include "check.h"
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

int feature(int);
extern const int patch_site;

int main(void)
{
    char *site = (char *)OPAQUE(&patch_site) + patch_site;
    CHECK(feature(1) == 101);
    CHECK(mprotect((void *)((uintptr_t)site & -4096), (uintptr_t)site % 4096 + 5,
                   PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
    memcpy(site, "\x05\xe8\x03\0\0", 5);  // add $1000, %eax
    CHECK(feature(1) == 1101);
    puts("ok");
}
