// What the API tells of a graph, its blocks and its instructions.
#include "api/cfg.h"

#include "arch/listing.h"

#include <stdio.h>

const HoneFunction *hone_cfg_function(const HoneCfg *cfg)
{
    return cfg->function;
}

bool hone_cfg_is_complete(const HoneCfg *cfg)
{
    return cfg->is_complete;
}

size_t hone_cfg_block_count(const HoneCfg *cfg)
{
    return cfg->blocks.count;
}

const HoneBlock *hone_cfg_block(const HoneCfg *cfg, size_t index)
{
    return ADDRESS_OR_NULL(&cfg->blocks, index);
}

const HoneBlock *hone_cfg_block_at(const HoneCfg *cfg, HoneFileAddress address)
{
    size_t after = VEC_LOWER_BOUND(&cfg->blocks, address.value + 1);
    const HoneBlock *block = after ? &cfg->blocks.items[after - 1] : NULL;
    return block && address.value < hone_block_range(block).end.value ? block : NULL;
}

const HoneCall *hone_cfg_call(const HoneCfg *cfg, size_t index)
{
    return ADDRESS_OR_NULL(&cfg->calls, index);
}

size_t hone_block_index(const HoneBlock *block)
{
    return (size_t)(block - block->cfg->blocks.items);
}

HoneRange hone_block_range(const HoneBlock *block)
{
    const HoneInstruction *last =
        &block->cfg->instructions.items[block->first_instruction + block->instruction_count - 1];
    return (HoneRange){{block->address}, {last->address.value + last->size}};
}

const HoneInstruction *hone_block_instruction(const HoneBlock *block, size_t index)
{
    return index < block->instruction_count
               ? &block->cfg->instructions.items[block->first_instruction + index]
               : NULL;
}

const HoneEdge *hone_block_successor(const HoneBlock *block, size_t index)
{
    return index < block->successor_count ? &block->cfg->edges.items[block->first_successor + index]
                                          : NULL;
}

const HoneEdge *hone_block_predecessor(const HoneBlock *block, size_t index)
{
    return index < block->predecessor_count
               ? block->cfg->edges_by_target.items[block->first_predecessor + index]
               : NULL;
}

size_t hone_instruction_text(const HoneInstruction *instruction, HoneSyntax syntax, char *text,
                             size_t size)
{
    char whole[MAX_INSN_TEXT];
    format_instruction(instruction->bytes, instruction->size, instruction->address.value,
                       syntax == HONE_SYNTAX_INTEL, whole);
    return (size_t)snprintf(text, size, "%s", whole);
}
