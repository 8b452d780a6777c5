// The input is a program with debug information. It is asked everything that the API can ask.
#include "api/error.h"
#include "target.h"

static void read_graph(const HoneModule *module, const HoneCfg *cfg)
{
    const HoneSource *source = NULL;
    const HoneLoop *loop;
    for (size_t i = 0; (loop = hone_cfg_loop(cfg, i)); i++)
        succeeded(hone_loop_source(loop, &source));
    const HoneBlock *block;
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++) {
        char text[16];
        hone_instruction_text(hone_block_instruction(block, 0), HONE_SYNTAX_ATT, text, sizeof text);
        succeeded(hone_source_at(module, hone_block_range(block).start, &source));
    }
}

static void read_module(const HoneModule *module)
{
    const HoneFunction *function;
    for (size_t i = 0; (function = hone_module_function(module, i)); i++) {
        const HoneSource *source = NULL;
        HoneCfg *cfg = NULL;
        if (i < 32)
            hone_function_named(module, hone_function_name(function), 0);
        hone_function_language(function);
        hone_function_caller(function, 0);
        succeeded(hone_function_source(function, &source));
        if (succeeded(hone_cfg_create(function, &cfg)))
            read_graph(module, cfg);
        hone_cfg_free(cfg);
    }
    const HoneUnit *unit;
    for (size_t i = 0; i < 8 && (unit = hone_module_unit(module, i)); i++) {
        HoneRange *ranges = NULL;
        size_t count = 0;
        succeeded(hone_find_line(module, hone_unit_path(unit), 26, &ranges, &count));
        free(ranges);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    HoneModule *module = NULL;
    if (succeeded(hone_module_open_memory("input", data, size, NULL, &module)))
        read_module(module);
    hone_module_close(module);
    return 0;
}
