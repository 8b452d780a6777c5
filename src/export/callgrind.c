// Callgrind's format, with instructions executed by address and line. It wants the inclusive cost
// of each call, which counts alone cannot give. As in gprof, every call of a function is taken to
// cost the same; a call that closes a cycle costs nothing, so that nothing is counted twice.
#include "export/formats.h"
#include "export/lines.h"
#include "profile/calls.h"
#include "text/names.h"
#include "text/utf8.h"

#include <inttypes.h>

typedef struct {
    CallCounts calls;
    size_t calls_visited;
    double inclusive;
    double calls_in, recursive_calls_in;
    uint32_t finished;  // its place in postorder, from 1
    bool is_seen, is_named;
} Costs;

typedef struct {
    const Program *program;
    SourceLines lines;
    Cfg cfg;
    Costs *costs;  // by the program's function
    uint64_t total;
    Map named_files;
    Buffer *out;
} Writing;

static Costs *costs_of(const Writing *writing, const Function *function)
{
    return &writing->costs[function - writing->program->functions.items];
}

static bool analyse(Writing *writing, const FunctionCounts *counts)
{
    const Function *function = program_function_starting(writing->program, counts->address);
    return function && !cfg_build(&writing->cfg, function);
}

static void find_own_costs(Writing *writing, const FunctionCounts *counts)
{
    Costs *costs = costs_of(writing, writing->cfg.function);
    VEC_EACH (step, &writing->cfg.steps) {
        uint64_t count = counts_at(counts, step->insn.address);
        costs->inclusive += (double)count;
        writing->total = count_add(writing->total, count);
    }
    costs->calls_in = (double)counts->calls;
    list_calls(&writing->cfg, counts, &costs->calls);
}

static bool closes_cycle(const Costs *caller, const Costs *callee)
{
    return callee->finished >= caller->finished;
}

static double cost_of_call(const Writing *writing, const Costs *caller, const CallCount *call)
{
    const Costs *callee = call->callee ? costs_of(writing, call->callee) : NULL;
    if (!callee || closes_cycle(caller, callee))
        return 0;
    double count = (double)call->count;
    return callee->inclusive * count / MAX(callee->calls_in - callee->recursive_calls_in, count);
}

static void order_from(Writing *writing, uint32_t root, U32Vec *order)
{
    U32Vec path = {0};
    VEC_PUSH(&path, root);
    writing->costs[root].is_seen = true;
    while (path.count) {
        Costs *costs = &writing->costs[VEC_LAST(&path)];
        if (costs->calls_visited == costs->calls.count) {
            VEC_PUSH(order, VEC_POP(&path));
            costs->finished = (uint32_t)order->count;
            continue;
        }
        const CallCount *call = &costs->calls.items[costs->calls_visited++];
        Costs *callee = call->callee ? costs_of(writing, call->callee) : NULL;
        if (callee && !callee->is_seen)
            VEC_PUSH(&path, (uint32_t)(callee - writing->costs));
        else if (callee && !callee->finished)
            callee->recursive_calls_in += (double)call->count;
        if (callee)
            callee->is_seen = true;
    }
    VEC_FREE(&path);
}

// A cycle must be entered where the program entered it, so walks start from what nothing calls.
static void find_inclusive_costs(Writing *writing)
{
    size_t count = writing->program->functions.count;
    bool *is_called = xcalloc(count + 1, sizeof *is_called);
    for (size_t i = 0; i < count; i++)
        VEC_EACH (call, &writing->costs[i].calls)
            if (call->callee)
                is_called[call->callee - writing->program->functions.items] = true;
    U32Vec order = {0};
    for (int called = 0; called <= 1; called++)
        for (uint32_t i = 0; i < count; i++)
            if (is_called[i] == called && !writing->costs[i].is_seen)
                order_from(writing, i, &order);
    VEC_EACH (index, &order) {
        Costs *costs = &writing->costs[*index];
        VEC_EACH (call, &costs->calls)
            costs->inclusive += cost_of_call(writing, costs, call);
    }
    VEC_FREE(&order);
    free(is_called);
}

// A name is spelled out once, and has only its number afterwards. File 0 is the unknown one.
static void write_file(Writing *writing, const char *key, uint32_t file)
{
    buffer_format(writing->out, "%s=(%" PRIu32 ")", key, file + 1);
    if (!(*map_at(&writing->named_files, file))++) {
        VEC_PUSH(writing->out, ' ');
        write_without_controls(writing->out, file ? writing->lines.files.items[file - 1] : "???");
    }
    VEC_PUSH(writing->out, '\n');
}

static void write_name(Writing *writing, const char *key, const Function *function)
{
    Costs *costs = costs_of(writing, function);
    buffer_format(writing->out, "%s=(%td)", key, costs - writing->costs + 1);
    if (!costs->is_named) {
        char *name = display_name(function->symbol, function->address);
        VEC_PUSH(writing->out, ' ');
        write_without_controls(writing->out, name);
        free(name);
    }
    costs->is_named = true;
    VEC_PUSH(writing->out, '\n');
}

static void write_position(Buffer *out, uint64_t address, FileLine at)
{
    buffer_format(out, "0x%" PRIx64 " %" PRIu32, address, at.line);
}

static void write_call(Writing *writing, const Costs *caller, const CallCount *call)
{
    FileLine entry = line_of_entry(&writing->lines, call->callee->address);
    write_file(writing, "cfi", entry.file);
    write_name(writing, "cfn", call->callee);
    buffer_format(writing->out, "calls=%" PRIu64 " ", call->count);
    write_position(writing->out, call->callee->address, entry);
    VEC_PUSH(writing->out, '\n');
    write_position(writing->out, call->site, line_of_address(&writing->lines, call->site));
    buffer_format(writing->out, " %.0f\n", cost_of_call(writing, caller, call));
}

static void write_function(Writing *writing, const FunctionCounts *counts)
{
    const Function *function = writing->cfg.function;
    const Costs *costs = costs_of(writing, function);
    uint32_t file = line_of_entry(&writing->lines, function->address).file;
    VEC_PUSH(writing->out, '\n');
    write_file(writing, "fl", file);
    write_name(writing, "fn", function);
    size_t next_call = 0;
    VEC_EACH (step, &writing->cfg.steps) {
        uint64_t address = step->insn.address;
        uint64_t count = counts_at(counts, address);
        if (!count)
            continue;
        FileLine at = line_of_address(&writing->lines, address);
        if (at.line && at.file != file)
            write_file(writing, "fi", file = at.file);
        write_position(writing->out, address, at);
        buffer_format(writing->out, " %" PRIu64 "\n", count);
        for (; next_call < costs->calls.count && costs->calls.items[next_call].site == address;
             next_call++)
            if (costs->calls.items[next_call].callee)
                write_call(writing, costs, &costs->calls.items[next_call]);
    }
}

static void write_header(Writing *writing)
{
    Buffer *out = writing->out;
    buffer_format(out, "# callgrind format\nversion: 1\ncreator: hone " HONE_VERSION "\ncmd: ");
    write_without_controls(out, writing->program->elf.path);
    buffer_format(out, "\npositions: instr line\nevents: Ir\nsummary: %" PRIu64 "\n\nob=(1) ",
                  writing->total);
    write_without_controls(out, writing->program->elf.path);
    VEC_PUSH(out, '\n');
}

Error *export_callgrind(const Profile *profile, const Program *program, Buffer *out)
{
    Writing writing = {program, .out = out};
    source_lines_open(&program->elf, &writing.lines);
    writing.costs = xcalloc(program->functions.count + 1, sizeof *writing.costs);
    cfg_init(&writing.cfg, program);
    VEC_EACH (counts, &profile->functions)
        if (analyse(&writing, counts))
            find_own_costs(&writing, counts);
    find_inclusive_costs(&writing);
    write_header(&writing);
    VEC_EACH (counts, &profile->functions)
        if (analyse(&writing, counts))
            write_function(&writing, counts);
    for (size_t i = 0; i < program->functions.count; i++)
        VEC_FREE(&writing.costs[i].calls);
    free(writing.costs);
    map_deinit(&writing.named_files);
    cfg_deinit(&writing.cfg);
    source_lines_close(&writing.lines);
    return NULL;
}
