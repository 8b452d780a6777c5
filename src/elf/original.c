#include "elf/original.h"

#include "base/hash.h"

enum {
    ORIGINAL_VERSION = 1,
    CHUNK = 64,
};

static void record_run(const uint8_t *original, size_t start, size_t end, size_t *last_end,
                       Buffer *record)
{
    buffer_uleb(record, start - *last_end);
    buffer_uleb(record, end - start);
    buffer_bytes(record, original + start, end - start);
    *last_end = end;
}

void record_original(const uint8_t *original, size_t size, const uint8_t *rewritten, Buffer *record)
{
    buffer_uleb(record, ORIGINAL_VERSION);
    buffer_uleb(record, size);
    buffer_bytes(record, hash_bytes(original, size).bytes, sizeof(Hash));
    size_t at = 0;
    record_run(original, 0, sizeof(Elf64_Ehdr), &at, record);
    for (size_t last_end = at; at < size;) {
        if (size - at >= CHUNK && memcmp(original + at, rewritten + at, CHUNK) == 0) {
            at += CHUNK;
            continue;
        }
        while (at < size && original[at] == rewritten[at])
            at++;
        size_t start = at;
        while (at < size && original[at] != rewritten[at])
            at++;
        if (at > start)
            record_run(original, start, at, &last_end, record);
    }
}

bool is_rewritten(const ElfFile *elf)
{
    return elf_section(elf, ".hone.text") != NULL;
}

static bool undo_runs(Cursor *in, Buffer *original)
{
    for (uint64_t at = 0; cursor_left(in);) {
        uint64_t skip = cursor_uleb(in);
        uint64_t size = cursor_uleb(in);
        const uint8_t *bytes = cursor_take(in, size);
        if (!bytes || !range_fits(skip, size, original->count - at))
            return false;
        memcpy(original->items + at + skip, bytes, size);
        at += skip + size;
    }
    return true;
}

Error *recover_original(const ElfFile *elf, Buffer *original)
{
    if (!is_rewritten(elf))
        return bad_input(elf, "was not written by hone, so it is its own original");
    Cursor in = elf_section_bytes(elf, elf_section(elf, ORIGINAL_SECTION));
    if (cursor_uleb(&in) > ORIGINAL_VERSION)
        return bad_input(elf, "was written by a later hone; upgrade");
    uint64_t size = cursor_uleb(&in);
    const uint8_t *hash = cursor_take(&in, sizeof(Hash));
    if (hash && size <= elf->size) {
        buffer_bytes(original, elf->data, size);
        if (undo_runs(&in, original) &&
            memcmp(hash_bytes(original->items, size).bytes, hash, sizeof(Hash)) == 0)
            return NULL;
    }
    return bad_input(elf, "was stripped or edited after hone wrote it; use the original file");
}
