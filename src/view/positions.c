// Places in the source, which several parts of a run refer to.
#include "view/run.h"

void write_position(Run *run, uint32_t file, uint32_t line, bool has_keys)
{
    json_index(&run->page->runs, has_keys ? "file" : NULL, file);
    json_count(&run->page->runs, has_keys ? "line" : NULL, line);
    if (file != NONE && line)
        VEC_PUSH(&run->lines, (uint64_t)file << 32 | line);
}

void write_loop(Run *run, const CodeLoop *loop)
{
    Buffer *out = &run->page->runs;
    json_open(out, NULL, '{');
    json_address(out, "address", loop->address);
    json_index(out, "routine", loop->routine);
    json_index(out, "owner", loop->owner);
    json_index(out, "parent", loop->parent);
    json_count(out, "depth", loop->depth);
    write_position(run, loop->file, loop->line, true);
    json_close(out, '}');
}
