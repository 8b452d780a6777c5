// What the commands that read recordings have in common.
#pragma once

#include "cli/command.h"
#include "report/input.h"

extern const Option option_sampled_event, option_from, option_to, option_sampled_pid,
    option_sampled_tid, option_no_inline, option_source_search, option_state, option_idle,
    option_binary_search;

#define SAMPLE_OPTIONS \
    &option_from, &option_to, &option_sampled_pid, &option_sampled_tid, &option_sampled_event, \
        &option_state, &option_idle, &option_no_inline, &option_binary_search

// From the first operand, if there is one, and the options above. The caller frees
// `binary_folders`, even after an error.
Error *read_sample_source(Call *call, SampleSource *source);
// `*nanoseconds` stays as it is if the option was not given.
Error *read_time(Call *call, const Option *option, uint64_t *nanoseconds);
// The values of an option that names folders, which must exist. The caller frees `folders`.
Error *read_folders(const Call *call, const Option *option, StringVec *folders);
// The index of an option's value in `names`; `*index` stays as it is if the option was not given.
Error *read_choice(Call *call, const Option *option, const char *const *names, size_t count,
                   size_t *index);
// On a terminal, cuts the results' lines to its width.
void fit_to_terminal(Call *call);
