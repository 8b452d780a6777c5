#include "trace/filter.h"

#include <fnmatch.h>

Error *filter_check_time(const TraceFilter *filter, const Trace *trace)
{
    if (filter->from <= trace->duration)
        return NULL;
    return error_new("%s: ends at %.3f s, before --from", trace->path,
                     (double)trace->duration / 1e9);
}

static bool thread_matches(const TraceThread *thread, const char *pattern)
{
    char *end = NULL;
    uint64_t id = strtoull(pattern, &end, 10);
    if (!*end)
        return id == thread->tid;
    return strcmp(pattern, thread->name) == 0 || fnmatch(pattern, thread->name, 0) == 0;
}

Error *filter_threads(TraceFilter *filter, const Trace *trace, const StringVec *patterns)
{
    if (patterns->count)
        filter->threads = xcalloc(trace->threads.count + 1, sizeof(bool));
    VEC_EACH (pattern, patterns) {
        bool found = false;
        for (size_t i = 0; i < trace->threads.count; i++)
            if (thread_matches(&trace->threads.items[i], *pattern))
                found = filter->threads[i] = true;
        if (!found)
            return error_new("%s: no thread matches '%s'; --summary threads lists them",
                             trace->path, *pattern);
    }
    return NULL;
}

// A C++ name matches with or without its parameters, and brackets may be its own.
static bool name_matches(const char *name, const char *glob)
{
    size_t length = strlen(glob);
    return fnmatch(glob, name, 0) == 0 ||
           (strncmp(name, glob, length) == 0 && (name[length] == '(' || !name[length]));
}

Error *filter_names(TraceFilter *filter, const Trace *trace, unsigned groups,
                    const StringVec *globs)
{
    filter->names = xcalloc(trace->names.count + 1, sizeof(bool));
    VEC_EACH (glob, globs) {
        bool found = false;
        for (size_t i = 0; i < trace->names.count; i++)
            if (name_matches(trace->names.items[i].text, *glob))
                found = filter->names[i] = true;
        if (!found)
            return error_new("%s: no event matches '%s'; --summary calls lists them", trace->path,
                             *glob);
    }
    for (size_t i = 0; i < trace->names.count; i++)
        filter->names[i] =
            (filter->names[i] || !globs->count) && groups >> trace->names.items[i].group & 1;
    return NULL;
}

void filter_deinit(TraceFilter *filter)
{
    free(filter->threads);
    free(filter->names);
    *filter = WHOLE_TRACE;
}
