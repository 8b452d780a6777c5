#include "api/choose.h"
#include "cli/inspect_views.h"
#include "cli/options/debug.h"
#include "cli/options/profile.h"
#include "cli/results.h"
#include "inspect/inspection.h"
#include "inspect/rows.h"
#include "program/input.h"
#include "report/input.h"

static const Option option_functions = {
    .name = "functions",
    .help = "list every function (the default)",
};
static const Option option_skipped = {
    .name = "skipped",
    .help = "list those that cannot be copied, and say why",
};
static const Option option_loops = {
    .name = "loops",
    .help = "list every loop, with its source line",
};
static const Option option_cfg = {
    .name = "cfg",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "show a function's blocks and edges",
};
static const Option option_disasm = {
    .name = "disasm",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "show a function's instructions with their source",
};
static const Option option_calls = {
    .name = "calls",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "list a function's callers and callees",
};
static const Option option_lines = {
    .name = "lines",
    .help = "turn each address on standard input into a line, and FILE:LINE into addresses",
};
static const Option option_function = {
    .name = "function",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "with --loops: only this function's",
};
static const Option option_dot = {
    .name = "dot",
    .help = "with --cfg: write for Graphviz",
};
static const Option option_source_dir = {
    .name = "source-dir",
    .kind = VALUE_FOLDER,
    .value = "DIR",
    .help = "with --disasm: look for the sources here first",
    .repeats = true,
};
static const Option option_profile = PROFILES_OPTION("add counts and average trip counts");

static const Option *const views[] = {&option_functions, &option_skipped, &option_loops,
                                      &option_cfg,       &option_disasm,  &option_calls,
                                      &option_lines};

static Error *check_pair(Call *call, const Option *option, const Option *needed)
{
    if (call_has(call, option) && !call_has(call, needed))
        return usage_error(call, "--%s goes with --%s", option->name, needed->name);
    return NULL;
}

static Error *choose_view(Call *call, const Option **view)
{
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (call_has(call, views[i]) && *view)
            return usage_error(call, "give one of --%s and --%s", (*view)->name, views[i]->name);
        if (call_has(call, views[i]))
            *view = views[i];
    }
    if (!*view)
        *view = &option_functions;
    TRY(check_pair(call, &option_function, &option_loops));
    TRY(check_pair(call, &option_dot, &option_cfg));
    TRY(check_pair(call, &option_source_dir, &option_disasm));
    TRY(check_pair(call, &option_match_stale, &option_profile));
    if (call_has(call, &option_dot) && call_has(call, &option_json))
        return usage_error(call, "give one of --dot and --json");
    if (*view == &option_lines && call_has(call, &option_profile))
        return usage_error(call, "--lines has no use for a profile");
    return NULL;
}

static void note_missing_lines(Call *call, const HoneModule *module)
{
    const char *path = NULL;
    HoneError *error = hone_module_debug_file(module, &path);
    if (error)
        progress_note(&call->console.progress, "%s", hone_error_message(error));
    hone_error_free(error);
}

static void print_graph(Call *call, const Option *view, const HoneCfg *cfg, const Profile *profile)
{
    Buffer *out = &call->console.out;
    bool as_json = call_has(call, &option_json);
    HoneSyntax syntax = call_has(call, &option_intel) ? HONE_SYNTAX_INTEL : HONE_SYNTAX_ATT;
    if (view == &option_calls || (view == &option_disasm && as_json)) {
        Table table = view == &option_calls ? call_table(cfg, profile)
                                            : disassembly_table(cfg, profile, syntax);
        print_table(call, &table);
    } else if (view == &option_disasm) {
        StringVec folders = {0};
        call_texts(call, &option_source_dir, &folders);
        StringVec warnings = {0};
        write_disassembly(out, cfg, profile, syntax, &folders, &warnings);
        note_warnings(&call->console.progress, &warnings);
        string_vec_free(&warnings);
        string_vec_free(&folders);
    } else if (call_has(call, &option_dot)) {
        write_cfg_dot(out, cfg, profile, syntax);
    } else {
        (as_json ? write_cfg_json : write_cfg_text)(out, cfg, profile);
    }
    if (view == &option_cfg && !hone_cfg_is_complete(cfg))
        progress_note(&call->console.progress,
                      "edges may be missing: not every jump's targets could be proved");
}

static void note_refusal(Call *call)
{
    Error *refusal = check_rewritable(call->operands.items[0]);
    if (!refusal)
        return;
    progress_note(&call->console.progress, "%s", refusal->message);
    error_destroy(refusal);
}

static Error *print_view(Call *call, const Option *view, const HoneModule *module,
                         const Profile *profile)
{
    if (view == &option_lines)
        return answer_line_questions(call, module);
    TRY(check_analysable(module));
    const char *name = call_text(call, view->kind == VALUE_TEXT ? view : &option_function, NULL);
    const HoneFunction *function = NULL;
    if (name)
        TRY(choose_function(module, name, &function));
    if (view == &option_skipped)
        note_refusal(call);
    if (view == &option_functions || view == &option_skipped)
        return print_functions(call, module, profile, view == &option_skipped);
    if (profile)
        TRY(check_countable(module));
    note_missing_lines(call, module);
    if (view == &option_loops) {
        print_loops(call, module, profile, function);
        return NULL;
    }
    HoneCfg *cfg = NULL;
    TRY(error_from_api(hone_cfg_create(function, &cfg)));
    print_graph(call, view, cfg, profile);
    hone_cfg_free(cfg);
    return NULL;
}

static Error *read_profiles(Call *call, Profile *profile)
{
    StringVec paths = {0};
    call_texts(call, &option_profile, &paths);
    ProfileSources sources = {&paths, .match_stale = call_has(call, &option_match_stale)};
    ProfileMatch match = {0};
    Error *error = load_profiles_for(&sources, call->operands.items[0], profile, &match);
    if (!error)
        note_match(call, &match);
    string_vec_free(&paths);
    return error;
}

static Error *run(Call *call)
{
    const Option *view = NULL;
    TRY(choose_view(call, &view));
    progress_step(&call->console.progress, "reading %s", call->operands.items[0]);
    HoneOptions options = read_debug_options(call);
    HoneModule *module = NULL;
    TRY(error_from_api(hone_module_open(call->operands.items[0], &options, &module)));
    Profile profile = {0};
    bool has_profile = call_has(call, &option_profile);
    Error *error = has_profile ? read_profiles(call, &profile) : NULL;
    if (!error)
        error = print_view(call, view, module, has_profile ? &profile : NULL);
    profile_deinit(&profile);
    hone_module_close(module);
    return error;
}

const CommandSpec inspect_command = {
    .name = "inspect",
    .summary = "show a file's functions, loops, graphs, code and lines",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Analyses an executable or library without running it. Addresses are those in "
                   "the file, and a function with no symbol is named fn_<address>. FUNC is a name, "
                   "or any address in the function after 0x.",
    .example = "hone inspect ./prog --loops -f prog.nprof",
    .options =
        (const Option *const[]){&option_functions, &option_skipped, &option_loops, &option_cfg,
                                &option_disasm, &option_calls, &option_lines, &option_function,
                                &option_dot, &option_intel, &option_source_dir, &option_profile,
                                &option_match_stale, &option_debug_file, &option_debug_folder,
                                &option_debuginfod, &option_json, NULL},
    .run = run,
};
