// From a line to its code.
#include "api/sources.h"

#include <inttypes.h>

typedef struct {
    SourceMap *map;
    char *file;
    uint32_t line;
    bool has_file;
    uint32_t next_line;  // the nearest after it that has code, or 0
    Spans found;
} LineSearch;

static bool path_ends_with(const char *path, const char *end)
{
    size_t length = strlen(path);
    if (length < strlen(end))
        return false;
    const char *tail = path + length - strlen(end);
    return strcmp(tail, end) == 0 && (tail == path || tail[-1] == '/');
}

// A build outside the source tree records paths such as /project/build/../src/util.c.
static char *without_parent_steps(const char *path)
{
    char *plain = xstrdup(path);
    for (char *from = plain, *step; (step = strstr(from, "/../"));) {
        char *folder = step;
        while (folder > plain && folder[-1] != '/')
            folder--;
        bool cancels = folder < step && !starts_with(folder, "../");
        if (cancels)
            memmove(folder, step + strlen("/../"), strlen(step + strlen("/../")) + 1);
        from = cancels ? folder - (folder > plain) : step + 1;
    }
    return plain;
}

static bool is_wanted(const char *path, const char *wanted)
{
    char *plain = without_parent_steps(path);
    bool is_match = path_ends_with(path, wanted) || path_ends_with(plain, wanted);
    free(plain);
    return is_match;
}

// For each of the unit's files, whether it is the one; or NULL if none is. The caller frees it.
static bool *match_files(const LineSearch *search, SourceUnit *unit)
{
    const UnitLines *lines = unit_files(unit);
    bool *matches = NULL;
    for (size_t i = 0; i < lines->files.count; i++) {
        const char *name = lines->files.items[i].name;
        if (!name || strcmp(path_name(name), path_name(search->file)) != 0 ||
            !is_wanted(unit_file_path(unit, i), search->file))
            continue;
        if (!matches)
            matches = xcalloc(lines->files.count, sizeof *matches);
        matches[i] = true;
    }
    return matches;
}

static void add_code(LineSearch *search, const SourceUnit *unit, uint32_t line, Span code)
{
    if (code.start >= code.end || source_unit_at(search->map, code.start) != unit)
        return;
    if (line == search->line)
        VEC_PUSH(&search->found, code);
    else if (line > search->line && (!search->next_line || line < search->next_line))
        search->next_line = line;
}

static void search_rows(LineSearch *search, SourceUnit *unit, const bool *matches)
{
    const UnitLines *lines = unit_lines(unit);
    VEC_EACH (sequence, &lines->sequences) {
        VEC_EACH (row, &sequence->rows) {
            uint64_t end = row == &VEC_LAST(&sequence->rows) ? sequence->end : row[1].address;
            if (row->file < lines->files.count && matches[row->file])
                add_code(search, unit, row->line, (Span){row->address, end, 0});
        }
    }
}

// A line that only calls a function that was inlined has no row of its own.
static void search_calls(LineSearch *search, SourceUnit *unit, const bool *matches)
{
    const UnitScopes *scopes = unit_scopes(unit_with_entries(&search->map->package, unit));
    size_t file_count = unit_files(unit)->files.count;
    VEC_EACH (span, &scopes->by_address)
        for (const Scope *scope = &scopes->scopes.items[span->value]; scope->depth > 0;
             scope = scope_parent(scopes, scope))
            if (scope->call_file < file_count && matches[scope->call_file])
                add_code(search, unit, scope->call_line, (Span){span->start, span->end, 0});
}

static HoneError *explain_no_code(const HoneModule *module, const LineSearch *search)
{
    if (!search->has_file)
        return api_error(HONE_NO_LINE, "%s: its debug information names no file %s", module->path,
                         search->file);
    char *hint = search->next_line
                     ? xformat("; the next line with some is %" PRIu32, search->next_line)
                     : xstrdup("");
    HoneError *error = api_error(HONE_NO_LINE, "%s: %s:%" PRIu32 " has no code%s", module->path,
                                 search->file, search->line, hint);
    free(hint);
    return error;
}

HoneError *hone_find_line(const HoneModule *module, const char *file, uint32_t line,
                          HoneRange **ranges, size_t *count)
{
    *ranges = NULL;
    *count = 0;
    Sources *sources = NULL;
    API_TRY(lock_sources(module, &sources));
    LineSearch search = {&sources->map, source_path_join(NULL, file), .line = line};
    VEC_EACH (each, &sources->units) {
        bool *matches = each->ranges.count ? match_files(&search, each->unit) : NULL;
        if (!matches)
            continue;
        search.has_file = true;
        search_rows(&search, each->unit, matches);
        search_calls(&search, each->unit, matches);
        free(matches);
    }
    unlock_sources(sources);
    spans_flatten(&search.found);
    HoneError *error = search.found.count ? NULL : explain_no_code(module, &search);
    if (!error)
        *ranges = xcalloc(search.found.count, sizeof **ranges);
    for (size_t i = 0; !error && i < search.found.count; i++)
        (*ranges)[(*count)++] =
            (HoneRange){{search.found.items[i].start}, {search.found.items[i].end}};
    VEC_FREE(&search.found);
    free(search.file);
    return error;
}
