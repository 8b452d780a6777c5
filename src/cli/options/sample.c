#include "cli/options/sample.h"

#include "cli/options/quantity.h"
#include "text/text.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

const Option option_from = {
    .name = "from",
    .kind = VALUE_TEXT,
    .value = "TIME",
    .help = "only samples from this time on, such as 2.5 (seconds) or 300ms",
};
const Option option_to = {
    .name = "to",
    .kind = VALUE_TEXT,
    .value = "TIME",
    .help = "only samples before this time",
};
const Option option_sampled_pid = {
    .name = "pid",
    .kind = VALUE_NUMBER,
    .value = "PID",
    .help = "only samples of this process",
    .most = UINT32_MAX,
};
const Option option_sampled_tid = {
    .name = "tid",
    .kind = VALUE_NUMBER,
    .value = "TID",
    .help = "only samples of this thread",
    .most = UINT32_MAX,
};
const Option option_sampled_event = {
    .name = "event",
    .letter = 'e',
    .kind = VALUE_TEXT,
    .value = "EVENT",
    .help = "the event to use, if the recording has several (default: the first)",
};
const Option option_source_search = {
    .name = "source-dir",
    .kind = VALUE_FOLDER,
    .value = "DIR",
    .help = "look for the sources here first",
    .repeats = true,
};
const Option option_state = {
    .name = "state",
    .kind = VALUE_TEXT,
    .value = "LIST",
    .help =
        "of a --wall recording, only running or waiting; or ready, lock, io, sleep, child, other",
};
const Option option_idle = {
    .name = "idle",
    .help = "keep the waits of every thread of an idle pool",
};
const Option option_binary_search = {
    .name = "binary-dir",
    .kind = VALUE_FOLDER,
    .value = "DIR",
    .help = "look here for programs and libraries that have moved",
    .repeats = true,
};
const Option option_no_inline = {
    .name = "no-inline",
    .help = "charge inlined code to the function and line that it was inlined at",
};

Error *read_time(Call *call, const Option *option, uint64_t *nanoseconds)
{
    const char *text = call_text(call, option, NULL);
    if (!text || parse_nanoseconds(text, nanoseconds))
        return NULL;
    return usage_error(call, "--%s takes a time after the start, such as 2.5 or 300ms, not '%s'",
                       option->name, text);
}

static Error *read_states(Call *call, unsigned *states)
{
    StringVec words = {0};
    split_words(call_text(call, &option_state, ""), &words);
    Error *error = NULL;
    VEC_EACH (word, &words) {
        unsigned bits =
            strcmp(*word, "waiting") == 0 ? (1U << STATE_COUNT) - 1 - (1U << STATE_RUNNING) : 0;
        for (RunState state = 0; state < STATE_COUNT; state++)
            bits |= (unsigned)(strcmp(*word, state_names[state]) == 0) << state;
        if (!bits && !error)
            error = usage_error(
                call,
                "--state takes running, waiting, ready, lock, io, sleep, child or other, not '%s'",
                *word);
        *states |= bits;
    }
    string_vec_free(&words);
    return error;
}

Error *read_sample_source(Call *call, SampleSource *source)
{
    *source = (SampleSource){
        .path = call->operands.count ? call->operands.items[0] : NULL,
        .filter = {.event = call_text(call, &option_sampled_event, NULL),
                   .has_pid = call_has(call, &option_sampled_pid),
                   .has_tid = call_has(call, &option_sampled_tid),
                   .pid = (uint32_t)call_number(call, &option_sampled_pid, 0),
                   .tid = (uint32_t)call_number(call, &option_sampled_tid, 0),
                   .keeps_idle = call_has(call, &option_idle)},
        .detail = call_has(call, &option_no_inline) ? DETAIL_LINES : DETAIL_INLINES,
    };
    TRY(read_time(call, &option_from, &source->filter.from));
    TRY(read_time(call, &option_to, &source->filter.to));
    if (call_has(call, &option_to) && source->filter.to <= source->filter.from)
        return usage_error(call, "--to must be later than --from");
    TRY(read_states(call, &source->filter.states));
    return read_folders(call, &option_binary_search, &source->binary_folders);
}

Error *read_folders(const Call *call, const Option *option, StringVec *folders)
{
    call_texts(call, option, folders);
    VEC_EACH (folder, folders) {
        struct stat status;
        if (stat(*folder, &status) != 0)
            return error_from_errno("%s", *folder);
        if (!S_ISDIR(status.st_mode))
            return error_new("%s: is not a folder", *folder);
    }
    return NULL;
}

Error *read_choice(Call *call, const Option *option, const char *const *names, size_t count,
                   size_t *index)
{
    const char *text = call_text(call, option, NULL);
    for (size_t i = 0; text && i < count; i++) {
        if (strcasecmp(text, names[i]) == 0) {
            *index = i;
            return NULL;
        }
    }
    if (!text)
        return NULL;
    Buffer list = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    buffer_string(&list, "");
    Error *error =
        usage_error(call, "--%s takes %s, not '%s'", option->name, (char *)list.items, text);
    VEC_FREE(&list);
    return error;
}

void fit_to_terminal(Call *call)
{
    struct winsize size = {0};
    if (!call_has(call, &option_json) && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 &&
        size.ws_col >= 80)
        clip_lines(&call->console.out, size.ws_col);
}
