#include "report/input.h"

#include "base/hash.h"
#include "os/file_kind.h"
#include "recording/last.h"
#include "recording/open.h"
#include "recording/recorded_file.h"
#include "report/routine_choice.h"

#include <errno.h>
#include <unistd.h>

enum {
    MAX_WARNINGS = 5
};

void note_warnings(const Progress *progress, const StringVec *warnings)
{
    Map seen = {0};
    VEC(const char *) distinct = {0};
    VEC_EACH (warning, warnings)
        if (!(*map_at(&seen, key_of_text(*warning)))++)
            VEC_PUSH(&distinct, *warning);
    size_t shown = distinct.count > MAX_WARNINGS + 1 ? MAX_WARNINGS : distinct.count;
    for (size_t i = 0; i < shown; i++)
        progress_note(progress, "%s", distinct.items[i]);
    if (shown < distinct.count)
        progress_note(progress, "and %zu more like these", distinct.count - shown);
    VEC_FREE(&distinct);
    map_deinit(&seen);
}

static void note_other_events(const SampleInput *input, const Progress *progress)
{
    const Recording *recording = &input->recording;
    if (input->selection.filter.event || recording->events.count == 1)
        return;
    VEC_EACH (sample, &recording->samples) {
        if (sample->event != input->selection.event) {
            progress_note(progress, "%s: has other events too, such as %s; choose one with --event",
                          input->path, recording->events.items[sample->event].name);
            return;
        }
    }
}

Error *sample_input_open(const SampleSource *source, const Progress *progress, SampleInput *input)
{
    *input = (SampleInput){.path = source->path ? xstrdup(source->path) : last_recording()};
    if (!source->path && access(input->path, F_OK) != 0 && errno == ENOENT)
        return error_new("%s: no such recording; make one with 'hone record -- COMMAND', or name "
                         "another",
                         input->path);
    FileKind kind = file_kind(input->path);
    if (is_profile_kind(kind) || kind == FILE_TRACE)
        return error_new("%s: is a %s, and has no samples; read it with 'hone %s'", input->path,
                         kind == FILE_TRACE ? "trace" : "profile",
                         kind == FILE_TRACE ? "events" : "profile show");
    progress_step(progress, "reading %s", input->path);
    TRY(recording_open(input->path, &input->recording));
    note_warnings(progress, &input->recording.warnings);
    find_moved_files(&input->recording, &source->binary_folders);
    TRY(error_prefix(selection_make(&input->recording, &source->filter, &input->selection), "%s",
                     input->path));
    note_other_events(input, progress);
    if (input->selection.idle_threads)
        progress_note(progress,
                      "%s: left out the waits of %zu idle threads, for which one of each pool "
                      "stands; --idle keeps them",
                      input->path, input->selection.idle_threads);
    progress_step(progress, "finding functions");
    places_find(&input->recording, source->detail, &input->places);
    note_warnings(progress, &input->places.warnings);
    return NULL;
}

void sample_input_close(SampleInput *input)
{
    places_deinit(&input->places);
    selection_deinit(&input->selection);
    recording_deinit(&input->recording);
    free(input->path);
    input->path = NULL;
}

Error *sample_input_choose(const SampleInput *input, const char *pattern, bool **is_chosen)
{
    *is_chosen = routines_named(&input->places, pattern);
    return *is_chosen ? NULL
                      : error_new("%s: no sample is in a function named '%s'; 'hone report' lists "
                                  "them, and a glob such as '*name*' matches part of one",
                                  input->path, pattern);
}
