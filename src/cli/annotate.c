#include "report/annotate/annotate.h"

#include "cli/options/sample.h"
#include "cli/results.h"

static const Option option_function = {
    .name = "function",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "a name, a glob or an address as 0x... (default: the costliest)",
};
static const Option option_source = {
    .name = "source",
    .help = "show only the source",
};
static const Option option_disasm = {
    .name = "disasm",
    .help = "show only the instructions and loops",
};
static const Option option_all = {
    .name = "all",
    .help = "also show long stretches that have no samples",
};

static Error *print_annotations(Call *call, const AnnotateOptions *options)
{
    Table table = {0};
    bool as_json = call_has(call, &option_json);
    Error *error =
        annotate(options, &call->console.progress, as_json ? &table : NULL, &call->console.out);
    if (!error && as_json)
        print_table(call, &table);
    table_deinit(&table);
    fit_to_terminal(call);
    return error;
}

static Error *run(Call *call)
{
    bool source = call_has(call, &option_source);
    bool disasm = call_has(call, &option_disasm);
    StringVec folders = {0};
    AnnotateOptions options = {.function = call_text(call, &option_function, NULL),
                               .style = {.has_source = source || !disasm,
                                         .has_instructions = disasm || !source,
                                         .is_whole = call_has(call, &option_all),
                                         .folders = &folders}};
    Error *error = read_sample_source(call, &options.source);
    if (!error)
        error = read_folders(call, &option_source_search, &folders);
    if (!error)
        error = print_annotations(call, &options);
    string_vec_free(&folders);
    string_vec_free(&options.source.binary_folders);
    return error;
}

const CommandSpec annotate_command = {
    .name = "annotate",
    .summary = "show a function's source and instructions, with their costs",
    .operands = "[FILE] --function FUNC",
    .most_operands = 1,
    .description = "Shows a function's source with the cost of each line, then its machine code "
                   "with the cost of each instruction and loop, as shares of all samples in FILE "
                   "(the last recording by default). The source needs debug information; the "
                   "machine code does not.",
    .example = "hone annotate --function parse_line\n"
               "hone annotate perf.data --function fn_1112d0 --disasm",
    .options =
        (const Option *const[]){&option_function, &option_source, &option_disasm, &option_all,
                                &option_source_search, SAMPLE_OPTIONS, &option_json, NULL},
    .run = run,
};
