#include "cli/fdpr/fdpr.h"

#include "cli/help/help.h"
#include "cli/options/patterns.h"
#include "cli/options/rewrite.h"
#include "cli/results.h"
#include "os/file.h"
#include "os/folder.h"
#include "rewrite/filter.h"

typedef struct {
    Call *call;
    FdprRequest request;
    OptimizeOptions options;  // its one profile serves every phase
    char *instrumented, *optimized;
    char *template;  // where the profile would be without -fdir
    Buffer journal;
} FdprRun;

static const char *profile_of(const FdprRun *run)
{
    return run->options.profiles.items[0];
}

static char *name_or_default(const char *given, const char *program, const char *suffix)
{
    return given ? xstrdup(given) : xformat("%s.%s", path_name(program), suffix);
}

static Error *choose_names(FdprRun *run)
{
    const FdprRequest *request = &run->request;
    const char *given = request->instrumented;
    if (!given && !(request->phases & PHASE_OPTIMIZE))
        given = request->output;
    run->instrumented = name_or_default(given, request->program, "instr");
    run->optimized = name_or_default(request->output, request->program, "fdpr");
    run->template = request->profile ? xstrdup(request->profile)
                                     : default_profile(request->program, run->instrumented);
    StringVec *profiles = &run->options.profiles;
    if (request->profile_folder)
        VEC_PUSH(profiles, xformat("%s/%s", request->profile_folder, path_name(run->template)));
    else if (request->profile || request->phases != PHASE_OPTIMIZE)
        VEC_PUSH(profiles, xstrdup(run->template));
    return find_default_profile(&run->options);
}

static Error *check_outputs(const FdprRun *run, const StringVec *inputs)
{
    const FdprRequest *request = &run->request;
    if (request->phases & PHASE_INSTRUMENT) {
        TRY(check_output(run->instrumented, FILE_PROGRAM, inputs));
        TRY(check_output(profile_of(run), FILE_LIVE_PROFILE, inputs));
        TRY(check_output(run->template, FILE_LIVE_PROFILE, inputs));
    }
    if (request->phases & PHASE_OPTIMIZE)
        TRY(check_output(run->optimized, FILE_PROGRAM, inputs));
    if (request->journal)
        TRY(check_output(request->journal, FILE_LOG, inputs));
    return request->log ? check_output(request->log, FILE_LOG, inputs) : NULL;
}

static Error *prepare_outputs(FdprRun *run)
{
    const FdprRequest *request = &run->request;
    StringVec inputs = {0};
    strings_add(&inputs, request->program);
    VEC_EACH (list, &request->function_lists)
        strings_add(&inputs, *list);
    Error *error = check_outputs(run, &inputs);
    string_vec_free(&inputs);
    return error || !request->log ? error : console_start_log(&run->call->console, request->log);
}

static void give_notices(const FdprRun *run)
{
    const FdprRequest *request = &run->request;
    VEC_EACH (word, &request->idle_options)
        progress_note(&run->call->console.progress, "%s does nothing here", *word);
    if (request->command && !(request->phases & PHASE_TRAIN))
        progress_note(&run->call->console.progress, "-x does nothing without phase 2");
}

static Error *report(FdprRun *run, const RewriteSummary *summary, const char *output)
{
    if (run->request.verbose)
        print_summary(run->call, summary);
    print_written(run->call, output);
    if (run->request.journal) {
        write_summary(&run->journal, summary);
        TRY(file_write(run->request.journal, FILE_LOG, run->journal.items, run->journal.count,
                       file_default_mode()));
    }
    return console_flush(&run->call->console);
}

static Error *instrument(FdprRun *run)
{
    InstrumentOptions options = {.rewrite = run->options.rewrite, .profile = profile_of(run)};
    options.rewrite.output = run->instrumented;
    if (run->request.profile_folder) {
        TRY(folder_make(run->request.profile_folder));
        // Scripts expect one in the usual place, and move it to the -fdir folder themselves.
        options.spare_profile = run->template;
    }
    progress_step(&run->call->console.progress, "instrumenting %s", options.rewrite.input);
    RewriteSummary summary = {0};
    Error *error = instrument_file(&options, &summary);
    if (!error)
        note_earlier_counts(run->call, profile_of(run), &summary);
    if (!error)
        error = report(run, &summary, run->instrumented);
    rewrite_summary_deinit(&summary);
    return error;
}

static Error *train(FdprRun *run)
{
    if (run->request.reset)
        TRY(profile_reset(profile_of(run)));
    TRY(console_flush(&run->call->console));
    return fdpr_train(&run->request, run->instrumented);
}

static Error *optimize(FdprRun *run)
{
    run->options.rewrite.output = run->optimized;
    run->options.passes = run->request.passes;
    progress_step(&run->call->console.progress, "optimizing %s", run->request.program);
    RewriteSummary summary = {0};
    Error *error = optimize_file(&run->options, &summary);
    if (!error)
        error = report(run, &summary, run->optimized);
    rewrite_summary_deinit(&summary);
    return error;
}

static Error *run_phases(FdprRun *run)
{
    const FdprRequest *request = &run->request;
    RewriteOptions *rewrite = &run->options.rewrite;
    rewrite->input = request->program;
    TRY(choose_names(run));
    TRY(prepare_outputs(run));
    give_notices(run);
    VEC_EACH (list, &request->function_lists)
        TRY(read_pattern_file(*list, &rewrite->filter.skip));
    TRY(check_filter(rewrite, &run->call->console.progress));
    if (request->phases & PHASE_INSTRUMENT)
        TRY(instrument(run));
    if (request->phases & PHASE_TRAIN)
        TRY(train(run));
    return request->phases & PHASE_OPTIMIZE ? optimize(run) : NULL;
}

static Error *obey(FdprRun *run)
{
    Call *call = run->call;
    TRY(parse_fdpr(call, call->argv, &run->request));
    call->console.quiet = run->request.quiet;
    call->console.no_notes = run->request.no_notices;
    if (run->request.help)
        write_help(&call->console.out, call->spec);
    else if (run->request.version)
        buffer_format(&call->console.out, "%s (hone) " HONE_VERSION "\n", call->spec->name);
    else
        return run_phases(run);
    return NULL;
}

static Error *run(Call *call)
{
    FdprRun run = {.call = call};
    Error *error = obey(&run);
    free(run.instrumented);
    free(run.optimized);
    free(run.template);
    VEC_FREE(&run.journal);
    optimize_options_deinit(&run.options);
    fdpr_request_deinit(&run.request);
    return error;
}

const CommandSpec fdpr_command = {
    .name = "fdpr",
    .summary = "instrument, train and optimize a program, with IBM FDPR's options",
    .operands = "[-p] PROGRAM [-x COMMAND...]",
    .description = "Runs any of three phases with hone's rewriter. Phase 1 writes PROGRAM.instr "
                   "and PROGRAM.nprof. "
                   "Phase 2 runs a training command, which must run PROGRAM.instr and succeed. "
                   "Phase 3 writes PROGRAM.fdpr.\n\n"
                   "When PROGRAM.instr runs, FDPR_PROF_DIR and FDPR_PROF_NAME override the "
                   "profile's folder and name.",
    .example = "fdpr -O2 -p myprog -x ./train",
    .list_own_options = list_fdpr_options,
    .run = run,
};

const CommandSpec fdprpro_command = {
    .name = "fdprpro",
    .summary = "instrument or optimize a program, with IBM FDPR-Pro's options",
    .operands = "-a ACTION [-p] PROGRAM",
    .description = "With -a instr, writes PROGRAM.instr and PROGRAM.nprof. With -a opt, "
                   "writes PROGRAM.fdpr from that profile. "
                   "It takes the same options as fdpr.\n\n"
                   "When PROGRAM.instr runs, FDPR_PROF_DIR and FDPR_PROF_NAME override the "
                   "profile's folder and name.",
    .example = "fdprpro -a instr myprog\n./myprog.instr typical-input\nfdprpro -a opt -f "
               "myprog.nprof -O3 myprog",
    .list_own_options = list_fdpr_options,
    .run = run,
};
