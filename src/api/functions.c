// Functions by address, and the calls between them.
#include "api/module.h"
#include "base/pool.h"

#include <inttypes.h>

size_t hone_module_function_count(const HoneModule *module)
{
    return module_outline(module)->program.functions.count;
}

const HoneFunction *hone_module_function(const HoneModule *module, size_t index)
{
    return index < hone_module_function_count(module) ? &module->functions[index] : NULL;
}

HoneError *hone_function_at(const HoneModule *module, HoneFileAddress address,
                            const HoneFunction **function)
{
    const Program *program = &module_outline(module)->program;
    *function = function_outside(module, program_function_at(program, address.value));
    if (*function)
        return NULL;
    API_TRY(check_address(module, address));
    return api_error(HONE_NO_FUNCTION, "%s: 0x%" PRIx64 " is %s", module->path, address.value,
                     program_code_at(program, address.value) ? "between functions" : "not code");
}

const HoneModule *hone_function_module(const HoneFunction *function)
{
    return function->module;
}

size_t hone_function_index(const HoneFunction *function)
{
    return (size_t)(function - function->module->functions);
}

const char *hone_function_symbol(const HoneFunction *function)
{
    return hone_function_is_stub(function) ? NULL : function_inside(function)->symbol;
}

HoneFileAddress hone_function_address(const HoneFunction *function)
{
    return hone_file_address(function_inside(function)->address);
}

const HoneRange *hone_function_range(const HoneFunction *function, size_t index)
{
    const Program *program = &function->module->outline.program;
    EACH_PART (part, program, function_inside(function))
        if (index-- == 0)
            return &function->module->ranges[part - program->parts.items];
    return NULL;
}

bool hone_function_is_stub(const HoneFunction *function)
{
    return function_is_stub(&function->module->outline.program, function_inside(function));
}

bool describe_call(const HoneFunction *caller, const Insn *insn, HoneCall *call)
{
    Outline *outline = &caller->module->outline;
    const Program *program = &outline->program;
    bool is_tail_call = insn_is_direct_jump(insn)
                            ? program_function_at(program, insn->target) != function_inside(caller)
                            : insn->form.flow == FLOW_JUMP_INDIRECT && insn->target;
    if (!is_tail_call && !insn_is_call(insn))
        return false;
    *call = (HoneCall){{insn->address},
                       caller,
                       function_outside(caller->module, outline_callee(outline, insn)),
                       program_import_name(program, insn),
                       is_tail_call};
    return true;
}

typedef struct {
    const HoneModule *module;
    Decoder *decoders[POOL_MAX_WORKERS];
    HoneCalls found[POOL_MAX_WORKERS];
} CallSearch;

static void find_calls_of(void *context, size_t index, unsigned worker)
{
    CallSearch *search = context;
    const Program *program = &search->module->outline.program;
    const HoneFunction *caller = &search->module->functions[index];
    if (hone_function_is_stub(caller))
        return;
    if (!search->decoders[worker])
        search->decoders[worker] = decoder_create();
    EACH_PART (part, program, function_inside(caller)) {
        Cursor code = part_bytes(program, part);
        HoneCall call;
        for (Insn insn; next_instruction(search->decoders[worker], &code, &insn);)
            if (insn.form.flow >= FLOW_CALL && describe_call(caller, &insn, &call) && call.callee)
                VEC_PUSH(&search->found[worker], call);
    }
}

static ORDER(compare_calls, HoneCall, RISING(callee), RISING(site.value));

static void find_all_calls(HoneModule *module)
{
    CallSearch search = {.module = module};
    pool_run(pool_size(0), hone_module_function_count(module), find_calls_of, &search);
    for (size_t i = 0; i < POOL_MAX_WORKERS; i++) {
        VEC_APPEND(&module->callers, search.found[i].items, search.found[i].count);
        VEC_FREE(&search.found[i]);
        decoder_destroy(search.decoders[i]);
    }
    VEC_SORT(&module->callers, compare_calls);
}

const HoneCall *hone_function_caller(const HoneFunction *function, size_t index)
{
    HoneModule *module = function->module;
    if (once_begin(&module->callers_once)) {
        find_all_calls(module);
        once_end(&module->callers_once);
    }
    const HoneCalls *calls = &module->callers;
    size_t first = 0;
    for (size_t end = calls->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (calls->items[middle].callee < function)
            first = middle + 1;
        else
            end = middle;
    }
    bool exists = index < calls->count - first && calls->items[first + index].callee == function;
    return exists ? &calls->items[first + index] : NULL;
}
