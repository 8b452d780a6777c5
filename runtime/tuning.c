// The runtime of an optimized file that wants huge pages for its code, has many relocations to let
// go of, or has settings for its heap.
//
// The code's are pages of the file's own cache. Nothing is copied, so processes still share the
// code and profilers still name it. The heap is set through mallopt, so no program that this one
// starts is touched. Any refusal is ignored.
#include "tuning.h"

#include "confined.h"
#include "loaded_symbols.h"

#include <linux/mman.h>
#include <linux/resource.h>

enum {
    // mallopt's.
    M_MXFAST = 1,
    M_TRIM_THRESHOLD = -1,
    M_TOP_PAD = -2,
    M_MMAP_THRESHOLD = -3,
    USUAL_TOP_PAD = 128 << 10,
    // The highest that glibc raises the threshold to by itself. It trims at twice as much.
    MOST_UNMAPPED = 32 << 20,
    HUGE_PAGE = 2 << 20,
};

typedef struct {
    int (*set)(int, int);
    void *(*allocate)(unsigned long);
    void (*release)(void *);
    char *(*move_break)(long);
} Allocator;

void apply_tuning(const TuningConfig *config, char **environment);

static bool begins(const char *text, const char *start)
{
    while (*start)
        if (*text++ != *start++)
            return false;
    return true;
}

static bool has_own_settings(char **environment)
{
    for (; *environment; environment++) {
        if (begins(*environment, "MALLOC_"))
            return true;
        for (const char *at = *environment; begins(*environment, "GLIBC_TUNABLES=") && *at; at++)
            if (begins(at, "glibc.malloc."))
                return true;
    }
    return false;
}

// False unless the program's malloc is glibc's.
static bool find_allocator(const LoadedFile *first, Allocator *found)
{
    const LoadedFile *file = first;
    while (file && !find_symbol(file, "malloc"))
        file = file->next;
    if (!file || !find_symbol(file, "gnu_get_libc_version"))
        return false;
    found->set = find_symbol(file, "mallopt");
    found->allocate = find_symbol(file, "malloc");
    found->release = find_symbol(file, "free");
    found->move_break = find_symbol(file, "sbrk");
    return found->set && found->release && found->move_break;
}

static bool is_unlimited(int resource)
{
    struct rlimit64 limit = {0, 0};
    SYSTEM_CALL(prlimit64, 0, resource, 0, &limit);
    return limit.rlim_cur == RLIM64_INFINITY;
}

// Whether address space that is never touched costs the program nothing.
static bool can_reserve(void)
{
    char policy = '2';
    long fd = open_to_read("/proc/sys/vm/overcommit_memory");
    if (fd >= 0) {
        SYSTEM_CALL(read, fd, &policy, 1);
        SYSTEM_CALL(close, fd);
    }
    return policy != '2' && is_unlimited(RLIMIT_AS) && is_unlimited(RLIMIT_DATA);
}

// glibc gives this advice itself only if the environment says so, and a heap that grows later does
// not inherit it. So the heap is grown now. Its start keeps small pages, for the sake of short
// runs.
static void grow_huge_heap(const Allocator *heap, uint32_t size)
{
    uintptr_t start = (uintptr_t)heap->move_break(0);
    heap->set(M_TRIM_THRESHOLD, (int)size + 2 * MOST_UNMAPPED);
    heap->set(M_TOP_PAD, (int)size);
    heap->release(heap->allocate(HUGE_PAGE));
    heap->set(M_TOP_PAD, USUAL_TOP_PAD);
    uintptr_t end = (uintptr_t)heap->move_break(0) & -HUGE_PAGE;
    start = (start + (uintptr_t)2 * HUGE_PAGE) & -HUGE_PAGE;
    if (start < end)
        SYSTEM_CALL(madvise, start, end - start, MADV_HUGEPAGE);
}

static void set_heap(const TuningConfig *config, bool is_confined)
{
    const LoaderState *loader =
        *(const LoaderState *const *)((uintptr_t)config + (uintptr_t)config->loader_state);
    Allocator heap;
    if (!loader || !find_allocator(loader->first, &heap))
        return;
    if (config->heap_settings & HEAP_NO_FAST_BINS)
        heap.set(M_MXFAST, 0);
    if (config->heap_settings & (HEAP_KEEPS_MEMORY | HEAP_HUGE_PAGES)) {
        heap.set(M_MMAP_THRESHOLD, MOST_UNMAPPED);
        heap.set(M_TRIM_THRESHOLD, 2 * MOST_UNMAPPED);
    }
    if (config->heap_settings & HEAP_HUGE_PAGES && !is_confined && can_reserve())
        grow_huge_heap(&heap, config->huge_heap_size);
}

void apply_tuning(const TuningConfig *config, char **environment)
{
    bool is_confined =
        (config->code_size || config->spent_size || config->heap_settings & HEAP_HUGE_PAGES) &&
        may_be_confined();
    if (config->spent_size && !is_confined)
        SYSTEM_CALL(madvise, (uintptr_t)config + (uintptr_t)config->spent, config->spent_size,
                    MADV_DONTNEED);
    if (config->code_size && !is_confined)
        SYSTEM_CALL(madvise, (uintptr_t)config + (uintptr_t)config->code, config->code_size,
                    MADV_HUGEPAGE);
    if (config->heap_settings && environment && !has_own_settings(environment))
        set_heap(config, is_confined);
}
