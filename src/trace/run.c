#include "trace/run.h"

#include "os/folder.h"
#include "os/interrupt.h"
#include "os/mirror.h"
#include "os/namespace.h"
#include "os/scratch.h"
#include "os/watch.h"
#include "rewrite/emit/runtime.h"
#include "trace/collect/process.h"
#include "trace/loaded.h"
#include "trace/probes.h"

#include <pwd.h>
#include <unistd.h>

typedef struct {
    const TraceOptions *options;
    const Progress *progress;
    char *executable;
    uid_t owner;
    TraceClock clock;
    NewFile file;
    Scratch scratch;
    char *session, *library, *mirror;
    TracedFiles files;
    Command command;
    SharedSession shared;
    int signal;                 // that killed the command, or 0
    bool is_left_to_collector;  // the removal of the scratch folder and the shared memory
} Tracing;

static Error *find_owner(Tracing *run)
{
    const char *user = run->options->user;
    run->owner = (uid_t)-1;
    if (!user)
        return NULL;
    char *end = NULL;
    const struct passwd *entry = getpwnam(user);
    run->owner = entry ? entry->pw_uid : (uid_t)strtoul(user, &end, 10);
    return entry || !*end ? NULL
                          : error_new("%s: no such user; give --user a name or a number", user);
}

static Error *check_command(Tracing *run, int *status)
{
    const char *name = run->options->argv[0];
    run->executable = find_executable(name);
    if (!run->executable) {
        *status = unrun_command_status(name);
        return error_new("%s: %s", name,
                         *status == STATUS_CANNOT_RUN
                             ? "cannot run; check its permissions and its first line"
                             : "command not found; check its name and PATH");
    }
    char *program = find_program(name);
    const FunctionChoice *choice = &run->options->functions;
    if (traces_functions(choice) && !choice->modules.count &&
        !file_is_same(program, run->executable))
        progress_note(run->progress,
                      "%s is a script, so the functions are those of %s; --module "
                      "names other files",
                      name, run->executable);
    free(program);
    char *loader = find_loader(run->executable);
    if (is_privileged(run->executable))
        progress_note(run->progress, "%s: is set-id or has capabilities, so it is not traced",
                      run->executable);
    else if (!loader && !traces_functions(choice))
        progress_note(run->progress,
                      "%s: is not dynamically linked, so only --functions can trace it",
                      run->executable);
    free(loader);
    return NULL;
}

static Error *write_library(Tracing *run)
{
    bool wraps_memory = settings_use_group(&run->options->settings, GROUP_MEMORY);
    Runtime library;
    Error *error = runtime_load(wraps_memory ? RUNTIME_PRELOAD_MEMORY : RUNTIME_PRELOAD, &library);
    if (!error) {
        library.address = library.code.base;
        Cursor config =
            elf_bytes_at(&library.elf, runtime_symbol(&library, "hone_config").st_value);
        Buffer bytes = {0};
        buffer_bytes(&bytes, library.elf.data, library.elf.size);
        memcpy(bytes.items + (config.data - library.elf.data) + offsetof(TraceConfig, path),
               run->session, strlen(run->session));
        error = file_write(run->library, FILE_ANY, bytes.items, bytes.count, 0755);
        VEC_FREE(&bytes);
    }
    runtime_deinit(&library);
    return error;
}

static Error *prepare_stand_ins(Tracing *run)
{
    const TraceOptions *options = run->options;
    TRY(add_trace_probes(&(ProbePlan){&options->functions, run->executable, run->scratch.path,
                                      run->session, run->progress},
                         &run->files));
    VEC_EACH (file, &run->files)
        VEC_PUSH(&run->command.files, {file->original, &file->links, run->executable, file->copy});
    if (!must_use_mirror(&run->command.files, options->mirror, run->progress))
        return NULL;
    run->command.mirror = run->mirror = xformat("%s/mirror", run->scratch.path);
    return mirror_build(run->mirror, &run->command.files, options->argv[0]);
}

static Error *prepare(Tracing *run, int *status)
{
    const TraceOptions *options = run->options;
    clock_begin(&run->clock, options->system_clock);
    TRY(find_owner(run));
    TRY(check_command(run, status));
    if (collector_of(options->output))
        return error_new("%s: is being recorded already; choose another name with -o",
                         options->output);
    TRY(new_file_open(options->output, FILE_TRACE, 0600, &run->file));
    TRY(scratch_create(NULL, &run->scratch));
    run->session = xformat("%s/session", run->scratch.path);
    run->library = xformat("%s/libhone-trace.so", run->scratch.path);
    if (strpbrk(run->library, ": ") || strlen(run->session) >= sizeof((TraceConfig *)0)->path)
        return error_new("%s: LD_PRELOAD cannot name a file here; set TMPDIR to a plain path",
                         run->scratch.root);
    TRY(write_library(run));
    return traces_functions(&options->functions) ? prepare_stand_ins(run) : NULL;
}

static Error *start_collecting(Tracing *run, CollectorProcess *collector)
{
    const TraceOptions *options = run->options;
    size_t function_count = 0;
    VEC_EACH (file, &run->files)
        function_count += file->functions.count;
    TRY(shared_create(run->session, &options->settings, function_count, &run->clock, run->owner,
                      &run->shared));
    clock_calibrate(&run->clock);
    Collection collection = {&options->settings, &run->shared,  &run->clock, &run->files,
                             run->mirror,        options->argv, &run->file};
    TRY(collector_start(&collection, run->scratch.root, collector));
    run->is_left_to_collector = true;
    interrupts_remove(NULL, NULL);
    return NULL;
}

// Returns the old value, which the caller frees.
static char *prepend_to_variable(const char *name, const char *text)
{
    char *old = getenv(name) ? xstrdup(getenv(name)) : NULL;
    char *value = old && *old ? xformat("%s:%s", text, old) : xstrdup(text);
    setenv(name, value, 1);
    free(value);
    return old;
}

static void restore_variable(const char *name, char *old)
{
    if (old)
        setenv(name, old, 1);
    else
        unsetenv(name);
    free(old);
}

static Error *run_preloaded(Tracing *run, int *status)
{
    char *preload = prepend_to_variable("LD_PRELOAD", run->library);
    // AddressSanitizer refuses to start unless its own library comes first.
    char *sanitizer = prepend_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
    run->options->starting(run->options->context);
    Error *error = run_in_foreground(&run->command, status, &run->signal);
    restore_variable("ASAN_OPTIONS", sanitizer);
    restore_variable("LD_PRELOAD", preload);
    return error;
}

static Error *record(Tracing *run, int *status)
{
    TRY(prepare(run, status));
    CollectorProcess collector;
    interrupts_hold();
    Error *error = start_collecting(run, &collector);
    if (error)
        shared_remove(&run->shared);
    interrupts_release();
    TRY(error);
    // If the collector could not even start the file, it says why as it stops.
    if (lseek(run->file.fd, 0, SEEK_END) > 0) {
        error = new_file_commit(&run->file);
        if (!error)
            error = run_preloaded(run, status);
    }
    bool survivors = false;
    Error *late_error = collector_stop(
        &collector, error ? UNKNOWN_END : (CommandEnd){*status, run->signal}, &survivors);
    run->is_left_to_collector = !collector.has_died;
    if (collector.has_died) {
        __atomic_fetch_or(&run->shared.session->detour, DETOUR_OVER, __ATOMIC_SEQ_CST);
        shared_remove(&run->shared);
    }
    if (survivors)
        progress_note(run->progress, "the command left processes running; the trace ends here");
    return error_first(error, late_error);
}

Error *trace_command_run(const TraceOptions *options, const Progress *progress, int *status)
{
    Tracing run = {options, progress, .file.fd = -1, .command.argv = options->argv};
    Error *error = record(&run, status);
    shared_close(&run.shared);
    if (run.is_left_to_collector) {
        free(run.scratch.path);
        run.scratch.path = NULL;
    }
    scratch_destroy(&run.scratch);
    new_file_close(&run.file);
    VEC_EACH (file, &run.files)
        traced_file_deinit(file);
    VEC_FREE(&run.files);
    VEC_FREE(&run.command.files);
    free(run.executable);
    free(run.session);
    free(run.library);
    free(run.mirror);
    return error;
}
