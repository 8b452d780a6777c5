// The options that `tune` and `image` have in common.
#pragma once

#include "cli/options/rewrite.h"

extern const Option option_folder, option_binary, option_named_only, option_no_measure,
    option_search, option_no_heap, option_allocator, option_max_memory, option_load, option_ready,
    option_metric, option_lower, option_rounds, option_env, option_user, option_workdir;

#define TUNE_OPTIONS \
    &option_folder, &option_binary, &option_named_only, &option_load, &option_ready, \
        &option_metric, &option_lower, &option_no_measure, &option_search, &option_no_heap, \
        &option_allocator, &option_max_memory, &option_rounds, &option_duet, &option_mirror, \
        &option_env, &option_user, &option_workdir, PASS_OPTIONS, REWRITE_OPTIONS, &option_json
