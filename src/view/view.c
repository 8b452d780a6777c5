#include "os/new_file.h"
#include "text/text_file.h"
#include "view/page.h"

#include <sys/stat.h>
#include <unistd.h>

typedef Error *Adder(Page *page, const char *path);

// In the order in which the page lists them.
static Adder *const adders[] = {
    page_add_recording, page_add_profile,  page_add_tuning,
    page_add_binary,    page_add_counters, page_add_trace,
};

// Folded stacks have no mark of their own, so all else is taken for a recording. So is a pipe.
static Error *find_adder(Page *page, const char *path, Adder **adder)
{
    struct stat status;
    bool is_input = strcmp(path, "-") == 0;
    if ((is_input ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return error_from_errno("%s", path);
    page_restrict(page, &status);
    FileKind kind = is_input ? FILE_RECORDING : file_kind(path);
    *adder = S_ISDIR(status.st_mode) ? page_add_tuning
             : is_profile_kind(kind) ? page_add_profile
             : kind == FILE_PROGRAM  ? page_add_binary
             : kind == FILE_COUNTS   ? page_add_counters
             : kind == FILE_TRACE    ? page_add_trace
                                     : page_add_recording;
    return NULL;
}

// The reader of recordings is the last resort, and names only the kinds that it knows.
static Error *add_file(Page *page, const char *path, Adder *adder)
{
    progress_step(page->progress, "reading %s", path);
    Error *error = adder(page, path);
    if (!error || !strstr(error->message, "is not a recording"))
        return error;
    const char *advice = strstr(error->message, SAVE_AS_UTF8) ? SAVE_AS_UTF8 : "";
    error_destroy(error);
    return error_new(
        "%s: is not a recording, profile, trace or binary, nor the JSON of 'hone stat'%s", path,
        advice);
}

static Error *fill(Page *page, Adder **chosen)
{
    const StringVec *paths = &page->options->paths;
    TRY(check_output(page->options->output, FILE_PAGE, paths));
    for (size_t i = 0; i < paths->count; i++) {
        TRY(find_adder(page, paths->items[i], &chosen[i]));
        if (chosen[i] == page_add_binary)
            VEC_PUSH(&page->binaries, xstrdup(paths->items[i]));
    }
    for (size_t turn = 0; turn < COUNT_OF(adders); turn++)
        for (size_t i = 0; i < paths->count; i++)
            if (chosen[i] == adders[turn])
                TRY(add_file(page, paths->items[i], chosen[i]));
    progress_step(page->progress, "writing %s", page->options->output);
    return page_write(page);
}

Error *make_view(const ViewOptions *options, const Progress *progress)
{
    TRY(check_front_end());
    Page page = {.options = options, .progress = progress, .mode = file_default_mode()};
    Error *error = find_core(options->cpu, &page.core);
    if (error && options->cpu)
        return error;
    error_destroy(error);
    Adder **chosen = xcalloc(options->paths.count + 1, sizeof *chosen);
    error = fill(&page, chosen);
    free(chosen);
    page_deinit(&page);
    return error;
}
