// The functions of all files form one list, and the search is for the shortest prefix of it whose
// copying breaks the command. Halves would not do: a fault that needs two functions copied shows in
// neither half. The last function of that prefix is necessary to the fault, whatever else is.
#include "tune/bisect.h"

#include "os/links.h"
#include "os/namespace.h"
#include "os/scratch.h"
#include "program/input.h"
#include "text/names.h"
#include "tune/folder/recipe.h"
#include "tune/run.h"
#include "tune/trial/trial.h"

#include <inttypes.h>

enum {
    MAX_CULPRITS = 8,
    SLOWDOWN = 10,
};

typedef struct {
    const TunedFile *file;
    OptimizeOptions recipe;
    char *copy;
    char *profile;        // if it comes from a folder
    RewriteSummary full;  // its functions, less the culprits, are the suspects
    size_t copied;        // how many of them `copy` holds now
} Subject;

typedef struct {
    const Progress *progress;
    Manifest manifest;
    VEC(Subject) subjects;
    Trial trial;
    Bisection *result;
} Search;

static Error *rewrite_prefix(Subject *subject, size_t count)
{
    if (count == subject->copied)
        return NULL;
    OptimizeOptions options = subject->recipe;
    FunctionFilter *filter = &options.rewrite.filter;
    *filter = (FunctionFilter){0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&filter->only, xformat("0x%" PRIx64, subject->full.functions.items[i].address));
    if (count == 0)
        VEC_PUSH(&filter->skip, xstrdup("*"));
    RewriteSummary summary = {0};
    Error *error = optimize_file(&options, &summary);
    subject->copied = count;
    rewrite_summary_deinit(&summary);
    string_vec_free(&filter->only);
    string_vec_free(&filter->skip);
    return error;
}

static StandIns stand_ins(const Search *search)
{
    StandIns files = {0};
    VEC_EACH (subject, &search->subjects)
        VEC_PUSH(&files, stand_in_for(subject->file, subject->copy));
    return files;
}

// `fault` becomes NULL if the command behaves. The caller frees it.
static Error *try_prefix(Search *search, size_t count, char **fault)
{
    VEC_EACH (subject, &search->subjects) {
        size_t here = MIN(count, subject->full.functions.count);
        TRY(rewrite_prefix(subject, here));
        count -= here;
    }
    StandIns files = stand_ins(search);
    Difference difference;
    Error *error = trial_check(&search->trial, &files, SLOWDOWN, &difference);
    *fault = difference.text;
    search->result->trials++;
    VEC_FREE(&files);
    return error;
}

static size_t count_suspects(const Search *search)
{
    size_t count = 0;
    VEC_EACH (subject, &search->subjects)
        count += subject->full.functions.count;
    return count;
}

static void convict(Search *search, size_t index, const char *fault)
{
    VEC_EACH (subject, &search->subjects) {
        size_t count = subject->full.functions.count;
        if (index >= count) {
            index -= count;
            continue;
        }
        CopiedFunction *function = &subject->full.functions.items[index];
        VEC_PUSH(&search->result->culprits,
                 (Culprit){xstrdup(subject->file->original),
                           display_name(function->symbol, function->address), function->address,
                           xstrdup(fault)});
        free(function->symbol);
        memmove(function, function + 1, (count - index - 1) * sizeof *function);
        subject->full.functions.count--;
        subject->copied = SIZE_MAX;
        return;
    }
}

// The first `*good` functions are known to be harmless, and all together to cause `*fault`.
static Error *narrow(Search *search, size_t *good, char **fault)
{
    for (size_t bad = count_suspects(search); bad - *good > 1;) {
        progress_step(search->progress, "%zu functions left to choose from", bad - *good);
        size_t middle = *good + (bad - *good) / 2;
        char *found = NULL;
        TRY(try_prefix(search, middle, &found));
        *(found ? &bad : good) = middle;
        if (found) {
            free(*fault);
            *fault = found;
        }
    }
    return NULL;
}

static Error *check_none_copied(Search *search)
{
    char *fault = NULL;
    TRY(try_prefix(search, 0, &fault));
    Error *error = NULL;
    if (fault)
        error = error_new("%s: %s even with no function copied; leave the file as it is",
                          search->trial.argv[0], fault);
    free(fault);
    return error;
}

static Error *find_one_culprit(Search *search, size_t *good, char **fault)
{
    if (*good == count_suspects(search) && *good > 0)
        return error_new("%s: misbehaves only now and then; make the command repeat its test",
                         search->trial.argv[0]);
    TRY(narrow(search, good, fault));
    if (*good == 0)
        TRY(check_none_copied(search));
    convict(search, *good, *fault);
    return NULL;
}

static Error *find_culprits(Search *search)
{
    Bisection *result = search->result;
    for (size_t good = 0;;) {
        progress_step(search->progress, "trying %zu functions together", count_suspects(search));
        char *fault = NULL;
        TRY(try_prefix(search, count_suspects(search), &fault));
        result->cured = !fault;
        bool done = result->cured || result->culprits.count == MAX_CULPRITS;
        Error *error = done ? NULL : find_one_culprit(search, &good, &fault);
        free(fault);
        TRY(error);
        if (done && !result->culprits.count)
            return error_new("%s: behaves the same with the rewritten files; give a command whose "
                             "exit status or output shows the fault",
                             search->trial.argv[0]);
        if (done)
            return NULL;
    }
}

static Error *describe_file(const char *path, Manifest *manifest)
{
    TRY(check_rewritable(path));
    TunedFile file = {.original = realpath(path, NULL)};
    if (!file.original)
        return error_from_errno("%s", path);
    file.name = xstrdup(path_name(file.original));
    find_hard_links(file.original, &file.links);
    VEC_PUSH(&manifest->files, file);
    return NULL;
}

static OptimizeOptions recipe_with(Manifest *manifest, const OptimizeOptions *given)
{
    const StringVec *skip = &given->rewrite.filter.skip;
    strings_append(&manifest->filter.skip, skip->items, skip->count);
    OptimizeOptions recipe = recipe_of_folder(manifest);
    recipe.rewrite.threads = given->rewrite.threads;
    recipe.stress = given->stress;
    recipe.seed = given->seed;
    if (given->rewrite.filter.only.count)
        recipe.rewrite.filter.only = given->rewrite.filter.only;
    return recipe;
}

static Error *rewrite_whole(Search *search, const char *folder, Subject *subject)
{
    progress_step(search->progress, "rewriting %s", subject->file->name);
    subject->copy = xformat("%s/%s.copy", search->trial.scratch, subject->file->name);
    subject->recipe.rewrite.input = subject->file->original;
    subject->recipe.rewrite.output = subject->copy;
    if (folder) {
        TRY(check_original(folder, subject->file));
        subject->profile = profile_path(folder, subject->file);
        subject->recipe.profiles =
            (StringVec){.items = &subject->profile, .count = !subject->file->is_heap_only};
        if (!subject->file->carries_heap)
            subject->recipe.heap = (HeapChoice){0};
    }
    TRY(optimize_file(&subject->recipe, &subject->full));
    subject->copied = subject->full.functions.count;
    return NULL;
}

static Error *gather_subjects(Search *search, const BisectOptions *options)
{
    OptimizeOptions recipe = options->optimize;
    if (options->folder) {
        TRY(manifest_read(options->folder, &search->manifest));
        recipe = recipe_with(&search->manifest, &options->optimize);
    } else {
        TRY(describe_file(recipe.rewrite.input, &search->manifest));
    }
    VEC_EACH (file, &search->manifest.files)
        if (file->verdict == VERDICT_KEPT || file->verdict == VERDICT_MISBEHAVES)
            VEC_PUSH(&search->subjects, (Subject){.file = file, .recipe = recipe});
    if (!search->subjects.count)
        return error_new("%s: keeps no tuned file, so none can be at fault", options->folder);
    VEC_EACH (subject, &search->subjects)
        TRY(rewrite_whole(search, options->folder, subject));
    return NULL;
}

static Error *run_search(Search *search, const BisectOptions *options)
{
    TRY(gather_subjects(search, options));
    progress_step(search->progress, "running the command with the original files");
    TRY(trial_first_run(&search->trial, (Onlooker){0}));
    TRY(trial_second_run(&search->trial));
    StandIns files = stand_ins(search);
    search->trial.mirror = must_use_mirror(&files, options->mirror, search->progress);
    VEC_FREE(&files);
    return find_culprits(search);
}

Error *bisect(const BisectOptions *options, const Progress *progress, Bisection *result)
{
    *result = (Bisection){0};
    Search search = {.progress = progress, .result = result};
    Scratch scratch;
    Error *error = scratch_create(NULL, &scratch);
    if (!error) {
        trial_init(&search.trial, options->argv, scratch.path, progress);
        error = run_search(&search, options);
        trial_deinit(&search.trial);
    }
    VEC_EACH (subject, &search.subjects) {
        free(subject->copy);
        free(subject->profile);
        rewrite_summary_deinit(&subject->full);
    }
    VEC_FREE(&search.subjects);
    manifest_deinit(&search.manifest);
    scratch_destroy(&scratch);
    return error;
}

void bisection_deinit(Bisection *result)
{
    VEC_EACH (culprit, &result->culprits) {
        free(culprit->file);
        free(culprit->name);
        free(culprit->fault);
    }
    VEC_FREE(&result->culprits);
}
