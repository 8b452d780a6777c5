#include "view/tuned_code.h"

#include "profile/calls.h"
#include "text/names.h"
#include "view/code_runs.h"
#include "view/heat_map.h"

// By function. The caller frees it.
static uint64_t *count_calls(const Profile *profile, Cfg *cfg)
{
    const Program *program = cfg->program;
    uint64_t *counts = xcalloc(program->functions.count + 1, sizeof *counts);
    CallCounts calls = {0};
    VEC_EACH (counted, &profile->functions) {
        const Function *function = program_function_starting(program, counted->address);
        calls.count = 0;
        if (function && !cfg_build(cfg, function))
            list_calls(cfg, counted, &calls);
        VEC_EACH (call, &calls)
            if (call->callee)
                counts[call->callee - program->functions.items] += call->count;
    }
    VEC_FREE(&calls);
    return counts;
}

// A function that was left alone has no counts of its own, so it is known by the calls to it.
static void write_left_alone(Buffer *out, bool has_requests, const Profile *profile,
                             const Program *program)
{
    Cfg cfg;
    cfg_init(&cfg, program);
    uint64_t *calls = count_calls(profile, &cfg);
    json_open(out, "leftAlone", '[');
    VEC_EACH (function, &program->functions) {
        uint64_t count = calls[function - program->functions.items];
        if (!count || profile_function(profile, function->address))
            continue;
        SkipReason reason = cfg_build(&cfg, function);
        if (!reason && !has_requests)
            continue;
        char *name = display_name(function->symbol, function->address);
        json_open(out, NULL, '{');
        json_text(out, "name", name);
        json_address(out, "address", function->address);
        json_text(out, "reason", skip_reason_text(reason ? reason : SKIP_BY_REQUEST));
        json_count(out, "calls", count);
        json_close(out, '}');
        free(name);
    }
    json_close(out, ']');
    free(calls);
    cfg_deinit(&cfg);
}

static Error *write_map(Buffer *out, const char *path, const Profile *profile)
{
    ElfFile copy = {0};
    Error *error = path ? elf_open(path, &copy) : NULL;
    write_heat_map(out, profile, path && !error ? &copy : NULL);
    elf_deinit(&copy);
    return error;
}

Error *write_tuned_code(Page *page, const TunedCode *code, size_t parts)
{
    Buffer *out = &page->tunings;
    Profile profile = {0};
    Input input = {0};
    Error *error = open_profiled(page, code->profile, code->original, &profile, &input);
    if (!error) {
        write_left_alone(out, code->has_requests, &profile, &input.program);
        error = add_profile_run(page, code->profile, &profile, &input.program, parts);
        input_close(&input);
    }
    if (!error) {
        json_index(out, "run", page->run_count - 1);
        error = write_map(out, code->copy, &profile);
    }
    profile_deinit(&profile);
    return error;
}
