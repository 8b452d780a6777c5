#include "rewrite/job.h"
#include "rewrite/passes/passes.h"

typedef struct {
    Buffer plan;
    uint32_t counters, sites;
} Planned;

typedef struct {
    const InstrumentOptions *options;
    Job job;
    Sharding sharding;
    FunctionPlan plans[POOL_MAX_WORKERS];
    Planned *planned;  // by function
    Buffer plan;
    Counting counting;
    char *profile_path;
} Instrumenting;

static void add_probes(void *context, Copy *copy, size_t index, unsigned worker)
{
    Instrumenting *run = context;
    FunctionPlan *plan = &run->plans[worker];
    if (run->sharding.is_exact && cfg_unshare_tables(copy->cfg))
        copy_start(copy, copy->cfg);
    add_counters(copy, run->sharding, plan);
    sample_targets(copy, run->sharding, plan);
    if (run->sharding.by_process)
        watch_forks(copy);
    start_on_entry(copy);
    lower_dispatch(copy);
    fold_jumps(copy);
    keep_block_order(copy);

    Planned *planned = &run->planned[index];
    plan_encode_function(&planned->plan, plan);
    planned->counters = plan->counter_count;
    planned->sites = (uint32_t)plan->sites.count;
}

static void number_counters(Instrumenting *run)
{
    const Program *program = run->job.program;
    ProfileHeader *header = &run->counting.header;
    char *binary_path = path_absolute(run->options->rewrite.input);
    plan_encode_start(&run->plan, binary_path, elf_segment(&program->elf, PT_LOAD)->p_vaddr);
    free(binary_path);
    VEC_EACH (image, &run->job.output.images) {
        Planned *planned = &run->planned[(*image)->function - program->functions.items];
        (*image)->first_counter = header->counter_count;
        (*image)->first_site = header->site_count;
        header->counter_count += planned->counters;
        header->site_count += planned->sites;
        buffer_bytes(&run->plan, planned->plan.items, planned->plan.count);
        VEC_FREE(&planned->plan);
    }
    header->flags = run->options->exact ? PROFILE_EXACT : 0;
    header->shards = run->options->exact ? 1 : SHARDS;
    memcpy(header->binary_hash, hash_bytes(program->elf.data, program->elf.size).bytes,
           sizeof header->binary_hash);
    profile_header_seal(header, &run->plan);
}

static Error *check_profile_path(const Instrumenting *run)
{
    const InstrumentOptions *options = run->options;
    char *output = path_absolute(options->rewrite.output);
    bool is_output = strcmp(output, run->profile_path) == 0;
    free(output);
    if (is_output)
        return error_new("%s: the profile would replace the output; choose another name with -f",
                         options->profile);
    return strlen(run->profile_path) < MAX_PROFILE_PATH
               ? NULL
               : error_new("%s: the path is too long", options->profile);
}

static Error *instrument(Instrumenting *run, Rejections *rejections, RewriteSummary *summary)
{
    Job *job = &run->job;
    TRY(job_open(job, &run->options->rewrite, rejections));
    TRY(check_profile_path(run));
    run->sharding = choose_sharding(job->program, run->options->exact);
    run->planned = xcalloc(job->program->functions.count, sizeof *run->planned);
    job_copy_functions(job, add_probes, run);
    number_counters(run);
    run->counting.path = run->profile_path;
    job->output.wants_huge_pages = true;
    job->output.counting = &run->counting;
    TRY(job_build(job));
    TRY(job_write(job));
    const ProfileHeader *header = &run->counting.header;
    TRY(profile_create(run->options->profile, header, &run->plan, &summary->earlier));
    if (run->options->spare_profile)
        TRY(profile_create(run->options->spare_profile, header, &run->plan, &(EarlierCounts){0}));
    summarize(job, NULL, summary);
    summary->counters = header->counter_count;
    return job_commit(&run->job);
}

typedef struct {
    const InstrumentOptions *options;
    RewriteSummary *summary;
} InstrumentRequest;

static Error *attempt(void *context, Rejections *rejections)
{
    const InstrumentRequest *request = context;
    const InstrumentOptions *options = request->options;
    Instrumenting run = {options, .profile_path = path_absolute(options->profile)};
    Error *error = instrument(&run, rejections, request->summary);
    for (size_t i = 0; i < COUNT_OF(run.plans); i++)
        function_plan_deinit(&run.plans[i]);
    free(run.planned);
    free(run.profile_path);
    VEC_FREE(&run.plan);
    job_close(&run.job);
    return error;
}

Error *instrument_file(const InstrumentOptions *options, RewriteSummary *summary)
{
    *summary = (RewriteSummary){0};
    return attempt_until_valid(attempt, &(InstrumentRequest){options, summary});
}
