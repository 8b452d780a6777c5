// The options that the commands which rewrite files have in common.
#pragma once

#include "cli/command.h"
#include "rewrite/rewrite.h"

extern const Option option_skip, option_skip_file, option_only, option_only_file, option_threads,
    option_no_debug_info, option_level, option_enable, option_disable, option_cpu, option_profiles,
    option_stress, option_dump;

#define REWRITE_OPTIONS \
    &option_skip, &option_skip_file, &option_only, &option_only_file, &option_threads, \
        &option_no_debug_info
#define PASS_OPTIONS &option_level, &option_enable, &option_disable, &option_cpu

int read_level(const Call *call);

// Release the options even after an error. None of these sets the input or the output.
Error *read_rewrite_options(Call *call, RewriteOptions *options);
void rewrite_options_deinit(RewriteOptions *options);
Error *read_optimize_options(Call *call, OptimizeOptions *options);
void optimize_options_deinit(OptimizeOptions *options);

// IN.nprof, beside the instrumented file `output`. The caller frees it.
char *default_profile(const char *input, const char *output);
// Unless a profile was given or none is needed: IN.nprof in the current folder, else beside IN.
Error *find_default_profile(OptimizeOptions *options);
