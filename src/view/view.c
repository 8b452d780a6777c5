#include "os/file.h"
#include "profile/profile.h"
#include "stat/format/file.h"
#include "text/text_file.h"
#include "trace/trace.h"
#include "view/page.h"

#include <elf.h>
#include <unistd.h>

// In the order in which the page lists them.
typedef enum {
    FILE_RECORDING,
    FILE_PROFILE,
    FILE_TUNING,
    FILE_BINARY,
    FILE_COUNTERS,
    FILE_TRACE,
    FILE_KIND_COUNT
} FileKind;

static Error *(*const adders[FILE_KIND_COUNT])(Page *, const char *) = {
    page_add_recording, page_add_profile,  page_add_tuning,
    page_add_binary,    page_add_counters, page_add_trace,
};

static bool is_elf(Cursor bytes)
{
    const uint8_t *magic = cursor_take(&bytes, SELFMAG);
    return magic && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

// Folded stacks have no mark of their own, so all else is taken for a recording. So is a pipe.
static Error *find_kind(Page *page, const char *path, FileKind *kind)
{
    *kind = FILE_RECORDING;
    struct stat status;
    bool is_input = strcmp(path, "-") == 0;
    if ((is_input ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return error_from_errno("%s", path);
    page_restrict(page, &status);
    if (is_input)
        return NULL;
    if (S_ISDIR(status.st_mode))
        *kind = FILE_TUNING;
    if (!S_ISREG(status.st_mode))
        return NULL;
    MappedFile file = {0};
    TRY(file_map(path, &file));
    Cursor bytes = cursor_over(file.data, file.size, 0);
    if (is_elf(bytes))
        *kind = FILE_BINARY;
    else if (is_trace(bytes))
        *kind = FILE_TRACE;
    else if (is_count_file(bytes))
        *kind = FILE_COUNTERS;
    else if (profile_kind(path) != PROFILE_KIND_OTHER)
        *kind = FILE_PROFILE;
    file_unmap(&file);
    return NULL;
}

// The reader of recordings is the last resort, and names only the kinds that it knows.
static Error *add_file(Page *page, const char *path, FileKind kind)
{
    progress_step(page->progress, "reading %s", path);
    Error *error = adders[kind](page, path);
    if (!error || !strstr(error->message, "is not a recording"))
        return error;
    const char *advice = strstr(error->message, SAVE_AS_UTF8) ? SAVE_AS_UTF8 : "";
    error_destroy(error);
    return error_new(
        "%s: is not a recording, profile, trace or binary, nor the JSON of 'hone stat'%s", path,
        advice);
}

static Error *fill(Page *page, FileKind *kinds)
{
    const StringVec *paths = &page->options->paths;
    for (size_t i = 0; i < paths->count; i++) {
        if (file_is_same(paths->items[i], page->options->output))
            return error_new("%s: is an input; choose another name with -o", paths->items[i]);
        TRY(find_kind(page, paths->items[i], &kinds[i]));
        if (kinds[i] == FILE_BINARY)
            VEC_PUSH(&page->binaries, xstrdup(paths->items[i]));
    }
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        for (size_t i = 0; i < paths->count; i++)
            if (kinds[i] == kind)
                TRY(add_file(page, paths->items[i], kind));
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
    FileKind *kinds = xcalloc(options->paths.count + 1, sizeof *kinds);
    error = fill(&page, kinds);
    free(kinds);
    page_deinit(&page);
    return error;
}
