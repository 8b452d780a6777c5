// The runtime of an optimized file with much hot code. It advises the kernel to back that code with
// huge pages of the file's own cache. Nothing is copied, so processes still share the code and
// profilers still name it. A refusal is ignored.
#include "confined.h"

#include <linux/mman.h>

void advise_huge_pages(const char *code, unsigned long size);

void advise_huge_pages(const char *code, unsigned long size)
{
    if (!may_be_confined())
        SYSTEM_CALL(madvise, code, size, MADV_HUGEPAGE);
}
