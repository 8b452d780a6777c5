// A function's instructions, with their source; and its calls.
#include "api/error.h"
#include "base/map.h"
#include "inspect/inspection.h"
#include "inspect/sources.h"
#include "os/file.h"
#include "text/names.h"

#include <inttypes.h>
#include <math.h>

enum {
    TEXT_BYTES = 256,
    COUNT_WIDTH = 14,
};

// The caller frees it. NULL for a call through a pointer.
static char *callee_name(const HoneCall *call)
{
    if (call->callee)
        return xstrdup(hone_function_name(call->callee));
    return call->import ? display_name(call->import, 0) : NULL;
}

static const HoneCall *call_at(const HoneCfg *cfg, uint64_t site)
{
    size_t after = 0;
    for (size_t step = (size_t)1 << 31; step > 0; step /= 2) {
        const HoneCall *call = hone_cfg_call(cfg, after + step - 1);
        after += call && call->site.value <= site ? step : 0;
    }
    const HoneCall *call = after ? hone_cfg_call(cfg, after - 1) : NULL;
    return call && call->site.value == site ? call : NULL;
}

void write_instruction(Buffer *out, const HoneCfg *cfg, const HoneInstruction *instruction,
                       HoneSyntax syntax)
{
    char text[TEXT_BYTES];
    hone_instruction_text(instruction, syntax, text, sizeof text);
    buffer_format(out, "%s", text);
    const HoneCall *call = call_at(cfg, instruction->address.value);
    char *name = call ? callee_name(call) : NULL;
    if (name) {
        buffer_format(out, "  <");
        write_printable(out, name);
        buffer_format(out, ">");
    } else if (instruction->target.value &&
               (instruction->flow == HONE_FLOW_NEXT || instruction->is_indirect)) {
        buffer_format(out, "  # 0x%" PRIx64, instruction->target.value);
    }
    free(name);
}

typedef struct {
    Buffer *out;
    const HoneCfg *cfg;
    const Profile *profile;
    const FunctionCounts *counts;
    const StringVec *folders;
    StringVec *warnings;
    VEC(SourceText) texts;
    Map texts_by_file;  // to 1 more than an index
    const HoneSource *last;
} Disassembly;

static const SourceText *source_of(Disassembly *listing, const HoneSource *place)
{
    const char *program = hone_module_path(hone_function_module(hone_cfg_function(listing->cfg)));
    uint32_t known =
        VEC_INTERN(&listing->texts, &listing->texts_by_file, (uintptr_t)place->file,
                   source_text_read(listing->folders, place->file, program, listing->warnings));
    return &listing->texts.items[known];
}

static void write_source(Disassembly *listing, const HoneSource *place)
{
    const HoneSource *last = listing->last;
    if (!place || (last && last->line == place->line && last->file == place->file &&
                   last->inlined_into == place->inlined_into))
        return;
    listing->last = place;
    Buffer *out = listing->out;
    buffer_format(out, "  %s", place->line ? "" : "(no line)\n");
    if (!place->line)
        return;
    // A file's whole path is given when it first appears.
    bool is_new = !map_find(&listing->texts_by_file, (uintptr_t)place->file);
    write_place(out,
                &(HoneSource){is_new ? place->file : path_name(place->file), .line = place->line},
                false);
    const HoneSource *call = place;
    while (call->inlined_into)
        call = call->inlined_into;
    if (call != place)
        buffer_format(out, " (inlined at line %" PRIu32 ")", call->line);
    const SourceText *source = source_of(listing, place);
    const char *text = source_text_line(source, place->line);
    if (text && text[0]) {
        buffer_format(out, "  %s", source->is_edited ? EDITED_MARK " " : "");
        char *plain = without_tabs(text);
        write_printable(out, plain);
        free(plain);
    }
    VEC_PUSH(out, '\n');
}

static void write_loop_heading(Disassembly *listing, const HoneBlock *block)
{
    const HoneLoop *loop = hone_block_loop(block);
    size_t i = 0;
    while (loop && hone_loop_entry(loop, i) && hone_loop_entry(loop, i) != block)
        i++;
    if (!loop || !hone_loop_entry(loop, i))
        return;
    Buffer *out = listing->out;
    buffer_format(out, "%s, depth %u", hone_loop_entry(loop, 1) ? "irreducible loop" : "loop",
                  hone_loop_depth(loop));
    const HoneSource *place = NULL;
    if (succeeded(hone_loop_source(loop, &place)))
        buffer_format(out, ", line %" PRIu32, place->line);
    double trips = counts_of_loop(listing->counts, loop).trips;
    if (isfinite(trips))
        buffer_format(out, ", %.1f trips on average", trips);
    buffer_format(out, ":\n");
}

static void write_block(Disassembly *listing, const HoneBlock *block, HoneSyntax syntax)
{
    Buffer *out = listing->out;
    Buffer count = {0};
    if (listing->profile)
        write_count(&count, count_of_block(listing->counts, block));
    buffer_string(&count, "");
    VEC_PUSH(out, '\n');
    write_loop_heading(listing, block);
    listing->last = NULL;
    const HoneInstruction *instruction;
    for (size_t i = 0; (instruction = hone_block_instruction(block, i)); i++) {
        write_source(listing, place_at(listing->cfg, instruction->address));
        buffer_format(out, "%*s  0x%" PRIx64 "  ", listing->profile ? COUNT_WIDTH : 4,
                      (char *)count.items, instruction->address.value);
        write_instruction(out, listing->cfg, instruction, syntax);
        VEC_PUSH(out, '\n');
    }
    VEC_FREE(&count);
}

void write_disassembly(Buffer *out, const HoneCfg *cfg, const Profile *profile, HoneSyntax syntax,
                       const StringVec *folders, StringVec *warnings)
{
    const HoneFunction *function = hone_cfg_function(cfg);
    Disassembly listing = {
        out, cfg, profile, counts_of_function(profile, function), .folders = folders, warnings};
    write_printable(out, hone_function_name(function));
    buffer_format(out, ", entered at 0x%" PRIx64 "\n", hone_function_address(function).value);
    for (size_t i = 0; i < hone_cfg_block_count(cfg); i++)
        write_block(&listing, hone_cfg_block(cfg, i), syntax);
    VEC_EACH (text, &listing.texts)
        source_text_deinit(text);
    VEC_FREE(&listing.texts);
    map_deinit(&listing.texts_by_file);
}

static void put_instruction(Table *table, const HoneCfg *cfg, const HoneInstruction *instruction,
                            HoneSyntax syntax)
{
    char text[TEXT_BYTES];
    hone_instruction_text(instruction, syntax, text, sizeof text);
    Buffer bytes = {0};
    for (size_t i = 0; i < instruction->size; i++)
        buffer_format(&bytes, "%02x", instruction->bytes[i]);
    const HoneCall *call = call_at(cfg, instruction->address.value);
    char *callee = call ? callee_name(call) : NULL;
    const HoneSource *place = place_at(cfg, instruction->address);
    table_put(table, "address", NULL, CELL_ADDRESS, (Cell){.number = instruction->address.value});
    table_put_text(table, "bytes", NULL, buffer_text(&bytes));
    table_put_text(table, "text", NULL, text);
    table_put_text(table, "callee", NULL, callee);
    table_put_text(table, "file", NULL, place ? place->file : NULL);
    table_put_count(table, "line", NULL, place ? place->line : NO_NUMBER);
    table_put_text(table, "function", NULL, place ? place->function : NULL);
    free(callee);
    VEC_FREE(&bytes);
}

Table disassembly_table(const HoneCfg *cfg, const Profile *profile, HoneSyntax syntax)
{
    const FunctionCounts *counts = counts_of_function(profile, hone_cfg_function(cfg));
    Table table = {0};
    const HoneBlock *block;
    const HoneInstruction *instruction;
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++) {
        for (size_t j = 0; (instruction = hone_block_instruction(block, j)); j++) {
            put_instruction(&table, cfg, instruction, syntax);
            table_put(&table, "block", NULL, CELL_ADDRESS,
                      (Cell){.number = hone_block_range(block).start.value});
            if (profile)
                table_put(&table, "count", NULL, CELL_COUNT,
                          (Cell){.number = count_of_block(counts, block)});
            table_end_row(&table);
        }
    }
    return table;
}

static void put_call(Table *table, const HoneCfg *cfg, const HoneCall *call, bool is_inward,
                     const Profile *profile)
{
    const FunctionCounts *counts = counts_of_function(profile, call->caller);
    const HoneSource *place = place_at(cfg, call->site);
    char *name = is_inward ? xstrdup(hone_function_name(call->caller)) : callee_name(call);
    table_put_text(table, "role", "role", is_inward ? "caller" : "callee");
    table_put(table, "site", "site", CELL_ADDRESS, (Cell){.number = call->site.value});
    table_put(table, "tail_call", "tail", CELL_FLAG, (Cell){.number = call->is_tail_call});
    if (profile)
        table_put(table, "count", "count", CELL_COUNT,
                  (Cell){.number = counts ? counts_at(counts, call->site.value) : 0});
    table_put_text(table, "file", NULL, place ? place->file : NULL);
    table_put_count(table, "line", "line", place ? place->line : NO_NUMBER);
    table_put_text(table, "name", NULL, name);
    table_put_text(table, NULL, "name", name ? name : "(through a pointer)");
    table_end_row(table);
    free(name);
}

Table call_table(const HoneCfg *cfg, const Profile *profile)
{
    Table table = {0};
    const HoneCall *call;
    for (size_t i = 0; (call = hone_function_caller(hone_cfg_function(cfg), i)); i++)
        put_call(&table, cfg, call, true, profile);
    for (size_t i = 0; (call = hone_cfg_call(cfg, i)); i++)
        put_call(&table, cfg, call, false, profile);
    return table;
}
