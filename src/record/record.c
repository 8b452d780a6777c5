#include "record/record.h"

#include "os/family.h"
#include "os/new_file.h"
#include "record/collector.h"
#include "record/source.h"
#include "record/waits.h"
#include "recording/file.h"
#include "recording/last.h"

#include <inttypes.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define FLUSH_SECONDS 0.5

typedef struct {
    const RecordOptions *options;
    const Progress *progress;
    RecordResult *result;
    Recording recording;
    Collector collector;
    Waits waits;
    SampleSupply source;
    RecordingWriter writer;
    NewFile file;
    Watch watch;
    Error *refusal;  // from before the command's exec
} Recorder;

// A mapped binary may be truncated under the unwinder, as by cp. It then reads zeros.
static void on_missing_page(int number, siginfo_t *info, void *context)
{
    (void)context;
    void *page = (void *)((uintptr_t)info->si_addr & -(uintptr_t)PAGE_BYTES);
    if (info->si_code != BUS_ADRERR ||
        mmap(page, PAGE_BYTES, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != page) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

// Only once the command has been forked, as it would inherit this.
static void survive_file_faults(void)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_missing_page, .sa_flags = SA_SIGINFO},
              NULL);
    signal(SIGXFSZ, SIG_IGN);
}

static void read_kernel_names(Recorder *recorder)
{
    kernel_symbols_read(&recorder->collector.kernel, "/proc/kallsyms");
    if (!recorder->collector.kernel.all.count)
        progress_note(recorder->progress, "/proc/kallsyms hides the kernel's addresses, so its "
                                          "functions get no names; see 'hone doctor'");
}

static void scan_running_processes(Recorder *recorder)
{
    U32Vec pids = {0};
    Family family = {0};
    if (recorder->options->whole_system)
        proc_list_processes(&pids);
    else if (recorder->options->pid && !recorder->source.is_timer)
        family_list(recorder->options->pid, &family);
    VEC_EACH (process, &family)
        VEC_PUSH(&pids, (uint32_t)process->pid);
    VEC_EACH (pid, &pids)
        collector_scan(&recorder->collector, *pid);
    VEC_FREE(&family);
    VEC_FREE(&pids);
}

static Error *flush(Recorder *recorder, bool is_last)
{
    jit_maps_update(&recorder->collector.unwinder.binaries.jit, &recorder->recording);
    recording_writer_add(&recorder->writer, &recorder->recording, is_last);
    Buffer *out = &recorder->writer.out;
    TRY(new_file_write(&recorder->file, out->items, out->count));
    recorder->result->bytes += out->count;
    out->count = 0;
    return NULL;
}

static void describe_run(Recorder *recorder)
{
    const RecordOptions *options = recorder->options;
    Recording *recording = &recorder->recording;
    strings_append(&recording->command, options->argv, SIZE_MAX);
    strings_append(&recording->options, options->words.items, options->words.count);
    recording->frequency = recorder->source.frequency;
    recording->is_wall = options->wall;
    recording->start_time = options->wall ? system_clock_ns(CLOCK_MONOTONIC) : 0;
    recording_add_event(recording, options->wall ? "wall-clock" : recorder->source.name,
                        recorder->source.is_time);
}

// A descendant may belong to another user.
static Error *begin_waits(Recorder *recorder)
{
    const RecordOptions *options = recorder->options;
    Waits *waits = &recorder->waits;
    *waits = (Waits){&recorder->collector, recorder->source.period, options->stack_bytes,
                     .sees_kernel = recorder->source.sees_kernel};
    uint64_t now = system_clock_ns(CLOCK_MONOTONIC);
    if (!options->pid)
        return NULL;
    TRY(waits_attach(waits, (uint32_t)options->pid, now));
    Family family = {0};
    family_list(options->pid, &family);
    for (size_t i = 1; i < family.count; i++)
        if (family.items[i].pid != getpid() && family.items[i].parent != getpid())
            error_destroy(waits_attach(waits, (uint32_t)family.items[i].pid, now));
    VEC_FREE(&family);
    return NULL;
}

static Error *begin_sampling(Recorder *recorder, pid_t child)
{
    survive_file_faults();
    TRY(source_open(&recorder->source, child));
    if (recorder->source.sees_kernel)
        read_kernel_names(recorder);
    scan_running_processes(recorder);
    describe_run(recorder);
    TRY(flush(recorder, false));
    TRY(source_start(&recorder->source));
    return recorder->options->wall ? begin_waits(recorder) : NULL;
}

static void on_created(void *context, pid_t child)
{
    Recorder *recorder = context;
    recorder->refusal = begin_sampling(recorder, child);
    if (recorder->refusal)
        kill(child, SIGKILL);
}

static Error *begin(Recorder *recorder)
{
    const RecordOptions *options = recorder->options;
    if (!options->argv) {
        TRY(begin_sampling(recorder, 0));
        watch_process(options->pid, &recorder->watch);
        progress_note(recorder->progress, "recording until Ctrl-C%s",
                      options->pid ? ", or until the process ends" : "");
        return NULL;
    }
    Error *error = watch_command(&(Command){.argv = options->argv},
                                 (Onlooker){on_created, .context = recorder}, &recorder->watch);
    if (error) {
        error_destroy(recorder->refusal);
        recorder->result->status = recorder->watch.status;
        return error;
    }
    if (recorder->refusal) {
        watch_until(&recorder->watch, INFINITY);
        watch_end(&recorder->watch);
    }
    return recorder->refusal;
}

static Error *sample_to_end(Recorder *recorder, bool *has_ended)
{
    TRY(new_file_commit(&recorder->file));
    if (!recorder->options->is_temporary)
        remember_recording(recorder->options->output);
    double flushed = monotonic_seconds();
    uint64_t pause = 0;
    while (watch_until(&recorder->watch, 0)) {
        if (recorder->options->wall)
            pause = waits_look(&recorder->waits,
                               source_poll_after(&recorder->source, &recorder->watch, pause));
        else
            source_poll(&recorder->source, &recorder->watch);
        if (monotonic_seconds() < flushed + FLUSH_SECONDS)
            continue;
        TRY(flush(recorder, false));
        flushed = monotonic_seconds();
        // A command has the terminal to itself.
        if (!recorder->options->argv)
            progress_step(recorder->progress, "%" PRIu64 " samples", recorder->collector.samples);
    }
    *has_ended = true;
    return NULL;
}

static Error *run(Recorder *recorder)
{
    const RecordOptions *options = recorder->options;
    Recording *recording = &recorder->recording;
    TRY(source_init(&recorder->source, options, recorder->progress,
                    options->wall ? waits_take : collector_take,
                    options->wall ? (void *)&recorder->waits : &recorder->collector));
    // It shows what ran, with which arguments, and where the kernel lies.
    TRY(new_file_open(options->output, FILE_RECORDING, 0600, &recorder->file));
    TRY(begin(recorder));
    bool has_ended = false;
    Error *error = sample_to_end(recorder, &has_ended);
    uint64_t lost = source_stop(&recorder->source);
    waits_finish(&recorder->waits, system_clock_ns(CLOCK_MONOTONIC));
    recording->lost = MAX(recording->lost, lost);
    if (!error)
        error = flush(recorder, true);
    if (!has_ended && options->argv)
        watch_until(&recorder->watch, INFINITY);
    watch_end(&recorder->watch);
    recorder->result->status = recorder->watch.status;
    return error;
}

Error *record(const RecordOptions *options, const Progress *progress, RecordResult *result)
{
    *result = (RecordResult){0};
    Recorder recorder = {.options = options, .progress = progress, .result = result, .file.fd = -1};
    collector_init(&recorder.collector, &recorder.recording, options->stack_bytes > 0);
    Error *error = run(&recorder);
    result->event = error ? NULL : xstrdup(recorder.recording.events.items[0].name);
    result->samples = recorder.collector.samples;
    result->lost = recorder.recording.lost;
    result->cut = recorder.recording.cut;
    result->joined = recorder.recording.joined;
    result->throttles = recorder.collector.throttles;
    source_deinit(&recorder.source);
    new_file_close(&recorder.file);
    recording_writer_deinit(&recorder.writer);
    collector_deinit(&recorder.collector);
    recording_deinit(&recorder.recording);
    return error;
}
