// Tuning with no command to run: from a running process, or from recordings and profiles. Nothing
// can then be checked or measured.
#include "base/memory.h"
#include "os/file_kind.h"
#include "profile/load.h"
#include "record/record.h"
#include "recording/open.h"
#include "tune/job.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    // Under a hypervisor a sample may cost 50 microseconds, so this takes about 6%.
    FREQUENCY = 1249,
    STACK_BYTES = 2048,  // for the nearest callers
    SECONDS_PER_MEGABYTE = 20,
    LEAST_SECONDS = 30,
    MOST_SECONDS = 300,
    BYTES_PER_SAMPLE = 100,  // of the code that ran; with fewer, under half of the gain is found
};

static unsigned choose_seconds(pid_t pid)
{
    char *path = xformat("/proc/%d/exe", (int)pid);
    ElfFile elf;
    error_destroy(elf_open(path, &elf));
    uint64_t bytes = 0;
    VEC_EACH (section, &elf.sections)
        bytes += section_is_code(section) ? section->header.sh_size : 0;
    elf_deinit(&elf);
    free(path);
    return (unsigned)MIN(MAX(SECONDS_PER_MEGABYTE * bytes >> 20, LEAST_SECONDS), MOST_SECONDS);
}

static Error *sample_process(TuneJob *job, const char *output)
{
    const TuneOptions *options = job->options;
    char *seconds =
        xformat("%u", options->seconds ? options->seconds : choose_seconds(options->pid));
    progress_note(job->progress, "sampling for %s s, or until Ctrl-C; keep the process busy",
                  seconds);
    RecordOptions recording = {output,
                               (char *const[]){"sleep", seconds, NULL},
                               options->pid,
                               .event = "cpu-clock:u",
                               FREQUENCY,
                               .is_default_rate = true,
                               .in_bursts = true,
                               STACK_BYTES,
                               .is_temporary = true};
    RecordResult result;
    Error *error = record(&recording, job->progress, &result);
    if (!error && !result.samples)
        error = error_new("process %d: was idle or ended; give it work while it is sampled",
                          (int)options->pid);
    free(result.event);
    free(seconds);
    return error;
}

// One input, with the files that it has counts for.
typedef struct {
    char *path;
    StringVec files;
} Source;

typedef VEC(Source) Sources;

static Error *tally_recording(Source *source, Modules *modules)
{
    Recording recording;
    Error *error = recording_open(source->path, &recording);
    uint64_t *samples = xcalloc(recording.modules.count, sizeof *samples);
    for (size_t i = 0; !error && i < recording.samples.count; i++) {
        const Sample *sample = &recording.samples.items[i];
        samples[recording.frames.items[recording.stacks.items[sample->stack].frame].module] +=
            sample->state == STATE_RUNNING ? sample->count : 0;
    }
    for (size_t i = 0; i < recording.modules.count; i++) {
        const RecordedModule *module = &recording.modules.items[i];
        modules->samples += module->kind == CODE_KERNEL ? 0 : samples[i];
        if (module->kind != CODE_FILE || !samples[i])
            continue;
        uint32_t index = modules_add(modules, module->path, NONE);
        modules->all.items[index].samples += samples[i];
        strings_add(&source->files, module->path);
    }
    free(samples);
    recording_deinit(&recording);
    return error;
}

static Error *name_profiled(TuneJob *job, Source *source)
{
    Profile profile = {0};
    Error *error = profile_read(source->path, &profile);
    if (!error) {
        strings_add(&source->files, profile.binary_path);
        error = job->options->named_only ? NULL : add_file(job, profile.binary_path);
    }
    profile_deinit(&profile);
    return error;
}

static Error *find_files(TuneJob *job, Sources *sources)
{
    Modules modules = {0};
    Error *error = NULL;
    VEC_EACH (source, sources)
        if (!error)
            error = file_kind(source->path) == FILE_RECORDING ? tally_recording(source, &modules)
                                                              : name_profiled(job, source);
    if (!error && modules.samples)
        add_sampled_files(job, &modules);
    modules_deinit(&modules);
    TRY(error);
    TRY(check_work_is_tuned(job));
    return job->manifest->files.count
               ? NULL
               : error_new(
                     "%s: has too few samples in any file that can be rewritten; sample for longer",
                     job->options->pid ? "the process" : job->options->inputs.items[0]);
}

static Error *merge_counts(TuneJob *job, const Sources *sources, const TunedFile *file,
                           uint64_t *samples)
{
    StringVec paths = {0};
    VEC_EACH (source, sources) {
        bool has_it = false;
        VEC_EACH (path, &source->files)
            has_it |= file_is_same(*path, file->original);
        if (has_it)
            VEC_PUSH(&paths, source->path);
    }
    // A deployed server runs the folder's earlier copy, or at any rate one that it can see.
    StringVec copies = {0};
    VEC_PUSH(&copies, copy_path(job->options->folder, file));
    if (job->options->pid)
        VEC_PUSH(&copies, xformat("/proc/%d/root%s", (int)job->options->pid, file->original));
    Profile profile = {0};
    ProfileMatch match = {0};
    char *path = profile_path(job->scratch, file);
    Error *error = paths.count
                       ? load_profiles_for(&(ProfileSources){.paths = &paths, .copies = &copies},
                                           file->original, &profile, &match)
                       : error_new("%s: has no samples", file->original);
    if (!error)
        error = profile_write(path, &profile);
    *samples = match.samples;
    free(path);
    profile_deinit(&profile);
    string_vec_free(&copies);
    VEC_FREE(&paths);
    return error;
}

static Error *tune_file(TuneJob *job, const Sources *sources, TunedFile *file)
{
    uint64_t samples = 0;
    file->is_untried = true;
    TRY(merge_counts(job, sources, file, &samples));
    TRY(optimize_into(job, &job->options->optimize, file, job->scratch, &file->summary));
    uint64_t wanted = file->summary.copied.bytes / BYTES_PER_SAMPLE;
    if (samples && samples < wanted)
        progress_note(job->progress,
                      "%s: %" PRIu64 " samples are too few for most of the gain; it needs %" PRIu64
                      " or more",
                      file->name, samples, wanted);
    return NULL;
}

static Error *tune_from(TuneJob *job, Sources *sources)
{
    TRY(add_named_files(job));
    if (job->options->pid) {
        VEC_PUSH(sources, {.path = xformat("%s/samples", job->scratch)});
        TRY(sample_process(job, VEC_LAST(sources).path));
    }
    TRY(find_files(job, sources));
    VEC_EACH (file, &job->manifest->files)
        TRY(drop_on_error(job, file, tune_file(job, sources, file)));
    return check_work_is_tuned(job);
}

Error *tune_from_samples(TuneJob *job)
{
    Sources sources = {0};
    VEC_EACH (path, &job->options->inputs)
        VEC_PUSH(&sources, {.path = xstrdup(*path)});
    Error *error = tune_from(job, &sources);
    VEC_EACH (source, &sources) {
        free(source->path);
        string_vec_free(&source->files);
    }
    VEC_FREE(&sources);
    return error;
}
