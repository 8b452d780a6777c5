#include "pipeline/study.h"

#include "api/error.h"
#include "arch/listing.h"

static void analyse(const Route *route, const StudyOptions *options, Decoder *decoder, Study *study)
{
    VEC_EACH (block, route)
        VEC_PUSH(&study->blocks, hone_block_range(*block).start.value);
    study->failure = analyse_route(options->core, decoder, route, options->timeline_iterations,
                                   &study->analysis);
    VEC_EACH (cost, &study->analysis.insns) {
        char text[MAX_INSN_TEXT];
        format_instruction(cost->insn.bytes, cost->insn.form.size, cost->insn.address,
                           options->intel_syntax, text);
        VEC_PUSH(&study->texts, xstrdup(text));
    }
}

Study study_loop(const HoneFunction *function, const HoneLoop *loop, const StudyOptions *options,
                 Decoder *decoder)
{
    Study study = {hone_function_name(function),
                   .address = hone_block_range(hone_loop_entry(loop, 0)).start.value};
    succeeded(hone_loop_source(loop, &study.source));
    while (hone_loop_block(loop, HONE_WITH_SUBLOOPS, study.loop_blocks))
        study.loop_blocks++;
    Route route = route_around(loop, options->is_rare);
    analyse(&route, options, decoder, &study);
    VEC_FREE(&route);
    return study;
}

Study study_blocks(const HoneFunction *function, const Route *blocks, const StudyOptions *options,
                   Decoder *decoder)
{
    HoneFileAddress start = hone_block_range(blocks->items[0]).start;
    Study study = {hone_function_name(function), .address = start.value};
    succeeded(hone_source_at(hone_function_module(function), start, &study.source));
    analyse(blocks, options, decoder, &study);
    return study;
}

void study_deinit(Study *study)
{
    VEC_FREE(&study->blocks);
    error_destroy(study->failure);
    analysis_deinit(&study->analysis);
    string_vec_free(&study->texts);
}
