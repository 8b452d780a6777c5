#include "rewrite/job.h"

#include "rewrite/filter.h"
#include "rewrite/ir/flow.h"
#include "rewrite/restore.h"

#include <inttypes.h>
#include <sys/stat.h>

enum {
    MAX_ATTEMPTS = 4
};

typedef struct {
    Cfg cfg;
    Copy copy;
} Workspace;

typedef struct {
    Job *job;
    Transform *transform;
    void *context;
    Workspace *workspaces;
} Copying;

Error *attempt_until_valid(Attempt *attempt, void *context)
{
    Rejections rejections = {0};
    Error *error = NULL;
    size_t known = 0;
    int attempts = 0;
    do {
        error_destroy(error);
        known = rejections.count;
        error = attempt(context, &rejections);
    } while (error && rejections.count > known && ++attempts < MAX_ATTEMPTS);
    VEC_FREE(&rejections);
    return error;
}

static Error *prepare(Job *job, const RewriteOptions *options)
{
    const Program *program = job->program;
    const Cursor frames = program->frames.bytes;
    if (relocation_within(&program->relocations, frames.base, frames.base + frames.size))
        return bad_input(&program->elf, "its unwind table is relocated as it loads; relink it");
    job->output.program = program;
    job->output.no_debug_info = options->no_debug_info;
    job->debug_path = xformat("%s" DEBUG_FILE_SUFFIX, options->output ? options->output : "");
    job->output.debug_link = options->debug_link ? options->debug_link : path_name(job->debug_path);
    job->outcomes = xcalloc(program->functions.count, sizeof *job->outcomes);
    for (size_t i = 0; i < program->functions.count; i++)
        job->outcomes[i].is_wanted = true;
    apply_filter(&options->filter, program, job->outcomes);
    VEC_EACH (rejection, job->rejections) {
        const Function *function = program_function_starting(program, rejection->function);
        Outcome *outcome = function ? &job->outcomes[function - program->functions.items] : NULL;
        if (outcome && outcome->problem)
            outcome->skip = SKIP_REJECTED;
        if (outcome)
            outcome->problem = rejection->problem;
    }
    return NULL;
}

void job_respect_self_profiling(Job *job)
{
    for (size_t i = 0; job->program->profiles_itself && i < job->program->functions.count; i++)
        job->outcomes[i].skip = SKIP_PROFILES_ITSELF;
}

Error *job_open(Job *job, const RewriteOptions *options, Rejections *rejections)
{
    *job = (Job){.options = options,
                 .program = &job->input.program,
                 .file.fd = -1,
                 .debug_file.fd = -1,
                 .rejections = rejections};
    TRY(input_open(options->input, options->threads, &job->input));
    return prepare(job, options);
}

Error *job_load(Job *job, const RewriteOptions *options, Rejections *rejections,
                const uint8_t *data, size_t size)
{
    *job = (Job){.options = options,
                 .program = &job->input.program,
                 .file.fd = -1,
                 .debug_file.fd = -1,
                 .rejections = rejections};
    TRY(input_load(options->input, data, size, options->threads, &job->input));
    return prepare(job, options);
}

static void copy_function(void *context, size_t index, unsigned worker)
{
    const Copying *copying = context;
    Job *job = copying->job;
    Outcome *outcome = &job->outcomes[index];
    Workspace *own = &copying->workspaces[worker];
    if (!outcome->is_wanted || outcome->skip)
        return;
    if (!own->cfg.program)
        cfg_init(&own->cfg, job->program);
    outcome->skip = cfg_build(&own->cfg, &job->program->functions.items[index]);
    if (outcome->skip)
        return;
    copy_start(&own->copy, &own->cfg);
    copying->transform(copying->context, &own->copy, index, worker);
    copy_settle(&own->copy);
    if (own->copy.problem)
        *outcome = (Outcome){SKIP_REJECTED, .problem = own->copy.problem};
    else
        outcome->image = assemble(&own->copy, &job->assembly);
}

void job_copy_functions(Job *job, Transform *transform, void *context)
{
    unsigned workers = pool_size(job->options->threads);
    Copying copying = {job, transform, context, xcalloc(workers, sizeof(Workspace))};
    pool_run(workers, job->program->functions.count, copy_function, &copying);
    for (unsigned i = 0; i < workers; i++) {
        copy_deinit(&copying.workspaces[i].copy);
        cfg_deinit(&copying.workspaces[i].cfg);
    }
    free(copying.workspaces);
    for (size_t i = 0; i < job->program->functions.count; i++) {
        if (job->outcomes[i].image) {
            VEC_PUSH(&job->output.images, job->outcomes[i].image);
            VEC_PUSH(&job->output.placement, job->outcomes[i].image);
        }
    }
}

void job_drop_copies(Job *job, const bool *is_dropped, SkipReason reason)
{
    Output *output = &job->output;
    size_t kept = 0;
    for (size_t i = 0; i < output->images.count; i++) {
        Image *image = output->images.items[i];
        if (!is_dropped[i]) {
            output->images.items[kept] = output->placement.items[kept] = image;
            kept++;
            continue;
        }
        Outcome *outcome = &job->outcomes[image->function - job->program->functions.items];
        outcome->skip = reason;
        outcome->image = NULL;
        image_destroy(image);
    }
    output->images.count = output->placement.count = kept;
}

void job_explain_called(Job *job)
{
    Cfg cfg;
    cfg_init(&cfg, job->program);
    for (size_t i = 0; i < job->program->functions.count; i++) {
        Outcome *outcome = &job->outcomes[i];
        if ((outcome->calls || outcome->samples) && !outcome->is_wanted && !outcome->skip)
            outcome->skip = cfg_build(&cfg, &job->program->functions.items[i]);
    }
    cfg_deinit(&cfg);
}

static void report_rejections(const Job *job)
{
    for (size_t i = 0; job->options->progress && i < job->program->functions.count; i++) {
        const Outcome *outcome = &job->outcomes[i];
        if (outcome->problem)
            progress_note(job->options->progress,
                          "%s: the function at 0x%" PRIx64
                          " is %s, since its copy had %s; this is a bug in hone",
                          job->options->input, job->program->functions.items[i].address,
                          outcome->skip ? "left alone" : "only laid out", outcome->problem);
    }
}

Error *job_build(Job *job)
{
    TRY(build_output(&job->output));
    TRY(verify_output(&job->output, job->options->threads, job->rejections));
    report_rejections(job);
    return NULL;
}

static Error *write_program(NewFile *file, const Output *output)
{
    const Buffer *bytes = &output->file;
    size_t huge = output->code.start - output->bias;
    TRY(new_file_write(file, bytes->items, huge));
    TRY(new_file_write_at_once(file, bytes->items + huge, output->huge_bytes));
    huge += output->huge_bytes;
    return new_file_write(file, bytes->items + huge, bytes->count - huge);
}

Error *job_write(Job *job)
{
    const ElfFile *original = &job->program->elf;
    const Buffer *debug = &job->output.debug_file;
    mode_t mode = job->input.file.mode & ~(S_ISUID | S_ISGID);
    TRY(check_no_program_lost(job->options->output, original->data, original->size));
    TRY(new_file_open(job->options->output, FILE_PROGRAM, mode, &job->file));
    if (debug->count) {
        TRY(new_file_open(job->debug_path, FILE_PROGRAM, mode & 0666, &job->debug_file));
        TRY(new_file_write(&job->debug_file, debug->items, debug->count));
    }
    return write_program(&job->file, &job->output);
}

Error *job_commit(Job *job)
{
    if (job->debug_file.fd >= 0)
        TRY(new_file_commit(&job->debug_file));
    return new_file_commit(&job->file);
}

void job_close(Job *job)
{
    if (job->options) {
        new_file_close(&job->file);
        new_file_close(&job->debug_file);
    }
    free(job->debug_path);
    output_deinit(&job->output);
    VEC_EACH (image, &job->output.images)
        image_destroy(*image);
    VEC_FREE(&job->output.images);
    VEC_FREE(&job->output.placement);
    free(job->outcomes);
    input_close(&job->input);
}
