#include "api/cfg.h"
#include "api/sources.h"

HoneError *hone_loop_source(const HoneLoop *loop, const HoneSource **source)
{
    const HoneBlock *latch = loop->back_edges.items[0]->from;
    return hone_source_at(loop->cfg->function->module,
                          hone_block_instruction(latch, latch->instruction_count - 1)->address, source);
}
