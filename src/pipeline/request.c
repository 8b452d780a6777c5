#include "pipeline/request.h"

#include "api/choose.h"
#include "base/pool.h"

#include <inttypes.h>

static Error *study_function(const HoneFunction *function, const StudyOptions *options,
                             Decoder *decoder, Studies *studies)
{
    HoneCfg *cfg = NULL;
    TRY(error_from_api(hone_cfg_create(function, &cfg)));
    const HoneLoop *loop = NULL;
    for (size_t i = 0; (loop = hone_cfg_loop(cfg, i)); i++)
        if (!hone_loop_child(loop, 0))
            VEC_PUSH(studies, study_loop(function, loop, options, decoder));
    hone_cfg_free(cfg);
    return NULL;
}

typedef struct {
    const HoneModule *module;
    const StudyOptions *options;
    Studies *by_function;
    size_t not_analysed;
    Decoder *decoders[POOL_MAX_WORKERS];
} Sweep;

static void sweep_function(void *context, size_t index, unsigned worker)
{
    Sweep *sweep = context;
    if (!sweep->decoders[worker])
        sweep->decoders[worker] = decoder_create();
    Error *error = study_function(hone_module_function(sweep->module, index), sweep->options,
                                  sweep->decoders[worker], &sweep->by_function[index]);
    if (error)
        __atomic_fetch_add(&sweep->not_analysed, 1, __ATOMIC_RELAXED);
    error_destroy(error);
}

static void study_module(const StudyOptions *options, PipelineResult *result)
{
    size_t count = hone_module_function_count(result->module);
    Sweep sweep = {result->module, options, .by_function = xcalloc(count, sizeof(Studies))};
    pool_run(pool_size(0), count, sweep_function, &sweep);
    result->not_analysed = sweep.not_analysed;
    for (size_t i = 0; i < count; i++) {
        VEC_APPEND(&result->studies, sweep.by_function[i].items, sweep.by_function[i].count);
        VEC_FREE(&sweep.by_function[i]);
    }
    for (size_t i = 0; i < COUNT_OF(sweep.decoders); i++)
        decoder_destroy(sweep.decoders[i]);
    free(sweep.by_function);
}

static Error *study_chosen_blocks(const PipelineRequest *request, const HoneFunction *function,
                                  Decoder *decoder, Studies *studies)
{
    HoneCfg *cfg = NULL;
    TRY(error_from_api(hone_cfg_create(function, &cfg)));
    Route route = {0};
    Error *error = NULL;
    VEC_EACH (address, &request->blocks) {
        VEC_PUSH(&route, hone_cfg_block_at(cfg, hone_file_address(*address)));
        if (!error && !VEC_LAST(&route))
            error =
                error_new("%s: no block of %s holds 0x%" PRIx64 "; `hone inspect --cfg` lists them",
                          request->path, hone_function_name(function), *address);
    }
    if (!error)
        VEC_PUSH(studies, study_blocks(function, &route, &request->options, decoder));
    VEC_FREE(&route);
    hone_cfg_free(cfg);
    return error;
}

Error *analyse_pipeline(const PipelineRequest *request, PipelineResult *result)
{
    *result = (PipelineResult){0};
    TRY(error_from_api(hone_module_open(request->path, &request->debug, &result->module)));
    TRY(check_analysable(result->module));
    const HoneFunction *function = NULL;
    if (request->function) {
        TRY(choose_function(result->module, request->function, &function));
    } else if (request->blocks.count) {
        HoneFileAddress first = hone_file_address(request->blocks.items[0]);
        TRY(error_from_api(hone_function_at(result->module, first, &function)));
    } else {
        study_module(&request->options, result);
        return NULL;
    }
    Decoder *decoder = decoder_create();
    Error *error = request->blocks.count
                       ? study_chosen_blocks(request, function, decoder, &result->studies)
                       : study_function(function, &request->options, decoder, &result->studies);
    decoder_destroy(decoder);
    return error;
}

void pipeline_result_deinit(PipelineResult *result)
{
    VEC_EACH (study, &result->studies)
        study_deinit(study);
    VEC_FREE(&result->studies);
    hone_module_close(result->module);
    result->module = NULL;
}
