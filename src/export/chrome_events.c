#include "export/chrome_events.h"

void chrome_begin(Buffer *out, const char *time_unit)
{
    json_open(out, NULL, '{');
    json_text(out, "displayTimeUnit", time_unit);
    json_open(out, "traceEvents", '[');
}

void chrome_end(Buffer *out)
{
    json_close_rows(out);
    json_end(out);
}

void chrome_open_event(Buffer *out, char phase, uint32_t pid, uint32_t tid, const char *name)
{
    json_break(out, 0);
    json_open(out, NULL, '{');
    json_text(out, "ph", (char[]){phase, 0});
    json_count(out, "pid", pid);
    json_count(out, "tid", tid);
    json_text(out, "name", name);
}

void chrome_name(Buffer *out, uint32_t pid, uint32_t tid, const char *kind, const char *name)
{
    chrome_open_event(out, 'M', pid, tid, kind);
    json_open(out, "args", '{');
    json_text(out, "name", name);
    json_close(out, '}');
    json_close(out, '}');
}
