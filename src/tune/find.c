// Choosing the files to tune.
#include "tune/job.h"

#include "os/folder.h"
#include "os/links.h"
#include "program/input.h"
#include "tune/allocators.h"
#include "tune/survey/survey.h"

#include <math.h>
#include <unistd.h>

enum {
    // Fewer than these say nothing about the command, or about one file.
    MIN_SAMPLES = 20,
    MIN_FILE_SAMPLES = 8,
};

static TunedFile *known_file(TuneJob *job, const char *path)
{
    VEC_EACH (file, &job->manifest->files)
        if (file_is_same(file->original, path))
            return file;
    return NULL;
}

static bool name_is_taken(const Manifest *manifest, const char *name)
{
    VEC_EACH (file, &manifest->files)
        if (strcmp(file->name, name) == 0)
            return true;
    return false;
}

static char *unused_name(const Manifest *manifest, const char *path)
{
    char *name = xformat("%.200s", path_name(path));
    for (unsigned number = 2; name_is_taken(manifest, name); number++) {
        free(name);
        name = xformat("%.200s-%u", path_name(path), number);
    }
    return name;
}

Error *add_file(TuneJob *job, const char *path)
{
    if (known_file(job, path))
        return NULL;
    TRY(check_rewritable(path));
    if (is_privileged(path))
        return error_new("%s: is set-id or has capabilities, which a copy would lack", path);
    TunedFile file = {.verdict = VERDICT_KEPT, .share = NAN};
    TRY(identity_read(path, &file.original_id));
    file.original = realpath(path, NULL);
    if (!file.original)
        return error_from_errno("%s", path);
    file.name = unused_name(job->manifest, file.original);
    if (!find_hard_links(file.original, &file.links))
        progress_note(job->progress, "%s: has hard links that were not found and stay untuned",
                      file.original);
    VEC_PUSH(&job->manifest->files, file);
    return NULL;
}

Error *add_named_files(TuneJob *job)
{
    VEC_EACH (name, &job->options->binaries) {
        char *program = access(*name, F_OK) == 0 ? NULL : find_program(*name);
        Error *error = add_file(job, program ? program : *name);
        free(program);
        TRY(error);
    }
    job->named_count = job->manifest->files.count;
    return NULL;
}

void lose_file(TuneJob *job, double share, Error *error)
{
    progress_note(job->progress, "skipped %s", error->message);
    strings_add(&job->manifest->dropped, error->message);
    if (share > job->lost_share) {
        job->lost_share = share;
        error_destroy(job->loss);
        job->loss = error;
    } else {
        error_destroy(error);
    }
}

Error *check_work_is_tuned(TuneJob *job)
{
    double kept = 0;
    VEC_EACH (file, &job->manifest->files)
        kept += file->verdict == VERDICT_KEPT ? fmax(file->share, 0) : 0;
    if (job->lost_share <= kept || job->options->named_only)
        return NULL;
    return error_new("%s (it has %.0f%% of the time; --named-only tunes other files without it)",
                     job->loss->message, 100 * job->lost_share);
}

static void add_or_note(TuneJob *job, const char *path, double share)
{
    Error *error = add_file(job, path);
    if (error)
        lose_file(job, share, error);
}

TunedFile *add_unused_file(TuneJob *job, const char *path)
{
    size_t count = job->manifest->files.count;
    error_destroy(add_file(job, path));
    if (job->manifest->files.count > count)
        VEC_LAST(&job->manifest->files).verdict = VERDICT_DROPPED;
    return known_file(job, path);
}

static bool is_file(const Module *module)
{
    return module->path[0] == '/' && module->path[1] != '/' && !strstr(module->path, " (deleted)");
}

static void add_first_program(TuneJob *job, const Modules *modules)
{
    progress_note(job->progress, "the command uses too little CPU time to show where it goes; "
                                 "taking only its own program");
    // For a script, this is the interpreter.
    char *program = modules->all.count ? xstrdup(modules->all.items[0].path)
                                       : find_program(job->options->argv[0]);
    if (program)
        add_or_note(job, program, 0);
    free(program);
}

static void add_busy_modules(TuneJob *job, const Modules *modules)
{
    if (modules->samples < (job->shares_unknown ? 1 : MIN_SAMPLES)) {
        if (!job->named_count && job->options->argv)
            add_first_program(job, modules);
        return;
    }
    double least =
        MAX(MIN_SHARE * (double)modules->samples, job->shares_unknown ? 1 : MIN_FILE_SAMPLES);
    VEC_EACH (module, &modules->all)
        if (is_file(module) && (double)module->samples >= least)
            add_or_note(job, module->path,
                        job->shares_unknown ? 0
                                            : (double)module->samples / (double)modules->samples);
}

static void record_sightings(TuneJob *job, const Modules *modules)
{
    VEC_EACH (module, &modules->all) {
        TunedFile *file = is_file(module) ? known_file(job, module->path) : NULL;
        if (!file)
            continue;
        file->was_loaded = true;
        VEC_APPEND(&file->sampled_offsets, module->offsets.items, module->offsets.count);
        if (!file->launcher && module->launcher != NONE)
            file->launcher = xstrdup(modules->all.items[module->launcher].path);
        if (strcmp(module->path, file->original) != 0)
            strings_add(&file->links, module->path);
        if (!job->shares_unknown && modules->samples >= MIN_SAMPLES)
            file->share = (isnan(file->share) ? 0 : file->share) +
                          (double)module->samples / (double)modules->samples;
    }
}

void add_sampled_files(TuneJob *job, const Modules *modules)
{
    if (!job->options->named_only)
        add_busy_modules(job, modules);
    record_sightings(job, modules);
}

static void note_heaps(TuneJob *job, const Modules *modules)
{
    const double least = 0.1;  // of the time, in a program and its libraries
    VEC_EACH (module, &modules->all) {
        if (!is_file(module))
            continue;
        if (!job->own_allocator && brings_allocator(module->path))
            job->own_allocator = xstrdup(module->path);
        bool is_allowed = !job->options->named_only || known_file(job, module->path);
        if (is_allowed && (double)module->process_samples > least * (double)modules->samples)
            VEC_PUSH(&job->programs, xstrdup(module->path));
    }
}

static Error *choose_files(TuneJob *job, const Survey *survey)
{
    if (2 * survey->foreign_samples > survey->modules.samples)
        return error_new(
            "%s: does its work under another root, where no copy can stand in; name it with --root",
            job->options->argv[0]);
    job->shares_unknown = survey->refusal != NULL;
    if (survey->refusal && !job->options->named_only)
        progress_note(job->progress,
                      "cannot sample (%s), so trying each busy program and its libraries; "
                      "--binary adds others",
                      survey->refusal->message);
    add_sampled_files(job, &survey->modules);
    note_heaps(job, &survey->modules);
    TRY(check_work_is_tuned(job));
    if (job->manifest->files.count == 0)
        return error_new("%s: spends its time in no file that can be rewritten; "
                         "name one with --binary",
                         job->options->argv[0]);
    return NULL;
}

Error *find_busy_files(TuneJob *job)
{
    progress_step(job->progress, "finding where the command spends its time");
    Survey survey;
    Error *error = trial_first_run(&job->trial, survey_begin(&survey));
    survey_finish(&survey);
    if (!error)
        error = choose_files(job, &survey);
    survey_deinit(&survey);
    return error;
}
