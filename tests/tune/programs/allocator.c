// Another allocator, which passes all on to glibc's and may waste memory.
#include <stddef.h>
#include <string.h>

void *__libc_malloc(size_t size);

void *other_malloc(size_t size)
{
    return memset(__libc_malloc(size * WASTE), 0, size * WASTE);
}

void *malloc(size_t size) __attribute__((alias("other_malloc")));
