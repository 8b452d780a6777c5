// What a trace lacks.
#include "trace/tables/tables.h"

#include <signal.h>

static const struct {
    const char *key, *text;
} omissions[] = {
#define X(omission, key, text) {key, text},
    TRACE_OMISSIONS(X)
#undef X
};

static uint64_t paused_ns(const Trace *trace)
{
    uint64_t sum = 0;
    VEC_EACH (pause, &trace->pauses)
        sum += pause->end - MIN(pause->start, pause->end);
    return sum;
}

static char *signal_name(int number)
{
    return sigabbrev_np(number) ? xformat("SIG%s", sigabbrev_np(number))
                                : xformat("signal %d", number);
}

void add_trace_figures(const Trace *trace, Table *table)
{
    table_add_figure(table, "events", CELL_COUNT, (Cell){.number = trace->events});
    table_add_figure(table, "duration_ns", CELL_COUNT, (Cell){.number = trace->duration});
    table_add_figure(table, "paused_ns", CELL_COUNT, (Cell){.number = paused_ns(trace)});
    table_add_figure(table, "dropped", CELL_COUNT, (Cell){.number = trace->dropped});
    table_add_figure(table, "overwritten", CELL_COUNT, (Cell){.number = trace->overwritten});
    for (Omission omission = 0; omission < OMISSION_COUNT; omission++)
        table_add_figure(table, omissions[omission].key, CELL_COUNT,
                         (Cell){.number = trace_omitted(trace, omission)});
    table_add_figure(table, "cut", CELL_FLAG, (Cell){.number = trace->is_cut});
    table_add_figure(table, "status", CELL_MAYBE,
                     (Cell){.number = trace->status < 0 ? NO_NUMBER : (uint64_t)trace->status});
    char *name = trace->signal ? signal_name(trace->signal) : NULL;
    table_add_figure(table, "signal", CELL_TEXT, (Cell){.text = name});
    free(name);
}

char *describe_death(const Trace *trace)
{
    int number = trace->signal ? trace->signal : trace->victim_signal;
    if (!number)
        return NULL;
    const char *victim = "";
    VEC_EACH (thread, &trace->threads)
        victim = thread->tid == trace->victim ? thread->name : victim;
    char *who =
        trace->signal ? xstrdup("program") : xformat("child process %s[%u]", victim, trace->victim);
    char *name = signal_name(number);
    char *text =
        xformat("the %s %s %s (%s)", who, is_crash(number) ? "crashed with" : "was killed by", name,
                strsignal(number));
    free(name);
    free(who);
    return text;
}

static void note_count(StringVec *notes, uint64_t count, const char *noun, const char *fate,
                       const char *cause)
{
    if (!count)
        return;
    Buffer line = {0};
    write_count(&line, count);
    buffer_format(&line, " %s%s %s: ", noun, count == 1 ? " was" : "s were", fate);
    buffer_string(&line, cause);
    VEC_PUSH(notes, (char *)line.items);
}

void note_trace_gaps(const Trace *trace, StringVec *notes)
{
    if (trace->is_cut)
        VEC_PUSH(notes,
                 xformat("%s: is cut short, or still being recorded; it is read as far as it "
                         "goes",
                         trace->path));
    note_count(notes, trace->dropped, "event", "dropped", "try a larger --buffer");
    note_count(notes, trace->overwritten, "older event", "overwritten",
               "a flight recorder keeps only the last");
    for (Omission omission = 0; omission < OMISSION_COUNT; omission++)
        note_count(notes, trace_omitted(trace, omission), "call", "only counted",
                   omissions[omission].text);
    if (trace->pauses.count) {
        Buffer line = {0};
        buffer_format(&line, "recording was paused for ");
        write_nanoseconds(&line, (double)paused_ns(trace));
        VEC_PUSH(notes, buffer_text(&line));
    }
}
