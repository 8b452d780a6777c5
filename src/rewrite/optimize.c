#include "arch/cpu.h"
#include "profile/load.h"
#include "rewrite/ir/flow.h"
#include "rewrite/job.h"
#include "rewrite/passes/function_order.h"
#include "rewrite/passes/move_pointers.h"
#include "rewrite/passes/payoff.h"
#include "rewrite/passes/spare_pages.h"

typedef struct {
    const OptimizeOptions *options;
    Job job;
    Profile profile;
    ProfileMatch match;
    Heat heat;
    CallerProfile *calls;  // by function
    bool keeps_debug_info, keeps_old_text;
    Buffer *dumps;      // by function
    bool *moves;        // by function: pointers to it may lead to its copy
    bool *is_excluded;  // by function
    Inliner *inliners[POOL_MAX_WORKERS];
} Optimizing;

static Error *read_profiles(Optimizing *run)
{
    const StringVec *paths = &run->options->profiles;
    ProfileSources sources = {paths, .match_stale = run->options->match_stale,
                              .threads = run->options->rewrite.threads};
    TRY(load_profiles(&sources, run->job.program, &run->profile, &run->match));
    if (run->profile.functions.count == 0)
        return error_new("%s: the profile is empty; run the instrumented file first",
                         paths->items[0]);
    run->heat = measure_heat(&run->profile);
    return NULL;
}

static Outcome *outcome_at(Job *job, uint64_t address)
{
    const Function *function = program_function_starting(job->program, address);
    return function ? &job->outcomes[function - job->program->functions.items] : NULL;
}

static void choose_functions(Optimizing *run)
{
    Job *job = &run->job;
    run->is_excluded = xcalloc(job->program->functions.count, sizeof(bool));
    for (size_t i = 0; i < job->program->functions.count; i++) {
        job->outcomes[i].is_wanted = false;
        run->is_excluded[i] = job->outcomes[i].skip || job->outcomes[i].problem;
    }
    VEC_EACH (counts, &run->profile.functions)
        if (outcome_at(job, counts->address))
            outcome_at(job, counts->address)->is_wanted = true;
}

static void spare_pages(Optimizing *run)
{
    Outcome *outcomes = run->job.outcomes;
    uint64_t cut = run->options->cut_percent;
    PagePlan plan = cut ? plan_cut(run->job.program, &run->profile, cut)
                        : plan_pages(run->job.program, &run->heat, run->moves);
    run->keeps_old_text = plan.keeps_old_text;
    VEC_EACH (index, &plan.seldom_run)
        outcomes[*index].skip = outcomes[*index].skip ? outcomes[*index].skip : SKIP_SELDOM_RUN;
    VEC_EACH (index, &plan.missed)
        outcomes[*index].is_wanted = true;
    page_plan_deinit(&plan);
}

// Functions that are left alone have no counters, so only their callers can tell that they ran.
static void count_calls(Optimizing *run)
{
    for (size_t i = 0; i < run->job.program->functions.count; i++)
        VEC_EACH (call, &run->calls[i].calls)
            outcome_at(&run->job, call->callee)->calls += call->count;
    job_explain_called(&run->job);
}

static void prepare_callee(const void *context, Copy *copy)
{
    const Optimizing *run = context;
    copy->is_debugged = run->keeps_debug_info;
    if (run->options->passes.on[PASS_PROMOTE_CALLS])
        promote_calls(copy, &run->heat);
}

static Inliner *inliner_of(Optimizing *run, unsigned worker)
{
    if (!run->inliners[worker])
        run->inliners[worker] =
            inliner_create(run->job.program, &run->heat, run->is_excluded, prepare_callee, run);
    return run->inliners[worker];
}

static void run_pass(Optimizing *run, Pass pass, Copy *copy, size_t index, unsigned worker)
{
    bool is_layout = pass == PASS_ORDER_BLOCKS || pass == PASS_SPLIT_COLD || pass == PASS_ALIGN;
    bool is_on = run->options->passes.on[pass] && (is_layout || !run->job.outcomes[index].problem);
    if (pass == PASS_LEAVE_COLD && run->heat.leaves_cold && !run->job.outcomes[index].problem)
        leave_cold_blocks(copy, &run->heat);
    else if (pass == PASS_PROMOTE_CALLS && is_on)
        promote_calls(copy, &run->heat);
    else if (pass == PASS_INLINE && is_on)
        inline_calls(inliner_of(run, worker), copy, &run->calls[index].absorbed);
    else if (pass == PASS_PREFETCH && is_on)
        prefetch_lists(copy, &run->heat);
    else if (pass == PASS_BYPASS_PLT && is_on)
        bypass_plt(copy);
    else if (pass == PASS_FOLD_JUMPS && is_on)
        fold_jumps(copy);
    else if (pass == PASS_ORDER_BLOCKS)
        (is_on ? order_blocks : keep_block_order)(copy);
    else if (pass == PASS_SPLIT_COLD && is_on)
        split_cold_blocks(copy);
    else if (pass == PASS_ALIGN && is_on)
        align_hot_code(copy, &run->heat);
}

// The other passes come after these, and leave a copy's code as it is.
static const Pass copy_passes[] = {PASS_LEAVE_COLD,   PASS_PROMOTE_CALLS, PASS_INLINE,
                                   PASS_PREFETCH,     PASS_BYPASS_PLT,    PASS_FOLD_JUMPS,
                                   PASS_ORDER_BLOCKS, PASS_SPLIT_COLD,    PASS_ALIGN};

static void dump_once(const Optimizing *run, Copy *copy, size_t index)
{
    if (!run->dumps || run->dumps[index].count)
        return;
    copy_settle(copy);
    copy_dump(copy, &run->dumps[index]);
}

static void optimize_function(void *context, Copy *copy, size_t index, unsigned worker)
{
    Optimizing *run = context;
    copy->is_debugged = run->keeps_debug_info;
    const FunctionCounts *counts = profile_function(&run->profile, copy->cfg->function->address);
    if (!counts) {
        lower_dispatch(copy);
        keep_block_order(copy);
        return;
    }
    attach_counts(copy, counts);
    count_old_jumps(copy, &run->calls[index]);
    lower_dispatch(copy);
    for (size_t i = 0; i < COUNT_OF(copy_passes); i++) {
        copy_settle(copy);
        if (copy->problem)
            return;
        run_pass(run, copy_passes[i], copy, index, worker);
        if (copy_passes[i] == run->options->dump_after)
            dump_once(run, copy, index);
    }
    dump_once(run, copy, index);
    summarize_calls(copy, &run->heat, &run->calls[index]);
}

static void hand_over_pointers(Job *job, const bool *moves)
{
    VEC_EACH (each, &job->output.images) {
        Image *image = *each;
        Fragment *hot = &image->fragments[FRAGMENT_HOT];
        image->takes_pointers =
            image->entry == 0 && moves[image->function - job->program->functions.items];
        if (image->takes_pointers)
            hot->alignment = MAX(hot->alignment, pointer_alignment(image->function));
    }
}

// By image.
static CallerProfile *summarize_images(const Optimizing *run)
{
    const Images *images = &run->job.output.images;
    CallerProfile *copied = xcalloc(images->count, sizeof *copied);
    for (size_t i = 0; i < images->count; i++) {
        const Image *image = images->items[i];
        size_t index = (size_t)(image->function - run->job.program->functions.items);
        copied[i] = run->calls[index];
        copied[i].taken = image->taken_branches;
        copied[i].takes_pointers = run->moves[index];
        copied[i].address = image->function->address;
        copied[i].size = image->fragments[FRAGMENT_HOT].size;
    }
    count_remaining_calls(copied, images->count);
    return copied;
}

static void drop_poor_copies(Optimizing *run)
{
    CallerProfile *copied = summarize_images(run);
    bool may_be_strict = run->keeps_old_text && run->options->passes.on[PASS_ORDER_BLOCKS];
    bool *is_poor = find_poor_copies(copied, run->job.output.images.count, may_be_strict);
    job_drop_copies(&run->job, is_poor, SKIP_NO_GAIN);
    free(is_poor);
    free(copied);
}

// What an inlined callee executes is counted in its callers' copies, and not again in its own.
static void discount_inlined(const Images *images, const CallerProfile *copied)
{
    for (size_t i = 0; i < images->count; i++) {
        Image *image = images->items[i];
        image->taken_branches = remaining_part(&copied[i], image->taken_branches);
        if (copied[i].entries && !copied[i].remaining)
            image->executed.count = 0;
    }
}

static void place_by_calls(Output *output, const CallerProfile *copied)
{
    uint32_t *order = xcalloc(output->images.count, sizeof *order);
    order_functions(copied, output->images.count, order);
    for (size_t i = 0; i < output->images.count; i++)
        output->placement.items[i] = output->images.items[order[i]];
    free(order);
}

static Error *copy_by_profile(Optimizing *run)
{
    TRY(read_profiles(run));
    choose_functions(run);
    run->keeps_debug_info = keeps_debug_info(&run->job.output);
    if (run->options->passes.on[PASS_SPARE_PAGES] || run->options->cut_percent)
        spare_pages(run);
    // An old body has no breakpoints, unless it is known to run.
    run->heat.leaves_cold =
        (run->keeps_old_text || run->options->passes.on[PASS_LEAVE_COLD]) && !run->keeps_debug_info;
    run->job.output.runs_old_bodies = run->heat.leaves_cold;
    run->calls = xcalloc(run->job.program->functions.count, sizeof *run->calls);
    job_copy_functions(&run->job, optimize_function, run);
    count_calls(run);
    if (run->options->passes.on[PASS_SKIP_ENTRY_JUMPS])
        drop_poor_copies(run);
    CallerProfile *copied = summarize_images(run);
    discount_inlined(&run->job.output.images, copied);
    if (run->options->passes.on[PASS_ORDER_FUNCTIONS])
        place_by_calls(&run->job.output, copied);
    free(copied);
    return NULL;
}

static void stress_function(void *context, Copy *copy, size_t index, unsigned worker)
{
    (void)worker;
    const Optimizing *run = context;
    Random random = {run->options->seed};
    random.state = random_next(&random) ^ copy->cfg->function->address;
    lower_dispatch(copy);
    if (random_below(&random, 2))
        fold_jumps(copy);
    shuffle_blocks(copy, &random);
    dump_once(run, copy, index);
}

static void copy_for_stress(Optimizing *run)
{
    run->job.output.is_stressed = true;
    job_copy_functions(&run->job, stress_function, run);
    Images *placement = &run->job.output.placement;
    Random random = {run->options->seed};
    for (size_t i = placement->count; i > 1; i--) {
        Image **other = &placement->items[random_below(&random, i)];
        Image *image = *other;
        *other = placement->items[i - 1];
        placement->items[i - 1] = image;
    }
}

static Error *optimize(Optimizing *run, Rejections *rejections, RewriteSummary *summary)
{
    const OptimizeOptions *options = run->options;
    const Cpu *cpu = NULL;
    TRY(find_cpu(options->cpu, &cpu));
    TRY(job_open(&run->job, &options->rewrite, rejections));
    job_respect_self_profiling(&run->job);
    size_t functions = run->job.program->functions.count;
    run->dumps = options->dumps ? xcalloc(functions, sizeof(Buffer)) : NULL;
    if (options->passes.on[PASS_BRANCH_BOUNDARIES])
        run->job.assembly.branch_boundary = cpu->branch_boundary;
    run->job.output.wants_huge_pages = options->passes.on[PASS_HUGE_PAGES];
    run->job.output.releases_relocations = options->passes.on[PASS_SPARE_PAGES];
    run->moves = choose_moved_pointers(run->job.program, &options->passes);
    count_samples(&run->job, &options->sampled_offsets);
    run->job.output.heap = options->heap;
    if (options->stress)
        copy_for_stress(run);
    else if (options->profiles.count)
        TRY(copy_by_profile(run));
    hand_over_pointers(&run->job, run->moves);
    TRY(job_build(&run->job));
    TRY(job_write(&run->job));
    summarize(&run->job, options->stress ? NULL : &run->profile, summary);
    summary->match = run->match;
    for (size_t i = 0; run->calls && i < functions; i++) {
        summary->taken_branches_before += run->calls[i].old_taken;
        summary->taken_branches_after += run->job.outcomes[i].image ? 0 : run->calls[i].old_taken;
    }
    for (size_t i = 0; run->dumps && i < functions; i++)
        buffer_bytes(&summary->dump, run->dumps[i].items, run->dumps[i].count);
    return job_commit(&run->job);
}

typedef struct {
    const OptimizeOptions *options;
    RewriteSummary *summary;
} OptimizeRequest;

static Error *attempt(void *context, Rejections *rejections)
{
    const OptimizeRequest *request = context;
    Optimizing run = {.options = request->options};
    Error *error = optimize(&run, rejections, request->summary);
    for (size_t i = 0; run.dumps && i < run.job.program->functions.count; i++)
        VEC_FREE(&run.dumps[i]);
    free(run.dumps);
    for (size_t i = 0; run.calls && i < run.job.program->functions.count; i++) {
        VEC_FREE(&run.calls[i].calls);
        VEC_FREE(&run.calls[i].absorbed);
    }
    for (size_t i = 0; i < COUNT_OF(run.inliners); i++)
        inliner_destroy(run.inliners[i]);
    free(run.is_excluded);
    free(run.moves);
    free(run.calls);
    profile_deinit(&run.profile);
    job_close(&run.job);
    return error;
}

Error *optimize_file(const OptimizeOptions *options, RewriteSummary *summary)
{
    *summary = (RewriteSummary){0};
    return attempt_until_valid(attempt, &(OptimizeRequest){options, summary});
}
