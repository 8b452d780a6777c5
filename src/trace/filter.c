#include "trace/filter.h"

#include "text/matcher.h"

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

// A trace knows where its functions begin, but not where they end.
static void offer_name(Matcher *matcher, const Trace *trace, size_t index)
{
    const TraceName *name = &trace->names.items[index];
    matcher_offer(matcher, (Candidate){index, .name = name->text});
    VEC_EACH (pattern, &matcher->patterns)
        if (pattern->is_address && name->place != NONE &&
            trace->places.items[name->place].address == pattern->address)
            pattern_offer_holder(pattern, index, pattern->address);
}

Error *filter_names(TraceFilter *filter, const Trace *trace, unsigned groups,
                    const StringVec *patterns)
{
    Matcher matcher = matcher_of(patterns->items, patterns->count);
    for (size_t i = 0; patterns->count && i < trace->names.count; i++)
        offer_name(&matcher, trace, i);
    filter->names = matcher_choose(&matcher, trace->names.count);
    for (size_t i = 0; i < trace->names.count; i++)
        filter->names[i] =
            (filter->names[i] || !patterns->count) && groups >> trace->names.items[i].group & 1;
    Error *error = NULL;
    VEC_EACH (pattern, &matcher.patterns)
        if (!error && pattern->fit == FIT_NONE)
            error = error_new("%s: no event matches '%s'; --summary calls lists them", trace->path,
                              pattern->text);
    matcher_deinit(&matcher);
    return error;
}

void filter_deinit(TraceFilter *filter)
{
    free(filter->threads);
    free(filter->names);
    *filter = WHOLE_TRACE;
}
