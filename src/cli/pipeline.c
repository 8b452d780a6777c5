#include "pipeline/request.h"

#include "cli/options/debug.h"
#include "pipeline/output/output.h"
#include "text/matcher.h"

static const Option option_core = {
    .name = "cpu",
    .kind = VALUE_TEXT,
    .value = "NAME",
    .help = "model this CPU (default: this machine's)",
};
static const Option option_block = {
    .name = "block",
    .kind = VALUE_TEXT,
    .value = "ADDRESS",
    .help = "analyse the block that holds this address; several make one iteration, in order",
    .repeats = true,
};
static const Option option_timeline = {
    .name = "timeline",
    .help = "show what each instruction does in each cycle",
};
static const Option option_iterations = {
    .name = "iterations",
    .kind = VALUE_NUMBER,
    .value = "N",
    .help = "show a timeline of this many iterations (default: 3)",
    .least = 1,
    .most = MAX_TIMELINE_ITERATIONS,
};

static Error *read_blocks(Call *call, U64Vec *blocks)
{
    VEC_EACH (setting, &call->settings) {
        HoneFileAddress address;
        if (setting->option != &option_block)
            continue;
        if (!parse_hex(setting->text, &address.value))
            return usage_error(call, "--block %s: is not an address in hex", setting->text);
        VEC_PUSH(blocks, address.value);
    }
    return NULL;
}

static bool is_whole_file(const PipelineRequest *request)
{
    return !request->function && !request->blocks.count;
}

static Error *read_request(Call *call, PipelineRequest *request)
{
    request->path = call->operands.items[0];
    request->function = call->operands.count > 1 ? call->operands.items[1] : NULL;
    request->options.intel_syntax = call_has(call, &option_intel);
    request->debug = read_debug_options(call);
    TRY(read_blocks(call, &request->blocks));
    if (call_has(call, &option_timeline) || call_has(call, &option_iterations) ||
        (call_has(call, &option_json) && !is_whole_file(request)))
        request->options.timeline_iterations =
            (uint32_t)call_number(call, &option_iterations, DEFAULT_TIMELINE_ITERATIONS);
    return error_prefix(find_core(call_text(call, &option_core, NULL), &request->options.core),
                        "--cpu");
}

static void write_text(Buffer *out, const PipelineRequest *request, const Studies *studies)
{
    bool brief = is_whole_file(request) && !request->options.timeline_iterations;
    if (!studies->count) {
        buffer_format(out, "There are no loops; --block analyses a block.\n");
    } else if (brief || studies->count > 1) {
        buffer_format(out, "Innermost loops, on %s:\n", request->options.core->name);
        write_pipeline_summary(out, studies);
    }
    for (size_t i = 0; !brief && i < studies->count; i++) {
        buffer_fill(out, '\n', out->count ? 2 : 0);
        write_pipeline_study(out, &studies->items[i]);
    }
}

static Error *run(Call *call)
{
    PipelineRequest request = {0};
    PipelineResult result = {0};
    Error *error = read_request(call, &request);
    if (!error) {
        progress_step(&call->console.progress, "reading %s", request.path);
        error = analyse_pipeline(&request, &result);
        if (result.not_analysed)
            progress_note(&call->console.progress,
                          "functions left out, as data or as too large: %zu", result.not_analysed);
    }
    if (!error && call_has(call, &option_json))
        write_pipeline_json(&call->console.out, request.options.core, &result.studies);
    else if (!error)
        write_text(&call->console.out, &request, &result.studies);
    pipeline_result_deinit(&result);
    VEC_FREE(&request.blocks);
    return error;
}

const CommandSpec pipeline_command = {
    .name = "pipeline",
    .summary = "predict the cycles per iteration of loops, and say what limits them",
    .operands = "FILE [FUNC]",
    .least_operands = 1,
    .most_operands = 2,
    .description = "Runs each innermost loop of FUNC through a model of a CPU, without running the "
                   "program. FUNC is a name or an address; without it, every loop of the file gets "
                   "one line. The model takes all data to be in the first-level cache, and all "
                   "branches to be predicted.",
    .example = "hone pipeline ./solver dot_product --cpu skylake --timeline",
    .options =
        (const Option *const[]){&option_core, &option_block, &option_timeline, &option_iterations,
                                &option_intel, &option_debug_file, &option_debug_folder,
                                &option_debuginfod, &option_json, NULL},
    .run = run,
};
