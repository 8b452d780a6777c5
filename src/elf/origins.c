#include "elf/origins.h"

enum {
    VERSION = 1
};

void record_origins(const OriginRuns *runs, Hash original, Buffer *record)
{
    buffer_uleb(record, VERSION);
    buffer_bytes(record, original.bytes, sizeof original.bytes);
    OriginRun last = {0};
    VEC_EACH (run, runs) {
        uint64_t distance = run->address - last.address;
        uint64_t jump = run->origin - last.origin - distance;
        if (!jump && run->origin)
            continue;
        buffer_uleb(record, distance);
        buffer_sleb(record, (int64_t)jump);
        last = *run;
    }
}

bool read_origins(const ElfFile *elf, Hash original, OriginRuns *runs)
{
    Cursor in = elf_section_bytes(elf, elf_section(elf, ORIGINS_SECTION));
    const uint8_t *hash =
        cursor_uleb(&in) == VERSION ? cursor_take(&in, sizeof original.bytes) : NULL;
    if (!hash || memcmp(hash, original.bytes, sizeof original.bytes) != 0)
        return false;
    for (OriginRun run = {0}; cursor_left(&in) && !in.failed;) {
        uint64_t distance = cursor_uleb(&in);
        run.address += distance;
        run.origin += distance + (uint64_t)cursor_sleb(&in);
        VEC_PUSH(runs, run);
    }
    return !in.failed;
}

uint64_t find_origin(const OriginRuns *runs, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(runs, address + 1);
    const OriginRun *run = after ? &runs->items[after - 1] : NULL;
    return run && run->origin ? run->origin + (address - run->address) : 0;
}
