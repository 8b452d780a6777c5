// An lcov tracefile. Within one function a line counts as often as its busiest statement; the
// functions that it was inlined into add up. Functions that cannot be counted are left out, since
// nothing is known of them.
#include "export/formats.h"
#include "export/lines.h"
#include "program/cfg.h"
#include "text/utf8.h"

#include <inttypes.h>

// In the order in which a file's record lists them.
typedef enum {
    FACT_FUNCTION,
    FACT_BRANCH,
    FACT_LINE
} FactKind;

typedef struct {
    uint32_t file, line;
    FactKind kind;
    uint64_t address;  // of a branch, or of a function with no name
    const char *name;
    uint64_t count, taken;
} Fact;

typedef VEC(Fact) Facts;

static ORDER(compare_facts, Fact, RISING(file), RISING(kind), RISING(line), RISING(address),
             strcmp(a->name ? a->name : "", b->name ? b->name : ""));

static void combine(Facts *facts, bool adds)
{
    VEC_SORT(facts, compare_facts);
    size_t kept = 0;
    VEC_EACH (fact, facts) {
        Fact *last = kept ? &facts->items[kept - 1] : NULL;
        if (last && compare_facts(last, fact) == 0)
            last->count =
                adds ? count_add(last->count, fact->count) : MAX(last->count, fact->count);
        else
            facts->items[kept++] = *fact;
    }
    facts->count = kept;
}

static void add_block(SourceLines *lines, const Cfg *cfg, const Block *block,
                      const FunctionCounts *counts, Facts *facts)
{
    const Insn *last = &cfg_last_step(cfg, block)->insn;
    uint64_t count = counts_at(counts, block->address);
    SourceUnit *unit = source_unit_at(&lines->map, block->address);
    LineRows rows = unit_rows_within(unit, block->address, insn_end(last));
    VEC_EACH (row, &rows) {
        FileLine at = line_of_row(lines, unit, row);
        if (at.line && row->flags & LINE_STATEMENT)
            VEC_PUSH(facts, {at.file, at.line, FACT_LINE, .count = count});
    }
    FileLine at = line_of_address(lines, last->address);
    if (block->taken == NONE || !at.line)
        return;
    uint64_t taken = MIN(counts_edge(counts, block->address, last->target), count);
    VEC_PUSH(facts, {at.file, at.line, FACT_BRANCH, last->address, .count = count, taken});
    VEC_PUSH(facts, {at.file, at.line, FACT_LINE, .count = count});
}

static void add_function(SourceLines *lines, const Cfg *cfg, const FunctionCounts *counts,
                         Facts *all)
{
    const Function *function = cfg->function;
    Facts facts = {0};
    FileLine entry = line_of_entry(lines, function->address);
    if (entry.line) {
        VEC_PUSH(&facts,
                 {entry.file, entry.line, FACT_FUNCTION, function->symbol ? 0 : function->address,
                  function->symbol, .count = counts->calls});
        VEC_PUSH(&facts, {entry.file, entry.line, FACT_LINE, .count = counts->calls});
    }
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        if (cfg->blocks.items[i].reached)
            add_block(lines, cfg, &cfg->blocks.items[i], counts, &facts);
    combine(&facts, false);
    VEC_APPEND(all, facts.items, facts.count);
    VEC_FREE(&facts);
}

static void write_function_field(const char *key, uint64_t number, const Fact *fact, Buffer *out)
{
    buffer_format(out, "%s:%" PRIu64 ",", key, number);
    if (fact->name)
        write_without_controls(out, fact->name);
    else
        buffer_format(out, "fn_%" PRIx64, fact->address);
    VEC_PUSH(out, '\n');
}

static void write_functions(const Facts *facts, Buffer *out)
{
    size_t hit = 0;
    VEC_EACH (fact, facts)
        write_function_field("FN", fact->line, fact, out);
    VEC_EACH (fact, facts) {
        write_function_field("FNDA", fact->count, fact, out);
        hit += fact->count > 0;
    }
    buffer_format(out, "FNF:%zu\nFNH:%zu\n", facts->count, hit);
}

static void write_branches(const Facts *facts, Buffer *out)
{
    size_t hit = 0;
    unsigned on_line = 0;
    VEC_EACH (fact, facts) {
        on_line = fact > facts->items && fact[-1].line == fact->line ? on_line + 1 : 0;
        const uint64_t ways[] = {fact->count - fact->taken, fact->taken};
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            buffer_format(out, "BRDA:%" PRIu32 ",%u,%zu,", fact->line, on_line, way);
            if (fact->count)
                buffer_format(out, "%" PRIu64 "\n", ways[way]);
            else
                buffer_format(out, "-\n");
            hit += ways[way] > 0;
        }
    }
    buffer_format(out, "BRF:%zu\nBRH:%zu\n", 2 * facts->count, hit);
}

static void write_lines(const Facts *facts, Buffer *out)
{
    size_t hit = 0;
    VEC_EACH (fact, facts) {
        buffer_format(out, "DA:%" PRIu32 ",%" PRIu64 "\n", fact->line, fact->count);
        hit += fact->count > 0;
    }
    buffer_format(out, "LF:%zu\nLH:%zu\n", facts->count, hit);
}

// The facts of one file and kind that start at `at`, as a view.
static Facts take_run(const Facts *facts, size_t *at, uint32_t file, FactKind kind)
{
    size_t first = *at;
    while (*at < facts->count && facts->items[*at].file == file && facts->items[*at].kind == kind)
        ++*at;
    return (Facts){facts->items + first, *at - first, 0};
}

static void write_files(const SourceLines *lines, const Facts *facts, Buffer *out)
{
    static void (*const writers[])(const Facts *, Buffer *) = {write_functions, write_branches,
                                                               write_lines};
    for (size_t at = 0; at < facts->count;) {
        uint32_t file = facts->items[at].file;
        buffer_format(out, "TN:\nSF:");
        write_without_controls(out, lines->files.items[file - 1]);
        VEC_PUSH(out, '\n');
        for (FactKind kind = FACT_FUNCTION; kind <= FACT_LINE; kind++) {
            Facts run = take_run(facts, &at, file, kind);
            writers[kind](&run, out);
        }
        buffer_format(out, "end_of_record\n");
    }
}

Error *export_lcov(const Profile *profile, const Program *program, Buffer *out)
{
    static const FunctionCounts never_ran;
    SourceLines lines;
    source_lines_open(&program->elf, &lines);
    Facts facts = {0};
    Cfg cfg;
    cfg_init(&cfg, program);
    VEC_EACH (function, &program->functions) {
        const FunctionCounts *counts = profile_function(profile, function->address);
        if (source_unit_at(&lines.map, function->address) && !cfg_build(&cfg, function))
            add_function(&lines, &cfg, counts ? counts : &never_ran, &facts);
    }
    combine(&facts, true);
    write_files(&lines, &facts, out);
    Error *error =
        facts.count ? NULL
                    : bad_input(&program->elf,
                                "has no source lines; build it with -g, or install its debug file");
    cfg_deinit(&cfg);
    VEC_FREE(&facts);
    source_lines_close(&lines);
    return error;
}
