#include "trace/probes.h"

#include "elf/prologue.h"
#include "os/links.h"
#include "os/stand_in.h"
#include "rewrite/filter.h"
#include "rewrite/full_names.h"
#include "rewrite/passes/passes.h"
#include "runtime/trace/session.h"
#include "text/names.h"
#include "trace/loaded.h"

#include <fnmatch.h>
#include <unistd.h>

enum {
    START_UP_BYTES = 256
};

typedef struct {
    const ProbePlan *plan;
    TracedFiles *files;
    size_t function_count;
    bool *is_matched;  // by pattern
    StringVec visited;
    FunctionFilter filter;
} Probing;

// Never 0. A call that does not return may be made from anywhere.
static uint32_t least_frame_bytes(const Cfg *cfg)
{
    uint64_t least = UINT32_MAX;
    VEC_EACH (step, &cfg->steps) {
        if (!insn_is_call(&step->insn) || step->marks & STEP_NO_RETURN)
            continue;
        const Rule *cfa = step->row == NONE ? NULL : &cfg->cfi.rows.items[step->row].cfa;
        uint64_t bytes =
            cfa && cfa->kind == RULE_REGISTER && cfa->reg == DWARF_STACK
                ? (uint64_t)cfa->offset
                : frame_bytes_by_prologue(&cfg->program->elf, cfg->decoder, cfg->function->address);
        least = MIN(least, MAX(bytes, 1));
    }
    return (uint32_t)least;
}

// Gives each function that gets probes its least frame.
static void add_probes(void *context, Copy *copy, size_t index, unsigned worker)
{
    (void)worker;
    uint32_t *frames = context;
    frames[index] = can_trace(copy->cfg) ? least_frame_bytes(copy->cfg) : 0;
    if (frames[index])
        trace_direct_flow(copy);
    lower_dispatch(copy);
    if (frames[index])
        trace_indirect_flow(copy);
    fold_jumps(copy);
    keep_block_order(copy);
}

// NULL once every pattern has matched.
static const char *first_unmatched(const Probing *probing)
{
    const StringVec *patterns = &probing->plan->choice->filter.only;
    for (size_t i = 0; i < patterns->count; i++)
        if (!probing->is_matched[i])
            return patterns->items[i];
    return NULL;
}

static void number_functions(Probing *probing, Job *job, const uint32_t *frames, TracedFile *file)
{
    VEC_EACH (image, &job->output.images) {
        const Function *function = (*image)->function;
        uint32_t frame_bytes = frames[function - job->program->functions.items];
        if (!frame_bytes)
            continue;
        (*image)->first_site = probing->function_count++;
        VEC_PUSH(
            &file->functions,
            {function->address, display_name(function->symbol, function->address), frame_bytes});
    }
}

static void list_origins(const Job *job, TracedFile *file)
{
    VEC_EACH (image, &job->output.images)
        for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++) {
            const Fragment *fragment = &(*image)->fragments[kind];
            VEC_EACH (span, &fragment->spans)
                if (span->role == ROLE_COPIED)
                    VEC_PUSH(&file->origins,
                             {fragment->code.address + span->offset, span_origin(*image, span)});
        }
    VEC_SORT(&file->origins, compare_by_key);
}

// Nobody who asks for every function misses the compiler's start-up code.
static bool is_missed(const FunctionChoice *choice, const Function *function, SkipReason skip)
{
    bool wants_all = !choice->filter.only.count || strings_contain(&choice->filter.only, "*");
    return skip && skip != SKIP_BY_REQUEST && skip != SKIP_LINKER_STUB &&
           !(wants_all && skip == SKIP_NO_UNWIND_INFO && function->size <= START_UP_BYTES);
}

static void note_shortfall(const Probing *probing, const Job *job, const uint32_t *frames)
{
    size_t skipped = 0;
    size_t unpatched = 0;
    for (size_t i = 0; i < job->program->functions.count; i++) {
        const Outcome *outcome = &job->outcomes[i];
        skipped +=
            is_missed(probing->plan->choice, &job->program->functions.items[i], outcome->skip);
        unpatched += frames[i] && !outcome->image->is_patched;
    }
    if (skipped)
        progress_note(probing->plan->progress,
                      "%s: %zu of the chosen functions cannot be traced; 'hone inspect --skipped' "
                      "says why",
                      job->options->input, skipped);
    if (unpatched)
        progress_note(probing->plan->progress,
                      "%s: %zu of the chosen functions have no room for a jump, and are seen only "
                      "when a traced function calls them directly",
                      job->options->input, unpatched);
}

static Error *write_copy(Job *job)
{
    TRY(job_build(job));
    TRY(job_write(job));
    return job_commit(job);
}

static Error *probe_job(Probing *probing, Job *job, TracedFile *file)
{
    const Program *program = job->program;
    mark_used_patterns(&probing->filter, &probing->filter.only, program, probing->is_matched);
    for (size_t i = 0; i < program->functions.count; i++)
        job->outcomes[i].is_wanted =
            program->functions.items[i].size >= probing->plan->choice->min_size;
    uint32_t *frames = xcalloc(program->functions.count + 1, sizeof *frames);
    job_copy_functions(job, add_probes, frames);
    number_functions(probing, job, frames, file);
    job->output.session = probing->plan->session;
    job->output.traced_functions = probing->function_count;
    Error *error = probing->function_count > MAX_TRACED_FUNCTIONS
                       ? error_new("%s: too many functions to trace; choose fewer", file->original)
                   : file->functions.count ? write_copy(job)
                                           : NULL;
    if (!error) {
        list_origins(job, file);
        note_shortfall(probing, job, frames);
    }
    free(frames);
    return error;
}

typedef struct {
    Probing *probing;
    TracedFile *file;
    size_t first_function;
} ProbeRequest;

static Error *attempt(void *context, Rejections *rejections)
{
    const ProbeRequest *request = context;
    Probing *probing = request->probing;
    TracedFile *file = request->file;
    probing->function_count = request->first_function;
    while (file->functions.count)
        free(VEC_POP(&file->functions).name);
    RewriteOptions options = {file->original, file->copy, probing->filter, .no_debug_info = true,
                              .progress = probing->plan->progress};
    Job job;
    Error *error = job_open(&job, &options, rejections);
    if (!error)
        error = probe_job(probing, &job, file);
    job_close(&job);
    return error;
}

static Error *probe_file(Probing *probing, const char *path)
{
    const ProbePlan *plan = probing->plan;
    TracedFile file = {.original = realpath(path, NULL)};
    if (!file.original)
        return error_from_errno("%s", path);
    bool is_new = true;
    VEC_EACH (other, &probing->visited)
        is_new &= !file_is_same(*other, file.original);
    strings_add(&probing->visited, file.original);
    file.copy = xformat("%s/%zu-%s", plan->folder, probing->files->count, path_name(file.original));
    Error *error = NULL;
    if (is_new && is_privileged(file.original))
        error =
            error_new("%s: is set-id or has capabilities, which a traced copy would lack", path);
    if (is_new && !error) {
        progress_step(plan->progress, "adding probes to %s", file.original);
        error =
            attempt_until_valid(attempt, &(ProbeRequest){probing, &file, probing->function_count});
    }
    if (error || !file.functions.count) {
        traced_file_deinit(&file);
        return error;
    }
    find_hard_links(file.original, &file.links);
    VEC_PUSH(probing->files, file);
    return NULL;
}

// One that was not named exactly is no reason to give up.
static Error *probe_if_possible(Probing *probing, const char *path, bool is_silent)
{
    Error *refusal = check_rewritable(path);
    if (refusal && !is_silent)
        progress_note(probing->plan->progress, "%s", refusal->message);
    error_destroy(refusal);
    return refusal ? NULL : probe_file(probing, path);
}

// "libz.so.1", "libz" and "z" are all one library.
static bool module_matches(const char *pattern, const char *path)
{
    const char *name = path_name(path);
    char *versioned = xformat("%s.so*", pattern);
    bool matches = fnmatch(pattern, name, 0) == 0 || fnmatch(pattern, path, FNM_PATHNAME) == 0 ||
                   fnmatch(versioned, name, 0) == 0 ||
                   (strncmp(name, "lib", 3) == 0 && fnmatch(versioned, name + 3, 0) == 0);
    free(versioned);
    return matches;
}

static Error *probe_module(Probing *probing, const char *pattern, const StringVec *loaded)
{
    bool found = false;
    VEC_EACH (path, loaded) {
        if (module_matches(pattern, *path)) {
            found = true;
            TRY(probe_if_possible(probing, *path, false));
        }
    }
    if (found)
        return NULL;
    char *path = access(pattern, F_OK) == 0 ? xstrdup(pattern) : find_executable(pattern);
    Error *error = path ? probe_file(probing, path)
                        : error_new("%s: loads no library that matches '%s'; give --module a path",
                                    probing->plan->executable, pattern);
    free(path);
    return error;
}

static Error *probe_all(Probing *probing, StringVec *loaded)
{
    const ProbePlan *plan = probing->plan;
    const StringVec *modules = &plan->choice->modules;
    strings_add(loaded, plan->executable);
    list_libraries(plan->executable, loaded);
    if (!modules->count) {
        note_full_names(&probing->filter, loaded);
        TRY(probe_file(probing, plan->executable));
    }
    VEC_EACH (pattern, modules)
        TRY(probe_module(probing, *pattern, loaded));
    for (size_t i = 1; !modules->count && i < loaded->count && first_unmatched(probing); i++)
        TRY(probe_if_possible(probing, loaded->items[i], true));
    if (first_unmatched(probing))
        return error_new("%s: no function matches '%s'; 'hone inspect' lists them, and --module "
                         "names other files",
                         modules->count == 1 ? modules->items[0] : plan->executable,
                         first_unmatched(probing));
    if (!probing->files->count)
        return error_new("%s: no function is left to trace; check --skip and --min-size",
                         plan->executable);
    return NULL;
}

Error *add_trace_probes(const ProbePlan *plan, TracedFiles *files)
{
    Probing probing = {plan, files, .filter = plan->choice->filter,
                       .is_matched = xcalloc(plan->choice->filter.only.count + 1, sizeof(bool))};
    StringVec loaded = {0};
    Error *error = probe_all(&probing, &loaded);
    string_vec_free(&loaded);
    string_vec_free(&probing.visited);
    free(probing.is_matched);
    map_deinit(&probing.filter.full_names);
    return error;
}
