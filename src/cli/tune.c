#include "tune/tune.h"

#include "cli/options/tune.h"
#include "cli/results.h"
#include "cli/view.h"
#include "os/root.h"
#include "os/scratch.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static const Option option_pid =
    PID_OPTION("in place of COMMAND, sample this running process and its children");
static const Option option_seconds = {
    .name = "seconds",
    .kind = VALUE_NUMBER,
    .value = "N",
    .help = "sample it for this long (default: 30 to 300, by the size of its code)",
    .least = 1,
    .most = INT32_MAX,
};
static const Option option_inputs = {
    .name = "profile",
    .letter = 'f',
    .kind = VALUE_FILE,
    .value = "FILE...",
    .help = "in place of COMMAND, use these recordings, perf.data files or profiles",
    .repeats = true,
    .takes_several = true,
};
static const Option option_root =
    ROOT_OPTION("run COMMAND inside this root, and tune the files there");

static double quotient(uint64_t after, uint64_t before)
{
    return before ? (double)after / (double)before : NAN;
}

static void add_measurement(Table *table, const Comparison *measured)
{
    bool known = measured->rounds > 0;
    table_add_figure(table, "ratio", CELL_REAL, (Cell){.real = known ? measured->ratio : NAN});
    table_add_figure(table, "low", CELL_REAL, (Cell){.real = known ? measured->low : NAN});
    table_add_figure(table, "high", CELL_REAL, (Cell){.real = known ? measured->high : NAN});
    table_add_figure(table, "rounds", CELL_COUNT, (Cell){.number = measured->rounds});
    table_add_figure(table, "within_noise", CELL_FLAG, (Cell){.number = is_within_noise(measured)});
}

static void add_heap(Table *table, const Manifest *manifest)
{
    const Comparison *measured = &manifest->measured;
    double code = manifest->code_ratio > 0 ? manifest->code_ratio : measured->ratio;
    bool known = measured->rounds > 0;
    char *heap = heap_choice_text(&manifest->heap);
    table_add_figure(table, "code_ratio", CELL_REAL, (Cell){.real = known ? code : NAN});
    table_add_figure(table, "heap_ratio", CELL_REAL,
                     (Cell){.real = known ? measured->ratio / code : NAN});
    table_add_figure(table, "heap", CELL_TEXT, (Cell){.text = heap});
    table_add_figure(
        table, "memory_ratio", CELL_REAL,
        (Cell){.real = measured->peak_b ? quotient(measured->peak_b, measured->peak_a) : NAN});
    free(heap);
}

static Table file_table(const Manifest *manifest)
{
    static const Column columns[] = {
        {"share", "of time", CELL_SHARE},
        {"copied_share", "in copies", CELL_SHARE},
        {"hot_bytes_ratio", "hot code", CELL_CHANGE},
        {"taken_branches_ratio", "taken branches", CELL_CHANGE},
        {"size_ratio", "file size", CELL_CHANGE},
        {"verdict", "verdict", CELL_TEXT},
        {"file", "file", CELL_TEXT},
        {"name", NULL, CELL_TEXT},
        {"checked", NULL, CELL_FLAG},
        {"measured", NULL, CELL_FLAG},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    VEC_EACH (file, &manifest->files) {
        const RewriteSummary *summary = &file->summary;
        double bytes = quotient(summary->hot_bytes_after, summary->hot_bytes_before);
        double branches = quotient(summary->taken_branches_after, summary->taken_branches_before);
        table_add_row(&table,
                      (Cell[]){{.real = file->share},
                               {.real = copied_share(summary)},
                               {.real = bytes},
                               {.real = branches},
                               {.real = has_copy(file) ? quotient(file->copy_id.stamp.size,
                                                                  file->original_id.stamp.size)
                                                       : NAN},
                               {.text = verdict_key(file->verdict)},
                               {.text = file->original},
                               {.text = file->name},
                               {.number = !file->is_untried},
                               {.number = was_measured(manifest, file)}});
    }
    add_measurement(&table, &manifest->measured);
    add_heap(&table, manifest);
    table_add_figure(&table, "chosen", CELL_TEXT, (Cell){.text = manifest->chosen});
    return table;
}

static void write_advice(Buffer *out, const char *lead, const TuneOptions *options)
{
    buffer_format(out, "\n%s ", lead);
    write_quoted(out, options->folder);
    buffer_format(out, "%s --", options->mirror ? " --mirror" : "");
    if (options->argv)
        write_command(out, options->argv);
    else
        buffer_format(out, " COMMAND...");
    VEC_PUSH(out, '\n');
}

static void write_parts(Buffer *out, const Manifest *manifest)
{
    const Comparison *measured = &manifest->measured;
    char *heap = heap_choice_text(&manifest->heap);
    if (heap)
        buffer_format(out, "The code alone gave %.3f, which leaves %.3f to a heap with %s.\n",
                      manifest->code_ratio, measured->ratio / manifest->code_ratio, heap);
    if (measured->peak_a && measured->peak_b)
        buffer_format(out, "Peak memory went from %.1f MB to %.1f MB.\n",
                      (double)measured->peak_a / 1e6, (double)measured->peak_b / 1e6);
    free(heap);
}

// A root in a scratch folder is an image's, which `hone image` goes on with.
static void write_next_step(Call *call, const TuneOptions *options, const Manifest *manifest)
{
    Buffer *out = &call->console.out;
    if (!call_has(call, &option_root)) {
        if (manifest_count(manifest, VERDICT_MISBEHAVES))
            write_advice(out, "To find the function at fault:\n  hone bisect", options);
        if (manifest_count(manifest, VERDICT_KEPT))
            write_advice(out, "To use the result, with this command or any other:\n  hone run",
                         options);
    } else if (manifest_count(manifest, VERDICT_KEPT) &&
               !strstr(call_text(call, &option_root, ""), SCRATCH_PREFIX)) {
        buffer_format(out, "\nTo install the result:\n  hone apply --root ");
        write_quoted(out, call_text(call, &option_root, ""));
        VEC_PUSH(out, ' ');
        write_quoted(out, call_text(call, &option_folder, "hone.out"));
        VEC_PUSH(out, '\n');
    }
}

static void write_conclusion(Buffer *out, const Manifest *manifest)
{
    if (manifest->chosen)
        buffer_format(out, "\nThe search chose %s.\n", manifest->chosen);
    if (manifest->measured.rounds) {
        buffer_format(out, "\ntuned/original ");
        write_comparison(out, &manifest->measured);
        write_parts(out, manifest);
    } else if (manifest_count(manifest, VERDICT_KEPT)) {
        buffer_format(out, "\nNothing was measured, so the gain is not known.\n");
    }
    if (manifest_count(manifest, VERDICT_KEPT))
        return;
    if (manifest_count(manifest, VERDICT_UNPROVEN))
        buffer_format(
            out, "\nNo gain was shown, so the copies are not used. To measure further, give 'hone "
                 "compare'\n"
                 "the command with and without 'hone run --unproven'. 'hone adopt' keeps them.\n");
    else if (manifest_count(manifest, VERDICT_LARGER))
        buffer_format(
            out, "\nThe copies take too much memory, so none is kept. --max-memory allows more.\n");
    else if (manifest->measured.rounds)
        buffer_format(out, "\nNo copy was faster, so none is kept.\n");
}

static Error *tune_and_report(Call *call, const TuneOptions *options)
{
    Manifest manifest;
    Error *error = tune(options, &call->console.progress, &manifest);
    if (!error && (wants_prose(call) || call_has(call, &option_json))) {
        Table table = file_table(&manifest);
        print_table(call, &table);
    }
    if (!error && wants_prose(call)) {
        write_conclusion(&call->console.out, &manifest);
        write_next_step(call, options, &manifest);
    }
    if (!error && manifest_count(&manifest, VERDICT_MISBEHAVES) == manifest.files.count)
        error =
            error_new("%s: misbehaves with every optimized file, so none is kept; 'hone bisect' "
                      "finds the function to skip",
                      options->argv[0]);
    manifest_deinit(&manifest);
    return error ? error : view_if_asked(call, options->folder);
}

static Error *read_heap_options(Call *call, TuneOptions *options)
{
    unsigned rounds = options->plan.rounds;
    const char *ratio = call_text(call, &option_max_memory, NULL);
    char *end = NULL;
    options->allocator = call_text(call, &option_allocator, NULL);
    options->tunes_heap = options->measure && !call_has(call, &option_no_heap) &&
                          (!rounds || rounds >= ENOUGH_ROUNDS);
    options->max_memory = ratio ? strtod(ratio, &end) : 0;
    if (ratio && (*end || !(options->max_memory > 0)))
        return usage_error(call, "--max-memory takes a ratio, such as 1.2, not '%s'", ratio);
    if (options->allocator && !options->tunes_heap)
        return usage_error(
            call, "--allocator needs at least %d rounds of measuring, and cannot go with --no-heap",
            ENOUGH_ROUNDS);
    return NULL;
}

static Error *read_load(Call *call, LoadPlan *load, regex_t *metric)
{
    const char *pattern = call_text(call, &option_metric, NULL);
    *load = (LoadPlan){call_text(call, &option_load, NULL), call_text(call, &option_ready, NULL),
                       .lower_is_better = call_has(call, &option_lower)};
    if (!load->load && (load->ready || pattern))
        return usage_error(call, "--ready and --metric need --load");
    if (load->lower_is_better && !pattern)
        return usage_error(call, "--lower-is-better needs --metric");
    if (load->load && call_has(call, &option_duet))
        return usage_error(call, "a server cannot run beside itself; leave out --duet");
    if (pattern && regcomp(metric, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return usage_error(
            call, "--metric takes an extended regular expression, such as 'tps = ([0-9.]+)'");
    load->metric = pattern ? metric : NULL;
    return NULL;
}

static Error *read_sources(Call *call, TuneOptions *options)
{
    static const Option *const need_command[] = {&option_load,      &option_search,
                                                 &option_rounds,    &option_duet,
                                                 &option_allocator, &option_max_memory};
    bool has_inputs = call_has(call, &option_inputs);
    options->pid = (pid_t)call_number(call, &option_pid, 0);
    options->seconds = (unsigned)call_number(call, &option_seconds, 0);
    if (options->seconds && !options->pid)
        return usage_error(call, "--seconds needs -p");
    if (!has_inputs && !options->pid)
        return call->argv
                   ? NULL
                   : usage_error(call,
                                 "tune needs a command to run after '--', or -p PID, or -f FILE");
    if (call->argv)
        return usage_error(call, "-p and -f cannot go with a command");
    for (size_t i = 0; i < COUNT_OF(need_command); i++)
        if (call_has(call, need_command[i]))
            return usage_error(call, "--%s needs a command to run", need_command[i]->name);
    call_texts(call, &option_inputs, &options->inputs);
    return NULL;
}

static Error *read_user(Call *call, User *user)
{
    const char *text = call_text(call, &option_user, NULL);
    char *end = NULL;
    if (!text)
        return NULL;
    user->is_set = true;
    user->uid = (uid_t)strtoul(text, &end, 10);
    bool has_group = end > text && *end == ':' && end[1];
    user->gid = has_group ? (gid_t)strtoul(end + 1, &end, 10) : 0;
    return has_group && !*end
               ? NULL
               : usage_error(call, "--user takes two numbers, such as 999:999, not '%s'", text);
}

// From here on, paths are those inside the root.
static Error *move_into_root(Call *call, TuneOptions *options)
{
    const char *root = call_text(call, &option_root, NULL);
    if (!root)
        return call_has(call, &option_env) || call_has(call, &option_user) ||
                       call_has(call, &option_workdir)
                   ? usage_error(call, "--env, --user and --workdir need --root")
                   : NULL;
    if (!call->argv || call_has(call, &option_view))
        return usage_error(call, "--root needs a command to run, and cannot go with --view");
    TRY(read_user(call, &options->user));
    TRY(root_enter(root, &options->folder, true));
    const char *start = call_text(call, &option_workdir, "/");
    if (chdir(start) != 0)
        return error_from_errno("%s, inside %s", start, root);
    if (call_has(call, &option_env))
        clearenv();
    VEC_EACH (setting, &call->settings)
        if (setting->option == &option_env)
            putenv((char *)setting->text);
    return NULL;
}

static Error *run(Call *call)
{
    TuneOptions options = {
        .argv = call->argv,
        .folder = call_text(call, &option_folder, "hone.out"),
        .named_only = call_has(call, &option_named_only),
        .mirror = call_has(call, &option_mirror),
        .measure = !call_has(call, &option_no_measure),
        .search = call_has(call, &option_search),
        .level = read_level(call),
        .plan = {(unsigned)call_number(call, &option_rounds, 0), call_has(call, &option_duet),
                 .adapts = true},
    };
    if (options.named_only && !call_has(call, &option_binary))
        return usage_error(call, "--named-only needs at least one --binary");
    if (!options.measure && (options.plan.rounds || options.plan.duet || options.search))
        return usage_error(call, "--no-measure cannot go with --rounds, --duet or --search");
    if (options.search && options.plan.rounds && options.plan.rounds < ENOUGH_ROUNDS)
        return usage_error(call, "--search needs at least %d rounds to tell a gain from noise",
                           ENOUGH_ROUNDS);
    TRY(read_heap_options(call, &options));
    LoadPlan load;
    regex_t metric;
    TRY(read_load(call, &load, &metric));
    options.plan.load = load.load ? &load : NULL;
    call_texts(call, &option_binary, &options.binaries);
    Error *error = read_sources(call, &options);
    if (!error)
        error = read_optimize_options(call, &options.optimize);
    if (!error)
        error = move_into_root(call, &options);
    if (!error)
        error = tune_and_report(call, &options);
    optimize_options_deinit(&options.optimize);
    string_vec_free(&options.binaries);
    string_vec_free(&options.inputs);
    if (load.metric)
        regfree(&metric);
    return error;
}

const CommandSpec tune_command = {
    .name = "tune",
    .summary = "make the programs that a command runs faster",
    .operands = "",
    .takes_command = true,
    .command_is_optional = true,
    .description =
        "Finds the executables and libraries that COMMAND spends its time in, and writes faster "
        "copies of them to DIR for 'hone run'. It keeps a copy only if COMMAND's exit status and "
        "output stay the same and it measures faster. It also tries settings of the heap. The "
        "originals are not changed.\n\n"
        "COMMAND runs several times: at least four, and twice more for each round of measuring. It "
        "should "
        "do typical work, succeed, and be safe to repeat.",
    .example = "hone tune -- g++ -O2 -c big.cpp\nhone run hone.out -- g++ -O2 -c other.cpp",
    .options = (const Option *const[]){&option_pid, &option_seconds, &option_inputs, &option_root,
                                       TUNE_OPTIONS, &option_view, NULL},
    .run = run,
};
