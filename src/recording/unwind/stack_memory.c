#include "recording/unwind/stack_memory.h"

#include "elf/elf.h"

#include <sys/uio.h>

enum {
    WINDOW_BYTES = 32 << 10,
    MAX_PAGES = 32,
};

Cursor read_process_memory(uint32_t pid, uint64_t address, size_t size, Buffer *copy)
{
    // A read may stop short only between two of its parts.
    struct iovec pages[MAX_PAGES];
    size_t count = 0;
    for (size_t done = 0; done < size && count < MAX_PAGES; count++) {
        size_t part = MIN(size - done, PAGE_BYTES - (address + done) % PAGE_BYTES);
        pages[count] = (struct iovec){(void *)(address + done), part};
        done += part;
    }
    VEC_RESERVE(copy, size);
    ssize_t filled =
        process_vm_readv((pid_t)pid, &(struct iovec){copy->items, size}, 1, pages, count, 0);
    return cursor_over(copy->items, (size_t)MAX(filled, 0), address);
}

static bool holds_word(const Cursor *window, uint64_t address)
{
    return range_fits(address - window->base, sizeof(uint64_t), window->size);
}

bool stack_memory_read(StackMemory *memory, uint64_t address, uint64_t *word)
{
    Cursor *window = &memory->window;
    if (memory->pid && !holds_word(window, address))
        *window = read_process_memory(memory->pid, address, WINDOW_BYTES, &memory->copy);
    if (!holds_word(window, address))
        return false;
    memcpy(word, window->data + (address - window->base), sizeof *word);
    return true;
}
