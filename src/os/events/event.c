#include "os/events/event.h"

EventCode *event_add_code(NamedEvent *event, const Pmu *pmu, uint32_t type, uint64_t config)
{
    EventCode code = {.attr = {.size = sizeof code.attr, .type = type, .config = config}};
    if (pmu) {
        VEC_APPEND(&code.cpus, pmu->cpus.items, pmu->cpus.count);
        code.whole_cpus = pmu->whole_cpus;
    }
    VEC_PUSH(&event->codes, code);
    return &VEC_LAST(&event->codes);
}

bool event_code_has_cpu(const EventCode *code, uint32_t cpu)
{
    VEC_EACH (each, &code->cpus)
        if (*each == cpu)
            return true;
    return !code->cpus.count;
}

void named_event_deinit(NamedEvent *event)
{
    VEC_EACH (code, &event->codes)
        VEC_FREE(&code->cpus);
    VEC_FREE(&event->codes);
    free(event->name);
    free(event->unavailable);
    free(event->unit);
    *event = (NamedEvent){0};
}

void named_events_deinit(NamedEvents *events)
{
    VEC_EACH (event, events)
        named_event_deinit(event);
    VEC_FREE(events);
}
