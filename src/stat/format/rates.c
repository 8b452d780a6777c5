#include "stat/format/rates.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    const char *event, *over;
    double factor;
    const char *unit;
} Ratio;

// Of those for one event, the first that can be had is used.
static const Ratio ratios[] = {
    {"cycles", "task-clock", 1, "GHz"},
    {"cycles", "cpu-clock", 1, "GHz"},
    {"instructions", "cycles", 1, "per cycle"},
    {"stalled-cycles-frontend", "cycles", 100, "% of cycles"},
    {"stalled-cycles-backend", "cycles", 100, "% of cycles"},
    {"branches", "instructions", 100, "% of instructions"},
    {"branch-misses", "branches", 100, "% of branches"},
    {"cache-misses", "cache-references", 100, "% of references"},
    {"L1-dcache-load-misses", "L1-dcache-loads", 100, "% of loads"},
    {"L1-icache-load-misses", "L1-icache-loads", 100, "% of loads"},
    {"LLC-load-misses", "LLC-loads", 100, "% of loads"},
    {"LLC-store-misses", "LLC-stores", 100, "% of stores"},
    {"dTLB-load-misses", "dTLB-loads", 100, "% of loads"},
    {"dTLB-store-misses", "dTLB-stores", 100, "% of stores"},
};

static const Ratio other_misses = {NULL, "instructions", 1000, "per 1000 instructions"};

// The same for any of an event's spellings; "" if it is not generic. The caller frees it.
static char *plain_name(const NamedEvent *event)
{
    const EventCode *code = event->codes.count ? event->codes.items : NULL;
    char *name = code ? generic_event_name(code->attr.type, code->attr.config) : NULL;
    return name ? name : xstrdup("");
}

// A bit for each mode that was left out.
static unsigned modes_of(const Counts *counts, size_t index)
{
    const struct perf_event_attr *attr = &counts->events.items[index].codes.items[0].attr;
    bool user_only = counts->states.items[index].user_only;
    return attr->exclude_user | (attr->exclude_kernel || user_only) << 1 |
           attr->exclude_guest << 2 | attr->exclude_host << 3 | attr->exclude_idle << 4;
}

// Whether both were counted in the same modes, and on the same kinds of core.
static bool are_comparable(const Counts *counts, size_t a, size_t b)
{
    const NamedEvent *first = &counts->events.items[a];
    const NamedEvent *second = &counts->events.items[b];
    const U32Vec *cpus = &first->codes.items[0].cpus;
    if (second->unit)
        return modes_of(counts, a) == 0 && (first->codes.count > 1 || !cpus->count);
    return modes_of(counts, a) == modes_of(counts, b) &&
           first->codes.count == second->codes.count &&
           (!cpus->count || event_code_has_cpu(second->codes.items, cpus->items[0]));
}

static Rate rate_of(double value, const char *unit, const char *suffix)
{
    Rate rate = {.value = isfinite(value) ? value : NAN};
    snprintf(rate.unit, sizeof rate.unit, "%.30s%s", unit, suffix);
    return rate;
}

static Rate apply(const Ratio *ratio, const Counts *counts, const Period *period, size_t event)
{
    double divisor = NAN;
    for (size_t i = 0; i < counts->events.count; i++) {
        char *name = plain_name(&counts->events.items[i]);
        // One from its own group was counted at the same times.
        bool is_better =
            isnan(divisor) || counts->events.items[i].group == counts->events.items[event].group;
        if (is_better && strcmp(name, ratio->over) == 0 && are_comparable(counts, event, i))
            divisor = period->readings.items[i].count;
        free(name);
    }
    return rate_of(ratio->factor * period->readings.items[event].count / divisor, ratio->unit, "");
}

Rate count_rate(const Counts *counts, const Period *period, size_t event)
{
    const NamedEvent *named = &counts->events.items[event];
    double per_second = period->readings.items[event].count * named->scale / period->seconds;
    char *name = plain_name(named);
    Rate rate = {.value = NAN};
    for (size_t i = 0; i < COUNT_OF(ratios) && isnan(rate.value); i++)
        if (strcmp(name, ratios[i].event) == 0)
            rate = apply(&ratios[i], counts, period, event);
    if (isnan(rate.value) && strstr(name, "-misses"))
        rate = apply(&other_misses, counts, period, event);
    if (strstr(name, "-clock"))
        rate = rate_of(per_second / 1e9, "CPUs", "");
    free(name);
    if (!isnan(rate.value))
        return rate;
    return named->unit ? rate_of(per_second, named->unit, " per second")
                       : rate_of(per_second, "per second", "");
}
