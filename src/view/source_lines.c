// Of each source file, only the lines around those that the page refers to.
#include "inspect/sources.h"
#include "view/run.h"

enum {
    CONTEXT_LINES = 3,
    LONGEST_GAP = 40,  // that is filled in
    LONGEST_LINE = 400,
    MOST_SOURCE_BYTES = 6 << 20,
};

static void write_line(Buffer *out, uint32_t number, const char *line)
{
    char *text = xformat("%.*s%s", LONGEST_LINE, line, strlen(line) > LONGEST_LINE ? "..." : "");
    json_open(out, NULL, '[');
    json_count(out, NULL, number);
    json_text(out, NULL, text);
    json_close(out, ']');
    free(text);
}

static void write_lines(Buffer *out, const SourceText *text, const uint64_t *keys, size_t count)
{
    uint64_t next = 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t line = (uint32_t)keys[i];
        if (line > next + (i ? LONGEST_GAP : CONTEXT_LINES))
            next = line - CONTEXT_LINES;
        for (; next <= MIN(line + CONTEXT_LINES, text->lines.count); next++)
            write_line(out, (uint32_t)next, source_text_line(text, (uint32_t)next));
    }
}

// By file, a module that has code from it.
static uint32_t *find_users(const Places *places)
{
    uint32_t *modules = xcalloc(places->files.count + 1, sizeof *modules);
    memset(modules, 0xff, places->files.count * sizeof *modules);
    VEC_EACH (frame, &places->frames)
        if (frame->file != NONE)
            modules[frame->file] = places->routines.items[frame->routine].module;
    return modules;
}

static void write_source(Run *run, uint32_t file, const char *program, bool has_room)
{
    Buffer *out = &run->page->runs;
    const ViewOptions *options = run->page->options;
    const char *path = run->input.places.files.items[file];
    size_t first = VEC_LOWER_BOUND(&run->lines, (uint64_t)file << 32);
    size_t end = VEC_LOWER_BOUND(&run->lines, ((uint64_t)file + 1) << 32);
    SourceText text = {0};
    const char *missing = NULL;
    if (options->no_source)
        missing = "left out by --no-source";
    else if (!has_room)
        missing = "the page had no room for it; 'hone annotate' shows it";
    else if (!(text = source_text_read(&options->source_folders, path, program, &run->notes))
                  .lines.count)
        missing =
            text.path ? "empty, or not UTF-8 text" : "not found; name its folder with --source-dir";
    struct stat status;
    if (!missing && end > first && stat(text.path, &status) == 0)
        page_restrict(run->page, &status);
    json_open(out, NULL, '{');
    json_text(out, "path", path);
    json_text(out, "missing", missing);
    json_flag(out, "isEdited", text.is_edited);
    json_open(out, "lines", '[');
    if (end > first)
        write_lines(out, &text, run->lines.items + first, end - first);
    json_close(out, ']');
    json_close(out, '}');
    source_text_deinit(&text);
}

void write_sources(Run *run)
{
    Buffer *out = &run->page->runs;
    size_t start = out->count;
    u64_vec_sort_unique(&run->lines);
    uint32_t *users = find_users(&run->input.places);
    json_open(out, "files", '[');
    for (uint32_t file = 0; file < run->input.places.files.count; file++)
        write_source(run, file, places_module_path(&run->input.places, users[file]),
                     out->count - start < MOST_SOURCE_BYTES);
    free(users);
    json_close(out, ']');
}
