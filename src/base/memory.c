#include "base/memory.h"

#include <stdio.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20
};

static void *checked(void *block)
{
    if (!block)
        abort();
    return block;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xcalloc_huge(size_t size)
{
    size_t whole = align_up(size, HUGE_PAGE);
    void *block = checked(aligned_alloc(HUGE_PAGE, whole));
    madvise(block, whole, MADV_HUGEPAGE);
    return memset(block, 0, size);
}

void *xresize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, MAX(count, 1), MAX(size, 1)));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xvformat(const char *format, va_list args)
{
    char *text = NULL;
    return checked(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = xvformat(format, args);
    va_end(args);
    return text;
}
